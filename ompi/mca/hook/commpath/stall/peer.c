#include "ompi/mca/hook/commpath/stall/peer.h"

#include <arpa/inet.h>
#include <string.h>

#include "ompi/mca/hook/commpath/job.h"
#include "opal/mca/common/commpath/host/interfaces.h"
#include "opal/mca/common/commpath/host/routes.h"

/* How far apart any stack keeps an address and its port. */
#define NEARBY 48

enum { ABSENT, HAS_ADDRESS, HAS_PORT_TOO };

/* Every stack has a format of its own, but all hold addresses and ports in network order. */
static int search(commpath_buffer_t advert, commpath_ip_t wanted)
{
    const char *end = advert.items + advert.count;
    const char *at = 0 == advert.count ? NULL
                                       : memmem(advert.items, (size_t) advert.count, wanted.bytes,
                                                commpath_ip_size(wanted));
    uint16_t port = htons((uint16_t) wanted.port);

    if (NULL == at) {
        return ABSENT;
    }
    const char *from = at - COMMPATH_MIN(at - advert.items, NEARBY);
    return NULL
                   == memmem(from, (size_t) (COMMPATH_MIN(end - at, NEARBY) + (at - from)), &port,
                             sizeof(port))
               ? HAS_ADDRESS
               : HAS_PORT_TOO;
}

static int search_rank(commpath_advertisers_t advertisers, int rank, commpath_ip_t wanted)
{
    commpath_pool_t scratch = {0};
    int best = ABSENT;

    COMMPATH_EACH (component, advertisers) {
        int found = search(commpath_advert_of(&scratch, *component, commpath_name_of(rank), false),
                           wanted);
        best = COMMPATH_MAX(best, found);
    }
    commpath_pool_free(&scratch);
    return best;
}

bool commpath_trial_of(commpath_pool_t *pool, commpath_advertisers_t advertisers,
                       const commpath_stuck_t *stuck, commpath_trial_t *trial)
{
    int peer = -1;
    int holders = 0;

    for (int rank = 0; rank < commpath_job_size(); rank++) {
        int found = rank == commpath_my_rank() ? ABSENT
                                               : search_rank(advertisers, rank, stuck->remote);
        peer = ABSENT == found ? peer : rank;
        holders = HAS_PORT_TOO == found ? 1 : holders + found;
        if (HAS_PORT_TOO == found) {
            break;
        }
    }
    /* The far end of a connection that we accepted has a port that nobody advertised. */
    if (0 == holders
        || (COMMPATH_NO_ANSWER == stuck->outcome
            && HAS_PORT_TOO != search_rank(advertisers, peer, stuck->remote))) {
        return false;
    }
    *trial = (commpath_trial_t){
        .from = commpath_my_rank(),
        .to = 1 == holders ? peer : -1,
        .to_host = commpath_host_name_of(pool, commpath_name_of(peer)),
        .device = commpath_or(commpath_interface_with(pool, stuck->local),
                              commpath_route_find(pool, stuck->local, stuck->remote).egress),
        .local_address = commpath_ip_text(pool, stuck->local),
        .remote_address = commpath_ip_text(pool, stuck->remote),
        .remote_port = stuck->remote.port,
        .outcome = stuck->outcome,
        .latency = -1,
        .speed = -1,
    };
    return true;
}
