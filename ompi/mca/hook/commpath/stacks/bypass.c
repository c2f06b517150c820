#include "ompi_config.h"

#include "ompi/mca/hook/commpath/stacks/bypass.h"

#include "ompi/communicator/communicator.h"
#include "ompi/mca/coll/coll.h"
#include "ompi/mca/hook/commpath/compat/declarations.h"
#include "ompi/mca/hook/commpath/compat/guard.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "ompi/mca/osc/base/base.h"
#include "ompi/mca/osc/osc.h"

typedef struct {
    const char *name;
    ompi_osc_base_component_select_fn_t wrapper;
    ompi_osc_base_component_t *component;
    ompi_osc_base_component_select_fn_t select;
    bool used;
} watch_t;

enum { RDMA, UCX, SM, PORTALS4, WATCHES };

static watch_t watches[WATCHES];

/* Under other PMLs, osc/rdma may be the first to open the BTLs. */
#define WRAPPER(which)                                                                            \
    static int select_##which(struct ompi_win_t *window, void **base, size_t size,                \
                              commpath_unit_t unit, ompi_communicator_t *comm, opal_info_t *info, \
                              int flavor, int *model)                                             \
    {                                                                                             \
        commpath_btl_hook();                                                                      \
        int result = watches[which].select(window, base, size, unit, comm, info, flavor, model);  \
        __atomic_fetch_or((char *) &watches[which].used, OMPI_SUCCESS == result,                  \
                          __ATOMIC_RELAXED);                                                      \
        return result;                                                                            \
    }

WRAPPER(RDMA)
WRAPPER(UCX)
WRAPPER(SM)
WRAPPER(PORTALS4)

void commpath_bypass_watch(void)
{
    mca_base_component_list_item_t *item;

    watches[RDMA] = (watch_t){"rdma", .wrapper = select_RDMA};
    watches[UCX] = (watch_t){"ucx", .wrapper = select_UCX};
    watches[SM] = (watch_t){"sm", .wrapper = select_SM};
    watches[PORTALS4] = (watch_t){"portals4", .wrapper = select_PORTALS4};
    OPAL_LIST_FOREACH (item, &ompi_osc_base_framework.framework_components,
                       mca_base_component_list_item_t) {
        for (watch_t *watch = watches; watch < watches + WATCHES; watch++) {
            if (commpath_same(watch->name, item->cli_component->mca_component_name)) {
                watch->component = (ompi_osc_base_component_t *) item->cli_component;
                watch->select = watch->component->osc_select;
                watch->component->osc_select = watch->wrapper;
            }
        }
    }
}

void commpath_bypass_unwatch(void)
{
    for (watch_t *watch = watches; watch < watches + WATCHES; watch++) {
        if (NULL != watch->component) {
            watch->component->osc_select = watch->select;
        }
        *watch = (watch_t){0};
    }
}

/* A module's class is named after its component. */
static void add_collectives(commpath_pool_t *pool, const mca_coll_base_comm_coll_t *table,
                            commpath_strings_t *names)
{
    static const char *const components[] = {"ucc", "hcoll", "sm", "xhc", "acoll", "portals4"};
    const mca_coll_base_module_t *modules[] = {
        table->coll_allgather_module, table->coll_allreduce_module, table->coll_alltoall_module,
        table->coll_barrier_module,   table->coll_bcast_module,     table->coll_reduce_module};

    for (int i = 0; i < COMMPATH_COUNT(components); i++) {
        const char *class = commpath_format(pool, "mca_coll_%s_module_t", components[i]);
        for (int j = 0; j < COMMPATH_COUNT(modules); j++) {
            if (NULL != modules[j] && commpath_same(modules[j]->super.obj_class->cls_name, class)) {
                commpath_strings_add_once(pool, names,
                                          commpath_format(pool, "coll %s", components[i]));
            }
        }
    }
}

commpath_strings_t commpath_bypass_list(commpath_pool_t *pool)
{
    commpath_strings_t names = {0};

    if (commpath_guard_check_messages() && NULL != ompi_mpi_comm_world.comm.c_coll) {
        add_collectives(pool, ompi_mpi_comm_world.comm.c_coll, &names);
    }
    for (int i = RDMA + 1; i < WATCHES; i++) {
        if (watches[i].used) {
            commpath_strings_add_once(pool, &names,
                                      commpath_format(pool, "osc %s", watches[i].name));
        }
    }
    return names;
}
