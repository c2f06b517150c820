/* What commpath needs from each PML. A new one is a file here and a line in stack.c. */
#ifndef COMMPATH_STACK_H
#define COMMPATH_STACK_H

#include "ompi_config.h"

#include "opal/mca/common/commpath/model/merge.h"
#include "opal/util/proc.h"

/* The TCP ports on which a rank accepts MPI connections, or -1. */
typedef struct {
    int port;
    int port6;
} commpath_listener_t;

typedef struct {
    const char *pml;

    /* Adds what this rank has opened. */
    void (*describe)(commpath_pool_t *pool, commpath_profile_t *profile,
                     commpath_listener_t *listener);

    /*
     * Adds the lanes that Open MPI would use to the target, of which only the rank is given if it
     * is on the same host. It must send nothing and open no connection.
     */
    void (*ask)(commpath_tally_t *tally, const commpath_target_t *target, bool same_host);

    void (*start_counting)(void);

    /* Unhooks, and adds every peer that was talked to. False if some traffic went uncounted. */
    bool (*stop_counting)(commpath_tally_t *tally);
} commpath_stack_t;

extern const commpath_stack_t commpath_stack_ob1;

const char *commpath_pml_name(void);

/* Never NULL: a PML that we do not know is reported by name, with its paths unknown. */
const commpath_stack_t *commpath_stack_in_use(void);

/* A sighting from this rank to the peer, with nothing sent yet. */
commpath_sighting_t commpath_sight(commpath_tally_t *tally, opal_process_name_t peer, int state);

/* Answers a question with `state` and the reason, and no lane. */
void commpath_answer_none(commpath_tally_t *tally, int peer, int state, const char *reason);

#endif
