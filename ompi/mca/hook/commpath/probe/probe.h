/* `commpath probe`, which runs in here so as to learn the paths by the same code as every report.
 */
#ifndef COMMPATH_PROBE_PROBE_H
#define COMMPATH_PROBE_PROBE_H

#include "ompi/mca/hook/commpath/session.h"

/* Every rank calls this after the gathering at init. The collector's report gains the trials. */
void commpath_probe(commpath_session_t *session);

#endif
