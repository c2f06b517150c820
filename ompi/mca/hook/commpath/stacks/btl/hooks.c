/*
 * Wraps each module's sending functions to count, and its add_procs to learn which peer an
 * endpoint stands for. Wrappers re-enter and run on many threads, so they hold no lock.
 */
#include "ompi_config.h"

#include "ompi/mca/bml/bml.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "ompi/mca/hook/commpath/stacks/counters.h"
#include "ompi/proc/proc.h"
#include "opal/mca/btl/base/base.h"

typedef struct mca_btl_base_endpoint_t endpoint_t;
typedef struct mca_btl_base_registration_handle_t handle_t;

/* A module's own functions. */
typedef struct {
    mca_btl_base_module_t *btl;
    mca_btl_base_module_add_procs_fn_t add_procs;
    mca_btl_base_module_del_procs_fn_t del_procs;
    mca_btl_base_module_send_fn_t send;
    mca_btl_base_module_sendi_fn_t sendi;
    mca_btl_base_module_put_fn_t put;
    mca_btl_base_module_get_fn_t get;
    mca_btl_base_module_atomic_op64_fn_t atomic_op;
    mca_btl_base_module_atomic_fop64_fn_t atomic_fop;
    mca_btl_base_module_atomic_cswap64_fn_t atomic_cswap;
    commpath_counter_t stray; /* for endpoints that we never saw made */
} hooks_t;

static COMMPATH_LIST(hooks_t) modules;

static hooks_t *hooks_of(const mca_btl_base_module_t *btl)
{
    hooks_t *hooks = modules.items;

    while (hooks->btl != btl) {
        hooks++;
    }
    return hooks;
}

static inline commpath_counter_t *counter_for(mca_btl_base_module_t *btl, endpoint_t *endpoint)
{
    commpath_counter_t *counter = commpath_counter_find(btl, endpoint);
    return OPAL_LIKELY(NULL != counter) ? counter : &hooks_of(btl)->stray;
}

static inline const hooks_t *real(const commpath_counter_t *counter)
{
    return counter->hooks;
}

/* To be taken before the send, which may free the descriptor. */
static inline int64_t size_of(const mca_btl_base_descriptor_t *descriptor)
{
    const mca_btl_base_segment_t *segment = descriptor->des_segments;
    uint64_t bytes = segment->seg_len;

    for (size_t left = descriptor->des_segment_count; OPAL_UNLIKELY(left > 1); left--) {
        bytes += (++segment)->seg_len;
    }
    return (int64_t) bytes;
}

static inline bool was_sent(int result)
{
    return OPAL_LIKELY(result >= 0) || OPAL_ERR_RESOURCE_BUSY == result;
}

static __attribute__((noinline)) int counted_send_slowly(mca_btl_base_module_t *btl,
                                                         endpoint_t *endpoint,
                                                         mca_btl_base_descriptor_t *descriptor,
                                                         mca_btl_base_tag_t tag)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    int64_t bytes = size_of(descriptor);
    int result = real(counter)->send(btl, endpoint, descriptor, tag);

    if (was_sent(result)) {
        commpath_count(&counter->sent, bytes, 1);
    }
    return result;
}

static inline int counted_send_as(bool shared, mca_btl_base_module_t *btl, endpoint_t *endpoint,
                                  mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag)
{
    commpath_counter_t *counter = commpath_counter_guess(shared, btl, endpoint);

    if (NULL == counter) {
        return counted_send_slowly(btl, endpoint, descriptor, tag);
    }
    int64_t bytes = size_of(descriptor);
    int result = real(counter)->send(btl, endpoint, descriptor, tag);
    if (was_sent(result)) {
        commpath_count_as(shared, &counter->sent, bytes, 1);
    }
    return result;
}

COMMPATH_WRAPPERS(counted_send,
                  (mca_btl_base_module_t * btl, endpoint_t *endpoint,
                   mca_btl_base_descriptor_t *descriptor, mca_btl_base_tag_t tag),
                  btl, endpoint, descriptor, tag)

/* What sendi declines comes back through send. */
static __attribute__((noinline)) int
counted_sendi_slowly(mca_btl_base_module_t *btl, endpoint_t *endpoint,
                     struct opal_convertor_t *convertor, void *header, size_t header_size,
                     size_t payload_size, uint8_t order, uint32_t flags, mca_btl_base_tag_t tag,
                     mca_btl_base_descriptor_t **descriptor)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    int result = real(counter)->sendi(btl, endpoint, convertor, header, header_size, payload_size,
                                      order, flags, tag, descriptor);

    if (OPAL_LIKELY(OPAL_SUCCESS == result)) {
        commpath_count(&counter->sent, (int64_t) (header_size + payload_size), 1);
    }
    return result;
}

