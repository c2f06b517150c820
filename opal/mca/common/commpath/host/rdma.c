#include "opal/mca/common/commpath/host/rdma.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/host/locality.h"
#include "opal/mca/common/commpath/host/sysfs.h"
#include "opal/mca/common/commpath/host/verbs.h"

#define DEVICES "/sys/class/infiniband"
#define INTERFACES "/sys/class/net"
#define GIDS_SEARCHED 32
#define GUID_SIZE 8

typedef struct {
    const char *device;
    const char *name;
    const char *folder;
    const char *type;
    commpath_ip_t gid;
    const char *interface;
} port_t;

typedef COMMPATH_LIST(port_t) ports_t;

const char *commpath_rdma_folder(commpath_pool_t *pool, const char *port)
{
    const char *colon = NULL == port ? NULL : strrchr(port, ':');
    return NULL == colon ? NULL
                         : commpath_format(pool, DEVICES "/%.*s/ports/%s", (int) (colon - port),
                                           port, colon + 1);
}

static const char *read_slot(commpath_pool_t *pool, const port_t *port, const char *table, int slot)
{
    char name[32];

    snprintf(name, sizeof(name), "%s/%d", table, slot);
    return commpath_read_line(pool, port->folder, name);
}

/* The GID that stands for an IPv4 address, which the stacks prefer; otherwise the first. */
static void read_ethernet_gid(commpath_pool_t *pool, port_t *port)
{
    int chosen = 0;

    for (int slot = GIDS_SEARCHED - 1; slot >= 0; slot--) {
        if (commpath_starts_with(read_slot(pool, port, "gids", slot),
                                 "0000:0000:0000:0000:0000:ffff:")) {
            chosen = slot;
        }
    }
    port->gid = commpath_ip_parse(read_slot(pool, port, "gids", chosen));
    port->interface = read_slot(pool, port, "gid_attrs/ndevs", chosen);
}

/* An IP-over-InfiniBand interface's hardware address ends in its port's GUID. */
static bool rides_on(commpath_pool_t *pool, const char *interface, const port_t *port)
{
    const char *address = commpath_read_line(
        pool, commpath_format(pool, INTERFACES "/%s", interface), "address");
    commpath_buffer_t guid = {0};

    for (int i = GUID_SIZE; i < 2 * GUID_SIZE; i++) {
        commpath_append(pool, &guid, ":%02x", port->gid.bytes[i]);
    }
    return NULL != address && strlen(address) > (size_t) guid.count
           && commpath_same(address + strlen(address) - guid.count, commpath_buffer_text(&guid));
}

static void read_infiniband_gid(commpath_pool_t *pool, port_t *port)
{
    commpath_strings_t interfaces = commpath_read_folder(pool, INTERFACES);

    port->gid = commpath_ip_parse(read_slot(pool, port, "gids", 0));
    COMMPATH_EACH (interface, interfaces) {
        if (NULL == port->interface && rides_on(pool, *interface, port)) {
            port->interface = *interface;
        }
    }
}

static port_t read_port(commpath_pool_t *pool, const char *device, const char *number)
{
    port_t port = {.device = device, .name = commpath_format(pool, "%s:%s", device, number)};
    const char *node = commpath_read_line(pool, commpath_format(pool, DEVICES "/%s", device),
                                          "node_type");

    port.folder = commpath_rdma_folder(pool, port.name);
    const char *layer = commpath_read_line(pool, port.folder, "link_layer");
    if (commpath_same(layer, "InfiniBand")) {
        port.type = "infiniband";
        read_infiniband_gid(pool, &port);
    } else {
        port.type = commpath_same(node, "4: RNIC")     ? "iwarp"
                    : commpath_same(layer, "Ethernet") ? "roce"
                                                       : "rdma";
        read_ethernet_gid(pool, &port);
    }
    return port;
}

static ports_t list_ports(commpath_pool_t *pool, const char *only_device)
{
    commpath_strings_t devices = commpath_read_folder(pool, DEVICES);
    ports_t ports = {0};

    COMMPATH_EACH (device, devices) {
        if (NULL != only_device && !commpath_same(only_device, *device)) {
            continue;
        }
        commpath_strings_t numbers = commpath_read_folder(
            pool, commpath_format(pool, DEVICES "/%s/ports", *device));
        COMMPATH_EACH (number, numbers) {
            COMMPATH_ADD(pool, ports, read_port(pool, *device, *number));
        }
    }
    return ports;
}

