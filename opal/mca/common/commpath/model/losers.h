/*
 * Explains what Open MPI passed over. It keeps no record of that, so the reasons come from
 * comparing what each rank opened with what it chose.
 */
#ifndef COMMPATH_LOSERS_H
#define COMMPATH_LOSERS_H

#include "opal/mca/common/commpath/model/summary.h"

typedef struct {
    const char *subject;
    const char *text;
    commpath_set_t groups; /* for which it holds */
} commpath_remark_t;

typedef COMMPATH_LIST(commpath_remark_t) commpath_remarks_t;

typedef struct {
    commpath_remarks_t unused;
    commpath_remarks_t settings; /* why the PML won, and the settings that `unused` does not cite */
} commpath_losses_t;

commpath_losses_t commpath_explain_losers(commpath_pool_t *pool, const commpath_report_t *report,
                                          commpath_sections_t sections);

#endif
