#include "ompi_config.h"

#include "ompi/mca/hook/commpath/compat/guard.h"

#include <dlfcn.h>
#include <stdio.h>

#include "mpi.h"
#include "ompi/communicator/communicator.h"
#include "ompi/datatype/ompi_datatype.h"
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

typedef struct {
    const char *type;
    const char *symbol;
    size_t size;
} class_t;

static bool check_classes(const class_t *classes, commpath_error_t *error)
{
    for (const class_t *ours = classes; NULL != ours->type; ours++) {
        const opal_class_t *theirs = dlsym(RTLD_DEFAULT, ours->symbol);
        if (NULL != theirs && theirs->cls_sizeof != ours->size) {
            return commpath_fail(error,
                                 "it was built for an Open MPI with other options (%s has %zu "
                                 "bytes here, not %zu)",
                                 ours->type, theirs->cls_sizeof, ours->size);
        }
    }
    return true;
}

/* Debug builds, threading models and the number of endpoint slots all show in these sizes. */
static bool check_layout(commpath_error_t *error)
{
    static const class_t classes[] = {
        {CLASS(opal_object_t)},
        {CLASS(opal_list_item_t)},
        {CLASS(opal_mutex_t)},
        {CLASS(opal_proc_t)},
        {CLASS(ompi_proc_t)},
        {CLASS(mca_base_var_t)},
        {CLASS(mca_bml_base_endpoint_t)},
        {CLASS(mca_btl_base_descriptor_t)},
        {0},
    };
    return check_classes(classes, error);
}

bool commpath_guard_check_messages(void)
{
    static const class_t classes[] = {{CLASS(ompi_communicator_t)},
                                      {CLASS(ompi_group_t)},
                                      {CLASS(ompi_request_t)},
                                      {CLASS(ompi_datatype_t)},
                                      {0}};
    commpath_error_t error;

    return check_classes(classes, &error);
}

bool commpath_guard_check(commpath_error_t *error)
{
    return check_version(error) && check_layout(error);
}
