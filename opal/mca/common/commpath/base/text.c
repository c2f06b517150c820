#include "opal/mca/common/commpath/base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

void commpath_append_bytes(commpath_pool_t *pool, commpath_buffer_t *buffer, const void *bytes,
                           size_t size)
{
    int count = size < INT_MAX ? (int) size + 1 : -1;
    char *end = commpath_list_extend(pool, (commpath_list_t *) buffer, count, 1);

    if (NULL != end) {
        memcpy(end, bytes, size);
        buffer->count--; /* the terminator stays, uncounted */
    }
}

void commpath_append(commpath_pool_t *pool, commpath_buffer_t *buffer, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        pool->failed = true;
        return;
    }
    commpath_append_bytes(pool, buffer, text, (size_t) length);
    free(text);
}

const char *commpath_buffer_text(const commpath_buffer_t *buffer)
{
    return 0 == buffer->count ? "" : buffer->items;
}

bool commpath_same(const char *a, const char *b)
{
    return a == b || (NULL != a && NULL != b && 0 == strcmp(a, b));
}

bool commpath_starts_with(const char *text, const char *prefix)
{
    return NULL != text && 0 == strncmp(text, prefix, strlen(prefix));
}

int commpath_compare(const char *a, const char *b)
{
    return NULL == a || NULL == b ? (NULL != a) - (NULL != b) : strverscmp(a, b);
}

bool commpath_matches(const char *const *patterns, const char *text)
{
    while (NULL != text && NULL != *patterns && 0 != fnmatch(*patterns, text, 0)) {
        patterns++;
    }
    return NULL != text && NULL != *patterns;
}

commpath_strings_t commpath_split(commpath_pool_t *pool, const char *text, const char *separators)
{
    commpath_strings_t pieces = {0};

    while (NULL != text && '\0' != *(text += strspn(text, BLANKS))) {
        size_t whole = strcspn(text, separators);
        size_t length = whole;
        while (length > 0 && NULL != strchr(BLANKS, text[length - 1])) {
            length--;
        }
        const char *piece = 0 == length ? NULL : commpath_strndup(pool, text, length);
        if (NULL != piece) {
            COMMPATH_ADD(pool, pieces, piece);
        }
        text += whole + ('\0' != text[whole]);
    }
    return pieces;
}

const char *commpath_join(commpath_pool_t *pool, commpath_strings_t strings, const char *separator)
{
    commpath_buffer_t joined = {0};

    for (int i = 0; i < strings.count; i++) {
        commpath_append(pool, &joined, "%s%s", 0 == i ? "" : separator,
                        commpath_or(strings.items[i], "?"));
    }
    return commpath_buffer_text(&joined);
}

int commpath_strings_find(commpath_strings_t strings, const char *text)
{
    for (int i = 0; i < strings.count; i++) {
        if (commpath_same(strings.items[i], text)) {
            return i;
        }
    }
    return -1;
}

void commpath_strings_add_once(commpath_pool_t *pool, commpath_strings_t *strings, const char *text)
{
    if (NULL != text && commpath_strings_find(*strings, text) < 0) {
        COMMPATH_ADD(pool, *strings, text);
    }
}

static int by_text(const void *a, const void *b)
{
    return commpath_compare(*(const char *const *) a, *(const char *const *) b);
}

void commpath_strings_sort(commpath_strings_t *strings)
{
    COMMPATH_SORT(*strings, by_text);
}

int64_t commpath_parse_number(const char *text, int64_t most)
{
    char *end;

    if (NULL == text) {
        return -1;
    }
    errno = 0;
    long long number = strtoll(text, &end, 10);
    bool whole = end != text && '\0' == end[strspn(end, BLANKS)];
    return whole && 0 == errno && number >= 0 && number <= most ? number : -1;
}

static bool is_printable(uint32_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;

    return !control && !reorders && !surrogate && code <= 0x10ffff;
}

/* mbrtowc would answer by the locale, which belongs to the program we run in. */
int commpath_printable_length(const char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *) text;

    if (bytes[0] < 0x80) {
        return is_printable(bytes[0]);
    }
    int length = __builtin_clz(~((uint32_t) bytes[0] << 24));
    if (length < 2 || length > 4) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if (0x80 != (bytes[i] & 0xc0)) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code >= smallest[length] && is_printable(code) ? length : 0;
}

const char *commpath_format_bytes(char text[COMMPATH_NUMBER_SIZE], int64_t bytes)
{
    double amount = (double) bytes / 1024;
    int unit = 0;

    if (bytes < 1024) {
        snprintf(text, COMMPATH_NUMBER_SIZE, "%" PRId64 " B", bytes);
        return text;
    }
    for (; amount >= 1023.95; unit++) {
        amount /= 1024;
    }
    int tenths = (int) (amount * 10 + 0.5);
    snprintf(text, COMMPATH_NUMBER_SIZE, "%d.%d %ciB", tenths / 10, tenths % 10, "KMGTPE"[unit]);
    return text;
}

const char *commpath_format_fraction(char text[COMMPATH_NUMBER_SIZE], int64_t millionths)
{
    int length = snprintf(text, COMMPATH_NUMBER_SIZE, "%" PRId64 ".%06d", millionths / 1000000,
                          (int) (millionths % 1000000));

    while ('0' == text[length - 1]) {
        length--;
    }
    text[length - ('.' == text[length - 1])] = '\0';
    return text;
}
