/* Finds the plan for a pair of ranks, and keeps a list of plans short. */
#ifndef COMMPATH_PLANS_H
#define COMMPATH_PLANS_H

#include "opal/mca/common/commpath/model/report.h"

/* The position in `plans` of the one that covers the pair, or -1. */
int commpath_plan_find(const commpath_report_t *report, commpath_plans_t plans, int from, int to);

/* The same pairs and lanes in as few plans as is easy to find. Shares lane lists with `plans`. */
commpath_plans_t commpath_plans_merge(commpath_pool_t *pool, const commpath_report_t *report,
                                      commpath_plans_t plans);

/* Every group that `from` has a peer in, within the scope. */
commpath_set_t commpath_groups_in_scope(commpath_pool_t *pool, const commpath_report_t *report,
                                        commpath_set_t from, int scope);

/* The groups in `plan->to` that its senders really have a peer in. */
commpath_set_t commpath_plan_peers(commpath_pool_t *pool, const commpath_report_t *report,
                                   const commpath_plan_t *plan);

#endif
