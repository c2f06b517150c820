#include "opal/mca/common/commpath/render/json.h"

#include <string.h>

#include "opal/mca/common/commpath/model/schema.h"

/* Counts are most of a large report, and printf would take most of the time to write it. */
static const char *decimal(char text[COMMPATH_NUMBER_SIZE], int64_t number)
{
    char *digit = text + COMMPATH_NUMBER_SIZE - 1;

    *digit = '\0';
    do {
        *--digit = (char) ('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return digit;
}

const char *commpath_scalar_text(char text[COMMPATH_NUMBER_SIZE], const commpath_field_t *field,
                                 const void *value)
{
    if (!commpath_field_is_number(field)) {
        return *(const char *const *) value;
    }
    int64_t number = commpath_field_number(field, value);
    if (number < 0) {
        return NULL;
    }
    switch (field->form) {
    case COMMPATH_FLAG:
        return 0 == number ? "false" : "true";
    case COMMPATH_FRACTION:
        return commpath_format_fraction(text, number);
    case COMMPATH_ENUM:
        return field->names[number];
    default:
        return decimal(text, number);
    }
}

/* What is not printable UTF-8 becomes the text \xNN, as in a terminal; controls are kept. */
static void write_string(FILE *out, const char *text)
{
    putc_unlocked('"', out);
    for (int length; '\0' != *text; text += COMMPATH_MAX(length, 1)) {
        unsigned char byte = (unsigned char) *text;
        length = commpath_printable_length(text);
        /* Without '<', the text can stand inside a page's script element. */
        if (0 == length || '<' == byte) {
            length = 0;
            fprintf(out, byte < 0x80 ? "\\u%04x" : "\\\\x%02x", byte);
        } else if ('"' == byte || '\\' == byte) {
            putc_unlocked('\\', out);
        }
        for (int i = 0; i < length; i++) {
            putc_unlocked(text[i], out);
        }
    }
    putc_unlocked('"', out);
}

static void write_value(FILE *out, commpath_pool_t *pool, const commpath_field_t *field,
                        const void *value, bool tall);

static void write_fields(FILE *out, commpath_pool_t *pool, const commpath_type_t *type,
                         const void *record, bool named, bool tall)
{
    for (const commpath_field_t *field = type->fields; field < type->fields + type->count;
         field++) {
        if (field > type->fields) {
            fputs_unlocked(tall ? ",\n  " : named ? ", " : ",", out);
        }
        if (named && COMMPATH_INLINE != field->form) {
            write_string(out, field->name);
            fputs_unlocked(": ", out);
        }
        write_value(out, pool, field, (const char *) record + field->offset, tall);
    }
}

static void write_array(FILE *out, commpath_pool_t *pool, const commpath_field_t *item,
                        const commpath_list_t *list, bool tall)
{
    size_t size = commpath_field_size(item);

    putc_unlocked('[', out);
    for (int i = 0; i < list->count; i++) {
        fputs_unlocked(0 == i ? "" : ",", out);
        fputs_unlocked(tall ? "\n    " : "", out);
        write_value(out, pool, item, (const char *) list->items + (size_t) i * size, false);
    }
    fputs_unlocked(tall && list->count > 0 ? "\n  ]" : "]", out);
}

static void write_scalar(FILE *out, const commpath_field_t *field, const void *value)
{
    char buffer[COMMPATH_NUMBER_SIZE];
    const char *text = commpath_scalar_text(buffer, field, value);

    if (NULL != text && (COMMPATH_STRING == field->form || COMMPATH_ENUM == field->form)) {
        write_string(out, text);
    } else {
        fputs_unlocked(commpath_or(text, "null"), out);
    }
}

static void write_value(FILE *out, commpath_pool_t *pool, const commpath_field_t *field,
                        const void *value, bool tall)
{
    switch (field->form) {
    case COMMPATH_SET:
        write_string(out, commpath_set_format(pool, *(const commpath_set_t *) value));
        break;
    case COMMPATH_RECORD:
        commpath_json_record(out, pool, field->type, value);
        break;
    case COMMPATH_INLINE:
        write_fields(out, pool, field->type, value, true, false);
        break;
    case COMMPATH_ROW:
        putc_unlocked('[', out);
        write_fields(out, pool, field->type, value, false, false);
        putc_unlocked(']', out);
        break;
    case COMMPATH_ARRAY:
        write_array(out, pool, field->item, value, tall);
        break;
    default:
        write_scalar(out, field, value);
    }
}

void commpath_json_record(FILE *out, commpath_pool_t *pool, const commpath_type_t *type,
                          const void *record)
{
    putc_unlocked('{', out);
    write_fields(out, pool, type, record, true, false);
    putc_unlocked('}', out);
}

void commpath_json_report(FILE *out, commpath_pool_t *pool, const commpath_report_t *report)
{
    fprintf(out, "{\n  \"format\": \"%s\",\n  \"version\": %d,\n  ", COMMPATH_FORMAT_NAME,
            COMMPATH_FORMAT_VERSION);
    write_fields(out, pool, &commpath_report_type, report, true, true);
    fputs("\n}\n", out);
}
