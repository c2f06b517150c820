#include "opal/mca/common/commpath/host/stuck.h"

#include <errno.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

enum { STATE_ESTABLISHED = 1, STATE_SYN_SENT = 2 };

/* Descriptors are handed out from the lowest, so after such a gap there are none of MPI's. */
#define LONGEST_GAP 1024
#define USUAL_SEGMENT 1460
#define SEND_WINDOW_WORD 57 /* tcpi_snd_wnd, which headers before Linux 5.4 lack */

typedef union {
    struct tcp_info info;
    uint32_t words[SEND_WINDOW_WORD + 1];
} state_t;

static int outcome_of(const state_t *state)
{
    const struct tcp_info *info = &state->info;

    if (STATE_SYN_SENT == info->tcpi_state) {
        return COMMPATH_NO_ANSWER;
    }
    uint32_t window = state->words[SEND_WINDOW_WORD];
    bool resends = info->tcpi_unacked > 0 && info->tcpi_retransmits > 0 && window > 0;
    /* A packet that the device itself drops counts as never sent. */
    bool cannot_send = 0 == info->tcpi_unacked && info->tcpi_notsent_bytes > 0
                       && window / 2 >= info->tcpi_snd_mss;
    if (STATE_ESTABLISHED != info->tcpi_state || !(resends || cannot_send)) {
        return COMMPATH_WORKS;
    }
    /* With jumbo frames: only small packets have passed, and a large one is waiting. */
    bool only_small = info->tcpi_bytes_acked
                      < (uint64_t) USUAL_SEGMENT * (info->tcpi_segs_out - info->tcpi_total_retrans);
    return info->tcpi_snd_mss > USUAL_SEGMENT && only_small
                   && (info->tcpi_unacked > 1 || info->tcpi_notsent_bytes > USUAL_SEGMENT)
               ? COMMPATH_LARGE_PACKETS_LOST
               : COMMPATH_UNACKNOWLEDGED;
}

/* Unlike getpeername, SO_PEERNAME answers before the connection is made. */
static bool read_ends(int fd, commpath_stuck_t *stuck)
{
    struct sockaddr_storage near = {0};
    struct sockaddr_storage far = {0};
    socklen_t size = sizeof(near);

    if (0 != getsockname(fd, (struct sockaddr *) &near, &size)
        || 0 != getsockopt(fd, SOL_SOCKET, SO_PEERNAME, &far, &size)) {
        return false;
    }
    stuck->local = commpath_ip_from_socket((struct sockaddr *) &near);
    stuck->remote = commpath_ip_from_socket((struct sockaddr *) &far);
    return 0 != stuck->remote.family;
}

int64_t commpath_stuck_sockets(commpath_pool_t *pool, commpath_stucks_t *stuck)
{
    int64_t acknowledged = 0;

    for (int fd = 0, gap = 0; gap < LONGEST_GAP; fd++) {
        state_t state = {.words[SEND_WINDOW_WORD] = 1};
        if (0 != getsockopt(fd, IPPROTO_TCP, TCP_INFO, &state, &(socklen_t){sizeof(state)})) {
            gap = EBADF == errno ? gap + 1 : 0;
            continue;
        }
        commpath_stuck_t found = {.outcome = outcome_of(&state),
                                  .acknowledged = (int64_t) state.info.tcpi_bytes_acked};
        gap = 0;
        acknowledged += found.acknowledged;
        if (COMMPATH_WORKS != found.outcome && read_ends(fd, &found)) {
            COMMPATH_ADD(pool, *stuck, found);
        }
    }
    return acknowledged;
}
