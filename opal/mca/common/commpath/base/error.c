#include "opal/mca/common/commpath/base/error.h"

#include <stdio.h>

bool commpath_fail(commpath_error_t *error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(error->text, sizeof(error->text), format, arguments);
    va_end(arguments);
    return false;
}
