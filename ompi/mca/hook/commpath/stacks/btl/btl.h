/* What is particular to each BTL. A new one is a file here and a line in btl.c. */
#ifndef COMMPATH_BTL_H
#define COMMPATH_BTL_H

#include "ompi/mca/hook/commpath/stacks/stack.h"
#include "opal/mca/btl/btl.h"
#include "opal/mca/common/commpath/host/stuck.h"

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

    /* Adds the connections that failed and left no socket. Called from another thread. */
    void (*find_failures)(commpath_pool_t *pool, const mca_btl_base_module_t *btl,
                          const char *device, commpath_stucks_t *stuck);
} commpath_btl_t;

extern const commpath_btl_t commpath_btl_tcp;
extern const commpath_btl_t commpath_btl_sm;
extern const commpath_btl_t commpath_btl_vader;
extern const commpath_btl_t commpath_btl_openib;
extern const commpath_btl_t commpath_btl_ofi;
extern const commpath_btl_t commpath_btl_usnic;
extern const commpath_btl_t commpath_btl_uct;

/* A module that Open MPI has opened. */
typedef struct {
    mca_btl_base_module_t *btl;
    const commpath_btl_t *kind; /* never NULL */
    commpath_module_t module;
} commpath_opened_t;

typedef COMMPATH_LIST(commpath_opened_t) commpath_openings_t;

bool commpath_btl_any_open(void);
commpath_openings_t commpath_btl_list(commpath_pool_t *pool);

/* What follows "btl_NAME_bandwidth_" in the module's own variable, which names its device. */
const char *commpath_btl_bandwidth_suffix(const mca_btl_base_module_t *btl);

/* The BML's choice for the peer, or NULL. Only looks: the BML's own accessor would make one. */
struct mca_bml_base_endpoint_t *commpath_btl_choice(opal_process_name_t name);

/* Unless the BTLs `carry_messages`, only those that were used are added, as one-sided. */
void commpath_btl_add_lanes(commpath_tally_t *tally, commpath_openings_t openings,
                            commpath_peer_t peer, bool carry_messages);

/* Counts what every module sends, by wrapping its functions. Does nothing the second time. */
void commpath_btl_hook(void);
void commpath_btl_unhook(void);

#endif
