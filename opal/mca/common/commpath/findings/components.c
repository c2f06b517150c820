#include "opal/mca/common/commpath/findings/components.h"

#include <stdlib.h>

static const commpath_loser_t *find_loser(const commpath_profile_t *profile, const char *framework,
                                          const char *name)
{
    COMMPATH_EACH (loser, profile->losers) {
        if (commpath_same(loser->framework, framework) && commpath_same(loser->name, name)) {
            return loser;
        }
    }
    return NULL;
}

bool commpath_is_installed(const commpath_profile_t *profile, const char *framework,
                           const char *name)
{
    return commpath_same(profile->pml, name) || NULL != find_loser(profile, framework, name);
}

bool commpath_lacks_mtls(const commpath_profile_t *profile, commpath_strings_t names)
{
    const commpath_loser_t *cm = find_loser(profile, "pml", "cm");
    bool lacks = NULL == cm
                 || COMMPATH_DECLINED == cm->reason; /* otherwise the MTLs were not looked for */

    COMMPATH_EACH (name, names) {
        lacks &= !commpath_is_installed(profile, "mtl", *name);
    }
    return lacks;
}

int commpath_major_version(const commpath_profile_t *profile)
{
    return (int) strtol(commpath_or(profile->version, ""), NULL, 10);
}

const char *commpath_shared_memory_btl(const commpath_profile_t *profile)
{
    return commpath_major_version(profile) < 5 ? "vader" : "sm";
}

/* From 5.0, vader is another name for sm. */
static commpath_strings_t without(commpath_pool_t *pool, commpath_strings_t names, const char *name)
{
    commpath_strings_t rest = {0};

    COMMPATH_EACH (other, names) {
        if (!commpath_same(*other, name)
            && !(commpath_same(name, "sm") && commpath_same(*other, "vader"))) {
            COMMPATH_ADD(pool, rest, *other);
        }
    }
    return rest;
}

void commpath_allow_btl(commpath_pool_t *pool, commpath_changes_t *changes,
                        const commpath_profile_t *profile, const char *name)
{
    const commpath_loser_t *loser = find_loser(profile, "btl", name);
    commpath_strings_t names = commpath_split(pool, commpath_setting_value(profile, "btl"), ",^");

    if (NULL != loser && COMMPATH_NOT_LISTED == loser->reason) {
        /* Everything that is missing at once, since the setting can be changed only once. */
        commpath_strings_add_once(pool, &names, name);
        commpath_strings_add_once(pool, &names, "self");
        if (!commpath_same(name, "self")
            && NULL != find_loser(profile, "btl", commpath_shared_memory_btl(profile))) {
            commpath_strings_add_once(pool, &names, commpath_shared_memory_btl(profile));
        }
        commpath_change(pool, changes, "btl", commpath_join(pool, names, ","));
    } else if (NULL != loser && COMMPATH_EXCLUDED == loser->reason) {
        /* An empty list cannot be given, and uct is not meant to run beside the others. */
        names = without(pool, names, name);
        commpath_change(
            pool, changes, "btl",
            commpath_phrase(pool, "^%s",
                            0 == names.count ? "uct" : commpath_join(pool, names, ",")));
    }
}

bool commpath_btl_list_names_network(commpath_pool_t *pool, const commpath_profile_t *profile)
{
    const char *list = commpath_setting_value(profile, "btl");
    commpath_strings_t names = commpath_split(pool, commpath_starts_with(list, "^") ? NULL : list,
                                              ",");

    COMMPATH_EACH (name, names) {
        if (!commpath_is_on_host_only(*name)) {
            return true;
        }
    }
    return false;
}

bool commpath_switch_to_ucx(commpath_pool_t *pool, commpath_changes_t *changes,
                            const commpath_profile_t *profile)
{
    if (!commpath_is_installed(profile, "pml", "ucx")) {
        return false;
    }
    if (!commpath_same(profile->pml, "ucx")) {
        commpath_change(pool, changes, "pml", "ucx");
        commpath_change(pool, changes, "pml_ucx_tls", "any");
        commpath_change(pool, changes, "pml_ucx_devices", "any");
    }
    if (commpath_btl_list_names_network(pool, profile)) {
        commpath_change(pool, changes, "btl", "^uct,openib,ofi");
    }
    return true;
}

void commpath_keep_all_rails(commpath_pool_t *pool, commpath_changes_t *changes,
                             const commpath_profile_t *profile)
{
    /* With several links on one interface, use_all_rdma can hang; without puts, it is not needed.
     */
    COMMPATH_EACH (module, profile->modules) {
        if (module->link > 0) {
            commpath_change(pool, changes, "btl_tcp_flags",
                            "send,inplace,need-ack,need-csum,hetero-rdma");
            return;
        }
    }
    commpath_change(pool, changes, "pml_ob1_use_all_rdma", "1");
}
