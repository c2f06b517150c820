#include "opal/mca/common/commpath/model/rails.h"

#include <stdlib.h>
#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/words.h"

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_rails_t rails;
    commpath_index_t by_network;
    commpath_index_t by_end;
    commpath_ints_t places;
    COMMPATH_LIST(commpath_ints_t) latencies;
} survey_t;

int commpath_usable_speed(const commpath_report_t *report, const commpath_trial_t *trial)
{
    const commpath_device_t *device = commpath_device_find(
        report, commpath_host_of(report, trial->from), trial->device);
    int claimed = NULL == device ? -1 : device->speed;

    return claimed > 0 && (trial->at_least > 0 || trial->speed > claimed) ? claimed : trial->speed;
}

static commpath_rail_end_t *end_for(survey_t *survey, commpath_rail_t *rail, int host)
{
    int key[] = {(int) (rail - survey->rails.items), host};
    int known = survey->places.count;
    int *place = COMMPATH_ITEM_FOR(survey->pool, &survey->by_end, key, sizeof(key), survey->places);

    if (NULL != place && survey->places.count > known) {
        *place = rail->ends.count;
        COMMPATH_ADD(survey->pool, rail->ends, (commpath_rail_end_t){.host = host});
    }
    return NULL == place || survey->pool->failed ? NULL : &rail->ends.items[*place];
}

/* One that ran alone is the better witness, unless it is far slower: then its partner was to blame.
 */
static int64_t merit(const commpath_trial_t *trial)
{
    return trial->speed * (trial->alone > 0 ? INT64_C(3) : 2);
}

static const commpath_trial_t *better(const commpath_trial_t *best, const commpath_trial_t *other)
{
    return NULL == best || merit(other) > merit(best) ? other : best;
}

/* Routed hosts have a subnet each, so a rail that leaves its subnet goes by the device's name. */
static const char *network_of(const commpath_report_t *report, const commpath_trial_t *trial)
{
    const commpath_device_t *near = commpath_device_find(
        report, commpath_host_of(report, trial->from), trial->device);
    int peer = commpath_host_of(report, trial->to);
    const commpath_device_t *far = commpath_device_find(
        report, peer, commpath_end_for(report, peer, trial->remote_address).device);

    return commpath_share_a_network(near, far) ? commpath_network_of(near)
                                               : commpath_or(trial->device, "?");
}

static void add_trial(survey_t *survey, const commpath_trial_t *trial)
{
    const commpath_report_t *report = survey->report;
    const char *network = network_of(report, trial);
    commpath_rail_t *rail = COMMPATH_ITEM_FOR(survey->pool, &survey->by_network, network,
                                              strlen(network), survey->rails);
    int host = commpath_host_of(report, trial->from);
    const commpath_device_t *device = commpath_device_find(report, host, trial->device);

    if (NULL == rail
        || (survey->latencies.count < survey->rails.count
            && NULL == COMMPATH_PUSH(survey->pool, survey->latencies))) {
        return;
    }
    rail->network = network;
    rail->claimed = COMMPATH_MAX(rail->claimed, NULL == device ? 0 : device->speed);
    rail->tried++;
    rail->failed += COMMPATH_WORKS != trial->outcome;
    commpath_strings_add_once(survey->pool, &rail->devices, trial->device);
    commpath_rail_end_t *near = COMMPATH_WORKS == trial->outcome && trial->speed >= 0
                                    ? end_for(survey, rail, host)
                                    : NULL;
    if (NULL != near) {
        near->device = trial->device;
        near->sent = better(near->sent, trial);
        COMMPATH_ADD(survey->pool, survey->latencies.items[rail - survey->rails.items],
                     (int) COMMPATH_MIN(trial->latency, INT32_MAX));
        commpath_rail_end_t *far = end_for(survey, rail, commpath_host_of(report, trial->to));
        if (NULL != far) {
            far->received = better(far->received, trial);
        }
    }
}

static int by_value(const void *a, const void *b)
{
    return (*(const int *) a > *(const int *) b) - (*(const int *) a < *(const int *) b);
}

static int by_speed(const void *a, const void *b)
{
    return by_value(&(*(const commpath_trial_t *const *) a)->speed,
                    &(*(const commpath_trial_t *const *) b)->speed);
}

/* With few hosts all ran alone. Otherwise the lone trials are one sound pair's and the suspects'.
 */
static void conclude(survey_t *survey, commpath_rail_t *rail, commpath_ints_t latencies)
{
    COMMPATH_LIST(const commpath_trial_t *) best[2] = {{0}};

    COMMPATH_EACH (end, rail->ends) {
        if (NULL != end->sent) {
            COMMPATH_ADD(survey->pool, best[end->sent->alone > 0], end->sent);
        }
    }
    bool alone = best[1].count > 0;
    COMMPATH_SORT(best[0], by_speed);
    COMMPATH_SORT(best[1], by_speed);
    rail->usual_together = 0 == best[0].count ? -1
                                              : commpath_usable_speed(
                                                  survey->report, best[0].items[best[0].count / 2]);
    COMMPATH_SORT(latencies, by_value);
    int count = best[alone].count;
    rail->typical =
        0 == count ? NULL
                   : best[alone].items[alone && best[0].count > 0 ? count - 1 : (count - 1) / 2];
    rail->usable = 0 == count ? -1 : commpath_usable_speed(survey->report, rail->typical);
    rail->latency = 0 == latencies.count ? -1 : latencies.items[latencies.count / 2];
}

commpath_rails_t commpath_rails(commpath_pool_t *pool, const commpath_report_t *report)
{
    survey_t survey = {.pool = pool, .report = report};

    COMMPATH_EACH (trial, report->trials) {
        if (trial->seconds <= 0 && commpath_group_of(report, trial->to) >= 0) {
            add_trial(&survey, trial);
        }
    }
    for (int i = 0; !pool->failed && i < survey.rails.count; i++) {
        conclude(&survey, &survey.rails.items[i], survey.latencies.items[i]);
    }
    return pool->failed ? (commpath_rails_t){0} : survey.rails;
}

static int64_t key_of(const commpath_report_t *report, const commpath_trial_t *trial)
{
    return (int64_t) commpath_host_of(report, trial->from) << 32
           | (uint32_t) commpath_host_of(report, trial->to);
}

static int by_hosts(const void *a, const void *b, void *report)
{
    return (key_of(report, a) > key_of(report, b)) - (key_of(report, a) < key_of(report, b));
}

void commpath_trials_sort(commpath_report_t *report)
{
    if (report->trials.count > 1) {
        qsort_r(report->trials.items, (size_t) report->trials.count, sizeof(commpath_trial_t),
                by_hosts, report);
    }
}

const commpath_trial_t *commpath_trial_find(const commpath_report_t *report, int host, int peer,
                                            const char *device)
{
    const commpath_trial_t *trials = report->trials.items;
    const commpath_trial_t *found = NULL;
    int64_t key = (int64_t) host << 32 | (uint32_t) peer;
    int first = 0;

    for (int end = report->trials.count; first < end;) {
        int middle = first + (end - first) / 2;
        if (key_of(report, &trials[middle]) < key) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; first < report->trials.count && key_of(report, &trials[first]) == key; first++) {
        found = NULL != device && commpath_same(trials[first].device, device)
                    ? better(found, &trials[first])
                    : found;
    }
    return found;
}
