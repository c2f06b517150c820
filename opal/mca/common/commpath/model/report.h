/*
 * The model: everything that is known about one job's paths. docs/report-format.md explains each
 * field. A number that is unknown or does not apply is -1, and such a string is NULL.
 */
#ifndef COMMPATH_REPORT_H
#define COMMPATH_REPORT_H

#include "opal/mca/common/commpath/base/error.h"
#include "opal/mca/common/commpath/base/set.h"

#define COMMPATH_FORMAT_NAME "commpath-report"
#define COMMPATH_FORMAT_VERSION 1
#define COMMPATH_MAX_RANKS (1 << 22)
#define COMMPATH_MAX_CPUS 8192
#define COMMPATH_WHOLE 1000000 /* weights are in millionths */

/* In rising order of what is known. */
enum {
    COMMPATH_UNKNOWN,
    COMMPATH_UNREACHABLE,
    COMMPATH_PLANNED,
    COMMPATH_CONNECTED,
    COMMPATH_USED
};

enum { COMMPATH_SELF, COMMPATH_SAME_HOST, COMMPATH_REMOTE, COMMPATH_SCOPES };
enum { COMMPATH_AT_INIT, COMMPATH_AT_FINALIZE };
enum { COMMPATH_MPIRUN, COMMPATH_SRUN, COMMPATH_OTHER_LAUNCHER, COMMPATH_SINGLETON };

enum {
    COMMPATH_FROM_FILE,
    COMMPATH_FROM_ENVIRONMENT,
    COMMPATH_FROM_COMMAND_LINE,
    COMMPATH_FROM_EITHER /* the command line or the environment: mpirun was out of sight */
};

/* What a lane is for. The last stands for all of a pair's lanes, where the split is hidden. */
enum {
    COMMPATH_ANY_MESSAGE,
    COMMPATH_SMALL_MESSAGES,
    COMMPATH_BULK_DATA,
    COMMPATH_VARIES, /* one of the three above, from pair to pair */
    COMMPATH_ONE_SIDED,
    COMMPATH_SET_UP,
    COMMPATH_CANDIDATE,
    COMMPATH_ALL_LANES
};

/* Why a component is not in use. */
enum { COMMPATH_EXCLUDED, COMMPATH_NOT_LISTED, COMMPATH_DECLINED, COMMPATH_OUTRANKED };

typedef struct {
    const char *id;
    int64_t number; /* Open MPI's, by which other jobs know this one */
    const char *time;
    int phase;
    int launcher;
    int size;
    int asked_for; /* how many ranks the batch system was asked for */
    int spawned;
    int per_host; /* flows are totals between hosts, under any one pair of their ranks */
    int pair_limit;
    commpath_set_t missing;
    commpath_strings_t missing_hosts;
    commpath_set_t uncounted;
    commpath_strings_t bypass; /* components in use that choose their own network */
    int cut_off;               /* the launcher has no PMIx, so only rank 0 could report */
    const char *first_pml;     /* rank 0's, where MPI_Init failed in another rank */
} commpath_job_t;

/* A process of another job. In flows, the first of these is rank `job.size`. */
typedef struct {
    int64_t job;
    int rank;
    const char *host;
} commpath_outsider_t;

typedef struct {
    const char *name;
    const char *value;
    int source;
    const char *file;
} commpath_setting_t;

/* A transport that a rank opened on one device. */
typedef struct {
    const char *transport;
    const char *device;
    int link;
    int exclusivity;
    int latency;
    int bandwidth;
    int64_t eager_limit;
    int64_t max_send_size;
    int send;
    const char *provider;
    const char *fabric;
    const char *domain;
    int domain_number;
} commpath_module_t;

typedef struct {
    const char *framework;
    const char *name;
    int reason;
    const char *detail;
} commpath_loser_t;

/* What alike ranks have in common. */
typedef struct {
    const char *version;
    const char *pml;
    const char *mtl;
    const char *single_copy;
    COMMPATH_LIST(commpath_module_t) modules;
    COMMPATH_LIST(commpath_loser_t) losers;
    COMMPATH_LIST(commpath_setting_t) settings;
} commpath_profile_t;

