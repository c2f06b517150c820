/*
 * Who reports to whom. The lowest rank taking part on a host leads it, and the lowest in the job
 * collects from the leaders. A rank only ever waits for lower ranks to lead, so no wait is
 * circular, and only ranks that lack commpath make anyone wait out the timeout.
 */
#ifndef COMMPATH_TREE_H
#define COMMPATH_TREE_H

#include "ompi/mca/hook/commpath/gather/mail.h"
#include "opal/mca/common/commpath/model/records.h"

typedef struct {
    int rank;
    int pid; /* 0 unless we can see the process */
} commpath_child_t;

typedef struct {
    int rank;
    int parent; /* -1 for the collector */
    int parent_pid;
    bool leads_host;
    bool daemons_leave; /* as under srun, where each host's exits with that host's ranks */
    bool some_decline;  /* of the ranks that we or our children greeted */
    commpath_set_t host_ranks;
    COMMPATH_LIST(commpath_child_t) children;
    double start;
    double stay_until;
    int timeout;
} commpath_tree_t;

/* Says that this rank has commpath but will not take part. */
void commpath_tree_decline(void);

/* Says that this rank takes part, and finds its parent. Declines if memory has run out. */
bool commpath_tree_join(commpath_pool_t *pool, commpath_tree_t *tree, int timeout,
                        bool mpirun_holds_ranks);

/* How to wait for a rank, until so many timeouts after the start; 0 for no deadline. */
commpath_sender_t commpath_tree_sender(const commpath_tree_t *tree, int rank, int timeouts);

/* For a leader: sleeps for the time in which the collector cannot have finished. */
void commpath_tree_let_collector_work(const commpath_tree_t *tree);

/* How to wait for the parent, which all its children ask at once. */
commpath_sender_t commpath_tree_parent(const commpath_tree_t *tree, int timeouts);

/*
 * For the collector, having just posted: notes how long it must stay for leaders that have been
 * asking since `since` to see that. MPI_Finalize is no barrier under every launcher.
 */
void commpath_tree_stay_for_leaders(commpath_tree_t *tree, double since);

/* Whether the rank takes part. If so, gives its pid where we can see the process, or 0. */
bool commpath_tree_greet(commpath_tree_t *tree, int rank, int *pid);

/* Whether it is time to stop looking for ranks that may never answer. */
bool commpath_tree_is_overdue(const commpath_tree_t *tree);

#endif
