/* Finds which rank a stuck connection leads to, from what the ranks advertised. */
#ifndef COMMPATH_STALL_PEER_H
#define COMMPATH_STALL_PEER_H

#include "opal/mca/common/commpath/host/stuck.h"
#include "opal/mca/mca.h"

typedef COMMPATH_LIST(const mca_base_component_t *) commpath_advertisers_t;

/* False if no rank has that address, so that the connection is the program's own. */
bool commpath_trial_of(commpath_pool_t *pool, commpath_advertisers_t advertisers,
                       const commpath_stuck_t *stuck, commpath_trial_t *trial);

#endif
