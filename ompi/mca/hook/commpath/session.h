/* One rank's state from MPI_Init to MPI_Finalize. */
#ifndef COMMPATH_SESSION_H
#define COMMPATH_SESSION_H

#include "ompi/mca/hook/commpath/gather/tree.h"
#include "ompi/mca/hook/commpath/options.h"
#include "ompi/mca/hook/commpath/output.h"
#include "ompi/mca/hook/commpath/stacks/stack.h"

typedef struct {
    commpath_pool_t pool;
    commpath_options_t options;
    int launcher;
    int asked_for; /* tasks, by the batch system */
    bool spawned;
    int round; /* a program may end its last session and begin another */
    bool began_as_session;
    commpath_set_t earlier_listeners; /* the program's own */
    commpath_usages_t usage_at_init;
    const commpath_stack_t *stack;
    commpath_report_t own; /* this rank, as it described itself */
    commpath_tree_t tree;

    /* What the ranks agreed at init. */
    bool all_take_part;
    bool keep_stock_table;    /* false if no notice came, as it is for all in most jobs */
    bool reports_at_finalize; /* our parent may be waiting for us */
    bool gathers_at_finalize; /* our children are sure to report */
    bool per_host;
    const char *saved_as; /* the saved report's file, or NULL */

    /* The collector's alone. */
    commpath_pool_t report_pool;
    commpath_builder_t builder;
    commpath_output_t output;

} commpath_session_t;

/* Each gathers a report with the other ranks, and the collector delivers it. */
void commpath_gather_at_init(commpath_session_t *session);
void commpath_gather_at_finalize(commpath_session_t *session);

#endif
