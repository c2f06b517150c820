#include "opal/mca/common/commpath/probe/link_trial.h"

#include <endian.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "opal/mca/common/commpath/base/clock.h"
#include "opal/mca/common/commpath/host/sysfs.h"

#define CONNECT_SECONDS 3.5 /* the kernel gives up on a neighbour after 3 */
#define ANSWER_SECONDS 2.0
#define PINGS 41
#define PING_SECONDS 0.3
#define WARM_UP 0.25  /* of the time, while TCP finds its pace */
#define BUSY_PART 0.6 /* of the time on or waiting for a CPU, above which that was the limit */
#define SMALL_PACKET 1460
#define CHUNK_SIZE ((size_t) 256 << 10)

enum { PING = 1, BULK };

/* Every message but the data. Numbers are big-endian. */
typedef struct {
    uint64_t word;
    uint64_t number;
    unsigned char address[16];
} message_t;

static bool wait_for(int fd, short events, double deadline, short *happened)
{
    struct pollfd watch = {fd, events, 0};
    double left = deadline - commpath_now();
    bool ready = left > 0 && TEMP_FAILURE_RETRY(poll(&watch, 1, (int) (left * 1000) + 1)) > 0;

    *happened = watch.revents;
    return ready;
}

static bool put(int fd, message_t message)
{
    return sizeof(message) == send(fd, &message, sizeof(message), MSG_NOSIGNAL);
}

/* If it fails, errno is ETIMEDOUT for silence. */
static bool get(int fd, message_t *message, double seconds)
{
    double deadline = commpath_now() + seconds;
    short happened;

    for (size_t have = 0; have < sizeof(*message);) {
        errno = ETIMEDOUT;
        ssize_t got = wait_for(fd, POLLIN, deadline, &happened)
                          ? recv(fd, (char *) message + have, sizeof(*message) - have, 0)
                          : -1;
        if (got <= 0) {
            errno = 0 == got ? ECONNRESET : errno;
            return false;
        }
        have += (size_t) got;
    }
    return true;
}

/* The seconds that this thread has run, or been ready to. */
static double busy_time(void)
{
    commpath_pool_t scratch = {0};
    const char *line = commpath_read_line(&scratch, "/proc/thread-self", "schedstat");
    const char *waited = NULL == line ? NULL : strchr(line, ' ');
    double seconds = NULL == waited ? 0 : (double) strtoull(waited, NULL, 10) / 1e9;
    struct timespec ran;

    commpath_pool_free(&scratch);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &ran);
    return seconds + (double) ran.tv_sec + (double) ran.tv_nsec / 1e9;
}

/* Closing resets the connection, which drops unsent data and frees the port at once. */
static int prepare(int fd)
{
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    return fd;
}

static socklen_t to_socket(commpath_ip_t ip, struct sockaddr_storage *address)
{
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons((uint16_t) ip.port)};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = four.sin_port};

    memcpy(&four.sin_addr, ip.bytes, sizeof(four.sin_addr));
    memcpy(&six.sin6_addr, ip.bytes, sizeof(six.sin6_addr));
    socklen_t size = AF_INET == ip.family ? sizeof(four) : sizeof(six);
    memcpy(address, AF_INET == ip.family ? (void *) &four : (void *) &six, size);
    return size;
}

static bool bind_to(int fd, commpath_ip_t ip)
{
    struct sockaddr_storage address;

    return 0 == bind(fd, (struct sockaddr *) &address, to_socket(ip, &address));
}

static commpath_ip_t own_end(int fd)
{
    struct sockaddr_storage address = {0};

    getsockname(fd, (struct sockaddr *) &address, &(socklen_t){sizeof(address)});
    return commpath_ip_from_socket((struct sockaddr *) &address);
}

