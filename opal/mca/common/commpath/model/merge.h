/* Puts the records of many ranks or hosts together, keeping what is alike once. */
#ifndef COMMPATH_MERGE_H
#define COMMPATH_MERGE_H

#include "opal/mca/common/commpath/model/records.h"
#include "opal/mca/common/commpath/model/wire.h"

/* A report being built. Set `pool` and zero the rest. */
typedef struct {
    commpath_pool_t *pool;
    commpath_report_t report;
    commpath_interner_t profiles;
    commpath_interner_t kinds;
    commpath_interner_t lanes;
} commpath_builder_t;

/*
 * Copies in a host with its ranks; or, from a part without a host, more ranks of the latest
 * host, which must come in rising order. False if the part is unsound or memory ran out.
 */
bool commpath_merge_part(commpath_builder_t *builder, const commpath_report_t *part);

/* The lane's number in the report, or -1. */
int commpath_merge_lane(commpath_builder_t *builder, const commpath_lane_t *lane);

/* Traffic being collected. Set `pool` and `per_host` and zero the rest. */
typedef struct {
    commpath_pool_t *pool;
    bool per_host;
    commpath_traffic_t traffic;
    commpath_interner_t lanes;
    commpath_interner_t outsiders;
    commpath_index_t totals;
} commpath_tally_t;

/* A sighting of nothing: no ports, no bytes. */
commpath_sighting_t commpath_sighting_make(int from, int to, int state);

/* Copies both in. With `per_host`, adds to the total for the peer's host. */
void commpath_tally_add(commpath_tally_t *tally, const commpath_lane_t *lane,
                        commpath_sighting_t sighting);

/* Its place in the traffic's list, or -1. */
int commpath_tally_outsider(commpath_tally_t *tally, const commpath_outsider_t *outsider);

/* Adds copies of those that are not there yet. */
void commpath_add_names(commpath_pool_t *pool, commpath_strings_t *names, commpath_strings_t more);

/* Adds another rank's traffic. */
void commpath_tally_merge(commpath_tally_t *tally, const commpath_traffic_t *traffic);

/* Whether its sightings name only lanes and outsiders that it holds. */
bool commpath_traffic_is_sound(const commpath_traffic_t *traffic);

/* Adds counts, of which either may be unknown. Stops at the largest number. */
int64_t commpath_add_counts(int64_t a, int64_t b);

#endif
