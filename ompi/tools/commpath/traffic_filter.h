/* The hosts and ports by which a job's packets can be told from all others. */
#ifndef COMMPATH_TRAFFIC_FILTER_H
#define COMMPATH_TRAFFIC_FILTER_H

#include "opal/mca/common/commpath/model/report.h"

/* Every TCP connection has a listener at one end, so these stand for both directions. */
typedef struct {
    commpath_strings_t addresses; /* or subnets; none for any */
    commpath_set_t ports;
} commpath_term_t;

typedef struct {
    COMMPATH_LIST(commpath_term_t) terms;
    bool widened; /* to stay short, it matches more than the job */
} commpath_filter_t;

commpath_filter_t commpath_filter_of(commpath_pool_t *pool, const commpath_report_t *report,
                                     bool out_of_band);

const char *commpath_filter_pcap(commpath_pool_t *pool, const commpath_filter_t *filter);
const char *commpath_filter_wireshark(commpath_pool_t *pool, const commpath_filter_t *filter);

/* "1024-1027,1030". */
const char *commpath_filter_ports(commpath_pool_t *pool, const commpath_filter_t *filter);

#endif
