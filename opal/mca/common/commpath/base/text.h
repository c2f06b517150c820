/* Strings: building, comparing and splitting them, and making outside text safe to print. */
#ifndef COMMPATH_TEXT_H
#define COMMPATH_TEXT_H

#include "opal/mca/common/commpath/base/pool.h"

/* Bytes being built up. Text in it is always terminated. */
typedef COMMPATH_LIST(char) commpath_buffer_t;

void commpath_append_bytes(commpath_pool_t *pool, commpath_buffer_t *buffer, const void *bytes,
                           size_t size);
void commpath_append(commpath_pool_t *pool, commpath_buffer_t *buffer, const char *format, ...)
    COMMPATH_PRINTF(3);

/* The text so far; never NULL. */
const char *commpath_buffer_text(const commpath_buffer_t *buffer);

/* These take NULL, which equals only NULL, starts with nothing and sorts first. */
bool commpath_same(const char *a, const char *b);
bool commpath_starts_with(const char *text, const char *prefix);
int commpath_compare(const char *a, const char *b);

/* Whether it matches any of the shell patterns, which end with NULL. NULL matches none. */
bool commpath_matches(const char *const *patterns, const char *text);

static inline const char *commpath_or(const char *text, const char *otherwise)
{
    return NULL == text ? otherwise : text;
}

/* The pieces between separators, without surrounding white space. Empty ones are dropped. */
commpath_strings_t commpath_split(commpath_pool_t *pool, const char *text, const char *separators);

/* Never NULL. */
const char *commpath_join(commpath_pool_t *pool, commpath_strings_t strings, const char *separator);

/* The position of `text`, or -1. */
int commpath_strings_find(commpath_strings_t strings, const char *text);

/* Adds `text` itself, not a copy, unless it is NULL or already there. */
void commpath_strings_add_once(commpath_pool_t *pool, commpath_strings_t *strings,
                               const char *text);
void commpath_strings_sort(commpath_strings_t *strings);

/* A whole number from 0 to `most`, with nothing but white space around it; otherwise -1. */
int64_t commpath_parse_number(const char *text, int64_t most);

/*
 * The length of the character at `text` if it is valid UTF-8 that a terminal would only display.
 * 0 for a control character, a direction override, a stray byte or the end of the text.
 */
int commpath_printable_length(const char *text);

/* "12.0 GiB", written into `text`, which is returned. */
#define COMMPATH_NUMBER_SIZE 32
const char *commpath_format_bytes(char text[COMMPATH_NUMBER_SIZE], int64_t bytes);

/* Millionths as a decimal, "0.25", whatever the program's locale. */
const char *commpath_format_fraction(char text[COMMPATH_NUMBER_SIZE], int64_t millionths);

#endif
