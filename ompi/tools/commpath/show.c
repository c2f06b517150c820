#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/load.h"
#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/render/print.h"
#include "opal/mca/common/commpath/render/text/text.h"

static int detail = COMMPATH_SUMMARY;

static bool take(int letter, const char *value)
{
    (void) letter;
    detail = commpath_names_find(commpath_detail_names, value);
    if (detail < 0) {
        commpath_complain("--detail takes summary, ranks or peers, not '%s'", value);
    }
    return detail >= 0;
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_report_t report;

    if (!commpath_load(pool, operands[0], &report)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    pool->failed |= !commpath_print_report(stdout, &report, detail);
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_show = {
    .name = "show",
    .summary = "Print a saved report as the job would have",
    .usage = " [--detail LEVEL] REPORT",
    .help = "  -d, --detail LEVEL  summary (the default), ranks or peers\n\n"
            "Example:\n"
            "  commpath show --detail ranks report.json\n",
    .letters = "d:",
    .options = (const struct option[]){{"detail", required_argument, NULL, 'd'}, {0}},
    .operands = 1,
    .take = take,
    .run = run,
};
