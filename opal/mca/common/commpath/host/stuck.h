/* This process's TCP connections that are getting nowhere. */
#ifndef COMMPATH_HOST_STUCK_H
#define COMMPATH_HOST_STUCK_H

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/model/report.h"

typedef struct {
    commpath_ip_t local;
    commpath_ip_t remote;
    int outcome;
    int64_t acknowledged; /* bytes; if this grows, it was only slow */
} commpath_stuck_t;

typedef COMMPATH_LIST(commpath_stuck_t) commpath_stucks_t;

/*
 * Adds those that are resending a SYN or data. One whose peer has merely stopped reading is not.
 * Returns the bytes acknowledged on all connections. Opens no descriptor.
 */
int64_t commpath_stuck_sockets(commpath_pool_t *pool, commpath_stucks_t *stuck);

#endif
