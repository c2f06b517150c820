#include "opal/mca/common/commpath/findings/selection.h"

#include <sys/socket.h>

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/findings/device_list.h"

#define LONGEST_LIST 16

const commpath_selector_t commpath_selectors[] = {
    {"ob1", NULL, "btl_tcp_if_include", "btl_tcp_if_exclude", true, false},
    {"ucx", NULL, "UCX_NET_DEVICES", NULL, false, false},
    {"cm", "tcp*", "FI_TCP_IFACE", NULL, true, true},
    {"cm", "net*", "FI_NET_IFACE", NULL, true, true},
    {"cm", "sockets", "FI_SOCKETS_IFACE", NULL, true, true},
    {0},
};

typedef struct {
    const commpath_case_t *c;
    const commpath_selector_t *selector;
    commpath_nic_refs_t wanted;
    commpath_nic_refs_t unwanted;
} choice_t;

static const commpath_selector_t *selector_for(const char *pml, const commpath_profile_t *profile)
{
    const char *provider = 0 == profile->modules.count ? NULL : profile->modules.items[0].provider;

    for (const commpath_selector_t *selector = commpath_selectors; NULL != selector->pml;
         selector++) {
        if (commpath_same(selector->pml, pml)
            && (NULL == selector->provider
                || commpath_matches((const char *[]){selector->provider, NULL}, provider))) {
            return selector;
        }
    }
    return NULL;
}

const commpath_selector_t *commpath_selector_of(const commpath_profile_t *profile)
{
    return selector_for(profile->pml, profile);
}

/* What a remedy rules out. A device in no network, such as one with a /32 address, goes by name. */
typedef struct {
    commpath_index_t networks;
    commpath_index_t devices;
} bans_t;

static const char *network_or_name(const commpath_nic_t *nic)
{
    return commpath_is_rdma_port(nic->device)
               ? nic->device->name
               : commpath_or(commpath_network_of(nic->device), nic->device->name);
}

static bans_t read_bans(commpath_pool_t *pool, const commpath_remedy_t *remedy)
{
    bans_t bans = {0};

    COMMPATH_EACH (nic, remedy->bad_networks) {
        commpath_index_add_text(pool, &bans.networks, network_or_name(*nic));
    }
    COMMPATH_EACH (nic, remedy->bad_devices) {
        commpath_index_add(pool, &bans.devices, nic, sizeof(void *));
    }
    return bans;
}

static bool is_fit(const choice_t *choice, const bans_t *bans, const commpath_nic_t *nic)
{
    return commpath_same(nic->device->state, "up")
           && !(choice->selector->ip_only && commpath_is_rdma_port(nic->device))
           && commpath_index_find_text(&bans->networks, network_or_name(nic)) < 0
           && commpath_index_find(&bans->devices, &nic, sizeof(void *)) < 0;
}

static bool carries_out_of_band(const commpath_case_t *c, const commpath_nic_t *nic)
{
    COMMPATH_EACH (socket, c->report->hosts.items[nic->host].daemon.sockets) {
        if (commpath_same(socket->egress, nic->device->name)) {
            return true;
        }
    }
    return false;
}

/* In falling order of merit: what was asked for or is in use, what is known to work, the rest. */
enum { CHOSEN, PROVEN, SPARE, UNFIT };

static int merit_of(const choice_t *choice, const bans_t *bans, const commpath_strings_t *prefer,
                    const commpath_nic_t *nic)
{
    if (!is_fit(choice, bans, nic)) {
        return UNFIT;
    }
    if (NULL == prefer ? nic->opened
                       : commpath_list_matches(choice->c->report, nic->host, *prefer,
                                               nic->device->name, NULL)) {
        return CHOSEN;
    }
    return carries_out_of_band(choice->c, nic)                         ? PROVEN
           : nic->shares_address || commpath_is_rdma_port(nic->device) ? UNFIT
                                                                       : SPARE;
}

