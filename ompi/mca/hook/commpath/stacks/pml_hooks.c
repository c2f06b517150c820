#include "ompi/mca/hook/commpath/stacks/pml_hooks.h"

#include "ompi/communicator/communicator.h"
#include "ompi/datatype/ompi_datatype.h"
#include "ompi/mca/hook/commpath/compat/guard.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/pml/pml.h"

/* Counters of peers are owned by `real`, and those of persistent requests by `real_start`. */
static mca_pml_base_module_t real;
static ompi_request_start_fn_t real_start;

static __attribute__((noinline)) commpath_counter_t *first_sight(ompi_group_t *group, int rank,
                                                                 void *handle)
{
    static commpath_counter_t spare;
    commpath_counter_t *counter = commpath_counter_add(&real, handle,
                                                       ompi_group_get_proc_name(group, rank), NULL);

    return NULL == counter ? &spare : counter;
}

/* A group holds a peer as a proc or as a placeholder for one. Either is as good a key. */
static inline void *handle_of(ompi_communicator_t *comm, int rank)
{
    ompi_group_t *group = comm->c_remote_group;

    return OMPI_GROUP_SPARSE ? ompi_group_get_proc_ptr_raw(group, rank)
                             : group->grp_proc_pointers[rank];
}

static inline commpath_counter_t *counter_for(ompi_communicator_t *comm, int rank)
{
    void *handle = handle_of(comm, rank);
    commpath_counter_t *counter = commpath_counter_find(&real, handle);

    return OPAL_LIKELY(NULL != counter) ? counter : first_sight(comm->c_remote_group, rank, handle);
}

static inline int64_t size_of(size_t count, const ompi_datatype_t *type)
{
    return (int64_t) (count * type->super.size);
}

static __attribute__((noinline)) int counted_send_slowly(const void *buffer, size_t count,
                                                         ompi_datatype_t *type, int rank, int tag,
                                                         mca_pml_base_send_mode_t mode,
                                                         ompi_communicator_t *comm)
{
    commpath_count(&counter_for(comm, rank)->sent, size_of(count, type), 1);
    return real.pml_send(buffer, count, type, rank, tag, mode, comm);
}

static inline int counted_send_as(bool shared, const void *buffer, size_t count,
                                  ompi_datatype_t *type, int rank, int tag,
                                  mca_pml_base_send_mode_t mode, ompi_communicator_t *comm)
{
    commpath_counter_t *counter = commpath_counter_guess(shared, &real, handle_of(comm, rank));

    if (NULL == counter) {
        return counted_send_slowly(buffer, count, type, rank, tag, mode, comm);
    }
    commpath_count_as(shared, &counter->sent, size_of(count, type), 1);
    return real.pml_send(buffer, count, type, rank, tag, mode, comm);
}

COMMPATH_WRAPPERS(counted_send,
                  (const void *buffer, size_t count, ompi_datatype_t *type, int rank, int tag,
                   mca_pml_base_send_mode_t mode, ompi_communicator_t *comm),
                  buffer, count, type, rank, tag, mode, comm)

static __attribute__((noinline)) int counted_isend_slowly(const void *buffer, size_t count,
                                                          ompi_datatype_t *type, int rank, int tag,
                                                          mca_pml_base_send_mode_t mode,
                                                          ompi_communicator_t *comm,
                                                          ompi_request_t **request)
{
    commpath_count(&counter_for(comm, rank)->sent, size_of(count, type), 1);
    return real.pml_isend(buffer, count, type, rank, tag, mode, comm, request);
}

static inline int counted_isend_as(bool shared, const void *buffer, size_t count,
                                   ompi_datatype_t *type, int rank, int tag,
                                   mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                                   ompi_request_t **request)
{
    commpath_counter_t *counter = commpath_counter_guess(shared, &real, handle_of(comm, rank));

    if (NULL == counter) {
        return counted_isend_slowly(buffer, count, type, rank, tag, mode, comm, request);
    }
    commpath_count_as(shared, &counter->sent, size_of(count, type), 1);
    return real.pml_isend(buffer, count, type, rank, tag, mode, comm, request);
}

