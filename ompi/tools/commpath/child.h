/* Runs another program and collects what it prints. */
#ifndef COMMPATH_CHILD_H
#define COMMPATH_CHILD_H

#include "opal/mca/common/commpath/base/text.h"

/* Its standard output and error together. Returns its status, or -1 if it did not run or end in
 * time. */
int commpath_run_child(commpath_pool_t *pool, commpath_strings_t arguments, int seconds,
                       commpath_buffer_t *output);

#endif
