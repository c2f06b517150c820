#include "opal/mca/common/commpath/model/plans.h"

#include "opal/mca/common/commpath/base/index.h"

int commpath_plan_find(const commpath_report_t *report, commpath_plans_t plans, int from, int to)
{
    int scope = commpath_scope_of(report, from, to);

    for (int i = 0; i < plans.count; i++) {
        const commpath_plan_t *plan = &plans.items[i];
        if (plan->scope == scope && commpath_set_has(plan->from, commpath_group_of(report, from))
            && commpath_set_has(plan->to, commpath_group_of(report, to))) {
            return i;
        }
    }
    return -1;
}

commpath_set_t commpath_groups_in_scope(commpath_pool_t *pool, const commpath_report_t *report,
                                        commpath_set_t from, int scope)
{
    commpath_pool_t scratch = {0};
    commpath_set_t found = {0};
    int *senders = commpath_alloc(&scratch, (size_t) report->hosts.count, sizeof(int));
    int all_senders = 0;

    for (int i = 0; NULL != senders && i < from.count; i++) {
        const commpath_group_t *group = &report->groups.items[from.items[i]];
        senders[group->host] += group->ranks.count;
        all_senders += group->ranks.count;
    }
    for (int i = 0; NULL != senders && i < report->groups.count; i++) {
        int beside = senders[report->groups.items[i].host];
        bool sends = commpath_set_has(from, i);
        if (COMMPATH_SELF == scope        ? sends
            : COMMPATH_SAME_HOST == scope ? beside > (int) sends
                                          : all_senders > beside) {
            COMMPATH_ADD(pool, found, i);
        }
    }
    commpath_pool_end_scratch(&scratch, pool);
    return found;
}

commpath_set_t commpath_plan_peers(commpath_pool_t *pool, const commpath_report_t *report,
                                   const commpath_plan_t *plan)
{
    return commpath_set_common(pool, plan->to,
                               commpath_groups_in_scope(pool, report, plan->from, plan->scope));
}

/* Joins the plans that differ only in `to` (or only in `from`). */
static commpath_plans_t merge_side(commpath_pool_t *pool, commpath_plans_t plans, bool widen_to)
{
    commpath_plans_t merged = {0};
    commpath_index_t index = {0};
    commpath_ints_t key = {0};

    COMMPATH_EACH (plan, plans) {
        int head[] = {plan->scope, plan->state, plan->lanes.count};
        key.count = 0;
        commpath_set_append(pool, &key, (commpath_ints_t){head, COMMPATH_COUNT(head), 0});
        commpath_set_append(pool, &key, plan->lanes);
        commpath_set_append(pool, &key, widen_to ? plan->from : plan->to);
        commpath_plan_t *joint = COMMPATH_ITEM_FOR(pool, &index, key.items,
                                                   (size_t) key.count * sizeof(int), merged);
        if (NULL == joint || pool->failed) {
            return (commpath_plans_t){0};
        }
        commpath_set_t *widened = widen_to ? &joint->to : &joint->from;
        if (0 == joint->lanes.count) {
            *joint = *plan;
            *widened = (commpath_set_t){0};
        }
        commpath_set_append(pool, widened, widen_to ? plan->to : plan->from);
    }
    COMMPATH_EACH (plan, merged) {
        commpath_set_tidy(widen_to ? &plan->to : &plan->from);
    }
    return merged;
}

/*
 * Adds to `to` the groups that the scope rules out anyway. "a to b and c" and "b to a and c" then
 * both read "to a, b and c", and can be joined.
 */
static void pad(commpath_pool_t *pool, const commpath_report_t *report, commpath_plan_t *plan)
{
    commpath_pool_t scratch = {0};
    commpath_set_t possible = commpath_groups_in_scope(&scratch, report, plan->from, plan->scope);
    commpath_set_t padded = {0};

    for (int i = 0; i < report->groups.count; i++) {
        if (commpath_set_has(plan->to, i) || !commpath_set_has(possible, i)) {
            COMMPATH_ADD(pool, padded, i);
        }
    }
    plan->to = padded;
    commpath_pool_end_scratch(&scratch, pool);
}

commpath_plans_t commpath_plans_merge(commpath_pool_t *pool, const commpath_report_t *report,
                                      commpath_plans_t plans)
{
    plans = merge_side(pool, plans, true);
    COMMPATH_EACH (plan, plans) {
        plan->to = commpath_plan_peers(pool, report, plan);
    }
    plans = merge_side(pool, plans, false);
    COMMPATH_EACH (plan, plans) {
        pad(pool, report, plan);
    }
    return merge_side(pool, plans, false);
}
