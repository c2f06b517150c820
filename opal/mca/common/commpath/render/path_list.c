#include "opal/mca/common/commpath/render/path_list.h"

#include <strings.h>

#include "opal/mca/common/commpath/render/json.h"
#include "opal/mca/common/commpath/render/table.h"

typedef struct {
    FILE *out;
    commpath_pool_t *pool;
    const commpath_report_t *report;
    const commpath_listing_t *listing;
    commpath_table_t table;
    bool started;
} printer_t;

static const commpath_field_t *find_column(const char *name)
{
    for (int i = 0; i < commpath_path_type.count; i++) {
        if (0 == strcasecmp(name, commpath_path_type.fields[i].name)) {
            return &commpath_path_type.fields[i];
        }
    }
    return NULL;
}

bool commpath_columns_parse(commpath_pool_t *pool, const char *names, commpath_type_t *columns,
                            commpath_error_t *error)
{
    commpath_strings_t wanted = commpath_split(pool, names, ", ");
    COMMPATH_LIST(commpath_field_t) fields = {0};
    commpath_strings_t taken = {0};

    COMMPATH_EACH (name, wanted) {
        const commpath_field_t *field = find_column(*name);
        if (NULL == field) {
            return commpath_fail(error, "there is no column '%s'", *name);
        }
        if (commpath_strings_find(taken, field->name) < 0) {
            COMMPATH_ADD(pool, taken, field->name);
            COMMPATH_ADD(pool, fields, *field);
        }
    }
    *columns = (commpath_type_t){commpath_path_type.size, fields.items, fields.count};
    return fields.count > 0 || commpath_fail(error, "no column is named");
}

static void walk(printer_t *printer, commpath_path_visitor_t visit)
{
    commpath_selection_t selection = printer->listing->selection;

    if (printer->listing->only_oob
        || commpath_paths_mpi(printer->pool, printer->report, selection, visit, printer)) {
        commpath_paths_oob(printer->pool, printer->report, selection, visit, printer);
    }
}

static bool add_object(const commpath_path_t *path, void *context)
{
    printer_t *printer = context;

    fputs(printer->started ? ",\n  " : "\n  ", printer->out);
    printer->started = true;
    commpath_json_record(printer->out, printer->pool, &printer->listing->columns, path);
    return !ferror(printer->out);
}

static bool add_row(const commpath_path_t *path, void *context)
{
    printer_t *printer = context;
    const commpath_type_t *columns = &printer->listing->columns;
    char numbers[COMMPATH_MAX_COLUMNS][COMMPATH_NUMBER_SIZE];
    const char *cells[COMMPATH_MAX_COLUMNS];

    for (int i = 0; i < columns->count; i++) {
        cells[i] = commpath_scalar_text(numbers[i], &columns->fields[i],
                                        (const char *) path + columns->fields[i].offset);
    }
    commpath_table_row(&printer->table, cells);
    return !ferror(printer->out);
}

static void fill(commpath_table_t *table)
{
    walk(table->context, add_row);
}

void commpath_print_paths(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                          const commpath_listing_t *listing)
{
    commpath_column_t columns[COMMPATH_MAX_COLUMNS];
    printer_t printer = {.out = out, .pool = pool, .report = report, .listing = listing};

    if (listing->json) {
        fputc('[', out);
        walk(&printer, add_object);
        fputs(printer.started ? "\n]\n" : "]\n", out);
        return;
    }
    for (int i = 0; i < listing->columns.count; i++) {
        const commpath_field_t *field = &listing->columns.fields[i];
        columns[i] = (commpath_column_t){.title = field->name,
                                         .right = COMMPATH_INT == field->form
                                                  || COMMPATH_LONG == field->form};
    }
    printer.table = (commpath_table_t){.columns = columns,
                                       .count = listing->columns.count,
                                       .no_headings = listing->no_headings,
                                       .fill = fill,
                                       .context = &printer};
    commpath_table_measure(&printer.table);
    commpath_table_print(&printer.table, out);
}
