#include "ompi/tools/commpath/load.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "ompi/tools/commpath/flow_rows.h"
#include "opal/mca/common/commpath/model/flows.h"
#include "opal/mca/common/commpath/model/rails.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/render/print.h"
#include <stdlib.h>
#include <sys/stat.h>

#define MOST_BYTES (512 << 20)
#define MOST_TREE_BYTES (INT64_C(1) << 30)
#define MOST_SET_MEMBERS (8 * COMMPATH_MAX_RANKS)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    commpath_pool_t *pool;
    int allowance;
    commpath_error_t *error;
} reader_t;

/* Puts the place of a fault in front of its message, from the inside out. */
static bool within(reader_t *reader, const char *name, int position)
{
    commpath_error_t inner = *reader->error;

    return NULL == name ? commpath_fail(reader->error, "[%d]%s", position, inner.text)
                        : commpath_fail(reader->error, ".%s%s", name, inner.text);
}

static bool expected(reader_t *reader, const char *what)
{
    return commpath_fail(reader->error, " should be %s", what);
}

static bool read_number(reader_t *reader, const commpath_field_t *field, json_t *json, void *value)
{
    double real = json_is_number(json) ? json_number_value(json) : -2;
    int64_t number = -2;

    if (COMMPATH_ENUM == field->form) {
        number = commpath_names_find(field->names, json_string_value(json));
    } else if (NULL == json) {
        number = -1;
    } else if (COMMPATH_FLAG == field->form) {
        number = json_is_boolean(json) ? json_is_true(json) : -2;
    } else if (COMMPATH_FRACTION == field->form) {
        number = real >= 0 && real <= 1 ? (int64_t) (real * COMMPATH_WHOLE + 0.5) : -2;
    } else if (real >= 0 && json_is_integer(json)) {
        number = json_integer_value(json);
    } else if (real >= 0 && real < 0x1p63 && real == (double) (int64_t) real) {
        number = (int64_t) real; /* some JSON tools rewrite large numbers as 1e+17 */
    }
    return commpath_field_set_number(field, value, number)
           || expected(reader, COMMPATH_ENUM == field->form   ? "one of the documented words"
                               : COMMPATH_FLAG == field->form ? "true or false"
                                                              : "a number in its range");
}

static bool read_value(reader_t *reader, const commpath_field_t *field, json_t *json, void *value);

static bool read_array(reader_t *reader, const commpath_field_t *item, json_t *json,
                       commpath_list_t *list)
{
    size_t size = commpath_field_size(item);
    int count = (int) json_array_size(json);

    if (NULL != json && !json_is_array(json)) {
        return expected(reader, "an array");
    }
    for (int i = 0; i < count; i++) {
        void *added = commpath_list_extend(reader->pool, list, 1, size);
        if (NULL == added || !read_value(reader, item, json_array_get(json, (size_t) i), added)) {
            return within(reader, NULL, i);
        }
    }
    return true;
}

/* A key that is absent is unknown, and one that we do not know is skipped. */
static bool read_record(reader_t *reader, const commpath_type_t *type, json_t *json, void *record,
                        bool row)
{
    if (row ? !json_is_array(json) : NULL != json && !json_is_object(json)) {
        return expected(reader, row ? "an array" : "an object");
    }
    for (int i = 0; i < type->count; i++) {
        const commpath_field_t *field = &type->fields[i];
        bool inlined = COMMPATH_INLINE == field->form;
        json_t *member = inlined ? json
                         : row   ? json_array_get(json, (size_t) i)
                                 : json_object_get(json, field->name);
        if (!read_value(reader, field, member, (char *) record + field->offset)) {
            return !inlined && within(reader, field->name, 0);
        }
    }
    return true;
}

static bool read_value(reader_t *reader, const commpath_field_t *field, json_t *json, void *value)
{
    json = json_is_null(json) ? NULL : json;
    if (commpath_field_is_number(field)) {
        return read_number(reader, field, json, value);
    }
    switch (field->form) {
    case COMMPATH_STRING:
        *(const char **) value = commpath_strdup(reader->pool, json_string_value(json));
        return NULL == json || json_is_string(json) || expected(reader, "a string");
    case COMMPATH_SET:
        return NULL == json
               || (json_is_string(json)
                   && commpath_set_parse(reader->pool, json_string_value(json), &reader->allowance,
                                         value))
               || expected(reader, "ranges such as \"0-3,8\", and not absurdly large");
    case COMMPATH_ARRAY:
        return read_array(reader, field->item, json, value);
    default:
        return read_record(reader, field->type, json, value, COMMPATH_ROW == field->form);
    }
}

