#include "ompi_config.h"

#include "ompi/mca/hook/commpath/compat/guard.h"

#include <dlfcn.h>
#include <stdio.h>

#include "mpi.h"
#include "ompi/mca/bml/bml.h"
#include "ompi/proc/proc.h"
#include "opal/mca/btl/base/base.h"
#include "opal/mca/common/commpath/base/text.h"

#define CLASS(type) #type, #type "_class", sizeof(type)

const char *commpath_running_version(void)
{
    static char version[32];
    char banner[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;

    /* It starts with the version that the library was compiled as, whatever a vendor adds. */
    PMPI_Get_library_version(banner, &length);
    return 1 == sscanf(banner, "Open MPI v%31[^, ]", version) ? version : "unknown";
}

static bool check_version(commpath_error_t *error)
{
    char series[32];

    snprintf(series, sizeof(series), "%d.%d.", OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION);
    return commpath_starts_with(commpath_running_version(), series)
           || commpath_fail(error, "it was built for Open MPI %s%d, and this job runs %s", series,
                            OMPI_RELEASE_VERSION, commpath_running_version());
}

/* Debug builds, threading models and the number of endpoint slots all show in these sizes. */
static bool check_layout(commpath_error_t *error)
{
    static const struct {
        const char *type;
        const char *symbol;
        size_t size;
    } classes[] = {
        {CLASS(opal_object_t)},
        {CLASS(opal_list_item_t)},
        {CLASS(opal_mutex_t)},
        {CLASS(opal_proc_t)},
        {CLASS(ompi_proc_t)},
        {CLASS(mca_base_var_t)},
        {CLASS(mca_bml_base_endpoint_t)},
        {CLASS(mca_btl_base_descriptor_t)},
    };

    for (int i = 0; i < COMMPATH_COUNT(classes); i++) {
        const opal_class_t *class = dlsym(RTLD_DEFAULT, classes[i].symbol);
        if (NULL != class && class->cls_sizeof != classes[i].size) {
            return commpath_fail(error,
                                 "it was built for an Open MPI with other options (%s has %zu "
                                 "bytes here, not %zu)",
                                 classes[i].type, class->cls_sizeof, classes[i].size);
        }
    }
    return true;
}

bool commpath_guard_check(commpath_error_t *error)
{
    return check_version(error) && check_layout(error);
}
