#include "ompi/tools/commpath/page_data.h"

#include <stdlib.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/changes.h"
#include "opal/mca/common/commpath/model/blocks.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/merge.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/text/text.h"

typedef struct {
    const char *id;
    const char *severity;
    const char *message;
    const char *fix;
} finding_t;

typedef struct {
    const char *name;
    const char *type;
    const char *network;
    const char *link;
    int mpi;
    int oob;
} device_t;

typedef struct {
    const char *hosts;
    const char *ranks;
    COMMPATH_LIST(device_t) devices;
} block_t;

typedef struct {
    const char *name;
    const char *role;
    const char *state;
    const char *sent;
    int weight;
    int share;
} lane_t;

typedef struct {
    const char *title;
    const char *way;
    int remote;
    commpath_ints_t from; /* hosts */
    commpath_ints_t to;
    COMMPATH_LIST(lane_t) lanes;
} section_t;

typedef struct {
    int from; /* hosts */
    int to;
    int lane; /* in `lane_names` */
    int64_t bytes;
} total_t;

typedef struct {
    const char *text;
    commpath_strings_t hosts;
    COMMPATH_LIST(finding_t) findings;
    COMMPATH_LIST(block_t) blocks;
    COMMPATH_LIST(section_t) sections;
    commpath_strings_t lane_names;
    COMMPATH_LIST(total_t) totals;
} data_t;

#define STRING(record, member) COMMPATH_FIELD(record, member, COMMPATH_STRING)
#define LIST_OF(record, member, ...) \
    COMMPATH_FIELD(record, member, COMMPATH_ARRAY, .item = COMMPATH_ITEMS(__VA_ARGS__))
#define TYPE(name, ...)                                            \
    static const commpath_field_t name##_fields[] = {__VA_ARGS__}; \
    static const commpath_type_t name##_type = COMMPATH_TYPE(name##_t, name##_fields)

TYPE(finding, STRING(finding_t, id), STRING(finding_t, severity), STRING(finding_t, message),
     STRING(finding_t, fix));
TYPE(device, STRING(device_t, name), STRING(device_t, type), STRING(device_t, network),
     STRING(device_t, link), COMMPATH_FIELD(device_t, mpi, COMMPATH_FLAG),
     COMMPATH_FIELD(device_t, oob, COMMPATH_FLAG));
TYPE(block, STRING(block_t, hosts), STRING(block_t, ranks),
     LIST_OF(block_t, devices, COMMPATH_RECORD, .type = &device_type));
TYPE(lane, STRING(lane_t, name), STRING(lane_t, role), STRING(lane_t, state), STRING(lane_t, sent),
     COMMPATH_FIELD(lane_t, weight, COMMPATH_FRACTION),
     COMMPATH_FIELD(lane_t, share, COMMPATH_FRACTION));
TYPE(section, STRING(section_t, title), STRING(section_t, way),
     COMMPATH_FIELD(section_t, remote, COMMPATH_FLAG), LIST_OF(section_t, from, COMMPATH_INT),
     LIST_OF(section_t, to, COMMPATH_INT),
     LIST_OF(section_t, lanes, COMMPATH_RECORD, .type = &lane_type));
TYPE(total, COMMPATH_FIELD(total_t, from, COMMPATH_INT), COMMPATH_FIELD(total_t, to, COMMPATH_INT),
     COMMPATH_FIELD(total_t, lane, COMMPATH_INT), COMMPATH_FIELD(total_t, bytes, COMMPATH_LONG));
TYPE(data, STRING(data_t, text), LIST_OF(data_t, hosts, COMMPATH_STRING),
     LIST_OF(data_t, findings, COMMPATH_RECORD, .type = &finding_type),
     LIST_OF(data_t, blocks, COMMPATH_RECORD, .type = &block_type),
     LIST_OF(data_t, sections, COMMPATH_RECORD, .type = &section_type),
     LIST_OF(data_t, lane_names, COMMPATH_STRING),
     LIST_OF(data_t, totals, COMMPATH_ROW, .type = &total_type));

static const char *text_of(commpath_pool_t *pool, const commpath_report_t *report)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    pool->failed |= NULL == out || !commpath_print_report(out, report, COMMPATH_SUMMARY);
    pool->failed |= NULL != out && 0 != fclose(out);
    const char *kept = commpath_strdup(pool, text);
    free(text);
    return kept;
}

