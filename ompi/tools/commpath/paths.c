#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/load.h"
#include "ompi/tools/commpath/ranks.h"
#include "opal/mca/common/commpath/render/path_list.h"
#include "opal/mca/common/commpath/render/print.h"

static commpath_listing_t listing;
static const char *column_names;
static const char *from_names;
static const char *to_names;

static bool take(int letter, const char *value)
{
    listing.json |= 'J' == letter;
    listing.no_headings |= 'n' == letter;
    column_names = 'o' == letter ? value : column_names;
    from_names = 'f' == letter ? value : from_names;
    to_names = 't' == letter ? value : to_names;
    return true;
}

static bool choose_columns(commpath_pool_t *pool)
{
    const char *names = commpath_or(column_names, COMMPATH_DEFAULT_COLUMNS);
    commpath_error_t error;

    if (NULL == column_names && listing.json) {
        listing.columns = commpath_path_type;
        return true;
    }
    if ('+' == names[0]) {
        names = commpath_format(pool, COMMPATH_DEFAULT_COLUMNS ",%s", names + 1);
    }
    if (!commpath_columns_parse(pool, names, &listing.columns, &error)) {
        commpath_complain("%s ('commpath paths --help' lists them)", error.text);
        return false;
    }
    return true;
}

static int run(commpath_pool_t *pool, char **operands)
{
    static commpath_set_t from;
    static commpath_set_t to;
    commpath_report_t report;

    if (!choose_columns(pool) || !commpath_load(pool, operands[0], &report)
        || (NULL != from_names && !commpath_parse_ranks(pool, &report, from_names, &from))
        || (NULL != to_names && !commpath_parse_ranks(pool, &report, to_names, &to))) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    listing.selection = (commpath_selection_t){NULL == from_names ? NULL : &from,
                                               NULL == to_names ? NULL : &to};
    commpath_print_paths(stdout, pool, &report, &listing);
    return COMMPATH_EXIT_FINE;
}

static void list_columns(FILE *out)
{
    fputs("\nColumns:\n", out);
    for (int i = 0; i < commpath_path_type.count; i++) {
        fprintf(out, "  %-15s %s\n", commpath_path_type.fields[i].name,
                commpath_path_type.fields[i].help);
    }
}

const commpath_command_t commpath_command_paths = {
    .name = "paths",
    .summary = "List every path in a saved report, a row each",
    .usage = " [OPTIONS] REPORT",
    .help = "  -f, --from RANKS      only these senders: ranks, ranges or host names\n"
            "  -t, --to RANKS        only these receivers\n"
            "  -o, --output COLUMNS  these columns; +COLUMNS adds to the usual ones\n"
            "  -n, --noheadings      no heading line\n"
            "  -J, --json            an array of objects, with every column unless -o is given\n\n"
            "Examples:\n"
            "  commpath paths --from 0 --to node2 report.json\n"
            "  commpath paths -n -o egress,bytes report.json\n",
    .more_help = list_columns,
    .letters = "f:t:o:nJ",
    .options = (const struct option[]){{"from", required_argument, NULL, 'f'},
                                       {"to", required_argument, NULL, 't'},
                                       {"output", required_argument, NULL, 'o'},
                                       {"noheadings", no_argument, NULL, 'n'},
                                       {"json", no_argument, NULL, 'J'},
                                       {0}},
    .operands = 1,
    .take = take,
    .run = run,
};
