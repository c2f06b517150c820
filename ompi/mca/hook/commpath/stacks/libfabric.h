/*
 * Finds which provider, fabric, domain and device a libfabric user has opened. `members` are a
 * module's private members, whose order varies between versions, so they are searched.
 */
#ifndef COMMPATH_LIBFABRIC_H
#define COMMPATH_LIBFABRIC_H

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/model/report.h"

/* For a module that keeps its fi_info. */
void commpath_libfabric_from_kept_info(commpath_pool_t *pool, const void *members,
                                       commpath_module_t *module);

/* For one that keeps only its provider's name. `name` is its endpoint's address. */
void commpath_libfabric_from_name(commpath_pool_t *pool, const void *members,
                                  commpath_buffer_t name, commpath_module_t *module);

/* No address unless the endpoint's name is a socket address. */
commpath_ip_t commpath_libfabric_ip(const void *name, size_t size);

#endif
