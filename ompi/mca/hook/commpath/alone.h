/* What one rank can say by itself, when the job is stuck or has failed to start. */
#ifndef COMMPATH_ALONE_H
#define COMMPATH_ALONE_H

#include "ompi/mca/hook/commpath/session.h"

/* A linked report of this host and this rank alone, from the rank's description. */
bool commpath_report_alone(commpath_pool_t *pool, const commpath_session_t *session,
                           commpath_report_t part, commpath_report_t *report);

/* True for just one of the ranks on this host that ask with the same word. */
bool commpath_is_first_on_host(commpath_pool_t *pool, const char *word);

/* Prints the report's findings of that id. */
void commpath_announce(commpath_pool_t *pool, const commpath_report_t *report, const char *id);

/* For when MPI_Init has failed: says so if the cause is that rank 0 chose another PML. */
void commpath_explain_failed_init(commpath_session_t *session);

#endif
