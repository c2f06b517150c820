#include "opal/mca/common/commpath/host/daemon.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "opal/mca/common/commpath/host/process.h"
#include "opal/mca/common/commpath/host/routes.h"
#include "opal/mca/common/commpath/host/sockets.h"
#include "opal/mca/common/commpath/host/sysfs.h"

#define MOST_ANCESTORS 16

const commpath_daemon_t commpath_no_daemon = {.pid = -1, .files = {-1, -1, -1}};

/* From PMIX_SERVER_URI4=job.0;tcp4://127.0.0.1:PORT, whose name varies with PMIx's version. */
static int pmix_port(void)
{
    for (char **variable = environ; NULL != variable && NULL != *variable; variable++) {
        if (commpath_starts_with(*variable, "PMIX_SERVER_URI") && NULL != strstr(*variable, ";tcp")
            && NULL != strrchr(*variable, ':')) {
            return (int) commpath_parse_number(strrchr(*variable, ':') + 1, UINT16_MAX);
        }
    }
    return -1;
}

static const char *folder_of(commpath_pool_t *pool, int pid)
{
    return commpath_format(pool, "/proc/%d", pid);
}

static int parent_of(commpath_pool_t *pool, int pid)
{
    /* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
    const char *line = commpath_read_line(pool, folder_of(pool, pid), "stat");
    const char *rest = NULL == line ? NULL : strrchr(line, ')');

    return NULL == rest || strlen(rest) < 4 ? 0 : (int) strtol(rest + 4, NULL, 10);
}

static bool listens_on(commpath_tcps_t sockets, int port)
{
    COMMPATH_EACH (socket, sockets) {
        if (0 == socket->remote.family && socket->local.port == port) {
            return true;
        }
    }
    return false;
}

static int by_peer(const void *a, const void *b)
{
    const commpath_socket_t *x = a;
    const commpath_socket_t *y = b;
    int by_address = commpath_compare(x->remote_address, y->remote_address);

    return 0 != by_address ? by_address : x->local_port - y->local_port;
}

static commpath_daemon_t describe(commpath_pool_t *pool, int pid, commpath_tcps_t sockets, int port)
{
    commpath_daemon_t daemon = {.name = commpath_read_line(pool, folder_of(pool, pid), "comm"),
                                .pid = pid,
                                .files = commpath_files_of(pool, pid)};

    COMMPATH_EACH (found, sockets) {
        bool connected = 0 != found->remote.family;
        if (found->local.port == port || commpath_ip_is_loopback(found->local)) {
            continue;
        }
        commpath_socket_t socket = {
            .local_address = commpath_ip_text(pool, found->local),
            .local_port = found->local.port,
            .remote_address = commpath_ip_text(pool, found->remote),
            .remote_port = connected ? found->remote.port : -1,
            .egress = connected ? commpath_route_find(pool, found->local, found->remote).egress
                                : NULL,
            .bytes = found->bytes,
        };
        COMMPATH_ADD(pool, daemon.sockets, socket);
    }
    COMMPATH_SORT(daemon.sockets, by_peer);
    return daemon;
}

commpath_daemon_t commpath_daemon_read(commpath_pool_t *pool)
{
    int port = pmix_port();
    int pid = getppid();

    /* Wrapper scripts, profilers and debuggers may stand between. */
    for (int i = 0; port > 0 && pid > 0 && i < MOST_ANCESTORS; i++, pid = parent_of(pool, pid)) {
        commpath_tcps_t sockets = commpath_sockets_of(pool, pid);
        if (listens_on(sockets, port)) {
            return describe(pool, pid, sockets, port);
        }
    }
    return commpath_no_daemon;
}

commpath_strings_t commpath_mpirun_arguments(commpath_pool_t *pool, commpath_daemon_t daemon)
{
    commpath_strings_t arguments = {0};

    /* mpirun hands the other daemons its environment's settings as arguments too. */
    if (NULL == daemon.name || commpath_same(daemon.name, "orted")
        || commpath_same(daemon.name, "prted") || commpath_same(daemon.name, "prte")) {
        return arguments;
    }
    commpath_buffer_t line = commpath_read_file(
        pool, commpath_format(pool, "/proc/%d/cmdline", daemon.pid));
    for (int at = 0; at < line.count; at += (int) strlen(line.items + at) + 1) {
        COMMPATH_ADD(pool, arguments, line.items + at);
    }
    return arguments;
}
