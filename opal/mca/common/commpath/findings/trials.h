/* Findings from connections that stalled, and from the probe's measurements. */
#ifndef COMMPATH_FINDINGS_TRIALS_H
#define COMMPATH_FINDINGS_TRIALS_H

#include "opal/mca/common/commpath/findings/check.h"

/* Those that failed; either the probe's that lost large packets, or all the others. */
void commpath_find_failed_trials(commpath_case_t *c, bool black_holes);

/* Hosts that measured much slower than their peers. */
void commpath_find_slow_hosts(commpath_case_t *c);

/* Rails whose measured speeds are not what Open MPI assumes. */
void commpath_find_wrong_speeds(commpath_case_t *c);

#endif
