/* Prints how many of rank 0's sending functions are commpath's, and its threads and descriptors. */
#include "ompi_config.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "mpi.h"
#include "ompi/mca/pml/pml.h"
#include "opal/mca/btl/base/base.h"

static int is_ours(void *function)
{
    Dl_info where;
    return NULL != function && 0 != dladdr(function, &where)
           && NULL != strstr(where.dli_fname, "commpath.so");
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};

    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

int main(void)
{
    mca_btl_base_selected_module_t *item;
    int rank;

    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int wrapped = is_ours(mca_pml.pml_send) + is_ours(mca_pml.pml_isend);
    OPAL_LIST_FOREACH (item, &mca_btl_base_modules_initialized, mca_btl_base_selected_module_t) {
        wrapped += is_ours(item->btl_module->btl_send) + is_ours(item->btl_module->btl_add_procs);
    }
    if (0 == rank) {
        printf("%d wrapped, %zu threads, %zu descriptors\n", wrapped,
               count_files("/proc/self/task/*"), count_files("/proc/self/fd/*"));
    }
    return MPI_Finalize();
}
