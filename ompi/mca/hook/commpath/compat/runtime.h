/*
 * The job and its PMIx key-value store, behind calls that are the same for every Open MPI.
 * Only this folder tests Open MPI's version.
 */
#ifndef COMMPATH_RUNTIME_H
#define COMMPATH_RUNTIME_H

#include "ompi_config.h"

#include "opal/mca/common/commpath/base/set.h"
#include "opal/util/proc.h"

#define COMMPATH_KEY_PREFIX "commpath."

typedef enum {
    COMMPATH_KNOWN_ALREADY,  /* what came with the job's start; never asks */
    COMMPATH_LOCAL_NOW,      /* of a rank on this host */
    COMMPATH_LOCAL_IF_THERE, /* the same, where our own daemon may have stopped answering */
    COMMPATH_LOCAL_SOON,     /* the same, blocking for up to a second */
    COMMPATH_REMOTE_NOW,     /* of a rank on another host: one round trip between the daemons */
    COMMPATH_REMOTE_IF_THERE /* the same, where that host's daemon may have exited */
} commpath_asking_t;

/* A byte object or string, or a number. */
typedef struct {
    bool found;
    bool owner_gone; /* its host no longer answers */
    commpath_buffer_t bytes;
    int64_t number;
} commpath_value_t;

commpath_value_t commpath_runtime_get(commpath_pool_t *pool, opal_process_name_t owner,
                                      const char *key, commpath_asking_t asking);

/* The same without waiting, for commpath_pending_wait to finish. NULL if memory ran out. */
struct commpath_pending *commpath_runtime_ask(opal_process_name_t owner, const char *key,
                                              commpath_asking_t asking);

/*
 * False under PMI-1 or PMI-2, of which Open MPI reads only what was put before MPI_Init's own
 * exchange. Then only the main thread may get, and nothing may ask.
 */
bool commpath_runtime_is_pmix(void);

/* Puts and commits. */
bool commpath_runtime_put(const char *key, const void *bytes, size_t size, bool host_only);

/* Whether the process is known to have died, in a job that goes on without it (ULFM). */
bool commpath_runtime_has_failed(opal_process_name_t name);

/* Has the launcher end every rank. */
void commpath_runtime_abort(int status);

/* How shared memory moves large messages: "cma", "none"... */
const char *commpath_runtime_single_copy(commpath_pool_t *pool);

/* Whether asking for modex data that a peer never published blocks for good. */
#define COMMPATH_MODEX_CAN_BLOCK (OMPI_MAJOR_VERSION >= 5)

#endif
