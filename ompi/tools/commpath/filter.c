#include "ompi/tools/commpath/command.h"
#include "ompi/tools/commpath/load.h"
#include "ompi/tools/commpath/traffic_filter.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/links.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/render/print.h"

#define ROCE_PORT "4791"

static bool out_of_band;
static int form;

static bool take(int letter, const char *value)
{
    (void) value;
    out_of_band |= 'o' == letter;
    form = 'o' == letter ? form : letter;
    return true;
}

/* Says what a capture shows of the RDMA paths. Returns whether any is RoCE. */
static bool explain_rdma(commpath_pool_t *pool, const commpath_report_t *report)
{
    commpath_links_t links = commpath_links(pool, report, commpath_summarise(pool, report));
    commpath_strings_t roce = {0};
    commpath_strings_t others = {0};

    COMMPATH_EACH (link, links) {
        const commpath_device_t *port = commpath_device_find(report, link->from.items[0],
                                                             link->lane->module.device);
        if (COMMPATH_REMOTE == link->scope && COMMPATH_RDMA == link->medium) {
            commpath_strings_add_once(
                pool, NULL != port && commpath_same(port->type, "roce") ? &roce : &others,
                commpath_or(link->lane->module.device, link->lane->module.transport));
        }
    }
    if (roce.count > 0) {
        commpath_complain("%s: RoCE is UDP port " ROCE_PORT
                          " for every job alike. An adapter sends it past the kernel, so capture "
                          "on the RDMA device itself (tcpdump -i mlx5_0) or on a mirror port",
                          commpath_join(pool, roce, ", "));
    }
    if (others.count > 0) {
        commpath_complain(
            "%s: RDMA goes past the kernel, so tcpdump on an interface sees none of it and no "
            "filter can pick it out; use the adapter's own tool, such as ibdump",
            commpath_join(pool, others, ", "));
    }
    return roce.count > 0;
}

static const char *expression(commpath_pool_t *pool, const commpath_filter_t *filter)
{
    return 'w' == form ? commpath_filter_wireshark(pool, filter)
                       : commpath_filter_pcap(pool, filter);
}

/* A widened filter must at least not match the job's other traffic, if that can be said exactly. */
static const char *without_other_plane(commpath_pool_t *pool, const commpath_report_t *report,
                                       const commpath_filter_t *filter)
{
    commpath_filter_t other = commpath_filter_of(pool, report, !out_of_band);
    bool can_subtract =
        other.terms.count > 0
        && (!other.widened || (out_of_band && commpath_same(report->profiles.items[0].pml, "ob1")));

    commpath_complain("to stay short, this filter has whole subnets and port ranges, which other "
                      "traffic may share");
    return can_subtract ? commpath_phrase(pool, "%s and not (%s)", expression(pool, filter),
                                          expression(pool, &other))
                        : expression(pool, filter);
}

static int run(commpath_pool_t *pool, char **operands)
{
    commpath_strings_t parts = {0};
    commpath_report_t report;

    if (!commpath_load(pool, operands[0], &report)) {
        return COMMPATH_EXIT_BAD_INPUT;
    }
    commpath_filter_t filter = commpath_filter_of(pool, &report, out_of_band);
    if (filter.terms.count > 0) {
        COMMPATH_ADD(pool, parts,
                     'p' == form      ? commpath_filter_ports(pool, &filter)
                     : filter.widened ? without_other_plane(pool, &report, &filter)
                                      : expression(pool, &filter));
    }
    if (!out_of_band && explain_rdma(pool, &report) && 'p' != form) {
        COMMPATH_ADD(pool, parts, 'w' == form ? "udp.port == " ROCE_PORT : "udp port " ROCE_PORT);
    }
    if (report.job.missing.count > 0) {
        commpath_complain("the ports of %s are not in the report",
                          commpath_rank_words(pool, report.job.missing));
    }
    if (0 == parts.count) {
        /* An empty filter would match everything. */
        commpath_complain("the job has no %s traffic over TCP between hosts",
                          out_of_band ? "out-of-band" : "MPI");
        COMMPATH_ADD(pool, parts, 'p' == form ? "" : 'w' == form ? "frame.len == 0" : "less 0");
    }
    if (!pool->failed) {
        printf(parts.count > 1 ? "(%s)\n" : "%s\n", commpath_join(pool, parts, ") or ("));
    }
    return COMMPATH_EXIT_FINE;
}

const commpath_command_t commpath_command_filter = {
    .name = "filter",
    .summary = "Print a capture filter for a job's traffic",
    .usage = " [--oob] [--wireshark | --ports] REPORT",
    .help = "  -o, --oob        mpirun's out-of-band traffic, in place of MPI's\n"
            "  -w, --wireshark  a display filter, in place of a pcap filter\n"
            "  -p, --ports      the TCP ports that were listened on, for a firewall\n\n"
            "The report that is saved at MPI_Init serves while the job runs.\n\n"
            "Examples:\n"
            "  tcpdump -i eth0 \"$(commpath filter report.json)\"\n"
            "  tshark -r job.pcap -Y \"$(commpath filter --wireshark report.json)\"\n",
    .letters = "owp",
    .options = (const struct option[]){{"oob", no_argument, NULL, 'o'},
                                       {"wireshark", no_argument, NULL, 'w'},
                                       {"ports", no_argument, NULL, 'p'},
                                       {0}},
    .operands = 1,
    .take = take,
    .run = run,
};
