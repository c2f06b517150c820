/* An interface whose packets the kernel sends by another. */
#include "opal/mca/common/commpath/findings/check.h"

/* Smaller messages take one lane anyway. */
#define ENOUGH_TO_SPLIT (1 << 20)

static void check_subnets(commpath_case_t *c)
{
    for (int host = 0;
         c->report->job.size > c->report->ranks_of_host[0].count && host < c->report->hosts.count;
         host++) {
        COMMPATH_EACH (nic, c->nics[host]) {
            const commpath_nic_t *other = commpath_nic(c, host, nic->device->sends_by);
            if (nic->opened && !nic->blamed && NULL != other && (nic->carries || other->carries)) {
                commpath_remedy_t *remedy = commpath_find(
                    c, COMMPATH_WARNING, host,
                    "%s is in %s, but the kernel sends to that subnet by %s, so %s adds no "
                    "bandwidth. To use both, give each its own subnet or a source-based route.",
                    nic->device->name, commpath_or(commpath_network_of(nic->device), "a subnet"),
                    other->device->name, nic->device->name);
                COMMPATH_ADD(c->pool, remedy->bad_devices, nic);
            }
        }
    }
}

static void check_ucx_pairing(commpath_case_t *c, const commpath_link_t *link)
{
    const char *device = link->lane->module.device;
    const char *egress = link->total->egress;

    COMMPATH_EACH (host, link->from) {
        const commpath_nic_t *nic = commpath_nic(c, *host, device);
        if (NULL != nic && !commpath_same(egress, device)
            && !commpath_same(egress, nic->device->sends_by)) {
            commpath_find(
                c, COMMPATH_NOTE, *host,
                "UCX connected its lane on %s to %s by way of %s, so there %s adds no bandwidth. "
                "UCX before 1.16 does that between hosts whose kernels list their interfaces in "
                "different orders.",
                device,
                link->total->egress_varies ? "some peers"
                                           : commpath_link_peers(c->pool, c->report, link),
                egress, device);
        }
    }
}

void commpath_check_shared_egress(commpath_case_t *c)
{
    check_subnets(c);
    COMMPATH_EACH (link, c->links) {
        if (COMMPATH_REMOTE == link->scope && NULL != link->total->egress
            && link->section->bytes >= ENOUGH_TO_SPLIT) {
            check_ucx_pairing(c, link);
        }
    }
}
