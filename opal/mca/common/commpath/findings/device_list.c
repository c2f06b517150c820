#include "opal/mca/common/commpath/findings/device_list.h"

#include <string.h>

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/base/text.h"

/* eth0:1 is a label on eth0, and mlx5_0 is each of that adapter's ports. */
static bool names(const char *entry, const char *device)
{
    size_t length = strcspn(entry, ":");

    return commpath_same(entry, device)
           || (NULL != device && length == strcspn(device, ":")
               && 0 == strncmp(entry, device, length) && entry[length] != device[length]);
}

static bool entry_matches(const commpath_report_t *report, int host, const char *entry,
                          const char *device, const char *address)
{
    commpath_ip_t subnet = commpath_ip_parse(entry);

    if (0 == subnet.family) {
        return names(entry, device);
    }
    if (NULL != address) {
        return commpath_ip_within(commpath_ip_parse(address), subnet);
    }
    COMMPATH_EACH (own, report->hosts.items[host].addresses) {
        if (commpath_same(own->device, device)
            && commpath_ip_within(commpath_ip_parse(own->address), subnet)) {
            return true;
        }
    }
    return false;
}

bool commpath_list_matches(const commpath_report_t *report, int host, commpath_strings_t list,
                           const char *device, const char *address)
{
    COMMPATH_EACH (entry, list) {
        if (entry_matches(report, host, *entry, device, address)) {
            return true;
        }
    }
    return false;
}

bool commpath_list_excludes(const commpath_report_t *report, int host, commpath_strings_t list,
                            const char *device)
{
    COMMPATH_EACH (entry, list) {
        if (commpath_starts_with(device, *entry)) {
            return true;
        }
    }
    return commpath_list_matches(report, host, list, device, NULL);
}

bool commpath_entry_exists(const commpath_report_t *report, int host, const char *entry)
{
    COMMPATH_EACH (device, commpath_devices_of(report, host)) {
        if (!commpath_same(device->state, "down")
            && entry_matches(report, host, entry, device->name, NULL)) {
            return true;
        }
    }
    return false;
}
