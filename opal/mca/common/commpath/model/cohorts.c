#include "opal/mca/common/commpath/model/cohorts.h"

#include "opal/mca/common/commpath/base/index.h"

commpath_cohorts_t commpath_cohorts(commpath_pool_t *pool, const commpath_report_t *report)
{
    commpath_cohorts_t cohorts = {0};
    commpath_index_t index = {0};

    for (int i = 0; i < report->groups.count; i++) {
        const commpath_group_t *group = &report->groups.items[i];
        int key[] = {group->profile, report->hosts.items[group->host].kind};
        commpath_cohort_t *cohort = COMMPATH_ITEM_FOR(pool, &index, key, sizeof(key), cohorts.all);
        if (NULL != cohort) {
            cohort->profile = &report->profiles.items[key[0]];
            cohort->kind = &report->kinds.items[key[1]];
            cohort->host = group->host;
            COMMPATH_ADD(pool, cohort->groups, i);
            COMMPATH_ADD(pool, cohorts.of_group, (int) (cohort - cohorts.all.items));
        }
    }
    return pool->failed ? (commpath_cohorts_t){0} : cohorts;
}
