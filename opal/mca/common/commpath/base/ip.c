#include "opal/mca/common/commpath/base/ip.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "opal/mca/common/commpath/base/text.h"

size_t commpath_ip_size(commpath_ip_t ip)
{
    return AF_INET == ip.family ? 4 : AF_INET6 == ip.family ? 16 : 0;
}

commpath_ip_t commpath_ip_make(int family, const void *bytes)
{
    static const unsigned char mapped[12] = {[10] = 0xff, [11] = 0xff};
    commpath_ip_t ip = {.family = family};

    if (AF_INET6 == family && 0 == memcmp(bytes, mapped, sizeof(mapped))) {
        ip.family = AF_INET;
        bytes = (const char *) bytes + sizeof(mapped);
    }
    size_t size = commpath_ip_size(ip);
    if (0 == size) {
        return (commpath_ip_t){0};
    }
    memcpy(ip.bytes, bytes, size);
    ip.prefix = (int) size * 8;
    return ip;
}

commpath_ip_t commpath_ip_from_socket(const struct sockaddr *address)
{
    commpath_ip_t ip = {0};

    if (NULL != address && AF_INET == address->sa_family) {
        const struct sockaddr_in *v4 = (const void *) address;
        ip = commpath_ip_make(AF_INET, &v4->sin_addr);
        ip.port = ntohs(v4->sin_port);
    } else if (NULL != address && AF_INET6 == address->sa_family) {
        const struct sockaddr_in6 *v6 = (const void *) address;
        ip = commpath_ip_make(AF_INET6, &v6->sin6_addr);
        ip.port = ntohs(v6->sin6_port);
    }
    return ip;
}

commpath_ip_t commpath_ip_parse(const char *text)
{
    char address[INET6_ADDRSTRLEN];
    commpath_ip_t ip = {0};
    size_t length = NULL == text ? 0 : strcspn(text, "/");

    if (0 == length || length >= sizeof(address)) {
        return ip;
    }
    snprintf(address, sizeof(address), "%.*s", (int) length, text);
    ip.family = NULL == strchr(address, ':') ? AF_INET : AF_INET6;
    ip.prefix = (int) commpath_ip_size(ip) * 8;
    if ('/' == text[length]) {
        ip.prefix = (int) commpath_parse_number(text + length + 1, ip.prefix);
    }
    return ip.prefix >= 0 && 1 == inet_pton(ip.family, address, ip.bytes) ? ip : (commpath_ip_t){0};
}

const char *commpath_ip_text(commpath_pool_t *pool, commpath_ip_t ip)
{
    char text[INET6_ADDRSTRLEN];
    return commpath_strdup(pool, inet_ntop(ip.family, ip.bytes, text, sizeof(text)));
}

const char *commpath_ip_network_text(commpath_pool_t *pool, commpath_ip_t ip)
{
    for (int bit = ip.prefix; bit < 128; bit++) {
        ip.bytes[bit / 8] &= (unsigned char) ~(0x80 >> bit % 8);
    }
    const char *address = commpath_ip_text(pool, ip);
    return NULL == address ? NULL : commpath_format(pool, "%s/%d", address, ip.prefix);
}

commpath_ip_t commpath_ip_cover(commpath_ip_t a, commpath_ip_t b)
{
    int most = COMMPATH_MIN(a.prefix, b.prefix);

    if (a.family != b.family) {
        return (commpath_ip_t){0};
    }
    for (a.prefix = 0; a.prefix < most; a.prefix++) {
        if (0 != ((a.bytes[a.prefix / 8] ^ b.bytes[a.prefix / 8]) & (0x80 >> a.prefix % 8))) {
            break;
        }
    }
    return a;
}

bool commpath_ip_within(commpath_ip_t address, commpath_ip_t network)
{
    commpath_ip_t both = commpath_ip_cover(address, network);
    return 0 != both.family && both.prefix == network.prefix;
}

static bool within(commpath_ip_t ip, const char *network)
{
    ip.prefix = (int) commpath_ip_size(ip) * 8;
    return commpath_ip_within(ip, commpath_ip_parse(network));
}

bool commpath_ip_is_loopback(commpath_ip_t ip)
{
    return within(ip, "127.0.0.0/8") || within(ip, "::1");
}

bool commpath_ip_is_link_local(commpath_ip_t ip)
{
    return within(ip, "fe80::/10");
}

bool commpath_ip_is_wildcard(commpath_ip_t ip)
{
    return within(ip, "0.0.0.0") || within(ip, "::");
}
