#include "opal/mca/common/commpath/model/report.h"
#include "opal/mca/common/commpath/base/index.h"

#include <string.h>

#define BLANK_MODULE                                                                      \
    {                                                                                     \
        .link = -1, .exclusivity = -1, .latency = -1, .bandwidth = -1, .eager_limit = -1, \
        .max_send_size = -1, .send = -1, .domain_number = -1                              \
    }

const commpath_module_t commpath_blank_module = BLANK_MODULE;

const commpath_lane_t commpath_blank_lane = {
    .module = BLANK_MODULE,
    .local = {.slot = -1},
    .remote = {.slot = -1},
    .weight = -1,
    .rdma_weight = -1,
    .eager = -1,
    .rdma = -1,
};

static bool below(int index, int count)
{
    return index >= 0 && index < count;
}

static bool all_below(commpath_ints_t indexes, int count)
{
    COMMPATH_EACH (index, indexes) {
        if (!below(*index, count)) {
            return false;
        }
    }
    return true;
}

static bool group_is_sound(const commpath_report_t *report, const commpath_group_t *group)
{
    int count = group->ranks.count;

    return below(group->host, report->hosts.count) && below(group->profile, report->profiles.count)
           && count > 0 && all_below(group->ranks, report->job.size) && group->pids.count == count
           && group->ports.count == count && group->ports6.count == count
           && group->cpus.count == count && group->listeners.count == count;
}

static bool link_groups(commpath_pool_t *pool, commpath_report_t *report, commpath_error_t *error)
{
    memset(report->group_of_rank, -1, (size_t) report->job.size * sizeof(int));
    for (int i = 0; i < report->groups.count; i++) {
        const commpath_group_t *group = &report->groups.items[i];
        if (!group_is_sound(report, group)) {
            return commpath_fail(error, "groups[%d] does not fit the hosts, profiles or ranks", i);
        }
        COMMPATH_EACH (rank, group->ranks) {
            if (report->group_of_rank[*rank] >= 0) {
                return commpath_fail(error, "rank %d is in two groups", *rank);
            }
            report->group_of_rank[*rank] = i;
        }
        commpath_set_append(pool, &report->ranks_of_host[group->host], group->ranks);
    }
    if (pool->failed) {
        return commpath_fail(error, "out of memory");
    }
    for (int i = 0; i < report->hosts.count; i++) {
        const commpath_host_t *host = &report->hosts.items[i];
        if (NULL == host->name || !below(host->kind, report->kinds.count)
            || 0 == report->ranks_of_host[i].count) {
            return commpath_fail(error, "hosts[%d] lacks a name, a kind or ranks", i);
        }
        commpath_set_tidy(&report->ranks_of_host[i]);
    }
    return true;
}

static bool check_paths(const commpath_report_t *report, commpath_error_t *error)
{
    for (int i = 0; i < report->plans.count; i++) {
        const commpath_plan_t *plan = &report->plans.items[i];
        if (0 == plan->from.count || !all_below(plan->from, report->groups.count)
            || !all_below(plan->to, report->groups.count) || 0 == plan->lanes.count
            || !all_below(plan->lanes, report->lanes.count)) {
            return commpath_fail(error, "plans[%d] names a group or lane that is not there", i);
        }
    }
    for (int i = 0; i < report->flows.count; i++) {
        const commpath_flow_t *flow = &report->flows.items[i];
        if (commpath_group_of(report, flow->from) < 0
            || !below(flow->to, report->job.size + report->outsiders.count)
            || !below(flow->lane, report->lanes.count)) {
            return commpath_fail(error, "flows[%d] names a rank or lane that is not there", i);
        }
    }
    for (int i = 0; i < report->trials.count; i++) {
        if (commpath_group_of(report, report->trials.items[i].from) < 0) {
            return commpath_fail(error, "trials[%d] names a rank that is not there", i);
        }
    }
    return true;
}

bool commpath_link_outsiders(commpath_pool_t *pool, commpath_report_t *report)
{
    commpath_index_t names = {0};
    commpath_ints_t hosts = {0};

    report->host_of_outsider = commpath_alloc(pool, (size_t) report->outsiders.count, sizeof(int));
    for (int host = 0; report->outsiders.count > 0 && host < report->hosts.count; host++) {
        if (commpath_index_add_text(pool, &names, report->hosts.items[host].name) == hosts.count) {
            COMMPATH_ADD(pool, hosts, host);
        }
    }
    for (int i = 0; !pool->failed && i < report->outsiders.count; i++) {
        int found = commpath_index_find_text(&names, report->outsiders.items[i].host);
        report->host_of_outsider[i] = below(found, hosts.count) ? hosts.items[found] : -1;
    }
    return !pool->failed;
}

bool commpath_report_link(commpath_pool_t *pool, commpath_report_t *report, commpath_error_t *error)
{
    if (report->job.size < 1 || report->job.size > COMMPATH_MAX_RANKS) {
        return commpath_fail(error, "job.size must be from 1 to %d", COMMPATH_MAX_RANKS);
    }
    if (0 == report->groups.count) {
        return commpath_fail(error, "it describes no rank");
    }
    report->group_of_rank = commpath_alloc(pool, (size_t) report->job.size, sizeof(int));
    report->ranks_of_host = commpath_alloc(pool, (size_t) report->hosts.count,
                                           sizeof(commpath_set_t));
    if (NULL == report->group_of_rank || NULL == report->ranks_of_host) {
        return commpath_fail(error, "out of memory");
    }
    return link_groups(pool, report, error) && check_paths(report, error)
           && (commpath_link_outsiders(pool, report) || commpath_fail(error, "out of memory"));
}

int commpath_group_of(const commpath_report_t *report, int rank)
{
    return below(rank, report->job.size) ? report->group_of_rank[rank] : -1;
}

