/* Ranks that send through another NUMA node's device, while their own node's stands idle. */
#include "opal/mca/common/commpath/findings/check.h"
#include <string.h>

static bool is_stand_in(const commpath_nic_t *near, const commpath_nic_t *far)
{
    return commpath_same(near->device->type, far->device->type)
           && commpath_same(near->device->state, "up") && near->device->speed >= far->device->speed
           && !near->shares_address;
}

typedef struct {
    const commpath_nic_t *far;
    const commpath_nic_t *near;
} detour_t;

/* Using every device is no mistake, so there is a detour only if no near one is used. */
static detour_t detour_from(const commpath_case_t *c, const commpath_group_t *group,
                            commpath_set_t nodes)
{
    const commpath_profile_t *profile = &c->report->profiles.items[group->profile];
    detour_t detour = {0};

    COMMPATH_EACH (far, c->nics[group->host]) {
        if (!far->carries || !commpath_opened_device(profile, far->device->name)) {
            continue;
        }
        if (far->device->numa < 0 || commpath_set_has(nodes, far->device->numa)) {
            return (detour_t){0};
        }
        COMMPATH_EACH (near, c->nics[group->host]) {
            if (NULL == detour.far && commpath_set_has(nodes, near->device->numa)
                && is_stand_in(near, far)) {
                detour = (detour_t){far, near};
            }
        }
    }
    return detour;
}

/* Parsing is the cost here, and alike hosts bind alike. */
typedef struct {
    commpath_index_t index;
    COMMPATH_LIST(commpath_set_t) nodes;
} bindings_t;

static commpath_set_t nodes_of(commpath_case_t *c, bindings_t *bindings,
                               const commpath_kind_t *kind, const char *cpus)
{
    uint64_t key[] = {(uintptr_t) kind, commpath_hash(COMMPATH_HASH_START, cpus, strlen(cpus))};
    int known = bindings->nodes.count;
    commpath_set_t *nodes = COMMPATH_ITEM_FOR(c->pool, &bindings->index, key, sizeof(key),
                                              bindings->nodes);

    if (NULL != nodes && bindings->nodes.count > known) {
        *nodes = commpath_numa_nodes(c->pool, kind, cpus);
    }
    return NULL == nodes ? (commpath_set_t){0} : *nodes;
}

/* Returns how many of its ranks take a detour. */
static int check_group(commpath_case_t *c, bindings_t *bindings, const commpath_group_t *group,
                       commpath_strings_t *nearer)
{
    const commpath_kind_t *kind = &c->report->kinds.items[c->report->hosts.items[group->host].kind];
    const commpath_nic_t *reported = NULL;
    int count = 0;

    for (int i = 0; kind->numa_cpus.count > 1 && i < group->cpus.count; i++) {
        detour_t detour = detour_from(
            c, group, nodes_of(c, bindings, kind, commpath_or(group->cpus.items[i], "")));
        count += NULL != detour.far;
        if (NULL != detour.far && detour.near != reported) {
            commpath_find(c, COMMPATH_WARNING, group->host,
                          "ranks bound to NUMA node %d send by %s on node %d, although %s is as "
                          "fast and on their own node. Every byte crosses between the sockets.",
                          detour.near->device->numa, detour.far->device->name,
                          detour.far->device->numa, detour.near->device->name);
            commpath_strings_add_once(c->pool, nearer, detour.near->device->name);
            reported = detour.near;
        }
    }
    return count;
}

/* If all ranks are far they move to the near devices; if some are, those are added. */
void commpath_check_far_device(commpath_case_t *c)
{
    int first = c->drafts.count;
    bindings_t bindings = {0};
    commpath_strings_t wanted = {0};
    int far = 0;

    COMMPATH_EACH (group, c->report->groups) {
        far += check_group(c, &bindings, group, &wanted);
    }
    for (int host = 0; far > 0 && far < c->report->job.size && host < c->report->hosts.count;
         host++) {
        COMMPATH_EACH (nic, c->nics[host]) {
            commpath_strings_add_once(c->pool, &wanted, nic->carries ? nic->device->name : NULL);
        }
    }
    /* Under ob1 only btl/tcp's devices can be chosen by a setting that we know. */
    const commpath_nic_t *example = 0 == wanted.count ? NULL : commpath_nic(c, 0, wanted.items[0]);
    bool can_choose = NULL != example
                      && (commpath_same(c->report->profiles.items[0].pml, "ucx")
                          || !commpath_is_rdma_port(example->device));
    for (int i = first; can_choose && i < c->drafts.count; i++) {
        c->drafts.items[i].remedy.prefer = commpath_join(c->pool, wanted, ",");
    }
}
