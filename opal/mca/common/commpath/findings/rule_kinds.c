#include "opal/mca/common/commpath/findings/rule_kinds.h"

#include <strings.h>

#include "opal/mca/common/commpath/findings/device_list.h"

static void offend(commpath_hearing_t *hearing, commpath_set_t hosts, bool certain,
                   const commpath_section_t *section, const char *text)
{
    if (hosts.count > 0) {
        COMMPATH_ADD(hearing->c->pool, hearing->offences,
                     ((commpath_offence_t){hosts, text, certain, section}));
    }
}

static int is_rdma(const commpath_hearing_t *hearing, const commpath_link_t *link, int host)
{
    int medium = commpath_medium_of(hearing->c->report, host, &link->lane->module);

    return COMMPATH_MEDIUM_UNKNOWN == medium ? -1 : COMMPATH_RDMA == medium;
}

static int is_not_tcp(const commpath_hearing_t *hearing, const commpath_link_t *link, int host)
{
    int medium = commpath_medium_of(hearing->c->report, host, &link->lane->module);

    return COMMPATH_MEDIUM_UNKNOWN == medium ? -1
                                             : COMMPATH_TCP != medium && COMMPATH_IPOIB != medium;
}

static int is_memory(const commpath_hearing_t *hearing, const commpath_link_t *link, int host)
{
    int medium = commpath_medium_of(hearing->c->report, host, &link->lane->module);

    return COMMPATH_MEDIUM_UNKNOWN == medium ? -1 : COMMPATH_MEMORY == medium;
}

static int is_listed_transport(const commpath_hearing_t *hearing, const commpath_link_t *link,
                               int host)
{
    (void) host;
    COMMPATH_EACH (name, hearing->rule->names) {
        if (0 == strcasecmp(*name, link->lane->module.transport)
            || 0 == strcasecmp(*name, commpath_or(link->lane->module.provider, ""))) {
            return 1;
        }
    }
    return 0;
}

/* Both the device that was chosen and the one that the kernel sends by must be listed. */
static int is_listed_device(const commpath_hearing_t *hearing, const commpath_link_t *link,
                            int host)
{
    const commpath_report_t *report = hearing->c->report;
    const commpath_lane_t *lane = link->lane;
    const commpath_device_t *device = commpath_device_find(report, host, lane->module.device);
    commpath_strings_t names = hearing->rule->names;
    const char *egress = commpath_or(lane->egress, link->total->egress);

    if (NULL == lane->module.device) {
        return -1;
    }
    if (commpath_is_rdma_port(device)) {
        return commpath_list_matches(report, host, names, device->name, NULL)
               || commpath_list_matches(report, host, names, device->interface, NULL);
    }
    return commpath_list_matches(report, host, names, lane->module.device,
                                 commpath_end_address(report, host, &lane->local))
           && (NULL == egress || commpath_list_matches(report, host, names, egress, NULL));
}

static int is_fast_enough(const commpath_hearing_t *hearing, const commpath_link_t *link, int host)
{
    const commpath_device_t *device = commpath_device_find(hearing->c->report, host,
                                                           commpath_lane_exit(link->lane));

    if (NULL == device || device->speed <= 0) {
        return -1;
    }
    const commpath_device_t *other = commpath_device_find(hearing->c->report, host,
                                                          link->total->egress);
    return device->speed >= hearing->rule->number
           && (NULL == other || other->speed >= hearing->rule->number);
}

static const char *path_words(const commpath_hearing_t *hearing, const commpath_link_t *link,
                              const char *verb, int host)
{
    commpath_pool_t *pool = hearing->c->pool;
    const commpath_device_t *device = commpath_device_find(hearing->c->report, host,
                                                           commpath_lane_exit(link->lane));
    const char *speed = COMMPATH_SPEED != hearing->rule->kind->value ? ""
                        : NULL == device || device->speed <= 0
                            ? " (speed unknown)"
                            : commpath_phrase(pool, " (%s)",
                                              commpath_speed_words(pool, device->speed));

    return commpath_phrase(
        pool, "%s %s by %s%s%s", verb, commpath_link_peers(pool, hearing->c->report, link),
        commpath_lane_words(pool, link->lane),
        NULL == link->lane->egress ? ""
                                   : commpath_phrase(pool, ", leaving by %s", link->lane->egress),
        speed);
}

