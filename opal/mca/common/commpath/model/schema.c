#include "opal/mca/common/commpath/model/schema.h"

/* Each table defines RECORD first. */
#define FIELD(member, ...) COMMPATH_FIELD(RECORD, member, __VA_ARGS__)
#define INT(member) FIELD(member, COMMPATH_INT)
#define LONG(member) FIELD(member, COMMPATH_LONG)
#define FLAG(member) FIELD(member, COMMPATH_FLAG)
#define STRING(member) FIELD(member, COMMPATH_STRING)
#define SET(member) FIELD(member, COMMPATH_SET)
#define ENUM(member, words) FIELD(member, COMMPATH_ENUM, .names = (words))
#define NESTED(member, inner) FIELD(member, COMMPATH_RECORD, .type = &(inner))
#define ARRAY(member, ...) FIELD(member, COMMPATH_ARRAY, .item = COMMPATH_ITEMS(__VA_ARGS__))
#define RECORDS(member, inner) ARRAY(member, COMMPATH_RECORD, .type = &(inner))

const char *const commpath_state_names[] = {"unknown",   "unreachable", "planned",
                                            "connected", "used",        NULL};
const char *const commpath_source_names[] = {"file", "environment", "command line",
                                             "command line or environment", NULL};
const char *const commpath_role_names[] = {"any message", "small messages", "bulk data",
                                           "varies",      "one-sided",      "set-up",
                                           "candidate",   "all lanes",      NULL};
const char *const commpath_outcome_names[] = {
    "works",     "no answer",  "failed", "no such host", "unacknowledged", "large packets lost",
    "rewritten", "wrong peer", NULL};
static const char *const scope_names[] = {"self", "same host", "remote", NULL};
static const char *const phase_names[] = {"init", "finalize", NULL};
static const char *const launcher_names[] = {"mpirun", "srun", "other", "singleton", NULL};
static const char *const reason_names[] = {"excluded", "not listed", "declined", "outranked", NULL};

#define RECORD commpath_job_t
static const commpath_field_t job_fields[] = {
    STRING(id),
    LONG(number),
    STRING(time),
    ENUM(phase, phase_names),
    ENUM(launcher, launcher_names),
    INT(size),
    INT(asked_for),
    FLAG(spawned),
    FLAG(per_host),
    INT(pair_limit),
    SET(missing),
    ARRAY(missing_hosts, COMMPATH_STRING),
    SET(uncounted),
    ARRAY(bypass, COMMPATH_STRING),
    STRING(first_pml),
    FLAG(cut_off),
};
static const commpath_type_t job_type = COMMPATH_TYPE(RECORD, job_fields);
#undef RECORD

#define RECORD commpath_outsider_t
static const commpath_field_t outsider_fields[] = {LONG(job), INT(rank), STRING(host)};
const commpath_type_t commpath_outsider_type = COMMPATH_TYPE(RECORD, outsider_fields);
#undef RECORD

#define RECORD commpath_setting_t
static const commpath_field_t setting_fields[] = {
    STRING(name),
    STRING(value),
    ENUM(source, commpath_source_names),
    STRING(file),
};
static const commpath_type_t setting_type = COMMPATH_TYPE(RECORD, setting_fields);
#undef RECORD

#define RECORD commpath_module_t
static const commpath_field_t module_fields[] = {
    STRING(transport), STRING(device),    INT(link),           INT(exclusivity), INT(latency),
    INT(bandwidth),    LONG(eager_limit), LONG(max_send_size), FLAG(send),       STRING(provider),
    STRING(fabric),    STRING(domain),    INT(domain_number),
};
static const commpath_type_t module_type = COMMPATH_TYPE(RECORD, module_fields);
#undef RECORD

#define RECORD commpath_loser_t
static const commpath_field_t loser_fields[] = {
    STRING(framework),
    STRING(name),
    ENUM(reason, reason_names),
    STRING(detail),
};
static const commpath_type_t loser_type = COMMPATH_TYPE(RECORD, loser_fields);
#undef RECORD

#define RECORD commpath_profile_t
static const commpath_field_t profile_fields[] = {
    STRING(version),
    STRING(pml),
    STRING(mtl),
    STRING(single_copy),
    RECORDS(modules, module_type),
    RECORDS(losers, loser_type),
    RECORDS(settings, setting_type),
};
const commpath_type_t commpath_profile_type = COMMPATH_TYPE(RECORD, profile_fields);
#undef RECORD

