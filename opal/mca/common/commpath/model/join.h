/* The collector's work on traffic: looks up each path's far end and credits bytes to senders. */
#ifndef COMMPATH_JOIN_H
#define COMMPATH_JOIN_H

#include "opal/mca/common/commpath/model/merge.h"

/* Set `builder`, whose report must be linked, and zero the rest. */
typedef struct {
    commpath_builder_t *builder;
    commpath_flows_t fetched; /* each seen from the rank that fetched */
    commpath_interner_t outsiders;
    commpath_ints_t numbers; /* in the report, of the current record's outsiders */
} commpath_join_t;

/* Appends the flows that the sightings stand for, with the report's lane numbers. */
void commpath_join_sightings(commpath_join_t *join, const commpath_traffic_t *traffic,
                             commpath_flows_t *flows);

/* Takes in one host's record at finalize. */
void commpath_join_host(commpath_join_t *join, const commpath_traffic_t *traffic);

/* Once every host is in. */
void commpath_join_finish(commpath_join_t *join);

#endif
