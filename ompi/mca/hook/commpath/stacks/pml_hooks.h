/* Counts each peer's payload by wrapping the PML's table, for PMLs that use no BTL. */
#ifndef COMMPATH_PML_HOOKS_H
#define COMMPATH_PML_HOOKS_H

#include "ompi/mca/hook/commpath/stacks/counters.h"

void commpath_pml_hook(void);
void commpath_pml_unhook(void);

commpath_count_t commpath_pml_sent_to(commpath_peer_t peer);

#endif
