#include "opal/mca/common/commpath/findings/networks.h"

#include <string.h>

commpath_networks_t commpath_networks(commpath_case_t *c)
{
    commpath_networks_t networks = {0};
    commpath_index_t index = {0};

    for (int host = 0; host < c->report->hosts.count; host++) {
        COMMPATH_EACH (nic, c->nics[host]) {
            const char *name = commpath_is_rdma_port(nic->device)
                                   ? nic->device->name
                                   : commpath_network_of(nic->device);
            commpath_network_t *network = NULL == name ? NULL
                                                       : COMMPATH_ITEM_FOR(c->pool, &index, name,
                                                                           strlen(name), networks);
            if (NULL != network) {
                network->name = name;
                COMMPATH_ADD(c->pool, network->nics, nic);
            }
        }
    }
    return networks;
}

/* Boyer and Moore's vote. */
int commpath_majority(commpath_ints_t values)
{
    int leader = -1;
    int lead = 0;
    int votes = 0;

    COMMPATH_EACH (value, values) {
        leader = 0 == lead ? *value : leader;
        lead += leader == *value ? 1 : -1;
    }
    COMMPATH_EACH (value, values) {
        votes += leader == *value;
    }
    return 2 * votes > values.count ? leader : -1;
}
