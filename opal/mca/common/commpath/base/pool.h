/* Memory that is freed all at once, and the strings and lists that live in it. */
#ifndef COMMPATH_POOL_H
#define COMMPATH_POOL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COMMPATH_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#define COMMPATH_COUNT(array) ((int) (sizeof(array) / sizeof((array)[0])))
#define COMMPATH_MIN(a, b) ((a) < (b) ? (a) : (b))
#define COMMPATH_MAX(a, b) ((a) > (b) ? (a) : (b))

/*
 * A zeroed pool is empty and ready. Every call below returns NULL or false when memory runs out,
 * and sets `failed` for good. Code that can go on with a gap does so, and whoever owns the pool
 * tests `failed` once before using the result.
 */
typedef struct {
    struct commpath_block *blocks;
    bool failed;
} commpath_pool_t;

/* Frees everything and leaves the pool ready for use again. */
void commpath_pool_free(commpath_pool_t *pool);

/* Frees a pool of temporaries, handing any failure on to the pool whose work they served. */
void commpath_pool_end_scratch(commpath_pool_t *scratch, commpath_pool_t *owner);

/* Zeroed memory for `count` items. */
void *commpath_alloc(commpath_pool_t *pool, size_t count, size_t size);

/* Like realloc, for memory from this pool or NULL. */
void *commpath_resize(commpath_pool_t *pool, void *memory, size_t size);

/* A copy of NULL is NULL. */
char *commpath_strdup(commpath_pool_t *pool, const char *text);
char *commpath_strndup(commpath_pool_t *pool, const char *text, size_t length);
char *commpath_format(commpath_pool_t *pool, const char *format, ...) COMMPATH_PRINTF(2);
char *commpath_vformat(commpath_pool_t *pool, const char *format, va_list arguments);

/* A growing array. Zeroed, it is empty. Adding to it moves its items. */
#define COMMPATH_LIST(type) \
    struct {                \
        type *items;        \
        int count;          \
        int capacity;       \
    }

/* Any list, for code that is told the size of its items. */
typedef struct __attribute__((may_alias)) {
    void *items;
    int count;
    int capacity;
} commpath_list_t;

typedef COMMPATH_LIST(int) commpath_ints_t;
typedef COMMPATH_LIST(const char *) commpath_strings_t;

/* Adds `count` zeroed items and returns the first. */
void *commpath_list_extend(commpath_pool_t *pool, commpath_list_t *list, int count, size_t size);
bool commpath_list_add(commpath_pool_t *pool, commpath_list_t *list, const void *item, size_t size);

/* Adds a zeroed item and returns it. */
#define COMMPATH_PUSH(pool, list)                                                          \
    ((__typeof__((list).items)) commpath_list_extend(pool, (commpath_list_t *) &(list), 1, \
                                                     sizeof(*(list).items)))

/* Adds a value. */
#define COMMPATH_ADD(pool, list, value)                                                        \
    commpath_list_add(pool, (commpath_list_t *) &(list), (__typeof__(*(list).items)[]){value}, \
                      sizeof(*(list).items))

#define COMMPATH_EACH(item, list)                        \
    for (__typeof__(*(list).items) *item = (list).items; \
         NULL != item && item < (list).items + (list).count; item++)

void commpath_list_sort(commpath_list_t *list, size_t size,
                        int (*compare)(const void *, const void *));

#define COMMPATH_SORT(list, compare) \
    commpath_list_sort((commpath_list_t *) &(list), sizeof(*(list).items), compare)

#endif
