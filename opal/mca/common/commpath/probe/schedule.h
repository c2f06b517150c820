/* Which hosts try each other, and when. */
#ifndef COMMPATH_PROBE_SCHEDULE_H
#define COMMPATH_PROBE_SCHEDULE_H

#include "opal/mca/common/commpath/model/report.h"

/* Enough for every host to meet a few others, growing with the logarithm; or for all to meet. */
int commpath_rounds_for(int hosts, bool all_pairs);

/* No two rounds pair the same hosts. -1 for a host that sits this one out. */
int commpath_partner_in(int hosts, int round, int host);

/* Trials to run again, one at a time: a sound pair on each rail, and then the slowest hosts. */
commpath_trials_t commpath_second_opinions(commpath_pool_t *pool, const commpath_report_t *report);

#endif