COMMPATH_WRAPPERS(counted_isend,
                  (const void *buffer, size_t count, ompi_datatype_t *type, int rank, int tag,
                   mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                   ompi_request_t **request),
                  buffer, count, type, rank, tag, mode, comm, request)

static int counted_start(size_t count, ompi_request_t **requests);

/* Requests are recycled with our function still in them, so a receive is marked as no send. */
static void mark(ompi_request_t *request, commpath_counter_t *peer, int64_t size)
{
    commpath_counter_t *note = commpath_counter_add(&real_start, request, (opal_process_name_t){0},
                                                    NULL);

    if (NULL != note) {
        note->hooks = peer;
        note->size = size;
    }
    if (NULL != peer && real_start == request->req_start) {
        request->req_start = counted_start;
    }
}

static int counted_start(size_t count, ompi_request_t **requests)
{
    int result = OMPI_SUCCESS;

    for (size_t i = 0; OMPI_SUCCESS == result && i < count; i++) {
        ompi_request_t *given = requests[i];
        const commpath_counter_t *note = NULL == commpath_counters.table
                                             ? NULL
                                             : commpath_counter_find(&real_start, given);
        commpath_counter_t *peer = NULL == note ? NULL : note->hooks;
        int64_t size = NULL == note ? 0 : note->size;
        result = real_start(1, &requests[i]);
        if (OMPI_SUCCESS == result && NULL != peer) {
            commpath_count(&peer->sent, size, 1);
        }
        if (requests[i] != given && NULL != peer) {
            mark(requests[i], peer, size); /* pml/cm replaces one that is still busy */
        }
    }
    return result;
}

static int counted_isend_init(const void *buffer, size_t count, ompi_datatype_t *type, int rank,
                              int tag, mca_pml_base_send_mode_t mode, ompi_communicator_t *comm,
                              ompi_request_t **request)
{
    int result = real.pml_isend_init(buffer, count, type, rank, tag, mode, comm, request);

    if (OMPI_SUCCESS == result) {
        /* Every request of a PML starts by the same function. */
        __atomic_compare_exchange_n(&real_start, &(ompi_request_start_fn_t){NULL},
                                    (*request)->req_start, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST);
        mark(*request, counter_for(comm, rank), size_of(count, type));
    }
    return result;
}

static int counted_irecv_init(void *buffer, size_t count, ompi_datatype_t *type, int rank, int tag,
                              ompi_communicator_t *comm, ompi_request_t **request)
{
    int result = real.pml_irecv_init(buffer, count, type, rank, tag, comm, request);

    if (OMPI_SUCCESS == result && counted_start == (*request)->req_start) {
        mark(*request, NULL, 0);
    }
    return result;
}

static int counted_del_procs(ompi_proc_t **procs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        commpath_counter_t *counter = commpath_counter_find(&real, procs[i]);
        if (NULL != counter) {
            commpath_counter_retire(counter);
        }
    }
    return real.pml_del_procs(procs, count);
}

void commpath_pml_hook(void)
{
    /* A build that calls its one PML directly never reads the table. */
    if (MCA_ompi_pml_DIRECT_CALL || !commpath_guard_check_messages()) {
        commpath_counters.lost = true;
        return;
    }
    real = mca_pml;
    real_start = NULL;
    mca_pml.pml_send = COMMPATH_BEST_OF(counted_send);
    mca_pml.pml_isend = COMMPATH_BEST_OF(counted_isend);
    mca_pml.pml_isend_init = counted_isend_init;
    mca_pml.pml_irecv_init = counted_irecv_init;
    mca_pml.pml_del_procs = counted_del_procs;
}

void commpath_pml_unhook(void)
{
    if (counted_isend_init == mca_pml.pml_isend_init) {
        mca_pml = real;
    }
}

commpath_count_t commpath_pml_sent_to(commpath_peer_t peer)
{
    commpath_count_t sum = {0};

    for (int i = 0; i < peer.count; i++) {
        if (&real == peer.counters[i]->owner) {
            sum.bytes += peer.counters[i]->sent.bytes;
            sum.messages += peer.counters[i]->sent.messages;
        }
    }
    return sum;
}
