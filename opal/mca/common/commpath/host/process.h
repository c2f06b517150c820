/* What the kernel lets a process do. */
#ifndef COMMPATH_HOST_PROCESS_H
#define COMMPATH_HOST_PROCESS_H

#include "opal/mca/common/commpath/model/report.h"

commpath_files_t commpath_files_of(commpath_pool_t *pool, int pid);

/* Whether the kernel forbids us to read that process's memory, as a single copy does. */
bool commpath_cma_is_refused(int pid);

#endif
