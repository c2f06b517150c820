/* IPv4 and IPv6 addresses and networks, which the model keeps as text. */
#ifndef COMMPATH_IP_H
#define COMMPATH_IP_H

#include <sys/socket.h>

#include "opal/mca/common/commpath/base/pool.h"

typedef struct {
    int family; /* AF_INET or AF_INET6; 0 for no address */
    unsigned char bytes[16];
    int prefix; /* the address's whole length unless this is a network */
    int port;
} commpath_ip_t;

/* From raw bytes in network order. An IPv4 address mapped into IPv6 comes out as IPv4. */
commpath_ip_t commpath_ip_make(int family, const void *bytes);
commpath_ip_t commpath_ip_from_socket(const struct sockaddr *address);

/* Reads "10.1.0.1" or "10.1.0.0/24". The family is 0 for anything else, NULL included. */
commpath_ip_t commpath_ip_parse(const char *text);

size_t commpath_ip_size(commpath_ip_t ip);

/* NULL for no address. */
const char *commpath_ip_text(commpath_pool_t *pool, commpath_ip_t ip);

/* The network that holds the address, "10.1.0.0/24". */
const char *commpath_ip_network_text(commpath_pool_t *pool, commpath_ip_t ip);

bool commpath_ip_within(commpath_ip_t address, commpath_ip_t network);

/* The smallest network that holds both; no address if their families differ. */
commpath_ip_t commpath_ip_cover(commpath_ip_t a, commpath_ip_t b);

bool commpath_ip_is_loopback(commpath_ip_t ip);
bool commpath_ip_is_link_local(commpath_ip_t ip);
bool commpath_ip_is_wildcard(commpath_ip_t ip);

#endif
