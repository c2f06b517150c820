#include "opal/mca/common/commpath/model/paths.h"

#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/model/flows.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/plans.h"
#include "opal/mca/common/commpath/model/rails.h"
#include "opal/mca/common/commpath/model/schema.h"

#define COLUMN(title, member, kind, text)                                                      \
    {                                                                                          \
        .name = (title), .offset = offsetof(commpath_path_t, member), .form = COMMPATH_##kind, \
        .help = (text)                                                                         \
    }

#define WORDS(title, member, words, text)                                                    \
    {                                                                                        \
        .name = (title), .offset = offsetof(commpath_path_t, member), .form = COMMPATH_ENUM, \
        .names = (words), .help = (text)                                                     \
    }

static const commpath_field_t columns[] = {
    COLUMN("plane", plane, STRING, "mpi, or oob for the launcher's own traffic"),
    COLUMN("from_host", from_host, STRING, "the sender's host"),
    COLUMN("to_host", to_host, STRING, "the receiver's host"),
    COLUMN("from_rank", flow.from, INT, "the sender"),
    COLUMN("to_rank", flow.to, INT, "the receiver"),
    COLUMN("to_job", to_job, LONG, "the receiver's job, if it is another"),
    COLUMN("pml", pml, STRING, "Open MPI's messaging layer"),
    COLUMN("transport", lane.module.transport, STRING, "the BTL, UCX transport or provider"),
    WORDS("medium", medium, commpath_medium_names, "memory, rdma, ipoib, tcp, ip or unknown"),
    WORDS("role", lane.role, commpath_role_names, "what the stack uses the path for"),
    COLUMN("provider", lane.module.provider, STRING, "libfabric's provider"),
    COLUMN("fabric", lane.module.fabric, STRING, "libfabric's fabric"),
    COLUMN("domain", lane.module.domain, STRING, "libfabric's domain, or UCX's memory domain"),
    COLUMN("device", lane.module.device, STRING, "the interface or port that Open MPI chose"),
    COLUMN("link", lane.module.link, INT, "which of several links on that device, from 0"),
    COLUMN("remote_device", lane.remote.device, STRING, "the device at the receiver's end"),
    COLUMN("egress", lane.egress, STRING, "the interface by which the kernel really sends"),
    COLUMN("local_address", local_address, STRING, "the sender's address"),
    COLUMN("local_port", flow.local_port, INT, "the sender's port, once connected"),
    COLUMN("remote_address", remote_address, STRING, "the receiver's address"),
    COLUMN("remote_port", flow.remote_port, INT, "the receiver's port"),
    COLUMN("exclusivity", lane.module.exclusivity, INT, "only a peer's highest is used"),
    COLUMN("latency", lane.module.latency, INT, "what Open MPI assumes, in microseconds"),
    COLUMN("bandwidth", lane.module.bandwidth, INT, "what Open MPI assumes, in Mbit/s"),
    COLUMN("weight", lane.weight, FRACTION, "the share of large sends that Open MPI intends"),
    COLUMN("rdma_weight", lane.rdma_weight, FRACTION, "the same for puts and gets"),
    COLUMN("eager", lane.eager, FLAG, "small messages may go here"),
    COLUMN("send", lane.module.send, FLAG, "pieces of large messages may go here"),
    COLUMN("rdma", lane.rdma, FLAG, "puts and gets may go here (tcp imitates them)"),
    COLUMN("eager_limit", lane.module.eager_limit, LONG, "the largest small message, with header"),
    COLUMN("max_send_size", lane.module.max_send_size, LONG, "the largest piece sent at once"),
    COLUMN("mtu", exit.mtu, INT, "of the device that the data leaves by"),
    COLUMN("speed", exit.speed, INT, "what that device claims, in Mbit/s"),
    COLUMN("link_layer", exit.type, STRING, "its type: ethernet, infiniband, roce, ipoib..."),
    COLUMN("numa", exit.numa, INT, "its NUMA node"),
    COLUMN("pci", exit.pci, STRING, "its PCI address"),
    COLUMN("remote_mtu", entry.mtu, INT, "of the device at the receiver's end"),
    COLUMN("remote_speed", entry.speed, INT, "what that device claims, in Mbit/s"),
    COLUMN("single_copy", lane.single_copy, STRING, "how shared memory moves large messages"),
    WORDS("state", flow.state, commpath_state_names,
          "planned, connected, used, unreachable or unknown"),
    COLUMN("bytes", flow.bytes, LONG, "sent on this path, with Open MPI's headers"),
    COLUMN("messages", flow.messages, LONG, "transfers on this path; a large message is several"),
    WORDS("trial", trial.outcome, commpath_outcome_names,
          "how the probe's or a stalled connection fared"),
    COLUMN("measured_speed", trial.speed, INT, "by the probe, in Mbit/s"),
    COLUMN("measured_latency", trial.latency, LONG, "by the probe, in nanoseconds one way"),
    COLUMN("note", lane.note, STRING, "why something is unknown or unreachable"),
};

