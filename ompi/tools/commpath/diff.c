#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/compare.h"
#include "ompi/tools/commpath/listing.h"
#include "ompi/tools/commpath/load.h"
#include "opal/mca/common/commpath/render/print.h"

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_listing_t listing;
    commpath_report_t old;
    commpath_report_t new;

    if (!commpath_listing_read(pool, &commpath_difference_type, "what,old,new", &listing)
        || !commpath_load(pool, operands[0], &old) || !commpath_load(pool, operands[1], &new)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_differences_t differences = commpath_compare_reports(pool, &old, &new);
    if (old.job.size != new.job.size || old.hosts.count != new.hosts.count) {
        commpath_complain("the jobs differ in size: ranks %d and %d, hosts %d and %d", old.job.size,
                          new.job.size, old.hosts.count, new.hosts.count);
    }
    if (differences.count > 0 || COMMPATH_AS_TABLE != listing.form) {
        commpath_print_array(stdout, pool, &listing, differences.items, differences.count);
    }
    return differences.count > 0 ? COMMPATH_EXIT_FOUND : COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_diff = {
    .name = "diff",
    .summary = "Say what changed between two runs",
    .usage = " [OPTIONS] OLD NEW",
    .help = COMMPATH_LISTING_HELP
    "\nThe columns are what, old and new. Host names, addresses, ports and ids are not compared.\n"
    "The exit status is 1 if anything differs.\n\n"
    "Example:\n"
    "  commpath diff last-week.json today.json\n",
    .letters = COMMPATH_LISTING_LETTERS,
    .options = (const struct option[]){COMMPATH_LISTING_OPTIONS, {0}},
    .operands = 2,
    .take = commpath_listing_take,
    .run = run,
};