int commpath_host_of(const commpath_report_t *report, int rank)
{
    int group = commpath_group_of(report, rank);

    if (below(rank - report->job.size, report->outsiders.count)) {
        return report->host_of_outsider[rank - report->job.size];
    }
    return group < 0 ? -1 : report->groups.items[group].host;
}

const commpath_profile_t *commpath_profile_of(const commpath_report_t *report, int rank)
{
    int group = commpath_group_of(report, rank);
    return group < 0 ? NULL : &report->profiles.items[report->groups.items[group].profile];
}

int commpath_scope_of(const commpath_report_t *report, int from, int to)
{
    if (from == to) {
        return COMMPATH_SELF;
    }
    return commpath_host_of(report, from) == commpath_host_of(report, to) ? COMMPATH_SAME_HOST
                                                                          : COMMPATH_REMOTE;
}

commpath_set_t commpath_hosts_in(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t groups)
{
    commpath_set_t hosts = {0};

    COMMPATH_EACH (group, groups) {
        COMMPATH_ADD(pool, hosts, report->groups.items[*group].host);
    }
    commpath_set_tidy(&hosts);
    return hosts;
}

commpath_set_t commpath_ranks_in(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t groups)
{
    commpath_set_t ranks = {0};

    COMMPATH_EACH (group, groups) {
        commpath_set_append(pool, &ranks, report->groups.items[*group].ranks);
    }
    commpath_set_tidy(&ranks);
    return ranks;
}

commpath_set_t commpath_ranks_on(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t hosts)
{
    commpath_set_t ranks = {0};

    COMMPATH_EACH (host, hosts) {
        commpath_set_append(pool, &ranks, report->ranks_of_host[*host]);
    }
    commpath_set_tidy(&ranks);
    return ranks;
}

const char *commpath_host_names(commpath_pool_t *pool, const commpath_report_t *report,
                                commpath_set_t hosts)
{
    commpath_strings_t names = {0};

    COMMPATH_EACH (host, hosts) {
        COMMPATH_ADD(pool, names, report->hosts.items[*host].name);
    }
    return commpath_hostlist_format(pool, names);
}

const commpath_device_t *commpath_device_find(const commpath_report_t *report, int host,
                                              const char *name)
{
    if (host < 0 || NULL == name) {
        return NULL;
    }
    COMMPATH_EACH (device, report->kinds.items[report->hosts.items[host].kind].devices) {
        if (commpath_same(device->name, name)) {
            return device;
        }
    }
    return NULL;
}

const commpath_address_t *commpath_end_find(const commpath_report_t *report, int host,
                                            const commpath_end_t *end)
{
    int slot = 0;

    if (host < 0 || end->slot < 0) {
        return NULL;
    }
    COMMPATH_EACH (address, report->hosts.items[host].addresses) {
        if (commpath_same(address->device, end->device) && slot++ == end->slot) {
            return address;
        }
    }
    return NULL;
}

const char *commpath_end_address(const commpath_report_t *report, int host,
                                 const commpath_end_t *end)
{
    const commpath_address_t *found = commpath_end_find(report, host, end);
    return NULL == found ? end->address : found->address;
}

commpath_end_t commpath_end_on(const commpath_report_t *report, int host, const char *device)
{
    commpath_end_t end = {.device = device};

    end.slot = NULL == commpath_end_find(report, host, &end) ? -1 : 0;
    return end;
}

commpath_end_t commpath_end_for(const commpath_report_t *report, int host, const char *address)
{
    commpath_end_t end = {.slot = -1, .address = address};

    if (host < 0 || NULL == address) {
        return end;
    }
    const commpath_address_t *first = report->hosts.items[host].addresses.items;
    COMMPATH_EACH (known, report->hosts.items[host].addresses) {
        if (commpath_same(known->address, address)) {
            end = (commpath_end_t){.device = known->device};
            for (; first < known; first++) {
                end.slot += commpath_same(first->device, known->device);
            }
            break;
        }
    }
    return end;
}

const commpath_setting_t *commpath_setting_find(const commpath_profile_t *profile, const char *name)
{
    COMMPATH_EACH (setting, profile->settings) {
        if (commpath_same(setting->name, name)) {
            return setting;
        }
    }
    return NULL;
}

bool commpath_opened_device(const commpath_profile_t *profile, const char *device)
{
    COMMPATH_EACH (module, profile->modules) {
        if (commpath_same(module->device, device)) {
            return true;
        }
    }
    return false;
}

const char *commpath_network_of(const commpath_device_t *device)
{
    return 0 == device->networks.count ? NULL : device->networks.items[0];
}

bool commpath_share_a_network(const commpath_device_t *near, const commpath_device_t *far)
{
    return NULL != near && NULL != far && NULL != commpath_network_of(near)
           && commpath_strings_find(far->networks, commpath_network_of(near)) >= 0;
}

commpath_set_t commpath_numa_nodes(commpath_pool_t *pool, const commpath_kind_t *kind,
                                   const char *cpus)
{
    commpath_pool_t scratch = {0};
    commpath_set_t nodes = {0};
    commpath_set_t bound;
    commpath_set_t held;

    commpath_set_parse(&scratch, commpath_or(cpus, ""), &(int){COMMPATH_MAX_CPUS}, &bound);
    for (int node = 0, allowance = COMMPATH_MAX_CPUS; node < kind->numa_cpus.count; node++) {
        commpath_set_parse(&scratch, commpath_or(kind->numa_cpus.items[node], ""), &allowance,
                           &held);
        if (commpath_set_common(&scratch, bound, held).count > 0) {
            COMMPATH_ADD(pool, nodes, node);
        }
    }
    commpath_pool_end_scratch(&scratch, pool);
    return nodes;
}
