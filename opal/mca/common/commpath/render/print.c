#include "opal/mca/common/commpath/render/print.h"

#include <string.h>

#include "opal/mca/common/commpath/render/save.h"

#define ESCAPE_WIDTH 4

static int print_part(FILE *out, const char *text, const char *end)
{
    int width = 0;

    while (text < end) {
        const char *start = text;
        for (int length; text < end && (length = commpath_printable_length(text)) > 0; width++) {
            text += length;
        }
        if (NULL != out) {
            fwrite(start, 1, (size_t) (text - start), out);
        }
        if (text < end) {
            if (NULL != out) {
                fprintf(out, "\\x%02x", (unsigned char) *text);
            }
            text++;
            width += ESCAPE_WIDTH;
        }
    }
    return width;
}

int commpath_print_inert(FILE *out, const char *text)
{
    return NULL == text ? 0 : print_part(out, text, text + strlen(text));
}

/* Up to the next space; or, in a list too long for any line, past the next comma. */
static const char *word_end(const char *text, int room)
{
    const char *end = text + strcspn(text, " ");
    const char *comma = memchr(text, ',', (size_t) (end - text));

    return end - text > room && NULL != comma ? comma + 1 : end;
}

void commpath_print_wrapped(FILE *out, const char *lead, int indent, const char *text)
{
    int column = commpath_print_inert(out, lead);

    if (column > 0 && column >= indent) {
        fputc('\n', out);
        column = 0;
    }
    fprintf(out, "%*s", indent - column, "");
    commpath_print_onward(out, indent, indent, text);
}

void commpath_print_onward(FILE *out, int column, int indent, const char *text)
{
    bool spaced = false;

    for (text = commpath_or(text, ""); '\0' != *text; text += strspn(text, " ")) {
        const char *end = word_end(text, COMMPATH_PAGE_WIDTH - indent);
        if (column > indent
            && column + spaced + print_part(NULL, text, end) > COMMPATH_PAGE_WIDTH) {
            fprintf(out, "\n%*s", indent, "");
            column = indent;
        } else if (spaced) {
            fputc(' ', out);
            column++;
        }
        column += print_part(out, text, end);
        text = end;
        spaced = ' ' == *text;
    }
    fputc('\n', out);
}

void commpath_complain(const char *format, ...)
{
    char message[1024];
    char inert[sizeof(message) * ESCAPE_WIDTH] = "out of memory";
    FILE *buffer = fmemopen(inert, sizeof(inert), "w");
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    if (NULL != buffer) {
        commpath_print_inert(buffer, message);
        fclose(buffer);
    }
    commpath_tell("commpath: %s\n", inert);
}
