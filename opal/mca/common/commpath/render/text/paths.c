/* The main table: who reaches whom by what, with Open MPI's weights beside the measured shares. */
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

#define MOST_SECTIONS 24

enum {
    FROM,
    TO,
    VIA,
    DEVICE,
    EGRESS,
    NETWORK,
    ROLE,
    EXCL,
    MBITS,
    WEIGHT,
    STATE,
    SENT,
    SHARE,
    COLUMNS
};

typedef struct {
    const char *cells[COLUMNS];
} row_t;

typedef struct {
    commpath_page_t *page;
    COMMPATH_LIST(row_t) rows;
    commpath_strings_t notes;
} layout_t;

static const char *number_cell(commpath_pool_t *pool, int number)
{
    return number < 0 ? NULL : commpath_format(pool, "%d", number);
}

static void add_outcome(commpath_page_t *page, const commpath_section_t *section,
                        const commpath_total_t *total, const char **cells)
{
    if (COMMPATH_AT_INIT == page->report->job.phase) {
        cells[STATE] = commpath_state_names[total->state];
        return;
    }
    cells[SENT] = total->bytes > 0 ? commpath_bytes_words(page->pool, total->bytes)
                                   : commpath_state_names[total->state];
    if (section->bytes > 0 && total->bytes >= 0) {
        cells[SHARE] = commpath_percent_words(page->pool, total->bytes, section->bytes);
    }
}

static bool has_roles(const commpath_section_t *section)
{
    return COMMPATH_ANY_MESSAGE != section->totals.items[section->totals.count - 1].role;
}

static row_t make_row(commpath_page_t *page, const commpath_section_t *section,
                      const commpath_total_t *total, commpath_set_t hosts)
{
    commpath_pool_t *pool = page->pool;
    const commpath_lane_t *lane = total->lane;
    const char *network = commpath_network_words(pool, page->report, hosts, &lane->local);
    row_t row = {{
        [FROM] = "",
        [TO] = "",
        [VIA] = COMMPATH_ALL_LANES == lane->role ? "in all"
                                                 : commpath_transport_words(pool, &lane->module),
        [ROLE] = COMMPATH_ALL_LANES == lane->role
                         || (COMMPATH_ANY_MESSAGE == total->role && !has_roles(section))
                     ? ""
                     : commpath_role_names[total->role],
        [DEVICE] = commpath_or(lane->module.device, lane->single_copy),
        [EGRESS] = total->egress_varies ? commpath_phrase(pool, "%s for some", total->egress)
                                        : commpath_or(lane->egress, ""),
        [NETWORK] = '\0' == *network ? NULL : network,
        [EXCL] = number_cell(pool, lane->module.exclusivity),
        [MBITS] = number_cell(pool, lane->module.bandwidth),
        [WEIGHT] = lane->weight < 0 ? NULL
                                    : commpath_percent_words(pool, lane->weight, COMMPATH_WHOLE),
    }};

    add_outcome(page, section, total, row.cells);
    return row;
}

static void add_section(layout_t *layout, const commpath_section_t *section, const char **above)
{
    commpath_page_t *page = layout->page;
    commpath_set_t hosts = commpath_hosts_in(page->pool, page->report, section->from);
    const char *from = commpath_group_words(page->pool, page->report, section->from);

    COMMPATH_EACH (total, section->totals) {
        if (COMMPATH_ALL_LANES == total->lane->role && total->bytes <= 0
            && section->totals.count > 1) {
            continue;
        }
        row_t row = make_row(page, section, total, hosts);
        if (total == section->totals.items) {
            row.cells[FROM] = commpath_same(from, *above) ? "" : from;
            row.cells[TO] = commpath_peer_words(page->pool, page->report, section);
        }
        COMMPATH_ADD(page->pool, layout->rows, row);
        if (NULL != total->lane->note) {
            commpath_strings_add_once(page->pool, &layout->notes,
                                      commpath_phrase(page->pool, "%s: %s.",
                                                      commpath_state_names[total->state],
                                                      total->lane->note));
        }
    }
    *above = from;
}

