#include "opal/mca/common/commpath/render/text/story.h"

#include <inttypes.h>
#include <string.h>

#include "opal/mca/common/commpath/base/quote.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/losers.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/paths.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"

#define INDENT 4
#define LID_PREFIX "lid:"

typedef struct {
    commpath_pool_t *pool;
    COMMPATH_LIST(commpath_path_t) paths;
} paths_t;

typedef struct {
    FILE *out;
    commpath_pool_t *pool;
    const commpath_report_t *report;
    int ranks[2];
    paths_t ways[2]; /* from each of the two */
} story_t;

static void heading(const story_t *story, const char *text)
{
    fprintf(story->out, "\n%s\n", text);
}

static void say(const story_t *story, const char *text)
{
    commpath_print_wrapped(story->out, "  -", INDENT, text);
}

#define SAY(story, ...) say(story, commpath_phrase((story)->pool, __VA_ARGS__))

static bool keep(const commpath_path_t *path, void *context)
{
    paths_t *found = context;

    return COMMPATH_ADD(found->pool, found->paths, *path);
}

static const char *launch_words(const story_t *story, const commpath_host_t *host)
{
    commpath_strings_t addresses = {0};

    COMMPATH_EACH (socket, host->daemon.sockets) {
        if (NULL != socket->remote_address) {
            commpath_strings_add_once(story->pool, &addresses,
                                      commpath_phrase(story->pool, "%s (%s)",
                                                      commpath_or(socket->local_address, "?"),
                                                      commpath_or(socket->egress, "?")));
        }
    }
    if (0 == addresses.count) {
        return "No out-of-band connection is in sight there.";
    }
    return commpath_phrase(story->pool,
                           "It was launched by %s, whose out-of-band address is %s. That address "
                           "does not decide MPI's path.",
                           commpath_or(host->daemon.name, "a daemon"),
                           commpath_join(story->pool, addresses, " and "));
}

static void tell_where(const story_t *story, int rank)
{
    const commpath_group_t *group =
        &story->report->groups.items[commpath_group_of(story->report, rank)];
    const commpath_host_t *host = &story->report->hosts.items[group->host];
    int place = commpath_set_find(group->ranks, rank);

    SAY(story, "Rank %d is process %d on %s, on CPUs %s. %s", rank, group->pids.items[place],
        host->name, commpath_or(group->cpus.items[place], "unknown"), launch_words(story, host));
}

static void tell_advert(const story_t *story, int rank)
{
    const commpath_group_t *group =
        &story->report->groups.items[commpath_group_of(story->report, rank)];
    const commpath_profile_t *profile = commpath_profile_of(story->report, rank);
    const char *ports = commpath_or(group->listeners.items[commpath_set_find(group->ranks, rank)],
                                    "");
    commpath_strings_t offers = {0};

    COMMPATH_EACH (module, profile->modules) {
        commpath_strings_t words = {0};
        commpath_strings_add_once(story->pool, &words,
                                  commpath_transport_words(story->pool, module));
        commpath_strings_add_once(story->pool, &words, module->device);
        COMMPATH_EACH (address, story->report->hosts.items[group->host].addresses) {
            commpath_strings_add_once(story->pool, &words,
                                      NULL != module->device
                                              && commpath_same(address->device, module->device)
                                          ? address->address
                                          : NULL);
        }
        commpath_strings_add_once(story->pool, &offers,
                                  commpath_same(module->transport, "self")
                                      ? NULL
                                      : commpath_join(story->pool, words, " "));
    }
    SAY(story, "Rank %d offers %s.%s", rank,
        0 == offers.count ? "no transport" : commpath_join(story->pool, offers, "; "),
        '\0' == *ports ? ""
                       : commpath_phrase(story->pool, " It listens on TCP port%s %s.",
                                         NULL == strpbrk(ports, ",-") ? "" : "s", ports));
}

/* The reasons are those of the report, asked about this one pair. */
static commpath_losses_t find_losses(const story_t *story)
{
    commpath_section_t section = {
        .scope = commpath_scope_of(story->report, story->ranks[0], story->ranks[1])};

    COMMPATH_ADD(story->pool, section.from, commpath_group_of(story->report, story->ranks[0]));
    COMMPATH_ADD(story->pool, section.to, commpath_group_of(story->report, story->ranks[1]));
    COMMPATH_EACH (path, story->ways[0].paths) {
        COMMPATH_ADD(story->pool, section.totals,
                     ((commpath_total_t){&path->lane, path->lane.role, path->flow.state, -1, -1,
                                         NULL, false}));
    }
    return commpath_explain_losers(
        story->pool, story->report,
        (commpath_sections_t){&section, !story->pool->failed && section.totals.count > 0, 0});
}

