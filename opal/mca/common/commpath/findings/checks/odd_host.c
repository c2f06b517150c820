/* A host that is worse off than the others. No option mends hardware, so there is no fix. */
#include "opal/mca/common/commpath/findings/check.h"
#include "opal/mca/common/commpath/findings/networks.h"
#include "opal/mca/common/commpath/findings/trials.h"

#define CONSEQUENCE "The job will wait for its messages."

/* An interface matters if MPI opened it; an RDMA port, if it works. */
static bool serves(const commpath_nic_t *nic)
{
    return (nic->opened || commpath_is_rdma_port(nic->device))
           && commpath_same(nic->device->state, "up") && !nic->blamed && !nic->shares_address;
}

static void check_states(commpath_case_t *c, const commpath_network_t *network)
{
    commpath_ints_t speeds = {0};
    int broken = 0;

    COMMPATH_EACH (nic, network->nics) {
        broken += !commpath_same((*nic)->device->state, "up");
        if (serves(*nic)) {
            COMMPATH_ADD(c->pool, speeds, (*nic)->device->speed);
        }
    }
    int usual = commpath_majority(speeds);
    COMMPATH_EACH (member, network->nics) {
        commpath_nic_t *nic = *member;
        const char *state = commpath_or(nic->device->state, "unknown");
        if (!nic->blamed && !commpath_same(state, "up") && speeds.count >= broken) {
            commpath_find(c, COMMPATH_WARNING, nic->host,
                          "%s %s %s, while it works on %s. " CONSEQUENCE, nic->device->name,
                          commpath_starts_with(state, "no ") ? "has" : "is", state,
                          commpath_count_of(c->pool, speeds.count, "other host"));
        } else if (serves(nic) && nic->device->speed > 0 && nic->device->speed < usual) {
            commpath_find(c, COMMPATH_WARNING, nic->host,
                          "%s runs at %s, where most hosts have %s. " CONSEQUENCE,
                          nic->device->name, commpath_speed_words(c->pool, nic->device->speed),
                          commpath_speed_words(c->pool, usual));
        }
    }
}

/* Devices that are down are counted, as they have been reported above. */
static int count_rails(const commpath_case_t *c, int host, bool rdma)
{
    int count = 0;

    COMMPATH_EACH (nic, c->nics[host]) {
        count += rdma == commpath_is_rdma_port(nic->device)
                 && (nic->carries || (rdma && nic->opened)
                     || (!nic->shares_address && !commpath_same(nic->device->state, "up")));
    }
    return count;
}

static int count_working(const commpath_case_t *c, int host, bool rdma)
{
    int count = 0;

    COMMPATH_EACH (nic, c->nics[host]) {
        count += rdma == commpath_is_rdma_port(nic->device) && nic->carries && !nic->blamed;
    }
    return count;
}

/* Counts are compared, since names and subnets may differ between healthy hosts. */
static void check_counts(commpath_case_t *c, bool rdma)
{
    commpath_ints_t counts = {0};

    for (int host = 0; host < c->report->hosts.count; host++) {
        COMMPATH_ADD(c->pool, counts, count_working(c, host, rdma));
    }
    int usual = commpath_majority(counts);
    for (int host = 0; host < counts.count; host++) {
        if (count_rails(c, host, rdma) < usual && (rdma || counts.items[host] > 0)) {
            commpath_find(
                c, COMMPATH_WARNING, host, "MPI uses %s, where most hosts use %d. " CONSEQUENCE,
                commpath_count_of(c->pool, counts.items[host], rdma ? "RDMA port" : "interface"),
                usual);
        }
    }
}

void commpath_check_odd_host(commpath_case_t *c)
{
    commpath_networks_t networks = commpath_networks(c);

    COMMPATH_EACH (network, networks) {
        check_states(c, network);
    }
    check_counts(c, true);
    check_counts(c, false);
    commpath_find_slow_hosts(c);
}
