/* Settings that say one thing while the job does another. */
#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/findings/components.h"
#include "opal/mca/common/commpath/findings/device_list.h"
#include "opal/mca/common/commpath/findings/selection.h"

/* A setting that lists devices, as one group's ranks have it. */
typedef struct {
    commpath_case_t *c;
    const commpath_group_t *group;
    const commpath_profile_t *profile;
    const commpath_setting_t *setting;
    commpath_strings_t entries;
    bool excludes;
} list_t;

static bool read_list(list_t *list, const char *name, bool excludes)
{
    list->setting = NULL == name ? NULL : commpath_setting_find(list->profile, name);
    const char *value = NULL == list->setting ? NULL : list->setting->value;

    list->excludes = excludes || commpath_starts_with(value, "^");
    list->entries = commpath_split(list->c->pool, value, ",^");
    return NULL != list->setting && list->entries.count > 0
           && commpath_strings_find(list->entries, "all") < 0;
}

static bool allows(const list_t *list, const char *device, const char *address)
{
    return list->excludes
           != commpath_list_matches(list->c->report, list->group->host, list->entries, device,
                                    address);
}

static commpath_remedy_t *report_list(const list_t *list, int severity, const char *what)
{
    return commpath_find(list->c, severity, list->group->host, "%s %s",
                         commpath_setting_words(list->c->pool, list->setting), what);
}

/* A path of the group's to other hosts that the list forbids, or NULL. */
static const commpath_lane_t *forbidden_lane(const list_t *list,
                                             const commpath_selector_t *selector)
{
    const commpath_report_t *report = list->c->report;

    COMMPATH_EACH (link, list->c->links) {
        const commpath_lane_t *lane = link->lane;
        if (COMMPATH_REMOTE == link->scope && link->carries && NULL != lane->module.device
            && (!selector->ip_only || commpath_medium_is_ip(link->medium))
            && commpath_set_has(link->section->from, (int) (list->group - report->groups.items))
            && !allows(list, lane->module.device,
                       commpath_end_address(report, list->group->host, &lane->local))) {
            return lane;
        }
    }
    return NULL;
}

/* Has the stack in use do what the list asks. */
static void translate(const list_t *list, commpath_remedy_t *remedy)
{
    commpath_case_t *c = list->c;
    const commpath_selector_t *own = commpath_selector_of(list->profile);
    bool usable = false;

    COMMPATH_EACH (nic, c->nics[list->group->host]) {
        bool allowed = allows(list, nic->device->name, NULL);
        usable |= allowed && !nic->blamed && NULL != own
                  && !(own->ip_only && commpath_is_rdma_port(nic->device));
        if (list->excludes && !allowed) {
            COMMPATH_ADD(c->pool, remedy->bad_devices, nic);
        }
    }
    if (usable && !list->excludes) {
        remedy->prefer = list->setting->value;
    } else if (!usable && commpath_starts_with(list->setting->name, "UCX_")) {
        commpath_switch_to_ucx(c->pool, &remedy->changes, list->profile);
    }
}

/* A name that one host lacks stops btl/tcp there. Other entries need only exist somewhere. */
static const char *missing_entry(const list_t *list, const commpath_selector_t *selector)
{
    const commpath_report_t *report = list->c->report;

    COMMPATH_EACH (entry, list->entries) {
        bool strict = selector->ip_only && 0 == commpath_ip_parse(*entry).family;
        bool exists = commpath_entry_exists(report, list->group->host, *entry);
        for (int host = 0; !exists && !strict && host < report->hosts.count; host++) {
            exists = commpath_entry_exists(report, host, *entry);
        }
        if (!exists && (strict || 0 == report->job.missing.count)) {
            return *entry;
        }
    }
    return NULL;
}

static void check_own(const list_t *list, const commpath_selector_t *selector)
{
    commpath_pool_t *pool = list->c->pool;
    const char *missing = list->excludes ? NULL : missing_entry(list, selector);
    const commpath_lane_t *lane = forbidden_lane(list, selector);

    if (NULL != missing) {
        report_list(list, COMMPATH_WARNING,
                    commpath_phrase(pool, "names %s, but no working device matches that.", missing))
            ->prefer = list->setting->value;
    } else if (NULL != lane) {
        const char *network = commpath_end_network(pool, list->c->report, list->group->host,
                                                   &lane->local);
        translate(list,
                  report_list(list, COMMPATH_WARNING,
                              commpath_phrase(
                                  pool,
                                  "is not obeyed: MPI sends from %s's address in %s. A list picks "
                                  "whole interfaces, and each uses its first address.",
                                  lane->module.device, commpath_or(network, "another network"))));
    }
}

