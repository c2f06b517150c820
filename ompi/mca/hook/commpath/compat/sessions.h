/* From 5.0 a program may use MPI_Session_init alone, which calls no hook. */
#ifndef COMMPATH_SESSIONS_H
#define COMMPATH_SESSIONS_H

#include <stdbool.h>

/*
 * Call as the component opens. If a session is what opened it, returns true, and arranges for
 * `start` to run once the PML has its peers and for `finish` to run as the last session ends.
 */
bool commpath_follow_session(void (*start)(void), void (*finish)(void));

/*
 * Lets the ranks leave a session together; every rank of the job must call it. Open MPI breaks if
 * one rank starts the next session while another is still in the last, as the collector would be.
 */
void commpath_leave_session_together(void);

#endif
