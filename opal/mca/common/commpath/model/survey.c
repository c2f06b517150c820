#include "opal/mca/common/commpath/model/survey.h"

#include "opal/mca/common/commpath/model/plans.h"

/* Groups are alike if their profiles are, and their hosts are of one kind and run the same mix. */
static void class_key(commpath_pool_t *pool, const commpath_report_t *report, int number,
                      commpath_ints_t *key)
{
    const commpath_group_t *groups = report->groups.items;
    int host = groups[number].host;
    int first = number;

    key->count = 0;
    COMMPATH_ADD(pool, *key, report->groups.count <= COMMPATH_EXACT_GROUPS ? number : -1);
    COMMPATH_ADD(pool, *key, report->hosts.items[host].kind);
    COMMPATH_ADD(pool, *key, groups[number].profile);
    while (first > 0 && groups[first - 1].host == host) {
        first--;
    }
    for (int i = first; i < report->groups.count && groups[i].host == host; i++) {
        COMMPATH_ADD(pool, *key, groups[i].profile);
    }
}

static void form_classes(commpath_survey_t *survey)
{
    commpath_pool_t *pool = survey->builder->pool;
    const commpath_report_t *report = &survey->builder->report;
    commpath_index_t index = {0};
    commpath_ints_t key = {0};

    for (int i = 0; i < report->groups.count; i++) {
        class_key(pool, report, i, &key);
        commpath_set_t *class = COMMPATH_ITEM_FOR(
            pool, &index, key.items, (size_t) key.count * sizeof(int), survey->classes);
        if (NULL != class && COMMPATH_ADD(pool, *class, i)) {
            survey->class_of_group[i] = (int) (class - survey->classes.items);
        }
    }
}

static void add_target(commpath_pool_t *pool, const commpath_report_t *report, int rank,
                       commpath_notice_t *notice)
{
    const commpath_profile_t *profile = commpath_profile_of(report, rank);
    commpath_target_t target = {.rank = rank, .pml = profile->pml};

    COMMPATH_EACH (module, profile->modules) {
        commpath_strings_add_once(pool, &target.transports, module->transport);
    }
    COMMPATH_ADD(pool, notice->targets, target);
}

/*
 * The asker is in the fullest group, so that it has a neighbour of its own class if any rank does.
 * Two targets on different hosts give every asker a remote one.
 */
static void appoint(commpath_pool_t *pool, const commpath_report_t *report, commpath_set_t class,
                    commpath_notice_t *notice)
{
    const commpath_group_t *fullest = &report->groups.items[class.items[0]];

    for (int i = 0; i < class.count; i++) {
        const commpath_group_t *group = &report->groups.items[class.items[i]];
        if (1 == fullest->ranks.count && group->ranks.count > 1) {
            fullest = group;
        }
        if (i < 2) {
            add_target(pool, report, group->ranks.items[0], notice);
        }
    }
    COMMPATH_ADD(pool, notice->askers, fullest->ranks.items[0]);
}

bool commpath_survey_start(commpath_survey_t *survey, commpath_builder_t *builder,
                           commpath_notice_t *notice)
{
    commpath_pool_t *pool = builder->pool;

    *survey = (commpath_survey_t){
        .builder = builder,
        .class_of_group = commpath_alloc(pool, (size_t) builder->report.groups.count, sizeof(int)),
    };
    if (NULL != survey->class_of_group) {
        form_classes(survey);
    }
    for (int i = 0; !pool->failed && i < COMMPATH_MIN(survey->classes.count, COMMPATH_MAX_CLASSES);
         i++) {
        appoint(pool, &builder->report, survey->classes.items[i], notice);
    }
    commpath_set_tidy(&notice->askers);
    return !pool->failed;
}

/* Starts a plan for the pair's classes; NULL if they have one already. */
static commpath_plan_t *new_plan(commpath_survey_t *survey, const commpath_flow_t *flow)
{
    commpath_pool_t *pool = survey->builder->pool;
    commpath_report_t *report = &survey->builder->report;
    int to_group = commpath_group_of(report, flow->to);
    int known = survey->answered.keys.count;

    if (to_group < 0) {
        return NULL;
    }
    int key[] = {survey->class_of_group[commpath_group_of(report, flow->from)],
                 survey->class_of_group[to_group], commpath_scope_of(report, flow->from, flow->to)};
    if (commpath_index_add(pool, &survey->answered, key, sizeof(key)) != known) {
        return NULL;
    }
    commpath_plan_t *plan = COMMPATH_PUSH(pool, report->plans);
    if (NULL != plan) {
        *plan = (commpath_plan_t){.from = survey->classes.items[key[0]],
                                  .to = survey->classes.items[key[1]],
                                  .scope = key[2]};
    }
    return plan;
}

void commpath_survey_answer(commpath_survey_t *survey, const commpath_traffic_t *answer)
{
    commpath_join_t join = {.builder = survey->builder};
    commpath_flows_t flows = {0};
    commpath_plan_t *plan = NULL;

    commpath_join_sightings(&join, answer, &flows);
    COMMPATH_EACH (flow, flows) {
        if (flow == flows.items || flow[-1].to != flow->to) {
            plan = new_plan(survey, flow);
        }
        if (NULL != plan) {
            COMMPATH_ADD(survey->builder->pool, plan->lanes, flow->lane);
            /* That this one pair happens to be connected says nothing of the others. */
            plan->state = COMMPATH_MAX(plan->state, COMMPATH_MIN(flow->state, COMMPATH_PLANNED));
        }
    }
}

void commpath_survey_finish(commpath_survey_t *survey)
{
    commpath_report_t *report = &survey->builder->report;
    report->plans = commpath_plans_merge(survey->builder->pool, report, report->plans);
}
