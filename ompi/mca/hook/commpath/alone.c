#include "ompi/mca/hook/commpath/alone.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/compat/runtime.h"
#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/job.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/render/findings.h"
#include "opal/mca/common/commpath/render/save.h"
#include "opal/util/proc.h"

#define SECONDS_TO_EXPLAIN 2

bool commpath_report_alone(commpath_pool_t *pool, const commpath_session_t *session,
                           commpath_report_t part, commpath_report_t *report)
{
    commpath_builder_t builder = {.pool = pool};
    commpath_error_t error;

    commpath_describe_host(pool, &part, session->launcher);
    if (pool->failed || !commpath_merge_part(&builder, &part)) {
        return false;
    }
    *report = builder.report;
    report->job = commpath_job_facts(pool, session, report);
    return commpath_report_link(pool, report, &error) && commpath_list_missing(pool, report);
}

/* The launcher removes the session folder with the job. */
bool commpath_is_first_on_host(commpath_pool_t *pool, const char *word)
{
    const char *folder = opal_process_info.job_session_dir;
    const char *mark = NULL == folder ? NULL
                                      : commpath_format(pool, "%s/commpath-%s-%u", folder, word,
                                                        (unsigned) commpath_name_of(0).jobid);

    return NULL == mark || 0 == mknod(mark, S_IFREG | S_IRUSR, 0) || EEXIST != errno;
}

void commpath_announce(commpath_pool_t *pool, const commpath_report_t *report, const char *id)
{
    commpath_diagnosis_t diagnosis = commpath_diagnose(pool, report,
                                                       commpath_summarise(pool, report));
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    if (NULL == out) {
        return;
    }
    COMMPATH_EACH (finding, diagnosis.findings) {
        if (commpath_same(finding->id, id)) {
            commpath_print_finding(out, pool, report, finding, "commpath: ");
        }
    }
    if (0 == fclose(out) && !pool->failed) {
        commpath_tell("%s", text);
    }
    free(text);
}

static void save_only(commpath_session_t *session, const commpath_report_t *report)
{
    commpath_options_t options = session->options;

    options.print[report->job.phase] = false;
    options.save[report->job.phase] = NULL != options.json;
    commpath_deliver(&session->output, &options, report);
}

/* Rank 0 publishes its PML for the check that has just failed. */
static const char *first_rank_pml(commpath_pool_t *pool)
{
    if ('\0' == *commpath_pml_name() || NULL == opal_proc_local_get() || commpath_my_rank() <= 0) {
        return NULL;
    }
    return commpath_runtime_get(pool, commpath_name_of(0), "pml.base.2.0", COMMPATH_KNOWN_ALREADY)
        .bytes.items;
}

void commpath_explain_failed_init(commpath_session_t *session)
{
    commpath_pool_t pool = {0};
    const char *first = first_rank_pml(&pool);
    commpath_report_t report;

    bool differs = NULL != first && !commpath_same(first, commpath_pml_name());

    if (differs && !commpath_is_first_on_host(&pool, "pml-mismatch")) {
        sleep(SECONDS_TO_EXPLAIN); /* returning aborts the job, and the rank that is explaining with
                                      it */
    } else if (differs
               && commpath_report_alone(&pool, session, commpath_describe_rank(&pool, session),
                                        &report)) {
        report.job.first_pml = first;
        save_only(session, &report);
        commpath_announce(&pool, &report, "pml-mismatch");
    }
    commpath_pool_free(&pool);
}
