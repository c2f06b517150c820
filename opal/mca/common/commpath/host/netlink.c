#include "opal/mca/common/commpath/host/netlink.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <string.h>
#include <unistd.h>

static int read_answers(int fd, commpath_netlink_visitor_t visit, void *context)
{
    _Alignas(struct nlmsghdr) char buffer[8192];

    for (;;) {
        ssize_t size = TEMP_FAILURE_RETRY(recv(fd, buffer, sizeof(buffer), 0));
        if (size <= 0) {
            return 0 == size ? EIO : errno;
        }
        for (const struct nlmsghdr *answer = (const void *) buffer; NLMSG_OK(answer, size);
             answer = NLMSG_NEXT(answer, size)) {
            if (NLMSG_DONE == answer->nlmsg_type || NLMSG_ERROR == answer->nlmsg_type) {
                return -*(const int *) NLMSG_DATA(answer);
            }
            visit(answer, context);
            if (0 == (answer->nlmsg_flags & NLM_F_MULTI)) {
                return 0;
            }
        }
    }
}

int commpath_netlink_ask(int protocol, struct nlmsghdr *request, commpath_netlink_visitor_t visit,
                         void *context)
{
    int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, protocol);

    if (fd < 0) {
        return errno;
    }
    request->nlmsg_flags |= NLM_F_REQUEST;
    int failure = send(fd, request, request->nlmsg_len, 0) < 0 ? errno
                                                               : read_answers(fd, visit, context);
    close(fd);
    return failure;
}

void commpath_netlink_add(struct nlmsghdr *request, int type, const void *value, size_t size)
{
    char *end = (char *) request + NLMSG_ALIGN(request->nlmsg_len);
    struct rtattr header = {(unsigned short) RTA_LENGTH(size), (unsigned short) type};

    memcpy(end, &header, sizeof(header));
    memcpy(end + RTA_LENGTH(0), value, size);
    request->nlmsg_len = NLMSG_ALIGN(request->nlmsg_len) + RTA_SPACE(size);
}

const void *commpath_netlink_find(const struct nlmsghdr *answer, size_t header_size, int type,
                                  size_t size)
{
    long left = (long) answer->nlmsg_len - (long) NLMSG_SPACE(header_size);

    for (const struct rtattr *item =
             (const void *) ((const char *) answer + NLMSG_SPACE(header_size));
         RTA_OK(item, left); item = RTA_NEXT(item, left)) {
        if (item->rta_type == type && RTA_PAYLOAD(item) >= size) {
            return RTA_DATA(item);
        }
    }
    return NULL;
}
