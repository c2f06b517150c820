/* Reads this process's memory through pointers that may be anything, without faulting. */
#ifndef COMMPATH_PEEK_H
#define COMMPATH_PEEK_H

#include "opal/mca/common/commpath/base/pool.h"

bool commpath_peek(const void *address, void *copy, size_t size);

/* The text there, if it is a short, printable string; otherwise NULL. */
const char *commpath_peek_text(commpath_pool_t *pool, const void *address);

#endif