static inline int counted_sendi_as(bool shared, mca_btl_base_module_t *btl, endpoint_t *endpoint,
                                   struct opal_convertor_t *convertor, void *header,
                                   size_t header_size, size_t payload_size, uint8_t order,
                                   uint32_t flags, mca_btl_base_tag_t tag,
                                   mca_btl_base_descriptor_t **descriptor)
{
    commpath_counter_t *counter = commpath_counter_guess(shared, btl, endpoint);

    if (NULL == counter) {
        return counted_sendi_slowly(btl, endpoint, convertor, header, header_size, payload_size,
                                    order, flags, tag, descriptor);
    }
    int64_t bytes = (int64_t) (header_size + payload_size);
    int result = real(counter)->sendi(btl, endpoint, convertor, header, header_size, payload_size,
                                      order, flags, tag, descriptor);
    if (OPAL_LIKELY(OPAL_SUCCESS == result)) {
        commpath_count_as(shared, &counter->sent, bytes, 1);
    }
    return result;
}

COMMPATH_WRAPPERS(counted_sendi,
                  (mca_btl_base_module_t * btl, endpoint_t *endpoint,
                   struct opal_convertor_t *convertor, void *header, size_t header_size,
                   size_t payload_size, uint8_t order, uint32_t flags, mca_btl_base_tag_t tag,
                   mca_btl_base_descriptor_t **descriptor),
                  btl, endpoint, convertor, header, header_size, payload_size, order, flags, tag,
                  descriptor)

/* Counts a transfer that was accepted, and passes its result on. */
static inline int note(commpath_count_t *count, size_t size, int result)
{
    if (OPAL_LIKELY(result >= 0)) {
        commpath_count(count, (int64_t) size, 1);
    }
    return result;
}

static int counted_put(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local,
                       uint64_t remote, handle_t *local_handle, handle_t *remote_handle,
                       size_t size, int flags, int order, mca_btl_base_rdma_completion_fn_t done,
                       void *context, void *data)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    return note(&counter->sent, size,
                real(counter)->put(btl, endpoint, local, remote, local_handle, remote_handle, size,
                                   flags, order, done, context, data));
}

static int counted_get(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local,
                       uint64_t remote, handle_t *local_handle, handle_t *remote_handle,
                       size_t size, int flags, int order, mca_btl_base_rdma_completion_fn_t done,
                       void *context, void *data)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    return note(&counter->fetched, size,
                real(counter)->get(btl, endpoint, local, remote, local_handle, remote_handle, size,
                                   flags, order, done, context, data));
}

static size_t operand_size(int flags)
{
    return 0 != (flags & MCA_BTL_ATOMIC_FLAG_32BIT) ? sizeof(uint32_t) : sizeof(uint64_t);
}

static int counted_atomic_op(mca_btl_base_module_t *btl, endpoint_t *endpoint, uint64_t remote,
                             handle_t *remote_handle, mca_btl_base_atomic_op_t op, uint64_t operand,
                             int flags, int order, mca_btl_base_rdma_completion_fn_t done,
                             void *context, void *data)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    return note(&counter->sent, operand_size(flags),
                real(counter)->atomic_op(btl, endpoint, remote, remote_handle, op, operand, flags,
                                         order, done, context, data));
}

static int counted_atomic_fop(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local,
                              uint64_t remote, handle_t *local_handle, handle_t *remote_handle,
                              mca_btl_base_atomic_op_t op, uint64_t operand, int flags, int order,
                              mca_btl_base_rdma_completion_fn_t done, void *context, void *data)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    return note(&counter->sent, operand_size(flags),
                real(counter)->atomic_fop(btl, endpoint, local, remote, local_handle, remote_handle,
                                          op, operand, flags, order, done, context, data));
}

static int counted_atomic_cswap(mca_btl_base_module_t *btl, endpoint_t *endpoint, void *local,
                                uint64_t remote, handle_t *local_handle, handle_t *remote_handle,
                                uint64_t compare, uint64_t value, int flags, int order,
                                mca_btl_base_rdma_completion_fn_t done, void *context, void *data)
{
    commpath_counter_t *counter = counter_for(btl, endpoint);
    return note(&counter->sent, operand_size(flags),
                real(counter)->atomic_cswap(btl, endpoint, local, remote, local_handle,
                                            remote_handle, compare, value, flags, order, done,
                                            context, data));
}

