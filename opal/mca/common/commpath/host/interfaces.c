#include "opal/mca/common/commpath/host/interfaces.h"

#include <ifaddrs.h>
#include <limits.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <string.h>

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/host/locality.h"
#include "opal/mca/common/commpath/host/routes.h"
#include "opal/mca/common/commpath/host/sysfs.h"

/* An address labelled eth0:1 is on eth0. */
static const char *interface_of(commpath_pool_t *pool, const struct ifaddrs *entry)
{
    return commpath_strndup(pool, entry->ifa_name, strcspn(entry->ifa_name, ":"));
}

static commpath_ip_t usable_address(const struct ifaddrs *entry)
{
    commpath_ip_t address = commpath_ip_from_socket(entry->ifa_addr);
    commpath_ip_t mask = commpath_ip_from_socket(entry->ifa_netmask);

    address.prefix = 0;
    for (size_t i = 0; i < commpath_ip_size(mask); i++) {
        address.prefix += __builtin_popcount(mask.bytes[i]);
    }
    return commpath_ip_is_link_local(address) ? (commpath_ip_t){0} : address;
}

static int read_size(commpath_pool_t *pool, const char *folder, const char *name)
{
    int64_t number = commpath_read_number(pool, folder, name);
    return number > 0 && number < INT_MAX ? (int) number : -1;
}

bool commpath_interface_is_loopback(commpath_pool_t *pool, const char *name)
{
    return ARPHRD_LOOPBACK
           == commpath_read_number(pool, commpath_format(pool, "/sys/class/net/%s", name), "type");
}

const char *commpath_interface_with(commpath_pool_t *pool, commpath_ip_t address)
{
    const char *name = NULL;
    struct ifaddrs *entries;

    if (0 != getifaddrs(&entries)) {
        return NULL;
    }
    for (const struct ifaddrs *entry = entries; NULL == name && NULL != entry;
         entry = entry->ifa_next) {
        if (commpath_ip_within(address, commpath_ip_from_socket(entry->ifa_addr))) {
            name = interface_of(pool, entry);
        }
    }
    freeifaddrs(entries);
    return name;
}

static bool is_empty_bridge(commpath_pool_t *pool, const char *folder)
{
    return NULL != commpath_read_line(pool, folder, "bridge/bridge_id")
           && 0 == commpath_read_folder(pool, commpath_format(pool, "%s/brif", folder)).count;
}

static commpath_device_t describe(commpath_pool_t *pool, const char *name, unsigned flags)
{
    const char *folder = commpath_format(pool, "/sys/class/net/%s", name);
    int64_t type = commpath_read_number(pool, folder, "type");

    commpath_device_t device = {
        .name = name,
        .type = 0 != (flags & IFF_LOOPBACK) ? "loopback"
                : ARPHRD_ETHER == type      ? "ethernet"
                : ARPHRD_INFINIBAND == type ? "ipoib"
                                            : "other",
        .state = 0 == (flags & IFF_UP)        ? "down"
                 : 0 == (flags & IFF_RUNNING) ? "no carrier"
                                              : "up",
        .mtu = read_size(pool, folder, "mtu"),
        .speed = read_size(pool, folder, "speed"),
    };
    if (is_empty_bridge(pool, folder) && 0 != (flags & IFF_UP)) {
        device.state = "no ports";
    }
    commpath_locate_device(pool, folder, &device);
    return device;
}

/* A lone address is no network. Leaving it out keeps alike hosts alike. */
static const char *network_of(commpath_pool_t *pool, commpath_ip_t address)
{
    bool lone = (size_t) address.prefix == commpath_ip_size(address) * 8;
    return lone ? NULL : commpath_ip_network_text(pool, address);
}

/* Where the kernel sends from this address to a neighbour in its subnet, if by another interface.
 */
static const char *detour_of(commpath_pool_t *pool, const commpath_device_t *device,
                             commpath_ip_t address)
{
    commpath_ip_t neighbour = address;

    if (!commpath_same(device->state, "up") || commpath_ip_is_loopback(address)) {
        return NULL;
    }
    for (int flip = 1; flip <= 4; flip++) {
        neighbour.bytes[commpath_ip_size(address) - 1] =
            address.bytes[commpath_ip_size(address) - 1] ^ flip;
        const char *egress = commpath_ip_within(neighbour, address)
                                 ? commpath_route_find(pool, address, neighbour).egress
                                 : NULL;
        if (NULL != egress && !commpath_interface_is_loopback(pool, egress)) {
            return commpath_same(egress, device->name) ? NULL : egress;
        }
    }
    return NULL;
}

static void add_interface(commpath_pool_t *pool, const char *name, const struct ifaddrs *entries,
                          commpath_kind_t *kind, commpath_host_t *host)
{
    commpath_device_t device = {0};

    for (const struct ifaddrs *entry = entries; NULL != entry; entry = entry->ifa_next) {
        size_t length = strcspn(entry->ifa_name, ":");
        if (length != strlen(name) || 0 != strncmp(entry->ifa_name, name, length)) {
            continue;
        }
        commpath_ip_t ip = usable_address(entry);
        commpath_address_t address = {name, commpath_ip_text(pool, ip), ip.prefix};
        if (NULL == device.name) {
            device = describe(pool, name, entry->ifa_flags);
        }
        if (NULL != address.address) {
            if (0 == device.networks.count) {
                device.sends_by = detour_of(pool, &device, ip);
            }
            COMMPATH_ADD(pool, host->addresses, address);
            COMMPATH_ADD(pool, device.networks, network_of(pool, ip));
        }
    }
    COMMPATH_ADD(pool, kind->devices, device);
}

void commpath_interfaces_read(commpath_pool_t *pool, commpath_kind_t *kind, commpath_host_t *host)
{
    commpath_strings_t names = {0};
    struct ifaddrs *entries;

    if (0 != getifaddrs(&entries)) {
        return;
    }
    for (const struct ifaddrs *entry = entries; NULL != entry; entry = entry->ifa_next) {
        if (0 != usable_address(entry).family) {
            commpath_strings_add_once(pool, &names, interface_of(pool, entry));
        }
    }
    commpath_strings_sort(&names);
    COMMPATH_EACH (name, names) {
        add_interface(pool, *name, entries, kind, host);
    }
    freeifaddrs(entries);
    kind->routes = commpath_routes_digest(pool);
}
