/* Reads a saved report. */
#ifndef COMMPATH_LOAD_H
#define COMMPATH_LOAD_H

#include <stdio.h>

#include "opal/mca/common/commpath/model/report.h"

/* Gives a linked report, whose memory is all in `pool`. */
bool commpath_read_report(commpath_pool_t *pool, FILE *in, commpath_report_t *report,
                          commpath_error_t *error);

/* The same from a file, or from standard input for "-". Says why if it cannot. */
bool commpath_load(commpath_pool_t *pool, const char *path, commpath_report_t *report);

#endif
