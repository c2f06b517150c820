/* Time, for deadlines and measurements. */
#ifndef COMMPATH_BASE_CLOCK_H
#define COMMPATH_BASE_CLOCK_H

/* Seconds on a steady clock. */
double commpath_now(void);

#endif
