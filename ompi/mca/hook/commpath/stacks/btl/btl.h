/* What is particular to each BTL. A new one is a file here and a line in btl.c. */
#ifndef COMMPATH_BTL_H
#define COMMPATH_BTL_H

#include "ompi/mca/hook/commpath/stacks/stack.h"
#include "opal/mca/btl/btl.h"

/* Any of the functions may be NULL. */
typedef struct {
    const char *name;

    /* Sets the device and link. */
    void (*identify)(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_module_t *module);

    /* Adds what belongs to the rank, not to a module. */
    void (*describe)(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                     commpath_profile_t *profile, commpath_listener_t *listener);

    /* Adds addresses, and the state of the connection. */
    void (*inspect)(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                    const struct mca_btl_base_endpoint_t *endpoint, commpath_lane_t *lane,
                    commpath_sighting_t *sighting);
} commpath_btl_t;

extern const commpath_btl_t commpath_btl_tcp;
extern const commpath_btl_t commpath_btl_sm;
extern const commpath_btl_t commpath_btl_vader;

/* A module that Open MPI has opened. */
typedef struct {
    mca_btl_base_module_t *btl;
    const commpath_btl_t *kind; /* never NULL */
    commpath_module_t module;
} commpath_opened_t;

typedef COMMPATH_LIST(commpath_opened_t) commpath_openings_t;

commpath_openings_t commpath_btl_list(commpath_pool_t *pool);

/* What follows "btl_NAME_bandwidth_" in the module's own variable, which names its device. */
const char *commpath_btl_bandwidth_suffix(const mca_btl_base_module_t *btl);

/* Counts what every module sends, by wrapping its functions. */
void commpath_btl_hook(void);
void commpath_btl_unhook(void);

#endif
