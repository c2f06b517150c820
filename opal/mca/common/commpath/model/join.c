#include "opal/mca/common/commpath/model/join.h"

#include "opal/mca/common/commpath/model/flows.h"
#include "opal/mca/common/commpath/model/learn.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/schema.h"

/* The last answer for one of a record's lanes. Alike peers give the same one over and over. */
typedef struct {
    bool known;
    int host;
    int peer_kind;
    commpath_end_t remote;
    int lane;
} memo_t;

static bool same_end(const commpath_end_t *a, const commpath_end_t *b)
{
    return a->slot == b->slot && commpath_same(a->device, b->device)
           && commpath_same(a->address, b->address);
}

/* The peer's one device that could answer, or NULL. With `near`, only those in its network count.
 */
static const char *only_device(const commpath_report_t *report, const commpath_lane_t *lane,
                               const commpath_sighting_t *sighting, const commpath_device_t *near)
{
    const commpath_profile_t *peer = commpath_profile_of(report, sighting->flow.to);
    int host = commpath_host_of(report, sighting->flow.to);
    const char *found = NULL;

    for (int i = 0; NULL != peer && NULL != lane->module.device && i < peer->modules.count; i++) {
        const commpath_module_t *module = &peer->modules.items[i];
        if (!commpath_same(module->transport, lane->module.transport)
            || !commpath_leaves_host(report, host, module)
            || (sighting->remote_domain >= 0 && sighting->remote_domain != module->domain_number)
            || (NULL != near
                && !commpath_share_a_network(near,
                                             commpath_device_find(report, host, module->device)))) {
            continue;
        }
        if (NULL != found && !commpath_same(found, module->device)) {
            return NULL;
        }
        found = module->device;
    }
    return found;
}

/* Where a stack does not say which device answers, it is known if only one could. */
static commpath_end_t only_counterpart(const commpath_report_t *report, const commpath_lane_t *lane,
                                       const commpath_sighting_t *sighting)
{
    const commpath_device_t *near = commpath_device_find(
        report, commpath_host_of(report, sighting->flow.from), lane->module.device);
    const char *found = only_device(report, lane, sighting, NULL);

    if (NULL == found && NULL != near && !commpath_is_ucx_tcp(lane)) {
        found = only_device(report, lane, sighting, near);
    }
    return commpath_end_on(report, commpath_host_of(report, sighting->flow.to), found);
}

/* Within a subnet, the host has asked the kernel which interface it sends by. */
static const char *egress_within_subnet(const commpath_report_t *report, int host, int peer,
                                        const commpath_lane_t *lane)
{
    const commpath_device_t *near = commpath_device_find(report, host, lane->local.device);
    const commpath_device_t *far = commpath_device_find(report, peer, lane->remote.device);
    bool neighbours = host != peer && commpath_share_a_network(near, far)
                      && !commpath_is_rdma_port(near);

    return neighbours ? commpath_or(near->sends_by, near->name) : NULL;
}

static int resolve_lane(commpath_builder_t *builder, const commpath_lane_t *raw,
                        const commpath_sighting_t *sighting, memo_t *memo)
{
    const commpath_report_t *report = &builder->report;
    int host = commpath_host_of(report, sighting->flow.from);
    int peer = commpath_host_of(report, sighting->flow.to);
    int peer_kind = peer < 0 || peer == host ? -1 : report->hosts.items[peer].kind;
    commpath_end_t remote = NULL == sighting->remote_address
                                ? only_counterpart(report, raw, sighting)
                                : commpath_end_for(report, peer, sighting->remote_address);

    if (!memo->known || memo->host != host || memo->peer_kind != peer_kind
        || !same_end(&memo->remote, &remote)) {
        commpath_lane_t lane = *raw;
        lane.local = NULL == raw->local.address
                         ? commpath_end_on(report, host, raw->module.device)
                         : commpath_end_for(report, host, raw->local.address);
        lane.remote = remote;
        if (NULL == lane.egress && NULL == sighting->remote_address) {
            lane.egress = egress_within_subnet(report, host, peer, &lane);
        }
        *memo = (memo_t){true, host, peer_kind, remote, commpath_merge_lane(builder, &lane)};
    }
    return memo->lane;
}

