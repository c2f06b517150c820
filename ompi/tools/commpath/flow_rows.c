#include "ompi/tools/commpath/flow_rows.h"

#include <string.h>

#include "opal/mca/common/commpath/model/schema.h"

#define KEY "\"flows\""
#define MOST_DIGITS 18

static const char *after_space(const char *at)
{
    while (' ' == *at || '\n' == *at || '\r' == *at || '\t' == *at) {
        at++;
    }
    return at;
}

/* Takes the mark, and the space before it, if it comes next. */
static bool take(const char **at, char mark)
{
    const char *next = after_space(*at);

    *at = mark == *next ? next + 1 : *at;
    return mark == *next;
}

static const char *after_string(const char *at)
{
    for (at++; '\0' != *at && '"' != *at; at++) {
        at += '\\' == *at && '\0' != at[1];
    }
    return at + ('\0' != *at);
}

/* Just inside the array that the top object has under the key, or NULL. */
static const char *find_array(const char *at)
{
    for (int depth = 0; '\0' != *(at += strcspn(at, "\"[]{}"));) {
        if ('"' != *at) {
            depth += '[' == *at || '{' == *at ? 1 : -1;
            at++;
            continue;
        }
        bool is_key = 1 == depth && commpath_starts_with(at, KEY);
        at = after_string(at);
        if (is_key && take(&at, ':')) {
            return take(&at, '[') ? at : NULL;
        }
    }
    return NULL;
}

/* -2 unless it is null, a name that the field knows, or a number. */
static int64_t read_cell(const char **at, const commpath_field_t *field)
{
    const char *start = after_space(*at);
    int64_t number = 0;

    if (COMMPATH_ENUM == field->form) {
        for (int i = 0; '"' == *start && NULL != field->names[i]; i++) {
            size_t length = strlen(field->names[i]);
            if (0 == strncmp(start + 1, field->names[i], length) && '"' == start[length + 1]) {
                *at = start + length + 2;
                return i;
            }
        }
        return -2;
    }
    if ('n' == *start && commpath_starts_with(start, "null")) {
        *at = start + strlen("null");
        return -1;
    }
    for (*at = start; **at >= '0' && **at <= '9' && *at - start < MOST_DIGITS; ++*at) {
        number = number * 10 + (**at - '0');
    }
    return *at == start ? -2 : number;
}

static bool read_row(const char **at, commpath_flow_t *flow)
{
    for (int i = 0; NULL != flow && i < commpath_flow_type.count; i++) {
        const commpath_field_t *field = &commpath_flow_type.fields[i];
        if (!take(at, 0 == i ? '[' : ',')
            || !commpath_field_set_number(field, (char *) flow + field->offset,
                                          read_cell(at, field))) {
            return false;
        }
    }
    return NULL != flow && take(at, ']');
}

commpath_flows_t commpath_take_flow_rows(commpath_pool_t *pool, commpath_buffer_t *text)
{
    const char *first = find_array(commpath_buffer_text(text));
    const char *at = first;
    commpath_flows_t flows = {0};

    do {
        if (NULL == at || !read_row(&at, COMMPATH_PUSH(pool, flows))) {
            return (commpath_flows_t){0};
        }
    } while (take(&at, ','));
    if (']' != *after_space(at)) {
        return (commpath_flows_t){0};
    }
    /* The line breaks stay, so that an error further on is given its true line. */
    char *kept = text->items + (first - text->items);
    for (const char *line = first; NULL != (line = memchr(line, '\n', (size_t) (at - line)));
         line++) {
        *kept++ = '\n';
    }
    memmove(kept, at, (size_t) (text->items + text->count - at) + 1);
    text->count -= (int) (at - kept);
    return flows;
}
