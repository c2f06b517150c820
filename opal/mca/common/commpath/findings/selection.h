/* Spells a choice of devices for the stack in use, so that it holds on every host. */
#ifndef COMMPATH_FINDINGS_SELECTION_H
#define COMMPATH_FINDINGS_SELECTION_H

#include "opal/mca/common/commpath/findings/check.h"

/* The settings by which a stack is told its devices. */
typedef struct {
    const char *pml;
    const char *provider; /* a pattern, under pml cm */
    const char *include;
    const char *exclude;
    bool ip_only;
    bool one_name;
} commpath_selector_t;

/* Ends with a NULL `pml`. */
extern const commpath_selector_t commpath_selectors[];

/* The one that the profile's ranks obey, or NULL. */
const commpath_selector_t *commpath_selector_of(const commpath_profile_t *profile);

/* The remedy's changes, with the setting that selects its devices if there is one that would work.
 */
commpath_changes_t commpath_remedy_changes(const commpath_case_t *c,
                                           const commpath_remedy_t *remedy);

#endif
