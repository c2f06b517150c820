#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/listing.h"
#include "ompi/tools/commpath/load.h"
#include "ompi/tools/commpath/ranks.h"
#include "opal/mca/common/commpath/render/path_list.h"
#include "opal/mca/common/commpath/render/print.h"

static const char *from_names;
static const char *to_names;

static bool take(int letter, const char *value)
{
    from_names = 'f' == letter ? value : from_names;
    to_names = 't' == letter ? value : to_names;
    return commpath_listing_take(letter, value);
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_listing_t listing;
    commpath_report_t report;
    commpath_set_t from;
    commpath_set_t to;

    if (!commpath_load(pool, operands[0], &report)
        || !commpath_listing_read(pool, &commpath_path_type,
                                  0 == report.trials.count ? COMMPATH_DEFAULT_COLUMNS
                                                           : COMMPATH_DEFAULT_COLUMNS
                                      ",trial,measured_speed,measured_latency",
                                  &listing)
        || (NULL != from_names && !commpath_parse_ranks(pool, &report, from_names, &from))
        || (NULL != to_names && !commpath_parse_ranks(pool, &report, to_names, &to))) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_print_paths(
        stdout, pool, &report, &listing,
        (commpath_selection_t){NULL == from_names ? NULL : &from, NULL == to_names ? NULL : &to},
        false);
    return COMMPATH_EXIT_FINE;
}

static void list_columns(FILE *out)
{
    fputs("\nColumns:\n", out);
    for (int i = 0; i < commpath_path_type.count; i++) {
        fprintf(out, "  %-16s %s\n", commpath_path_type.fields[i].name,
                commpath_path_type.fields[i].help);
    }
}

const commpath_command_t commpath_command_paths = {
    .name = "paths",
    .summary = "List every path in a saved report, a row each",
    .usage = " [OPTIONS] REPORT",
    .help = "  -f, --from RANKS      only these senders: ranks, ranges or host names\n"
            "  -t, --to RANKS        only these receivers\n" COMMPATH_LISTING_HELP "\n"
            "Examples:\n"
            "  commpath paths --from 0 --to node2 report.json\n"
            "  commpath paths -n -o egress,bytes report.json\n",
    .more_help = list_columns,
    .letters = "f:t:" COMMPATH_LISTING_LETTERS,
    .options = (const struct option[]){{"from", required_argument, NULL, 'f'},
                                       {"to", required_argument, NULL, 't'},
                                       COMMPATH_LISTING_OPTIONS,
                                       {0}},
    .operands = 1,
    .take = take,
    .run = run,
};