/* UCX's choice is unknown at init, but whatever it chooses is among the lanes that it opened. */
static bool has_good_candidate(const commpath_hearing_t *hearing, const commpath_link_t *link,
                               int host)
{
    COMMPATH_EACH (other, hearing->c->links) {
        if (other->section == link->section && COMMPATH_CANDIDATE == other->lane->role
            && hearing->rule->kind->test(hearing, other, host) > 0) {
            return true;
        }
    }
    return false;
}

/* UCX always prefers shared memory within a host, if it opened any. */
static bool opened_shared_memory(const commpath_report_t *report, const commpath_link_t *link)
{
    static const char *const transports[] = {"posix", "sysv", "xpmem", NULL};
    bool all = COMMPATH_SAME_HOST == link->scope;

    COMMPATH_EACH (group, link->section->from) {
        bool found = false;
        COMMPATH_EACH (module,
                       report->profiles.items[report->groups.items[*group].profile].modules) {
            found |= commpath_matches(transports, module->transport);
        }
        all &= found;
    }
    return all;
}

static void judge_lack(commpath_hearing_t *hearing, const commpath_link_t *link)
{
    const commpath_case_t *c = hearing->c;
    bool certain = COMMPATH_UNREACHABLE == link->total->state;

    if (certain || !opened_shared_memory(c->report, link)) {
        offend(hearing, link->from, certain, link->section,
               commpath_phrase(c->pool,
                               certain ? "ranks cannot reach %s" : "the path to %s is unknown",
                               commpath_link_peers(c->pool, c->report, link)));
    }
}

static void judge_link(commpath_hearing_t *hearing, const commpath_link_t *link)
{
    commpath_set_t broken = {0};
    commpath_set_t doubtful = {0};

    COMMPATH_EACH (host, link->from) {
        int verdict = hearing->rule->kind->test(hearing, link, *host);
        if (0 == verdict && !has_good_candidate(hearing, link, *host)) {
            COMMPATH_ADD(hearing->c->pool, broken, *host);
        } else if (verdict <= 0) {
            COMMPATH_ADD(hearing->c->pool, doubtful, *host);
        }
    }
    if (broken.count > 0) {
        offend(hearing, broken, true, link->section,
               path_words(hearing, link, "ranks send to", broken.items[0]));
    }
    if (doubtful.count > 0) {
        offend(hearing, doubtful, false, link->section,
               path_words(hearing, link, "ranks may send to", doubtful.items[0]));
    }
}

static void judge_paths(commpath_hearing_t *hearing)
{
    int scope = hearing->rule->kind->scope;

    COMMPATH_EACH (link, hearing->c->links) {
        if (link->scope == scope || (COMMPATH_SCOPES == scope && COMMPATH_SELF != link->scope)) {
            (NULL == link->lane->module.transport ? judge_lack : judge_link)(hearing, link);
        }
    }
}

/* Rails are the different devices that data really leaves by. */
static void judge_rails(commpath_hearing_t *hearing)
{
    commpath_pool_t *pool = hearing->c->pool;
    const commpath_link_t *end = hearing->c->links.items + hearing->c->links.count;
    commpath_strings_t exits = {0};
    int steady = 0; /* lanes that leave by the same device for every pair */
    bool varies = false;

    COMMPATH_EACH (link, hearing->c->links) {
        commpath_strings_add_once(pool, &exits,
                                  link->carries ? commpath_lane_exit(link->lane) : NULL);
        steady += link->carries && !link->total->egress_varies;
        varies |= link->total->egress_varies;
        if (link + 1 < end && link[1].section == link->section) {
            continue;
        }
        const char *peers = commpath_link_peers(pool, hearing->c->report, link);
        bool is_open = COMMPATH_UNKNOWN == link->total->state;
        if (COMMPATH_REMOTE == link->scope && exits.count < hearing->rule->number
            && (exits.count > 0 || !is_open)) {
            offend(hearing, link->from, true, link->section,
                   commpath_phrase(pool, "ranks have %s to %s",
                                   commpath_count_of(pool, exits.count, "rail"), peers));
        } else if (COMMPATH_REMOTE == link->scope && is_open
                   && (0 == exits.count || hearing->rule->number > 1)) {
            offend(hearing, link->from, false, link->section,
                   commpath_phrase(pool, "the rails to %s are yet to be chosen", peers));
        } else if (varies && COMMPATH_MAX(steady, 1) < hearing->rule->number) {
            offend(hearing, link->from, false, link->section,
                   commpath_phrase(pool, "some of the lanes to %s share a rail", peers));
        }
        exits.count = steady = 0;
        varies = false;
    }
}

