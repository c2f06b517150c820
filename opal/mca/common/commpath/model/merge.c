#include "opal/mca/common/commpath/model/merge.h"

#include <string.h>

#include "opal/mca/common/commpath/model/schema.h"

static bool merge_host(commpath_builder_t *builder, const commpath_report_t *part)
{
    commpath_report_t *report = &builder->report;
    commpath_host_t host;

    if (1 != part->hosts.count || 1 != part->kinds.count
        || !commpath_copy(builder->pool, &commpath_host_type, part->hosts.items, &host)) {
        return false;
    }
    host.kind = COMMPATH_INTERN(builder->pool, &builder->kinds, &commpath_kind_type, report->kinds,
                                part->kinds.items);
    return host.kind >= 0 && COMMPATH_ADD(builder->pool, report->hosts, host);
}

/* The latest host's group with that profile. */
static commpath_group_t *group_for(commpath_builder_t *builder, int profile)
{
    commpath_report_t *report = &builder->report;
    int host = COMMPATH_MAX(report->hosts.count - 1, 0);

    for (int i = report->groups.count - 1; i >= 0 && report->groups.items[i].host == host; i--) {
        if (report->groups.items[i].profile == profile) {
            return &report->groups.items[i];
        }
    }
    commpath_group_t *group = COMMPATH_PUSH(builder->pool, report->groups);
    if (NULL != group) {
        *group = (commpath_group_t){.host = host, .profile = profile};
    }
    return group;
}

static bool merge_group(commpath_builder_t *builder, const commpath_report_t *part,
                        const commpath_group_t *more)
{
    commpath_pool_t *pool = builder->pool;

    if (more->profile < 0 || more->profile >= part->profiles.count) {
        return false;
    }
    int profile = COMMPATH_INTERN(pool, &builder->profiles, &commpath_profile_type,
                                  builder->report.profiles, &part->profiles.items[more->profile]);
    commpath_group_t *group = profile < 0 ? NULL : group_for(builder, profile);
    if (NULL == group) {
        return false;
    }
    commpath_set_append(pool, &group->ranks, more->ranks);
    commpath_set_append(pool, &group->pids, more->pids);
    commpath_set_append(pool, &group->ports, more->ports);
    commpath_set_append(pool, &group->ports6, more->ports6);
    COMMPATH_EACH (cpus, more->cpus) {
        COMMPATH_ADD(pool, group->cpus, commpath_strdup(pool, *cpus));
    }
    COMMPATH_EACH (ports, more->listeners) {
        COMMPATH_ADD(pool, group->listeners, commpath_strdup(pool, *ports));
    }
    return !pool->failed;
}

bool commpath_merge_part(commpath_builder_t *builder, const commpath_report_t *part)
{
    if (part->hosts.count > 0 && !merge_host(builder, part)) {
        return false;
    }
    COMMPATH_EACH (group, part->groups) {
        if (!merge_group(builder, part, group)) {
            return false;
        }
    }
    return true;
}

int commpath_merge_lane(commpath_builder_t *builder, const commpath_lane_t *lane)
{
    return COMMPATH_INTERN(builder->pool, &builder->lanes, &commpath_lane_type,
                           builder->report.lanes, lane);
}

