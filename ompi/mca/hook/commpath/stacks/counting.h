/* Counts what this rank sends, by whichever wrappers its stack needs. */
#ifndef COMMPATH_COUNTING_H
#define COMMPATH_COUNTING_H

#include "ompi/mca/hook/commpath/stacks/stack.h"

void commpath_counting_start(const commpath_stack_t *stack);

/* Unhooks, and adds every peer that was talked to. False if some traffic went uncounted. */
bool commpath_counting_stop(const commpath_stack_t *stack, commpath_tally_t *tally);

#endif
