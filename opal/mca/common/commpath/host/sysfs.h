/* Reads the kernel's small files under /proc and /sys. Whatever cannot be read is just unknown. */
#ifndef COMMPATH_SYSFS_H
#define COMMPATH_SYSFS_H

#include "opal/mca/common/commpath/base/text.h"

/* The whole file; empty if it cannot be read. */
commpath_buffer_t commpath_read_file(commpath_pool_t *pool, const char *path);

/* The first line of `folder`/`name`, or NULL. `folder` may be NULL. */
const char *commpath_read_line(commpath_pool_t *pool, const char *folder, const char *name);

/* The number that the file holds, or -1. */
int64_t commpath_read_number(commpath_pool_t *pool, const char *folder, const char *name);

/* Where the link points, or NULL. */
const char *commpath_read_link(commpath_pool_t *pool, const char *folder, const char *name);

/* The names in a folder, sorted, without those that start with a dot. */
commpath_strings_t commpath_read_folder(commpath_pool_t *pool, const char *folder);

#endif
