/* Text for a shell to read. */
#ifndef COMMPATH_QUOTE_H
#define COMMPATH_QUOTE_H

#include "opal/mca/common/commpath/base/text.h"

/* One word for sh, quoted only if it needs to be. Never NULL. */
const char *commpath_shell_word(commpath_pool_t *pool, const char *text);

#endif
