#include "ompi/mca/hook/commpath/stacks/btl/btl.h"

#include <limits.h>
#include <string.h>

#include "ompi/mca/hook/commpath/describe/variables.h"
#include "opal/mca/btl/base/base.h"

static const commpath_btl_t *const kinds[] = {
    &commpath_btl_tcp, &commpath_btl_sm,    &commpath_btl_vader, &commpath_btl_openib,
    &commpath_btl_ofi, &commpath_btl_usnic, &commpath_btl_uct,
};

static const commpath_btl_t *kind_of(const char *name)
{
    static const commpath_btl_t generic = {0};

    for (int i = 0; i < COMMPATH_COUNT(kinds); i++) {
        if (commpath_same(kinds[i]->name, name)) {
            return kinds[i];
        }
    }
    return &generic;
}

const char *commpath_btl_bandwidth_suffix(const mca_btl_base_module_t *btl)
{
    static const char infix[] = "_bandwidth_";
    const char *name = commpath_variable_stored_at(&btl->btl_bandwidth);
    const char *found = NULL == name ? NULL : strstr(name, infix);

    return NULL == found ? NULL : found + strlen(infix);
}

static int clamp(uint32_t number)
{
    return (int) COMMPATH_MIN(number, (uint32_t) INT_MAX);
}

static commpath_module_t describe(const mca_btl_base_module_t *btl)
{
    return (commpath_module_t){
        .transport = btl->btl_component->btl_version.mca_component_name,
        .link = -1,
        .domain_number = -1,
        .exclusivity = clamp(btl->btl_exclusivity),
        .latency = clamp(btl->btl_latency),
        .bandwidth = clamp(btl->btl_bandwidth),
        .eager_limit = (int64_t) COMMPATH_MIN(btl->btl_eager_limit, (size_t) INT64_MAX),
        .max_send_size = (int64_t) COMMPATH_MIN(btl->btl_max_send_size, (size_t) INT64_MAX),
        /* The BML takes a module that claims nothing to be one that sends. */
        .send = 0 != (btl->btl_flags & MCA_BTL_FLAGS_SEND)
                || 0 == (btl->btl_flags & MCA_BTL_FLAGS_RDMA),
    };
}

/* Open MPI's order follows the kernel's numbering, which differs between alike hosts. */
static int by_name(const void *a, const void *b)
{
    const commpath_module_t *x = &((const commpath_opened_t *) a)->module;
    const commpath_module_t *y = &((const commpath_opened_t *) b)->module;
    int order = commpath_compare(x->transport, y->transport);

    order = 0 != order ? order : commpath_compare(x->device, y->device);
    return 0 != order ? order : x->link - y->link;
}

bool commpath_btl_any_open(void)
{
    return mca_base_framework_is_open(&opal_btl_base_framework)
           && !opal_list_is_empty(&mca_btl_base_modules_initialized);
}

commpath_openings_t commpath_btl_list(commpath_pool_t *pool)
{
    commpath_openings_t all = {0};
    mca_btl_base_selected_module_t *item;

    if (!commpath_btl_any_open()) {
        return all;
    }

    OPAL_LIST_FOREACH (item, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t) {
        commpath_opened_t opened = {.btl = item->btl_module, .module = describe(item->btl_module)};
        opened.kind = kind_of(opened.module.transport);
        if (NULL != opened.kind->identify) {
            opened.kind->identify(pool, opened.btl, &opened.module);
        }
        COMMPATH_ADD(pool, all, opened);
    }
    COMMPATH_SORT(all, by_name);
    return all;
}