#define RECORD commpath_device_t
static const commpath_field_t device_fields[] = {
    STRING(name),      STRING(type),      STRING(state),
    INT(mtu),          INT(speed),        ARRAY(networks, COMMPATH_STRING),
    STRING(interface), STRING(rdma_port), STRING(sends_by),
    STRING(pci),       INT(numa),
};
static const commpath_type_t device_type = COMMPATH_TYPE(RECORD, device_fields);
#undef RECORD

#define RECORD commpath_kind_t
static const commpath_field_t kind_fields[] = {
    RECORDS(devices, device_type),
    STRING(routes),
    ARRAY(numa_cpus, COMMPATH_STRING),
};
const commpath_type_t commpath_kind_type = COMMPATH_TYPE(RECORD, kind_fields);
#undef RECORD

#define RECORD commpath_address_t
static const commpath_field_t address_fields[] = {
    STRING(device),
    STRING(address),
    INT(prefix),
};
static const commpath_type_t address_type = COMMPATH_TYPE(RECORD, address_fields);
#undef RECORD

#define RECORD commpath_socket_t
static const commpath_field_t socket_fields[] = {
    STRING(local_address), INT(local_port), STRING(remote_address),
    INT(remote_port),      STRING(egress),  LONG(bytes),
};
static const commpath_type_t socket_type = COMMPATH_TYPE(RECORD, socket_fields);
#undef RECORD

#define RECORD commpath_files_t
static const commpath_field_t files_fields[] = {INT(open), INT(limit), INT(ceiling)};
static const commpath_type_t files_type = COMMPATH_TYPE(RECORD, files_fields);
#undef RECORD

#define RECORD commpath_daemon_t
static const commpath_field_t daemon_fields[] = {
    STRING(name),
    INT(pid),
    NESTED(files, files_type),
    RECORDS(sockets, socket_type),
};
const commpath_type_t commpath_daemon_type = COMMPATH_TYPE(RECORD, daemon_fields);
#undef RECORD

#define RECORD commpath_usage_t
static const commpath_field_t usage_fields[] = {STRING(device), LONG(bytes), LONG(packets)};
static const commpath_type_t usage_type = COMMPATH_TYPE(RECORD, usage_fields);
#undef RECORD

#define RECORD commpath_host_t
static const commpath_field_t host_fields[] = {
    STRING(name),
    INT(kind),
    RECORDS(addresses, address_type),
    NESTED(daemon, commpath_daemon_type),
    RECORDS(usage, usage_type),
    NESTED(files, files_type),
    FLAG(cma_refused),
};
const commpath_type_t commpath_host_type = COMMPATH_TYPE(RECORD, host_fields);
#undef RECORD

#define RECORD commpath_group_t
static const commpath_field_t group_fields[] = {
    INT(host),
    INT(profile),
    SET(ranks),
    ARRAY(pids, COMMPATH_INT),
    ARRAY(ports, COMMPATH_INT),
    ARRAY(ports6, COMMPATH_INT),
    ARRAY(cpus, COMMPATH_STRING),
    ARRAY(listeners, COMMPATH_STRING),
};
static const commpath_type_t group_type = COMMPATH_TYPE(RECORD, group_fields);
#undef RECORD

#define RECORD commpath_end_t
static const commpath_field_t end_fields[] = {
    STRING(device),
    INT(slot),
    STRING(address),
};
static const commpath_type_t end_type = COMMPATH_TYPE(RECORD, end_fields);
#undef RECORD

#define RECORD commpath_lane_t
static const commpath_field_t lane_fields[] = {
    FIELD(module, COMMPATH_INLINE, .type = &module_type),
    NESTED(local, end_type),
    NESTED(remote, end_type),
    STRING(egress),
    FIELD(weight, COMMPATH_FRACTION),
    FIELD(rdma_weight, COMMPATH_FRACTION),
    FLAG(eager),
    FLAG(rdma),
    STRING(single_copy),
    ENUM(role, commpath_role_names),
    FLAG(no_route),
    STRING(note),
};
const commpath_type_t commpath_lane_type = COMMPATH_TYPE(RECORD, lane_fields);
#undef RECORD

#define RECORD commpath_plan_t
static const commpath_field_t plan_fields[] = {
    SET(from),
    SET(to),
    ENUM(scope, scope_names),
    ENUM(state, commpath_state_names),
    ARRAY(lanes, COMMPATH_INT),
};
const commpath_type_t commpath_plan_type = COMMPATH_TYPE(RECORD, plan_fields);
#undef RECORD