const commpath_type_t commpath_path_type = COMMPATH_TYPE(commpath_path_t, columns);

static commpath_device_t device_or_blank(const commpath_report_t *report, int host,
                                         const char *name)
{
    const commpath_device_t *device = commpath_device_find(report, host, name);
    return NULL == device ? (commpath_device_t){.mtu = -1, .speed = -1, .numa = -1} : *device;
}

static void add_device_facts(const commpath_report_t *report, int host, int peer,
                             commpath_path_t *path)
{
    const commpath_trial_t *trial = commpath_same(path->plane, "mpi") ? commpath_trial_find(
                                        report, host, peer, path->lane.module.device)
                                                                      : NULL;

    path->trial = NULL == trial ? (commpath_trial_t){.outcome = -1, .latency = -1, .speed = -1}
                                : *trial;
    path->to_job = -1;
    path->medium = commpath_medium_of(report, host, &path->lane.module);
    path->exit = device_or_blank(report, host, commpath_lane_exit(&path->lane));
    path->entry = device_or_blank(report, peer, path->lane.remote.device);
}

/* Where the peer listens, which is where a connection not yet made would go. */
static int listening_port(const commpath_report_t *report, int rank, const commpath_lane_t *lane,
                          const char *address)
{
    int number = commpath_group_of(report, rank);
    int family = commpath_ip_parse(address).family;

    if (number < 0 || 0 == family || !commpath_same(lane->module.transport, "tcp")) {
        return -1;
    }
    const commpath_group_t *group = &report->groups.items[number];
    commpath_ints_t ports = AF_INET == family ? group->ports : group->ports6;
    return ports.items[commpath_set_find(group->ranks, rank)];
}

/* A rank that only received knows no path back, yet the sender's connection serves both ways. */
static void borrow_connection(const commpath_report_t *report, const commpath_lane_t *lane,
                              commpath_flow_t *flow)
{
    const commpath_flow_t *back = commpath_flow_opposite(report, flow->from, flow->to, lane);

    if (NULL != back && back->local_port >= 0) {
        flow->state = COMMPATH_CONNECTED;
        flow->local_port = back->remote_port;
        flow->remote_port = back->local_port;
    }
}

