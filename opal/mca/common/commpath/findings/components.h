/* Changes that bring another PML or BTL into use. */
#ifndef COMMPATH_FINDINGS_COMPONENTS_H
#define COMMPATH_FINDINGS_COMPONENTS_H

#include "opal/mca/common/commpath/findings/check.h"

/* Whether the component is installed, whether or not it won. */
bool commpath_is_installed(const commpath_profile_t *profile, const char *framework,
                           const char *name);

/* For a rank that does not use pml cm: whether none of these MTLs is installed. */
bool commpath_lacks_mtls(const commpath_profile_t *profile, commpath_strings_t names);

int commpath_major_version(const commpath_profile_t *profile);

/* If the btl setting keeps `name` out, lets it in. */
void commpath_allow_btl(commpath_pool_t *pool, commpath_changes_t *changes,
                        const commpath_profile_t *profile, const char *name);

/* "vader" or "sm". */
const char *commpath_shared_memory_btl(const commpath_profile_t *profile);

/* Whether the btl setting is a list that asks for a network. */
bool commpath_btl_list_names_network(commpath_pool_t *pool, const commpath_profile_t *profile);

/* Once latencies differ, ob1 would put large messages on the quickest link alone. */
void commpath_keep_all_rails(commpath_pool_t *pool, commpath_changes_t *changes,
                             const commpath_profile_t *profile);

/* Selects pml ucx on whatever hardware there is. False if it is not installed. */
bool commpath_switch_to_ucx(commpath_pool_t *pool, commpath_changes_t *changes,
                            const commpath_profile_t *profile);

#endif
