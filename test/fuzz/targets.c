#include "test/fuzz/targets.h"

#include <stdio.h>

#include "ompi/tools/commpath/compare.h"
#include "ompi/tools/commpath/load.h"
#include "ompi/tools/commpath/page_data.h"
#include "ompi/tools/commpath/traffic_filter.h"
#include "opal/mca/common/commpath/findings/rules.h"
#include "opal/mca/common/commpath/model/join.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/survey.h"
#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/text/story.h"
#include "opal/mca/common/commpath/render/text/text.h"
#include "test/unit/synthetic.h"

#define EVERY_RULE \
    "rdma,no-tcp,transport=tcp,device=eth0,rails>=2,speed>=1G,shared-memory,oob=eth0,no-warnings"
#define MOST_RANKS_LISTED 64

/* What why, diff and html work out. */
static void question(FILE *out, commpath_pool_t *pool, const commpath_report_t *report)
{
    int last = report->job.size - 1;

    if (commpath_group_of(report, 0) >= 0 && commpath_group_of(report, last) >= 0) {
        commpath_print_story(out, pool, report, 0, last);
    }
    commpath_compare_reports(pool, report, report);
    commpath_write_page_data(out, pool, report);
}

static void use(commpath_pool_t *pool, const commpath_report_t *report, const char *rule_text)
{
    FILE *out = fopen("/dev/null", "w");
    commpath_error_t error;
    commpath_rules_t rules;

    if (NULL == out) {
        return;
    }
    commpath_print_report(out, report,
                          report->job.size > MOST_RANKS_LISTED ? COMMPATH_SUMMARY : COMMPATH_PEERS);
    commpath_json_report(out, pool, report);
    question(out, pool, report);
    if (commpath_rules_parse(pool, rule_text, &rules, &error)) {
        commpath_rules_check(pool, report, commpath_summarise(pool, report), rules);
    }
    for (int out_of_band = 0; out_of_band < 2; out_of_band++) {
        commpath_filter_t filter = commpath_filter_of(pool, report, out_of_band);
        commpath_filter_pcap(pool, &filter);
    }
    fclose(out);
}

static void read_saved(commpath_pool_t *pool, const uint8_t *data, size_t size)
{
    FILE *in = fmemopen((void *) data, size, "r");
    commpath_report_t report;
    commpath_error_t error;

    if (NULL != in && commpath_read_report(pool, in, &report, &error)) {
        use(pool, &report, EVERY_RULE);
    }
    if (NULL != in) {
        fclose(in);
    }
}

/* The bytes stand in for each kind of record in turn, in an otherwise sound job. */
static void read_records(commpath_pool_t *pool, const uint8_t *data, size_t size, const char *rules)
{
    static const synthetic_t shape = {.hosts = 3, .ranks_per_host = 2, .peers = 1, .odd_rank = -1};
    commpath_notice_t notice;

    commpath_decode(pool, &commpath_notice_type, data, size, &notice);
    for (int kind = 0; kind < 2; kind++) {
        commpath_pool_t own = {0};
        synthetic_records_t records = synthetic_records(&own, shape);
        if (size > 0) {
            (0 == kind ? records.descriptions.items : records.traffic.items)[1] =
                (commpath_buffer_t){(char *) data, (int) size, 0};
        }
        commpath_report_t report = synthetic_collect(&own, &records);
        if (!own.failed) {
            use(&own, &report, rules);
        }
        commpath_pool_free(&own);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    commpath_pool_t pool = {0};

    if (size > 1 && FUZZ_REPORT == data[0]) {
        read_saved(&pool, data + 1, size - 1);
    } else if (size > 1 && FUZZ_RULES == data[0]) {
        read_records(&pool, data, 0, commpath_strndup(&pool, (const char *) data + 1, size - 1));
    } else if (size > 1 && FUZZ_RECORDS == data[0]) {
        read_records(&pool, data + 1, size - 1, EVERY_RULE);
    }
    commpath_pool_free(&pool);
    return 0;
}
