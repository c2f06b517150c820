/* This host's RDMA ports, named as in "mlx5_0:1". */
#ifndef COMMPATH_RDMA_H
#define COMMPATH_RDMA_H

#include "opal/mca/common/commpath/model/report.h"

/* Adds every port with its LID and GID, and ties it to its interface among `kind`'s devices. */
void commpath_rdma_read(commpath_pool_t *pool, commpath_kind_t *kind, commpath_host_t *host);

/* The one port that is on that device and serves that interface; either may be NULL. */
const char *commpath_rdma_port_of(commpath_pool_t *pool, const char *device, const char *interface);

/* The port's folder in sysfs, or NULL if that is no port's name. */
const char *commpath_rdma_folder(commpath_pool_t *pool, const char *port);

#endif
