/* One leader's part in the probe: its listener, and its trials with one partner. */
#ifndef COMMPATH_PROBE_PROBER_H
#define COMMPATH_PROBE_PROBER_H

#include <pthread.h>

#include "ompi/mca/hook/commpath/session.h"
#include "opal/mca/common/commpath/probe/link_trial.h"

typedef struct {
    commpath_session_t *session;
    commpath_pool_t *pool;
    commpath_card_t card;
    commpath_token_t token;
    int listener;
    pthread_t server;
    commpath_trials_t trials;
} commpath_prober_t;

/* Starts listening, and fills in the card. */
void commpath_prober_open(commpath_prober_t *prober);
void commpath_prober_close(commpath_prober_t *prober);

/* Tries each TCP rail that the stack would use to the partner. */
void commpath_probe_rails(commpath_prober_t *prober, int partner, const commpath_card_t *card,
                          double seconds, bool alone);

/* Runs a trial that has its addresses, and keeps the result. */
void commpath_probe_rail(commpath_prober_t *prober, commpath_trial_t trial,
                         const commpath_card_t *card, double seconds);

/* Both partners call this at about the same time. It does nothing unless both have RDMA. */
void commpath_probe_rdma(commpath_prober_t *prober, int partner, const commpath_card_t *card,
                         bool alone);

#endif
