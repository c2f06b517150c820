#include "ompi/mca/hook/commpath/describe/describe.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/compat/guard.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/bypass.h"
#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/host/daemon.h"
#include "opal/mca/common/commpath/host/interfaces.h"
#include "opal/mca/common/commpath/host/locality.h"
#include "opal/mca/common/commpath/host/process.h"
#include "opal/mca/common/commpath/host/rdma.h"
#include "opal/mca/common/commpath/host/sockets.h"

static const char *allowed_cpus(commpath_pool_t *pool)
{
    cpu_set_t mask[COMMPATH_MAX_CPUS / CPU_SETSIZE];
    commpath_set_t cpus = {0};

    if (0 != sched_getaffinity(0, sizeof(mask), mask)) {
        return NULL;
    }
    for (int cpu = 0; cpu < COMMPATH_MAX_CPUS; cpu++) {
        if (CPU_ISSET_S(cpu, sizeof(mask), mask)) {
            COMMPATH_ADD(pool, cpus, cpu);
        }
    }
    return commpath_set_format(pool, cpus);
}

static const char *new_listeners(commpath_pool_t *pool, commpath_set_t earlier)
{
    commpath_set_t all = commpath_own_listeners(pool);
    commpath_set_t ports = {0};

    COMMPATH_EACH (port, all) {
        if (!commpath_set_has(earlier, *port)) {
            COMMPATH_ADD(pool, ports, *port);
        }
    }
    return commpath_set_format(pool, ports);
}

commpath_report_t commpath_describe_rank(commpath_pool_t *pool, commpath_session_t *session)
{
    commpath_profile_t profile = {.version = commpath_running_version(),
                                  .pml = commpath_pml_name()};
    commpath_listener_t listener = {-1, -1};
    commpath_report_t part = {0};
    commpath_group_t group = {0};

    commpath_stack_in_use()->describe(&session->pool, &profile, &listener);
    pool->failed |= session->pool.failed;
    commpath_describe_settings(pool, &profile);
    commpath_describe_losers(pool, &profile);
    COMMPATH_ADD(pool, group.ranks, commpath_my_rank());
    COMMPATH_ADD(pool, group.pids, getpid());
    COMMPATH_ADD(pool, group.ports, listener.port);
    COMMPATH_ADD(pool, group.ports6, listener.port6);
    COMMPATH_ADD(pool, group.cpus, allowed_cpus(pool));
    COMMPATH_ADD(pool, group.listeners, new_listeners(pool, session->earlier_listeners));
    COMMPATH_ADD(pool, part.profiles, profile);
    COMMPATH_ADD(pool, part.groups, group);
    return part;
}

/* The launcher's name for the host, which is the one in the hostfile and in Open MPI's messages. */
static const char *own_host_name(commpath_pool_t *pool)
{
    const char *given = commpath_host_name_of(pool, commpath_name_of(commpath_my_rank()));
    char name[HOST_NAME_MAX + 1] = "";

    gethostname(name, sizeof(name) - 1);
    return NULL == given ? commpath_strdup(pool, name) : given;
}

void commpath_describe_host(commpath_pool_t *pool, commpath_report_t *part, int launcher)
{
    commpath_host_t host = {.name = own_host_name(pool), .daemon = commpath_no_daemon};
    commpath_kind_t kind = {0};

    commpath_interfaces_read(pool, &kind, &host);
    commpath_rdma_read(pool, &kind, &host);
    kind.numa_cpus = commpath_numa_cpus(pool);
    host.files = commpath_files_of(pool, getpid());
    if (COMMPATH_MPIRUN == launcher) {
        host.daemon = commpath_daemon_read(pool);
    }
    COMMPATH_ADD(pool, part->kinds, kind);
    COMMPATH_ADD(pool, part->hosts, host);
}

const char *commpath_time_now(commpath_pool_t *pool)
{
    time_t now = time(NULL);
    char text[32] = "";
    struct tm utc;

    if (NULL != gmtime_r(&now, &utc)) {
        strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", &utc);
    }
    return commpath_strdup(pool, text);
}

/* Open MPI's own job ids repeat, and one Slurm job may run mpirun many times. */
static const char *job_id(commpath_pool_t *pool, const commpath_session_t *session,
                          const char *host)
{
    const char *allocation = getenv("SLURM_JOB_ID");
    char *id = COMMPATH_SRUN == session->launcher && NULL != allocation
                   ? commpath_format(pool, "%s.%s", allocation,
                                     commpath_or(getenv("SLURM_STEP_ID"), ""))
                   : commpath_format(pool, "%s%s%s-%d", commpath_or(allocation, ""),
                                     NULL == allocation ? "" : ".", host, getpid());

    for (char *slash = id; NULL != slash && NULL != (slash = strchr(slash, '/'));) {
        *slash = '_';
    }
    return 0 == session->round || NULL == id
               ? id
               : commpath_format(pool, "%s.%d", id, session->round + 1);
}

bool commpath_list_missing(commpath_pool_t *pool, commpath_report_t *report)
{
    for (int rank = 0; rank < report->job.size; rank++) {
        if (commpath_group_of(report, rank) < 0) {
            COMMPATH_ADD(pool, report->job.missing, rank);
        }
    }
    return !pool->failed;
}

/* The hosts from which no rank at all reported. */
static void find_missing_hosts(commpath_pool_t *pool, commpath_report_t *report)
{
    commpath_index_t names = {0};

    for (int host = 0; report->job.missing.count > 0 && host < report->hosts.count; host++) {
        commpath_index_add_text(pool, &names, report->hosts.items[host].name);
    }
    COMMPATH_EACH (rank, report->job.missing) {
        const char *name = commpath_host_name_of(pool, commpath_name_of(*rank));
        if (NULL != name && commpath_index_find_text(&names, name) < 0) {
            commpath_index_add_text(pool, &names, name);
            COMMPATH_ADD(pool, report->job.missing_hosts, name);
        }
    }
}

commpath_job_t commpath_job_facts(commpath_pool_t *pool, const commpath_session_t *session,
                                  const commpath_report_t *report)
{
    return (commpath_job_t){
        .id = job_id(pool, session, report->hosts.items[0].name),
        .time = commpath_time_now(pool),
        .phase = COMMPATH_AT_INIT,
        .launcher = session->launcher,
        .size = commpath_job_size(),
        .asked_for = session->asked_for,
        .spawned = session->spawned,
        .cut_off = commpath_job_is_cut_off(),
        .number = commpath_name_of(0).jobid,
        .per_host = commpath_job_size() > session->options.pair_limit,
        .pair_limit = session->options.pair_limit,
    };
}

bool commpath_describe_job(commpath_session_t *session, commpath_error_t *error)
{
    commpath_pool_t *pool = &session->report_pool;
    commpath_report_t *report = &session->builder.report;

    report->job = commpath_job_facts(pool, session, report);
    report->job.bypass = commpath_bypass_list(pool);
    if (!commpath_report_link(pool, report, error) || !commpath_list_missing(pool, report)) {
        return false;
    }
    find_missing_hosts(pool, report);
    if (COMMPATH_MPIRUN == session->launcher) {
        commpath_trace_settings(pool, report);
    }
    return !pool->failed;
}
