/* The report with alike pairs rolled into sections, and the bytes of each section added up. */
#ifndef COMMPATH_SUMMARY_H
#define COMMPATH_SUMMARY_H

#include "opal/mca/common/commpath/model/report.h"

/* One lane's totals in a section. */
typedef struct {
    const commpath_lane_t *lane;
    int role;
    int state;
    int64_t bytes;
    int64_t messages;
    const char *egress; /* of the pairs that talked; with `egress_varies`, of only some of them */
    bool egress_varies;
} commpath_total_t;

/* Pairs whose lanes look the same from the sender's side. */
typedef struct {
    commpath_set_t from; /* groups */
    commpath_set_t to;   /* groups; empty if no peer reported */
    bool to_all;         /* every peer in the scope */
    bool observed;       /* only those pairs that talked, by lanes other than any planned */
    bool outside;        /* to other jobs */
    int scope;
    int64_t bytes;
    COMMPATH_LIST(commpath_total_t) totals;
} commpath_section_t;

typedef COMMPATH_LIST(commpath_section_t) commpath_sections_t;

/* Nearest scope first; within a section, the heaviest lane first. */
commpath_sections_t commpath_summarise(commpath_pool_t *pool, const commpath_report_t *report);

/* "other hosts", "node[1-4]". */
const char *commpath_peer_words(commpath_pool_t *pool, const commpath_report_t *report,
                                const commpath_section_t *section);

/* "tcp eth0 + tcp eth1". */
const char *commpath_way_words(commpath_pool_t *pool, const commpath_section_t *section);

#endif
