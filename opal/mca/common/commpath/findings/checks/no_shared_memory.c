/* Ranks on one host that talk through the network stack. */
#include "opal/mca/common/commpath/findings/components.h"

static bool has_memory_lane(const commpath_report_t *report, const commpath_link_t *link)
{
    COMMPATH_EACH (total, link->section->totals) {
        if (COMMPATH_MEMORY
            == commpath_medium_of(report, link->from.items[0], &total->lane->module)) {
            return true;
        }
    }
    return false;
}

static void cure(commpath_pool_t *pool, commpath_changes_t *changes,
                 const commpath_profile_t *profile)
{
    const char *transports = commpath_setting_value(profile, "UCX_TLS");

    if (commpath_same(profile->pml, "ob1")) {
        commpath_allow_btl(pool, changes, profile, commpath_shared_memory_btl(profile));
    } else if (commpath_same(profile->pml, "ucx") && NULL != transports) {
        commpath_change(pool, changes, "UCX_TLS",
                        commpath_starts_with(transports, "^")
                            ? "all"
                            : commpath_format(pool, "%s,sm", transports));
    }
}

/* At init UCX has no lanes to show, but it cannot choose a transport that it never opened. */
static bool ucx_lacks_memory(const commpath_profile_t *profile, const commpath_link_t *link)
{
    bool lacks = commpath_same(profile->pml, "ucx") && COMMPATH_UNKNOWN == link->total->state
                 && profile->modules.count > 0;

    COMMPATH_EACH (module, profile->modules) {
        lacks &= !commpath_is_on_host_only(module->transport)
                 || commpath_same(module->transport, "self");
    }
    return lacks;
}

void commpath_check_no_shared_memory(commpath_case_t *c)
{
    COMMPATH_EACH (link, c->links) {
        const commpath_profile_t *profile = commpath_link_profile(c->report, link);
        bool by_ip = link->carries && commpath_medium_is_ip(link->medium)
                     && !has_memory_lane(c->report, link);
        if (COMMPATH_SAME_HOST != link->scope || !(by_ip || ucx_lacks_memory(profile, link))) {
            continue;
        }
        /* An MTL has one provider for every peer, so there this is no mistake in the settings. */
        bool by_design = commpath_same(profile->pml, "cm");
        commpath_remedy_t *remedy = commpath_find_on(
            c, by_design ? COMMPATH_NOTE : COMMPATH_WARNING, link->from,
            commpath_phrase(c->pool,
                            "ranks on the same host talk through the network stack, which is many "
                            "times slower than shared memory.%s",
                            by_design ? " This provider has none; pml ob1 and ucx do." : ""));
        cure(c->pool, &remedy->changes, profile);
    }
}
