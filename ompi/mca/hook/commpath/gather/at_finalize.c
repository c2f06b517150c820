/*
 * Counts travel up the tree that was formed at init. There is no deadline, since a rank may be
 * hours behind the others; mpirun's daemons keep what was posted until the job ends. Under other
 * launchers records may go with the rank or its host, so each rank waits for a receipt.
 */
#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/session.h"
#include "ompi/mca/hook/commpath/stacks/counting.h"
#include "opal/mca/common/commpath/host/daemon.h"
#include "opal/mca/common/commpath/host/usage.h"
#include "opal/mca/common/commpath/model/join.h"
#include "opal/mca/common/commpath/render/print.h"

static bool await_traffic(commpath_pool_t *pool, const commpath_tree_t *tree,
                          const commpath_child_t *child, commpath_traffic_t *traffic)
{
    commpath_sender_t sender = commpath_tree_sender(tree, child->rank, 0);

    sender.pid = child->pid;
    return commpath_await(pool, COMMPATH_TRAFFIC, sender, traffic)
           && commpath_traffic_is_sound(traffic);
}

static void add_host(commpath_session_t *session, commpath_tally_t *tally)
{
    COMMPATH_EACH (child, session->tree.children) {
        commpath_pool_t scratch = {0};
        commpath_traffic_t traffic;
        if (!commpath_set_has(session->tree.host_ranks, child->rank)) {
            continue;
        }
        if (await_traffic(&scratch, &session->tree, child, &traffic)) {
            commpath_tally_merge(tally, &traffic);
        } else {
            COMMPATH_ADD(tally->pool, tally->traffic.uncounted, child->rank);
        }
        commpath_pool_free(&scratch);
    }
    commpath_set_tidy(&tally->traffic.uncounted);
    tally->traffic.usage = commpath_usage_since(tally->pool, session->usage_at_init);
    if (COMMPATH_MPIRUN == session->launcher) {
        tally->traffic.daemon = commpath_daemon_read(tally->pool);
    }
}

static void join_host(commpath_join_t *join, int leader, const commpath_traffic_t *traffic)
{
    commpath_report_t *report = &join->builder->report;
    int host = commpath_host_of(report, leader);

    if (join->builder->pool->failed) {
        return;
    }
    if (NULL != traffic) {
        commpath_join_host(join, traffic);
    } else if (host >= 0) {
        commpath_set_append(join->builder->pool, &report->job.uncounted,
                            report->ranks_of_host[host]);
    }
}

/* Once one host has finished, the others are likely to have. */
static void expect_traffic(const commpath_tree_t *tree, const commpath_child_t *first)
{
    const commpath_child_t *end = tree->children.items + tree->children.count;

    for (const commpath_child_t *child = first;
         child < end && child < first + COMMPATH_MOST_EXPECTED; child++) {
        commpath_expect(COMMPATH_TRAFFIC, commpath_tree_sender(tree, child->rank, 0));
    }
}

static void collect(commpath_session_t *session, const commpath_traffic_t *own_host)
{
    commpath_join_t join = {.builder = &session->builder};
    double first_post = commpath_now();

    join_host(&join, session->tree.rank, own_host);
    COMMPATH_EACH (child, session->tree.children) {
        commpath_pool_t scratch = {0};
        commpath_traffic_t traffic;
        if (!commpath_set_has(session->tree.host_ranks, child->rank)) {
            bool received = await_traffic(&scratch, &session->tree, child, &traffic);
            expect_traffic(&session->tree, child + 1);
            join_host(&join, child->rank, received ? &traffic : NULL);
            double posted = session->tree.start
                            + (received ? (double) traffic.posted_at / 1000 : 0);
            first_post = COMMPATH_MIN(first_post, posted);
        }
        commpath_pool_free(&scratch);
    }
    commpath_expect_none_below(INT32_MAX);
    if (session->tree.daemons_leave) {
        commpath_post(COMMPATH_RECEIPT, NULL, false);
        commpath_tree_stay_for_leaders(&session->tree, first_post);
    }
    if (!session->report_pool.failed) {
        commpath_join_finish(&join);
    }
    session->builder.report.job.time = commpath_time_now(&session->report_pool);
    if (session->report_pool.failed) {
        commpath_complain("no report: out of memory");
    } else {
        commpath_deliver(&session->output, &session->options, &session->builder.report);
    }
}

static void await_receipt(commpath_pool_t *pool, const commpath_tree_t *tree)
{
    if (!tree->daemons_leave) {
        return;
    }
    if (tree->leads_host) {
        commpath_post(COMMPATH_RECEIPT, NULL, true);
    }
    if (tree->leads_host || tree->parent_pid > 0) {
        commpath_await(pool, COMMPATH_RECEIPT, commpath_tree_parent(tree, 0),
                       &(commpath_hello_t){0});
    }
}

void commpath_gather_at_finalize(commpath_session_t *session)
{
    const commpath_tree_t *tree = &session->tree;
    commpath_pool_t pool = {0};
    commpath_tally_t tally = {
        .pool = &pool,
        .per_host = session->per_host,
        .traffic = {.rank = tree->rank, .daemon = commpath_no_daemon},
    };

    if (!commpath_counting_stop(session->stack, &tally)) {
        COMMPATH_ADD(&pool, tally.traffic.uncounted, tree->rank);
    }
    if (tree->leads_host && session->gathers_at_finalize) {
        add_host(session, &tally);
    }
    bool whole = session->gathers_at_finalize && !pool.failed;
    if (tree->parent >= 0) {
        tally.traffic.posted_at = (int64_t) ((commpath_now() - tree->start) * 1000);
        commpath_post(COMMPATH_TRAFFIC, whole ? &tally.traffic : NULL, !tree->leads_host);
        if (session->gathers_at_finalize) {
            await_receipt(&pool, tree);
        }
    } else {
        collect(session, whole ? &tally.traffic : NULL);
    }
    commpath_pool_free(&pool);
}
