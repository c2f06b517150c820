#include "test/unit/unit.h"

#include <stdlib.h>
#include <string.h>

#include "ompi/tools/commpath/load.h"
#include "opal/mca/common/commpath/model/paths.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/text/text.h"
#include "test/unit/synthetic.h"

static commpath_report_t make(synthetic_t shape)
{
    synthetic_records_t records = synthetic_records(&pool, shape);
    commpath_report_t report = synthetic_collect(&pool, &records);

    assert_false(pool.failed);
    return report;
}

static synthetic_t random_shape(void)
{
    synthetic_t shape = {.hosts = 2 + random_below(24), .ranks_per_host = 1 + random_below(3)};

    shape.peers = random_below(shape.hosts);
    shape.odd_rank = random_below(shape.hosts * shape.ranks_per_host + 1) - 1;
    return shape;
}

static const char *render(const commpath_report_t *report, bool json)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    if (json) {
        commpath_json_report(out, &pool, report);
    } else {
        assert_true(commpath_print_report(out, report, COMMPATH_SUMMARY));
    }
    fclose(out);
    const char *kept = commpath_strdup(&pool, text);
    free(text);
    return kept;
}

typedef struct {
    int64_t bytes;
    int rows;
} sum_t;

static bool add_up(const commpath_path_t *path, void *context)
{
    sum_t *sum = context;

    assert_true(path->flow.state >= COMMPATH_PLANNED);
    sum->bytes += path->flow.bytes;
    sum->rows++;
    return true;
}

TEST(every_byte_is_listed_once_by_rank_or_by_host)
{
    for (int round = 0; round < 60; round++) {
        synthetic_t shape = random_shape();
        sum_t sum = {0};
        shape.per_host = round % 2;
        commpath_report_t report = make(shape);
        commpath_paths_mpi(&pool, &report, (commpath_selection_t){0}, add_up, &sum);
        assert_int_equal(sum.bytes, (int64_t) report.job.size * shape.peers * SYNTHETIC_BYTES);
    }
}

TEST(a_few_answers_give_the_right_plan_for_every_pair)
{
    for (int round = 0; round < 40; round++) {
        synthetic_t shape = random_shape();
        commpath_report_t report = make(shape);
        for (int pair = 0; pair < report.job.size * report.job.size; pair++) {
            int from = pair / report.job.size;
            int to = pair % report.job.size;
            bool one_lane = from / shape.ranks_per_host == to / shape.ranks_per_host
                            || from == shape.odd_rank || to == shape.odd_rank;
            sum_t sum = {0};
            commpath_paths_between(&report, from, to, add_up, &sum);
            assert_int_equal(sum.rows, one_lane ? 1 : 2);
        }
    }
}

TEST(a_saved_report_reads_back_the_same)
{
    for (int round = 0; round < 20; round++) {
        commpath_report_t report = make(random_shape());
        const char *json = render(&report, true);
        FILE *in = fmemopen((char *) json, strlen(json), "r");
        commpath_report_t back;
        commpath_error_t error;
        assert_true(commpath_read_report(&pool, in, &back, &error));
        fclose(in);
        assert_string_equal(render(&back, true), json);
        assert_string_equal(render(&back, false), render(&report, false));
    }
}

TEST(a_cut_off_record_is_refused)
{
    synthetic_records_t records = synthetic_records(&pool, (synthetic_t){2, 2, 1, 0, false});
    commpath_buffer_t bytes = records.descriptions.items[0];
    commpath_description_t record;

    for (int size = 0; size <= bytes.count; size++) {
        assert_int_equal(
            commpath_decode(&pool, &commpath_description_type, bytes.items, (size_t) size, &record),
            size == bytes.count);
    }
}

TEST(a_large_job_fits_a_page_and_names_its_odd_rank)
{
    commpath_report_t report = make((synthetic_t){256, 32, 2, 4321, true});
    const char *text = render(&report, false);

    assert_in_range(commpath_split(&pool, text, "\n").count, 10, 40);
    assert_non_null(strstr(text, "rank 4321 on node135"));
    assert_int_equal(report.kinds.count, 1);
    assert_int_equal(report.profiles.count, 2);
}

static const struct CMUnitTest tests[] = {
    ENTRY(every_byte_is_listed_once_by_rank_or_by_host),
    ENTRY(a_few_answers_give_the_right_plan_for_every_pair),
    ENTRY(a_saved_report_reads_back_the_same),
    ENTRY(a_cut_off_record_is_refused),
    ENTRY(a_large_job_fits_a_page_and_names_its_odd_rank),
};

const suite_t model_suite = {tests, COMMPATH_COUNT(tests)};
