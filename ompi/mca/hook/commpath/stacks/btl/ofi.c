/* btl/ofi and btl/usnic, whose modules keep libfabric's description of their device. */
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "ompi/mca/hook/commpath/stacks/libfabric.h"

static void identify(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_module_t *module)
{
    commpath_libfabric_from_kept_info(pool, btl + 1, module);
}

const commpath_btl_t commpath_btl_ofi = {"ofi", .identify = identify};
const commpath_btl_t commpath_btl_usnic = {"usnic", .identify = identify};
