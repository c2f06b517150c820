#include "opal/mca/common/commpath/model/summary.h"

#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/flows.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/merge.h"
#include "opal/mca/common/commpath/model/plans.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/words.h"

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_lanes_t looks; /* the lanes without their far ends */
    int *look_of_lane;
    commpath_plans_t plans; /* over looks; the first sections stand for these */
    commpath_index_t observed;
    commpath_sections_t sections;
} summary_t;

static bool find_looks(summary_t *summary)
{
    const commpath_report_t *report = summary->report;
    commpath_interner_t interner = {0};

    summary->look_of_lane = commpath_alloc(summary->pool, (size_t) report->lanes.count,
                                           sizeof(int));
    for (int i = 0; NULL != summary->look_of_lane && i < report->lanes.count; i++) {
        commpath_lane_t look = commpath_lane_outline(report->lanes.items[i]);
        look.egress = commpath_same(look.egress, look.module.device) ? NULL : look.egress;
        look.remote = commpath_blank_lane.remote;
        look.module.fabric = NULL;
        look.module.domain_number = -1;
        summary->look_of_lane[i] = COMMPATH_INTERN(summary->pool, &interner, &commpath_lane_type,
                                                   summary->looks, &look);
    }
    return !summary->pool->failed;
}

static void add_section(summary_t *summary, commpath_section_t section, commpath_set_t looks,
                        int state)
{
    COMMPATH_EACH (look, looks) {
        commpath_total_t total = {&summary->looks.items[*look], -1, state, -1, -1, NULL, false};
        total.state = NULL == total.lane ? state : commpath_planned_state(total.lane, state);
        COMMPATH_ADD(summary->pool, section.totals, total);
    }
    COMMPATH_ADD(summary->pool, summary->sections, section);
}

static commpath_total_t *total_for(const summary_t *summary, commpath_section_t *section, int lane)
{
    int role = summary->report->lanes.items[lane].role;

    COMMPATH_EACH (total, section->totals) {
        if (total->lane == &summary->looks.items[summary->look_of_lane[lane]]) {
            total->role = total->role < 0 || total->role == role ? role : COMMPATH_VARIES;
            return total;
        }
    }
    return NULL;
}

static void note_planned_roles(summary_t *summary, commpath_section_t *section)
{
    COMMPATH_EACH (plan, summary->report->plans) {
        bool overlaps = plan->scope == section->scope
                        && commpath_set_has(section->from, plan->from.items[0]);
        for (int i = 0; overlaps && i < plan->lanes.count; i++) {
            total_for(summary, section, plan->lanes.items[i]);
        }
    }
}

static void add_planned_sections(summary_t *summary)
{
    commpath_pool_t *pool = summary->pool;
    const commpath_report_t *report = summary->report;

    COMMPATH_EACH (plan, report->plans) {
        commpath_plan_t by_look = *plan;
        by_look.lanes = (commpath_ints_t){0};
        COMMPATH_EACH (lane, plan->lanes) {
            COMMPATH_ADD(pool, by_look.lanes, summary->look_of_lane[*lane]);
        }
        commpath_set_tidy(&by_look.lanes);
        COMMPATH_ADD(pool, summary->plans, by_look);
    }
    summary->plans = commpath_plans_merge(pool, report, summary->plans);
    COMMPATH_EACH (plan, summary->plans) {
        commpath_section_t section = {.from = plan->from, .scope = plan->scope};
        section.to = commpath_plan_peers(pool, report, plan);
        section.to_all = plan->to.count == report->groups.count;
        add_section(summary, section, plan->lanes, plan->state);
    }
}

static bool covers(commpath_set_t planned, commpath_set_t looks)
{
    COMMPATH_EACH (look, looks) {
        if (!commpath_set_has(planned, *look)) {
            return false;
        }
    }
    return true;
}

/* Keeps `set` from growing by the flow: repeats come in runs, and go when it fills. */
static void note_group(commpath_pool_t *pool, commpath_set_t *set, int group)
{
    if (group < 0 || (set->count > 0 && set->items[set->count - 1] == group)) {
        return;
    }
    if (set->count == set->capacity) {
        commpath_set_tidy(set);
        int count = set->count;
        commpath_list_extend(pool, (commpath_list_t *) set, count, sizeof(int));
        set->count = count;
    }
    COMMPATH_ADD(pool, *set, group);
}

/* `looks` is changed. */
static commpath_section_t *section_for(summary_t *summary, const commpath_flow_t *flow,
                                       commpath_set_t *looks)
{
    const commpath_report_t *report = summary->report;
    commpath_section_t fresh = {.observed = true,
                                .outside = flow->to >= report->job.size,
                                .scope = commpath_scope_of(report, flow->from, flow->to)};
    int plan = commpath_plan_find(report, summary->plans, flow->from, flow->to);
    int count = looks->count;

    if (plan >= 0 && covers(summary->plans.items[plan].lanes, *looks)) {
        return &summary->sections.items[plan];
    }
    COMMPATH_ADD(summary->pool, *looks, fresh.scope);
    COMMPATH_ADD(summary->pool, *looks, (commpath_group_of(report, flow->to) < 0) + fresh.outside);
    int position = summary->plans.count
                   + commpath_index_add(summary->pool, &summary->observed, looks->items,
                                        (size_t) looks->count * sizeof(int));
    looks->count = count;
    if (position == summary->sections.count) {
        add_section(summary, fresh, *looks, COMMPATH_UNKNOWN);
    }
    if (summary->pool->failed) {
        return NULL;
    }
    commpath_section_t *section = &summary->sections.items[position];
    note_group(summary->pool, &section->from, commpath_group_of(report, flow->from));
    note_group(summary->pool, &section->to, commpath_group_of(report, flow->to));
    return section;
}

