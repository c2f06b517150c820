#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/load.h"
#include "ompi/tools/commpath/ranks.h"
#include "opal/mca/common/commpath/render/print.h"
#include "opal/mca/common/commpath/render/text/story.h"

/* A host stands for its first rank that is not `taken`. -1, after saying why, if there is none. */
static int pick_rank(commpath_pool_t *pool, const commpath_report_t *report, const char *text,
                     int taken)
{
    commpath_set_t ranks;

    if (!commpath_parse_ranks(pool, report, text, &ranks) || 0 == ranks.count) {
        return -1;
    }
    int rank = ranks.items[ranks.count > 1 && ranks.items[0] == taken];
    if (commpath_group_of(report, rank) < 0) {
        commpath_complain("rank %d did not report, so nothing is known of it", rank);
        return -1;
    }
    return rank;
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_report_t report;
    int rank = commpath_load(pool, operands[0], &report) ? pick_rank(pool, &report, operands[1], -1)
                                                         : -1;
    int peer = rank < 0 ? -1 : pick_rank(pool, &report, operands[2], rank);

    if (peer < 0) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_print_story(stdout, pool, &report, rank, peer);
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_why = {
    .name = "why",
    .summary = "Tell how the path between two ranks was chosen",
    .usage = " REPORT RANK PEER",
    .help = "A host's name stands for its first rank.\n\n"
            "Examples:\n"
            "  commpath why report.json 0 5\n"
            "  commpath why report.json node1 node2\n",
    .operands = 3,
    .run = run,
};
