/* An interface whose packets the kernel sends by another. */
#include "opal/mca/common/commpath/findings/check.h"

void commpath_check_shared_egress(commpath_case_t *c)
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