static void tell_remarks(const story_t *story, commpath_remarks_t remarks, bool about_pml,
                         const char *verdict)
{
    COMMPATH_EACH (remark, remarks) {
        bool is_pml = commpath_starts_with(remark->subject, "pml ")
                      || commpath_starts_with(remark->subject, "mtl ");
        if (is_pml == about_pml
            && commpath_set_has(remark->groups,
                                commpath_group_of(story->report, story->ranks[0]))) {
            SAY(story, "%s%s %s.", remark->subject, verdict, remark->text);
        }
    }
}

static const char *end_words(commpath_pool_t *pool, const char *address, int port)
{
    return port < 0 ? commpath_or(address, "an address not yet known")
                    : commpath_phrase(pool, "%s port %d", commpath_or(address, "?"), port);
}

static void tell_winner(const story_t *story, const commpath_path_t *path)
{
    commpath_pool_t *pool = story->pool;
    const commpath_lane_t *lane = &path->lane;
    commpath_buffer_t text = {0};

    if (NULL == lane->module.transport) {
        say(story, commpath_phrase(pool, "%s: %s.", commpath_state_names[path->flow.state],
                                   commpath_or(lane->note, "no reason is recorded")));
        return;
    }
    commpath_append(pool, &text, "%s %s", commpath_lane_words(pool, lane),
                    COMMPATH_CANDIDATE == lane->role ? "is a candidate" : "won");
    if (lane->module.exclusivity >= 0) {
        commpath_append(pool, &text, ", with exclusivity %d, latency %d and bandwidth %d",
                        lane->module.exclusivity, lane->module.latency, lane->module.bandwidth);
    }
    if (NULL != path->local_address) {
        commpath_append(pool, &text, ". It runs from %s to %s",
                        end_words(pool, path->local_address, path->flow.local_port),
                        end_words(pool, path->remote_address, path->flow.remote_port));
    }
    if (NULL != lane->egress && !commpath_same(lane->egress, lane->module.device)) {
        commpath_append(pool, &text, ", but the kernel sends it by %s", lane->egress);
    }
    SAY(story, "%s.%s", commpath_buffer_text(&text),
        NULL == lane->note ? "" : commpath_phrase(pool, " (%s.)", lane->note));
}

static void tell_sizes(const story_t *story)
{
    commpath_strings_t small = {0};
    commpath_strings_t large = {0};
    int64_t limit = -1;

    COMMPATH_EACH (path, story->ways[0].paths) {
        const commpath_lane_t *lane = &path->lane;
        const char *name = commpath_lane_words(story->pool, lane);
        if (!commpath_carries_messages(lane) || COMMPATH_CANDIDATE == lane->role) {
            continue;
        }
        if (COMMPATH_BULK_DATA != lane->role && 0 != lane->eager) {
            commpath_strings_add_once(story->pool, &small, name);
            limit = COMMPATH_MAX(limit, lane->module.eager_limit);
        }
        if (COMMPATH_SMALL_MESSAGES != lane->role) {
            COMMPATH_ADD(story->pool, large,
                         lane->weight < 0
                             ? name
                             : commpath_phrase(story->pool, "%s (%s)", name,
                                               commpath_percent_words(story->pool, lane->weight,
                                                                      COMMPATH_WHOLE)));
        }
    }
    if (0 == small.count + large.count) {
        say(story, "Not known, as no path has been chosen.");
        return;
    }
    SAY(story, "A small one%s takes %s.%s",
        limit < 0
            ? ""
            : commpath_phrase(story->pool, ", up to %s,", commpath_bytes_words(story->pool, limit)),
        commpath_join(story->pool, 0 == small.count ? large : small, " or "),
        small.count > 1 && limit >= 0 ? " Weights play no part: Open MPI picks among the links of "
                                        "least latency, and may keep to the first."
                                      : "");
    SAY(story, "A large one %s %s.%s", large.count > 1 ? "is split over" : "takes",
        commpath_join(story->pool, 0 == large.count ? small : large, " and "),
        large.count > 1 && limit >= 0 ? " The receiver's weights can override these." : "");
}

