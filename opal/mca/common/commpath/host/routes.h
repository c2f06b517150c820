/* Asks the kernel how it sends to an address, which need not be as Open MPI thinks. */
#ifndef COMMPATH_ROUTES_H
#define COMMPATH_ROUTES_H

#include "opal/mca/common/commpath/base/ip.h"

typedef struct {
    const char *egress; /* NULL if there is no route, or the kernel would not say */
    commpath_ip_t source;
    bool unreachable;
} commpath_route_t;

/* The route of a TCP connection. `from` may be no address, and either port 0. */
commpath_route_t commpath_route_find(commpath_pool_t *pool, commpath_ip_t from, commpath_ip_t to);

/* A digest of the main IPv4 routing table, which tells apart hosts that are otherwise alike. */
const char *commpath_routes_digest(commpath_pool_t *pool);

const char *commpath_interface_name(commpath_pool_t *pool, unsigned index);

#endif
