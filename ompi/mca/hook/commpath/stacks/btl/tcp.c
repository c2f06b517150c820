/* btl/tcp: a module for each link on each interface, and a socket for each module and peer. */
#include "ompi_config.h"

#include <net/if.h>
#include <stdlib.h>
#include <string.h>

#include "ompi/mca/hook/commpath/compat/tcp_layout.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "opal/mca/common/commpath/host/peek.h"
#include "opal/mca/common/commpath/host/routes.h"
#include "opal/mca/common/commpath/host/sockets.h"

/* The variable ends in "eth0:LINK", or in "eth0:LABEL:LINK" for a labelled address. */
static void identify(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_module_t *module)
{
    const char *suffix = commpath_btl_bandwidth_suffix(btl);

    if (NULL != suffix && NULL != strchr(suffix, ':')) {
        module->device = commpath_strndup(pool, suffix, strcspn(suffix, ":"));
        module->link = (int) commpath_parse_number(strrchr(suffix, ':') + 1, INT32_MAX);
    }
}

/* Our ports, from what we advertised to our peers. */
static void describe(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_profile_t *profile, commpath_listener_t *listener)
{
    commpath_tcp_advert_t advert;

    (void) profile;
    if (listener->port >= 0 || listener->port6 >= 0) {
        return;
    }
    commpath_buffer_t adverts = commpath_advert_of(pool, &btl->btl_component->btl_version,
                                                   commpath_name_of(commpath_my_rank()), false);
    for (size_t at = 0; at + sizeof(advert) <= (size_t) adverts.count; at += sizeof(advert)) {
        memcpy(&advert, adverts.items + at, sizeof(advert));
        *(COMMPATH_TCP_ADVERT_IPV6 == advert.family ? &listener->port6
                                                    : &listener->port) = ntohs(advert.port);
    }
}

/* The address that the module binds before it connects. */
static commpath_ip_t bound_address(const mca_btl_base_module_t *btl, const char *device, int family)
{
    const commpath_tcp_module_t *module = (const void *) btl;

    if (NULL == device || module->interface != (uint16_t) if_nametoindex(device)) {
        return (commpath_ip_t){0};
    }
    for (int i = 0; i < COMMPATH_COUNT(module->addresses); i++) {
        commpath_ip_t address = commpath_ip_from_socket((const void *) &module->addresses[i]);
        if (address.family == family) {
            address.port = 0;
            return address;
        }
    }
    return (commpath_ip_t){0};
}

static bool is_as_expected(const commpath_tcp_endpoint_t *endpoint,
                           const mca_btl_base_module_t *btl)
{
    return commpath_same(endpoint->item.super.obj_class->cls_name, "mca_btl_tcp_endpoint_t")
           && endpoint->module == btl && NULL != endpoint->target;
}

static void inspect(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                    const struct mca_btl_base_endpoint_t *opaque, commpath_lane_t *lane,
                    commpath_sighting_t *sighting)
{
    const commpath_tcp_endpoint_t *endpoint = (const void *) opaque;
    commpath_ip_t local;
    commpath_ip_t remote;

    if (!is_as_expected(endpoint, btl)) {
        lane->note = "this btl/tcp keeps its addresses where commpath cannot read them";
        return;
    }
    if (commpath_socket_ends(endpoint->socket, &local, &remote)) {
        sighting->flow.state = COMMPATH_CONNECTED;
        sighting->flow.local_port = local.port;
    } else {
        remote = commpath_ip_make(endpoint->target->family, endpoint->target->address);
        remote.port = ntohs(endpoint->target->port);
        local = bound_address(btl, lane->module.device, remote.family);
    }
    commpath_route_t route = commpath_route_find(pool, local, remote);
    if (route.unreachable && COMMPATH_CONNECTED != sighting->flow.state) {
        sighting->flow.state = COMMPATH_UNREACHABLE;
        lane->no_route = 1;
        lane->note = "Open MPI chose an address to which the kernel has no route";
    }
    lane->egress = route.egress;
    lane->local.address = commpath_ip_text(pool, route.source);
    sighting->remote_address = commpath_ip_text(pool, remote);
    sighting->flow.remote_port = remote.port;
}

static bool has_failed(const commpath_tcp_endpoint_t *endpoint)
{
    return (COMMPATH_TCP_CLOSED == endpoint->state || COMMPATH_TCP_FAILED == endpoint->state)
           && endpoint->closures > 0 && NULL == endpoint->receiving;
}

/* The list may be changing under us, so it is only peeked at. */
static void find_failures(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                          const char *device, commpath_stucks_t *stuck)
{
    const opal_list_t *place = &((const commpath_tcp_module_t *) btl)->endpoints;
    commpath_tcp_endpoint_t endpoint;
    commpath_tcp_target_t target;
    opal_list_t list;

    if (!commpath_peek(place, &list, sizeof(list))
        || OBJ_CLASS(opal_list_t) != list.super.obj_class) {
        return;
    }
    endpoint.item = list.opal_list_sentinel;
    for (size_t i = 0;
         i < list.opal_list_length
         && commpath_peek((const void *) endpoint.item.opal_list_next, &endpoint, sizeof(endpoint))
         && endpoint.module == btl;
         i++) {
        if (has_failed(&endpoint) && commpath_peek(endpoint.target, &target, sizeof(target))) {
            commpath_stuck_t found = {.remote = commpath_ip_make(target.family, target.address),
                                      .outcome = COMMPATH_FAILED};
            found.remote.port = ntohs(target.port);
            found.local = bound_address(btl, device, found.remote.family);
            COMMPATH_ADD(pool, *stuck, found);
        }
    }
}

const commpath_btl_t commpath_btl_tcp = {"tcp", identify, describe, inspect, find_failures};
