/* Prints records as a table, as JSON or as CSV, with the columns that the user chose. */
#ifndef COMMPATH_RENDER_ROWS_H
#define COMMPATH_RENDER_ROWS_H

#include <stdio.h>

#include "opal/mca/common/commpath/base/error.h"
#include "opal/mca/common/commpath/model/field.h"

enum { COMMPATH_AS_TABLE, COMMPATH_AS_JSON, COMMPATH_AS_CSV };

typedef struct {
    commpath_type_t columns; /* some of the record's fields */
    int form;
    bool no_headings;
} commpath_listing_t;

/* Returns false once the output has failed. */
typedef bool (*commpath_row_visitor_t)(const void *record, void *printer);

/* Passes each record to `visit`. A table calls it twice. */
typedef void (*commpath_row_source_t)(const void *source, commpath_row_visitor_t visit,
                                      void *printer);

/* Looks up a comma-separated list of a type's fields. */
bool commpath_columns_parse(commpath_pool_t *pool, const commpath_type_t *type, const char *names,
                            commpath_type_t *columns, commpath_error_t *error);

void commpath_print_rows(FILE *out, commpath_pool_t *pool, const commpath_listing_t *listing,
                         commpath_row_source_t walk, const void *source);

/* The same for an array of records. */
void commpath_print_array(FILE *out, commpath_pool_t *pool, const commpath_listing_t *listing,
                          const void *records, int count);

#endif