/* An empty slot steers the protocol, and must stay empty. */
#define WRAP_IN(hooks, name, wrapper)                                                \
    if (NULL != (hooks)->btl->btl_##name && (wrapper) != (hooks)->btl->btl_##name) { \
        (hooks)->name = (hooks)->btl->btl_##name;                                    \
        (hooks)->btl->btl_##name = (wrapper);                                        \
    }
#define UNWRAP_FROM(hooks, name, wrapper)         \
    if ((wrapper) == (hooks)->btl->btl_##name) {  \
        (hooks)->btl->btl_##name = (hooks)->name; \
    }
#define WRAP(hooks, name) WRAP_IN(hooks, name, counted_##name)
#define UNWRAP(hooks, name) UNWRAP_FROM(hooks, name, counted_##name)

static int counted_add_procs(mca_btl_base_module_t *btl, size_t count, opal_proc_t **procs,
                             endpoint_t **endpoints, struct opal_bitmap_t *reachable)
{
    hooks_t *hooks = hooks_of(btl);
    int result = hooks->add_procs(btl, count, procs, endpoints, reachable);

    for (size_t i = 0; OPAL_SUCCESS == result && i < count; i++) {
        if (NULL != endpoints[i]) {
            commpath_counter_add(btl, endpoints[i], procs[i]->proc_name, hooks);
        }
    }
    /* Shared memory may change its mind about these when it meets a new peer. */
    WRAP(hooks, put)
    WRAP(hooks, get)
    return result;
}

static int counted_del_procs(mca_btl_base_module_t *btl, size_t count, opal_proc_t **procs,
                             endpoint_t **endpoints)
{
    for (size_t i = 0; i < count; i++) {
        commpath_counter_t *counter = commpath_counter_find(btl, endpoints[i]);
        if (NULL != counter) {
            commpath_counter_retire(counter);
        }
    }
    return hooks_of(btl)->del_procs(btl, count, procs, endpoints);
}

static void add_counters(const ompi_proc_t *proc, const mca_bml_base_btl_array_t *array)
{
    for (const mca_bml_base_btl_t *entry = array->bml_btls;
         entry < array->bml_btls + array->arr_size; entry++) {
        commpath_counter_add(entry->btl, entry->btl_endpoint, proc->super.proc_name,
                             hooks_of(entry->btl));
    }
}

static void add_known_peers(void)
{
    ompi_proc_t *proc;

    OPAL_LIST_FOREACH (proc, &ompi_proc_list, ompi_proc_t) {
        const mca_bml_base_endpoint_t *peer = proc->proc_endpoints[OMPI_PROC_ENDPOINT_TAG_BML];
        if (NULL != peer) {
            add_counters(proc, &peer->btl_send);
            add_counters(proc, &peer->btl_rdma);
        }
    }
}

void commpath_btl_hook(void)
{
    mca_btl_base_selected_module_t *item;

    if (modules.count > 0 || !commpath_btl_any_open()) {
        return;
    }

    OPAL_LIST_FOREACH (item, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t) {
        if (!COMMPATH_ADD(&commpath_counters.pool, modules, (hooks_t){.btl = item->btl_module})) {
            commpath_counters.lost = true;
            modules.count = 0;
            return;
        }
        if (0 != (item->btl_module->btl_flags & MCA_BTL_FLAGS_BTL_PROGRESS_THREAD_ENABLED)) {
            commpath_counters.threaded = true;
        }
    }
    add_known_peers();
    COMMPATH_EACH (hooks, modules) {
        hooks->stray.hooks = hooks;
        WRAP(hooks, add_procs)
        WRAP(hooks, del_procs)
        WRAP_IN(hooks, send, COMMPATH_BEST_OF(counted_send))
        WRAP_IN(hooks, sendi, COMMPATH_BEST_OF(counted_sendi))
        WRAP(hooks, put)
        WRAP(hooks, get)
        WRAP(hooks, atomic_op)
        WRAP(hooks, atomic_fop)
        WRAP(hooks, atomic_cswap)
    }
}

void commpath_btl_unhook(void)
{
    COMMPATH_EACH (hooks, modules) {
        UNWRAP(hooks, add_procs)
        UNWRAP(hooks, del_procs)
        UNWRAP_FROM(hooks, send, COMMPATH_BEST_OF(counted_send))
        UNWRAP_FROM(hooks, sendi, COMMPATH_BEST_OF(counted_sendi))
        UNWRAP(hooks, put)
        UNWRAP(hooks, get)
        UNWRAP(hooks, atomic_op)
        UNWRAP(hooks, atomic_fop)
        UNWRAP(hooks, atomic_cswap)
        commpath_counters.lost |= hooks->stray.sent.messages + hooks->stray.fetched.messages > 0;
    }
    modules.items = NULL;
    modules.count = modules.capacity = 0;
}
