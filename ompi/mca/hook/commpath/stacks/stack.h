/* What commpath needs from each PML. A new one is a file here and a line in stack.c. */
#ifndef COMMPATH_STACK_H
#define COMMPATH_STACK_H

#include "ompi_config.h"

#include "ompi/mca/hook/commpath/stacks/counters.h"
#include "opal/mca/common/commpath/model/merge.h"

/* The ports on which btl/tcp accepts connections, or -1. */
typedef struct {
    int port;
    int port6;
} commpath_listener_t;

typedef struct {
    const char *pml;

    /* Adds what this rank has opened. Its strings must last until the rank has finished. */
    void (*describe)(commpath_pool_t *pool, commpath_profile_t *profile,
                     commpath_listener_t *listener);

    /*
     * Adds the lanes that Open MPI would use to the target, of which only the rank is given if it
     * is on the same host. It must send nothing and open no connection.
     */
    void (*ask)(commpath_tally_t *tally, const commpath_target_t *target, bool same_host);

    /* Adds the lanes to a peer that was sent this much. NULL if the PML sends through BTLs. */
    void (*add_peer)(commpath_tally_t *tally, opal_process_name_t peer, commpath_count_t sent);
} commpath_stack_t;

extern const commpath_stack_t commpath_stack_ob1;
extern const commpath_stack_t commpath_stack_ucx;
extern const commpath_stack_t commpath_stack_cm;

const char *commpath_pml_name(void);

/* Never NULL: a PML that we do not know is reported by name and counted, with its paths unknown. */
const commpath_stack_t *commpath_stack_in_use(void);

/* A sighting from this rank to the peer, with nothing sent yet. */
commpath_sighting_t commpath_sight(commpath_tally_t *tally, opal_process_name_t peer, int state);

/* The same, having sent this much. */
commpath_sighting_t commpath_sight_used(commpath_tally_t *tally, opal_process_name_t peer,
                                        commpath_count_t sent);

/* Answers a question with `state` and the reason, and no lane. */
void commpath_answer_none(commpath_tally_t *tally, int peer, int state, const char *reason);

#endif
