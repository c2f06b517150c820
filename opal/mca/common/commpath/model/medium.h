/* What a transport really moves its data over, whatever the stack calls it. */
#ifndef COMMPATH_MEDIUM_H
#define COMMPATH_MEDIUM_H

#include "opal/mca/common/commpath/model/report.h"

enum {
    COMMPATH_MEDIUM_UNKNOWN,
    COMMPATH_MEMORY,
    COMMPATH_RDMA,
    COMMPATH_IPOIB, /* TCP over InfiniBand, through the kernel */
    COMMPATH_TCP,
    COMMPATH_OTHER_IP
};

extern const char *const commpath_medium_names[];

int commpath_medium_of(const commpath_report_t *report, int host, const commpath_module_t *module);

static inline bool commpath_medium_is_ip(int medium)
{
    return medium >= COMMPATH_IPOIB;
}

/* Whether the transport never leaves the host. */
bool commpath_is_on_host_only(const char *transport);

/* Whether the module could carry data to another host. */
bool commpath_leaves_host(const commpath_report_t *report, int host,
                          const commpath_module_t *module);

/* `device` may be NULL. */
bool commpath_is_rdma_port(const commpath_device_t *device);
bool commpath_is_active_rdma_port(const commpath_device_t *device);

/* Whether messages may take the lane: it is not for set-up or one-sided traffic, nor a total. */
bool commpath_carries_messages(const commpath_lane_t *lane);

/* Whether UCX chose the lane, and it goes over TCP. */
bool commpath_is_ucx_tcp(const commpath_lane_t *lane);

/* The lane without its ends, where UCX may pair its device with any of the peer's. */
commpath_lane_t commpath_lane_unpaired(commpath_lane_t lane);

/* The same, and without its role, which UCX may swap between equal devices from pair to pair. */
commpath_lane_t commpath_lane_outline(commpath_lane_t lane);

#endif
