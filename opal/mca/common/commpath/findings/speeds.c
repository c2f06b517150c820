#include "opal/mca/common/commpath/findings/components.h"
#include "opal/mca/common/commpath/findings/trials.h"
#include "opal/mca/common/commpath/model/rails.h"

#define SLOW_PART 0.6       /* of the usual speed, below which a link counts as slow */
#define WORTH_RETUNING 1.15 /* the gain in the time of a large message */
#define SMALL_MESSAGE 8192  /* bytes, for choosing the quickest rail */
#define USUAL_LATENCY 100   /* btl/tcp's default */

/* A trial that shared the machines is judged against others that did, and more warily. */
static bool is_slow(const commpath_report_t *report, const commpath_rail_t *rail,
                    const commpath_trial_t *trial)
{
    return NULL != trial && trial->at_least <= 0
           && commpath_usable_speed(report, trial) < (trial->alone > 0
                                                          ? SLOW_PART * rail->usable
                                                          : SLOW_PART / 2 * rail->usual_together);
}

/* Each host is judged by its best partner, so a slow host does not make its partners look slow. */
static void check_ends(commpath_case_t *c, const commpath_rail_t *rail)
{
    /* With two hosts, neither is the odd one. */
    for (int i = 0; rail->ends.count > 2 && NULL != rail->typical && i < rail->ends.count; i++) {
        const commpath_rail_end_t *end = &rail->ends.items[i];
        bool sends = is_slow(c->report, rail, end->sent);
        const commpath_trial_t *trial = sends ? end->sent : end->received;
        if (is_slow(c->report, rail, trial)) {
            commpath_find(
                c, COMMPATH_WARNING, end->host,
                "%s %s only %s, where other hosts reach %s. The job will wait for its messages.",
                commpath_or(end->device, rail->network), sends ? "sends" : "receives",
                commpath_speed_words(c->pool, trial->speed),
                commpath_speed_words(c->pool, rail->usable));
        }
    }
}

void commpath_find_slow_hosts(commpath_case_t *c)
{
    commpath_rails_t rails = commpath_rails(c->pool, c->report);

    COMMPATH_EACH (rail, rails) {
        check_ends(c, rail);
    }
}

/* A working rail, with the lane by which Open MPI uses it. */
typedef struct {
    const commpath_rail_t *rail;
    const commpath_link_t *link;
} used_t;

typedef COMMPATH_LIST(used_t) useds_t;

static useds_t working_rails(commpath_case_t *c, commpath_rails_t rails)
{
    useds_t used = {0};

    COMMPATH_EACH (rail, rails) {
        COMMPATH_EACH (link, c->links) {
            if (rail->usable > 0 && 0 == rail->failed && COMMPATH_REMOTE == link->scope
                && commpath_strings_find(rail->devices, link->lane->module.device) >= 0) {
                COMMPATH_ADD(c->pool, used, ((used_t){rail, link}));
                break;
            }
        }
    }
    return used;
}

/* In nanoseconds. A latency under twice the least is within the noise, and counts as equal to it.
 */
static double small_message_time(const commpath_rail_t *rail, int64_t least_latency)
{
    int64_t latency = rail->latency / 2 > least_latency ? rail->latency : least_latency;

    return (double) latency + SMALL_MESSAGE * 8000.0 / rail->usable;
}

static const commpath_rail_t *quickest_of(useds_t used)
{
    const commpath_rail_t *quickest = used.items[0].rail;
    int64_t least = quickest->latency;

    COMMPATH_EACH (one, used) {
        least = COMMPATH_MIN(least, one->rail->latency);
    }
    COMMPATH_EACH (one, used) {
        quickest = small_message_time(one->rail, least) < small_message_time(quickest, least)
                       ? one->rail
                       : quickest;
    }
    return quickest;
}

/* The parameters go by name, so they serve only if no name is on two rails. */
static void retune(commpath_case_t *c, commpath_remedy_t *remedy, useds_t used)
{
    const commpath_rail_t *quickest = quickest_of(used);
    commpath_changes_t changes = {0};
    int names = 0;

    COMMPATH_EACH (one, used) {
        COMMPATH_EACH (name, one->rail->devices) {
            commpath_change(c->pool, &changes,
                            commpath_format(c->pool, "btl_tcp_bandwidth_%s", *name),
                            commpath_format(c->pool, "%d", one->rail->usable));
            commpath_change(
                c->pool, &changes, commpath_format(c->pool, "btl_tcp_latency_%s", *name),
                commpath_format(c->pool, "%d",
                                one->rail == quickest ? USUAL_LATENCY : 2 * USUAL_LATENCY));
            names++;
        }
    }
    if (changes.count == 2 * names) {
        remedy->changes = changes;
        commpath_keep_all_rails(c->pool, &remedy->changes,
                                commpath_link_profile(c->report, used.items[0].link));
    }
}

/* Without Open MPI's own figure, what the device claims is what the stack goes by. */
static double assumed_speed(const used_t *one)
{
    return one->link->lane->module.bandwidth > 0 ? one->link->lane->module.bandwidth
                                                 : COMMPATH_MAX(one->rail->claimed, 1);
}

static void check_split(commpath_case_t *c, useds_t used)
{
    commpath_strings_t clauses = {0};
    commpath_set_t hosts = {0};
    double assumed = 0;
    double measured = 0;
    double slowest = 0;
    bool any_exact = false;

    COMMPATH_EACH (one, used) {
        assumed += assumed_speed(one);
        measured += one->rail->usable;
        any_exact |= one->rail->typical->at_least <= 0 || one->rail->claimed > 0;
    }
    COMMPATH_EACH (one, used) {
        /* How many times longer its piece of a message takes than it would with the right split. */
        slowest = COMMPATH_MAX(slowest,
                               assumed_speed(one) / assumed / (one->rail->usable / measured));
        commpath_set_append(c->pool, &hosts, one->link->from);
        COMMPATH_ADD(c->pool, clauses,
                     commpath_phrase(c->pool, "%s is taken for %s and carries %s",
                                     commpath_join(c->pool, one->rail->devices, ","),
                                     commpath_speed_words(c->pool, (int) assumed_speed(one)),
                                     commpath_speed_words(c->pool, one->rail->usable)));
    }
    if (any_exact && slowest > WORTH_RETUNING) {
        commpath_remedy_t *remedy = commpath_find_on(
            c, COMMPATH_WARNING, hosts,
            commpath_phrase(
                c->pool,
                "%s. Large messages are split by the wrong speeds, and wait for the slowest link.",
                commpath_join(c->pool, clauses, "; ")));
        if (used.items[0].link->lane->module.link >= 0) {
            retune(c, remedy, used);
        }
    }
}

void commpath_find_wrong_speeds(commpath_case_t *c)
{
    useds_t used = working_rails(c, commpath_rails(c->pool, c->report));
    const commpath_rail_t *only = 1 == used.count ? used.items[0].rail : NULL;

    if (used.count > 1) {
        check_split(c, used);
    } else if (NULL != only && only->usable < SLOW_PART * only->claimed) {
        commpath_find_on(c, COMMPATH_NOTE, used.items[0].link->from,
                         commpath_phrase(c->pool, "%s claims %s but carries %s.",
                                         commpath_join(c->pool, only->devices, ","),
                                         commpath_speed_words(c->pool, only->claimed),
                                         commpath_speed_words(c->pool, only->usable)));
    }
}