static void fill(commpath_table_t *table)
{
    layout_t *layout = table->context;

    COMMPATH_EACH (stored, layout->rows) {
        row_t row = *stored;
        row.cells[FROM] = commpath_page_cell(layout->page, row.cells[FROM]);
        row.cells[TO] = commpath_page_cell(layout->page, row.cells[TO]);
        row.cells[NETWORK] = commpath_page_cell(layout->page, row.cells[NETWORK]);
        commpath_table_row(table, row.cells);
    }
}

static bool shows(const layout_t *layout, int column, const char *text)
{
    COMMPATH_EACH (row, layout->rows) {
        const char *cell = commpath_or(row->cells[column], "");
        if (NULL == text ? '\0' != *cell : commpath_same(cell, text)) {
            return true;
        }
    }
    return false;
}

/* Explains just the words that this table uses. */
static void print_legend(const layout_t *layout)
{
    static const struct {
        int column;
        const char *cell;
        const char *meaning;
    } glossary[] = {
        {VIA, "vader", "vader is shared memory."},
        {VIA, "sm", "sm is shared memory."},
        {DEVICE, "cma", "cma copies large messages just once."},
        {VIA, "in all", "in all: the stack does not say how it splits its bytes between lanes."},
        {ROLE, "varies", "varies: equal devices swap roles from pair to pair."},
        {EGRESS, NULL, "EGRESS is where the kernel really sends."},
        {EXCL, NULL, "EXCL: only a peer's most exclusive transports are used."},
        {WEIGHT, NULL,
         "MBIT/S is the speed Open MPI assumes, and WEIGHT its plan for large messages."},
        {SHARE, NULL, "SENT and SHARE are measured."},
        {SENT, "planned", "planned: chosen, but nothing was sent."},
        {STATE, "planned", "planned: chosen, but not yet tried."},
    };
    commpath_strings_t sentences = {0};

    for (int i = 0; i < COMMPATH_COUNT(glossary); i++) {
        if (shows(layout, glossary[i].column, glossary[i].cell)) {
            COMMPATH_ADD(layout->page->pool, sentences, glossary[i].meaning);
        }
    }
    if (sentences.count > 0) {
        commpath_page_say(layout->page, "%s", commpath_join(layout->page->pool, sentences, " "));
    }
    COMMPATH_EACH (note, layout->notes) {
        commpath_page_say(layout->page, "%s", *note);
    }
}

void commpath_page_paths(commpath_page_t *page)
{
    static const commpath_column_t columns[] = {
        {.title = "from"},
        {.title = "to"},
        {.title = "via"},
        {.title = "device", .optional = true},
        {.title = "egress", .optional = true},
        {.title = "network", .optional = true},
        {.title = "role", .optional = true},
        {.title = "excl", .optional = true, .right = true},
        {.title = "mbit/s", .optional = true, .right = true},
        {.title = "weight", .optional = true, .right = true},
        {.title = "state", .optional = true},
        {.title = "sent", .optional = true, .right = true},
        {.title = "share", .optional = true, .right = true},
    };
    layout_t layout = {.page = page};
    commpath_table_t table = {columns, COLUMNS, .fill = fill, .context = &layout};
    const char *above = NULL;

    for (int i = 0; i < COMMPATH_MIN(page->sections.count, MOST_SECTIONS); i++) {
        add_section(&layout, &page->sections.items[i], &above);
    }
    commpath_page_table(page, &table);
    if (page->sections.count > MOST_SECTIONS) {
        commpath_page_say(
            page, "... and %d more kinds of pair; hook_commpath_detail=peers lists them all.",
            page->sections.count - MOST_SECTIONS);
    }
    print_legend(&layout);
}
