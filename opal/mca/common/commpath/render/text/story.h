/* One pair's path, told from top to bottom. */
#ifndef COMMPATH_RENDER_TEXT_STORY_H
#define COMMPATH_RENDER_TEXT_STORY_H

#include <stdio.h>

#include "opal/mca/common/commpath/model/report.h"

/* Both ranks must have reported. */
void commpath_print_story(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                          int rank, int peer);

#endif
