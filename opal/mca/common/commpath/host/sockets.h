/* A process's TCP sockets, as the kernel has them. */
#ifndef COMMPATH_SOCKETS_H
#define COMMPATH_SOCKETS_H

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/base/set.h"

typedef struct {
    commpath_ip_t local;
    commpath_ip_t remote; /* no address for a listener */
    int64_t bytes;        /* sent and acknowledged, or -1 */
} commpath_tcp_t;

typedef COMMPATH_LIST(commpath_tcp_t) commpath_tcps_t;

/* Its listeners and established connections, standard streams apart. Empty if out of sight. */
commpath_tcps_t commpath_sockets_of(commpath_pool_t *pool, int pid);

/* The TCP ports that this process listens on. */
commpath_set_t commpath_own_listeners(commpath_pool_t *pool);

/* The two ends of one of our own descriptors. False unless it is connected. */
bool commpath_socket_ends(int fd, commpath_ip_t *local, commpath_ip_t *remote);

#endif
