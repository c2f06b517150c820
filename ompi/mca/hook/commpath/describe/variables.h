/* Reads Open MPI's MCA variables. */
#ifndef COMMPATH_VARIABLES_H
#define COMMPATH_VARIABLES_H

#include "ompi_config.h"

#include "opal/mca/base/mca_base_var.h"
#include "opal/mca/common/commpath/base/text.h"

/* These give NULL for a variable that is not registered, or whose component has been closed. */
const mca_base_var_t *commpath_variable_find(const char *name);
const mca_base_var_t *commpath_variable_at(int index);

/* The value of a string, int or enumerated variable; NULL for any other, or none. */
const char *commpath_variable_text(commpath_pool_t *pool, const mca_base_var_t *variable);

/* The longest name of a variable that is kept at `storage`, or NULL. */
const char *commpath_variable_stored_at(const void *storage);

#endif
