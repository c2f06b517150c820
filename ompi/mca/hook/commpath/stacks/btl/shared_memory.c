/* btl/sm, which was called vader up to 4.1. */
#include "ompi/mca/hook/commpath/compat/runtime.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"

/* One peer that cannot do single copies takes them away from the whole module. */
static const char *single_copy(commpath_pool_t *pool, const mca_btl_base_module_t *btl)
{
    return NULL == btl->btl_get ? "none" : commpath_runtime_single_copy(pool);
}

static void describe(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_profile_t *profile, commpath_listener_t *listener)
{
    (void) listener;
    profile->single_copy = single_copy(pool, btl);
}

static void inspect(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                    const struct mca_btl_base_endpoint_t *endpoint, commpath_lane_t *lane,
                    commpath_sighting_t *sighting)
{
    (void) endpoint, (void) sighting;
    lane->single_copy = single_copy(pool, btl);
}

const commpath_btl_t commpath_btl_sm = {"sm", .describe = describe, .inspect = inspect};
const commpath_btl_t commpath_btl_vader = {"vader", .describe = describe, .inspect = inspect};
