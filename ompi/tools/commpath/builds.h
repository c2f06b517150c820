/* The builds of the component that are installed beside this command. */
#ifndef COMMPATH_BUILDS_H
#define COMMPATH_BUILDS_H

#include "opal/mca/common/commpath/base/error.h"
#include "opal/mca/common/commpath/base/pool.h"

/* In the order of the lines of a built-for file; see installed.am. */
typedef struct {
    const char *version;
    const char *bin_dir;
    const char *library;
    const char *component_dir;
    const char *component_path; /* Open MPI's own */
    const char *pmix_path;
} commpath_build_t;

/* The one for the mpirun on PATH; or, if there is no mpirun, the only one. */
bool commpath_build_in_use(commpath_pool_t *pool, commpath_build_t *build, commpath_error_t *error);

/* Runs MPI_Init and MPI_Finalize of that Open MPI in this process. Says why if it cannot. */
bool commpath_run_as_rank(commpath_pool_t *pool);

#endif
