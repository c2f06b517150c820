/* pml/cm, which hands every message to one MTL, and so has one lane to every peer. */
#include "ompi_config.h"

#include <string.h>

#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/libfabric.h"
#include "ompi/mca/hook/commpath/stacks/stack.h"
#include "ompi/mca/mtl/base/base.h"
#include "opal/mca/common/commpath/host/rdma.h"
#include "opal/mca/common/commpath/host/routes.h"
#include "opal/mca/common/commpath/host/sysfs.h"

static commpath_module_t opened;
static commpath_ip_t own_address; /* only where the data leaves by an interface */

static commpath_buffer_t advert_of(commpath_pool_t *pool, opal_process_name_t name, bool fetch)
{
    return commpath_advert_of(pool, &ompi_mtl_base_selected_component->mtl_version, name, fetch);
}

static void identify_ofi(commpath_pool_t *pool)
{
    commpath_buffer_t name = advert_of(pool, commpath_name_of(commpath_my_rank()), false);

    commpath_libfabric_from_name(pool, ompi_mtl + 1, name, &opened);
    opened.transport = commpath_or(opened.provider, opened.transport);
    if (NULL == commpath_rdma_folder(pool, opened.device)) {
        own_address = commpath_libfabric_ip(name.items, (size_t) name.count);
    }
}

/* PSM2 does not say which adapter it took, but holds its device file open. */
static void identify_psm2(commpath_pool_t *pool)
{
    commpath_strings_t descriptors = commpath_read_folder(pool, "/proc/self/fd");

    COMMPATH_EACH (descriptor, descriptors) {
        const char *file = commpath_read_link(pool, "/proc/self/fd", *descriptor);
        if (NULL == opened.device && commpath_starts_with(file, "/dev/hfi1_")) {
            opened.device = commpath_rdma_port_of(pool, file + strlen("/dev/"), NULL);
        }
    }
}

static void describe(commpath_pool_t *pool, commpath_profile_t *profile,
                     commpath_listener_t *listener)
{
    (void) listener;
    profile->mtl = ompi_mtl_base_selected_component->mtl_version.mca_component_name;
    opened = commpath_blank_module;
    opened.transport = profile->mtl;
    own_address = (commpath_ip_t){0};
    if (commpath_same(profile->mtl, "ofi")) {
        identify_ofi(pool);
    } else if (commpath_same(profile->mtl, "psm2")) {
        identify_psm2(pool);
    }
    own_address.port = 0;
    COMMPATH_ADD(pool, profile->modules, opened);
}

static void add_lane(commpath_tally_t *tally, opal_process_name_t peer,
                     commpath_sighting_t sighting, bool fetch)
{
    commpath_lane_t lane = commpath_blank_lane;
    commpath_pool_t scratch = {0};
    commpath_buffer_t name = 0 == own_address.family ? (commpath_buffer_t){0}
                                                     : advert_of(&scratch, peer, fetch);
    commpath_ip_t remote = commpath_libfabric_ip(name.items, (size_t) name.count);

    lane.module = opened;
    lane.eager = 1;
    lane.local.address = commpath_ip_text(&scratch, own_address);
    lane.note = NULL == opened.device ? "this MTL does not say which device it uses" : NULL;
    if (0 != remote.family) {
        commpath_route_t route = commpath_route_find(&scratch, own_address, remote);
        lane.egress = route.egress;
        sighting.remote_address = commpath_ip_text(&scratch, remote);
        sighting.flow.remote_port = remote.port;
        if (route.unreachable && COMMPATH_USED != sighting.flow.state) {
            sighting.flow.state = COMMPATH_UNREACHABLE;
            lane.no_route = 1;
            lane.note = "the peer chose an address to which the kernel has no route";
        }
    }
    commpath_tally_add(tally, &lane, sighting);
    commpath_pool_end_scratch(&scratch, tally->pool);
}

static void ask(commpath_tally_t *tally, const commpath_target_t *target, bool same_host)
{
    opal_process_name_t peer = commpath_name_of(target->rank);

    add_lane(tally, peer, commpath_sight(tally, peer, COMMPATH_PLANNED), !same_host);
}

static void add_peer(commpath_tally_t *tally, opal_process_name_t peer, commpath_count_t sent)
{
    add_lane(tally, peer, commpath_sight_used(tally, peer, sent), false);
}

const commpath_stack_t commpath_stack_cm = {"cm", describe, ask, add_peer};
