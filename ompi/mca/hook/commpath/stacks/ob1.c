/* pml/ob1, whose paths are the BTLs that the BML chose for each peer. */
#include "ompi_config.h"

#include "ompi/mca/bml/base/base.h"
#include "ompi/mca/hook/commpath/describe/variables.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "ompi/mca/hook/commpath/stacks/counters.h"

static void describe(commpath_pool_t *pool, commpath_profile_t *profile,
                     commpath_listener_t *listener)
{
    commpath_openings_t openings = commpath_btl_list(pool);

    COMMPATH_EACH (opened, openings) {
        COMMPATH_ADD(pool, profile->modules, opened->module);
        if (NULL != opened->kind->describe) {
            opened->kind->describe(pool, opened->btl, profile, listener);
        }
    }
}

/* Only looks: the BML's own accessor would create the endpoint. */
static mca_bml_base_endpoint_t *peek(opal_process_name_t name)
{
    ompi_proc_t *proc = (ompi_proc_t *) ompi_proc_lookup(name);
    return NULL == proc ? NULL : proc->proc_endpoints[OMPI_PROC_ENDPOINT_TAG_BML];
}

static int millionths(const mca_bml_base_btl_t *entry)
{
    return NULL == entry
               ? -1
               : COMMPATH_MIN((int) (entry->btl_weight * COMMPATH_WHOLE + 0.5), COMMPATH_WHOLE);
}

/* Fills in how the BML uses the module for this peer, and returns their endpoint; or NULL. */
static struct mca_btl_base_endpoint_t *
read_choice(mca_bml_base_endpoint_t *peer, mca_btl_base_module_t *btl, commpath_lane_t *lane)
{
    const mca_bml_base_btl_t *send = NULL == peer
                                         ? NULL
                                         : mca_bml_base_btl_array_find(&peer->btl_send, btl);
    const mca_bml_base_btl_t *rdma = NULL == peer
                                         ? NULL
                                         : mca_bml_base_btl_array_find(&peer->btl_rdma, btl);

    if (NULL == send && NULL == rdma) {
        return NULL;
    }
    lane->module.send = NULL != send;
    lane->eager = NULL != mca_bml_base_btl_array_find(&peer->btl_eager, btl);
    lane->rdma = NULL != rdma;
    lane->weight = millionths(send);
    lane->rdma_weight = millionths(rdma);
    return NULL == send ? rdma->btl_endpoint : send->btl_endpoint;
}

/* A peer, with the counters that it has. */
typedef struct {
    opal_process_name_t name;
    commpath_counter_t **counters;
    int count;
} peer_t;

static void add_counts(peer_t peer, const mca_btl_base_module_t *btl, commpath_sighting_t *sighting)
{
    for (int i = 0; i < peer.count; i++) {
        const commpath_counter_t *counter = peer.counters[i];
        if (counter->owner == btl) {
            sighting->flow.bytes += counter->sent.bytes;
            sighting->flow.messages += counter->sent.messages;
            sighting->fetched_bytes += counter->fetched.bytes;
            sighting->fetched_messages += counter->fetched.messages;
        }
    }
}

static void add_lanes(commpath_tally_t *tally, commpath_openings_t openings, peer_t peer)
{
    mca_bml_base_endpoint_t *choice = peek(peer.name);
    commpath_sighting_t blank = commpath_sight(tally, peer.name, COMMPATH_PLANNED);
    commpath_pool_t scratch = {0};

    COMMPATH_EACH (opened, openings) {
        commpath_sighting_t sighting = blank;
        commpath_lane_t lane = commpath_blank_lane;
        lane.module = opened->module;
        const struct mca_btl_base_endpoint_t *endpoint = read_choice(choice, opened->btl, &lane);
        if (NULL != endpoint && NULL != opened->kind->inspect) {
            opened->kind->inspect(&scratch, opened->btl, endpoint, &lane, &sighting);
        }
        add_counts(peer, opened->btl, &sighting);
        if (sighting.flow.messages > 0) {
            sighting.flow.state = COMMPATH_USED;
        }
        if (NULL != endpoint || sighting.flow.messages + sighting.fetched_messages > 0) {
            commpath_tally_add(tally, &lane, sighting);
        }
    }
    commpath_pool_end_scratch(&scratch, tally->pool);
}

/* What the first send would do, less the complaint about a peer that the program may never need. */
static void choose_path(opal_process_name_t name)
{
    const mca_base_var_t *variable = commpath_variable_find("bml_r2_show_unreach_errors");
    bool unused = false;
    bool *complains = NULL == variable ? &unused : &variable->mbv_storage->boolval;
    bool setting = *complains;
    ompi_proc_t *proc = (ompi_proc_t *) ompi_proc_for_name(name);

    if (NULL != proc) {
        *complains = false;
        mca_bml_base_get_endpoint(proc);
        *complains = setting;
    }
}

/* How many of our network modules the target has a counterpart for, and how many it lacks. */
static int count_shared(commpath_openings_t openings, const commpath_target_t *target, int *lacking)
{
    int shared = 0;

    COMMPATH_EACH (opened, openings) {
        if (!commpath_is_on_host_only(opened->module.transport)) {
            ++*(commpath_strings_find(target->transports, opened->module.transport) < 0 ? lacking
                                                                                        : &shared);
        }
    }
    return shared;
}

static void ask(commpath_tally_t *tally, const commpath_target_t *target, bool same_host)
{
    commpath_openings_t openings = commpath_btl_list(tally->pool);
    peer_t peer = {.name = commpath_name_of(target->rank)};
    int lacking = 0;
    int shared = count_shared(openings, target, &lacking);

    if (!same_host && NULL == peek(peer.name) && shared > 0) {
        if (lacking > 0 && COMMPATH_MODEX_CAN_BLOCK) {
            commpath_answer_none(
                tally, target->rank, COMMPATH_UNKNOWN,
                "the peer lacks one of this rank's transports, so asking could hang");
            return;
        }
        choose_path(peer.name);
    }
    if (NULL != peek(peer.name)) {
        add_lanes(tally, openings, peer);
    } else {
        commpath_answer_none(
            tally, target->rank, COMMPATH_UNREACHABLE,
            "Open MPI has no transport between these ranks, and a message would abort the job");
    }
}

static void start_counting(void)
{
    if (commpath_counters_start()) {
        commpath_btl_hook();
    }
}

static bool stop_counting(commpath_tally_t *tally)
{
    commpath_openings_t openings = commpath_btl_list(tally->pool);

    commpath_btl_unhook();
    commpath_counters_sort();
    for (int first = 0; first < commpath_counters.all.count;) {
        commpath_counter_t **counters = commpath_counters.all.items + first;
        peer_t peer = {counters[0]->peer, counters, 0};
        int64_t messages = 0;
        for (; first < commpath_counters.all.count
               && commpath_same_name(counters[peer.count]->peer, peer.name);
             first++, peer.count++) {
            messages += counters[peer.count]->sent.messages
                        + counters[peer.count]->fetched.messages;
        }
        if (messages > 0) {
            add_lanes(tally, openings, peer);
        }
    }
    bool whole = !commpath_counters.lost;
    commpath_counters_free();
    return whole;
}

const commpath_stack_t commpath_stack_ob1 = {"ob1", describe, ask, start_counting, stop_counting};
