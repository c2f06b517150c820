/* The socket behind one of UCX's TCP lanes, which UCX has no call to give. */
#ifndef COMMPATH_STACKS_UCX_SOCKET_H
#define COMMPATH_STACKS_UCX_SOCKET_H

#include <stdbool.h>

#include "opal/mca/common/commpath/base/ip.h"

/* False unless that lane of the ucp_ep_h is a TCP connection that is up. */
bool commpath_ucx_socket_ends(const void *endpoint, int lane, commpath_ip_t *local,
                              commpath_ip_t *remote);

#endif