#define RECORD commpath_flow_t
static const commpath_field_t flow_fields[] = {
    INT(from),       INT(to),          INT(lane),   ENUM(state, commpath_state_names),
    INT(local_port), INT(remote_port), LONG(bytes), LONG(messages),
};
const commpath_type_t commpath_flow_type = COMMPATH_TYPE(RECORD, flow_fields);
#undef RECORD

#define RECORD commpath_trial_t
static const commpath_field_t trial_fields[] = {
    INT(from),
    INT(to),
    STRING(to_host),
    STRING(device),
    STRING(local_address),
    STRING(remote_address),
    INT(remote_port),
    ENUM(outcome, commpath_outcome_names),
    INT(seconds),
    STRING(seen_address),
    LONG(latency),
    INT(speed),
    FLAG(at_least),
    FLAG(alone),
};
const commpath_type_t commpath_trial_type = COMMPATH_TYPE(RECORD, trial_fields);
#undef RECORD

#define RECORD commpath_report_t
static const commpath_field_t report_fields[] = {
    NESTED(job, job_type),
    RECORDS(profiles, commpath_profile_type),
    RECORDS(kinds, commpath_kind_type),
    RECORDS(hosts, commpath_host_type),
    RECORDS(groups, group_type),
    RECORDS(lanes, commpath_lane_type),
    RECORDS(plans, commpath_plan_type),
    RECORDS(outsiders, commpath_outsider_type),
    ARRAY(flows, COMMPATH_ROW, .type = &commpath_flow_type),
    RECORDS(trials, commpath_trial_type),
};
const commpath_type_t commpath_report_type = COMMPATH_TYPE(RECORD, report_fields);
#undef RECORD

#define RECORD commpath_hello_t
static const commpath_field_t hello_fields[] = {FLAG(takes_part), INT(pid)};
const commpath_type_t commpath_hello_type = COMMPATH_TYPE(RECORD, hello_fields);
#undef RECORD

#define RECORD commpath_description_t
static const commpath_field_t description_fields[] = {
    INT(parent),
    SET(host_ranks),
    FLAG(some_decline),
    NESTED(part, commpath_report_type),
};
const commpath_type_t commpath_description_type = COMMPATH_TYPE(RECORD, description_fields);
#undef RECORD

#define RECORD commpath_sighting_t
static const commpath_field_t sighting_fields[] = {
    NESTED(flow, commpath_flow_type),
    STRING(remote_address),
    INT(remote_domain),
    INT(outsider),
    INT(node),
    LONG(fetched_bytes),
    LONG(fetched_messages),
};
static const commpath_type_t sighting_type = COMMPATH_TYPE(RECORD, sighting_fields);
#undef RECORD

#define RECORD commpath_traffic_t
static const commpath_field_t traffic_fields[] = {
    INT(rank),
    RECORDS(lanes, commpath_lane_type),
    RECORDS(sightings, sighting_type),
    NESTED(daemon, commpath_daemon_type),
    SET(uncounted),
    LONG(posted_at),
    RECORDS(outsiders, commpath_outsider_type),
    RECORDS(usage, usage_type),
    ARRAY(bypass, COMMPATH_STRING),
};
const commpath_type_t commpath_traffic_type = COMMPATH_TYPE(RECORD, traffic_fields);
#undef RECORD

#define RECORD commpath_target_t
static const commpath_field_t target_fields[] = {
    INT(rank),
    STRING(pml),
    ARRAY(transports, COMMPATH_STRING),
};
static const commpath_type_t target_type = COMMPATH_TYPE(RECORD, target_fields);
#undef RECORD

#define RECORD commpath_card_t
static const commpath_field_t card_fields[] = {STRING(host),
                                               INT(port),
                                               LONG(asks),
                                               LONG(answers),
                                               FLAG(has_rdma),
                                               ARRAY(transports, COMMPATH_STRING),
                                               RECORDS(addresses, address_type)};
const commpath_type_t commpath_card_type = COMMPATH_TYPE(RECORD, card_fields);
#undef RECORD

#define RECORD commpath_probing_t
static const commpath_field_t probing_fields[] = {SET(leaders),
                                                  RECORDS(trials, commpath_trial_type)};
const commpath_type_t commpath_probing_type = COMMPATH_TYPE(RECORD, probing_fields);
#undef RECORD

#define RECORD commpath_notice_t
static const commpath_field_t notice_fields[] = {
    SET(missing), FLAG(keep_stock_table),        FLAG(at_finalize), FLAG(per_host),
    SET(askers),  RECORDS(targets, target_type), STRING(saved_as),  STRING(rules_met),
};
const commpath_type_t commpath_notice_type = COMMPATH_TYPE(RECORD, notice_fields);
#undef RECORD
