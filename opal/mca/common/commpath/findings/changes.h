/* Writes changes of settings in the forms that users apply them in. */
#ifndef COMMPATH_FINDINGS_CHANGES_H
#define COMMPATH_FINDINGS_CHANGES_H

#include "opal/mca/common/commpath/findings/findings.h"

/* mpirun's arguments, unquoted. */
commpath_strings_t commpath_change_arguments(commpath_pool_t *pool, commpath_changes_t changes);

/* The same on one line, quoted for sh. */
const char *commpath_change_line(commpath_pool_t *pool, commpath_changes_t changes);

/* The environment variable that makes the change. */
const char *commpath_change_variable(commpath_pool_t *pool, const commpath_change_t *change);

/* The names of those that the job's command line already gives, as mpirun refuses a repeat; or "".
 */
const char *commpath_changes_repeated(commpath_pool_t *pool, const commpath_report_t *report,
                                      commpath_changes_t changes);

#endif
