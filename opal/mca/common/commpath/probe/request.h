/* How `commpath probe` and the component in its own process tell each other what to do. */
#ifndef COMMPATH_PROBE_REQUEST_H
#define COMMPATH_PROBE_REQUEST_H

/* Set by the command to "some" or "all" pairs. Not an MCA parameter, as no job should set it. */
#define COMMPATH_PROBE_REQUEST "COMMPATH_PROBE"

/* Set by the component to the exit status. */
#define COMMPATH_PROBE_RESULT "COMMPATH_PROBE_RESULT"

#endif
