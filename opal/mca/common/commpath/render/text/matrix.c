/* For a few hosts that are not all alike, a grid of who reaches whom by what. */
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

#define FEWEST_HOSTS 3
#define MOST_HOSTS 12
#define LETTERS 26

typedef struct {
    commpath_page_t *page;
    commpath_strings_t ways;
    uint32_t cells[MOST_HOSTS][MOST_HOSTS]; /* a bit for each way */
} grid_t;

static void mark(grid_t *grid, const commpath_section_t *section)
{
    const commpath_group_t *groups = grid->page->report->groups.items;
    const char *way = commpath_way_words(grid->page->pool, section);

    commpath_strings_add_once(grid->page->pool, &grid->ways, way);
    int letter = commpath_strings_find(grid->ways, way);
    for (int i = 0; letter >= 0 && letter < LETTERS && i < section->from.count; i++) {
        COMMPATH_EACH (to, section->to) {
            grid->cells[groups[section->from.items[i]].host][groups[*to].host] |= 1U << letter;
        }
    }
}

static void fill(commpath_table_t *table)
{
    const grid_t *grid = table->context;
    const commpath_report_t *report = grid->page->report;

    for (int from = 0; from < report->hosts.count; from++) {
        char letters[MOST_HOSTS][LETTERS + 1] = {{0}};
        const char *cells[MOST_HOSTS + 2] = {
            commpath_format(grid->page->pool, "%d", from + 1),
            commpath_page_cell(grid->page, report->hosts.items[from].name)};
        for (int to = 0; to < report->hosts.count; to++) {
            for (int way = 0, count = 0; way < LETTERS; way++) {
                if (0 != (grid->cells[from][to] & 1U << way)) {
                    letters[to][count++] = (char) ('A' + way);
                }
            }
            cells[to + 2] = from == to ? "." : '\0' == letters[to][0] ? "?" : letters[to];
        }
        commpath_table_row(table, cells);
    }
}

void commpath_page_matrix(commpath_page_t *page)
{
    int hosts = page->report->hosts.count;
    grid_t grid = {.page = page};
    commpath_column_t columns[MOST_HOSTS + 2] = {{.title = "#", .right = true},
                                                 {.title = "from \\ to"}};
    commpath_table_t table = {columns, hosts + 2, .fill = fill, .context = &grid};

    if (hosts < FEWEST_HOSTS || hosts > MOST_HOSTS) {
        return;
    }
    COMMPATH_EACH (section, page->sections) {
        /* An observed section holds only some of the pairs between its two sets. */
        if (COMMPATH_REMOTE == section->scope && !section->observed) {
            mark(&grid, section);
        }
    }
    if (grid.ways.count < 2 || grid.ways.count > LETTERS) {
        return;
    }
    for (int host = 0; host < hosts; host++) {
        columns[host + 2].title = commpath_phrase(page->pool, "%d", host + 1);
    }
    commpath_page_table(page, &table);
    for (int way = 0; way < grid.ways.count; way++) {
        commpath_page_say(page, "%c: %s", 'A' + way, grid.ways.items[way]);
    }
}
