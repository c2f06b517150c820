#include "opal/mca/common/commpath/render/table.h"

#include <string.h>

#define GAP 2
#define TITLE_SIZE 32

static void print_row(const commpath_table_t *table, const char *const *cells)
{
    int owed = 0; /* spaces are held back so that no line ends in them */

    for (int i = 0; i < table->count; i++) {
        const char *cell = commpath_or(cells[i], "-");
        int width = commpath_print_inert(NULL, cell);
        int slack = table->widths[i] - width;
        if (0 == table->widths[i]) {
            continue;
        }
        owed += table->columns[i].right ? slack : 0;
        for (; width > 0 && owed > 0; owed--) {
            putc(' ', table->out);
        }
        commpath_print_inert(table->out, cell);
        owed += GAP + (table->columns[i].right ? 0 : slack);
    }
    putc('\n', table->out);
}

void commpath_table_row(commpath_table_t *table, const char *const *cells)
{
    if (NULL != table->out) {
        print_row(table, cells);
        return;
    }
    for (int i = 0; i < table->count; i++) {
        int width = commpath_print_inert(NULL, cells[i]);
        table->widths[i] = COMMPATH_MAX(table->widths[i], width);
    }
}

int commpath_table_measure(commpath_table_t *table)
{
    int total = -GAP;

    memset(table->widths, 0, sizeof(table->widths));
    table->out = NULL;
    table->fill(table);
    for (int i = 0; i < table->count; i++) {
        int least = table->no_headings ? 1 : (int) strlen(table->columns[i].title);
        if (table->widths[i] > 0 || !table->columns[i].optional) {
            table->widths[i] = COMMPATH_MAX(table->widths[i], least);
            total += GAP + table->widths[i];
        }
    }
    return total;
}

void commpath_table_print(commpath_table_t *table, FILE *out)
{
    char titles[COMMPATH_MAX_COLUMNS][TITLE_SIZE];
    const char *cells[COMMPATH_MAX_COLUMNS] = {0};

    for (int i = 0; i < table->count; i++) {
        snprintf(titles[i], TITLE_SIZE, "%s", table->columns[i].title);
        for (char *letter = titles[i]; '\0' != *letter; letter++) {
            /* Not toupper, which follows the program's locale. */
            *letter = (char) (*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
        }
        cells[i] = titles[i];
    }
    table->out = out;
    if (!table->no_headings) {
        print_row(table, cells);
    }
    table->fill(table);
}