int commpath_trial_listen(int first_port, int last_port, int *port)
{
    commpath_ip_t any = {.family = AF_INET6};
    int fd = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0) {
        any.family = AF_INET;
        fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    }
    setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    for (any.port = first_port; fd >= 0 && any.port <= COMMPATH_MIN(last_port, UINT16_MAX);
         any.port++) {
        if (bind_to(fd, any) && 0 == listen(fd, SOMAXCONN)) {
            *port = own_end(fd).port;
            return fd;
        }
    }
    if (fd >= 0) {
        close(fd);
    }
    return -1;
}

/* The answer holds the Mbit/s, or 0 if no large packet came; and whether we were the limit. */
static message_t swallow(int fd, double seconds)
{
    double busy_before = busy_time();
    double start = commpath_now();
    double first = 0;
    double last = 0;
    int64_t all = 0;
    int64_t timed = 0;
    short happened;

    while (wait_for(fd, POLLIN, start + (all > SMALL_PACKET ? seconds : COMMPATH_MAX(seconds, 1)),
                    &happened)) {
        ssize_t got = recv(fd, NULL, INT32_MAX, MSG_TRUNC);
        if (got <= 0) {
            break;
        }
        all += got;
        last = commpath_now();
        bool warm = last > start + WARM_UP * seconds && 0 != first;
        timed = warm ? timed + got : 0;
        first = warm ? first : last;
    }
    double took = commpath_now() - start;
    double speed = timed > 0 ? (double) timed / (last - first) : (double) all / took;
    return (message_t){.word = htobe64(busy_time() - busy_before > BUSY_PART * took),
                       .number = htobe64(all > SMALL_PACKET
                                             ? (uint64_t) COMMPATH_MAX(speed * 8 / 1e6 + 0.5, 1)
                                             : 0)};
}

static void converse(int fd, commpath_ip_t peer, const commpath_token_t *token)
{
    message_t greeting = {.word = htobe64(token->answers)};
    message_t message;

    memcpy(greeting.address, peer.bytes, sizeof(greeting.address));
    if (!get(fd, &message, ANSWER_SECONDS / 4) || be64toh(message.word) != token->asks
        || !put(fd, greeting)) {
        return;
    }
    bool heard = get(fd, &message, ANSWER_SECONDS);
    for (int i = 0; i < PINGS && heard && PING == be64toh(message.word); i++) {
        heard = put(fd, message) && get(fd, &message, ANSWER_SECONDS);
    }
    if (heard && BULK == be64toh(message.word) && put(fd, message)
        && put(fd, swallow(fd, (double) be64toh(message.number) / 1000))) {
        /* The other end closes first, or our reset could overtake the answer. */
        short happened;
        wait_for(fd, POLLRDHUP, commpath_now() + ANSWER_SECONDS / 4, &happened);
    }
}

bool commpath_trial_serve(int listener, const commpath_token_t *token)
{
    struct sockaddr_storage address = {0};
    int fd = accept4(listener, (struct sockaddr *) &address, &(socklen_t){sizeof(address)},
                     SOCK_CLOEXEC | SOCK_NONBLOCK);

    if (fd < 0) {
        return ECONNABORTED == errno || EINTR == errno;
    }
    converse(prepare(fd), commpath_ip_from_socket((struct sockaddr *) &address), token);
    close(fd);
    return true;
}

static int try_connecting(int fd, commpath_ip_t local, commpath_ip_t remote)
{
    struct sockaddr_storage address;
    int failure = 0;
    short happened;

    local.port = 0;
    if ((local.family == remote.family && !bind_to(fd, local))
        || (0 != connect(fd, (struct sockaddr *) &address, to_socket(remote, &address))
            && EINPROGRESS != errno)) {
        failure = errno;
    } else if (!wait_for(fd, POLLOUT, commpath_now() + CONNECT_SECONDS, &happened)) {
        return COMMPATH_NO_ANSWER;
    } else {
        getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof(failure)});
    }
    return 0 == failure                                        ? COMMPATH_WORKS
           : EHOSTUNREACH == failure || ENETUNREACH == failure ? COMMPATH_NO_SUCH_HOST
                                                               : COMMPATH_FAILED;
}