/* Each host gets its best devices. False if one is left with none. */
static bool choose(choice_t *choice, const commpath_remedy_t *remedy)
{
    const commpath_case_t *c = choice->c;
    commpath_strings_t preferred = commpath_split(c->pool, remedy->prefer, ",");
    const commpath_strings_t *prefer = NULL == remedy->prefer ? NULL : &preferred;
    bans_t bans = read_bans(c->pool, remedy);

    for (int host = 0; host < c->report->hosts.count; host++) {
        int best = UNFIT;
        COMMPATH_EACH (nic, c->nics[host]) {
            best = COMMPATH_MIN(best, merit_of(choice, &bans, prefer, nic));
        }
        if (UNFIT == best) {
            return false;
        }
        COMMPATH_EACH (nic, c->nics[host]) {
            if (best == merit_of(choice, &bans, prefer, nic)) {
                COMMPATH_ADD(c->pool, choice->wanted, nic);
                best = choice->selector->one_name ? -1 : best;
            } else if (!commpath_same(nic->device->state, "down")
                       && !(choice->selector->ip_only && commpath_is_rdma_port(nic->device))) {
                COMMPATH_ADD(c->pool, choice->unwanted, nic);
            }
        }
    }
    return true;
}

/* Open MPI takes IPv4 subnets alone, so other devices go by name. */
static commpath_strings_t list_of(commpath_pool_t *pool, commpath_strings_t list,
                                  commpath_nic_refs_t nics, bool subnets)
{
    for (int i = 0; i < nics.count && list.count <= LONGEST_LIST; i++) {
        const commpath_device_t *device = nics.items[i]->device;
        bool by_subnet = subnets
                         && AF_INET == commpath_ip_parse(commpath_network_of(device)).family;
        commpath_strings_add_once(pool, &list,
                                  by_subnet ? commpath_network_of(device) : device->name);
    }
    return list;
}

/* The one subnet that holds every wanted address, for hosts that have no name or subnet in common.
 */
static commpath_strings_t cover_of(const choice_t *choice)
{
    const commpath_report_t *report = choice->c->report;
    commpath_strings_t list = {0};
    commpath_ip_t cover = {0};

    COMMPATH_EACH (nic, choice->wanted) {
        commpath_end_t end = commpath_end_on(report, (*nic)->host, (*nic)->device->name);
        commpath_ip_t address = commpath_ip_parse(commpath_end_address(report, (*nic)->host, &end));
        cover = nic == choice->wanted.items ? address : commpath_ip_cover(cover, address);
    }
    if (AF_INET == cover.family && cover.prefix > 0) {
        commpath_strings_add_once(choice->c->pool, &list,
                                  commpath_ip_network_text(choice->c->pool, cover));
    }
    return list;
}

static bool all_are(const choice_t *choice, commpath_nic_refs_t nics, commpath_strings_t list,
                    bool excluding, bool selected)
{
    COMMPATH_EACH (nic, nics) {
        const commpath_report_t *report = choice->c->report;
        const char *name = (*nic)->device->name;
        if (selected
            != (excluding ? !commpath_list_excludes(report, (*nic)->host, list, name)
                          : commpath_list_matches(report, (*nic)->host, list, name, NULL))) {
            return false;
        }
    }
    return true;
}

static bool selects_exactly(const choice_t *choice, commpath_strings_t list, bool excluding)
{
    return list.count > 0 && list.count <= (choice->selector->one_name ? 1 : LONGEST_LIST)
           && all_are(choice, choice->wanted, list, excluding, true)
           && all_are(choice, choice->unwanted, list, excluding, false);
}

static bool exists_everywhere(const commpath_report_t *report, commpath_strings_t list)
{
    COMMPATH_EACH (entry, list) {
        for (int host = 0; host < report->hosts.count; host++) {
            if (!commpath_entry_exists(report, host, *entry)) {
                return false;
            }
        }
    }
    return true;
}

