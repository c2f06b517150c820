/* Sets of ranks, hosts or groups, and the short texts that stand for them. */
#ifndef COMMPATH_SET_H
#define COMMPATH_SET_H

#include "opal/mca/common/commpath/base/text.h"

/* Ascending numbers from 0 up, each once. Add in any order, then tidy. */
typedef commpath_ints_t commpath_set_t;

void commpath_set_tidy(commpath_set_t *set);

/* Adds `more` at the end, without tidying. */
void commpath_set_append(commpath_pool_t *pool, commpath_set_t *set, commpath_set_t more);
commpath_set_t commpath_set_union(commpath_pool_t *pool, commpath_set_t a, commpath_set_t b);
commpath_set_t commpath_set_common(commpath_pool_t *pool, commpath_set_t a, commpath_set_t b);

/* The position of `member`, or -1. */
int commpath_set_find(commpath_set_t set, int member);

static inline bool commpath_set_has(commpath_set_t set, int member)
{
    return commpath_set_find(set, member) >= 0;
}

bool commpath_set_equal(commpath_set_t a, commpath_set_t b);

/* "0-3,8,10-40:2", where ":2" is a step. Never NULL. */
const char *commpath_set_format(commpath_pool_t *pool, commpath_set_t set);

/*
 * Reads that form. Each member is taken out of `*allowance`, so that a few bytes cannot ask for
 * gigabytes. False if the text is malformed or the allowance runs out.
 */
bool commpath_set_parse(commpath_pool_t *pool, const char *text, int *allowance,
                        commpath_set_t *set);

/* "login,node[01-04,07]". Never NULL. */
const char *commpath_hostlist_format(commpath_pool_t *pool, commpath_strings_t names);

#endif
