/*
 * Reads what UCX prints about itself. That is no API, but it is the one source of lanes and their
 * roles that every release has; a line that is not understood is skipped.
 */
#ifndef COMMPATH_UCX_TEXT_H
#define COMMPATH_UCX_TEXT_H

#include "opal/mca/common/commpath/model/report.h"

typedef COMMPATH_LIST(commpath_module_t) commpath_modules_t;

/* From ucp_context_print_info. */
commpath_modules_t commpath_ucx_resources(commpath_pool_t *pool, const char *text);

typedef struct {
    commpath_lane_t lane;
    int number;
    int remote_domain;
} commpath_ucx_lane_t;

typedef COMMPATH_LIST(commpath_ucx_lane_t) commpath_ucx_lanes_t;

/* From ucp_ep_print_info. Lanes with one transport and device are joined, but not TCP's, whose far
 * ends differ. */
commpath_ucx_lanes_t commpath_ucx_lanes(commpath_pool_t *pool, const char *text,
                                        commpath_modules_t resources);

#endif
