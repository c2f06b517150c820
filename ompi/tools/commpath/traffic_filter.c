#include "ompi/tools/commpath/traffic_filter.h"

#include <string.h>
#include <sys/socket.h>

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/base/ip.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/words.h"

/* Addresses and port ranges in all. The kernel refuses a much longer capture program. */
#define MOST_ITEMS 64
#define MOST_RANGES 8

typedef struct {
    commpath_pool_t *pool;
    commpath_filter_t filter;
    commpath_index_t by_ports;
    commpath_index_t listed;
} draft_t;

/* Addresses are read and written again, so that no text from the report reaches a filter. */
static void add_listener(draft_t *draft, const char *address, commpath_set_t ports)
{
    commpath_ip_t ip = commpath_ip_parse(address);
    const char *text = commpath_ip_text(draft->pool, ip);
    const char *key = commpath_phrase(draft->pool, "%s %s", commpath_or(text, ""),
                                      commpath_set_format(draft->pool, ports));
    int known = draft->listed.keys.count;

    if (NULL == text || commpath_ip_is_loopback(ip) || 0 == ports.count || ports.items[0] < 1
        || ports.items[ports.count - 1] > UINT16_MAX
        || commpath_index_add_text(draft->pool, &draft->listed, key) != known) {
        return;
    }
    commpath_term_t *term = COMMPATH_ITEM_FOR(draft->pool, &draft->by_ports, ports.items,
                                              (size_t) ports.count * sizeof(int),
                                              draft->filter.terms);
    if (NULL != term) {
        term->ports = ports;
        COMMPATH_ADD(draft->pool, term->addresses, text);
    }
}

static bool serves(const commpath_report_t *report, const commpath_group_t *group, const char *name)
{
    return commpath_opened_device(&report->profiles.items[group->profile], name)
           && !commpath_is_rdma_port(commpath_device_find(report, group->host, name));
}

static void add_ranks(draft_t *draft, const commpath_report_t *report,
                      const commpath_group_t *group)
{
    commpath_set_t ports = {0};

    COMMPATH_EACH (text, group->listeners) {
        commpath_set_t more = {0};
        commpath_set_parse(draft->pool, commpath_or(*text, ""),
                           &(int){UINT16_MAX / group->listeners.count + 64}, &more);
        commpath_set_append(draft->pool, &ports, more);
    }
    commpath_set_tidy(&ports);
    COMMPATH_EACH (address, report->hosts.items[group->host].addresses) {
        if (serves(report, group, address->device)) {
            add_listener(draft, address->address, ports);
        }
    }
}

static bool listens_on(const commpath_daemon_t *daemon, int port)
{
    COMMPATH_EACH (socket, daemon->sockets) {
        if (NULL == socket->remote_address && socket->local_port == port) {
            return true;
        }
    }
    return false;
}

static void add_one_port(draft_t *draft, const char *address, int port)
{
    commpath_set_t ports = {0};

    COMMPATH_ADD(draft->pool, ports, port);
    add_listener(draft, address, ports);
}

/* mpirun may be on a host with no rank, and then shows only as the far end of a connection. */
static void add_daemon(draft_t *draft, const commpath_daemon_t *daemon)
{
    COMMPATH_EACH (socket, daemon->sockets) {
        if (NULL == socket->remote_address) {
            continue;
        }
        if (!listens_on(daemon, socket->local_port)) {
            add_one_port(draft, socket->remote_address, socket->remote_port);
        }
        /* Daemons may yet connect to each other. */
        COMMPATH_EACH (listener, daemon->sockets) {
            if (NULL == listener->remote_address) {
                add_one_port(draft, socket->local_address, listener->local_port);
            }
        }
    }
}

/* The position of the last port in the run that starts at `first`. */
static int end_of_run(commpath_set_t ports, int first)
{
    while (first + 1 < ports.count && ports.items[first + 1] == ports.items[first] + 1) {
        first++;
    }
    return first;
}

static int count_ranges(commpath_set_t ports)
{
    int count = 0;

    for (int i = 0; i < ports.count; i = end_of_run(ports, i) + 1) {
        count++;
    }
    return count;
}

static commpath_set_t all_ports(commpath_pool_t *pool, const commpath_filter_t *filter)
{
    commpath_set_t ports = {0};

    COMMPATH_EACH (term, filter->terms) {
        commpath_set_append(pool, &ports, term->ports);
    }
    commpath_set_tidy(&ports);
    return ports;
}

/* One subnet around the addresses in each /16, or each /64 of IPv6; failing that, any address. */
static commpath_strings_t covering_subnets(commpath_pool_t *pool, const commpath_filter_t *filter)
{
    COMMPATH_LIST(commpath_ip_t) covers = {0};
    commpath_strings_t subnets = {0};
    commpath_index_t index = {0};

    COMMPATH_EACH (term, filter->terms) {
        COMMPATH_EACH (address, term->addresses) {
            commpath_ip_t ip = commpath_ip_parse(*address);
            commpath_ip_t *cover = COMMPATH_ITEM_FOR(pool, &index, ip.bytes,
                                                     commpath_ip_size(ip) / 2, covers);
            if (NULL != cover) {
                *cover = 0 == cover->family ? ip : commpath_ip_cover(*cover, ip);
            }
        }
    }
    for (int i = 0; covers.count <= MOST_ITEMS / 2 && i < covers.count; i++) {
        commpath_strings_add_once(pool, &subnets, commpath_ip_network_text(pool, covers.items[i]));
    }
    return subnets;
}

