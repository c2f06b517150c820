/* The table of hosts: each one's devices, and which carry MPI's and the launcher's traffic. */
#include <inttypes.h>
#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/merge.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/text/page.h"

#define MOST_BLOCKS 12

enum { FOR_MPI = 1, FOR_OOB = 2, PERHAPS_MPI = 4 };
enum { HOSTS, RANKS, DEVICE, TYPE, NETWORK, LINK, MTU, USE, SENT, COLUMNS };

typedef struct {
    const commpath_device_t *device;
    int uses;
    int slot; /* of the address in use */
} line_t;

typedef COMMPATH_LIST(line_t) lines_t;

/* Hosts whose lines read the same. */
typedef struct {
    commpath_set_t hosts;
    lines_t lines;
    const char *names;
    const char *ranks;
    commpath_strings_t networks;
    commpath_strings_t sent;
} block_t;

typedef struct {
    commpath_page_t *page;
    lines_t *lines_of_host;
    commpath_strings_t used_names;
    COMMPATH_LIST(block_t) blocks;
} layout_t;

static void note_use(layout_t *layout, int host, const char *name, const commpath_end_t *end,
                     int use)
{
    const commpath_device_t *device = commpath_device_find(layout->page->report, host, name);

    COMMPATH_EACH (line, layout->lines_of_host[host]) {
        if (line->device == device) {
            line->slot = 0 == line->uses && commpath_same(end->device, name) ? end->slot
                                                                             : line->slot;
            line->uses |= use;
            commpath_strings_add_once(layout->page->pool, &layout->used_names, device->name);
        }
    }
}

static void find_uses(layout_t *layout)
{
    const commpath_report_t *report = layout->page->report;

    COMMPATH_EACH (section, layout->page->sections) {
        COMMPATH_EACH (total, section->totals) {
            COMMPATH_EACH (group, section->from) {
                note_use(layout, report->groups.items[*group].host, commpath_lane_exit(total->lane),
                         &total->lane->local,
                         total->state >= COMMPATH_PLANNED          ? FOR_MPI
                         : COMMPATH_CANDIDATE == total->lane->role ? PERHAPS_MPI
                                                                   : 0);
            }
        }
    }
    for (int host = 0; host < report->hosts.count; host++) {
        COMMPATH_EACH (socket, report->hosts.items[host].daemon.sockets) {
            commpath_end_t end = commpath_end_for(report, host, socket->local_address);
            if (NULL != socket->remote_address) {
                note_use(layout, host, commpath_or(socket->egress, end.device), &end, FOR_OOB);
            }
        }
    }
}

/* Every RDMA port shows; an interface, if any host uses one of its name, so the odd one stands out.
 */
static void add_to_block(layout_t *layout, commpath_index_t *index, int host)
{
    commpath_pool_t *pool = layout->page->pool;
    commpath_buffer_t key = {0};
    lines_t shown = {0};

    COMMPATH_EACH (line, layout->lines_of_host[host]) {
        const commpath_device_t *device = line->device;
        if (!commpath_same(device->type, "loopback")
            && (commpath_is_rdma_port(device)
                || commpath_strings_find(layout->used_names, device->name) >= 0)) {
            line->uses &= 0 != (line->uses & FOR_MPI) ? ~PERHAPS_MPI : ~0;
            COMMPATH_ADD(pool, shown, *line);
            commpath_append(pool, &key, "%s %s %d %d %d %d\n", device->name,
                            commpath_or(device->state, ""), device->mtu, device->speed, line->uses,
                            line->slot);
        }
    }
    block_t *block = COMMPATH_ITEM_FOR(pool, index, key.items, (size_t) key.count, layout->blocks);
    if (NULL != block) {
        block->lines = shown;
        COMMPATH_ADD(pool, block->hosts, host);
    }
}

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
    char text[COMMPATH_NUMBER_SIZE];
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
           : bytes >= 0  ? commpath_strdup(page->pool, commpath_format_bytes(text, bytes))
           : packets > 0 ? commpath_format(page->pool, "%" PRId64 " packets", packets)
                         : NULL;
}

