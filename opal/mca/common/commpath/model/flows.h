/* Finds the flows between two ranks, or between their hosts where only host totals are kept. */
#ifndef COMMPATH_FLOWS_H
#define COMMPATH_FLOWS_H

#include "opal/mca/common/commpath/model/report.h"

/* Puts a linked report's flows in the order that the look-ups need. */
void commpath_flows_sort(commpath_report_t *report);

/* A view into the report's flows; empty if the pair has none. */
commpath_flows_t commpath_flows_between(const commpath_report_t *report, int from, int to);

/* A view of the flows from `first` on that have the very same two ranks. */
commpath_flows_t commpath_flows_at(const commpath_report_t *report, int first);

/* The flow from `to` back to `from` over the same link as `lane`, or NULL. */
commpath_flow_t *commpath_flow_opposite(const commpath_report_t *report, int from, int to,
                                        const commpath_lane_t *lane);

#endif
