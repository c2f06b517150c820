/* The first round at init: descriptions travel up, merged host by host. */
#ifndef COMMPATH_CENSUS_H
#define COMMPATH_CENSUS_H

#include "ompi/mca/hook/commpath/session.h"

/*
 * Describes this rank and takes in its children. Any rank but the collector posts the result.
 * The collector is left with it in the session's builder, not yet linked.
 */
void commpath_take_census(commpath_session_t *session);

#endif
