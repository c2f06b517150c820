#include "test/unit/synthetic.h"

#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/survey.h"

#define RAILS 2

static const char *const devices[RAILS] = {"eth0", "eth1"};

static const char *address_of(commpath_pool_t *pool, int host, int rail)
{
    return commpath_format(pool, "10.%d.%d.%d", rail + 1, host / 250, host % 250 + 1);
}

static int rails_of(synthetic_t shape, int rank)
{
    return rank == shape.odd_rank ? 1 : RAILS;
}

static commpath_module_t tcp_module(int rail)
{
    return (commpath_module_t){"tcp", devices[rail], 0,      100, 100,
                               10000, 65536,         131072, 1,   .domain_number = -1};
}

static commpath_module_t local_module(const char *transport)
{
    return (commpath_module_t){transport, NULL, -1,    65536, 1,
                               40000,     4096, 32768, 1,     .domain_number = -1};
}

static commpath_report_t describe_rank(commpath_pool_t *pool, synthetic_t shape, int rank)
{
    commpath_profile_t profile = {.version = "5.0.7", .pml = "ob1", .single_copy = "cma"};
    commpath_group_t group = {0};
    commpath_report_t part = {0};

    COMMPATH_ADD(pool, profile.modules, local_module("self"));
    COMMPATH_ADD(pool, profile.modules, local_module("sm"));
    for (int rail = 0; rail < rails_of(shape, rank); rail++) {
        COMMPATH_ADD(pool, profile.modules, tcp_module(rail));
    }
    COMMPATH_ADD(pool, group.ranks, rank);
    COMMPATH_ADD(pool, group.pids, 4000 + rank % shape.ranks_per_host);
    COMMPATH_ADD(pool, group.ports, 1024 + rank % shape.ranks_per_host);
    COMMPATH_ADD(pool, group.ports6, -1);
    COMMPATH_ADD(pool, group.listeners, commpath_format(pool, "%d", group.ports.items[0]));
    COMMPATH_ADD(pool, group.cpus, commpath_format(pool, "%d", rank % shape.ranks_per_host));
    COMMPATH_ADD(pool, part.profiles, profile);
    COMMPATH_ADD(pool, part.groups, group);
    return part;
}

static commpath_report_t describe_host(commpath_pool_t *pool, synthetic_t shape, int number)
{
    commpath_host_t host = {.name = commpath_format(pool, "node%d", number), .daemon.pid = -1};
    commpath_builder_t builder = {.pool = pool};
    commpath_report_t part = {0};
    commpath_kind_t kind = {0};

    for (int rail = 0; rail < RAILS; rail++) {
        commpath_device_t device = {
            .name = devices[rail], .type = "ethernet", .state = "up", .mtu = 1500, .speed = 10000};
        commpath_address_t address = {devices[rail], address_of(pool, number, rail), 16};
        COMMPATH_ADD(pool, device.networks, commpath_format(pool, "10.%d.0.0/16", rail + 1));
        COMMPATH_ADD(pool, kind.devices, device);
        COMMPATH_ADD(pool, host.addresses, address);
    }
    COMMPATH_ADD(pool, part.kinds, kind);
    COMMPATH_ADD(pool, part.hosts, host);
    commpath_merge_part(&builder, &part);
    for (int i = 0; i < shape.ranks_per_host; i++) {
        part = describe_rank(pool, shape, number * shape.ranks_per_host + i);
        commpath_merge_part(&builder, &part);
    }
    return builder.report;
}

static void add_pair(commpath_tally_t *tally, synthetic_t shape, int from, int to, int state)
{
    commpath_pool_t scratch = {0};
    int host = from / shape.ranks_per_host;
    int peer = to / shape.ranks_per_host;
    int rails = host == peer ? 1 : COMMPATH_MIN(rails_of(shape, from), rails_of(shape, to));

    for (int rail = 0; rail < rails; rail++) {
        commpath_sighting_t sighting = commpath_sighting_make(from, to, state);
        commpath_lane_t lane = commpath_blank_lane;
        lane.module = host != peer ? tcp_module(rail) : local_module(from == to ? "self" : "sm");
        lane.weight = COMMPATH_WHOLE / rails;
        lane.eager = 1;
        if (host != peer) {
            lane.egress = devices[rail];
            lane.local.address = address_of(&scratch, host, rail);
            sighting.remote_address = address_of(&scratch, peer, rail);
        }
        sighting.node = peer;
        sighting.flow.bytes = COMMPATH_USED == state ? SYNTHETIC_BYTES / rails : 0;
        sighting.flow.messages = COMMPATH_USED == state;
        commpath_tally_add(tally, &lane, sighting);
    }
    commpath_pool_end_scratch(&scratch, tally->pool);
}

