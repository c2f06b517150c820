#include "ompi/mca/hook/commpath/stacks/stack.h"

#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/pml/base/base.h"

static const commpath_stack_t *const stacks[] = {
    &commpath_stack_ob1,
    &commpath_stack_ucx,
    &commpath_stack_cm,
};

const char *commpath_pml_name(void)
{
    return mca_pml_base_selected_component.pmlm_version.mca_component_name;
}

commpath_sighting_t commpath_sight(commpath_tally_t *tally, opal_process_name_t peer, int state)
{
    commpath_sighting_t sighting = commpath_sighting_make(commpath_my_rank(),
                                                          commpath_rank_of(peer), state);

    if (sighting.flow.to < 0) {
        commpath_outsider_t outsider = {peer.jobid, (int) peer.vpid,
                                        commpath_host_name_of(tally->pool, peer)};
        sighting.outsider = commpath_tally_outsider(tally, &outsider);
    } else if (tally->per_host) {
        sighting.node = commpath_node_of(peer);
    }
    return sighting;
}

commpath_sighting_t commpath_sight_used(commpath_tally_t *tally, opal_process_name_t peer,
                                        commpath_count_t sent)
{
    commpath_sighting_t sighting = commpath_sight(tally, peer, COMMPATH_USED);

    sighting.flow.bytes = sent.bytes;
    sighting.flow.messages = sent.messages;
    return sighting;
}

void commpath_answer_none(commpath_tally_t *tally, int peer, int state, const char *reason)
{
    commpath_lane_t lane = commpath_blank_lane;

    lane.note = reason;
    commpath_tally_add(tally, &lane, commpath_sight(tally, commpath_name_of(peer), state));
}

static void describe_nothing(commpath_pool_t *pool, commpath_profile_t *profile,
                             commpath_listener_t *listener)
{
    (void) pool, (void) profile, (void) listener;
}

static void ask_nothing(commpath_tally_t *tally, const commpath_target_t *target, bool same_host)
{
    (void) same_host;
    commpath_answer_none(tally, target->rank, COMMPATH_UNKNOWN,
                         "commpath cannot look inside this PML");
}

static void add_total(commpath_tally_t *tally, opal_process_name_t peer, commpath_count_t sent)
{
    commpath_lane_t lane = commpath_blank_lane;

    lane.role = COMMPATH_ALL_LANES;
    commpath_tally_add(tally, &lane, commpath_sight_used(tally, peer, sent));
}

const commpath_stack_t *commpath_stack_in_use(void)
{
    static const commpath_stack_t opaque = {NULL, describe_nothing, ask_nothing, add_total};

    for (int i = 0; i < COMMPATH_COUNT(stacks); i++) {
        if (commpath_same(stacks[i]->pml, commpath_pml_name())) {
            return stacks[i];
        }
    }
    return &opaque;
}
