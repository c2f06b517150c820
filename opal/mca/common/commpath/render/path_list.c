#include "opal/mca/common/commpath/render/path_list.h"

typedef struct {
    commpath_pool_t *pool;
    const commpath_report_t *report;
    commpath_selection_t selection;
    bool only_oob;
} source_t;

typedef struct {
    commpath_row_visitor_t visit;
    void *printer;
} relay_t;

static bool pass_on(const commpath_path_t *path, void *context)
{
    const relay_t *relay = context;

    return relay->visit(path, relay->printer);
}

static void walk(const void *context, commpath_row_visitor_t visit, void *printer)
{
    const source_t *source = context;
    relay_t relay = {visit, printer};

    if (source->only_oob
        || commpath_paths_mpi(source->pool, source->report, source->selection, pass_on, &relay)) {
        commpath_paths_oob(source->pool, source->report, source->selection, pass_on, &relay);
    }
}

void commpath_print_paths(FILE *out, commpath_pool_t *pool, const commpath_report_t *report,
                          const commpath_listing_t *listing, commpath_selection_t selection,
                          bool only_oob)
{
    commpath_print_rows(out, pool, listing, walk, &(source_t){pool, report, selection, only_oob});
}
