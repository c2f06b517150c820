/* What Open MPI did not use and why, then the settings that shaped its choice. */
#include <string.h>

#include "opal/mca/common/commpath/model/losers.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

#define MOST_REMARKS 16
#define WIDEST_SUBJECT 30

static void print_remarks(commpath_page_t *page, const char *title, commpath_remarks_t remarks)
{
    int count = COMMPATH_MIN(remarks.count, MOST_REMARKS);
    int indent = 0;

    if (0 == count) {
        return;
    }
    for (int i = 0; i < count; i++) {
        int width = commpath_print_inert(NULL, remarks.items[i].subject);
        indent = width > WIDEST_SUBJECT ? indent : COMMPATH_MAX(indent, width);
    }
    fprintf(page->out, "\n%s\n", title);
    for (int i = 0; i < count; i++) {
        const commpath_remark_t *remark = &remarks.items[i];
        const char *text = remark->text;
        if (remark->groups.count < page->report->groups.count) {
            text = commpath_phrase(page->pool, "%s [%s]", text,
                                   commpath_group_words(page->pool, page->report, remark->groups));
        }
        commpath_print_wrapped(page->out, commpath_phrase(page->pool, "  %s", remark->subject),
                               indent + 4, text);
    }
    if (remarks.count > count) {
        fprintf(page->out, "  ... and %d more\n", remarks.count - count);
    }
}

void commpath_page_unused(commpath_page_t *page)
{
    commpath_losses_t losses = commpath_explain_losers(page->pool, page->report, page->sections);

    print_remarks(page, "Not used:", losses.unused);
    print_remarks(page, "In force:", losses.settings);
}
