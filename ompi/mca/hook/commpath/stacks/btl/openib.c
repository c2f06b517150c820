/* btl/openib, up to Open MPI 4.1: a module for each RDMA port. */
#include <string.h>

#include "ompi/mca/hook/commpath/stacks/btl/btl.h"

/* The variable ends in "mlx4_0:PORT:LID". */
static void identify(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_module_t *module)
{
    const char *suffix = commpath_btl_bandwidth_suffix(btl);
    const char *lid = NULL == suffix ? NULL : strrchr(suffix, ':');

    if (NULL != lid) {
        module->device = commpath_strndup(pool, suffix, (size_t) (lid - suffix));
    }
}

const commpath_btl_t commpath_btl_openib = {"openib", .identify = identify};
