/* The kernel's own counts of what each device has sent, for the whole host. */
#ifndef COMMPATH_USAGE_H
#define COMMPATH_USAGE_H

#include "opal/mca/common/commpath/model/report.h"

commpath_usages_t commpath_usage_read(commpath_pool_t *pool, const commpath_kind_t *kind);

/* What was sent after `before` was read. */
commpath_usages_t commpath_usage_since(commpath_pool_t *pool, commpath_usages_t before);

#endif
