/* This host's network interfaces and their addresses. */
#ifndef COMMPATH_INTERFACES_H
#define COMMPATH_INTERFACES_H

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/model/report.h"

/* Adds every interface that has an address a job could use, sorted by name. */
void commpath_interfaces_read(commpath_pool_t *pool, commpath_kind_t *kind, commpath_host_t *host);

bool commpath_interface_is_loopback(commpath_pool_t *pool, const char *name);

/* The interface that has the address, or NULL. */
const char *commpath_interface_with(commpath_pool_t *pool, commpath_ip_t address);

#endif
