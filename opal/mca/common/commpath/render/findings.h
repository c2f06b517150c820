/* Prints findings for people. */
#ifndef COMMPATH_RENDER_FINDINGS_H
#define COMMPATH_RENDER_FINDINGS_H

#include <stdio.h>

#include "opal/mca/common/commpath/findings/findings.h"

/* Set by the command, for a terminal. */
extern bool commpath_findings_in_colour;

void commpath_print_finding(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                            const commpath_finding_t *finding, const char *lead);

/* The first `most`, and how many are left. */
void commpath_print_findings(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                             const commpath_diagnosis_t *diagnosis, int most);

#endif