static commpath_path_t make_path(const commpath_report_t *report, commpath_flow_t flow,
                                 const commpath_lane_t *lane)
{
    int from_host = commpath_host_of(report, flow.from);
    int to_host = commpath_host_of(report, flow.to);
    commpath_path_t path = {
        .plane = "mpi",
        .from_host = report->hosts.items[from_host].name,
        .to_host = to_host < 0 ? NULL : report->hosts.items[to_host].name,
        .pml = commpath_profile_of(report, flow.from)->pml,
        .local_address = commpath_end_address(report, from_host, &lane->local),
        .remote_address = commpath_end_address(report, to_host, &lane->remote),
        .scope = commpath_scope_of(report, flow.from, flow.to),
        .lane = *lane,
        .flow = flow,
    };

    add_device_facts(report, from_host, to_host, &path);
    if (report->job.per_host > 0) {
        path.flow.from = path.flow.to = -1;
    } else if (flow.remote_port < 0 && commpath_same(path.pml, "ob1")) {
        path.flow.remote_port = listening_port(report, flow.to, lane, path.remote_address);
    }
    if (flow.to >= report->job.size) {
        const commpath_outsider_t *peer = &report->outsiders.items[flow.to - report->job.size];
        path.to_job = peer->job;
        path.to_host = peer->host;
        path.flow.to = peer->rank;
    }
    return path;
}

static bool visit_unplanned(const commpath_report_t *report, commpath_flow_t flow,
                            commpath_path_visitor_t visit, void *context)
{
    commpath_lane_t lane = commpath_blank_lane;

    lane.note = commpath_group_of(report, flow.to) < 0 ? "the peer did not report"
                                                       : "Open MPI was not asked about this pair";
    commpath_path_t path = make_path(report, flow, &lane);
    return visit(&path, context);
}

bool commpath_paths_between(const commpath_report_t *report, int from, int to,
                            commpath_path_visitor_t visit, void *context)
{
    commpath_flows_t flows = commpath_flows_between(report, from, to);
    commpath_flow_t idle = {from, to, -1, COMMPATH_UNKNOWN, -1, -1, 0, 0};

    COMMPATH_EACH (flow, flows) {
        commpath_path_t path = make_path(report, *flow, &report->lanes.items[flow->lane]);
        if (!visit(&path, context)) {
            return false;
        }
    }
    if (flows.count > 0 || to >= report->job.size) {
        return true;
    }
    if (commpath_set_has(report->job.uncounted, from)) {
        idle.bytes = idle.messages = -1;
    }
    int plan = commpath_plan_find(report, report->plans, from, to);
    if (plan < 0) {
        return visit_unplanned(report, idle, visit, context);
    }
    COMMPATH_EACH (number, report->plans.items[plan].lanes) {
        const commpath_lane_t *lane = &report->lanes.items[*number];
        commpath_flow_t flow = idle;
        flow.state = commpath_planned_state(lane, report->plans.items[plan].state);
        borrow_connection(report, lane, &flow);
        commpath_path_t path = make_path(report, flow, lane);
        if (!visit(&path, context)) {
            return false;
        }
    }
    return true;
}

/* The chosen ranks; or, where only host totals are kept, the first rank of each one's host. */
static commpath_set_t units(commpath_pool_t *pool, const commpath_report_t *report,
                            const commpath_set_t *chosen)
{
    commpath_set_t found = {0};

    for (int i = 0; i < (NULL == chosen ? report->job.size : chosen->count); i++) {
        int rank = NULL == chosen ? i : chosen->items[i];
        int host = report->job.per_host > 0 ? commpath_host_of(report, rank) : -1;
        COMMPATH_ADD(pool, found, host < 0 ? rank : report->ranks_of_host[host].items[0]);
    }
    commpath_set_tidy(&found);
    return found;
}

bool commpath_paths_mpi(commpath_pool_t *pool, const commpath_report_t *report,
                        commpath_selection_t selection, commpath_path_visitor_t visit,
                        void *context)
{
    commpath_set_t senders = units(pool, report, selection.from);
    commpath_set_t receivers = units(pool, report, selection.to);
    bool going = true;

    for (int i = 0; NULL == selection.to && i < report->outsiders.count; i++) {
        COMMPATH_ADD(pool, receivers, report->job.size + i);
    }

    COMMPATH_EACH (from, senders) {
        int host = commpath_host_of(report, *from);
        for (int i = 0; going && host >= 0 && i < receivers.count; i++) {
            int to = receivers.items[i];
            commpath_set_t neighbours = report->ranks_of_host[host];
            going = commpath_paths_between(report, *from, to, visit, context);
            if (going && report->job.per_host > 0 && to == *from && neighbours.count > 1) {
                going = commpath_paths_between(report, *from, neighbours.items[1], visit, context);
            }
        }
    }
    return going;
}

