#include "opal/mca/common/commpath/render/rows.h"

#include <string.h>
#include <strings.h>

#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/print.h"
#include "opal/mca/common/commpath/render/table.h"

typedef struct {
    FILE *out;
    commpath_pool_t *pool;
    const commpath_listing_t *listing;
    commpath_row_source_t walk;
    const void *source;
    commpath_table_t table;
    bool started;
} printer_t;

static const commpath_field_t *find_column(const commpath_type_t *type, const char *name)
{
    for (int i = 0; i < type->count; i++) {
        if (0 == strcasecmp(name, type->fields[i].name)) {
            return &type->fields[i];
        }
    }
    return NULL;
}

bool commpath_columns_parse(commpath_pool_t *pool, const commpath_type_t *type, const char *names,
                            commpath_type_t *columns, commpath_error_t *error)
{
    commpath_strings_t wanted = commpath_split(pool, names, ", ");
    COMMPATH_LIST(commpath_field_t) fields = {0};
    commpath_strings_t taken = {0};

    COMMPATH_EACH (name, wanted) {
        const commpath_field_t *field = find_column(type, *name);
        if (NULL == field) {
            return commpath_fail(error, "there is no column '%s'", *name);
        }
        if (commpath_strings_find(taken, field->name) < 0) {
            COMMPATH_ADD(pool, taken, field->name);
            COMMPATH_ADD(pool, fields, *field);
        }
    }
    *columns = (commpath_type_t){type->size, fields.items, fields.count};
    return fields.count > 0 || commpath_fail(error, "no column is named");
}

static bool add_object(const void *record, void *context)
{
    printer_t *printer = context;

    fputs(printer->started ? ",\n  " : "\n  ", printer->out);
    printer->started = true;
    commpath_json_record(printer->out, printer->pool, &printer->listing->columns, record);
    return !ferror(printer->out);
}

/* A list, which here is always of strings, is joined by spaces. */
static const char *cell_of(commpath_pool_t *pool, char number[COMMPATH_NUMBER_SIZE],
                           const commpath_field_t *field, const void *record)
{
    const void *value = (const char *) record + field->offset;

    return COMMPATH_ARRAY == field->form
               ? commpath_join(pool, *(const commpath_strings_t *) value, " ")
               : commpath_scalar_text(number, field, value);
}

/* A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first. */
static void write_csv_cell(FILE *out, commpath_pool_t *pool, const char *text)
{
    char first = text[strspn(text, " ")];
    bool quoted = NULL != strpbrk(text, ",\";");

    fputs(quoted ? "\"" : "", out);
    fputs('\0' != first && NULL != strchr("=+-@", first) ? "'" : "", out);
    for (const char *quote; NULL != (quote = strchr(text, '"')); text = quote + 1) {
        commpath_print_inert(out, commpath_strndup(pool, text, (size_t) (quote - text)));
        fputs("\"\"", out);
    }
    commpath_print_inert(out, text);
    fputs(quoted ? "\"" : "", out);
}

static bool add_row(const void *record, void *context)
{
    printer_t *printer = context;
    const commpath_type_t *columns = &printer->listing->columns;
    char numbers[COMMPATH_MAX_COLUMNS][COMMPATH_NUMBER_SIZE];
    const char *cells[COMMPATH_MAX_COLUMNS];

    for (int i = 0; i < columns->count; i++) {
        cells[i] = cell_of(printer->pool, numbers[i], &columns->fields[i], record);
    }
    if (COMMPATH_AS_TABLE == printer->listing->form) {
        commpath_table_row(&printer->table, cells);
    }
    for (int i = 0; COMMPATH_AS_CSV == printer->listing->form && i < columns->count; i++) {
        write_csv_cell(printer->out, printer->pool, commpath_or(cells[i], ""));
        putc(i + 1 < columns->count ? ',' : '\n', printer->out);
    }
    return !ferror(printer->out);
}

static void fill(commpath_table_t *table)
{
    printer_t *printer = table->context;

    printer->walk(printer->source, add_row, printer);
}

static void print_table(printer_t *printer)
{
    const commpath_listing_t *listing = printer->listing;
    commpath_column_t columns[COMMPATH_MAX_COLUMNS];

    for (int i = 0; i < listing->columns.count; i++) {
        const commpath_field_t *field = &listing->columns.fields[i];
        columns[i] = (commpath_column_t){.title = field->name,
                                         .right = COMMPATH_INT == field->form
                                                  || COMMPATH_LONG == field->form};
    }
    commpath_table_t *table = &printer->table;
    *table = (commpath_table_t){.columns = columns,
                                .count = listing->columns.count,
                                .no_headings = listing->no_headings,
                                .fill = fill,
                                .context = printer};
    commpath_table_measure(table);
    commpath_table_print(table, printer->out);
    table->columns = NULL;
}

void commpath_print_rows(FILE *out, commpath_pool_t *pool, const commpath_listing_t *listing,
                         commpath_row_source_t walk, const void *source)
{
    printer_t printer = {
        .out = out, .pool = pool, .listing = listing, .walk = walk, .source = source};

    if (COMMPATH_AS_TABLE == listing->form) {
        print_table(&printer);
    } else if (COMMPATH_AS_JSON == listing->form) {
        fputc('[', out);
        walk(source, add_object, &printer);
        fputs(printer.started ? "\n]\n" : "]\n", out);
    } else {
        for (int i = 0; !listing->no_headings && i < listing->columns.count; i++) {
            fprintf(out, "%s%c", listing->columns.fields[i].name,
                    i + 1 < listing->columns.count ? ',' : '\n');
        }
        walk(source, add_row, &printer);
    }
}

typedef struct {
    const char *records;
    int count;
    size_t size;
} array_t;

static void walk_array(const void *source, commpath_row_visitor_t visit, void *printer)
{
    const array_t *array = source;

    for (int i = 0; i < array->count && visit(array->records + (size_t) i * array->size, printer);
         i++) {
    }
}

void commpath_print_array(FILE *out, commpath_pool_t *pool, const commpath_listing_t *listing,
                          const void *records, int count)
{
    commpath_print_rows(out, pool, listing, walk_array,
                        &(array_t){records, count, listing->columns.size});
}