static void add_block(commpath_pool_t *pool, const commpath_report_t *report,
                      const commpath_block_t *block, data_t *data)
{
    block_t shown = {
        .hosts = commpath_host_names(pool, report, block->hosts),
        .ranks = commpath_rank_words(pool, commpath_ranks_on(pool, report, block->hosts))};

    COMMPATH_EACH (line, block->lines) {
        device_t device = {line->device->name,
                           commpath_type_words(pool, line->device),
                           commpath_line_network(pool, report, block, line),
                           commpath_link_words(pool, line->device),
                           0 != (line->uses & (COMMPATH_FOR_MPI | COMMPATH_PERHAPS_MPI)),
                           0 != (line->uses & COMMPATH_FOR_OOB)};
        COMMPATH_ADD(pool, shown.devices, device);
    }
    COMMPATH_ADD(pool, data->blocks, shown);
}

static void add_section(commpath_pool_t *pool, const commpath_report_t *report,
                        const commpath_section_t *section, data_t *data)
{
    section_t shown = {
        .title = commpath_phrase(pool, "From %s to %s",
                                 commpath_group_words(pool, report, section->from),
                                 commpath_peer_words(pool, report, section)),
        .way = commpath_way_words(pool, section),
        .remote = COMMPATH_REMOTE == section->scope,
        .from = commpath_hosts_in(pool, report, section->from),
        .to = commpath_hosts_in(pool, report, section->to),
    };

    COMMPATH_EACH (total, section->totals) {
        int share = section->bytes > 0 && total->bytes >= 0
                        ? (int) ((double) total->bytes / (double) section->bytes * COMMPATH_WHOLE)
                        : -1;
        lane_t lane = {commpath_lane_words(pool, total->lane),
                       COMMPATH_ANY_MESSAGE == total->role || COMMPATH_ALL_LANES == total->role
                           ? ""
                           : commpath_role_names[total->role],
                       commpath_state_names[total->state],
                       total->bytes > 0 ? commpath_bytes_words(pool, total->bytes) : "",
                       total->lane->weight,
                       share};
        COMMPATH_ADD(pool, shown.lanes, lane);
    }
    COMMPATH_ADD(pool, data->sections, shown);
}

static void add_totals(commpath_pool_t *pool, const commpath_report_t *report, data_t *data)
{
    commpath_index_t index = {0};
    commpath_ints_t name_of_lane = {0};

    COMMPATH_EACH (lane, report->lanes) {
        const char *name = commpath_lane_words(pool, lane);
        commpath_strings_add_once(pool, &data->lane_names, name);
        COMMPATH_ADD(pool, name_of_lane, commpath_strings_find(data->lane_names, name));
    }
    for (int i = 0; NULL != name_of_lane.items && !pool->failed && i < report->flows.count; i++) {
        const commpath_flow_t *flow = &report->flows.items[i];
        int key[] = {commpath_host_of(report, flow->from), commpath_host_of(report, flow->to),
                     name_of_lane.items[flow->lane]};
        total_t *total = key[1] < 0 || flow->bytes <= 0 || flow->from == flow->to
                             ? NULL
                             : COMMPATH_ITEM_FOR(pool, &index, key, sizeof(key), data->totals);
        if (NULL != total) {
            *total = (total_t){key[0], key[1], key[2],
                               commpath_add_counts(total->bytes, flow->bytes)};
        }
    }
}

void commpath_write_page_data(FILE *out, commpath_pool_t *pool, const commpath_report_t *report)
{
    commpath_sections_t sections = commpath_summarise(pool, report);
    commpath_diagnosis_t diagnosis = commpath_diagnose(pool, report, sections);
    commpath_blocks_t blocks = commpath_blocks(pool, report, sections);
    data_t data = {.text = text_of(pool, report)};

    COMMPATH_EACH (host, report->hosts) {
        COMMPATH_ADD(pool, data.hosts, host->name);
    }
    COMMPATH_EACH (finding, diagnosis.findings) {
        COMMPATH_ADD(pool, data.findings,
                     ((finding_t){finding->id, commpath_severity_names[finding->severity],
                                  finding->message, commpath_change_line(pool, finding->changes)}));
    }
    COMMPATH_EACH (block, blocks) {
        add_block(pool, report, block, &data);
    }
    COMMPATH_EACH (section, sections) {
        if (COMMPATH_SELF != section->scope) {
            add_section(pool, report, section, &data);
        }
    }
    add_totals(pool, report, &data);
    commpath_json_record(out, pool, &data_type, &data);
}