int64_t commpath_add_counts(int64_t a, int64_t b)
{
    if (a < 0 || b < 0) {
        return COMMPATH_MAX(a, b);
    }
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

commpath_sighting_t commpath_sighting_make(int from, int to, int state)
{
    return (commpath_sighting_t){
        .flow = {.from = from, .to = to, .state = state, .local_port = -1, .remote_port = -1},
        .remote_domain = -1,
        .outsider = -1,
        .node = -1,
    };
}

/* Adds to the total that this sighting belongs in; false if it is the first of its kind. */
static bool add_to_total(commpath_tally_t *tally, const commpath_sighting_t *sighting)
{
    const commpath_flow_t *flow = &sighting->flow;
    const char *address = commpath_or(sighting->remote_address, "");
    uint64_t key[] = {(uint64_t) flow->lane,
                      flow->from == flow->to,
                      (uint64_t) sighting->node,
                      sighting->node < 0 ? (uint64_t) flow->to : 0,
                      (uint64_t) sighting->remote_domain,
                      (uint64_t) sighting->outsider,
                      commpath_hash(COMMPATH_HASH_START, address, strlen(address))};
    int position = commpath_index_add(tally->pool, &tally->totals, key, sizeof(key));

    if (position < 0 || position >= tally->traffic.sightings.count) {
        return false;
    }
    commpath_sighting_t *total = &tally->traffic.sightings.items[position];
    total->flow.state = COMMPATH_MAX(total->flow.state, flow->state);
    total->flow.bytes = commpath_add_counts(total->flow.bytes, flow->bytes);
    total->flow.messages = commpath_add_counts(total->flow.messages, flow->messages);
    total->fetched_bytes = commpath_add_counts(total->fetched_bytes, sighting->fetched_bytes);
    total->fetched_messages = commpath_add_counts(total->fetched_messages,
                                                  sighting->fetched_messages);
    return true;
}

static int intern_lane(commpath_tally_t *tally, const commpath_lane_t *lane)
{
    return COMMPATH_INTERN(tally->pool, &tally->lanes, &commpath_lane_type, tally->traffic.lanes,
                           lane);
}

static void add_sighting(commpath_tally_t *tally, int lane, commpath_sighting_t sighting)
{
    sighting.flow.lane = lane;
    if (tally->per_host) {
        sighting.flow.local_port = sighting.flow.remote_port = -1;
    }
    if (lane >= 0 && !(tally->per_host && add_to_total(tally, &sighting))) {
        sighting.remote_address = commpath_strdup(tally->pool, sighting.remote_address);
        COMMPATH_ADD(tally->pool, tally->traffic.sightings, sighting);
    }
}

void commpath_tally_add(commpath_tally_t *tally, const commpath_lane_t *lane,
                        commpath_sighting_t sighting)
{
    add_sighting(tally, intern_lane(tally, lane), sighting);
}

int commpath_tally_outsider(commpath_tally_t *tally, const commpath_outsider_t *outsider)
{
    return COMMPATH_INTERN(tally->pool, &tally->outsiders, &commpath_outsider_type,
                           tally->traffic.outsiders, outsider);
}

void commpath_add_names(commpath_pool_t *pool, commpath_strings_t *names, commpath_strings_t more)
{
    COMMPATH_EACH (name, more) {
        if (commpath_strings_find(*names, *name) < 0) {
            commpath_strings_add_once(pool, names, commpath_strdup(pool, *name));
        }
    }
}

bool commpath_traffic_is_sound(const commpath_traffic_t *traffic)
{
    COMMPATH_EACH (sighting, traffic->sightings) {
        if (sighting->flow.lane < 0 || sighting->flow.lane >= traffic->lanes.count
            || sighting->outsider >= traffic->outsiders.count) {
            return false;
        }
    }
    return true;
}

void commpath_tally_merge(commpath_tally_t *tally, const commpath_traffic_t *traffic)
{
    int *lanes = commpath_alloc(tally->pool, (size_t) traffic->lanes.count, sizeof(int));

    if (NULL == lanes) {
        return;
    }
    for (int i = 0; i < traffic->lanes.count; i++) {
        lanes[i] = intern_lane(tally, &traffic->lanes.items[i]);
    }
    COMMPATH_EACH (sighting, traffic->sightings) {
        commpath_sighting_t copy = *sighting;
        if (copy.outsider >= 0) {
            copy.outsider = commpath_tally_outsider(tally,
                                                    &traffic->outsiders.items[copy.outsider]);
        }
        add_sighting(tally, lanes[copy.flow.lane], copy);
    }
    commpath_add_names(tally->pool, &tally->traffic.bypass, traffic->bypass);
    commpath_set_append(tally->pool, &tally->traffic.uncounted, traffic->uncounted);
    commpath_set_tidy(&tally->traffic.uncounted);
}