static void check_foreign(const list_t *list, const commpath_selector_t *selector)
{
    const commpath_selector_t *own = commpath_selector_of(list->profile);
    const commpath_lane_t *lane = forbidden_lane(list, selector);
    const char *reason = commpath_phrase(list->c->pool,
                                         "is for pml %s, and does nothing under pml %s",
                                         selector->pml, commpath_or(list->profile->pml, "?"));
    bool has_own = NULL == own || NULL != commpath_setting_find(list->profile, own->include)
                   || (NULL != own->exclude
                       && NULL != commpath_setting_find(list->profile, own->exclude));

    if (NULL != lane) {
        /* With a list of its own, the stack in use does as it was told. */
        translate(list, report_list(list,
                                    has_own && COMMPATH_FROM_FILE == list->setting->source
                                        ? COMMPATH_NOTE
                                        : COMMPATH_WARNING,
                                    commpath_phrase(list->c->pool, "%s: MPI uses %s.", reason,
                                                    lane->module.device)));
    } else if (!has_own && !list->excludes && COMMPATH_FROM_FILE != list->setting->source
               && !selector->ip_only) {
        translate(list,
                  report_list(list, COMMPATH_NOTE, commpath_phrase(list->c->pool, "%s.", reason)));
    }
}

static void check_device_lists(list_t *list)
{
    for (const commpath_selector_t *selector = commpath_selectors; NULL != selector->pml;
         selector++) {
        if (read_list(list, selector->include, false) || read_list(list, selector->exclude, true)) {
            if (selector == commpath_selector_of(list->profile)) {
                check_own(list, selector);
            } else if (!commpath_same(selector->pml, list->profile->pml)) {
                check_foreign(list, selector);
            }
        }
    }
}

/* The interface of a daemon's connection that the list forbids, or NULL. */
static const char *forbidden_for_daemon(const list_t *list)
{
    const commpath_report_t *report = list->c->report;

    COMMPATH_EACH (socket, report->hosts.items[list->group->host].daemon.sockets) {
        const char *owner =
            commpath_end_for(report, list->group->host, socket->local_address).device;
        if (NULL != socket->egress && !commpath_same(socket->egress, "lo")
            && !allows(list, socket->egress, NULL) && !allows(list, owner, NULL)) {
            return socket->egress;
        }
    }
    return NULL;
}

/* Which spellings reach the daemons varies with the version and the source, so their sockets judge.
 */
static void check_out_of_band(list_t *list)
{
    static const char *const includes[] = {"*oob_tcp_*include", "*prte_if_include", NULL};
    static const char *const excludes[] = {"*oob_tcp_*exclude", "*prte_if_exclude", NULL};
    static const char *const spellings[2][2] = {{"oob_tcp_if_include", "oob_tcp_if_exclude"},
                                                {"prte_if_include", "prte_if_exclude"}};

    COMMPATH_EACH (setting, list->profile->settings) {
        bool excluding = commpath_matches(excludes, setting->name);
        const char *used = (excluding || commpath_matches(includes, setting->name))
                                   && read_list(list, setting->name, excluding)
                               ? forbidden_for_daemon(list)
                               : NULL;
        if (NULL != used) {
            commpath_remedy_t *remedy = report_list(
                list, COMMPATH_WARNING,
                commpath_phrase(
                    list->c->pool,
                    "did not reach mpirun's daemons, whose out-of-band traffic goes by %s.", used));
            commpath_change(list->c->pool, &remedy->changes,
                            spellings[commpath_major_version(list->profile) >= 5][excluding],
                            setting->value);
        }
    }
}

static bool has_rdma(const list_t *list)
{
    COMMPATH_EACH (nic, list->c->nics[list->group->host]) {
        if (commpath_is_active_rdma_port(nic->device)) {
            return true;
        }
    }
    return false;
}

/* A site's file may list components for the PMLs that lose, too. */
static void check_component_list(list_t *list, const char *framework, const char *pml)
{
    if (!commpath_same(list->profile->pml, pml) && read_list(list, framework, false)
        && !list->excludes) {
        bool is_site_wide = COMMPATH_FROM_FILE == list->setting->source;
        int severity = is_site_wide ? COMMPATH_NOTE : COMMPATH_WARNING;
        if (commpath_same(framework, "mtl") && commpath_lacks_mtls(list->profile, list->entries)) {
            report_list(list, severity, "names nothing that this Open MPI was built with.");
            return;
        }
        commpath_remedy_t *remedy = report_list(
            list, severity,
            commpath_phrase(list->c->pool,
                            "chooses the network for pml %s alone, and pml %s is in use.", pml,
                            commpath_or(list->profile->pml, "?")));
        if (is_site_wide) {
            return;
        }
        commpath_change(list->c->pool, &remedy->changes, "pml", pml);
        /* mtl/ofi passes over every provider that needs no special hardware. */
        if (commpath_same(framework, "mtl") && commpath_strings_find(list->entries, "ofi") >= 0
            && !has_rdma(list)) {
            commpath_change(list->c->pool, &remedy->changes, "mtl_ofi_provider_include",
                            "tcp;ofi_rxm");
        }
    }
}

void commpath_check_setting_ignored(commpath_case_t *c)
{
    if (NULL != c->report->job.first_pml) {
        return;
    }
    COMMPATH_EACH (group, c->report->groups) {
        list_t list = {
            .c = c, .group = group, .profile = &c->report->profiles.items[group->profile]};
        if (commpath_btl_list_names_network(c->pool, list.profile)) {
            check_component_list(&list, "btl", "ob1");
        }
        check_component_list(&list, "mtl", "cm");
        check_device_lists(&list);
        check_out_of_band(&list);
    }
}
