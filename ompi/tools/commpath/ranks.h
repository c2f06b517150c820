/* Reads the ranks that a user names. */
#ifndef COMMPATH_RANKS_H
#define COMMPATH_RANKS_H

#include "opal/mca/common/commpath/model/report.h"

/* "0-3,8", "node2", or a mix. Says why if it cannot. */
bool commpath_parse_ranks(commpath_pool_t *pool, const commpath_report_t *report, const char *text,
                          commpath_set_t *ranks);

#endif
