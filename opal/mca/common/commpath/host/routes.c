#include "opal/mca/common/commpath/host/routes.h"

#include <errno.h>
#include <inttypes.h>
#include <net/if.h>
#include <netinet/in.h>

#include <linux/rtnetlink.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/host/netlink.h"
#include "opal/mca/common/commpath/host/sysfs.h"

/* Multipath routes hash the ports. Headers before Linux 4.17 lack the names. */
enum { ATTRIBUTE_PROTOCOL = 27, ATTRIBUTE_SOURCE_PORT, ATTRIBUTE_TARGET_PORT };

typedef struct {
    unsigned interface;
    commpath_ip_t source;
} answer_t;

static void read_route(const struct nlmsghdr *message, void *context)
{
    answer_t *answer = context;
    const struct rtmsg *route = NLMSG_DATA(message);
    const unsigned *interface = commpath_netlink_find(message, sizeof(*route), RTA_OIF,
                                                      sizeof(unsigned));
    const void *source = commpath_netlink_find(message, sizeof(*route), RTA_PREFSRC,
                                               AF_INET == route->rtm_family ? 4 : 16);

    answer->interface = NULL == interface ? 0 : *interface;
    if (NULL != source && 0 == answer->source.family) {
        answer->source = commpath_ip_make(route->rtm_family, source);
    }
}

const char *commpath_interface_name(commpath_pool_t *pool, unsigned index)
{
    char name[IF_NAMESIZE];
    return commpath_strdup(pool, if_indextoname(index, name));
}

commpath_route_t commpath_route_find(commpath_pool_t *pool, commpath_ip_t from, commpath_ip_t to)
{
    struct {
        struct nlmsghdr header;
        struct rtmsg route;
        char attributes[96];
    } request = {
        .header = {.nlmsg_len = NLMSG_LENGTH(sizeof(struct rtmsg)), .nlmsg_type = RTM_GETROUTE},
        .route = {.rtm_family = (unsigned char) to.family},
    };
    answer_t answer = {0};
    uint16_t ports[] = {htons((uint16_t) from.port), htons((uint16_t) to.port)};

    request.route.rtm_dst_len = (unsigned char) (commpath_ip_size(to) * 8);
    commpath_netlink_add(&request.header, RTA_DST, to.bytes, commpath_ip_size(to));
    if (from.family == to.family && !commpath_ip_is_wildcard(from)) {
        answer.source = from;
        request.route.rtm_src_len = request.route.rtm_dst_len;
        commpath_netlink_add(&request.header, RTA_SRC, from.bytes, commpath_ip_size(from));
    }
    if (from.port > 0) {
        commpath_netlink_add(&request.header, ATTRIBUTE_PROTOCOL, &(uint8_t){IPPROTO_TCP}, 1);
        commpath_netlink_add(&request.header, ATTRIBUTE_SOURCE_PORT, &ports[0], sizeof(ports[0]));
        commpath_netlink_add(&request.header, ATTRIBUTE_TARGET_PORT, &ports[1], sizeof(ports[1]));
    }
    int failure = commpath_netlink_ask(NETLINK_ROUTE, &request.header, read_route, &answer);
    return (commpath_route_t){
        .egress = 0 == answer.interface ? NULL : commpath_interface_name(pool, answer.interface),
        .source = answer.source,
        .unreachable = ENETUNREACH == failure || EHOSTUNREACH == failure,
    };
}

const char *commpath_routes_digest(commpath_pool_t *pool)
{
    commpath_buffer_t table = commpath_read_file(pool, "/proc/net/route");
    return commpath_format(pool, "%016" PRIx64,
                           commpath_hash(COMMPATH_HASH_START, table.items, (size_t) table.count));
}