static commpath_traffic_t count_host(commpath_pool_t *pool, synthetic_t shape, int host)
{
    int first = host * shape.ranks_per_host;
    commpath_tally_t tally = {.pool = pool, .per_host = shape.per_host, .traffic.rank = first};

    for (int from = first; from < first + shape.ranks_per_host; from++) {
        for (int step = 1; step <= shape.peers; step++) {
            int to = (from + step * shape.ranks_per_host) % (shape.hosts * shape.ranks_per_host);
            add_pair(&tally, shape, from, to, COMMPATH_USED);
        }
    }
    return tally.traffic;
}

synthetic_records_t synthetic_records(commpath_pool_t *pool, synthetic_t shape)
{
    synthetic_records_t records = {.shape = shape};

    for (int host = 0; host < shape.hosts; host++) {
        commpath_pool_t scratch = {0};
        commpath_description_t description = {.part = describe_host(&scratch, shape, host)};
        commpath_traffic_t traffic = count_host(&scratch, shape, host);
        commpath_buffer_t bytes[2] = {{0}};
        commpath_encode(pool, &commpath_description_type, &description, &bytes[0]);
        commpath_encode(pool, &commpath_traffic_type, &traffic, &bytes[1]);
        COMMPATH_ADD(pool, records.descriptions, bytes[0]);
        COMMPATH_ADD(pool, records.traffic, bytes[1]);
        commpath_pool_end_scratch(&scratch, pool);
    }
    return records;
}

static void survey_job(commpath_builder_t *builder, synthetic_t shape)
{
    commpath_notice_t notice = {0};
    commpath_survey_t survey;

    if (!commpath_survey_start(&survey, builder, &notice)) {
        return;
    }
    COMMPATH_EACH (asker, notice.askers) {
        commpath_tally_t tally = {.pool = builder->pool};
        int host = *asker / shape.ranks_per_host;
        for (int i = 0; i < shape.ranks_per_host; i++) {
            add_pair(&tally, shape, *asker, host * shape.ranks_per_host + i, COMMPATH_PLANNED);
        }
        COMMPATH_EACH (target, notice.targets) {
            if (target->rank / shape.ranks_per_host != host) {
                add_pair(&tally, shape, *asker, target->rank, COMMPATH_PLANNED);
            }
        }
        if (!builder->pool->failed) {
            commpath_survey_answer(&survey, &tally.traffic);
        }
    }
    commpath_survey_finish(&survey);
}

commpath_report_t synthetic_collect(commpath_pool_t *pool, const synthetic_records_t *records)
{
    commpath_builder_t builder = {.pool = pool};
    commpath_join_t join = {.builder = &builder};
    commpath_pool_t scratch = {0};
    commpath_error_t error;

    COMMPATH_EACH (bytes, records->descriptions) {
        commpath_description_t host;
        pool->failed |= !commpath_decode(&scratch, &commpath_description_type, bytes->items,
                                         (size_t) bytes->count, &host)
                        || !commpath_merge_part(&builder, &host.part);
        commpath_pool_free(&scratch);
    }
    builder.report.job = (commpath_job_t){.id = "synthetic",
                                          .launcher = COMMPATH_SRUN,
                                          .size = records->shape.hosts
                                                  * records->shape.ranks_per_host,
                                          .per_host = records->shape.per_host,
                                          .pair_limit = 1024};
    pool->failed = pool->failed || !commpath_report_link(pool, &builder.report, &error);
    if (!pool->failed) {
        survey_job(&builder, records->shape);
    }
    for (int i = 0; !pool->failed && i < records->traffic.count; i++) {
        commpath_buffer_t bytes = records->traffic.items[i];
        commpath_traffic_t traffic;
        if (commpath_decode(&scratch, &commpath_traffic_type, bytes.items, (size_t) bytes.count,
                            &traffic)
            && commpath_traffic_is_sound(&traffic)) {
            commpath_join_host(&join, &traffic);
        }
        commpath_pool_end_scratch(&scratch, pool);
    }
    if (!pool->failed) {
        commpath_join_finish(&join);
    }
    return builder.report;
}
