/* The hosts' devices, grouped so that like can be compared with like. */
#ifndef COMMPATH_FINDINGS_NETWORKS_H
#define COMMPATH_FINDINGS_NETWORKS_H

#include "opal/mca/common/commpath/findings/check.h"

/* The interfaces in one subnet, or the RDMA ports of one name. */
typedef struct {
    const char *name;
    commpath_nic_refs_t nics;
} commpath_network_t;

typedef COMMPATH_LIST(commpath_network_t) commpath_networks_t;

commpath_networks_t commpath_networks(commpath_case_t *c);

/* The value that more than half of these have, or -1. */
int commpath_majority(commpath_ints_t values);

#endif
