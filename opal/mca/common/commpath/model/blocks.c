#include "opal/mca/common/commpath/model/blocks.h"

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/words.h"

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_sections_t sections;
    commpath_lines_t *lines_of_host;
    commpath_strings_t used_names;
    commpath_blocks_t blocks;
} layout_t;

static void note_use(layout_t *layout, int host, const char *name, const commpath_end_t *end,
                     int use)
{
    const commpath_device_t *device = commpath_device_find(layout->report, host, name);

    COMMPATH_EACH (line, layout->lines_of_host[host]) {
        if (line->device == device) {
            line->slot = 0 == line->uses && commpath_same(end->device, name) ? end->slot
                                                                             : line->slot;
            line->uses |= use;
            commpath_strings_add_once(layout->pool, &layout->used_names, device->name);
        }
    }
}

static void find_uses(layout_t *layout)
{
    const commpath_report_t *report = layout->report;

    COMMPATH_EACH (section, layout->sections) {
        COMMPATH_EACH (total, section->totals) {
            COMMPATH_EACH (group, section->from) {
                note_use(layout, report->groups.items[*group].host, commpath_lane_exit(total->lane),
                         &total->lane->local,
                         total->state >= COMMPATH_PLANNED          ? COMMPATH_FOR_MPI
                         : COMMPATH_CANDIDATE == total->lane->role ? COMMPATH_PERHAPS_MPI
                                                                   : 0);
            }
        }
    }
    for (int host = 0; host < report->hosts.count; host++) {
        COMMPATH_EACH (socket, report->hosts.items[host].daemon.sockets) {
            commpath_end_t end = commpath_end_for(report, host, socket->local_address);
            if (NULL != socket->remote_address) {
                note_use(layout, host, commpath_or(socket->egress, end.device), &end,
                         COMMPATH_FOR_OOB);
            }
        }
    }
}

/* Every RDMA port shows; an interface, if any host uses one of its name, so the odd one stands out.
 */
static void add_to_block(layout_t *layout, commpath_index_t *index, int host)
{
    commpath_pool_t *pool = layout->pool;
    commpath_buffer_t key = {0};
    commpath_lines_t shown = {0};

    COMMPATH_EACH (line, layout->lines_of_host[host]) {
        const commpath_device_t *device = line->device;
        if (!commpath_same(device->type, "loopback")
            && (commpath_is_rdma_port(device)
                || commpath_strings_find(layout->used_names, device->name) >= 0)) {
            line->uses &= 0 != (line->uses & COMMPATH_FOR_MPI) ? ~COMMPATH_PERHAPS_MPI : ~0;
            COMMPATH_ADD(pool, shown, *line);
            commpath_append(pool, &key, "%s %s %d %d %d %d\n", device->name,
                            commpath_or(device->state, ""), device->mtu, device->speed, line->uses,
                            line->slot);
        }
    }
    commpath_block_t *block = COMMPATH_ITEM_FOR(pool, index, key.items, (size_t) key.count,
                                                layout->blocks);
    if (NULL != block) {
        block->lines = shown;
        COMMPATH_ADD(pool, block->hosts, host);
    }
}

commpath_blocks_t commpath_blocks(commpath_pool_t *pool, const commpath_report_t *report,
                                  commpath_sections_t sections)
{
    layout_t layout = {pool, report, sections,
                       .lines_of_host = commpath_alloc(pool, (size_t) report->hosts.count,
                                                       sizeof(commpath_lines_t))};
    commpath_index_t index = {0};

    if (NULL == layout.lines_of_host) {
        return layout.blocks;
    }
    for (int host = 0; host < report->hosts.count; host++) {
        COMMPATH_EACH (device, commpath_devices_of(report, host)) {
            COMMPATH_ADD(pool, layout.lines_of_host[host], (commpath_line_t){.device = device});
        }
    }
    find_uses(&layout);
    for (int host = 0; host < report->hosts.count; host++) {
        add_to_block(&layout, &index, host);
    }
    return layout.blocks;
}

const char *commpath_use_words(int uses)
{
    static const char *const words[] = {"nothing", "MPI", "out-of-band",      "MPI, out-of-band",
                                        "MPI?",    NULL,  "MPI?, out-of-band"};

    return words[uses];
}

const char *commpath_line_network(commpath_pool_t *pool, const commpath_report_t *report,
                                  const commpath_block_t *block, const commpath_line_t *line)
{
    return commpath_network_words(
        pool, report, block->hosts,
        &(commpath_end_t){.device = line->device->name, .slot = line->slot});
}
