#include "ompi/mca/hook/commpath/compat/pending.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* How long a daemon may be silent before it counts as gone. */
#define SILENT_SECONDS 10

commpath_pending_t *commpath_pending_new(void)
{
    commpath_pending_t *pending = malloc(sizeof(*pending));

    if (NULL != pending) {
        *pending = (commpath_pending_t){.value.number = -1, .holders = 2};
        sem_init(&pending->answered, 0, 0);
    }
    return pending;
}

void commpath_pending_abandon(commpath_pending_t *pending)
{
    if (0 == __atomic_sub_fetch(&pending->holders, 1, __ATOMIC_ACQ_REL)) {
        sem_destroy(&pending->answered);
        commpath_pool_free(&pending->pool);
        free(pending);
    }
}

void commpath_pending_finish(commpath_pending_t *pending)
{
    sem_post(&pending->answered);
    commpath_pending_abandon(pending);
}

commpath_value_t commpath_pending_wait(commpath_pool_t *pool, commpath_pending_t *pending)
{
    commpath_value_t value = {.number = -1};
    struct timespec deadline = {.tv_sec = time(NULL) + SILENT_SECONDS};

    if (NULL == pending) {
        return value;
    }
    value.owner_gone = 0 != TEMP_FAILURE_RETRY(sem_timedwait(&pending->answered, &deadline));
    if (!value.owner_gone && pending->value.found && !pending->pool.failed) {
        value.found = true;
        commpath_append_bytes(pool, &value.bytes, commpath_buffer_text(&pending->value.bytes),
                              (size_t) pending->value.bytes.count);
    }
    commpath_pending_abandon(pending);
    return value;
}

bool commpath_pending_came_empty(commpath_pending_t *pending)
{
    return 1 == __atomic_load_n(&pending->holders, __ATOMIC_ACQUIRE) && !pending->value.found;
}
