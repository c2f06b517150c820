/* What changed between two runs, leaving out what changes with every run or allocation. */
#ifndef COMMPATH_COMPARE_H
#define COMMPATH_COMPARE_H

#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/model/report.h"

typedef struct {
    const char *what;
    const char *old;
    const char *new;
} commpath_difference_t;

typedef COMMPATH_LIST(commpath_difference_t) commpath_differences_t;

extern const commpath_type_t commpath_difference_type;

commpath_differences_t commpath_compare_reports(commpath_pool_t *pool, const commpath_report_t *old,
                                                const commpath_report_t *new);

#endif
