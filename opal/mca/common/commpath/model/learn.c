#include "opal/mca/common/commpath/model/learn.h"

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/model/cohorts.h"
#include "opal/mca/common/commpath/model/flows.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/plans.h"
#include "opal/mca/common/commpath/model/survey.h"

typedef struct {
    commpath_set_t lanes;
    bool contradicted;
} lesson_t;

typedef struct {
    commpath_builder_t *builder;
    commpath_pool_t *pool;
    commpath_report_t *report;
    commpath_cohorts_t cohorts;
    lesson_t *lessons; /* by sending cohort, then receiving cohort */
} school_t;

static lesson_t *lesson_for(const school_t *school, int from, int to)
{
    return &school->lessons[from * school->cohorts.all.count + to];
}

static void blur(school_t *school, commpath_set_t *lanes,
                 commpath_lane_t (*outline)(commpath_lane_t))
{
    COMMPATH_EACH (lane, *lanes) {
        commpath_lane_t blurred = outline(school->report->lanes.items[*lane]);
        *lane = COMMPATH_MAX(commpath_merge_lane(school->builder, &blurred), 0);
    }
    commpath_set_tidy(lanes);
}

static void study(school_t *school, commpath_flows_t pair, commpath_set_t *lanes)
{
    const commpath_report_t *report = school->report;
    int from = commpath_group_of(report, pair.items->from);
    int to = commpath_group_of(report, pair.items->to);
    int tcp_lanes = 0;

    lanes->count = 0;
    COMMPATH_EACH (flow, pair) {
        if (COMMPATH_ONE_SIDED != report->lanes.items[flow->lane].role) {
            COMMPATH_ADD(school->pool, *lanes, flow->lane);
            tcp_lanes += commpath_is_ucx_tcp(&report->lanes.items[flow->lane]);
        }
    }
    if (to < 0 || 0 == lanes->count
        || COMMPATH_REMOTE != commpath_scope_of(report, pair.items->from, pair.items->to)) {
        return;
    }
    lesson_t *lesson = lesson_for(school, school->cohorts.of_group.items[from],
                                  school->cohorts.of_group.items[to]);
    commpath_set_tidy(lanes);
    /* One pair's pairing says nothing of another's. */
    if (tcp_lanes > 1) {
        blur(school, lanes, commpath_lane_unpaired);
    }
    if (0 == lesson->lanes.count) {
        commpath_set_append(school->pool, &lesson->lanes, *lanes);
    }
    if (!lesson->contradicted && !commpath_set_equal(lesson->lanes, *lanes)) {
        blur(school, &lesson->lanes, commpath_lane_outline);
        blur(school, lanes, commpath_lane_outline);
        lesson->contradicted = !commpath_set_equal(lesson->lanes, *lanes);
    }
}

static void split(const school_t *school, const commpath_plan_t *whole, commpath_plans_t *plans)
{
    const commpath_cohort_t *cohorts = school->cohorts.all.items;

    for (int from = 0; from < school->cohorts.all.count; from++) {
        commpath_set_t senders = commpath_set_common(school->pool, whole->from,
                                                     cohorts[from].groups);
        for (int to = 0; senders.count > 0 && to < school->cohorts.all.count; to++) {
            const lesson_t *lesson = lesson_for(school, from, to);
            commpath_plan_t part = *whole;
            part.from = senders;
            part.to = commpath_set_common(school->pool, whole->to, cohorts[to].groups);
            if (lesson->lanes.count > 0 && !lesson->contradicted) {
                part.state = COMMPATH_PLANNED;
                part.lanes = lesson->lanes;
            }
            if (commpath_plan_peers(school->pool, school->report, &part).count > 0) {
                COMMPATH_ADD(school->pool, *plans, part);
            }
        }
    }
}

void commpath_plans_learn(commpath_builder_t *builder)
{
    commpath_pool_t *pool = builder->pool;
    commpath_report_t *report = &builder->report;
    school_t school = {builder, pool, report, commpath_cohorts(pool, report), NULL};
    size_t cohorts = (size_t) school.cohorts.all.count;
    commpath_plans_t plans = {0};
    commpath_plans_t open = {0};
    commpath_set_t lanes = {0};

    COMMPATH_EACH (plan, report->plans) {
        bool guessed = COMMPATH_CANDIDATE == report->lanes.items[plan->lanes.items[0]].role;
        COMMPATH_ADD(pool, *(guessed && COMMPATH_REMOTE == plan->scope ? &open : &plans), *plan);
    }
    if (0 == open.count || cohorts > COMMPATH_MAX_CLASSES) {
        return;
    }
    school.lessons = commpath_alloc(pool, cohorts * cohorts, sizeof(lesson_t));
    for (int i = 0; !pool->failed && i < report->flows.count;) {
        commpath_flows_t pair = commpath_flows_at(report, i);
        study(&school, pair, &lanes);
        i += pair.count;
    }
    for (int i = 0; !pool->failed && i < open.count; i++) {
        split(&school, &open.items[i], &plans);
    }
    report->plans = commpath_plans_merge(pool, report, plans);
}
