/*
 * pml/ucx. Making an endpoint starts a connection, so UCX is never asked about a peer that it has
 * none for; the devices that it opened stand in as candidates.
 */
#include "ompi_config.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "ompi/mca/hook/commpath/describe/variables.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/stack.h"
#include "ompi/mca/hook/commpath/stacks/ucx_socket.h"
#include "ompi/mca/pml/pml.h"
#include "ompi/proc/proc.h"
#include "opal/mca/common/commpath/host/interfaces.h"
#include "opal/mca/common/commpath/host/peek.h"
#include "opal/mca/common/commpath/host/routes.h"
#include "opal/mca/common/commpath/model/medium.h"
#include "opal/mca/common/commpath/model/ucx_text.h"

#define WORDS_SEARCHED 512

static commpath_modules_t resources;

/* What one of UCX's ..._print_info functions says of the object; NULL for none. */
static const char *printed_by(commpath_pool_t *pool, const char *function, void *object)
{
    void (*print)(void *, FILE *) = dlsym(RTLD_DEFAULT, function);
    char *text = NULL;
    size_t size;

    if (NULL == print || NULL == object) {
        return NULL;
    }
    FILE *out = open_memstream(&text, &size);
    if (NULL != out) {
        print(object, out);
        fclose(out);
    }
    const char *kept = commpath_strdup(pool, text);
    pool->failed |= NULL == kept;
    free(text);
    return kept;
}

/*
 * The context follows the function table in the PML's module, which most builds do not export.
 * One of its variables is stored in the same structure, a little further on.
 */
static void *find_context(void)
{
    const mca_base_var_t *priority = commpath_variable_find("pml_ucx_priority");
    struct {
        mca_pml_base_module_t table;
        void *context;
    } module;

    for (size_t i = 0; NULL != priority && i < WORDS_SEARCHED; i++) {
        const char *start = (const char *) priority->mbv_storage;
        start -= (uintptr_t) start % sizeof(void *) + i * sizeof(void *);
        if (commpath_peek(start, &module, sizeof(module))
            && module.table.pml_add_procs == mca_pml.pml_add_procs
            && module.table.pml_del_procs == mca_pml.pml_del_procs) {
            return module.context;
        }
    }
    return NULL;
}

/* UCX's order follows the kernel's, which differs between alike hosts. */
static int by_name(const void *a, const void *b)
{
    const commpath_module_t *x = a;
    const commpath_module_t *y = b;
    int order = commpath_compare(x->device, y->device);

    return 0 != order ? order : commpath_compare(x->transport, y->transport);
}

static void describe(commpath_pool_t *pool, commpath_profile_t *profile,
                     commpath_listener_t *listener)
{
    (void) listener;
    resources = commpath_ucx_resources(pool,
                                       printed_by(pool, "ucp_context_print_info", find_context()));
    COMMPATH_SORT(resources, by_name);
    COMMPATH_EACH (module, resources) {
        COMMPATH_ADD(pool, profile->modules, *module);
    }
}

static void *endpoint_of(opal_process_name_t peer)
{
#ifdef OMPI_PROC_ENDPOINT_TAG_PML
    ompi_proc_t *proc = (ompi_proc_t *) ompi_proc_lookup(peer);
    return NULL == proc ? NULL : proc->proc_endpoints[OMPI_PROC_ENDPOINT_TAG_PML];
#else
    (void) peer;
    return NULL;
#endif
}

/* UCX may pair an interface with any of the peer's, and the kernel routes by the far end. */
static void follow_socket(commpath_pool_t *pool, const void *endpoint, commpath_ucx_lane_t *found,
                          commpath_sighting_t *sighting)
{
    commpath_ip_t local;
    commpath_ip_t remote;

    if (commpath_is_ucx_tcp(&found->lane)
        && commpath_ucx_socket_ends(endpoint, found->number, &local, &remote)) {
        found->lane.egress = commpath_route_find(pool, local, remote).egress;
        found->lane.local.address = commpath_ip_text(pool, local);
        sighting->remote_address = commpath_ip_text(pool, remote);
        sighting->flow.local_port = local.port;
        sighting->flow.remote_port = remote.port;
    }
}

