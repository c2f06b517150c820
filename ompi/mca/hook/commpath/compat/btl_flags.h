/* From 5.0, a BTL's one-sided functions may be replaced by ones that work through its send. */
#ifndef COMMPATH_BTL_FLAGS_H
#define COMMPATH_BTL_FLAGS_H

#include "ompi_config.h"

#include "opal/mca/btl/btl.h"

#ifdef MCA_BTL_FLAGS_PUT_AM
#    define COMMPATH_PUT_BY_SEND MCA_BTL_FLAGS_PUT_AM
#    define COMMPATH_GET_BY_SEND MCA_BTL_FLAGS_GET_AM
#    define COMMPATH_ATOMICS_BY_SEND MCA_BTL_FLAGS_ATOMIC_AM_FOP
#else
#    define COMMPATH_PUT_BY_SEND 0
#    define COMMPATH_GET_BY_SEND 0
#    define COMMPATH_ATOMICS_BY_SEND 0
#endif

#endif
