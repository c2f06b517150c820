/*
 * A get that we can walk away from. Slurm ignores PMIx's timeout, and never answers for a host
 * whose ranks have all exited.
 */
#ifndef COMMPATH_PENDING_H
#define COMMPATH_PENDING_H

#include <semaphore.h>

#include "ompi/mca/hook/commpath/compat/runtime.h"

typedef struct commpath_pending {
    commpath_pool_t pool; /* for the question and the value, since PMIx may outlive our wait */
    commpath_value_t value;
    sem_t answered;
    int holders;
} commpath_pending_t;

/* NULL if memory ran out. */
commpath_pending_t *commpath_pending_new(void);

/* On any thread, once `value` is set; or if the question could not be put. */
void commpath_pending_finish(commpath_pending_t *pending);

/* Gives the value, or word that its owner is gone, and lets go of `pending`. */
commpath_value_t commpath_pending_wait(commpath_pool_t *pool, commpath_pending_t *pending);

/* Whether the answer is in, and is that there is no such value. */
bool commpath_pending_came_empty(commpath_pending_t *pending);

/* Lets go without waiting. */
void commpath_pending_abandon(commpath_pending_t *pending);

#endif