void commpath_join_sightings(commpath_join_t *join, const commpath_traffic_t *traffic,
                             commpath_flows_t *flows)
{
    commpath_pool_t *pool = join->builder->pool;
    const commpath_report_t *report = &join->builder->report;
    commpath_pool_t scratch = {0};
    memo_t *memos = commpath_alloc(&scratch, (size_t) traffic->lanes.count, sizeof(memo_t));

    COMMPATH_EACH (sighting, traffic->sightings) {
        commpath_sighting_t seen = *sighting;
        if (seen.outsider >= 0 && seen.outsider < join->numbers.count) {
            seen.flow.to = report->job.size + join->numbers.items[seen.outsider];
        } else if (seen.outsider >= 0 || seen.flow.to >= report->job.size) {
            continue;
        }
        commpath_flow_t flow = seen.flow;
        if (NULL == memos || commpath_group_of(report, flow.from) < 0 || flow.to < 0) {
            continue;
        }
        flow.lane = resolve_lane(join->builder, &traffic->lanes.items[flow.lane], &seen,
                                 &memos[flow.lane]);
        if (flow.lane >= 0 && COMMPATH_ADD(pool, *flows, flow) && sighting->fetched_messages > 0) {
            flow.bytes = sighting->fetched_bytes;
            flow.messages = sighting->fetched_messages;
            COMMPATH_ADD(pool, join->fetched, flow);
        }
    }
    commpath_pool_end_scratch(&scratch, pool);
}

static bool number_outsiders(commpath_join_t *join, const commpath_traffic_t *traffic)
{
    commpath_pool_t *pool = join->builder->pool;
    commpath_report_t *report = &join->builder->report;
    int known = report->outsiders.count;

    join->numbers.count = 0;
    COMMPATH_EACH (outsider, traffic->outsiders) {
        COMMPATH_ADD(pool, join->numbers,
                     COMMPATH_INTERN(pool, &join->outsiders, &commpath_outsider_type,
                                     report->outsiders, outsider));
    }
    return known == report->outsiders.count ? !pool->failed : commpath_link_outsiders(pool, report);
}

void commpath_join_host(commpath_join_t *join, const commpath_traffic_t *traffic)
{
    commpath_pool_t *pool = join->builder->pool;
    commpath_report_t *report = &join->builder->report;

    if (commpath_group_of(report, traffic->rank) < 0 || !number_outsiders(join, traffic)) {
        return;
    }
    commpath_host_t *host = &report->hosts.items[commpath_host_of(report, traffic->rank)];
    commpath_join_sightings(join, traffic, &report->flows);
    commpath_set_append(pool, &report->job.uncounted, traffic->uncounted);
    commpath_add_names(pool, &report->job.bypass, traffic->bypass);
    if (NULL != traffic->daemon.name) {
        commpath_copy(pool, &commpath_daemon_type, &traffic->daemon, &host->daemon);
    }
    COMMPATH_EACH (usage, traffic->usage) {
        commpath_usage_t copy = {commpath_strdup(pool, usage->device), usage->bytes,
                                 usage->packets};
        COMMPATH_ADD(pool, host->usage, copy);
    }
}

/* The same lane, as the peer would describe it. */
static int mirror_lane(commpath_builder_t *builder, int number)
{
    commpath_lane_t lane = builder->report.lanes.items[number];
    commpath_end_t local = lane.local;

    lane.local = lane.remote;
    lane.remote = local;
    lane.module.device = lane.local.device;
    lane.egress = NULL;
    return commpath_merge_lane(builder, &lane);
}

/*
 * Gives fetched bytes to the flow that runs the other way. A rank whose memory was read without
 * its ever sending has no such flow, and gets one in `extra`.
 */
static void credit_sender(commpath_builder_t *builder, commpath_flow_t fetch,
                          commpath_flows_t *extra)
{
    commpath_report_t *report = &builder->report;
    commpath_flow_t *back = commpath_flow_opposite(report, fetch.from, fetch.to,
                                                   &report->lanes.items[fetch.lane]);

    if (NULL != back) {
        back->state = COMMPATH_USED;
        back->bytes = commpath_add_counts(back->bytes, fetch.bytes);
        back->messages = commpath_add_counts(back->messages, fetch.messages);
    } else if (commpath_group_of(report, fetch.to) >= 0) {
        commpath_flow_t flow = {fetch.to,      fetch.from,        mirror_lane(builder, fetch.lane),
                                COMMPATH_USED, fetch.remote_port, fetch.local_port,
                                fetch.bytes,   fetch.messages};
        if (flow.lane >= 0) {
            COMMPATH_ADD(builder->pool, *extra, flow);
        }
    }
}

void commpath_join_finish(commpath_join_t *join)
{
    commpath_report_t *report = &join->builder->report;
    commpath_flows_t extra = {0};

    commpath_flows_sort(report);
    COMMPATH_EACH (fetch, join->fetched) {
        credit_sender(join->builder, *fetch, &extra);
    }
    COMMPATH_EACH (flow, extra) {
        COMMPATH_ADD(join->builder->pool, report->flows, *flow);
    }
    commpath_flows_sort(report);
    commpath_set_tidy(&report->job.uncounted);
    commpath_plans_learn(join->builder);
    report->job.phase = COMMPATH_AT_FINALIZE;
}
