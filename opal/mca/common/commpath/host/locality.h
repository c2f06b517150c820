/* Where devices and CPUs sit in the machine. These are the files that hwloc reads too. */
#ifndef COMMPATH_LOCALITY_H
#define COMMPATH_LOCALITY_H

#include "opal/mca/common/commpath/model/report.h"

/* Sets the PCI address and NUMA node from a device's folder under /sys/class. */
void commpath_locate_device(commpath_pool_t *pool, const char *folder, commpath_device_t *device);

/* Each NUMA node's CPUs, as a set. */
commpath_strings_t commpath_numa_cpus(commpath_pool_t *pool);

#endif
