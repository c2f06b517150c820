#include "opal/mca/common/commpath/model/words.h"

#include <string.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/model/medium.h"
#include <inttypes.h>

#define LONGEST_LIST 240

const char *commpath_phrase(commpath_pool_t *pool, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = commpath_vformat(pool, format, arguments);
    va_end(arguments);
    return commpath_or(text, "");
}

const char *commpath_shorten(commpath_pool_t *pool, const char *list)
{
    const char *comma = strlen(list) > LONGEST_LIST ? memrchr(list, ',', LONGEST_LIST) : NULL;
    return NULL == comma ? list
                         : commpath_phrase(pool, "%.*s,... (and more)", (int) (comma - list), list);
}

const char *commpath_count_of(commpath_pool_t *pool, int count, const char *noun)
{
    return commpath_phrase(pool, "%d %s%s", count, noun, 1 == count ? "" : "s");
}

const char *commpath_rank_words(commpath_pool_t *pool, commpath_set_t ranks)
{
    return commpath_phrase(pool, "rank%s %s", 1 == ranks.count ? "" : "s",
                           commpath_shorten(pool, commpath_set_format(pool, ranks)));
}

const char *commpath_host_words(commpath_pool_t *pool, const commpath_report_t *report,
                                commpath_set_t hosts)
{
    return commpath_shorten(pool, commpath_host_names(pool, report, hosts));
}

const char *commpath_group_words(commpath_pool_t *pool, const commpath_report_t *report,
                                 commpath_set_t groups)
{
    commpath_set_t hosts = commpath_hosts_in(pool, report, groups);
    const char *names = commpath_host_words(pool, report, hosts);
    int left_out = 0;

    COMMPATH_EACH (host, hosts) {
        left_out += report->ranks_of_host[*host].count;
    }
    COMMPATH_EACH (group, groups) {
        left_out -= report->groups.items[*group].ranks.count;
    }
    if (0 == left_out) {
        return names;
    }
    const char *ranks = commpath_rank_words(pool, commpath_ranks_in(pool, report, groups));
    return 1 == hosts.count ? commpath_phrase(pool, "%s on %s", ranks, names) : ranks;
}

const char *commpath_transport_words(commpath_pool_t *pool, const commpath_module_t *module)
{
    return NULL == module->provider || NULL == module->transport
                   || commpath_same(module->provider, module->transport)
               ? module->transport
               : commpath_phrase(pool, "%s %s", module->transport, module->provider);
}

const char *commpath_lane_words(commpath_pool_t *pool, const commpath_lane_t *lane)
{
    const char *device = commpath_or(lane->module.device, lane->single_copy);

    if (COMMPATH_ALL_LANES == lane->role) {
        return "all lanes together";
    }

    return commpath_phrase(pool, "%s%s%s", commpath_or(lane->module.transport, "none"),
                           NULL == device ? "" : " ", commpath_or(device, ""));
}

const char *commpath_source_words(const commpath_setting_t *setting)
{
    switch (setting->source) {
    case COMMPATH_FROM_FILE:
        return commpath_or(setting->file, "a file");
    case COMMPATH_FROM_ENVIRONMENT:
        return "the environment";
    case COMMPATH_FROM_COMMAND_LINE:
        return "the command line";
    default:
        return "the command line or the environment";
    }
}

const char *commpath_setting_words(commpath_pool_t *pool, const commpath_setting_t *setting)
{
    if (NULL == setting) {
        return "a setting";
    }
    return commpath_phrase(pool, "%s=%s (from %s)", commpath_or(setting->name, "?"),
                           commpath_or(setting->value, ""), commpath_source_words(setting));
}

const char *commpath_speed_words(commpath_pool_t *pool, int mbits)
{
    char number[COMMPATH_NUMBER_SIZE];

    if (mbits < 1000) {
        return mbits < 0 ? "" : commpath_phrase(pool, "%d Mbit/s", mbits);
    }
    return commpath_phrase(pool, "%s Gbit/s",
                           commpath_format_fraction(number, mbits * INT64_C(1000)));
}

const char *commpath_link_words(commpath_pool_t *pool, const commpath_device_t *device)
{
    return commpath_same(device->state, "up") ? commpath_speed_words(pool, device->speed)
                                              : device->state;
}

const char *commpath_bytes_words(commpath_pool_t *pool, int64_t bytes)
{
    char text[COMMPATH_NUMBER_SIZE];

    return bytes < 0 ? "" : commpath_phrase(pool, "%s", commpath_format_bytes(text, bytes));
}

const char *commpath_latency_words(commpath_pool_t *pool, int64_t nanoseconds)
{
    return nanoseconds < 0 ? ""
                           : commpath_phrase(pool, "%" PRId64 ".%d us", nanoseconds / 1000,
                                             (int) (nanoseconds % 1000 / 100));
}

const char *commpath_percent_words(commpath_pool_t *pool, int64_t part, int64_t whole)
{
    int percent = whole <= 0 ? 0 : (int) ((double) part * 100 / (double) whole + 0.5);
    return 0 == percent && part > 0 ? "<1%" : commpath_phrase(pool, "%d%%", percent);
}

const char *commpath_end_network(commpath_pool_t *pool, const commpath_report_t *report, int host,
                                 const commpath_end_t *end)
{
    const commpath_device_t *device = commpath_device_find(report, host, end->device);
    const commpath_address_t *address = commpath_end_find(report, host, end);
    commpath_ip_t ip = commpath_ip_parse(NULL == address ? end->address : address->address);

    if (commpath_is_rdma_port(device)) {
        return commpath_network_of(device);
    }
    if (NULL != address && address->prefix >= 0) {
        ip.prefix = COMMPATH_MIN(ip.prefix, address->prefix);
    }
    return commpath_ip_network_text(pool, ip);
}

const char *commpath_type_words(commpath_pool_t *pool, const commpath_device_t *device)
{
    static const char *const names[][2] = {{"infiniband", "InfiniBand"},
                                           {"roce", "RoCE"},
                                           {"iwarp", "iWARP"},
                                           {"rdma", "RDMA"},
                                           {"ipoib", "IPoIB"}};
    const char *base = commpath_same(device->type, "ipoib")        ? device->rdma_port
                       : commpath_same(device->type, "infiniband") ? NULL
                                                                   : device->interface;

    for (int i = 0; i < COMMPATH_COUNT(names); i++) {
        if (commpath_same(device->type, names[i][0])) {
            return NULL == base ? names[i][1]
                                : commpath_phrase(pool, "%s on %s", names[i][1], base);
        }
    }
    return "";
}

const char *commpath_network_words(commpath_pool_t *pool, const commpath_report_t *report,
                                   commpath_set_t hosts, const commpath_end_t *end)
{
    commpath_index_t seen = {0};
    commpath_strings_t networks = {0};

    COMMPATH_EACH (host, hosts) {
        const char *network = commpath_end_network(pool, report, *host, end);
        if (NULL != network && commpath_index_add_text(pool, &seen, network) == networks.count) {
            COMMPATH_ADD(pool, networks, network);
        }
    }
    commpath_strings_sort(&networks);
    return networks.count > 2 ? commpath_count_of(pool, networks.count, "subnet")
                              : commpath_join(pool, networks, ",");
}

const char *commpath_missing_words(commpath_pool_t *pool, const commpath_job_t *job)
{
    return commpath_phrase(pool,
                           job->cut_off > 0 ? "%s cannot report, as the launcher speaks PMI and "
                                              "not PMIx (use srun --mpi=pmix or mpirun)"
                                            : "%s did not report",
                           commpath_rank_words(pool, job->missing));
}
