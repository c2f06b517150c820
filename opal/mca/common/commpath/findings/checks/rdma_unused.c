/* IP between hosts that both have a working RDMA port. */
#include "opal/mca/common/commpath/findings/components.h"
#include <string.h>

/* Ports on different InfiniBand subnets, or of different types, cannot reach each other. */
static const char *fabric_of(commpath_pool_t *pool, const commpath_device_t *port)
{
    return commpath_same(port->type, "infiniband")
               ? commpath_phrase(pool, "infiniband %s", commpath_or(commpath_network_of(port), ""))
               : port->type;
}

/* Up to two of the hosts on a fabric, so that each sender finds one that is not itself. */
typedef struct {
    int hosts[2];
    int count;
} fabric_t;

typedef struct {
    commpath_index_t index;
    COMMPATH_LIST(fabric_t) all;
} fabrics_t;

static fabrics_t fabrics_among(commpath_case_t *c, commpath_set_t hosts)
{
    fabrics_t fabrics = {0};

    COMMPATH_EACH (host, hosts) {
        COMMPATH_EACH (nic, c->nics[*host]) {
            const char *key = commpath_is_active_rdma_port(nic->device)
                                  ? fabric_of(c->pool, nic->device)
                                  : NULL;
            fabric_t *fabric = NULL == key ? NULL
                                           : COMMPATH_ITEM_FOR(c->pool, &fabrics.index, key,
                                                               strlen(key), fabrics.all);
            if (NULL != fabric
                && (0 == fabric->count || (1 == fabric->count && fabric->hosts[0] != *host))) {
                fabric->hosts[fabric->count++] = *host;
            }
        }
    }
    return fabrics;
}

static commpath_strings_t idle_ports(commpath_case_t *c, const fabrics_t *fabrics, int host)
{
    commpath_strings_t ports = {0};

    COMMPATH_EACH (nic, c->nics[host]) {
        int found = commpath_is_active_rdma_port(nic->device)
                        ? commpath_index_find_text(&fabrics->index, fabric_of(c->pool, nic->device))
                        : -1;
        if (found >= 0 && found < fabrics->all.count
            && (2 == fabrics->all.items[found].count
                || host != fabrics->all.items[found].hosts[0])) {
            COMMPATH_ADD(c->pool, ports, nic->device->name);
        }
    }
    return ports;
}

static void cure(commpath_case_t *c, commpath_remedy_t *remedy, const commpath_profile_t *profile)
{
    if (commpath_same(profile->mtl, "ofi")) {
        commpath_change(c->pool, &remedy->changes, "mtl_ofi_provider_include", "verbs;ofi_rxm");
        if (NULL != commpath_setting_value(profile, "FI_PROVIDER")) {
            commpath_change(c->pool, &remedy->changes, "FI_PROVIDER", "verbs,ofi_rxm");
        }
    } else if (commpath_switch_to_ucx(c->pool, &remedy->changes, profile)) {
        if (NULL != commpath_setting_value(profile, "UCX_TLS")) {
            commpath_change(c->pool, &remedy->changes, "UCX_TLS", "all");
        }
        if (NULL != commpath_setting_value(profile, "UCX_NET_DEVICES")) {
            commpath_change(c->pool, &remedy->changes, "UCX_NET_DEVICES", "all");
        }
    } else if (commpath_is_installed(profile, "btl", "openib")) {
        commpath_allow_btl(c->pool, &remedy->changes, profile, "openib");
        commpath_change(c->pool, &remedy->changes, "btl_openib_allow_ib", "1");
    }
}

static bool has_rdma_lane(const commpath_case_t *c, const commpath_section_t *section)
{
    COMMPATH_EACH (link, c->links) {
        if (link->section == section && link->carries && COMMPATH_RDMA == link->medium) {
            return true;
        }
    }
    return false;
}

void commpath_check_rdma_unused(commpath_case_t *c)
{
    COMMPATH_EACH (link, c->links) {
        if (COMMPATH_REMOTE != link->scope || !link->carries
            || !commpath_medium_is_ip(link->medium)) {
            continue;
        }
        fabrics_t fabrics = fabrics_among(c, link->to);
        for (int i = 0;
             fabrics.all.count > 0 && i < link->from.count && !has_rdma_lane(c, link->section);
             i++) {
            commpath_strings_t ports = idle_ports(c, &fabrics, link->from.items[i]);
            if (ports.count > 0) {
                cure(c,
                     commpath_find(c, COMMPATH_WARNING, link->from.items[i],
                                   "messages to other hosts go by %s although %s is active and the "
                                   "peers have RDMA too. That costs several times the latency, and "
                                   "CPU time for every byte.",
                                   COMMPATH_IPOIB == link->medium ? "TCP over InfiniBand" : "TCP",
                                   commpath_join(c->pool, ports, ", ")),
                     commpath_link_profile(c->report, link));
            }
        }
    }
}
