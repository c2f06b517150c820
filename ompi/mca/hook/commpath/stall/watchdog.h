/* A thread that speaks up when a connection stalls. It must be a thread, as some stacks block
 * without driving Open MPI's events. */
#ifndef COMMPATH_STALL_WATCHDOG_H
#define COMMPATH_STALL_WATCHDOG_H

#include "ompi/mca/hook/commpath/session.h"

/* Watches until the PML lets go of its peers, which is after MPI_Finalize's own wait. */
void commpath_watchdog_start(commpath_session_t *session);

/* Safe to call at any time, and again. */
void commpath_watchdog_stop(void);

#endif