static commpath_ucx_lanes_t lanes_of(commpath_pool_t *pool, void *endpoint)
{
    return commpath_ucx_lanes(pool, printed_by(pool, "ucp_ep_print_info", endpoint), resources);
}

/* The count goes to the lane that carries data, if there is only one; otherwise to a total. */
static void add_lanes(commpath_tally_t *tally, commpath_pool_t *scratch, const void *endpoint,
                      commpath_ucx_lanes_t lanes, commpath_sighting_t whole)
{
    commpath_lane_t total = commpath_blank_lane;
    int carriers = 0;

    COMMPATH_EACH (found, lanes) {
        carriers += COMMPATH_SET_UP != found->lane.role;
    }
    COMMPATH_EACH (found, lanes) {
        commpath_sighting_t sighting = whole;
        sighting.remote_domain = found->remote_domain;
        follow_socket(scratch, endpoint, found, &sighting);
        if (1 != carriers || COMMPATH_SET_UP == found->lane.role) {
            sighting.flow.state = COMMPATH_MIN(whole.flow.state, COMMPATH_CONNECTED);
            sighting.flow.bytes = sighting.flow.messages = -1;
        }
        commpath_tally_add(tally, &found->lane, sighting);
    }
    if (1 != carriers) {
        total.role = COMMPATH_ALL_LANES;
        commpath_tally_add(tally, &total, whole);
    }
}

static void add_candidates(commpath_tally_t *tally, int peer)
{
    commpath_lane_t lane = commpath_blank_lane;

    lane.role = COMMPATH_CANDIDATE;
    lane.note = "UCX chooses among these at the first send, and to ask it would open a connection";
    COMMPATH_EACH (module, resources) {
        if (NULL != module->device && module->send > 0
            && !commpath_interface_is_loopback(tally->pool, module->device)) {
            lane.module = *module;
            commpath_tally_add(tally, &lane,
                               commpath_sight(tally, commpath_name_of(peer), COMMPATH_UNKNOWN));
        }
    }
    if (NULL == lane.module.device) {
        commpath_answer_none(tally, peer,
                             0 == resources.count ? COMMPATH_UNKNOWN : COMMPATH_UNREACHABLE,
                             0 == resources.count ? "UCX did not say which devices it opened"
                                                  : "UCX opened no network device");
    }
}

static void ask(commpath_tally_t *tally, const commpath_target_t *target, bool same_host)
{
    opal_process_name_t peer = commpath_name_of(target->rank);
    commpath_pool_t scratch = {0};
    void *endpoint = endpoint_of(peer);
    commpath_ucx_lanes_t lanes = lanes_of(&scratch, endpoint);

    if (lanes.count > 0) {
        add_lanes(tally, &scratch, endpoint, lanes, commpath_sight(tally, peer, COMMPATH_PLANNED));
    } else if (same_host) {
        commpath_answer_none(tally, target->rank, COMMPATH_UNKNOWN,
                             "UCX has no endpoint for this peer yet");
    } else {
        add_candidates(tally, target->rank);
    }
    commpath_pool_end_scratch(&scratch, tally->pool);
}

static void add_peer(commpath_tally_t *tally, opal_process_name_t peer, commpath_count_t sent)
{
    commpath_pool_t scratch = {0};
    void *endpoint = endpoint_of(peer);

    add_lanes(tally, &scratch, endpoint, lanes_of(&scratch, endpoint),
              commpath_sight_used(tally, peer, sent));
    commpath_pool_end_scratch(&scratch, tally->pool);
}

const commpath_stack_t commpath_stack_ucx = {"ucx", describe, ask, add_peer};
