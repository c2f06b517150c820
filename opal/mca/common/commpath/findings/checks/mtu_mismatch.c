/* Devices in one network that disagree on the largest packet. */
#include "opal/mca/common/commpath/findings/check.h"
#include "opal/mca/common/commpath/findings/networks.h"
#include "opal/mca/common/commpath/findings/trials.h"

static bool counts(const commpath_nic_t *nic)
{
    return nic->carries && !nic->blamed && nic->device->mtu > 0;
}

static void check_network(commpath_case_t *c, const commpath_network_t *network)
{
    commpath_set_t smallest = {0};
    commpath_set_t others = {0};
    int least = INT32_MAX;
    int most = 0;

    COMMPATH_EACH (nic, network->nics) {
        least = counts(*nic) ? COMMPATH_MIN(least, (*nic)->device->mtu) : least;
        most = counts(*nic) ? COMMPATH_MAX(most, (*nic)->device->mtu) : most;
    }
    if (most <= least) {
        return;
    }
    COMMPATH_EACH (nic, network->nics) {
        if (counts(*nic)) {
            commpath_set_append(c->pool, least == (*nic)->device->mtu ? &smallest : &others,
                                (commpath_set_t){&(*nic)->host, 1, 0});
        }
    }
    commpath_set_tidy(&smallest);
    commpath_set_tidy(&others);
    commpath_remedy_t *remedy = commpath_find_on(
        c, COMMPATH_WARNING, commpath_set_union(c->pool, smallest, others),
        commpath_phrase(
            c->pool,
            "the MTU on %s is %d on %s but up to %d on %s. Large packets can be lost, so that "
            "small messages pass and large ones hang. Give every host and switch there one MTU.",
            network->name, least, commpath_host_words(c->pool, c->report, smallest), most,
            commpath_host_words(c->pool, c->report, others)));
    COMMPATH_EACH (nic, network->nics) {
        if (counts(*nic) && !commpath_is_rdma_port((*nic)->device)) {
            commpath_blame(c, remedy, *nic);
        }
    }
}

void commpath_check_mtu_mismatch(commpath_case_t *c)
{
    commpath_networks_t networks = commpath_networks(c);

    COMMPATH_EACH (network, networks) {
        check_network(c, network);
    }
    commpath_find_failed_trials(c, true);
}
