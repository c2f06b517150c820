#include "ompi/mca/hook/commpath/gather/tree.h"

#include "ompi/mca/hook/commpath/job.h"

void commpath_tree_decline(void)
{
    commpath_post(COMMPATH_HELLO, &(commpath_hello_t){.takes_part = 0}, false);
}

commpath_sender_t commpath_tree_sender(const commpath_tree_t *tree, int rank, int timeouts)
{
    return (commpath_sender_t){
        .rank = rank,
        .same_host = commpath_set_has(tree->host_ranks, rank),
        .deadline = 0 == timeouts ? COMMPATH_NO_DEADLINE
                                  : tree->start + (double) timeouts * tree->timeout,
    };
}

bool commpath_tree_greet(commpath_tree_t *tree, int rank)
{
    commpath_pool_t scratch = {0};
    commpath_hello_t hello;
    bool heard = commpath_await(&scratch, COMMPATH_HELLO, commpath_tree_sender(tree, rank, 1),
                                &hello);

    commpath_pool_free(&scratch);
    tree->some_decline |= heard && 0 == hello.takes_part;
    return heard && hello.takes_part > 0;
}

bool commpath_tree_is_overdue(const commpath_tree_t *tree)
{
    return commpath_now() > tree->start + 2.0 * tree->timeout;
}

static int find_parent(commpath_tree_t *tree)
{
    COMMPATH_EACH (rank, tree->host_ranks) {
        if (*rank < tree->rank && commpath_tree_greet(tree, *rank)) {
            return *rank;
        }
    }
    tree->leads_host = true;
    for (int rank = 0; rank < tree->rank && !commpath_tree_is_overdue(tree); rank++) {
        if (!commpath_set_has(tree->host_ranks, rank) && commpath_tree_greet(tree, rank)) {
            return rank;
        }
    }
    return -1;
}

void commpath_tree_join(commpath_pool_t *pool, commpath_tree_t *tree, int timeout)
{
    *tree = (commpath_tree_t){
        .rank = commpath_my_rank(), .start = commpath_now(), .timeout = timeout};
    commpath_post(COMMPATH_HELLO, &(commpath_hello_t){.takes_part = 1}, false);
    tree->host_ranks = commpath_host_ranks(pool);
    tree->parent = find_parent(tree);
}
