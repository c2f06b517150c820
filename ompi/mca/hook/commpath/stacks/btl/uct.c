/* btl/uct: a module for each of UCX's memory domains, which are RDMA devices. */
#include <string.h>

#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "opal/mca/btl/base/base.h"
#include "opal/mca/common/commpath/host/rdma.h"

static int position_of(const mca_btl_base_module_t *btl)
{
    mca_btl_base_selected_module_t *item;
    int position = 0;

    OPAL_LIST_FOREACH (item, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t) {
        if (item->btl_module == btl) {
            break;
        }
        position += item->btl_component == btl->btl_component;
    }
    return position;
}

/* Our advert is a count, then a record for each module: its size, its domain's name, and more. */
static void identify(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_module_t *module)
{
    commpath_buffer_t advert = commpath_advert_of(pool, &btl->btl_component->btl_version,
                                                  commpath_name_of(commpath_my_rank()), false);
    size_t at = sizeof(int32_t);
    uint32_t size;

    for (int left = position_of(btl); at + sizeof(size) < (size_t) advert.count;
         left--, at += size) {
        if (0 == left) {
            module->domain = advert.items + at + sizeof(size);
            module->device = commpath_or(commpath_rdma_port_of(pool, module->domain, NULL),
                                         module->domain);
            return;
        }
        memcpy(&size, advert.items + at, sizeof(size));
    }
}

const commpath_btl_t commpath_btl_uct = {"uct", .identify = identify};
