/* Prints the flat list of paths. */
#ifndef COMMPATH_RENDER_PATH_LIST_H
#define COMMPATH_RENDER_PATH_LIST_H

#include "opal/mca/common/commpath/model/paths.h"
#include "opal/mca/common/commpath/render/rows.h"

#define COMMPATH_DEFAULT_COLUMNS                                                       \
    "plane,from_host,from_rank,to_host,to_rank,transport,device,egress,local_address," \
    "local_port,remote_address,remote_port,weight,state,bytes"

void commpath_print_paths(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                          const commpath_listing_t *listing, commpath_selection_t selection,
                          bool only_oob);

#endif
