/*
 * The launcher's daemon on this host, and its out-of-band sockets. Settings and published URIs
 * list candidates; only the sockets show which interface is in use.
 */
#ifndef COMMPATH_DAEMON_H
#define COMMPATH_DAEMON_H

#include "opal/mca/common/commpath/model/report.h"

/* No name, pid or sockets. */
extern const commpath_daemon_t commpath_no_daemon;

/* The ancestor that serves our PMIx connection, if we may look into it. */
commpath_daemon_t commpath_daemon_read(commpath_pool_t *pool);

/* The daemon's arguments if it is mpirun itself; otherwise none. */
commpath_strings_t commpath_mpirun_arguments(commpath_pool_t *pool, commpath_daemon_t daemon);

#endif
