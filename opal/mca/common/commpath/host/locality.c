#include "opal/mca/common/commpath/host/locality.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "opal/mca/common/commpath/host/sysfs.h"

#define NODES "/sys/devices/system/node"

void commpath_locate_device(commpath_pool_t *pool, const char *folder, commpath_device_t *device)
{
    static const char *const pci_address[] = {"????*:??:??.?", NULL};
    const char *link = NULL == folder ? NULL : commpath_format(pool, "%s/device", folder);
    char path[PATH_MAX];

    device->numa = -1;
    if (NULL == link || NULL == realpath(link, path)) {
        return;
    }
    /* A virtio device or a sub-function hangs below the PCI device. */
    for (char *slash; NULL != (slash = strrchr(path, '/')); *slash = '\0') {
        if (commpath_matches(pci_address, slash + 1)) {
            device->pci = commpath_strdup(pool, slash + 1);
            device->numa = (int) commpath_parse_number(commpath_read_line(pool, path, "numa_node"),
                                                       INT_MAX);
            return;
        }
    }
}

commpath_strings_t commpath_numa_cpus(commpath_pool_t *pool)
{
    commpath_strings_t cpus = {0};
    commpath_set_t nodes;

    if (!commpath_set_parse(pool, commpath_or(commpath_read_line(pool, NODES, "online"), ""),
                            &(int){1024}, &nodes)) {
        return cpus;
    }
    for (int node = 0; nodes.count > 0 && node <= nodes.items[nodes.count - 1]; node++) {
        const char *folder = commpath_format(pool, NODES "/node%d", node);
        COMMPATH_ADD(pool, cpus, commpath_or(commpath_read_line(pool, folder, "cpulist"), ""));
    }
    return cpus;
}
