#include "ompi/mca/hook/commpath/gather/census.h"

#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/job.h"
#include "opal/mca/common/commpath/host/process.h"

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

static bool adopt(census_t *census, int rank)
{
    commpath_session_t *session = census->session;
    commpath_tree_t *tree = &session->tree;
    commpath_pool_t scratch = {0};
    commpath_description_t child;
    commpath_child_t entry = {.rank = rank};
    bool adopted = commpath_tree_greet(tree, rank, &entry.pid)
                   && commpath_await(&scratch, COMMPATH_DESCRIPTION,
                                     commpath_tree_sender(tree, rank, DESCRIPTION_TIMEOUTS), &child)
                   && child.parent == tree->rank
                   && commpath_merge_part(&session->builder, &child.part);

    if (adopted) {
        tree->some_decline |= child.some_decline > 0;

        COMMPATH_ADD(&session->report_pool, tree->children, entry);
        account_for(census, child.host_ranks);
    }
    commpath_pool_free(&scratch);
    return adopted;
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
        if (!census->accounted_for[rank] && !adopt(census, rank)
            && commpath_tree_is_overdue(tree)) {
            break;
        }
    }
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
