/* pml/ob1, whose paths are the BTLs that the BML chose for each peer. */
#include "ompi_config.h"

#include "ompi/mca/bml/base/base.h"
#include "ompi/mca/hook/commpath/describe/variables.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "opal/mca/common/commpath/model/medium.h"

static void describe(commpath_pool_t *pool, commpath_profile_t *profile,
                     commpath_listener_t *listener)
{
    commpath_openings_t openings = commpath_btl_list(pool);

    COMMPATH_EACH (opened, openings) {
        COMMPATH_ADD(pool, profile->modules, opened->module);
        if (NULL != opened->kind->describe) {
            opened->kind->describe(pool, opened->btl, profile, listener);
        }
    }
}

/* What the first send would do, less the complaint about a peer that the program may never need. */
static void choose_path(opal_process_name_t name)
{
    const mca_base_var_t *variable = commpath_variable_find("bml_r2_show_unreach_errors");
    bool unused = false;
    bool *complains = NULL == variable ? &unused : (bool *) (void *) variable->mbv_storage;
    bool setting = *complains;
    ompi_proc_t *proc = (ompi_proc_t *) ompi_proc_for_name(name);

    if (NULL != proc) {
        *complains = false;
        mca_bml_base_get_endpoint(proc);
        *complains = setting;
    }
}

/* How many of our network modules the target has a counterpart for, and how many it lacks. */
static int count_shared(commpath_openings_t openings, const commpath_target_t *target, int *lacking)
{
    int shared = 0;

    COMMPATH_EACH (opened, openings) {
        if (!commpath_is_on_host_only(opened->module.transport)) {
            ++*(commpath_strings_find(target->transports, opened->module.transport) < 0 ? lacking
                                                                                        : &shared);
        }
    }
    return shared;
}

static void ask(commpath_tally_t *tally, const commpath_target_t *target, bool same_host)
{
    commpath_openings_t openings = commpath_btl_list(tally->pool);
    commpath_peer_t peer = {.name = commpath_name_of(target->rank)};
    int lacking = 0;
    int shared = count_shared(openings, target, &lacking);

    if (!same_host && NULL == commpath_btl_choice(peer.name) && shared > 0) {
        if (lacking > 0 && COMMPATH_MODEX_CAN_BLOCK) {
            commpath_answer_none(
                tally, target->rank, COMMPATH_UNKNOWN,
                "the peer lacks one of this rank's transports, so asking could hang");
            return;
        }
        choose_path(peer.name);
    }
    if (NULL != commpath_btl_choice(peer.name)) {
        commpath_btl_add_lanes(tally, openings, peer, true);
    } else {
        commpath_answer_none(
            tally, target->rank, COMMPATH_UNREACHABLE,
            "Open MPI has no transport between these ranks, and a message would abort the job");
    }
}

const commpath_stack_t commpath_stack_ob1 = {"ob1", describe, ask, NULL};
