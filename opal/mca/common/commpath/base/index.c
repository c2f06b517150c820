#include "opal/mca/common/commpath/base/index.h"

#include <string.h>

#include "opal/mca/common/commpath/base/text.h"

/* FNV-1a. */
uint64_t commpath_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *) bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* The slot that holds the key, or the free one where it belongs. */
static int *slot_of(const commpath_index_t *index, commpath_key_t key)
{
    for (size_t at = (size_t) (key.hash ^ key.hash >> 32);; at++) {
        int *slot = &index->slots[at & index->mask];
        if (0 == *slot) {
            return slot;
        }
        const commpath_key_t *held = &index->keys.items[*slot - 1];
        if (held->hash == key.hash && held->size == key.size
            && (0 == key.size || 0 == memcmp(held->bytes, key.bytes, key.size))) {
            return slot;
        }
    }
}

static commpath_key_t make_key(const void *bytes, size_t size)
{
    return (commpath_key_t){bytes, size, commpath_hash(COMMPATH_HASH_START, bytes, size)};
}

static bool grow(commpath_pool_t *pool, commpath_index_t *index)
{
    size_t count = COMMPATH_MAX(16, (index->mask + 1) * 2);
    int *slots = commpath_resize(pool, index->slots, count * sizeof(int));

    if (NULL == slots) {
        return false;
    }
    index->slots = memset(slots, 0, count * sizeof(int));
    index->mask = count - 1;
    for (int i = 0; i < index->keys.count; i++) {
        *slot_of(index, index->keys.items[i]) = i + 1;
    }
    return true;
}

int commpath_index_find(const commpath_index_t *index, const void *key, size_t size)
{
    return NULL == index->slots ? -1 : *slot_of(index, make_key(key, size)) - 1;
}

int commpath_index_add(commpath_pool_t *pool, commpath_index_t *index, const void *key, size_t size)
{
    if ((size_t) index->keys.count * 2 >= index->mask && !grow(pool, index)) {
        return -1;
    }
    commpath_key_t entry = make_key(key, size);
    int *slot = slot_of(index, entry);
    if (0 == *slot) {
        void *copy = commpath_alloc(pool, size, 1);
        if (NULL == copy) {
            return -1;
        }
        entry.bytes = 0 == size ? copy : memcpy(copy, key, size);
        if (!COMMPATH_ADD(pool, index->keys, entry)) {
            return -1;
        }
        *slot = index->keys.count;
    }
    return *slot - 1;
}

int commpath_index_find_text(const commpath_index_t *index, const char *key)
{
    key = commpath_or(key, "");
    return commpath_index_find(index, key, strlen(key));
}

int commpath_index_add_text(commpath_pool_t *pool, commpath_index_t *index, const char *key)
{
    key = commpath_or(key, "");
    return commpath_index_add(pool, index, key, strlen(key));
}

void *commpath_index_item(commpath_pool_t *pool, commpath_index_t *index, const void *key,
                          size_t key_size, commpath_list_t *list, size_t item_size)
{
    int number = commpath_index_add(pool, index, key, key_size);

    if (number < 0
        || (number >= list->count
            && NULL == commpath_list_extend(pool, list, number + 1 - list->count, item_size))) {
        return NULL;
    }
    return (char *) list->items + (size_t) number * item_size;
}
