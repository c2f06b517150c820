#include "ompi/mca/hook/commpath/require.h"

#include <stdlib.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/compat/runtime.h"
#include "ompi/mca/hook/commpath/job.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/rules.h"
#include "opal/mca/common/commpath/render/print.h"

#define STOPPING "hook_commpath_require stops the job: "

/* Long enough for the first rank's exit to end the job, so that the reason is given once. */
#define SECONDS_TO_DEFER 15

static const char *failure_of(commpath_pool_t *pool, const char *text,
                              const commpath_report_t *report)
{
    commpath_strings_t failures = {0};
    commpath_error_t error;
    commpath_rules_t rules;

    if (!commpath_rules_parse(pool, text, &rules, &error)) {
        return commpath_or(commpath_format(pool, "%s.", error.text), "");
    }
    if (NULL != report) {
        failures = commpath_rules_check(pool, report, commpath_summarise(pool, report), rules);
    }
    const char *joined = commpath_join(pool, failures, " Also, ");
    if (NULL == report || pool->failed) {
        return "the rules cannot be verified, as no report could be made.";
    }
    return 0 == failures.count ? NULL : joined;
}

void commpath_require_of(const commpath_options_t *options, const commpath_report_t *report)
{
    commpath_pool_t pool = {0};
    const char *failure = NULL == options->require ? NULL
                                                   : failure_of(&pool, options->require, report);

    if (NULL != failure) {
        commpath_complain(STOPPING "%s", failure);
        commpath_runtime_abort(EXIT_FAILURE);
    }
    commpath_pool_free(&pool);
}

void commpath_require_confirmed(const commpath_options_t *options, const char *rules_met)
{
    if (NULL != options->require && !commpath_same(options->require, rules_met)) {
        commpath_complain(STOPPING
                          "rank %d's rules '%s' were not verified. Give every rank the same rules.",
                          commpath_my_rank(), options->require);
        commpath_runtime_abort(EXIT_FAILURE);
    }
}

void commpath_require_deferred(const commpath_options_t *options)
{
    sleep(NULL == options->require ? 0 : SECONDS_TO_DEFER);
    commpath_require_confirmed(options, NULL);
}

void commpath_require_impossible(const char *reason, bool is_first_rank)
{
    sleep(is_first_rank ? 0 : SECONDS_TO_DEFER);
    commpath_complain(STOPPING "the rules cannot be verified: %s; rebuild commpath for it", reason);
    _exit(EXIT_FAILURE);
}
