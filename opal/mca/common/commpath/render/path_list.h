/* Prints the flat list of paths, as a table or as JSON. */
#ifndef COMMPATH_PATH_LIST_H
#define COMMPATH_PATH_LIST_H

#include <stdio.h>

#include "opal/mca/common/commpath/model/paths.h"

#define COMMPATH_DEFAULT_COLUMNS                                                       \
    "plane,from_host,from_rank,to_host,to_rank,transport,device,egress,local_address," \
    "local_port,remote_address,remote_port,weight,state,bytes"

typedef struct {
    commpath_type_t columns; /* some of commpath_path_type's fields */
    commpath_selection_t selection;
    bool json;
    bool no_headings;
    bool only_oob;
} commpath_listing_t;

/* Looks up a comma-separated list of column names. */
bool commpath_columns_parse(commpath_pool_t *pool, const char *names, commpath_type_t *columns,
                            commpath_error_t *error);

void commpath_print_paths(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                          const commpath_listing_t *listing);

#endif
