#include "ompi/mca/hook/commpath/stacks/ucx_socket.h"

#include <dlfcn.h>
#include <stdint.h>

#include "opal/mca/common/commpath/host/peek.h"
#include "opal/mca/common/commpath/host/sockets.h"

/* UCX's structures are private, so each step is only peeked at, and checked. */
#define LANES_IN_PLACE 5
#define FUNCTIONS_SEARCHED 12

/* The start of a struct uct_tcp_ep. Every transport's endpoint starts with its interface. */
typedef struct {
    const void *interface;
    uint8_t retries;
    uint8_t state;
    uint8_t events;
    uint16_t flags;
    int socket;
} tcp_lane_t;

/* The start of a struct uct_iface. */
typedef struct {
    const void *functions[FUNCTIONS_SEARCHED];
} interface_t;

static bool read_lane(const void *address, tcp_lane_t *lane, interface_t *interface)
{
    return commpath_peek(address, lane, sizeof(*lane))
           && commpath_peek(lane->interface, interface, sizeof(*interface));
}

/* Until it is wired up, a lane is a stand-in with other functions. */
static bool is_tcp(const interface_t *interface)
{
    const void *send = dlsym(RTLD_DEFAULT, "uct_tcp_ep_am_bcopy");

    for (int i = 0; NULL != send && i < FUNCTIONS_SEARCHED; i++) {
        if (interface->functions[i] == send) {
            return true;
        }
    }
    return false;
}

bool commpath_ucx_socket_ends(const void *endpoint, int lane, commpath_ip_t *local,
                              commpath_ip_t *remote)
{
    /* A struct ucp_ep: its worker, one or two words of small numbers, then the lanes. */
    const void *words[3 + LANES_IN_PLACE];
    interface_t interface;
    tcp_lane_t tcp;

    if (lane < 0 || lane >= LANES_IN_PLACE || !commpath_peek(endpoint, words, sizeof(words))) {
        return false;
    }
    int first = read_lane(words[2], &tcp, &interface) ? 2 : 3;
    return read_lane(words[first + lane], &tcp, &interface) && is_tcp(&interface)
           && commpath_socket_ends(tcp.socket, local, remote);
}
