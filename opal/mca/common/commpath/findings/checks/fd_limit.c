/* A limit on open files that the job's sockets would pass. */
#include <inttypes.h>

#include "opal/mca/common/commpath/findings/check.h"

/* A rank that talked to every peer would hold a socket for each of their TCP lanes. */
static int64_t *count_sockets(commpath_case_t *c)
{
    const commpath_report_t *report = c->report;
    int64_t *sockets = commpath_alloc(c->pool, (size_t) report->groups.count, sizeof(int64_t));

    COMMPATH_EACH (link, c->links) {
        int64_t peers = 0;
        if (NULL == sockets || !link->carries || link->medium < COMMPATH_IPOIB
            || link->medium > COMMPATH_TCP || link->section->observed
            || COMMPATH_SELF == link->scope) {
            continue;
        }
        COMMPATH_EACH (group, link->section->to) {
            peers += report->groups.items[*group].ranks.count;
        }
        COMMPATH_EACH (group, link->section->from) {
            int host = report->groups.items[*group].host;
            int beside = report->ranks_of_host[host].count;
            sockets[*group] += COMMPATH_SAME_HOST == link->scope
                                   ? beside - 1
                                   : COMMPATH_MAX(
                                       peers - (commpath_set_has(link->to, host) ? beside : 0), 0);
        }
    }
    return sockets;
}

static void cure(commpath_case_t *c, commpath_remedy_t *remedy, commpath_files_t files,
                 int64_t needed)
{
    if (needed < files.ceiling) {
        commpath_change(c->pool, &remedy->changes, "opal_set_max_sys_limits", "openfiles:max");
    }
}

void commpath_check_fd_limit(commpath_case_t *c)
{
    const int64_t *sockets = count_sockets(c);

    for (int i = 0; NULL != sockets && i < c->report->groups.count; i++) {
        int host = c->report->groups.items[i].host;
        commpath_files_t files = c->report->hosts.items[host].files;
        if (files.limit > 0 && sockets[i] > 0 && files.open + sockets[i] > files.limit) {
            cure(
                c,
                commpath_find(
                    c, COMMPATH_WARNING, host,
                    "a rank that talks to all others needs %" PRId64
                    " sockets besides its other files, but may open only %d in all (ulimit -n; the "
                    "hard limit is %d). Connections past that fail, and the job hangs or aborts.",
                    sockets[i], files.limit, files.ceiling),
                files, files.open + sockets[i]);
        }
    }
    for (int host = 0; host < c->report->hosts.count; host++) {
        const commpath_daemon_t *daemon = &c->report->hosts.items[host].daemon;
        if (daemon->files.limit > 0
            && daemon->files.open > daemon->files.limit - daemon->files.limit / 10) {
            commpath_find(c, COMMPATH_WARNING, host,
                          "%s has used nine tenths of the %d files that it may open, so a few more "
                          "ranks or hosts would stop the job. Raise ulimit -n where it starts.",
                          commpath_or(daemon->name, "the daemon"), daemon->files.limit);
        }
    }
}
