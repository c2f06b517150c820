/* Small messages ignore the weights, and can pile onto the slowest link. */
#include "opal/mca/common/commpath/findings/check.h"
#include "opal/mca/common/commpath/findings/components.h"
#include "opal/mca/common/commpath/findings/trials.h"
#include <inttypes.h>

#define FEWEST_MESSAGES 10
#define EXTRA_LATENCY 100

/* The parameter goes by name, and so holds for that name on every host. */
static bool is_fast_anywhere(const commpath_case_t *c, const commpath_link_t *slow)
{
    COMMPATH_EACH (link, c->links) {
        if (commpath_same(link->lane->module.device, slow->lane->module.device)
            && link->lane->weight >= COMMPATH_WHOLE / 2 && link->lane->weight < COMMPATH_WHOLE) {
            return true;
        }
    }
    return false;
}

static const commpath_lane_t *fastest_in(const commpath_section_t *section)
{
    const commpath_lane_t *fastest = section->totals.items[0].lane;

    COMMPATH_EACH (total, section->totals) {
        fastest = total->lane->weight > fastest->weight ? total->lane : fastest;
    }
    return fastest;
}

void commpath_check_slow_rail(commpath_case_t *c)
{
    commpath_find_wrong_speeds(c);
    COMMPATH_EACH (link, c->links) {
        const commpath_lane_t *lane = link->lane;
        const commpath_lane_t *fastest = fastest_in(link->section);
        double share = (double) link->total->bytes / (double) COMMPATH_MAX(link->section->bytes, 1);
        if (lane->eager <= 0 || lane->weight < 0 || lane->weight > fastest->weight / 2
            || NULL == lane->module.device || link->total->messages < FEWEST_MESSAGES
            || share < 2.0 * lane->weight / COMMPATH_WHOLE + 0.05) {
            continue;
        }
        commpath_remedy_t *remedy = commpath_find_on(
            c, COMMPATH_WARNING, link->from,
            commpath_phrase(
                c->pool,
                "%s has %s of the bandwidth but carried %s of the bytes. Small messages go by "
                "latency, not bandwidth, and Open MPI takes this link to be as quick as %s.",
                lane->module.device, commpath_percent_words(c->pool, lane->weight, COMMPATH_WHOLE),
                commpath_percent_words(c->pool, link->total->bytes, link->section->bytes),
                commpath_or(fastest->module.device, "the others")));
        if (commpath_same(lane->module.transport, "tcp") && !is_fast_anywhere(c, link)) {
            commpath_change(c->pool, &remedy->changes,
                            commpath_format(c->pool, "btl_tcp_latency_%s", lane->module.device),
                            commpath_format(c->pool, "%" PRId64,
                                            (int64_t) fastest->module.latency + EXTRA_LATENCY));
            commpath_keep_all_rails(c->pool, &remedy->changes,
                                    commpath_link_profile(c->report, link));
        }
    }
}
