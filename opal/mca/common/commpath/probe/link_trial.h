/* Tries one TCP link: both ends of the probe's little protocol. Everything has a deadline. */
#ifndef COMMPATH_PROBE_LINK_TRIAL_H
#define COMMPATH_PROBE_LINK_TRIAL_H

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/model/report.h"

/* Whoever knows a listener's token is a rank of this job. */
typedef struct {
    uint64_t asks;
    uint64_t answers;
} commpath_token_t;

/* A listener on the first free port of the range, or on any port for 0 to 0. -1 if there is none.
 */
int commpath_trial_listen(int first_port, int last_port, int *port);

/* Serves one connection. Returns false once the listener has been shut down. */
bool commpath_trial_serve(int listener, const commpath_token_t *token);

/* Fills in the outcome and the measurements, sending data for about so many seconds. */
void commpath_trial_run(commpath_pool_t *pool, commpath_ip_t local, commpath_ip_t remote,
                        const commpath_token_t *token, double seconds, commpath_trial_t *trial);

#endif
