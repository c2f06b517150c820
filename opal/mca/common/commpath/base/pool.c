#include "opal/mca/common/commpath/base/pool.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Precedes each allocation. */
struct commpath_block {
    struct commpath_block *next;
    struct commpath_block *previous;
};

static void *fail(commpath_pool_t *pool)
{
    pool->failed = true;
    return NULL;
}

void commpath_pool_free(commpath_pool_t *pool)
{
    while (NULL != pool->blocks) {
        struct commpath_block *block = pool->blocks;
        pool->blocks = block->next;
        free(block);
    }
    pool->failed = false;
}

void commpath_pool_end_scratch(commpath_pool_t *scratch, commpath_pool_t *owner)
{
    owner->failed |= scratch->failed;
    commpath_pool_free(scratch);
}

void *commpath_resize(commpath_pool_t *pool, void *memory, size_t size)
{
    struct commpath_block *old = NULL == memory ? NULL : (struct commpath_block *) memory - 1;
    struct commpath_block links = NULL == old ? (struct commpath_block){pool->blocks, NULL} : *old;
    struct commpath_block *block = size > SIZE_MAX / 2 ? NULL : realloc(old, sizeof(links) + size);

    if (NULL == block) {
        return fail(pool);
    }
    *block = links;
    *(NULL == links.previous ? &pool->blocks : &links.previous->next) = block;
    if (NULL != links.next) {
        links.next->previous = block;
    }
    return block + 1;
}

void *commpath_alloc(commpath_pool_t *pool, size_t count, size_t size)
{
    size_t total;

    if (__builtin_mul_overflow(count, size, &total)) {
        return fail(pool);
    }
    void *memory = commpath_resize(pool, NULL, total);
    return NULL == memory ? NULL : memset(memory, 0, total);
}

char *commpath_strndup(commpath_pool_t *pool, const char *text, size_t length)
{
    char *copy = commpath_alloc(pool, length + 1, 1);
    return NULL == copy ? NULL : memcpy(copy, text, strnlen(text, length));
}

char *commpath_strdup(commpath_pool_t *pool, const char *text)
{
    return NULL == text ? NULL : commpath_strndup(pool, text, strlen(text));
}

char *commpath_vformat(commpath_pool_t *pool, const char *format, va_list arguments)
{
    char *text;

    if (vasprintf(&text, format, arguments) < 0) {
        return fail(pool);
    }
    char *copy = commpath_strdup(pool, text);
    free(text);
    return copy;
}

char *commpath_format(commpath_pool_t *pool, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = commpath_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}

void *commpath_list_extend(commpath_pool_t *pool, commpath_list_t *list, int count, size_t size)
{
    if (count < 0 || count > INT_MAX / 2 - list->count) {
        return fail(pool);
    }
    int needed = list->count + count;
    if (needed > list->capacity || NULL == list->items) {
        int capacity = COMMPATH_MAX(needed, list->capacity + list->capacity / 2 + 1);
        void *items = commpath_resize(pool, list->items, (size_t) capacity * size);
        if (NULL == items) {
            return NULL;
        }
        list->items = items;
        list->capacity = capacity;
    }
    char *added = (char *) list->items + (size_t) list->count * size;
    list->count = needed;
    return memset(added, 0, (size_t) count * size);
}

bool commpath_list_add(commpath_pool_t *pool, commpath_list_t *list, const void *item, size_t size)
{
    void *added = commpath_list_extend(pool, list, 1, size);

    if (NULL != added) {
        memcpy(added, item, size);
    }
    return NULL != added;
}

void commpath_list_sort(commpath_list_t *list, size_t size,
                        int (*compare)(const void *, const void *))
{
    if (list->count > 1) {
        qsort(list->items, (size_t) list->count, size, compare);
    }
}
