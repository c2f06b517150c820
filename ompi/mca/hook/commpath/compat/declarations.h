/* Where Open MPI 6 declares things differently. */
#ifndef COMMPATH_COMPAT_DECLARATIONS_H
#define COMMPATH_COMPAT_DECLARATIONS_H

#include "ompi_config.h"
#include "opal/mca/base/mca_base_framework.h"

#ifdef MCA_BASE_COMPONENT_INIT
/* Built-in components are listed through one more pointer, which each must define. */
#    define COMMPATH_LIST_COMPONENT MCA_BASE_COMPONENT_INIT(ompi, hook, commpath)
#    define COMMPATH_BUILT_IN(entry) (*(entry))
#else
#    define COMMPATH_LIST_COMPONENT
#    define COMMPATH_BUILT_IN(entry) (entry)
#endif

/* A window's displacement unit. */
#if OMPI_MAJOR_VERSION >= 6
typedef ptrdiff_t commpath_unit_t;
#else
typedef int commpath_unit_t;
#endif

#endif
