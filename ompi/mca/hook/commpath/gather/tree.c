#include "ompi/mca/hook/commpath/gather/tree.h"

#include "ompi/mca/hook/commpath/job.h"
#include "ompi/runtime/params.h"

#include <signal.h>
#include <unistd.h>

/* About what each host adds to the collector's work, during which asking it is futile. */
#define SECONDS_PER_HOST 0.001

/* For a leader that is slow to be scheduled. */
#define SPARE_SECONDS 0.2

void commpath_tree_decline(void)
{
    commpath_post(COMMPATH_HELLO, &(commpath_hello_t){.takes_part = 0}, false);
}

static double least_pause(const commpath_tree_t *tree)
{
    return SECONDS_PER_HOST * commpath_job_size() / COMMPATH_MAX(tree->host_ranks.count, 1);
}

/* When so many timeouts are over. The collector's work lengthens each. */
static double deadline(const commpath_tree_t *tree, int timeouts)
{
    return tree->start + timeouts * (tree->timeout + 4 * least_pause(tree));
}

void commpath_tree_let_collector_work(const commpath_tree_t *tree)
{
    if (tree->leads_host) {
        commpath_sleep(least_pause(tree));
    }
}

commpath_sender_t commpath_tree_sender(const commpath_tree_t *tree, int rank, int timeouts)
{
    return (commpath_sender_t){
        .rank = rank,
        .same_host = commpath_set_has(tree->host_ranks, rank),
        .may_leave = tree->daemons_leave,
        .deadline = 0 == timeouts ? COMMPATH_NO_DEADLINE : deadline(tree, timeouts),
    };
}

commpath_sender_t commpath_tree_parent(const commpath_tree_t *tree, int timeouts)
{
    commpath_sender_t parent = commpath_tree_sender(tree, tree->parent, timeouts);

    parent.pause = tree->leads_host ? least_pause(tree) : 0;
    parent.pid = tree->parent_pid;
    return parent;
}

void commpath_tree_stay_for_leaders(commpath_tree_t *tree, double since)
{
    double now = commpath_now();

    if (tree->daemons_leave && tree->host_ranks.count < commpath_job_size()) {
        tree->stay_until = now + 2 * commpath_pause_after(now - since, least_pause(tree))
                           + SPARE_SECONDS;
    }
}

bool commpath_tree_greet(commpath_tree_t *tree, int rank, int *pid)
{
    commpath_pool_t scratch = {0};
    commpath_hello_t hello;
    bool heard = commpath_await(&scratch, COMMPATH_HELLO, commpath_tree_sender(tree, rank, 1),
                                &hello);

    commpath_pool_free(&scratch);
    tree->some_decline |= heard && 0 == hello.takes_part;
    *pid = heard && commpath_set_has(tree->host_ranks, rank) && hello.pid > 0
                   && 0 == kill(hello.pid, 0)
               ? hello.pid
               : 0;
    return heard && hello.takes_part > 0;
}

bool commpath_tree_is_overdue(const commpath_tree_t *tree)
{
    return commpath_now() > deadline(tree, 2);
}

static int find_parent(commpath_tree_t *tree)
{
    COMMPATH_EACH (rank, tree->host_ranks) {
        if (*rank < tree->rank && commpath_tree_greet(tree, *rank, &tree->parent_pid)) {
            return *rank;
        }
    }
    tree->leads_host = true;
    /* A question that comes too soon costs as much as one that is answered. */
    if (tree->rank > 0) {
        commpath_sleep(least_pause(tree) / 2);
    }
    for (int rank = 0; rank < tree->rank && !commpath_tree_is_overdue(tree); rank++) {
        if (!commpath_set_has(tree->host_ranks, rank)
            && commpath_tree_greet(tree, rank, &tree->parent_pid)) {
            return rank;
        }
    }
    return -1;
}

bool commpath_tree_join(commpath_pool_t *pool, commpath_tree_t *tree, int timeout,
                        bool mpirun_holds_ranks)
{
    *tree = (commpath_tree_t){
        .rank = commpath_my_rank(),
        .start = commpath_now(),
        .timeout = timeout,
        .daemons_leave = !mpirun_holds_ranks || ompi_async_mpi_finalize,
    };
    if (commpath_job_is_cut_off()) {
        tree->parent = -1;
        tree->leads_host = true;
        tree->daemons_leave = false; /* nobody waits for us */
        COMMPATH_ADD(pool, tree->host_ranks, tree->rank);
        return true;
    }
    tree->host_ranks = commpath_host_ranks(pool);
    if (pool->failed) {
        commpath_tree_decline();
        return false;
    }
    commpath_post(COMMPATH_HELLO, &(commpath_hello_t){.takes_part = 1, .pid = getpid()}, false);
    tree->parent = find_parent(tree);
    return true;
}
