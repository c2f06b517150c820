/* One question to the kernel over netlink. */
#ifndef COMMPATH_NETLINK_H
#define COMMPATH_NETLINK_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/socket.h>

#include <linux/netlink.h>

typedef void (*commpath_netlink_visitor_t)(const struct nlmsghdr *answer, void *context);

/* Passes each answer to `visit`. Returns 0, or the errno that the kernel gave. */
int commpath_netlink_ask(int protocol, struct nlmsghdr *request, commpath_netlink_visitor_t visit,
                         void *context);

/* Appends an attribute to a request that has room for it. */
void commpath_netlink_add(struct nlmsghdr *request, int type, const void *value, size_t size);

/* The attribute that follows a header of `header_size`, if it holds `size` bytes; or NULL. */
const void *commpath_netlink_find(const struct nlmsghdr *answer, size_t header_size, int type,
                                  size_t size);

#endif
