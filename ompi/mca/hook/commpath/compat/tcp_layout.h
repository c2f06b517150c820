/*
 * The leading members of btl/tcp's private structures, which no installed header describes.
 * stacks/btl/tcp.c checks each against something it knows before trusting it.
 */
#ifndef COMMPATH_TCP_LAYOUT_H
#define COMMPATH_TCP_LAYOUT_H

#include "ompi_config.h"

#include <netinet/in.h>

#include "opal/mca/btl/btl.h"

#if OMPI_MAJOR_VERSION < 5

typedef struct {
    uint32_t address[4];
    in_port_t port;
    uint16_t interface;
    uint16_t in_use;
    uint8_t family;
} commpath_tcp_target_t;

typedef commpath_tcp_target_t commpath_tcp_advert_t;

typedef struct {
    mca_btl_base_module_t base;
    uint16_t interface;
    struct sockaddr_storage addresses[OPAL_ENABLE_IPV6 ? 2 : 1];
    uint32_t mask;
    opal_mutex_t lock;
    opal_list_t endpoints;
} commpath_tcp_module_t;

#else

typedef struct {
    uint32_t address[OPAL_ENABLE_IPV6 ? 4 : 1];
    in_port_t port;
    int interface;
    uint8_t family;
} commpath_tcp_target_t;

typedef struct {
    uint32_t address[4];
    uint32_t interface;
    uint32_t prefix;
    uint32_t bandwidth;
    in_port_t port;
    uint8_t family;
} commpath_tcp_advert_t;

typedef struct {
    mca_btl_base_module_t base;
    uint32_t number;
    uint16_t interface;
    struct sockaddr_storage addresses[1];
    uint32_t mask;
    opal_mutex_t lock;
    opal_list_t endpoints;
} commpath_tcp_module_t;

#endif

/* An advert, as published in the modex, has this in `family`; a target has AF_INET6. */
#define COMMPATH_TCP_ADVERT_IPV6 1

enum { COMMPATH_TCP_CLOSED = 2, COMMPATH_TCP_FAILED = 3 };

typedef struct {
    opal_list_item_t item;
    const mca_btl_base_module_t *module;
    const void *proc;
    const commpath_tcp_target_t *target;
    int socket;
    int next_socket;
    const char *cache[2];
    size_t cache_length;
    const void *sending;
    const void *receiving; /* stays set when the peer closes a connection that worked */
    int state;
    uint32_t closures; /* since it was last connected */
} commpath_tcp_endpoint_t;

#endif