static void judge_out_of_band(commpath_hearing_t *hearing)
{
    const commpath_report_t *report = hearing->c->report;
    commpath_set_t unseen = {0};

    for (int host = 0; host < report->hosts.count; host++) {
        const char *wrong = NULL;
        COMMPATH_EACH (socket, report->hosts.items[host].daemon.sockets) {
            if (NULL != socket->remote_address
                && !commpath_list_matches(report, host, hearing->rule->names, socket->egress,
                                          socket->local_address)) {
                wrong = commpath_or(socket->egress, "an unknown interface");
            }
        }
        if (NULL != wrong) {
            commpath_set_t one = {0};
            COMMPATH_ADD(hearing->c->pool, one, host);
            offend(hearing, one, true, NULL,
                   commpath_phrase(hearing->c->pool, "out-of-band traffic goes by %s", wrong));
        } else if (NULL == report->hosts.items[host].daemon.name) {
            COMMPATH_ADD(hearing->c->pool, unseen, host);
        }
    }
    offend(hearing, unseen, false, NULL, "no daemon of mpirun's is in sight");
}

static void judge_findings(commpath_hearing_t *hearing, int severity)
{
    commpath_diagnosis_t diagnosis = commpath_diagnose(hearing->c->pool, hearing->c->report,
                                                       hearing->sections);

    COMMPATH_EACH (finding, diagnosis.findings) {
        if (finding->severity >= severity) {
            offend(hearing, finding->host_numbers, true, NULL,
                   commpath_phrase(hearing->c->pool, "there is the %s %s",
                                   commpath_severity_names[finding->severity], finding->id));
        }
    }
}

static void judge_errors(commpath_hearing_t *hearing)
{
    judge_findings(hearing, COMMPATH_ERROR);
}

static void judge_warnings(commpath_hearing_t *hearing)
{
    judge_findings(hearing, COMMPATH_WARNING);
}

const commpath_rule_kind_t commpath_rule_kinds[] = {
    {"rdma", "rdma", judge_paths, COMMPATH_NO_VALUE, COMMPATH_REMOTE, is_rdma},
    {"no-tcp", "no-tcp", judge_paths, COMMPATH_NO_VALUE, COMMPATH_SCOPES, is_not_tcp},
    {"transport", "transport=NAME+NAME", judge_paths, COMMPATH_NAMES, COMMPATH_REMOTE,
     is_listed_transport},
    {"device", "device=NAME+SUBNET", judge_paths, COMMPATH_NAMES, COMMPATH_REMOTE,
     is_listed_device},
    {"rails", "rails>=2", judge_rails, COMMPATH_WHOLE_NUMBER, COMMPATH_REMOTE, NULL},
    {"speed", "speed>=25G", judge_paths, COMMPATH_SPEED, COMMPATH_REMOTE, is_fast_enough},
    {"shared-memory", "shared-memory", judge_paths, COMMPATH_NO_VALUE, COMMPATH_SAME_HOST,
     is_memory},
    {"oob", "oob=NAME+SUBNET", judge_out_of_band, COMMPATH_NAMES, -1, NULL},
    {"no-errors", "no-errors", judge_errors, COMMPATH_NO_VALUE, -1, NULL},
    {"no-warnings", "no-warnings", judge_warnings, COMMPATH_NO_VALUE, -1, NULL},
    {0},
};