static const char *given_anywhere(const commpath_report_t *report, const char *name)
{
    COMMPATH_EACH (profile, report->profiles) {
        const char *value = commpath_setting_value(profile, name);
        if (NULL != value && '\0' != *value) {
            return value;
        }
    }
    return NULL;
}

/* Any list replaces the default one, so it must name the loopback device. */
static commpath_strings_t exclusions(const choice_t *choice, bool keep_given, bool subnets)
{
    commpath_pool_t *pool = choice->c->pool;
    commpath_strings_t given = commpath_split(
        pool, keep_given ? given_anywhere(choice->c->report, choice->selector->exclude) : NULL,
        ",");
    commpath_nic_refs_t more = {0};

    COMMPATH_EACH (nic, choice->unwanted) {
        if (!commpath_list_excludes(choice->c->report, (*nic)->host, given, (*nic)->device->name)) {
            COMMPATH_ADD(pool, more, *nic);
        }
    }
    commpath_strings_add_once(pool, &given, "lo");
    return list_of(pool, given, more, subnets);
}

/* btl/tcp takes an include list or an exclude list, never both, so the user's kind is kept. */
static void spell_for_tcp(const choice_t *choice, commpath_changes_t *changes)
{
    commpath_pool_t *pool = choice->c->pool;
    const commpath_report_t *report = choice->c->report;
    const commpath_selector_t *selector = choice->selector;
    /* Names read better, but only subnets hold for hosts that we know nothing of. */
    bool subnets = report->job.missing.count > 0;
    commpath_strings_t excludes[] = {
        exclusions(choice, true, subnets), exclusions(choice, true, !subnets),
        exclusions(choice, false, subnets), exclusions(choice, false, !subnets)};
    commpath_strings_t includes[] = {
        list_of(pool, (commpath_strings_t){0}, choice->wanted, subnets),
        list_of(pool, (commpath_strings_t){0}, choice->wanted, !subnets), cover_of(choice)};

    for (int i = 0;
         NULL == given_anywhere(report, selector->include) && i < COMMPATH_COUNT(excludes); i++) {
        if (selects_exactly(choice, excludes[i], true)) {
            commpath_change(pool, changes, selector->exclude,
                            commpath_join(pool, excludes[i], ","));
            return;
        }
    }
    for (int i = 0;
         NULL == given_anywhere(report, selector->exclude) && i < COMMPATH_COUNT(includes); i++) {
        if (selects_exactly(choice, includes[i], false) && exists_everywhere(report, includes[i])) {
            commpath_change(pool, changes, selector->include,
                            commpath_join(pool, includes[i], ","));
            return;
        }
    }
}

static void spell_by_name(const choice_t *choice, commpath_changes_t *changes)
{
    commpath_pool_t *pool = choice->c->pool;
    commpath_strings_t names = list_of(pool, (commpath_strings_t){0}, choice->wanted, false);

    if (selects_exactly(choice, names, false)) {
        commpath_change(pool, changes, choice->selector->include, commpath_join(pool, names, ","));
        if (!exists_everywhere(choice->c->report, names)) {
            commpath_change(pool, changes, "UCX_WARN_INVALID_CONFIG", "n");
        }
    }
}

commpath_changes_t commpath_remedy_changes(const commpath_case_t *c,
                                           const commpath_remedy_t *remedy)
{
    const commpath_profile_t *profile = &c->report->profiles.items[0];
    const char *pml = profile->pml;
    commpath_changes_t changes = {0};

    COMMPATH_EACH (change, remedy->changes) {
        commpath_change(c->pool, &changes, change->name, change->value);
        pml = commpath_same(change->name, "pml") ? change->value : pml;
    }
    choice_t choice = {.c = c, .selector = selector_for(pml, profile)};
    bool selects = remedy->reselect || NULL != remedy->prefer
                   || remedy->bad_networks.count + remedy->bad_devices.count > 0;
    if (selects && NULL != choice.selector && choose(&choice, remedy)) {
        (NULL == choice.selector->exclude ? spell_by_name : spell_for_tcp)(&choice, &changes);
    }
    return changes;
}
