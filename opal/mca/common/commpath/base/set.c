#include "opal/mca/common/commpath/base/set.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static int ascending(const void *a, const void *b)
{
    return (*(const int *) a > *(const int *) b) - (*(const int *) a < *(const int *) b);
}

void commpath_set_tidy(commpath_set_t *set)
{
    int kept = 1;

    while (kept < set->count && set->items[kept - 1] < set->items[kept]) {
        kept++;
    }
    if (kept >= set->count) {
        return;
    }
    COMMPATH_SORT(*set, ascending);
    kept = 1;
    for (int i = 1; i < set->count; i++) {
        if (set->items[i] != set->items[kept - 1]) {
            set->items[kept++] = set->items[i];
        }
    }
    set->count = kept;
}

void commpath_set_append(commpath_pool_t *pool, commpath_set_t *set, commpath_set_t more)
{
    int *end = commpath_list_extend(pool, (commpath_list_t *) set, more.count, sizeof(int));

    if (NULL != end && more.count > 0) {
        memcpy(end, more.items, (size_t) more.count * sizeof(int));
    }
}

commpath_set_t commpath_set_union(commpath_pool_t *pool, commpath_set_t a, commpath_set_t b)
{
    commpath_set_t both = {0};

    commpath_set_append(pool, &both, a);
    commpath_set_append(pool, &both, b);
    commpath_set_tidy(&both);
    return both;
}

commpath_set_t commpath_set_common(commpath_pool_t *pool, commpath_set_t a, commpath_set_t b)
{
    commpath_set_t shorter = a.count < b.count ? a : b;
    commpath_set_t both = {0};

    COMMPATH_EACH (member, shorter) {
        if (commpath_set_has(a.count < b.count ? b : a, *member)) {
            COMMPATH_ADD(pool, both, *member);
        }
    }
    return both;
}

int commpath_set_find(commpath_set_t set, int member)
{
    const int *found = 0 == set.count ? NULL
                                      : bsearch(&member, set.items, (size_t) set.count, sizeof(int),
                                                ascending);
    return NULL == found ? -1 : (int) (found - set.items);
}

bool commpath_set_equal(commpath_set_t a, commpath_set_t b)
{
    return a.count == b.count
           && (0 == a.count || 0 == memcmp(a.items, b.items, (size_t) a.count * sizeof(int)));
}

/* How many members from `first` on are written as one range. A step pays from four up. */
static int run_length(commpath_set_t set, int first)
{
    const int *run = set.items + first;
    int left = set.count - first;
    int length = COMMPATH_MIN(left, 2);

    while (length < left && run[length] - run[length - 1] == run[1] - run[0]) {
        length++;
    }
    return length >= 4 || (length > 1 && run[1] == run[0] + 1) ? length : 1;
}

const char *commpath_set_format(commpath_pool_t *pool, commpath_set_t set)
{
    commpath_buffer_t text = {0};

    for (int i = 0, length; i < set.count; i += length) {
        const int *run = set.items + i;
        length = run_length(set, i);
        commpath_append(pool, &text, "%s%d", 0 == i ? "" : ",", run[0]);
        if (length > 1) {
            commpath_append(pool, &text, "-%d", run[length - 1]);
        }
        if (length > 1 && run[1] != run[0] + 1) {
            commpath_append(pool, &text, ":%d", run[1] - run[0]);
        }
    }
    return commpath_buffer_text(&text);
}

/* The number after `mark`, moving on past it. `otherwise` without the mark, -1 if malformed. */
static long take_number(const char **text, const char *mark, long otherwise)
{
    char *end;

    if (!commpath_starts_with(*text, mark)) {
        return otherwise;
    }
    *text += strlen(mark);
    long number = strtol(*text, &end, 10);
    bool valid = end != *text && number < INT_MAX;
    *text = end + strspn(end, " ");
    return valid ? number : -1;
}

bool commpath_set_parse(commpath_pool_t *pool, const char *text, int *allowance,
                        commpath_set_t *set)
{
    *set = (commpath_set_t){0};
    for (const char *comma = ""; '\0' != *text; comma = ",") {
        long first = take_number(&text, comma, -1);
        long last = take_number(&text, "-", first);
        long step = take_number(&text, ":", 1);
        if (first < 0 || last < first || step < 1 || (last - first) / step >= *allowance) {
            return false;
        }
        int count = (int) ((last - first) / step + 1);
        int *added = commpath_list_extend(pool, (commpath_list_t *) set, count, sizeof(int));
        if (NULL == added) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            added[i] = (int) (first + i * step);
        }
        *allowance -= count;
    }
    commpath_set_tidy(set);
    return true;
}

/* A name cut around the last number before its first dot: node, 07, .example. */
typedef struct {
    const char *name;
    int prefix;
    int digits;
    int number;
} numbered_t;

static numbered_t cut_name(const char *name)
{
    int end = (int) strcspn(name, ".");

    while (end > 0 && NULL == strchr(DIGITS, name[end - 1])) {
        end--;
    }
    int start = end;
    while (start > 0 && end - start < 9 && NULL != strchr(DIGITS, name[start - 1])) {
        start--;
    }
    return (numbered_t){name, start, end - start, (int) strtol(name + start, NULL, 10)};
}

static const char *suffix(numbered_t name)
{
    return name.name + name.prefix + name.digits;
}

static bool same_family(numbered_t a, numbered_t b)
{
    return a.digits > 0 && b.digits > 0 && a.prefix == b.prefix
           && 0 == strncmp(a.name, b.name, (size_t) a.prefix) && 0 == strcmp(suffix(a), suffix(b));
}

/* Whether counting on from `a`, at its width, spells `b`. */
static bool follows(numbered_t a, numbered_t b)
{
    bool grew = b.digits == a.digits + 1 && '0' != b.name[b.prefix] && '0' != a.name[a.prefix];
    return same_family(a, b) && b.number == a.number + 1 && (a.digits == b.digits || grew);
}

/* Writes "01-04,07" for the names up to `end`. */
static void append_numbers(commpath_pool_t *pool, commpath_buffer_t *text, const char **names,
                           const char **end)
{
    for (const char *comma = ""; names < end; comma = ",") {
        numbered_t first = cut_name(*names++);
        numbered_t last = first;
        while (names < end && follows(last, cut_name(*names))) {
            last = cut_name(*names++);
        }
        commpath_append(pool, text, "%s%.*s", comma, first.digits, first.name + first.prefix);
        if (last.number != first.number) {
            commpath_append(pool, text, "-%.*s", last.digits, last.name + last.prefix);
        }
    }
}

const char *commpath_hostlist_format(commpath_pool_t *pool, commpath_strings_t names)
{
    commpath_buffer_t text = {0};
    commpath_strings_t sorted = {0};

    COMMPATH_EACH (name, names) {
        COMMPATH_ADD(pool, sorted, commpath_or(*name, "?"));
    }
    commpath_strings_sort(&sorted);
    for (int i = 0, end; i < sorted.count; i = end) {
        numbered_t first = cut_name(sorted.items[i]);
        for (end = i + 1; end < sorted.count && same_family(first, cut_name(sorted.items[end]));) {
            end++;
        }
        commpath_append(pool, &text, "%s", 0 == i ? "" : ",");
        if (end == i + 1) {
            commpath_append(pool, &text, "%s", first.name);
            continue;
        }
        commpath_append(pool, &text, "%.*s[", first.prefix, first.name);
        append_numbers(pool, &text, sorted.items + i, sorted.items + end);
        commpath_append(pool, &text, "]%s", suffix(first));
    }
    return commpath_buffer_text(&text);
}
