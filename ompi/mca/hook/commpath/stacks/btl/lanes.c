/* The BTLs that the BML chose for a peer, with what each carried. */
#include "ompi_config.h"

#include "ompi/mca/bml/base/base.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"

mca_bml_base_endpoint_t *commpath_btl_choice(opal_process_name_t name)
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

static void add_counts(commpath_peer_t peer, const mca_btl_base_module_t *btl,
                       commpath_sighting_t *sighting)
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

void commpath_btl_add_lanes(commpath_tally_t *tally, commpath_openings_t openings,
                            commpath_peer_t peer, bool carry_messages)
{
    mca_bml_base_endpoint_t *choice = commpath_btl_choice(peer.name);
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
        if (!carry_messages || 0 == lane.module.send) {
            lane.role = COMMPATH_ONE_SIDED;
        }
        if ((NULL != endpoint && carry_messages)
            || sighting.flow.messages + sighting.fetched_messages > 0) {
            commpath_tally_add(tally, &lane, sighting);
        }
    }
    commpath_pool_end_scratch(&scratch, tally->pool);
}
