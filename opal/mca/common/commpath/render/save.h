/* Writes a file whole or not at all. */
#ifndef COMMPATH_SAVE_H
#define COMMPATH_SAVE_H

#include <stdio.h>

#include "opal/mca/common/commpath/base/error.h"

/* Returns false if it ran out of memory. */
typedef bool (*commpath_writer_t)(FILE *out, void *context);

/*
 * Replaces the file at `path` in one step, keeping its permissions. On failure any earlier file
 * is untouched. A device or a pipe is written to, not replaced.
 */
bool commpath_save(const char *path, commpath_writer_t write, void *context,
                   commpath_error_t *error);

/* Writes to an open descriptor, which stays open. */
bool commpath_save_to(int fd, commpath_writer_t write, void *context, commpath_error_t *error);

/*
 * `pattern` with %j turned into the job's id and %% into %. With `unique`, the id is put before
 * the extension if the pattern has no place for it. NULL if it has any other placeholder.
 */
const char *commpath_expand_name(commpath_pool_t *pool, const char *pattern, const char *job,
                                 bool unique);

/* To standard error, but not through its lock, which the program may be holding. */
void commpath_tell(const char *format, ...) COMMPATH_PRINTF(1);

#endif
