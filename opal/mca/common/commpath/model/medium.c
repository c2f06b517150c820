#include "opal/mca/common/commpath/model/medium.h"

const char *const commpath_medium_names[] = {"unknown", "memory", "rdma", "ipoib",
                                             "tcp",     "ip",     NULL};

bool commpath_is_on_host_only(const char *transport)
{
    static const char *const names[] = {"self",   "vader", "sm",       "smcuda", "posix", "sysv",
                                        "cma",    "knem",  "xpmem",    "shm",    "sm2",   "cuda_*",
                                        "rocm_*", "ze_*",  "gdr_copy", NULL};
    return commpath_matches(names, transport);
}

bool commpath_is_rdma_port(const commpath_device_t *device)
{
    static const char *const types[] = {"infiniband", "roce", "iwarp", "rdma", NULL};
    return NULL != device && commpath_matches(types, device->type);
}

bool commpath_is_active_rdma_port(const commpath_device_t *device)
{
    return commpath_is_rdma_port(device) && commpath_same(device->state, "up");
}

int commpath_medium_of(const commpath_report_t *report, int host, const commpath_module_t *module)
{
    /* These have no IP form, whether or not sysfs lists their device. */
    static const char *const native[] = {"openib", "verbs*",   "[rdu][cd]_*", "srd",
                                         "psm2",   "opx",      "cxi",         "efa*",
                                         "*gni*",  "portals4", "usnic",       NULL};
    static const char *const over_tcp[] = {"tcp*", "sockets", "net", "net;*", NULL};
    const char *name = commpath_or(module->provider, module->transport);
    const commpath_device_t *device = commpath_device_find(report, host, module->device);

    if (commpath_is_on_host_only(name)) {
        return COMMPATH_MEMORY;
    }
    if (commpath_is_rdma_port(device) || commpath_matches(native, name)) {
        return COMMPATH_RDMA;
    }
    if (NULL != device && commpath_same(device->type, "ipoib")) {
        return COMMPATH_IPOIB;
    }
    return commpath_matches(over_tcp, name) ? COMMPATH_TCP
           : NULL == device                 ? COMMPATH_MEDIUM_UNKNOWN
                                            : COMMPATH_OTHER_IP;
}

bool commpath_leaves_host(const commpath_report_t *report, int host,
                          const commpath_module_t *module)
{
    const commpath_device_t *device = commpath_device_find(report, host, module->device);
    return !commpath_is_on_host_only(module->transport)
           && (NULL == device || !commpath_same(device->type, "loopback"));
}

bool commpath_carries_messages(const commpath_lane_t *lane)
{
    return NULL != lane->module.transport
           && (lane->role <= COMMPATH_VARIES || COMMPATH_CANDIDATE == lane->role);
}

bool commpath_is_ucx_tcp(const commpath_lane_t *lane)
{
    return lane->module.domain_number >= 0 && lane->role <= COMMPATH_SET_UP
           && commpath_same(lane->module.transport, "tcp");
}

commpath_lane_t commpath_lane_unpaired(commpath_lane_t lane)
{
    if (commpath_is_ucx_tcp(&lane)) {
        lane.local = (commpath_end_t){lane.module.device, 0, NULL};
        lane.remote = commpath_blank_lane.remote;
        lane.egress = NULL;
    }
    return lane;
}

commpath_lane_t commpath_lane_outline(commpath_lane_t lane)
{
    lane = commpath_lane_unpaired(lane);
    if (lane.role < COMMPATH_VARIES && lane.module.domain_number >= 0) {
        lane.role = COMMPATH_VARIES;
        lane.eager = lane.rdma = lane.module.send = -1;
    }
    return lane;
}
