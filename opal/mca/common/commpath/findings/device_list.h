/* Lists of device names and subnets, as settings and rules give them. */
#ifndef COMMPATH_FINDINGS_DEVICE_LIST_H
#define COMMPATH_FINDINGS_DEVICE_LIST_H

#include "opal/mca/common/commpath/model/report.h"

/* Whether an entry names the device, or holds `address`; with NULL, any of the device's. */
bool commpath_list_matches(const commpath_report_t *report, int host, commpath_strings_t list,
                           const char *device, const char *address);

/* The same, as btl/tcp reads an exclude list: eth1 stands for eth10 too. */
bool commpath_list_excludes(const commpath_report_t *report, int host, commpath_strings_t list,
                            const char *device);

/* Whether the entry matches a device of the host that is not down. */
bool commpath_entry_exists(const commpath_report_t *report, int host, const char *entry);

#endif
