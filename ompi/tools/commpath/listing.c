#include "ompi/tools/commpath/listing.h"

#include <string.h>

#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/render/print.h"

static commpath_listing_t given;
static const char *column_names;

bool commpath_listing_take(int letter, const char *value)
{
    given.form = 'J' == letter ? COMMPATH_AS_JSON : 'C' == letter ? COMMPATH_AS_CSV : given.form;
    given.no_headings |= 'n' == letter;
    column_names = 'o' == letter ? value : column_names;
    return true;
}

bool commpath_listing_is_asked_for(void)
{
    return COMMPATH_AS_TABLE != given.form || given.no_headings || NULL != column_names;
}

bool commpath_listing_read(commpath_pool_t *pool, const commpath_type_t *type,
                           const char *usual_columns, commpath_listing_t *listing)
{
    const char *names = commpath_or(column_names, usual_columns);
    commpath_error_t error;

    *listing = given;
    if (NULL == column_names && COMMPATH_AS_JSON == given.form) {
        listing->columns = *type;
        return true;
    }
    if ('+' == names[0]) {
        names = commpath_format(pool, "%s,%s", usual_columns, names + 1);
    }
    if (!commpath_columns_parse(pool, type, names, &listing->columns, &error)) {
        commpath_complain("%s (--help lists them)", error.text);
        return false;
    }
    return true;
}
