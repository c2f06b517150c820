/* The report for people, the same whether a job prints it or `commpath show` does. */
#ifndef COMMPATH_RENDER_TEXT_H
#define COMMPATH_RENDER_TEXT_H

#include <stdio.h>

#include "opal/mca/common/commpath/model/report.h"

enum { COMMPATH_SUMMARY, COMMPATH_RANKS, COMMPATH_PEERS };

extern const char *const commpath_detail_names[];

/* False if memory ran out, in which case the text has gaps. */
bool commpath_print_report(FILE *out, const commpath_report_t *report, int detail);

#endif
