/*
 * Writes records as JSON. The component has its own writer because any library that it linked
 * would land among the symbols of the user's program.
 */
#ifndef COMMPATH_JSON_H
#define COMMPATH_JSON_H

#include <stdio.h>

#include "opal/mca/common/commpath/model/field.h"
#include "opal/mca/common/commpath/model/report.h"

/* One object, on one line. */
void commpath_json_record(FILE *out, commpath_pool_t *pool, const commpath_type_t *type,
                          const void *record);

/* The saved report, with a line for each host, group, lane and flow. */
void commpath_json_report(FILE *out, commpath_pool_t *pool, const commpath_report_t *report);

/* A number or name as plain text, in `text` if need be; NULL if it is unknown. */
const char *commpath_scalar_text(char text[COMMPATH_NUMBER_SIZE], const commpath_field_t *field,
                                 const void *value);

#endif
