#include "ompi/mca/hook/commpath/stacks/counting.h"

#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "ompi/mca/hook/commpath/stacks/bypass.h"
#include "ompi/mca/hook/commpath/stacks/pml_hooks.h"

void commpath_counting_start(const commpath_stack_t *stack)
{
    if (!commpath_counters_start()) {
        return;
    }
    commpath_btl_hook();
    commpath_bypass_watch();
    if (NULL != stack->add_peer) {
        commpath_pml_hook();
    }
}

static void add_peer(const commpath_stack_t *stack, commpath_tally_t *tally,
                     commpath_openings_t btls, commpath_peer_t peer)
{
    commpath_count_t by_pml = commpath_pml_sent_to(peer);
    int64_t by_btls = -by_pml.messages;

    for (int i = 0; i < peer.count; i++) {
        by_btls += peer.counters[i]->sent.messages + peer.counters[i]->fetched.messages;
    }
    if (by_pml.messages > 0) {
        stack->add_peer(tally, peer.name, by_pml);
    }
    if (by_btls > 0) {
        commpath_btl_add_lanes(tally, btls, peer, NULL == stack->add_peer);
    }
}

bool commpath_counting_stop(const commpath_stack_t *stack, commpath_tally_t *tally)
{
    commpath_openings_t btls = commpath_btl_list(tally->pool);

    tally->traffic.bypass = commpath_bypass_list(tally->pool);
    commpath_bypass_unwatch();
    commpath_pml_unhook();
    commpath_btl_unhook();
    commpath_counters_sort();
    for (int first = 0; first < commpath_counters.all.count;) {
        commpath_counter_t **counters = commpath_counters.all.items + first;
        commpath_peer_t peer = {counters[0]->peer, counters, 0};
        for (; first < commpath_counters.all.count
               && commpath_same_name(counters[peer.count]->peer, peer.name);
             first++) {
            peer.count++;
        }
        add_peer(stack, tally, btls, peer);
    }
    bool whole = !commpath_counters.lost;
    commpath_counters_free();
    return whole;
}