/* A network interface or an RDMA port. */
typedef struct {
    const char *name;
    const char *type;
    const char *state;
    int mtu;
    int speed;
    commpath_strings_t networks;
    const char *interface; /* of an RDMA port */
    const char *rdma_port; /* of an interface */
    const char *sends_by;  /* another interface, if the kernel sends this one's packets by it */
    const char *pci;
    int numa;
} commpath_device_t;

typedef COMMPATH_LIST(commpath_device_t) commpath_devices_t;

/* What alike hosts have in common. */
typedef struct {
    commpath_devices_t devices;
    const char *routes;
    commpath_strings_t numa_cpus; /* by node */
} commpath_kind_t;

typedef struct {
    const char *device;
    const char *address;
    int prefix;
} commpath_address_t;

/* One of a daemon's sockets. A listener has no remote address. */
typedef struct {
    const char *local_address;
    int local_port;
    const char *remote_address;
    int remote_port;
    const char *egress;
    int64_t bytes;
} commpath_socket_t;

/* A process's file descriptors: how many it has, may have, and could allow itself. */
typedef struct {
    int open;
    int limit;
    int ceiling;
} commpath_files_t;

typedef struct {
    const char *name;
    int pid;
    commpath_files_t files;
    COMMPATH_LIST(commpath_socket_t) sockets;
} commpath_daemon_t;

/* What a device sent while the job ran, whoever sent it. */
typedef struct {
    const char *device;
    int64_t bytes;
    int64_t packets;
} commpath_usage_t;

typedef COMMPATH_LIST(commpath_usage_t) commpath_usages_t;

typedef struct {
    const char *name;
    int kind;
    COMMPATH_LIST(commpath_address_t) addresses;
    commpath_daemon_t daemon;
    commpath_usages_t usage;
    commpath_files_t files; /* of its lowest rank */
    int cma_refused;
} commpath_host_t;

/* The ranks of one host that share a profile. The lists run parallel to `ranks`. */
typedef struct {
    int host;
    int profile;
    commpath_set_t ranks;
    commpath_ints_t pids;
    commpath_ints_t ports;
    commpath_ints_t ports6;
    commpath_strings_t cpus;
    commpath_strings_t listeners; /* every TCP port that MPI_Init opened, as a set */
} commpath_group_t;

/*
 * One end of a lane: the host's `slot`th address on `device`, which lets alike hosts share the
 * lane. `address` is spelled out only if the host does not list it.
 */
typedef struct {
    const char *device;
    int slot;
    const char *address;
} commpath_end_t;

/* One way to reach a peer. Without a transport it stands for "none" or "not known". */
typedef struct {
    commpath_module_t module;
    commpath_end_t local;
    commpath_end_t remote;
    const char *egress;
    int weight;
    int rdma_weight;
    int eager;
    int rdma;
    const char *single_copy;
    int role;
    int no_route; /* the kernel has none to the remote address */
    const char *note;
} commpath_lane_t;

/* Open MPI's choice for every pair in `scope` from one set of groups to another. */
typedef struct {
    commpath_set_t from;
    commpath_set_t to;
    int scope;
    int state;
    commpath_ints_t lanes;
} commpath_plan_t;

typedef COMMPATH_LIST(commpath_plan_t) commpath_plans_t;

/* What one rank sent to another on one lane. A pair's flows replace its plan. */
typedef struct {
    int from;
    int to;
    int lane;
    int state;
    int local_port;
    int remote_port;
    int64_t bytes;
    int64_t messages;
} commpath_flow_t;

/* How a connection fared. */
enum {
    COMMPATH_WORKS,
    COMMPATH_NO_ANSWER,
    COMMPATH_FAILED, /* refused, or closed before the peers had greeted each other */
    COMMPATH_NO_SUCH_HOST,
    COMMPATH_UNACKNOWLEDGED,
    COMMPATH_LARGE_PACKETS_LOST,
    COMMPATH_REWRITTEN,
    COMMPATH_WRONG_PEER
};

/* A connection that was seen to stall, or that the probe tried. */
typedef struct {
    int from;
    int to;
    const char *to_host;
    const char *device;
    const char *local_address;
    const char *remote_address;
    int remote_port;
    int outcome;
    int seconds;              /* for which it had been stuck */
    const char *seen_address; /* the sender's, as the receiver saw it */
    int64_t latency;          /* nanoseconds, one way */
    int speed;                /* Mbit/s */
    int at_least;             /* a CPU, not the link, set that speed */
    int alone;                /* no other trial ran beside it */
} commpath_trial_t;

