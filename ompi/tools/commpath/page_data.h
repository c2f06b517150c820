/* Everything that the HTML page shows, worked out here so that its script only draws. */
#ifndef COMMPATH_PAGE_DATA_H
#define COMMPATH_PAGE_DATA_H

#include <stdio.h>

#include "opal/mca/common/commpath/model/report.h"

/* As one JSON object. */
void commpath_write_page_data(FILE *out, commpath_pool_t *pool, const commpath_report_t *report);

#endif
