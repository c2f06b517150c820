#include "opal/mca/common/commpath/model/field.h"

#include <limits.h>
#include <strings.h>

#include "opal/mca/common/commpath/model/report.h"

static int64_t largest(const commpath_field_t *field)
{
    int count = 0;

    switch (field->form) {
    case COMMPATH_LONG:
        return INT64_MAX;
    case COMMPATH_FLAG:
        return 1;
    case COMMPATH_FRACTION:
        return COMMPATH_WHOLE;
    case COMMPATH_ENUM:
        while (NULL != field->names[count]) {
            count++;
        }
        return count - 1;
    default:
        return INT_MAX;
    }
}

bool commpath_field_set_number(const commpath_field_t *field, void *value, int64_t number)
{
    if (number < (COMMPATH_ENUM == field->form ? 0 : -1) || number > largest(field)) {
        return false;
    }
    if (COMMPATH_LONG == field->form) {
        *(int64_t *) value = number;
    } else {
        *(int *) value = (int) number;
    }
    return true;
}

int commpath_names_find(const char *const *names, const char *name)
{
    for (int i = 0; NULL != name && NULL != names[i]; i++) {
        if (0 == strcasecmp(names[i], name)) {
            return i;
        }
    }
    return -1;
}
