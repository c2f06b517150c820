#include "opal/mca/common/commpath/host/sockets.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include <linux/inet_diag.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/host/netlink.h"
#include "opal/mca/common/commpath/host/sysfs.h"

/* From <netinet/tcp.h>, which clashes with the kernel's header and lacks its byte counts. */
enum { STATE_ESTABLISHED = 1, STATE_LISTEN = 10 };

#define SOCKET_LINK "socket:["

typedef struct {
    commpath_pool_t *pool;
    commpath_index_t inodes;
    commpath_tcps_t found;
} search_t;

static void list_inodes(search_t *search, int pid)
{
    const char *folder = commpath_format(search->pool, "/proc/%d/fd", pid);
    commpath_strings_t descriptors = commpath_read_folder(search->pool, folder);

    COMMPATH_EACH (descriptor, descriptors) {
        const char *target = commpath_read_link(search->pool, folder, *descriptor);
        if (commpath_parse_number(*descriptor, INT32_MAX) > 2
            && commpath_starts_with(target, SOCKET_LINK)) {
            uint32_t inode = (uint32_t) strtoul(target + strlen(SOCKET_LINK), NULL, 10);
            commpath_index_add(search->pool, &search->inodes, &inode, sizeof(inode));
        }
    }
}

static int64_t bytes_sent(const struct nlmsghdr *message)
{
    size_t offset = offsetof(struct tcp_info, tcpi_bytes_acked);
    int64_t bytes = -1;
    const char *info = commpath_netlink_find(message, sizeof(struct inet_diag_msg), INET_DIAG_INFO,
                                             offset + sizeof(bytes));

    if (NULL != info) {
        memcpy(&bytes, info + offset, sizeof(bytes)); /* attributes are aligned to 4 only */
    }
    return bytes;
}

static void read_socket(const struct nlmsghdr *message, void *context)
{
    search_t *search = context;
    const struct inet_diag_msg *socket = NLMSG_DATA(message);
    commpath_tcp_t found = {commpath_ip_make(socket->idiag_family, socket->id.idiag_src),
                            .bytes = -1};

    if (commpath_index_find(&search->inodes, &socket->idiag_inode, sizeof(uint32_t)) < 0) {
        return;
    }
    found.local.port = ntohs(socket->id.idiag_sport);
    if (STATE_LISTEN != socket->idiag_state) {
        found.remote = commpath_ip_make(socket->idiag_family, socket->id.idiag_dst);
        found.remote.port = ntohs(socket->id.idiag_dport);
        found.bytes = bytes_sent(message);
    }
    COMMPATH_ADD(search->pool, search->found, found);
}

commpath_tcps_t commpath_sockets_of(commpath_pool_t *pool, int pid)
{
    static const unsigned char families[] = {AF_INET, AF_INET6};
    search_t search = {.pool = pool};

    list_inodes(&search, pid);
    for (int i = 0; search.inodes.keys.count > 0 && i < COMMPATH_COUNT(families); i++) {
        struct {
            struct nlmsghdr header;
            struct inet_diag_req_v2 query;
        } request = {
            .header = {.nlmsg_len = sizeof(request),
                       .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                       .nlmsg_flags = NLM_F_DUMP},
            .query = {.sdiag_family = families[i],
                      .sdiag_protocol = IPPROTO_TCP,
                      .idiag_ext = 1 << (INET_DIAG_INFO - 1),
                      .idiag_states = 1 << STATE_ESTABLISHED | 1 << STATE_LISTEN},
        };
        commpath_netlink_ask(NETLINK_SOCK_DIAG, &request.header, read_socket, &search);
    }
    return search.found;
}

bool commpath_socket_ends(int fd, commpath_ip_t *local, commpath_ip_t *remote)
{
    struct sockaddr_storage near = {0};
    struct sockaddr_storage far = {0};

    if (fd < 0 || 0 != getsockname(fd, (struct sockaddr *) &near, &(socklen_t){sizeof(near)})
        || 0 != getpeername(fd, (struct sockaddr *) &far, &(socklen_t){sizeof(far)})) {
        return false;
    }
    *local = commpath_ip_from_socket((struct sockaddr *) &near);
    *remote = commpath_ip_from_socket((struct sockaddr *) &far);
    return 0 != local->family;
}

commpath_set_t commpath_own_listeners(commpath_pool_t *pool)
{
    commpath_strings_t descriptors = commpath_read_folder(pool, "/proc/self/fd");
    commpath_set_t ports = {0};

    COMMPATH_EACH (descriptor, descriptors) {
        int fd = (int) commpath_parse_number(*descriptor, INT32_MAX);
        struct sockaddr_storage address = {0};
        int listens = 0;
        getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof(listens)});
        if (0 != listens) {
            getsockname(fd, (struct sockaddr *) &address, &(socklen_t){sizeof(address)});
        }
        commpath_ip_t ip = commpath_ip_from_socket((struct sockaddr *) &address);
        if (0 != ip.family) {
            COMMPATH_ADD(pool, ports, ip.port);
        }
    }
    commpath_set_tidy(&ports);
    return ports;
}
