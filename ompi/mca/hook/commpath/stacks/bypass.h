/* The collective and one-sided components in use that choose their own network. */
#ifndef COMMPATH_BYPASS_H
#define COMMPATH_BYPASS_H

#include "opal/mca/common/commpath/base/text.h"

/* Notes each component that makes a window from now on. */
void commpath_bypass_watch(void);
void commpath_bypass_unwatch(void);

/* "coll ucc", "osc sm". */
commpath_strings_t commpath_bypass_list(commpath_pool_t *pool);

#endif