typedef COMMPATH_LIST(commpath_trial_t) commpath_trials_t;
typedef COMMPATH_LIST(commpath_flow_t) commpath_flows_t;
typedef COMMPATH_LIST(commpath_lane_t) commpath_lanes_t;

typedef struct {
    commpath_job_t job;
    COMMPATH_LIST(commpath_profile_t) profiles;
    COMMPATH_LIST(commpath_kind_t) kinds;
    COMMPATH_LIST(commpath_host_t) hosts;
    COMMPATH_LIST(commpath_group_t) groups;
    commpath_lanes_t lanes;
    commpath_plans_t plans;
    COMMPATH_LIST(commpath_outsider_t) outsiders;
    commpath_flows_t flows;
    commpath_trials_t trials;

    /* Derived by commpath_report_link, and not saved. */
    int *group_of_rank;
    commpath_set_t *ranks_of_host;
    int *host_of_outsider;
} commpath_report_t;

/* Records with everything unknown. */
extern const commpath_module_t commpath_blank_module;
extern const commpath_lane_t commpath_blank_lane;

/*
 * Checks that every reference in the report leads somewhere, and prepares the look-ups below.
 * Nothing may read a report before this has accepted it.
 */
bool commpath_report_link(commpath_pool_t *pool, commpath_report_t *report,
                          commpath_error_t *error);

/* Links again after outsiders were added. */
bool commpath_link_outsiders(commpath_pool_t *pool, commpath_report_t *report);

/* These give -1 or NULL for a rank that did not report. An outsider may have a host. */
int commpath_group_of(const commpath_report_t *report, int rank);
int commpath_host_of(const commpath_report_t *report, int rank);
const commpath_profile_t *commpath_profile_of(const commpath_report_t *report, int rank);

int commpath_scope_of(const commpath_report_t *report, int from, int to);

/* The hosts or ranks of a set of groups. */
commpath_set_t commpath_hosts_in(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t groups);
commpath_set_t commpath_ranks_in(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t groups);

/* The ranks of a set of hosts. */
commpath_set_t commpath_ranks_on(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t hosts);

/* "node[1-4]" for a set of hosts. */
const char *commpath_host_names(commpath_pool_t *pool, const commpath_report_t *report,
                                commpath_set_t hosts);

static inline commpath_devices_t commpath_devices_of(const commpath_report_t *report, int host)
{
    return report->kinds.items[report->hosts.items[host].kind].devices;
}

/* These give NULL where there is none. `host` may be -1. */
const commpath_device_t *commpath_device_find(const commpath_report_t *report, int host,
                                              const char *name);
const commpath_address_t *commpath_end_find(const commpath_report_t *report, int host,
                                            const commpath_end_t *end);
const char *commpath_end_address(const commpath_report_t *report, int host,
                                 const commpath_end_t *end);
const commpath_setting_t *commpath_setting_find(const commpath_profile_t *profile,
                                                const char *name);

/* Whether any transport of the profile opened the device. */
bool commpath_opened_device(const commpath_profile_t *profile, const char *device);

/* The device's first network, or NULL. */
const char *commpath_network_of(const commpath_device_t *device);

/* Whether `far` is in the first network of `near`. Either may be NULL. */
bool commpath_share_a_network(const commpath_device_t *near, const commpath_device_t *far);

/* The NUMA nodes that hold any of these CPUs. */
commpath_set_t commpath_numa_nodes(commpath_pool_t *pool, const commpath_kind_t *kind,
                                   const char *cpus);

/* The first address of that device; blank for no device. */
commpath_end_t commpath_end_on(const commpath_report_t *report, int host, const char *device);

/* The end that stands for `address` on that host. */
commpath_end_t commpath_end_for(const commpath_report_t *report, int host, const char *address);

/* A lane's state within a plan, whose own state is that of its best lane. */
static inline int commpath_planned_state(const commpath_lane_t *lane, int state)
{
    return lane->no_route > 0 ? COMMPATH_UNREACHABLE : state;
}

/* The interface or port that a lane's data really leaves by. */
static inline const char *commpath_lane_exit(const commpath_lane_t *lane)
{
    return commpath_or(lane->egress, lane->module.device);
}

#endif
