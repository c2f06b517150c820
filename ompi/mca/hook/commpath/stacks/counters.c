#include "ompi/mca/hook/commpath/stacks/counters.h"

#include <pthread.h>

#define FIRST_SLOTS 64
#define SLOTS_PER_COUNTER 4 /* so that most searches end at the first slot */

commpath_counters_t commpath_counters;

static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static void place(commpath_counter_table_t *table, commpath_counter_t *counter)
{
    size_t at = commpath_counter_hash(counter->handle);

    while (NULL != table->slots[at & table->mask]) {
        at++;
    }
    __atomic_store_n(&table->slots[at & table->mask], counter, __ATOMIC_RELEASE);
}

/* The old table stays until the end, since another thread may be reading it. */
static bool grow(size_t slots)
{
    commpath_counter_table_t *table = commpath_alloc(&commpath_counters.pool, 1,
                                                     sizeof(*table) + slots * sizeof(void *));

    if (NULL == table) {
        return false;
    }
    table->mask = slots - 1;
    COMMPATH_EACH (counter, commpath_counters.all) {
        if (NULL != (*counter)->handle) {
            place(table, *counter);
        }
    }
    __atomic_store_n(&commpath_counters.table, table, __ATOMIC_RELEASE);
    return true;
}

bool commpath_counters_start(void)
{
    commpath_counters = (commpath_counters_t){.threaded = opal_using_threads()};
    commpath_counters.lost = !grow(FIRST_SLOTS);
    return !commpath_counters.lost;
}

void commpath_counters_free(void)
{
    commpath_pool_free(&commpath_counters.pool);
    commpath_counters = (commpath_counters_t){0};
}

static commpath_counter_t *insert(commpath_counter_t fresh)
{
    size_t slots = commpath_counters.table->mask + 1;

    if ((size_t) commpath_counters.all.count * SLOTS_PER_COUNTER >= slots && !grow(slots * 2)) {
        return NULL;
    }
    commpath_counter_t *counter = commpath_alloc(&commpath_counters.pool, 1, sizeof(fresh));
    if (NULL == counter || !COMMPATH_ADD(&commpath_counters.pool, commpath_counters.all, counter)) {
        return NULL;
    }
    *counter = fresh;
    place(commpath_counters.table, counter);
    return counter;
}

commpath_counter_t *commpath_counter_add(void *owner, void *handle, opal_process_name_t peer,
                                         void *hooks)
{
    pthread_mutex_lock(&adding);
    commpath_counter_t *counter = commpath_counter_find(owner, handle);
    if (NULL == counter) {
        counter = insert((commpath_counter_t){handle, owner, hooks, .peer = peer});
        commpath_counters.lost |= NULL == counter;
    }
    pthread_mutex_unlock(&adding);
    return counter;
}

void commpath_counter_retire(commpath_counter_t *counter)
{
    pthread_mutex_lock(&adding);
    __atomic_store_n(&counter->handle, NULL, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&adding);
}

static int by_peer(const void *a, const void *b)
{
    opal_process_name_t x = (*(commpath_counter_t *const *) a)->peer;
    opal_process_name_t y = (*(commpath_counter_t *const *) b)->peer;

    return x.jobid != y.jobid ? (x.jobid > y.jobid) - (x.jobid < y.jobid)
                              : (x.vpid > y.vpid) - (x.vpid < y.vpid);
}

void commpath_counters_sort(void)
{
    COMMPATH_SORT(commpath_counters.all, by_peer);
}
