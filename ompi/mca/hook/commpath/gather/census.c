#include "ompi/mca/hook/commpath/gather/census.h"

#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/job.h"
#include "opal/mca/common/commpath/host/process.h"
#include <limits.h>

/* A leader may spend two timeouts on silent ranks before it posts. */
#define DESCRIPTION_TIMEOUTS 3

typedef struct {
    commpath_session_t *session;
    bool *accounted_for; /* by rank, for the collector */
} census_t;

static void account_for(census_t *census, commpath_set_t ranks)
{
    COMMPATH_EACH (rank, ranks) {
        if (NULL != census->accounted_for && *rank < commpath_job_size()) {
            census->accounted_for[*rank] = true;
        }
    }
}

/* Another host's is usually there already, and then its greeting need not be fetched. */
static bool await_description(commpath_pool_t *pool, commpath_tree_t *tree, commpath_child_t *child,
                              commpath_description_t *description)
{
    commpath_sender_t sender = commpath_tree_sender(tree, child->rank, DESCRIPTION_TIMEOUTS);
    commpath_sender_t at_once = sender;

    at_once.deadline = tree->start;
    return (!sender.same_host && commpath_await(pool, COMMPATH_DESCRIPTION, at_once, description))
           || (commpath_tree_greet(tree, child->rank, &child->pid)
               && commpath_await(pool, COMMPATH_DESCRIPTION, sender, description));
}

static bool adopt(census_t *census, int rank)
{
    commpath_session_t *session = census->session;
    commpath_tree_t *tree = &session->tree;
    commpath_pool_t scratch = {0};
    commpath_description_t child;
    commpath_child_t entry = {.rank = rank};
    bool adopted = await_description(&scratch, tree, &entry, &child) && child.parent == tree->rank
                   && commpath_merge_part(&session->builder, &child.part);

    if (adopted) {
        tree->some_decline |= child.some_decline > 0;

        COMMPATH_ADD(&session->report_pool, tree->children, entry);
        account_for(census, child.host_ranks);
    }
    commpath_pool_free(&scratch);
    return adopted;
}

/* Guesses that the next hosts have their ranks as ours has: in a block, or dealt out in turn. */
static void expect_leaders(const census_t *census, int latest)
{
    const commpath_tree_t *tree = &census->session->tree;
    commpath_set_t own = tree->host_ranks;
    bool in_turn = own.count > 1 && own.items[1] > own.items[0] + 1;
    int step = in_turn ? 1 : COMMPATH_MAX(own.count, 1);
    int end = in_turn ? COMMPATH_MIN(own.items[1], commpath_job_size()) : commpath_job_size();

    commpath_expect_none_below(latest + 1);
    for (int i = 0, rank = latest + step; i < COMMPATH_MOST_EXPECTED && rank < end;
         i++, rank += step) {
        if (!census->accounted_for[rank]) {
            commpath_expect(COMMPATH_DESCRIPTION,
                            commpath_tree_sender(tree, rank, DESCRIPTION_TIMEOUTS));
        }
    }
}

/* Each host's record says which ranks it covers, so the next leader is the lowest rank left. */
static void adopt_leaders(census_t *census)
{
    commpath_tree_t *tree = &census->session->tree;
    commpath_pool_t scratch = {0};

    census->accounted_for = commpath_alloc(&scratch, (size_t) commpath_job_size(), sizeof(bool));
    account_for(census, tree->host_ranks);
    for (int rank = tree->rank + 1; NULL != census->accounted_for && rank < commpath_job_size();
         rank++) {
        if (census->accounted_for[rank]) {
            continue;
        }
        if (adopt(census, rank)) {
            expect_leaders(census, rank);
        } else if (commpath_tree_is_overdue(tree)) {
            break;
        }
    }
    commpath_expect_none_below(INT_MAX);
    commpath_pool_end_scratch(&scratch, &census->session->report_pool);
}

/* Open MPI finds out only at the first large message, and then at every one. */
static void try_single_copy(commpath_session_t *session)
{
    commpath_report_t *report = &session->builder.report;
    const commpath_child_t *neighbour = session->tree.children.items;

    if (!session->report_pool.failed && NULL != neighbour && neighbour->pid > 0
        && commpath_same(report->profiles.items[0].single_copy, "cma")) {
        report->hosts.items[0].cma_refused = commpath_cma_is_refused(neighbour->pid);
    }
}

void commpath_take_census(commpath_session_t *session)
{
    commpath_tree_t *tree = &session->tree;
    census_t census = {.session = session};
    commpath_pool_t scratch = {0};
    commpath_report_t own = session->own;

    if (tree->leads_host) {
        commpath_describe_host(&scratch, &own, session->launcher);
    }
    session->builder = (commpath_builder_t){.pool = &session->report_pool};
    session->report_pool.failed = scratch.failed || session->pool.failed
                                  || !commpath_merge_part(&session->builder, &own);
    commpath_pool_free(&scratch);
    COMMPATH_EACH (rank, tree->host_ranks) {
        if (tree->leads_host && *rank > tree->rank) {
            adopt(&census, *rank);
        }
    }
    if (tree->leads_host) {
        try_single_copy(session);
    }
    if (commpath_job_is_cut_off()) {
        return;
    }
    if (tree->parent < 0) {
        adopt_leaders(&census);
        return;
    }
    commpath_description_t description = {
        .parent = tree->parent,
        .host_ranks = tree->leads_host ? tree->host_ranks : (commpath_set_t){0},
        .some_decline = tree->some_decline,
        .part = session->builder.report,
    };
    commpath_post(COMMPATH_DESCRIPTION, session->report_pool.failed ? NULL : &description,
                  !tree->leads_host);
}
