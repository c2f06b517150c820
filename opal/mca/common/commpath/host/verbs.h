/* What sysfs does not say of an RDMA port, from libibverbs if the job has loaded it. */
#ifndef COMMPATH_VERBS_H
#define COMMPATH_VERBS_H

/* The active MTU of "mlx5_0:1", or -1. */
int commpath_verbs_mtu(const char *port);

#endif