/* The host of each daemon's socket. An address alone might be on several hosts. */
typedef struct {
    commpath_index_t index;
    commpath_ints_t hosts;
} socket_owners_t;

static const char *socket_key(commpath_pool_t *pool, const char *near, int near_port,
                              const char *far, int far_port)
{
    return commpath_format(pool, "%s %d %s %d", commpath_or(near, ""), near_port,
                           commpath_or(far, ""), far_port);
}

static socket_owners_t find_socket_owners(commpath_pool_t *pool, const commpath_report_t *report)
{
    socket_owners_t owners = {0};

    for (int host = 0; host < report->hosts.count; host++) {
        COMMPATH_EACH (socket, report->hosts.items[host].daemon.sockets) {
            const char *key = socket_key(pool, socket->local_address, socket->local_port,
                                         socket->remote_address, socket->remote_port);
            int *owner = NULL == key ? NULL
                                     : COMMPATH_ITEM_FOR(pool, &owners.index, key, strlen(key),
                                                         owners.hosts);
            if (NULL != owner) {
                *owner = host;
            }
        }
    }
    return owners;
}

static commpath_path_t make_oob_path(const commpath_report_t *report, int host, int peer,
                                     const commpath_socket_t *socket)
{
    commpath_path_t path = {
        .plane = "oob",
        .from_host = report->hosts.items[host].name,
        .to_host = peer < 0 ? NULL : report->hosts.items[peer].name,
        .local_address = socket->local_address,
        .remote_address = socket->remote_address,
        .scope = COMMPATH_REMOTE,
        .lane = commpath_blank_lane,
        .flow = {-1, -1, -1, COMMPATH_USED, socket->local_port, socket->remote_port, socket->bytes,
                 -1},
    };

    path.lane.module.transport = "tcp";
    path.lane.module.device = commpath_end_for(report, host, socket->local_address).device;
    path.lane.remote = commpath_end_for(report, peer, socket->remote_address);
    path.lane.egress = socket->egress;
    path.lane.note = peer < 0 ? "no rank reported from the other end" : NULL;
    add_device_facts(report, host, peer, &path);
    return path;
}

static bool holds_any(const commpath_report_t *report, int host, const commpath_set_t *chosen)
{
    for (int i = 0; NULL != chosen && host >= 0 && i < report->ranks_of_host[host].count; i++) {
        if (commpath_set_has(*chosen, report->ranks_of_host[host].items[i])) {
            return true;
        }
    }
    return NULL == chosen;
}

bool commpath_paths_oob(commpath_pool_t *pool, const commpath_report_t *report,
                        commpath_selection_t selection, commpath_path_visitor_t visit,
                        void *context)
{
    socket_owners_t owners = find_socket_owners(pool, report);

    for (int host = 0; !pool->failed && host < report->hosts.count; host++) {
        COMMPATH_EACH (socket, report->hosts.items[host].daemon.sockets) {
            const char *key = socket_key(pool, socket->remote_address, socket->remote_port,
                                         socket->local_address, socket->local_port);
            int owner = commpath_index_find_text(&owners.index, key);
            int peer = owner < 0 || NULL == owners.hosts.items ? -1 : owners.hosts.items[owner];
            if (NULL == socket->remote_address || !holds_any(report, host, selection.from)
                || !holds_any(report, peer, selection.to)) {
                continue;
            }
            commpath_path_t path = make_oob_path(report, host, peer, socket);
            if (!visit(&path, context)) {
                return false;
            }
        }
    }
    return true;
}
