#include "opal/mca/common/commpath/model/join.h"

#include "opal/mca/common/commpath/model/flows.h"
#include "opal/mca/common/commpath/model/schema.h"

/* The last answer for one of a record's lanes. Alike peers give the same one over and over. */
typedef struct {
    bool known;
    int host;
    commpath_end_t remote;
    int lane;
} memo_t;

static bool same_end(const commpath_end_t *a, const commpath_end_t *b)
{
    return a->slot == b->slot && commpath_same(a->device, b->device)
           && commpath_same(a->address, b->address);
}

static int resolve_lane(commpath_builder_t *builder, const commpath_lane_t *raw,
                        const commpath_sighting_t *sighting, memo_t *memo)
{
    const commpath_report_t *report = &builder->report;
    int host = commpath_host_of(report, sighting->flow.from);
    commpath_end_t remote = commpath_end_for(report, commpath_host_of(report, sighting->flow.to),
                                             sighting->remote_address);

    if (!memo->known || memo->host != host || !same_end(&memo->remote, &remote)) {
        commpath_lane_t lane = *raw;
        lane.local = commpath_end_for(report, host, raw->local.address);
        lane.remote = remote;
        *memo = (memo_t){true, host, remote, commpath_merge_lane(builder, &lane)};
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
        commpath_flow_t flow = sighting->flow;
        if (NULL == memos || commpath_group_of(report, flow.from) < 0 || flow.to < 0
            || flow.to >= report->job.size) {
            continue;
        }
        flow.lane = resolve_lane(join->builder, &traffic->lanes.items[flow.lane], sighting,
                                 &memos[flow.lane]);
        if (flow.lane >= 0 && COMMPATH_ADD(pool, *flows, flow) && sighting->fetched_messages > 0) {
            flow.bytes = sighting->fetched_bytes;
            flow.messages = sighting->fetched_messages;
            COMMPATH_ADD(pool, join->fetched, flow);
        }
    }
    commpath_pool_end_scratch(&scratch, pool);
}

void commpath_join_host(commpath_join_t *join, const commpath_traffic_t *traffic)
{
    commpath_pool_t *pool = join->builder->pool;
    commpath_report_t *report = &join->builder->report;
    int host = commpath_host_of(report, traffic->rank);

    commpath_join_sightings(join, traffic, &report->flows);
    commpath_set_append(pool, &report->job.uncounted, traffic->uncounted);
    if (host >= 0 && NULL != traffic->daemon.name) {
        commpath_copy(pool, &commpath_daemon_type, &traffic->daemon,
                      &report->hosts.items[host].daemon);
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
    report->job.phase = COMMPATH_AT_FINALIZE;
}
