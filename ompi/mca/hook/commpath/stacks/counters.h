/*
 * Counters found by a pair of pointers, such as a BTL module and its endpoint for one peer.
 * Finding and counting take no lock, and cost the same for two peers as for ten thousand.
 */
#ifndef COMMPATH_COUNTERS_H
#define COMMPATH_COUNTERS_H

#include "ompi_config.h"

#include "opal/mca/common/commpath/base/pool.h"
#include "opal/util/proc.h"

typedef struct {
    int64_t bytes;
    int64_t messages;
} commpath_count_t;

typedef struct {
    void *handle; /* NULL once retired */
    void *owner;
    void *hooks; /* for the wrappers' own use */
    commpath_count_t sent;
    commpath_count_t fetched;
    opal_process_name_t peer;
    int64_t size; /* of a persistent request, whose `hooks` is its peer's counter */
} commpath_counter_t;

/* A peer, with the counters that it has. */
typedef struct {
    opal_process_name_t name;
    commpath_counter_t **counters;
    int count;
} commpath_peer_t;

typedef struct {
    size_t mask;
    commpath_counter_t *slots[];
} commpath_counter_table_t;

typedef struct {
    commpath_counter_table_t *table;
    bool threaded; /* settled before any wrapper is installed */
    bool lost;     /* some traffic had no counter */
    commpath_pool_t pool;
    COMMPATH_LIST(commpath_counter_t *) all;
} commpath_counters_t;

extern __attribute__((visibility("hidden"))) commpath_counters_t commpath_counters;

/* False if memory ran out, and then nothing else may be called but commpath_counters_free. */
bool commpath_counters_start(void);
void commpath_counters_free(void);

/* Finds or makes the counter. NULL, with `lost` set, if memory ran out. */
commpath_counter_t *commpath_counter_add(void *owner, void *handle, opal_process_name_t peer,
                                         void *hooks);

/* Keeps its counts, but lets the handle's address be used again. */
void commpath_counter_retire(commpath_counter_t *counter);

/* Once nothing counts any more: orders `all` by peer. */
void commpath_counters_sort(void);

static inline size_t commpath_counter_hash(const void *handle)
{
    /* A factor that fits in the instruction. */
    return (size_t) ((uintptr_t) handle * 0x61c88647 >> 32);
}

static inline commpath_counter_t *commpath_counter_find(const void *owner, const void *handle)
{
    commpath_counter_table_t *table = __atomic_load_n(&commpath_counters.table, __ATOMIC_ACQUIRE);

    for (size_t at = commpath_counter_hash(handle);; at++) {
        commpath_counter_t *counter = __atomic_load_n(&table->slots[at & table->mask],
                                                      __ATOMIC_ACQUIRE);
        if (NULL == counter
            || (__atomic_load_n(&counter->handle, __ATOMIC_RELAXED) == handle
                && counter->owner == owner)) {
            return counter;
        }
    }
}

/* A plain load can be folded into the instruction that uses it. */
#define COMMPATH_LOAD(shared, place) \
    ((shared) ? __atomic_load_n(&(place), __ATOMIC_ACQUIRE) : (place))

/*
 * The counter, if it is in the first slot tried, as most are. The busiest wrappers try this first
 * and leave all else to a function of its own, so that their usual path has no loop, no test for
 * threads and few registers to save. `shared` is commpath_counters.threaded, as a constant.
 */
static inline commpath_counter_t *commpath_counter_guess(bool shared, const void *owner,
                                                         const void *handle)
{
    commpath_counter_table_t *table = COMMPATH_LOAD(shared, commpath_counters.table);
    size_t at = commpath_counter_hash(handle) & table->mask;
    commpath_counter_t *counter = COMMPATH_LOAD(shared, table->slots[at]);

    return OPAL_LIKELY(NULL != counter && COMMPATH_LOAD(shared, counter->handle) == handle
                       && counter->owner == owner)
               ? counter
               : NULL;
}

static inline void commpath_count_as(bool shared, commpath_count_t *count, int64_t bytes,
                                     int64_t messages)
{
    if (shared) {
        __atomic_fetch_add(&count->bytes, bytes, __ATOMIC_RELAXED);
        __atomic_fetch_add(&count->messages, messages, __ATOMIC_RELAXED);
    } else {
        count->bytes += bytes;
        count->messages += messages;
    }
}

/* Defines `wrapper` and its twin for threads, from the inline wrapper_as(shared, ...). */
#define COMMPATH_WRAPPERS(wrapper, parameters, ...) \
    static int wrapper parameters                   \
    {                                               \
        return wrapper##_as(false, __VA_ARGS__);    \
    }                                               \
    static int wrapper##_shared parameters          \
    {                                               \
        return wrapper##_as(true, __VA_ARGS__);     \
    }

#define COMMPATH_BEST_OF(wrapper) (commpath_counters.threaded ? wrapper##_shared : (wrapper))

static inline void commpath_count(commpath_count_t *count, int64_t bytes, int64_t messages)
{
    commpath_count_as(OPAL_UNLIKELY(commpath_counters.threaded), count, bytes, messages);
}

#endif