static bool read_document(commpath_pool_t *pool, json_t *root, commpath_flows_t rows,
                          commpath_report_t *report, commpath_error_t *error)
{
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    commpath_error_t fault = {""};
    reader_t reader = {pool, MOST_SET_MEMBERS, &fault};

    if (!commpath_same(json_string_value(json_object_get(root, "format")), COMMPATH_FORMAT_NAME)
        || version < 1) {
        return commpath_fail(error, "this is JSON, but not a report saved by hook_commpath_json");
    }
    if (version > COMMPATH_FORMAT_VERSION) {
        return commpath_fail(error,
                             "its format is version %" JSON_INTEGER_FORMAT
                             ", and this commpath reads up to %d; "
                             "use a newer one",
                             version, COMMPATH_FORMAT_VERSION);
    }
    *report = (commpath_report_t){0};
    report->flows = rows;
    if (!read_record(&reader, &commpath_report_type, root, report, false) || pool->failed
        || !commpath_report_link(pool, report, &fault)) {
        return pool->failed ? commpath_fail(error, "out of memory")
                            : commpath_fail(error, "the report is damaged: %s",
                                            fault.text + ('.' == fault.text[0]));
    }
    commpath_flows_sort(report);
    commpath_trials_sort(report);
    return true;
}

static bool read_text(commpath_pool_t *pool, FILE *in, commpath_buffer_t *text,
                      commpath_error_t *error)
{
    char chunk[BUFSIZ];
    struct stat file;
    int64_t size = 0 == fstat(fileno(in), &file) && S_ISREG(file.st_mode) ? file.st_size : 0;

    for (size_t got;
         size <= MOST_BYTES && !pool->failed && (got = fread(chunk, 1, sizeof(chunk), in)) > 0;) {
        commpath_append_bytes(pool, text, chunk, got);
        size = COMMPATH_MAX(size, text->count);
        if (NULL != memchr(chunk, '\0', got)) {
            return commpath_fail(error, "it is not a JSON report: it holds binary data");
        }
    }
    if (ferror(in) || pool->failed) {
        return commpath_fail(error, "%s", pool->failed ? "out of memory" : strerror(errno));
    }
    if (size > MOST_BYTES) {
        return commpath_fail(error, "it is larger than the limit of %d MiB", MOST_BYTES >> 20);
    }
    if (NULL != text->items && commpath_starts_with(text->items, BYTE_ORDER_MARK)) {
        memset(text->items, ' ', strlen(BYTE_ORDER_MARK));
    }
    return text->count > 0 || commpath_fail(error, "it is empty");
}

/* A few megabytes of brackets would take gigabytes as a tree. */
static int64_t tree_allowance;

static void *allocate_within_allowance(size_t size)
{
    void *memory = tree_allowance < 0 ? NULL : malloc(size);

    tree_allowance = NULL == memory ? -1 : tree_allowance - (int64_t) size;
    return memory;
}

static bool explain(commpath_buffer_t text, const json_error_t *fault, commpath_error_t *error)
{
    if (tree_allowance < 0) {
        return commpath_fail(
            error, "it holds more values than there is memory for, or than any report has");
    }
    if (json_error_premature_end_of_input == json_error_code(fault)
        || fault->position >= text.count) {
        return commpath_fail(error, "it is cut off, or is not JSON: it ends too soon, at line %d",
                             fault->line);
    }
    return commpath_fail(error, "it is not a JSON report: line %d: %s", fault->line, fault->text);
}

bool commpath_read_report(commpath_pool_t *pool, FILE *in, commpath_report_t *report,
                          commpath_error_t *error)
{
    commpath_pool_t scratch = {0};
    commpath_buffer_t text = {0};
    json_error_t fault;
    bool read = read_text(&scratch, in, &text, error);

    if (read) {
        commpath_flows_t rows = commpath_take_flow_rows(pool, &text);
        tree_allowance = MOST_TREE_BYTES;
        json_set_alloc_funcs(allocate_within_allowance, free);
        json_t *root = json_loadb(text.items, (size_t) text.count, 0, &fault);
        read = NULL == root ? explain(text, &fault, error)
                            : read_document(pool, root, rows, report, error);
        json_decref(root);
    }
    commpath_pool_free(&scratch);
    return read;
}

bool commpath_load(commpath_pool_t *pool, const char *path, commpath_report_t *report)
{
    bool piped = commpath_same(path, "-");
    FILE *in = piped ? stdin : fopen(path, "r");
    commpath_error_t error;
    bool read = NULL == in ? commpath_fail(&error, "%s", strerror(errno))
                           : commpath_read_report(pool, in, report, &error);

    if (!read) {
        commpath_complain("%s: %s", piped ? "standard input" : path, error.text);
    }
    if (NULL != in && !piped) {
        fclose(in);
    }
    return read;
}
