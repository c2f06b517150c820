/* Open MPI unloads the components that lose, so they are found among those that are installed. */
#include "ompi/mca/hook/commpath/compat/declarations.h"
#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/mtl/base/base.h"
#include "ompi/mca/pml/base/base.h"
#include "opal/mca/base/mca_base_component_repository.h"
#include "opal/mca/btl/base/base.h"
#include "opal/mca/common/commpath/model/medium.h"

/* Whether the component would never have served this rank, whatever the settings. */
static bool is_no_rival(commpath_pool_t *pool, const char *name, commpath_strings_t installed)
{
    bool wraps_a_pml = commpath_same(name, "v") || commpath_same(name, "monitoring")
                       || commpath_same(name, "crcpw");
    bool is_stub = commpath_same(name, "sm") && commpath_strings_find(installed, "vader") >= 0;

    return wraps_a_pml || is_stub
           || (commpath_is_on_host_only(name) && !commpath_same(name, "self")
               && 1 == commpath_host_ranks(pool).count);
}

static commpath_strings_t installed(commpath_pool_t *pool, mca_base_framework_t *framework)
{
    commpath_strings_t names = {0};
    mca_base_component_repository_item_t *item;
    opal_list_t *files = NULL;

    for (int i = 0; NULL != framework->framework_static_components
                    && NULL != framework->framework_static_components[i];
         i++) {
        commpath_strings_add_once(
            pool, &names,
            COMMPATH_BUILT_IN(framework->framework_static_components[i])->mca_component_name);
    }
    if (OPAL_SUCCESS == mca_base_component_repository_get_components(framework, &files)
        && NULL != files) {
        OPAL_LIST_FOREACH (item, files, mca_base_component_repository_item_t) {
            commpath_strings_add_once(pool, &names, item->ri_name);
        }
    }
    commpath_strings_sort(&names);
    return names;
}

/* Why the framework's own setting keeps the component out, or -1 if it does not. */
static int barred(commpath_pool_t *pool, const commpath_setting_t *setting, const char *name)
{
    const char *list = NULL == setting ? NULL : setting->value;
    commpath_strings_t names = commpath_split(pool, list, ",^");
    bool listed = commpath_strings_find(names, name) >= 0
                  || (commpath_same(name, "sm") && commpath_strings_find(names, "vader") >= 0);

    if (commpath_starts_with(list, "^")) {
        return listed ? COMMPATH_EXCLUDED : -1;
    }
    return listed || 0 == names.count ? -1 : COMMPATH_NOT_LISTED;
}

/* Open MPI forgets what each component bid, so only its terms can be given. */
static void explain_defeat(commpath_loser_t *loser)
{
    bool is_pml = commpath_same(loser->framework, "pml");

    loser->reason = is_pml && commpath_same(loser->name, "ob1") ? COMMPATH_OUTRANKED
                                                                : COMMPATH_DECLINED;
    if (is_pml && commpath_same(loser->name, "ucx")) {
        loser->detail = "it runs only on a transport listed in pml_ucx_tls, and outranks ob1 only "
                        "on a device listed in pml_ucx_devices";
    } else if (is_pml && commpath_same(loser->name, "cm")) {
        loser->detail = "no MTL found its hardware, or the best one's priority was too low";
    } else if (commpath_same(loser->framework, "mtl")) {
        loser->detail = "it found no hardware of its own, or its priority was too low";
    }
}

/* Unless the framework `competed`, only what a setting keeps out is worth a mention. */
static void add_losers(commpath_pool_t *pool, commpath_profile_t *profile,
                       mca_base_framework_t *framework, commpath_strings_t winners, bool competed)
{
    const commpath_setting_t *setting = commpath_setting_find(profile, framework->framework_name);
    commpath_strings_t names = installed(pool, framework);

    COMMPATH_EACH (name, names) {
        int reason = barred(pool, setting, *name);
        commpath_loser_t loser = {framework->framework_name, *name, reason, NULL};
        if (reason < 0) {
            explain_defeat(&loser);
        }
        if (commpath_strings_find(winners, *name) < 0 && !is_no_rival(pool, *name, names)
            && (competed || COMMPATH_EXCLUDED == reason)) {
            COMMPATH_ADD(pool, profile->losers, loser);
        }
    }
}

/* Whether the user named an MTL, and pml/cm was free to try it. */
static bool asked_for_mtl(commpath_pool_t *pool, const commpath_profile_t *profile)
{
    const commpath_setting_t *mtl = commpath_setting_find(profile, "mtl");

    return NULL != mtl && !commpath_starts_with(mtl->value, "^")
           && barred(pool, commpath_setting_find(profile, "pml"), "cm") < 0;
}

void commpath_describe_losers(commpath_pool_t *pool, commpath_profile_t *profile)
{
    commpath_strings_t btls = {0};

    add_losers(pool, profile, &ompi_pml_base_framework, (commpath_strings_t){&profile->pml, 1, 0},
               true);
    add_losers(pool, profile, &ompi_mtl_base_framework, (commpath_strings_t){&profile->mtl, 1, 0},
               NULL != profile->mtl || asked_for_mtl(pool, profile));
    COMMPATH_EACH (module, profile->modules) {
        commpath_strings_add_once(pool, &btls, module->transport);
    }
    if (commpath_same(profile->pml, "ob1")) {
        add_losers(pool, profile, &opal_btl_base_framework, btls, true);
    }
}
