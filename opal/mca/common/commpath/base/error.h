/* How this library explains a failure. It never prints one. */
#ifndef COMMPATH_ERROR_H
#define COMMPATH_ERROR_H

#include "opal/mca/common/commpath/base/pool.h"

typedef struct {
    char text[512];
} commpath_error_t;

/* Fills in the error and returns false. */
bool commpath_fail(commpath_error_t *error, const char *format, ...) COMMPATH_PRINTF(2);

#endif
