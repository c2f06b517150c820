/* What the probe measured, network by network. */
#ifndef COMMPATH_RAILS_H
#define COMMPATH_RAILS_H

#include "opal/mca/common/commpath/model/report.h"

/* One host's best results on a rail, in Mbit/s. */
typedef struct {
    int host;
    const char *device;
    const commpath_trial_t *sent;
    const commpath_trial_t *received;
} commpath_rail_end_t;

typedef struct {
    const char *network;
    commpath_strings_t devices; /* its names on the hosts */
    COMMPATH_LIST(commpath_rail_end_t) ends;
    int tried;
    int failed;
    int claimed;
    int64_t latency; /* the median */
    const commpath_trial_t
        *typical;       /* the middle one of the hosts' best, of those that ran alone if any did */
    int usable;         /* its speed; or the claimed one, if that is less or a CPU was the limit */
    int usual_together; /* the same of the middle one of those that did not, or -1 */
} commpath_rail_t;

typedef COMMPATH_LIST(commpath_rail_t) commpath_rails_t;

/* Empty unless the report is the probe's. */
commpath_rails_t commpath_rails(commpath_pool_t *pool, const commpath_report_t *report);

/* What the trial shows that the link can carry, as `usable` above. */
int commpath_usable_speed(const commpath_report_t *report, const commpath_trial_t *trial);

/* Puts the trials in the order that commpath_trial_find needs. */
void commpath_trials_sort(commpath_report_t *report);

/* The most telling one from that device of one host to another host, or NULL. */
const commpath_trial_t *commpath_trial_find(const commpath_report_t *report, int host, int peer,
                                            const char *device);

#endif
