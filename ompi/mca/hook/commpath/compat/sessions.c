#include "ompi_config.h"

#include "ompi/mca/hook/commpath/compat/sessions.h"

#if OMPI_MAJOR_VERSION < 5

bool commpath_follow_session(void (*start)(void), void (*finish)(void))
{
    (void) start, (void) finish;
    return false;
}

void commpath_leave_session_together(void)
{
}
#else

#    include "ompi/instance/instance.h"
#    include "ompi/mca/hook/commpath/compat/pending.h"
#    include "ompi/mca/osc/base/base.h"
#    include "ompi/mca/pml/pml.h"
#    include "ompi/runtime/mpiruntime.h"
#    include "opal/mca/pmix/pmix-internal.h"

static void (*on_start)(void);
static void (*on_finish)(void);
static mca_base_framework_open_fn_t open_osc;
static ompi_osc_base_component_t *first_osc;
static ompi_osc_base_component_init_fn_t query_osc;
static mca_pml_base_module_add_procs_fn_t add_procs;

static int add_first_procs(struct ompi_proc_t **procs, size_t count)
{
    mca_pml.pml_add_procs = add_procs;
    int result = add_procs(procs, count);
    if (OMPI_SUCCESS == result) {
        on_start();
        ompi_mpi_instance_append_finalize(on_finish);
    }
    return result;
}

/* One-sided components are queried after the PML is chosen, and before it is given any peer. */
static int before_osc_query(bool progress_threads, bool mpi_threads)
{
    first_osc->osc_init = query_osc;
    add_procs = mca_pml.pml_add_procs;
    mca_pml.pml_add_procs = add_first_procs;
    return query_osc(progress_threads, mpi_threads);
}

static int around_osc_open(mca_base_open_flag_t flags)
{
    opal_list_t *components = &ompi_osc_base_framework.framework_components;

    ompi_osc_base_framework.framework_open = open_osc;
    int result = NULL == open_osc
                     ? mca_base_framework_components_open(&ompi_osc_base_framework, flags)
                     : open_osc(flags);
    if (OMPI_SUCCESS == result && !opal_list_is_empty(components)) {
        mca_base_component_list_item_t *item = (void *) opal_list_get_first(components);
        first_osc = (ompi_osc_base_component_t *) item->cli_component;
        query_osc = first_osc->osc_init;
        first_osc->osc_init = before_osc_query;
    }
    return result;
}

bool commpath_follow_session(void (*start)(void), void (*finish)(void))
{
    if (OMPI_MPI_STATE_INIT_STARTED == ompi_mpi_state) {
        return false;
    }
    on_start = start;
    on_finish = finish;
    if (around_osc_open != ompi_osc_base_framework.framework_open) {
        open_osc = ompi_osc_base_framework.framework_open;
        ompi_osc_base_framework.framework_open = around_osc_open;
    }
    return true;
}

static void on_release(pmix_status_t status, void *pending)
{
    (void) status;
    commpath_pending_finish(pending);
}

void commpath_leave_session_together(void)
{
    commpath_pending_t *pending = commpath_pending_new();
    commpath_pool_t unused = {0};

    if (NULL == pending) {
        return;
    }
    if (PMIX_SUCCESS != PMIx_Fence_nb(NULL, 0, NULL, 0, on_release, pending)) {
        commpath_pending_finish(pending);
    }
    commpath_pending_wait(&unused, pending);
}
#endif
