/* Adds a stall to the saved report, which the stalled rank did not write. */
#ifndef COMMPATH_STALL_SAVED_TRIAL_H
#define COMMPATH_STALL_SAVED_TRIAL_H

#include "opal/mca/common/commpath/model/report.h"

/* Does nothing unless this host sees that job's report at `path`, with no trial in it yet. */
void commpath_save_trial(commpath_pool_t *pool, const char *path, int64_t job,
                         const commpath_trial_t *trial);

#endif
