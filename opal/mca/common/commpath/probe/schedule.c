#include "opal/mca/common/commpath/probe/schedule.h"

#include "opal/mca/common/commpath/model/rails.h"

#define MOST_SUSPECTS 4 /* on each rail */

int commpath_rounds_for(int hosts, bool all_pairs)
{
    int all = hosts < 2 ? 0 : hosts - 1 + hosts % 2;
    int rounds = 3; /* so that one that sits out a round still has two partners */

    while (rounds < all && 1 << rounds < hosts) {
        rounds++;
    }
    return all_pairs ? all : COMMPATH_MIN(rounds, all);
}

/* The circle method: one seat is fixed, and the others turn around it. */
int commpath_partner_in(int hosts, int round, int host)
{
    int seats = hosts - 1 + hosts % 2;
    int partner = host == seats   ? round
                  : host == round ? seats
                                  : (2 * round + seats - host) % seats;

    return partner < hosts ? partner : -1;
}

static int slowest_first(const void *a, const void *b)
{
    return ((const commpath_trial_t *) a)->speed - ((const commpath_trial_t *) b)->speed;
}

static void add_for_rail(commpath_pool_t *pool, const commpath_rail_t *rail,
                         commpath_trials_t *again)
{
    commpath_trials_t best = {0};

    COMMPATH_EACH (end, rail->ends) {
        const commpath_trial_t *sent = end->sent;
        const commpath_trial_t *worse =
            NULL == sent || (NULL != end->received && end->received->speed < sent->speed)
                ? end->received
                : sent;
        if (NULL != worse && NULL != worse->remote_address) {
            COMMPATH_ADD(pool, best, *worse);
        }
    }
    COMMPATH_SORT(best, slowest_first);
    if (best.count > 0) {
        COMMPATH_ADD(pool, *again, best.items[best.count - 1]);
    }
    /* The slowest in any case, since sharing the switches may have hidden how slow it is. */
    for (int i = 0; i < COMMPATH_MIN(best.count - 1, MOST_SUSPECTS); i++) {
        if (0 == i || best.items[i].speed < best.items[best.count / 2].speed / 3 * 2) {
            COMMPATH_ADD(pool, *again, best.items[i]);
        }
    }
}

commpath_trials_t commpath_second_opinions(commpath_pool_t *pool, const commpath_report_t *report)
{
    commpath_rails_t rails = commpath_rails(pool, report);
    commpath_trials_t again = {0};

    COMMPATH_EACH (rail, rails) {
        add_for_rail(pool, rail, &again);
    }
    return again;
}
