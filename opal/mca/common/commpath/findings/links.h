/* The paths of a report as the checks and rules look at them: a lane between sets of hosts. */
#ifndef COMMPATH_FINDINGS_LINKS_H
#define COMMPATH_FINDINGS_LINKS_H

#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/summary.h"

typedef struct {
    const commpath_section_t *section;
    const commpath_total_t *total;
    const commpath_lane_t *lane;
    commpath_set_t from; /* hosts */
    commpath_set_t to;
    int scope;
    int medium;
    bool carries; /* messages take it, or are likely to */
} commpath_link_t;

typedef COMMPATH_LIST(commpath_link_t) commpath_links_t;

/* Every lane that messages could take, and every lack of one. A section's links are adjacent. */
commpath_links_t commpath_links(commpath_pool_t *pool, const commpath_report_t *report,
                                commpath_sections_t sections);

/* "b", "b,c"; or "other hosts" for all of them. */
const char *commpath_link_peers(commpath_pool_t *pool, const commpath_report_t *report,
                                const commpath_link_t *link);

/* The first profile among the link's senders. */
const commpath_profile_t *commpath_link_profile(const commpath_report_t *report,
                                                const commpath_link_t *link);

#endif
