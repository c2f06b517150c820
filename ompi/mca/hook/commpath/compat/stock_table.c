#include "ompi_config.h"

#include "ompi/mca/hook/commpath/compat/stock_table.h"

#include "ompi/mca/hook/base/base.h"
#include "ompi/mca/hook/hook.h"
#include "opal/mca/common/commpath/base/text.h"

static ompi_hook_base_component_t *held;
static ompi_hook_base_component_mpi_init_bottom_fn_t at_init;
static ompi_hook_base_component_mpi_finalize_top_fn_t at_finalize;

static ompi_hook_base_component_t *find(void)
{
    mca_base_component_list_item_t *item;

    OPAL_LIST_FOREACH (item, &ompi_hook_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        if (commpath_same(item->cli_component->mca_component_name, "comm_method")) {
            return (ompi_hook_base_component_t *) item->cli_component;
        }
    }
    return NULL;
}

bool commpath_stock_table_exists(void)
{
    return NULL != find();
}

void commpath_stock_table_hold(void)
{
    held = find();
    if (NULL != held) {
        at_init = held->hookm_mpi_init_bottom;
        at_finalize = held->hookm_mpi_finalize_top;
        held->hookm_mpi_init_bottom = NULL;
        held->hookm_mpi_finalize_top = NULL;
    }
}

void commpath_stock_table_release(bool catch_up)
{
    int provided = 0;

    if (NULL == held) {
        return;
    }
    held->hookm_mpi_init_bottom = at_init;
    held->hookm_mpi_finalize_top = at_finalize;
    held = NULL;
    if (catch_up && NULL != at_init) {
        at_init(0, NULL, 0, &provided);
    }
}