/* UCX's TCP lanes look alike however they are paired, which keeps alike hosts in one section. */
static void note_egress(commpath_total_t *total, const commpath_lane_t *lane)
{
    if (!commpath_is_ucx_tcp(lane) || NULL == lane->egress) {
        return;
    }
    total->egress_varies |= NULL != total->egress && !commpath_same(total->egress, lane->egress);
    if (NULL == total->egress || commpath_same(total->egress, lane->module.device)) {
        total->egress = lane->egress;
    }
}

static void settle_egress(commpath_pool_t *pool, commpath_total_t *total)
{
    if (NULL == total->egress || total->egress_varies
        || commpath_same(total->egress, total->lane->module.device)) {
        return;
    }
    commpath_lane_t *lane = commpath_alloc(pool, 1, sizeof(*lane));
    if (NULL != lane) {
        *lane = *total->lane;
        lane->egress = total->egress;
        total->lane = lane;
    }
}

static void add_pair(summary_t *summary, commpath_flows_t pair, commpath_set_t *looks)
{
    looks->count = 0;
    COMMPATH_EACH (flow, pair) {
        COMMPATH_ADD(summary->pool, *looks, summary->look_of_lane[flow->lane]);
    }
    commpath_set_tidy(looks);
    commpath_section_t *section = section_for(summary, pair.items, looks);
    for (int i = 0; NULL != section && i < pair.count; i++) {
        const commpath_flow_t *flow = &pair.items[i];
        section->bytes = commpath_add_counts(section->bytes, flow->bytes);
        commpath_total_t *total = total_for(summary, section, flow->lane);
        if (NULL != total) {
            total->state = COMMPATH_MAX(total->state, flow->state);
            total->bytes = commpath_add_counts(total->bytes, flow->bytes);
            total->messages = commpath_add_counts(total->messages, flow->messages);
            note_egress(total, &summary->report->lanes.items[flow->lane]);
        }
    }
}

static int heaviest_first(const void *a, const void *b)
{
    const commpath_lane_t *x = ((const commpath_total_t *) a)->lane;
    const commpath_lane_t *y = ((const commpath_total_t *) b)->lane;
    int by_device = commpath_compare(x->module.device, y->module.device);

    int by_role = ((const commpath_total_t *) a)->role - ((const commpath_total_t *) b)->role;

    return 0 != by_role             ? by_role
           : x->weight != y->weight ? y->weight - x->weight
           : 0 != by_device         ? by_device
                                    : (x > y) - (x < y);
}

static int first_of(commpath_set_t set)
{
    return 0 == set.count ? INT32_MAX : set.items[0];
}

static int nearest_first(const void *a, const void *b)
{
    const commpath_section_t *x = a;
    const commpath_section_t *y = b;

    return x->scope != y->scope                     ? x->scope - y->scope
           : x->observed != y->observed             ? x->observed - y->observed
           : first_of(x->from) != first_of(y->from) ? first_of(x->from) - first_of(y->from)
                                                    : first_of(x->to) - first_of(y->to);
}

static void finish_section(summary_t *summary, commpath_section_t *section)
{
    if (section->observed) {
        commpath_set_tidy(&section->from);
        commpath_set_tidy(&section->to);
        section->to_all = commpath_set_equal(
            section->to, commpath_groups_in_scope(summary->pool, summary->report, section->from,
                                                  section->scope));
    } else {
        note_planned_roles(summary, section);
    }
    COMMPATH_EACH (total, section->totals) {
        total->role = total->role < 0 ? total->lane->role : total->role;
        settle_egress(summary->pool, total);
        if (COMMPATH_PLANNED == total->state && total->bytes < 0) {
            total->bytes = total->messages = 0;
        }
    }
    COMMPATH_SORT(section->totals, heaviest_first);
}

commpath_sections_t commpath_summarise(commpath_pool_t *pool, const commpath_report_t *report)
{
    summary_t summary = {.pool = pool, .report = report};
    commpath_set_t looks = {0};

    if (find_looks(&summary)) {
        add_planned_sections(&summary);
    }
    for (int i = 0; !pool->failed && i < report->flows.count;) {
        commpath_flows_t pair = commpath_flows_at(report, i);
        add_pair(&summary, pair, &looks);
        i += pair.count;
    }
    if (pool->failed) {
        return (commpath_sections_t){0};
    }
    COMMPATH_EACH (section, summary.sections) {
        finish_section(&summary, section);
    }
    COMMPATH_SORT(summary.sections, nearest_first);
    return summary.sections;
}

const char *commpath_peer_words(commpath_pool_t *pool, const commpath_report_t *report,
                                const commpath_section_t *section)
{
    static const char *const scopes[] = {"itself", "same host", "other hosts"};

    if (0 == section->to.count) {
        return section->outside ? "other jobs" : "missing ranks";
    }
    return section->to_all || COMMPATH_SELF == section->scope
               ? scopes[section->scope]
               : commpath_group_words(pool, report, section->to);
}

const char *commpath_way_words(commpath_pool_t *pool, const commpath_section_t *section)
{
    commpath_strings_t lanes = {0};

    COMMPATH_EACH (total, section->totals) {
        if (COMMPATH_ALL_LANES != total->lane->role) {
            commpath_strings_add_once(pool, &lanes, commpath_lane_words(pool, total->lane));
        }
    }
    return commpath_join(pool, lanes, " + ");
}
