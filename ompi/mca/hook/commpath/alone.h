/* What one rank can say by itself, when the job is stuck or has failed to start. */
#ifndef COMMPATH_ALONE_H
#define COMMPATH_ALONE_H

#include "ompi/mca/hook/commpath/session.h"

/* A linked report of this host and this rank alone, from the rank's description. */
bool commpath_report_alone(commpath_pool_t *pool, const commpath_session_t *session,
                           commpath_report_t part, commpath_report_t *report);

/* Prints the report's findings of that id, unless another rank on this host has. */
void commpath_announce(commpath_pool_t *pool, const commpath_report_t *report, const char *id);

/* Saves the report, if the parameters ask for a saved one. */
void commpath_save_only(commpath_session_t *session, const commpath_report_t *report);

/* For when MPI_Init has failed: says so if the cause is that rank 0 chose another PML. */
void commpath_explain_failed_init(commpath_session_t *session);

#endif
