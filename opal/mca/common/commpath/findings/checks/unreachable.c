/* Pairs with no transport, and paths that lead nowhere. */
#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/findings/components.h"
#include "opal/mca/common/commpath/model/plans.h"

static void check_lack(commpath_case_t *c, const commpath_link_t *link)
{
    const commpath_profile_t *profile = commpath_link_profile(c->report, link);
    const char *needed[] = {"self", commpath_shared_memory_btl(profile), "tcp"};
    commpath_remedy_t *remedy = commpath_find_on(
        c, COMMPATH_ERROR, link->from,
        commpath_phrase(c->pool,
                        "ranks have no transport to %s: the first message to one aborts the job.",
                        commpath_link_peers(c->pool, c->report, link)));

    commpath_allow_btl(c->pool, &remedy->changes, profile, needed[link->scope]);
    COMMPATH_EACH (group, link->section->to) {
        commpath_allow_btl(c->pool, &remedy->changes,
                           &c->report->profiles.items[c->report->groups.items[*group].profile],
                           needed[link->scope]);
    }
    if (COMMPATH_REMOTE == link->scope && 0 == remedy->changes.count) {
        remedy->prefer = "";
    }
}

/* A lone address on a device that leads nowhere is a routed host's usual set-up. */
static void check_dead_end(commpath_case_t *c, commpath_nic_t *nic)
{
    if (NULL == nic || nic->blamed || commpath_same(nic->device->state, "up")
        || NULL == commpath_network_of(nic->device)) {
        return;
    }
    const char *state = commpath_or(nic->device->state, "");
    commpath_remedy_t *remedy = commpath_find(
        c, COMMPATH_ERROR, nic->host,
        "MPI uses %s (%s), which %s %s, so no other host can reach it: the job hangs or aborts at "
        "the first message on that path.",
        nic->device->name, commpath_network_of(nic->device),
        commpath_starts_with(state, "no ") ? "has" : "is", state);
    commpath_blame(c, remedy, nic);
}

static void check_far_end(commpath_case_t *c, commpath_set_t from, int host,
                          const commpath_lane_t *lane)
{
    commpath_nic_t *far = commpath_nic(c, host, lane->remote.device);

    check_dead_end(c, far);
    if (commpath_ip_is_loopback(
            commpath_ip_parse(commpath_end_address(c->report, host, &lane->remote)))) {
        commpath_find(
            c, COMMPATH_ERROR, host,
            "ranks offer other hosts their loopback address, as an exclude list without lo makes "
            "them do: the job hangs or aborts at the first message on that path.")
            ->reselect = true;
    } else if (lane->no_route > 0 && NULL != far && !far->blamed) {
        commpath_remedy_t *remedy = commpath_find(
            c, COMMPATH_ERROR, host,
            "ranks are to be reached at %s (%s), to which there is no route from %s: the job hangs "
            "or aborts at the first message on that path.",
            far->device->name, commpath_or(commpath_network_of(far->device), "its own address"),
            commpath_host_words(c->pool, c->report, from));
        commpath_blame(c, remedy, far);
    }
}

static bool has_alternative(const commpath_case_t *c, const commpath_nic_t *nic)
{
    COMMPATH_EACH (other, c->nics[nic->host]) {
        if (other != nic && other->carries && !other->blamed) {
            return true;
        }
    }
    return false;
}

/* Up to 4.1, btl/tcp sends from an interface's first address but knows its peers by their last. */
static void check_known_address(commpath_case_t *c, int host, const commpath_end_t *known)
{
    commpath_nic_t *nic = commpath_nic(c, host, known->device);
    const char *expected = commpath_end_address(c->report, host, known);

    for (int i = 0; NULL != nic && !nic->blamed && i < c->links.count; i++) {
        const commpath_link_t *link = &c->links.items[i];
        const commpath_end_t *own = &link->lane->local;
        if (COMMPATH_REMOTE == link->scope && commpath_same(own->device, known->device)
            && own->slot != known->slot && commpath_set_has(link->from, host)
            && commpath_ip_parse(commpath_end_address(c->report, host, own)).family
                   == commpath_ip_parse(expected).family) {
            commpath_remedy_t *remedy = commpath_find(
                c, COMMPATH_ERROR, host,
                "%s has several addresses. Ranks send from one but their peers expect another, and "
                "drop the connection: the job hangs at the first message on that path. Open MPI 5 "
                "does not have this fault.",
                known->device);
            if (!has_alternative(c, nic)) {
                commpath_switch_to_ucx(c->pool, &remedy->changes,
                                       commpath_link_profile(c->report, link));
                nic->blamed = true;
            } else {
                commpath_blame(c, remedy, nic);
            }
        }
    }
}

static void check_plan(commpath_case_t *c, const commpath_plan_t *plan)
{
    commpath_set_t from = commpath_hosts_in(c->pool, c->report, plan->from);
    commpath_set_t to = commpath_hosts_in(c->pool, c->report,
                                          commpath_plan_peers(c->pool, c->report, plan));

    COMMPATH_EACH (number, plan->lanes) {
        const commpath_lane_t *lane = &c->report->lanes.items[*number];
        for (int i = 0; commpath_carries_messages(lane) && i < to.count; i++) {
            check_far_end(c, from, to.items[i], lane);
            if (lane->remote.slot > 0 && lane->module.link >= 0
                && commpath_major_version(&c->report->profiles.items[0]) < 5) {
                check_known_address(c, to.items[i], &lane->remote);
            }
        }
    }
}

void commpath_check_unreachable(commpath_case_t *c)
{
    COMMPATH_EACH (link, c->links) {
        if (NULL == link->lane->module.transport && COMMPATH_UNREACHABLE == link->total->state) {
            check_lack(c, link);
        }
        for (int i = 0; COMMPATH_REMOTE == link->scope
                        && (link->carries || link->lane->no_route > 0) && i < link->from.count;
             i++) {
            check_dead_end(c, commpath_nic(c, link->from.items[i], link->lane->module.device));
        }
    }
    COMMPATH_EACH (plan, c->report->plans) {
        if (COMMPATH_REMOTE == plan->scope) {
            check_plan(c, plan);
        }
    }
}
