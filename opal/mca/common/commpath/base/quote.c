#include "opal/mca/common/commpath/base/quote.h"

#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/=@%^"

const char *commpath_shell_word(commpath_pool_t *pool, const char *text)
{
    commpath_buffer_t word = {0};

    if ('\0' != *text && '=' != *text && '\0' == text[strspn(text, PLAIN)]) {
        return text;
    }
    commpath_append(pool, &word, "'");
    for (; '\0' != *text; text++) {
        commpath_append(pool, &word, '\'' == *text ? "'\\'%c" : "%c", *text);
    }
    commpath_append(pool, &word, "'");
    return commpath_buffer_text(&word);
}
