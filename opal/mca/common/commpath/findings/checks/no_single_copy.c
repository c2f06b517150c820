/* Shared memory that must copy large messages twice. */
#include "opal/mca/common/commpath/findings/components.h"

#define CAUSE                                                                              \
    "Containers need CAP_SYS_PTRACE and one user namespace for all ranks; elsewhere, see " \
    "kernel.yama.ptrace_scope."

static void check_group(commpath_case_t *c, const commpath_group_t *group,
                        const commpath_lane_t *lane)
{
    const commpath_profile_t *profile = &c->report->profiles.items[group->profile];
    bool old = commpath_major_version(profile) < 5;
    const char *name = old ? "btl_vader_single_copy_mechanism" : "smsc";
    const char *asked = commpath_setting_value(profile, name);
    bool lacks = commpath_same(lane->single_copy, "none")
                 || commpath_same(lane->single_copy, "emulated");

    if (c->report->hosts.items[group->host].cma_refused > 0
        && commpath_same(lane->single_copy, "cma")) {
        commpath_remedy_t *remedy = commpath_find(
            c, COMMPATH_WARNING, group->host,
            "the kernel refuses to let ranks read each other's memory (CMA), which Open MPI will "
            "try for every large message, with an error each time. " CAUSE);
        commpath_change(c->pool, &remedy->changes, name, old ? "none" : "^cma");
    } else if (lacks && (NULL == asked || commpath_same(asked, "cma"))) {
        commpath_find(c, COMMPATH_NOTE, group->host,
                      "shared memory copies large messages twice, as ranks may not read each "
                      "other's memory (CMA). " CAUSE);
    }
}

void commpath_check_no_single_copy(commpath_case_t *c)
{
    COMMPATH_EACH (link, c->links) {
        for (int i = 0; COMMPATH_SAME_HOST == link->scope && i < link->section->from.count; i++) {
            check_group(c, &c->report->groups.items[link->section->from.items[i]], link->lane);
        }
    }
}
