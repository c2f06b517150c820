/* Groups with one profile on one kind of host, for which the same things hold. */
#ifndef COMMPATH_COHORTS_H
#define COMMPATH_COHORTS_H

#include "opal/mca/common/commpath/model/report.h"

typedef struct {
    const commpath_profile_t *profile;
    const commpath_kind_t *kind;
    int host; /* any one of them */
    commpath_set_t groups;
} commpath_cohort_t;

typedef struct {
    COMMPATH_LIST(commpath_cohort_t) all;
    commpath_ints_t of_group;
} commpath_cohorts_t;

/* Empty if memory ran out. */
commpath_cohorts_t commpath_cohorts(commpath_pool_t *pool, const commpath_report_t *report);

#endif
