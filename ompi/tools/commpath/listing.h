/* The options of every subcommand that prints rows. */
#ifndef COMMPATH_LISTING_H
#define COMMPATH_LISTING_H

#include <getopt.h>

#include "opal/mca/common/commpath/render/rows.h"

#define COMMPATH_LISTING_LETTERS "o:nJC"
#define COMMPATH_LISTING_OPTIONS                                                      \
    {"output", required_argument, NULL, 'o'}, {"noheadings", no_argument, NULL, 'n'}, \
        {"json", no_argument, NULL, 'J'},                                             \
    {                                                                                 \
        "csv", no_argument, NULL, 'C'                                                 \
    }
#define COMMPATH_LISTING_HELP                                                             \
    "  -o, --output COLUMNS  these columns; +COLUMNS adds to the usual ones\n"            \
    "  -n, --noheadings      no heading line\n"                                           \
    "  -J, --json            an array of objects, with every column unless -o is given\n" \
    "  -C, --csv             comma-separated values\n"

/* Takes the option if it is one of those. */
bool commpath_listing_take(int letter, const char *value);

/* Whether any was given. */
bool commpath_listing_is_asked_for(void);

/* What they ask for. Says why if a column is unknown. */
bool commpath_listing_read(commpath_pool_t *pool, const commpath_type_t *type,
                           const char *usual_columns, commpath_listing_t *listing);

#endif