static void name_block(commpath_page_t *page, block_t *block)
{
    commpath_set_t ranks = {0};

    COMMPATH_EACH (host, block->hosts) {
        commpath_set_append(page->pool, &ranks, page->report->ranks_of_host[*host]);
    }
    commpath_set_tidy(&ranks);
    block->names = commpath_host_names(page->pool, page->report, block->hosts);
    block->ranks = commpath_set_format(page->pool, ranks);
    COMMPATH_EACH (line, block->lines) {
        commpath_end_t end = {.device = line->device->name, .slot = line->slot};
        COMMPATH_ADD(page->pool, block->networks,
                     commpath_network_words(page->pool, page->report, block->hosts, &end));
        COMMPATH_ADD(page->pool, block->sent,
                     needs_usage(page->report) ? usage_cell(page, block->hosts, end.device) : NULL);
    }
}

static void add_rows(commpath_table_t *table, commpath_page_t *page, const block_t *block)
{
    static const char *const uses[] = {"nothing", "MPI", "out-of-band",      "MPI, out-of-band",
                                       "MPI?",    NULL,  "MPI?, out-of-band"};
    const char *cells[COLUMNS] = {commpath_page_cell(page, block->names),
                                  commpath_page_cell(page, block->ranks)};

    if (0 == block->networks.count) {
        commpath_table_row(table, cells);
    }
    for (int i = 0; i < COMMPATH_MIN(block->networks.count, block->sent.count); i++) {
        const commpath_device_t *device = block->lines.items[i].device;
        cells[DEVICE] = device->name;
        cells[TYPE] = commpath_page_cell(page, commpath_type_words(page->pool, device));
        cells[NETWORK] = commpath_page_cell(page, block->networks.items[i]);
        cells[LINK] = commpath_same(device->state, "up")
                          ? commpath_speed_words(page->pool, device->speed)
                          : device->state;
        cells[MTU] = device->mtu < 0 ? NULL : commpath_format(page->pool, "%d", device->mtu);
        cells[USE] = uses[block->lines.items[i].uses];
        cells[SENT] = block->sent.items[i];
        commpath_table_row(table, cells);
        cells[HOSTS] = cells[RANKS] = "";
    }
}

static void fill(commpath_table_t *table)
{
    layout_t *layout = table->context;

    for (int i = 0; i < COMMPATH_MIN(layout->blocks.count, MOST_BLOCKS); i++) {
        add_rows(table, layout->page, &layout->blocks.items[i]);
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
            commpath_shorten(page->pool, commpath_host_names(page->pool, report, unseen)));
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
    commpath_index_t index = {0};

    layout.lines_of_host = commpath_alloc(page->pool, (size_t) report->hosts.count,
                                          sizeof(lines_t));
    if (NULL == layout.lines_of_host) {
        return;
    }
    for (int host = 0; host < report->hosts.count; host++) {
        COMMPATH_EACH (device, report->kinds.items[report->hosts.items[host].kind].devices) {
            COMMPATH_ADD(page->pool, layout.lines_of_host[host], (line_t){.device = device});
        }
    }
    find_uses(&layout);
    for (int host = 0; host < report->hosts.count; host++) {
        add_to_block(&layout, &index, host);
    }
    for (int i = 0; i < COMMPATH_MIN(layout.blocks.count, MOST_BLOCKS); i++) {
        name_block(page, &layout.blocks.items[i]);
    }
    commpath_page_table(page, &table);
    if (layout.blocks.count > MOST_BLOCKS) {
        commpath_page_say(page, "... and %d more kinds of host.",
                          layout.blocks.count - MOST_BLOCKS);
    }
    explain_out_of_band(page);
    if (needs_usage(report)) {
        commpath_page_say(
            page, "HOST-WIDE is all that the device sent while the job ran, for any program.");
    }
}
