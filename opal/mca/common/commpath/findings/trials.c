#include "opal/mca/common/commpath/findings/trials.h"

#include <string.h>

/* By outcome: what happened, and the likely cause. */
static const char *const explanations[][2] = {
    [COMMPATH_NO_ANSWER] = {"got no answer", "A firewall that drops the port is the likely cause."},
    [COMMPATH_FAILED] =
        {"was refused or closed at once",
         "The likely causes are a firewall that rejects the port, hosts that are not on one "
         "network after all, and NAT, which makes the peer see an address that it does not know."},
    [COMMPATH_NO_SUCH_HOST] = {"found no such host",
                               "The two interfaces are likely on different switches or VLANs, or a "
                               "firewall rejects the port."},
    [COMMPATH_UNACKNOWLEDGED] = {"had its data go unacknowledged",
                                 "The likely causes are a link or host that has gone down, a "
                                 "firewall, and a switch with a smaller MTU than the hosts."},
    [COMMPATH_LARGE_PACKETS_LOST] = {"lost every full-size packet",
                                     "Small packets passed, so a switch or router on the way "
                                     "likely has a smaller MTU than the hosts."},
    [COMMPATH_REWRITTEN] = {"arrived from another address",
                            "That is NAT, and Open MPI drops a connection from an address that its "
                            "peer did not advertise."},
    [COMMPATH_WRONG_PEER] = {"was answered by something other than that rank",
                             "Another machine or program has that address and port."},
};

/* Many pairs fail for one cause, so the first stands for them all. */
typedef struct {
    const commpath_trial_t *first;
    commpath_set_t hosts;
    commpath_nic_refs_t nics;
    COMMPATH_LIST(const commpath_trial_t *) trials;
} cause_t;

static const char *describe(commpath_case_t *c, const cause_t *cause)
{
    const commpath_trial_t *trial = cause->first;

    return commpath_phrase(
        c->pool, "rank %d's connection from %s%s to %s on %s%s %s%s%s%s. %s", trial->from,
        commpath_or(trial->device, "?"),
        NULL == trial->local_address ? "" : commpath_phrase(c->pool, " (%s)", trial->local_address),
        trial->to < 0 ? "a rank" : commpath_phrase(c->pool, "rank %d", trial->to),
        commpath_or(trial->to_host, "another host"),
        NULL == trial->remote_address
            ? ""
            : commpath_phrase(c->pool, " at %s port %d", trial->remote_address, trial->remote_port),
        explanations[trial->outcome][0],
        NULL == trial->seen_address ? "" : commpath_phrase(c->pool, " (%s)", trial->seen_address),
        trial->seconds > 0
            ? commpath_phrase(c->pool, ", and has been stuck for %d s", trial->seconds)
            : "",
        cause->trials.count > 1 ? commpath_phrase(
            c->pool, "; so did %s", commpath_count_of(c->pool, cause->trials.count - 1, "other"))
                                : "",
        NULL == trial->remote_address ? "Check the ports, the cables and the subnet manager."
                                      : explanations[trial->outcome][1]);
}

static bool involves(const commpath_case_t *c, const commpath_trial_t *trial, int host)
{
    return host == commpath_host_of(c->report, trial->from)
           || host == commpath_host_of(c->report, trial->to);
}

/* A host that is in every failure, with more than one partner, is the cause; or -1. */
static int culprit_of(const commpath_case_t *c, const cause_t *cause)
{
    int suspects[] = {commpath_host_of(c->report, cause->first->from),
                      commpath_host_of(c->report, cause->first->to)};
    bool always[] = {true, true};

    COMMPATH_EACH (trial, cause->trials) {
        always[0] &= involves(c, *trial, suspects[0]);
        always[1] &= involves(c, *trial, suspects[1]);
    }
    return always[0] == always[1] ? -1 : suspects[always[1]];
}

void commpath_find_failed_trials(commpath_case_t *c, bool black_holes)
{
    COMMPATH_LIST(cause_t) causes = {0};
    commpath_index_t index = {0};

    COMMPATH_EACH (trial, c->report->trials) {
        int host = commpath_host_of(c->report, trial->from);
        commpath_nic_t *nic = commpath_nic(c, host, trial->device);
        if (trial->outcome <= COMMPATH_WORKS
            || black_holes != (COMMPATH_LARGE_PACKETS_LOST == trial->outcome && trial->seconds <= 0)
            || (NULL != nic && nic->blamed && trial->seconds <= 0)) {
            continue;
        }
        const char *key = commpath_phrase(
            c->pool, "%d %s", trial->outcome,
            NULL == nic ? "" : commpath_or(commpath_network_of(nic->device), trial->device));
        cause_t *cause = COMMPATH_ITEM_FOR(c->pool, &index, key, strlen(key), causes);
        if (NULL != cause) {
            cause->first = 0 == cause->trials.count ? trial : cause->first;
            COMMPATH_ADD(c->pool, cause->trials, trial);
            COMMPATH_ADD(c->pool, cause->hosts, host);
            COMMPATH_ADD(c->pool, cause->nics, nic);
        }
    }
    COMMPATH_EACH (cause, causes) {
        int culprit = culprit_of(c, cause);
        commpath_remedy_t *remedy =
            culprit < 0 ? commpath_find_on(c, COMMPATH_ERROR, cause->hosts, describe(c, cause))
                        : commpath_find(c, COMMPATH_ERROR, culprit,
                                        "every failure of this kind begins or ends: %s",
                                        describe(c, cause));
        COMMPATH_EACH (nic, cause->nics) {
            commpath_blame(c, remedy, *nic);
        }
    }
}
