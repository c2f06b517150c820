/* Where Open MPI could not be asked, pairs that talked show what alike pairs would do. */
#ifndef COMMPATH_LEARN_H
#define COMMPATH_LEARN_H

#include "opal/mca/common/commpath/model/merge.h"

/* Replaces unknown plans, between those cohorts whose pairs all took the same lanes. */
void commpath_plans_learn(commpath_builder_t *builder);

#endif
