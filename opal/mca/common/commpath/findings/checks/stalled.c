/* Connections that were seen to stall, or that failed the probe. */
#include "opal/mca/common/commpath/findings/trials.h"

void commpath_check_stalled(commpath_case_t *c)
{
    commpath_find_failed_trials(c, false);
}
