/*
 * Aligned columns. Rows are not stored: they are produced twice, to measure and to print, so a
 * table of any length needs no memory.
 */
#ifndef COMMPATH_TABLE_H
#define COMMPATH_TABLE_H

#include "opal/mca/common/commpath/render/print.h"

#define COMMPATH_MAX_COLUMNS 64

typedef struct {
    const char *title; /* printed in capitals */
    bool right;
    bool optional; /* left out if it is empty in every row */
} commpath_column_t;

typedef struct commpath_table commpath_table_t;

struct commpath_table {
    const commpath_column_t *columns;
    int count;
    bool no_headings;
    void (*fill)(commpath_table_t *table); /* calls commpath_table_row for each row */
    void *context;

    FILE *out;
    int widths[COMMPATH_MAX_COLUMNS];
};

/* A NULL cell is shown as "-", and counts as empty like "". */
void commpath_table_row(commpath_table_t *table, const char *const *cells);

/* Sets the columns' widths and returns the whole table's. */
int commpath_table_measure(commpath_table_t *table);

/* Prints a table that has been measured. */
void commpath_table_print(commpath_table_t *table, FILE *out);

#endif