static void tell_traffic(const story_t *story, int way)
{
    commpath_strings_t parts = {0};

    COMMPATH_EACH (path, story->ways[way].paths) {
        const char *lane = commpath_lane_words(story->pool, &path->lane);
        if (path->flow.bytes > 0) {
            COMMPATH_ADD(story->pool, parts,
                         commpath_phrase(story->pool, "%s in %" PRId64 " transfer%s on %s",
                                         commpath_bytes_words(story->pool, path->flow.bytes),
                                         path->flow.messages, 1 == path->flow.messages ? "" : "s",
                                         lane));
        }
    }
    bool uncounted = commpath_set_has(story->report->job.uncounted, story->ranks[way]);
    SAY(story, "From %d to %d: %s%s.", story->ranks[way], story->ranks[1 - way],
        parts.count > 0 ? commpath_join(story->pool, parts, "; ")
        : uncounted     ? "not counted"
                        : "nothing",
        story->report->job.per_host > 0 ? ", for their two hosts as a whole" : "");
}

/* The LID of the port, or of the one under that interface; or -1. */
static int64_t lid_of(const commpath_report_t *report, int host, const char **device)
{
    const commpath_device_t *found = commpath_device_find(report, host, *device);

    *device = NULL == found ? NULL : commpath_or(found->rdma_port, found->name);
    for (int i = 0; NULL != found && i < report->hosts.items[host].addresses.count; i++) {
        const commpath_address_t *address = &report->hosts.items[host].addresses.items[i];
        if (commpath_same(address->device, *device)
            && commpath_starts_with(address->address, LID_PREFIX)) {
            return commpath_parse_number(address->address + strlen(LID_PREFIX), UINT16_MAX);
        }
    }
    return -1;
}

static void tell_route(const story_t *story)
{
    commpath_strings_t commands = {0};

    COMMPATH_EACH (path, story->ways[0].paths) {
        const char *near = path->lane.module.device;
        const char *far = commpath_or(path->lane.remote.device, near);
        int64_t from = lid_of(story->report, commpath_host_of(story->report, story->ranks[0]),
                              &near);
        int64_t to = lid_of(story->report, commpath_host_of(story->report, story->ranks[1]), &far);
        const char *colon = from > 0 && to > 0 && from != to ? strrchr(near, ':') : NULL;
        if (NULL != colon) {
            commpath_strings_add_once(
                story->pool, &commands,
                commpath_phrase(
                    story->pool, "ibtracert -C %s -P %s %" PRId64 " %" PRId64,
                    commpath_shell_word(story->pool, commpath_phrase(story->pool, "%.*s",
                                                                     (int) (colon - near), near)),
                    commpath_shell_word(story->pool, colon + 1), from, to));
        }
    }
    if (commands.count > 0) {
        heading(story, "Open MPI cannot see the switches. For the route through them, run on the "
                       "sender's host:");
    }
    COMMPATH_EACH (command, commands) {
        commpath_print_wrapped(story->out, NULL, INDENT, *command);
    }
}

void commpath_print_story(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                          int rank, int peer)
{
    story_t story = {out, pool, report, {rank, peer}, {{.pool = pool}, {.pool = pool}}};
    int ends = rank == peer ? 1 : 2;

    fputs("Where they run\n", out);
    for (int i = 0; i < ends; i++) {
        commpath_paths_between(report, story.ranks[i], story.ranks[1 - i], keep, &story.ways[i]);
        tell_where(&story, story.ranks[i]);
    }
    commpath_losses_t losses = find_losses(&story);
    heading(&story, "The messaging layer");
    tell_remarks(&story, losses.settings, true, " won:");
    tell_remarks(&story, losses.unused, true, " lost:");
    heading(&story, "What each told the others at start-up");
    for (int i = 0; i < ends; i++) {
        tell_advert(&story, story.ranks[i]);
    }
    heading(&story, commpath_phrase(pool, "The transports from %d to %d", rank, peer));
    COMMPATH_EACH (path, story.ways[0].paths) {
        if (COMMPATH_ALL_LANES != path->lane.role) {
            tell_winner(&story, path);
        }
    }
    tell_remarks(&story, losses.unused, false, " lost:");
    tell_remarks(&story, losses.settings, false, " is set,");
    heading(&story, "Which link a message takes");
    tell_sizes(&story);
    heading(&story, "What was sent");
    for (int i = 0; COMMPATH_AT_FINALIZE == report->job.phase && i < ends; i++) {
        tell_traffic(&story, i);
    }
    if (COMMPATH_AT_INIT == report->job.phase) {
        say(&story, "Nothing yet: this report is from MPI_Init.");
    }
    tell_route(&story);
}
