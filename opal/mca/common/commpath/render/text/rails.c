/* The table of what the probe measured. */
#include "opal/mca/common/commpath/model/rails.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

typedef struct {
    commpath_page_t *page;
    commpath_rails_t rails;
} layout_t;

static void fill(commpath_table_t *table)
{
    const layout_t *layout = table->context;
    commpath_pool_t *pool = layout->page->pool;

    COMMPATH_EACH (rail, layout->rails) {
        const char *devices = commpath_join(pool, rail->devices, ",");
        const char *cells[] = {
            commpath_page_cell(layout->page, devices),
            commpath_same(devices, rail->network) ? NULL : rail->network,
            commpath_format(pool, "%d", rail->tried),
            commpath_format(pool, "%d", rail->failed),
            rail->claimed > 0 ? commpath_speed_words(pool, rail->claimed) : NULL,
            NULL == rail->typical
                ? NULL
                : commpath_phrase(pool, "%s%s", commpath_speed_words(pool, rail->typical->speed),
                                  rail->typical->at_least > 0 ? " or more" : ""),
            rail->latency < 0 ? NULL : commpath_latency_words(pool, rail->latency),
        };
        commpath_table_row(table, cells);
    }
}

void commpath_page_rails(commpath_page_t *page)
{
    static const commpath_column_t columns[] = {
        {.title = "probed"},
        {.title = "network", .optional = true},
        {.title = "trials", .right = true},
        {.title = "failed", .right = true},
        {.title = "claimed", .right = true},
        {.title = "measured", .right = true},
        {.title = "latency", .right = true},
    };
    layout_t layout = {page, commpath_rails(page->pool, page->report)};
    commpath_table_t table = {columns, COMMPATH_COUNT(columns), .fill = fill, .context = &layout};

    if (layout.rails.count > 0) {
        commpath_page_table(page, &table);
        commpath_page_say(page, "MEASURED is one stream between typical hosts; 'or more' means "
                                "that a CPU was the limit.");
    }
}
