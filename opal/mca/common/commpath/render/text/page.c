#include "opal/mca/common/commpath/render/text/page.h"

#include "opal/mca/common/commpath/model/words.h"

#define LONGEST_CELL 48
#define SHORTEST_CELL 8
#define FOOTNOTE_INDENT 5

const char *commpath_page_cell(commpath_page_t *page, const char *text)
{
    if (commpath_print_inert(NULL, text) <= page->longest_cell) {
        return text;
    }
    commpath_strings_add_once(page->pool, &page->footnotes, text);
    return commpath_format(page->pool, "[%d]", commpath_strings_find(page->footnotes, text) + 1);
}

void commpath_page_table(commpath_page_t *page, commpath_table_t *table)
{
    page->longest_cell = LONGEST_CELL;
    while (commpath_table_measure(table) > COMMPATH_PAGE_WIDTH
           && page->longest_cell > SHORTEST_CELL) {
        page->longest_cell -= 2;
        page->footnotes.count = page->footnotes_printed;
    }
    fputc('\n', page->out);
    commpath_table_print(table, page->out);
    while (page->footnotes_printed < page->footnotes.count) {
        const char *text = page->footnotes.items[page->footnotes_printed++];
        commpath_print_wrapped(page->out,
                               commpath_format(page->pool, "[%d]", page->footnotes_printed),
                               FOOTNOTE_INDENT, commpath_shorten(page->pool, text));
    }
}

void commpath_page_say(commpath_page_t *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    commpath_print_wrapped(page->out, NULL, 0, commpath_vformat(page->pool, format, arguments));
    va_end(arguments);
}