static int try_greeting(commpath_pool_t *pool, int fd, const commpath_token_t *token,
                        commpath_trial_t *trial)
{
    commpath_ip_t own = own_end(fd);
    message_t answer;

    if (!put(fd, (message_t){.word = htobe64(token->asks)}) || !get(fd, &answer, ANSWER_SECONDS)) {
        return ETIMEDOUT == errno ? COMMPATH_UNACKNOWLEDGED : COMMPATH_WRONG_PEER;
    }
    if (be64toh(answer.word) != token->answers) {
        return COMMPATH_WRONG_PEER;
    }
    if (0 != memcmp(answer.address, own.bytes, commpath_ip_size(own))) {
        trial->seen_address = commpath_ip_text(pool, commpath_ip_make(own.family, answer.address));
        return COMMPATH_REWRITTEN;
    }
    return COMMPATH_WORKS;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *) a > *(const double *) b)
           - (*(const double *) a < *(const double *) b);
}

static int try_pings(int fd, commpath_trial_t *trial)
{
    message_t ping = {.word = htobe64(PING)};
    double times[PINGS];
    int count = 0;

    for (double end = commpath_now() + PING_SECONDS;
         count < PINGS && (0 == count || commpath_now() < end); count++) {
        double start = commpath_now();
        if (!put(fd, ping) || !get(fd, &ping, ANSWER_SECONDS)) {
            return COMMPATH_UNACKNOWLEDGED;
        }
        times[count] = commpath_now() - start;
    }
    qsort(times, (size_t) count, sizeof(double), by_value);
    trial->latency = (int64_t) (times[count / 2] / 2 * 1e9);
    return COMMPATH_WORKS;
}

static int try_bulk(int fd, const char *zeros, double seconds, commpath_trial_t *trial)
{
    message_t message = {.word = htobe64(BULK), .number = htobe64((uint64_t) (seconds * 1000))};
    short happened = 0;

    if (!put(fd, message) || !get(fd, &message, ANSWER_SECONDS)) {
        return COMMPATH_UNACKNOWLEDGED;
    }
    double busy_before = busy_time();
    double start = commpath_now();
    while (wait_for(fd, POLLIN | POLLOUT, start + seconds + ANSWER_SECONDS, &happened)
           && POLLOUT == happened) {
        send(fd, zeros, CHUNK_SIZE, MSG_NOSIGNAL);
    }
    bool busy = busy_time() - busy_before > BUSY_PART * (commpath_now() - start);
    if (0 == happened || !get(fd, &message, ANSWER_SECONDS) || 0 == message.number) {
        return COMMPATH_LARGE_PACKETS_LOST;
    }
    trial->speed = (int) COMMPATH_MIN(be64toh(message.number), INT32_MAX);
    trial->speed -= trial->speed < 10000 ? 0 : trial->speed % 100; /* no false precision */
    trial->at_least = busy || 0 != message.word;
    return COMMPATH_WORKS;
}

void commpath_trial_run(commpath_pool_t *pool, commpath_ip_t local, commpath_ip_t remote,
                        const commpath_token_t *token, double seconds, commpath_trial_t *trial)
{
    char *zeros = calloc(1, CHUNK_SIZE);
    int fd = NULL == zeros ? -1
                           : socket(remote.family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int outcome = fd < 0 ? COMMPATH_FAILED : try_connecting(prepare(fd), local, remote);

    outcome = COMMPATH_WORKS == outcome ? try_greeting(pool, fd, token, trial) : outcome;
    outcome = COMMPATH_WORKS == outcome ? try_pings(fd, trial) : outcome;
    trial->outcome = COMMPATH_WORKS == outcome ? try_bulk(fd, zeros, seconds, trial) : outcome;
    pool->failed |= NULL == zeros;
    if (fd >= 0) {
        close(fd);
    }
    free(zeros);
}
