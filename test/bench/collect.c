/*
 * Usage: collect HOSTS RANKS_PER_HOST PEERS FOLDER
 * Does the collector's work on generated records, and writes report.txt and report.json. Prints the
 * seconds that took, the peak megabytes less the records' own, and the bytes of one host's records.
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/text/text.h"
#include "test/unit/synthetic.h"

static long peak_megabytes(void)
{
    struct rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

static bool write_both(commpath_pool_t *pool, const commpath_report_t *report)
{
    FILE *text = fopen("report.txt", "w");
    bool written = NULL != text && commpath_print_report(text, report, COMMPATH_SUMMARY);

    written = NULL != text && 0 == fclose(text) && written;
    FILE *json = fopen("report.json", "w");
    if (NULL != json) {
        commpath_json_report(json, pool, report);
    }
    return NULL != json && 0 == fclose(json) && written;
}

int main(int argc, char **argv)
{
    commpath_pool_t pool = {0};

    if (5 != argc || 0 != chdir(argv[4])) {
        return 2;
    }
    synthetic_t shape = {(int) strtol(argv[1], NULL, 10), (int) strtol(argv[2], NULL, 10),
                         (int) strtol(argv[3], NULL, 10), 0, false};
    shape.odd_rank = shape.hosts * shape.ranks_per_host / 3;
    shape.per_host = shape.hosts * shape.ranks_per_host > 1024;
    synthetic_records_t records = synthetic_records(&pool, shape);
    long before = peak_megabytes();
    clock_t start = clock();
    commpath_report_t report = synthetic_collect(&pool, &records);

    if (pool.failed || !write_both(&pool, &report)) {
        return 1;
    }
    printf("%.2f %ld %d\n", (double) (clock() - start) / CLOCKS_PER_SEC, peak_megabytes() - before,
           records.descriptions.items[0].count + records.traffic.items[0].count);
    commpath_pool_free(&pool);
    return 0;
}
