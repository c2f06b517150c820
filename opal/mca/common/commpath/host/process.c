#include "opal/mca/common/commpath/host/process.h"

#include <errno.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/uio.h>

#include "opal/mca/common/commpath/host/sysfs.h"

commpath_files_t commpath_files_of(commpath_pool_t *pool, int pid)
{
    commpath_files_t files = {-1, -1, -1};
    struct rlimit limits;

    if (0 == prlimit(pid, RLIMIT_NOFILE, NULL, &limits)) {
        files.open = commpath_read_folder(pool, commpath_format(pool, "/proc/%d/fd", pid)).count;
        files.limit = (int) COMMPATH_MIN(limits.rlim_cur, INT_MAX);
        files.ceiling = (int) COMMPATH_MIN(limits.rlim_max, INT_MAX);
    }
    return files;
}

/* Nothing is mapped at address 0, so with permission the answer is EFAULT. */
bool commpath_cma_is_refused(int pid)
{
    char byte;

    return process_vm_readv(pid, &(struct iovec){&byte, 1}, 1, &(struct iovec){NULL, 1}, 1, 0) < 0
           && (EPERM == errno || ENOSYS == errno);
}