static commpath_filter_t widen(commpath_pool_t *pool, const commpath_filter_t *exact)
{
    commpath_term_t term = {covering_subnets(pool, exact), all_ports(pool, exact)};
    commpath_filter_t filter = {.widened = true};

    if (count_ranges(term.ports) > MOST_RANGES) {
        commpath_set_t scattered = term.ports;
        term.ports = (commpath_set_t){0};
        for (int port = scattered.items[0]; port <= scattered.items[scattered.count - 1]; port++) {
            COMMPATH_ADD(pool, term.ports, port);
        }
    }
    COMMPATH_ADD(pool, filter.terms, term);
    return filter;
}

commpath_filter_t commpath_filter_of(commpath_pool_t *pool, const commpath_report_t *report,
                                     bool out_of_band)
{
    draft_t draft = {.pool = pool};
    int items = 0;

    for (int i = 0; out_of_band && i < report->hosts.count; i++) {
        add_daemon(&draft, &report->hosts.items[i].daemon);
    }
    for (int i = 0; !out_of_band && i < report->groups.count; i++) {
        add_ranks(&draft, report, &report->groups.items[i]);
    }
    COMMPATH_EACH (term, draft.filter.terms) {
        items += term->addresses.count + count_ranges(term->ports);
    }
    return items > MOST_ITEMS ? widen(pool, &draft.filter) : draft.filter;
}

static const char *port_list(commpath_pool_t *pool, commpath_set_t ports, const char *one,
                             const char *many, const char *dash, const char *separator)
{
    commpath_strings_t items = {0};

    for (int i = 0; i < ports.count; i = end_of_run(ports, i) + 1) {
        int last = ports.items[end_of_run(ports, i)];
        COMMPATH_ADD(pool, items,
                     last == ports.items[i]
                         ? commpath_phrase(pool, "%s%d", one, last)
                         : commpath_phrase(pool, "%s%d%s%d", many, ports.items[i], dash, last));
    }
    return commpath_join(pool, items, separator);
}

static const char *pcap_side(commpath_pool_t *pool, const commpath_term_t *term, const char *side)
{
    const char *ports = port_list(pool, term->ports, commpath_phrase(pool, "%s port ", side),
                                  commpath_phrase(pool, "%s portrange ", side), "-", " or ");
    commpath_strings_t hosts = {0};

    COMMPATH_EACH (address, term->addresses) {
        COMMPATH_ADD(pool, hosts,
                     commpath_phrase(pool, "%s %s %s", side,
                                     NULL == strchr(*address, '/') ? "host" : "net", *address));
    }
    return 0 == hosts.count ? commpath_phrase(pool, "(%s)", ports)
                            : commpath_phrase(pool, "((%s) and (%s))",
                                              commpath_join(pool, hosts, " or "), ports);
}

static const char *wireshark_side(commpath_pool_t *pool, const commpath_term_t *term,
                                  const char *side)
{
    const char *ports = commpath_phrase(pool, "tcp.%sport in {%s}", side,
                                        port_list(pool, term->ports, "", "", "..", ", "));
    commpath_strings_t hosts = {0};

    COMMPATH_EACH (address, term->addresses) {
        COMMPATH_ADD(pool, hosts,
                     commpath_phrase(pool, "%s.%s == %s",
                                     AF_INET == commpath_ip_parse(*address).family ? "ip" : "ipv6",
                                     side, *address));
    }
    return 0 == hosts.count
               ? ports
               : commpath_phrase(pool, "((%s) and %s)", commpath_join(pool, hosts, " or "), ports);
}

static const char *spell(commpath_pool_t *pool, const commpath_filter_t *filter,
                         const char *(*side)(commpath_pool_t *, const commpath_term_t *,
                                             const char *) )
{
    commpath_strings_t parts = {0};

    COMMPATH_EACH (term, filter->terms) {
        COMMPATH_ADD(pool, parts, side(pool, term, "src"));
        COMMPATH_ADD(pool, parts, side(pool, term, "dst"));
    }
    return commpath_phrase(pool, "tcp and (%s)", commpath_join(pool, parts, " or "));
}

const char *commpath_filter_pcap(commpath_pool_t *pool, const commpath_filter_t *filter)
{
    return spell(pool, filter, pcap_side);
}

const char *commpath_filter_wireshark(commpath_pool_t *pool, const commpath_filter_t *filter)
{
    return spell(pool, filter, wireshark_side);
}

const char *commpath_filter_ports(commpath_pool_t *pool, const commpath_filter_t *filter)
{
    return port_list(pool, all_ports(pool, filter), "", "", "-", ",");
}
