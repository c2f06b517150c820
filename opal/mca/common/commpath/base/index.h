/* Numbers distinct keys 0, 1, 2... in the order in which they are first seen. */
#ifndef COMMPATH_INDEX_H
#define COMMPATH_INDEX_H

#include "opal/mca/common/commpath/base/pool.h"

typedef struct {
    const void *bytes;
    size_t size;
    uint64_t hash;
} commpath_key_t;

/* Zeroed, it is empty. */
typedef struct {
    COMMPATH_LIST(commpath_key_t) keys;
    int *slots; /* a key's number plus one */
    size_t mask;
} commpath_index_t;

#define COMMPATH_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t commpath_hash(uint64_t hash, const void *bytes, size_t size);

/* The key's number, or -1 if it has none. */
int commpath_index_find(const commpath_index_t *index, const void *key, size_t size);

/* The key's number, new if need be. The key is copied. -1 if memory ran out. */
int commpath_index_add(commpath_pool_t *pool, commpath_index_t *index, const void *key,
                       size_t size);

/* The same for text. NULL counts as "". */
int commpath_index_find_text(const commpath_index_t *index, const char *key);
int commpath_index_add_text(commpath_pool_t *pool, commpath_index_t *index, const char *key);

/*
 * The item of `list` that belongs to `key`; a zeroed one is added for a new key. The index must
 * serve this list alone. NULL if memory ran out.
 */
void *commpath_index_item(commpath_pool_t *pool, commpath_index_t *index, const void *key,
                          size_t key_size, commpath_list_t *list, size_t item_size);

#define COMMPATH_ITEM_FOR(pool, index, key, size, list) \
    ((__typeof__((list).items)) commpath_index_item(    \
        pool, index, key, size, (commpath_list_t *) &(list), sizeof(*(list).items)))

#endif
