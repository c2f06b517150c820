/* The table of hosts: each one's devices, and which carry MPI's and the launcher's traffic. */
#include <inttypes.h>
#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/model/blocks.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/merge.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

#define MOST_BLOCKS 12

enum { HOSTS, RANKS, DEVICE, TYPE, NETWORK, LINK, MTU, USE, SENT, COLUMNS };

typedef struct {
    const char *cells[COLUMNS];
} row_t;

typedef struct {
    commpath_page_t *page;
    COMMPATH_LIST(row_t) rows;
} layout_t;

/* Worth a column where the table of paths cannot tell which device carried what. */
static bool needs_usage(const commpath_report_t *report)
{
    bool needed = report->job.bypass.count > 0;

    COMMPATH_EACH (profile, report->profiles) {
        needed |= !commpath_same(profile->pml, "ob1");
    }
    COMMPATH_EACH (kind, report->kinds) {
        COMMPATH_EACH (device, kind->devices) {
            needed |= commpath_is_rdma_port(device);
        }
    }
    return needed && COMMPATH_AT_FINALIZE == report->job.phase;
}

static const char *usage_cell(commpath_page_t *page, commpath_set_t hosts, const char *device)
{
    int64_t bytes = -1;
    int64_t packets = -1;

    COMMPATH_EACH (host, hosts) {
        COMMPATH_EACH (usage, page->report->hosts.items[*host].usage) {
            if (commpath_same(usage->device, device)) {
                bytes = commpath_add_counts(bytes, usage->bytes);
                packets = commpath_add_counts(packets, usage->packets);
            }
        }
    }
    return 0 == packets  ? "idle"
           : bytes >= 0  ? commpath_bytes_words(page->pool, bytes)
           : packets > 0 ? commpath_format(page->pool, "%" PRId64 " packets", packets)
                         : NULL;
}

static row_t make_row(commpath_page_t *page, const commpath_block_t *block,
                      const commpath_line_t *line)
{
    const commpath_device_t *device = line->device;

    return (row_t){{
        [HOSTS] = "",
        [RANKS] = "",
        [DEVICE] = device->name,
        [TYPE] = commpath_type_words(page->pool, device),
        [NETWORK] = commpath_line_network(page->pool, page->report, block, line),
        [LINK] = commpath_link_words(page->pool, device),
        [MTU] = device->mtu < 0 ? NULL : commpath_format(page->pool, "%d", device->mtu),
        [USE] = commpath_use_words(line->uses),
        [SENT] = needs_usage(page->report) ? usage_cell(page, block->hosts, device->name) : NULL,
    }};
}

static void add_rows(layout_t *layout, const commpath_block_t *block)
{
    commpath_page_t *page = layout->page;

    for (int i = 0; i < COMMPATH_MAX(block->lines.count, 1); i++) {
        row_t row = i < block->lines.count ? make_row(page, block, &block->lines.items[i])
                                           : (row_t){0};
        if (0 == i) {
            row.cells[HOSTS] = commpath_host_names(page->pool, page->report, block->hosts);
            row.cells[RANKS] = commpath_set_format(
                page->pool, commpath_ranks_on(page->pool, page->report, block->hosts));
        }
        COMMPATH_ADD(page->pool, layout->rows, row);
    }
}

static void fill(commpath_table_t *table)
{
    static const int wide[] = {HOSTS, RANKS, TYPE, NETWORK};
    const layout_t *layout = table->context;

    COMMPATH_EACH (stored, layout->rows) {
        row_t row = *stored;
        for (int i = 0; i < COMMPATH_COUNT(wide); i++) {
            row.cells[wide[i]] = commpath_page_cell(layout->page, row.cells[wide[i]]);
        }
        commpath_table_row(table, row.cells);
    }
}

static void explain_out_of_band(commpath_page_t *page)
{
    const commpath_report_t *report = page->report;
    commpath_set_t unseen = {0};
    bool linked = false;

    for (int host = 0; host < report->hosts.count; host++) {
        if (NULL == report->hosts.items[host].daemon.name) {
            COMMPATH_ADD(page->pool, unseen, host);
        }
        COMMPATH_EACH (socket, report->hosts.items[host].daemon.sockets) {
            linked |= NULL != socket->remote_address;
        }
    }
    if (COMMPATH_SINGLETON == report->job.launcher) {
        commpath_page_say(page,
                          "Out-of-band: none, as the program was started without a launcher.");
    } else if (COMMPATH_MPIRUN != report->job.launcher) {
        commpath_page_say(
            page, "Out-of-band: none to see, as %s starts the ranks without Open MPI's daemons.",
            COMMPATH_SRUN == report->job.launcher ? "srun" : "this launcher");
    } else if (unseen.count > 0) {
        commpath_page_say(
            page, "Out-of-band: unknown on %s, where ranks cannot see the daemon's sockets.",
            commpath_host_words(page->pool, report, unseen));
    } else if (linked) {
        commpath_page_say(
            page, "Out-of-band is mpirun's own traffic: starting ranks and relaying their output.");
    } else {
        commpath_page_say(page, "Out-of-band: none, as mpirun is connected to no other host.");
    }
}

void commpath_page_hosts(commpath_page_t *page)
{
    static const commpath_column_t columns[] = {
        {.title = "hosts"},
        {.title = "ranks"},
        {.title = "device", .optional = true},
        {.title = "type", .optional = true},
        {.title = "network", .optional = true},
        {.title = "link", .optional = true},
        {.title = "mtu", .optional = true, .right = true},
        {.title = "chosen for", .optional = true},
        {.title = "host-wide", .optional = true, .right = true},
    };
    const commpath_report_t *report = page->report;
    layout_t layout = {.page = page};
    commpath_table_t table = {columns, COMMPATH_COUNT(columns), .fill = fill, .context = &layout};
    commpath_blocks_t blocks = commpath_blocks(page->pool, report, page->sections);

    for (int i = 0; i < COMMPATH_MIN(blocks.count, MOST_BLOCKS); i++) {
        add_rows(&layout, &blocks.items[i]);
    }
    commpath_page_table(page, &table);
    if (blocks.count > MOST_BLOCKS) {
        commpath_page_say(page, "... and %d more kinds of host.", blocks.count - MOST_BLOCKS);
    }
    explain_out_of_band(page);
    if (needs_usage(report)) {
        commpath_page_say(
            page, "HOST-WIDE is all that the device sent while the job ran, for any program.");
    }
}
