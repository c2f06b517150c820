/*
 * Open MPI loads a component built for any version and with any options, and the job then
 * crashes. This check uses nothing whose layout could differ.
 */
#ifndef COMMPATH_GUARD_H
#define COMMPATH_GUARD_H

#include "opal/mca/common/commpath/base/error.h"

/* Whether the running Open MPI matches the headers that we were built with. */
bool commpath_guard_check(commpath_error_t *error);

/* The same for communicators and requests, which change even between patch releases. */
bool commpath_guard_check_messages(void);

/* The running version, "4.1.4". */
const char *commpath_running_version(void);

#endif
