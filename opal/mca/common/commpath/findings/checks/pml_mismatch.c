/* Ranks that chose different PMLs, and so cannot talk at all. */
#include "opal/mca/common/commpath/findings/check.h"

void commpath_check_pml_mismatch(commpath_case_t *c)
{
    const commpath_report_t *report = c->report;
    const char *first = commpath_or(report->job.first_pml,
                                    report->profiles.items[report->groups.items[0].profile].pml);

    COMMPATH_EACH (group, report->groups) {
        const char *own = report->profiles.items[group->profile].pml;
        if (NULL != own && NULL != first && !commpath_same(own, first)) {
            commpath_remedy_t *remedy = commpath_find(
                c, COMMPATH_ERROR, group->host,
                "ranks chose pml %s but rank 0 chose pml %s, and the two cannot talk. The hosts "
                "differ in their settings, their libraries or their working network hardware; ob1 "
                "runs on any.",
                own, first);
            commpath_change(c->pool, &remedy->changes, "pml", "ob1");
        }
    }
}
