/* A line for each rank, to read beside what --report-bindings prints. */
#include "opal/mca/common/commpath/model/merge.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

typedef struct {
    commpath_strings_t lanes[COMMPATH_SCOPES];
    const char *text[COMMPATH_SCOPES];
} ways_t;

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    ways_t *ways_of_group;
    int64_t *bytes_of_rank; /* NULL unless bytes are known by rank */
} layout_t;

static void find_ways(commpath_page_t *page, ways_t *ways_of_group)
{
    COMMPATH_EACH (section, page->sections) {
        COMMPATH_EACH (total, section->totals) {
            const char *words = COMMPATH_ALL_LANES == total->lane->role
                                    ? NULL
                                    : commpath_lane_words(page->pool, total->lane);
            COMMPATH_EACH (group, section->from) {
                commpath_strings_add_once(page->pool, &ways_of_group[*group].lanes[section->scope],
                                          words);
            }
        }
    }
    for (ways_t *ways = ways_of_group; ways < ways_of_group + page->report->groups.count; ways++) {
        for (int scope = 0; scope < COMMPATH_SCOPES; scope++) {
            ways->text[scope] = commpath_join(page->pool, ways->lanes[scope], ", ");
        }
    }
}

static const char *number_cell(char text[COMMPATH_NUMBER_SIZE], int number)
{
    snprintf(text, COMMPATH_NUMBER_SIZE, "%d", number);
    return number < 0 ? NULL : text;
}

static const char *numa_cell(commpath_pool_t *pool, const commpath_report_t *report,
                             const commpath_group_t *group, int at)
{
    const commpath_kind_t *kind = &report->kinds.items[report->hosts.items[group->host].kind];
    return kind->numa_cpus.count < 2
               ? NULL
               : commpath_set_format(pool, commpath_numa_nodes(pool, kind, group->cpus.items[at]));
}

static void fill(commpath_table_t *table)
{
    const layout_t *layout = table->context;
    const commpath_report_t *report = layout->report;
    char numbers[4][COMMPATH_NUMBER_SIZE];

    for (int rank = 0; rank < report->job.size; rank++) {
        int number = commpath_group_of(report, rank);
        if (number < 0) {
            continue;
        }
        const commpath_group_t *group = &report->groups.items[number];
        int at = commpath_set_find(group->ranks, rank);
        int port = group->ports.items[at] < 0 ? group->ports6.items[at] : group->ports.items[at];
        const char *cells[] = {
            number_cell(numbers[0], rank),
            report->hosts.items[group->host].name,
            number_cell(numbers[1], group->pids.items[at]),
            group->cpus.items[at],
            numa_cell(layout->pool, report, group, at),
            number_cell(numbers[2], port),
            layout->ways_of_group[number].text[COMMPATH_SAME_HOST],
            layout->ways_of_group[number].text[COMMPATH_REMOTE],
            NULL == layout->bytes_of_rank
                ? NULL
                : commpath_format_bytes(numbers[3], layout->bytes_of_rank[rank]),
        };
        commpath_table_row(table, cells);
    }
}

void commpath_page_ranks(commpath_page_t *page)
{
    static const commpath_column_t columns[] = {
        {.title = "rank", .right = true},
        {.title = "host"},
        {.title = "pid", .right = true},
        {.title = "cpus"},
        {.title = "numa", .optional = true},
        {.title = "port", .optional = true, .right = true},
        {.title = "to same host", .optional = true},
        {.title = "to other hosts", .optional = true},
        {.title = "sent", .optional = true, .right = true},
    };
    const commpath_report_t *report = page->report;
    layout_t layout = {.pool = page->pool, .report = report};
    commpath_table_t table = {columns, COMMPATH_COUNT(columns), .fill = fill, .context = &layout};

    layout.ways_of_group = commpath_alloc(page->pool, (size_t) report->groups.count,
                                          sizeof(ways_t));
    if (NULL == layout.ways_of_group) {
        return;
    }
    find_ways(page, layout.ways_of_group);
    if (COMMPATH_AT_FINALIZE == report->job.phase && report->job.per_host <= 0) {
        layout.bytes_of_rank = commpath_alloc(page->pool, (size_t) report->job.size,
                                              sizeof(int64_t));
    }
    for (int i = 0; NULL != layout.bytes_of_rank && i < report->flows.count; i++) {
        int64_t *sum = &layout.bytes_of_rank[report->flows.items[i].from];
        *sum = commpath_add_counts(*sum, report->flows.items[i].bytes);
    }
    commpath_table_measure(&table);
    fputc('\n', page->out);
    commpath_table_print(&table, page->out);
}
