/* A peer's address that is the sender's own too, as a container bridge's is. */
#include "opal/mca/common/commpath/findings/check.h"
#include "opal/mca/common/commpath/model/plans.h"

static void report_nic(commpath_case_t *c, commpath_nic_t *nic, const char *address, bool certain)
{
    commpath_remedy_t *remedy = commpath_find(
        c, COMMPATH_ERROR, nic->host,
        "%s has the address %s, and so does another host. %s, a connection that never leaves the "
        "sender: the job hangs or aborts at the first message on that path.",
        nic->device->name, commpath_or(address, "?"),
        certain ? "Open MPI chose to reach peers there" : "UCX may choose to reach peers there");
    commpath_blame(c, remedy, nic);
}

/* The sender's device with that address, if it has one. */
static commpath_nic_t *owner_on(const commpath_case_t *c, int host, const char *address)
{
    return commpath_nic(c, host, commpath_end_for(c->report, host, address).device);
}

static void check_lane(commpath_case_t *c, commpath_set_t from, commpath_set_t to,
                       const commpath_lane_t *lane)
{
    COMMPATH_EACH (receiver, to) {
        commpath_nic_t *far = commpath_nic(c, *receiver, lane->remote.device);
        const char *address = commpath_end_address(c->report, *receiver, &lane->remote);
        for (int i = 0; NULL != far && far->shares_address && !far->blamed && i < from.count; i++) {
            commpath_nic_t *near = from.items[i] == *receiver ? NULL
                                                              : owner_on(c, from.items[i], address);
            if (NULL != near) {
                report_nic(c, far, address, true);
                report_nic(c, near, address, true);
            }
        }
    }
}

static void check_candidate(commpath_case_t *c, const commpath_link_t *link)
{
    COMMPATH_EACH (host, link->from) {
        commpath_nic_t *nic = commpath_nic(c, *host, link->lane->module.device);
        if (NULL != nic && nic->shares_address && !nic->blamed) {
            report_nic(c, nic, commpath_end_address(c->report, *host, &link->lane->local), false);
        }
    }
}

void commpath_check_local_address(commpath_case_t *c)
{
    COMMPATH_EACH (plan, c->report->plans) {
        if (COMMPATH_REMOTE != plan->scope) {
            continue;
        }
        commpath_set_t from = commpath_hosts_in(c->pool, c->report, plan->from);
        commpath_set_t to = commpath_hosts_in(c->pool, c->report,
                                              commpath_plan_peers(c->pool, c->report, plan));
        COMMPATH_EACH (lane, plan->lanes) {
            check_lane(c, from, to, &c->report->lanes.items[*lane]);
        }
    }
    COMMPATH_EACH (link, c->links) {
        if (link->carries && COMMPATH_CANDIDATE == link->lane->role) {
            check_candidate(c, link);
        }
    }
}
