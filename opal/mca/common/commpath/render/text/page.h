/* What the parts of the text report share. */
#ifndef COMMPATH_PAGE_H
#define COMMPATH_PAGE_H

#include "opal/mca/common/commpath/model/summary.h"
#include "opal/mca/common/commpath/render/table.h"

typedef struct {
    FILE *out;
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_sections_t sections;

    /* Cells too long for their table, which are spelled out below it. */
    commpath_strings_t footnotes;
    int footnotes_printed;
    int longest_cell;
} commpath_page_t;

/* `text`, or "[2]" if the table being printed has no room for it. */
const char *commpath_page_cell(commpath_page_t *page, const char *text);

/* Prints a table within the page's width, then its footnotes. */
void commpath_page_table(commpath_page_t *page, commpath_table_t *table);

/* Prints a sentence or two. */
void commpath_page_say(commpath_page_t *page, const char *format, ...) COMMPATH_PRINTF(2);

/* The parts, in the order in which they appear. */
void commpath_page_hosts(commpath_page_t *page);
void commpath_page_paths(commpath_page_t *page);
void commpath_page_matrix(commpath_page_t *page);
void commpath_page_rails(commpath_page_t *page);
void commpath_page_unused(commpath_page_t *page);
void commpath_page_devices(commpath_page_t *page);
void commpath_page_ranks(commpath_page_t *page);

#endif
