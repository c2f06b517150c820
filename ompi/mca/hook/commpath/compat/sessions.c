#include "ompi_config.h"

#include "ompi/mca/hook/commpath/compat/sessions.h"

#if OMPI_MAJOR_VERSION < 5

bool commpath_follow_session(void (*start)(void), void (*finish)(void))
{
    (void) start, (void) finish;
    return false;
}

#else

#    include "ompi/instance/instance.h"
#    include "ompi/mca/part/base/base.h"
#    include "ompi/mca/pml/pml.h"
#    include "ompi/runtime/mpiruntime.h"

/* Earlier versions lack this, and must still be able to load us for the guard to speak. */
#    pragma weak ompi_part_base_framework

static void (*on_start)(void);
static void (*on_finish)(void);
static mca_base_framework_open_fn_t open_part;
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

/* This framework opens after the PML is chosen, and before it is given any peer. */
static int before_part_opens(mca_base_open_flag_t flags)
{
    ompi_part_base_framework.framework_open = open_part;
    add_procs = mca_pml.pml_add_procs;
    mca_pml.pml_add_procs = add_first_procs;
    return open_part(flags);
}

bool commpath_follow_session(void (*start)(void), void (*finish)(void))
{
    if (OMPI_MPI_STATE_INIT_STARTED == ompi_mpi_state) {
        return false;
    }
    on_start = start;
    on_finish = finish;
    if (before_part_opens != ompi_part_base_framework.framework_open) {
        open_part = ompi_part_base_framework.framework_open;
        ompi_part_base_framework.framework_open = before_part_opens;
    }
    return true;
}

#endif