static bool serves(commpath_pool_t *pool, const port_t *port, const char *interface)
{
    return commpath_same(port->interface, interface)
           || (commpath_same(port->type, "infiniband") && rides_on(pool, interface, port));
}

const char *commpath_rdma_port_of(commpath_pool_t *pool, const char *device, const char *interface)
{
    ports_t ports = list_ports(pool, device);
    const char *found = NULL;
    int count = 0;

    COMMPATH_EACH (port, ports) {
        if (NULL == interface || serves(pool, port, interface)) {
            found = port->name;
            count++;
        }
    }
    return 1 == count ? found : NULL;
}

/* From "4: ACTIVE". A port that is up but not active has no subnet manager. */
static const char *state_of(const char *text)
{
    return commpath_starts_with(text, "4")                                      ? "up"
           : commpath_starts_with(text, "2") || commpath_starts_with(text, "3") ? "not active"
                                                                                : "down";
}

/* From "2.5 Gb/sec (1X SDR)". Not strtod, which follows the program's locale. */
static int speed_of(const char *text)
{
    char *end;
    long whole = strtol(commpath_or(text, ""), &end, 10);

    if (whole <= 0 || whole > 1000000) {
        return -1;
    }
    return (int) whole * 1000
           + ('.' == end[0] && end[1] >= '0' && end[1] <= '9' ? (end[1] - '0') * 100 : 0);
}

static void add_addresses(commpath_pool_t *pool, const port_t *port, commpath_device_t *device,
                          commpath_host_t *host)
{
    bool infiniband = commpath_same(port->type, "infiniband");
    long lid = strtol(commpath_or(commpath_read_line(pool, port->folder, "lid"), ""), NULL, 0);
    commpath_address_t gid = {port->name, commpath_ip_text(pool, port->gid), infiniband ? 64 : -1};

    if (infiniband && lid > 0 && lid < 0xffff) {
        commpath_address_t address = {port->name, commpath_format(pool, "lid:%ld", lid), -1};
        COMMPATH_ADD(pool, host->addresses, address);
    }
    if (NULL != gid.address && !commpath_ip_is_wildcard(port->gid)) {
        COMMPATH_ADD(pool, host->addresses, gid);
    }
    if (infiniband && NULL != gid.address) {
        commpath_ip_t subnet = port->gid;
        subnet.prefix = gid.prefix;
        COMMPATH_ADD(pool, device->networks, commpath_ip_network_text(pool, subnet));
    }
}

static commpath_device_t describe(commpath_pool_t *pool, const port_t *port, commpath_kind_t *kind)
{
    commpath_device_t device = {
        .name = port->name,
        .type = port->type,
        .state = state_of(commpath_read_line(pool, port->folder, "state")),
        .mtu = commpath_verbs_mtu(port->name),
        .speed = speed_of(commpath_read_line(pool, port->folder, "rate")),
        .interface = port->interface,
    };

    commpath_locate_device(pool, commpath_format(pool, DEVICES "/%s", port->device), &device);
    COMMPATH_EACH (interface, kind->devices) {
        if (NULL != interface->name
            && NULL == interface->interface && serves(pool, port, interface->name)) {
            interface->rdma_port = port->name;
            if (!commpath_same(port->type, "infiniband")) {
                device.networks = interface->networks;
            }
            /* A software port is wherever its interface is. */
            device.numa = NULL == device.pci ? interface->numa : device.numa;
            device.pci = commpath_or(device.pci, interface->pci);
        }
    }
    return device;
}

void commpath_rdma_read(commpath_pool_t *pool, commpath_kind_t *kind, commpath_host_t *host)
{
    ports_t ports = list_ports(pool, NULL);

    for (int i = 0; !pool->failed && i < ports.count; i++) {
        commpath_device_t device = describe(pool, &ports.items[i], kind);
        add_addresses(pool, &ports.items[i], &device, host);
        COMMPATH_ADD(pool, kind->devices, device);
    }
}
