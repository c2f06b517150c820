/* Prints text that may come from anywhere so that a terminal only displays it. */
#ifndef COMMPATH_PRINT_H
#define COMMPATH_PRINT_H

#include <stdio.h>

#include "opal/mca/common/commpath/base/text.h"

#define COMMPATH_PAGE_WIDTH 100

/* Writes anything unprintable as \xNN. Returns the columns taken; `out` may be NULL. */
int commpath_print_inert(FILE *out, const char *text);

/*
 * Prints `lead`, then from column `indent` on the text, wrapped to the page. A lead too long for
 * that gets a line of its own.
 */
void commpath_print_wrapped(FILE *out, const char *lead, int indent, const char *text);

/* The same, on a line that has reached `column`. */
void commpath_print_onward(FILE *out, int column, int indent, const char *text);

/* "commpath: MESSAGE" on standard error, in one write. */
void commpath_complain(const char *format, ...) COMMPATH_PRINTF(1);

#endif
