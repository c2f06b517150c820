#include "opal/mca/common/commpath/model/flows.h"

#include <stdlib.h>

static int64_t unit_of(const commpath_report_t *report, int rank)
{
    int host = report->job.per_host > 0 && rank < report->job.size ? commpath_host_of(report, rank)
                                                                   : -1;
    return host < 0 ? rank : report->ranks_of_host[host].items[0];
}

/* A rank's messages to itself are a pair apart from those to its neighbours on the host. */
static int64_t pair_key(const commpath_report_t *report, int from, int to)
{
    return unit_of(report, from) << 33 | unit_of(report, to) << 1 | (from != to);
}

static int64_t key_at(const commpath_report_t *report, int position)
{
    return pair_key(report, report->flows.items[position].from, report->flows.items[position].to);
}

static int by_pair(const void *a, const void *b, void *report)
{
    const commpath_flow_t *x = a;
    const commpath_flow_t *y = b;
    int64_t gap = pair_key(report, x->from, x->to) - pair_key(report, y->from, y->to);

    if (0 == gap) {
        gap = x->from != y->from ? x->from - y->from
              : x->to != y->to   ? x->to - y->to
                                 : x->lane - y->lane;
    }
    return (gap > 0) - (gap < 0);
}

void commpath_flows_sort(commpath_report_t *report)
{
    commpath_flow_t *flows = report->flows.items;

    for (int i = 1; i < report->flows.count; i++) {
        if (by_pair(&flows[i - 1], &flows[i], report) > 0) {
            qsort_r(flows, (size_t) report->flows.count, sizeof(*flows), by_pair, report);
            return;
        }
    }
}

commpath_flows_t commpath_flows_between(const commpath_report_t *report, int from, int to)
{
    int64_t key = pair_key(report, from, to);
    int first = 0;
    int count = 0;

    for (int end = report->flows.count; first < end;) {
        int middle = first + (end - first) / 2;
        if (key_at(report, middle) < key) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    while (first + count < report->flows.count && key_at(report, first + count) == key) {
        count++;
    }
    return (commpath_flows_t){0 == count ? NULL : report->flows.items + first, count, 0};
}

commpath_flows_t commpath_flows_at(const commpath_report_t *report, int first)
{
    commpath_flows_t pair = {report->flows.items + first, 1, 0};

    while (first + pair.count < report->flows.count
           && pair.items[pair.count].from == pair.items->from
           && pair.items[pair.count].to == pair.items->to) {
        pair.count++;
    }
    return pair;
}

static bool ends_meet(const commpath_end_t *a, const commpath_end_t *b)
{
    return NULL == a->device || NULL == b->device
           || (commpath_same(a->device, b->device) && a->slot == b->slot);
}

commpath_flow_t *commpath_flow_opposite(const commpath_report_t *report, int from, int to,
                                        const commpath_lane_t *lane)
{
    commpath_flows_t flows = commpath_flows_between(report, to, from);
    commpath_flow_t *found = NULL;

    COMMPATH_EACH (flow, flows) {
        const commpath_lane_t *back = &report->lanes.items[flow->lane];
        if (commpath_same(back->module.transport, lane->module.transport)
            && back->module.link == lane->module.link && ends_meet(&back->local, &lane->remote)
            && ends_meet(&back->remote, &lane->local)
            /* Ports whose far ends are unknown are paired in order, so alike with alike. */
            && (NULL == found || commpath_same(back->local.device, lane->local.device))) {
            found = flow;
        }
    }
    return found;
}
