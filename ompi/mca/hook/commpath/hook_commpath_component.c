/* The MCA component, and what it does at each step of a rank's life. */
#include "ompi_config.h"

#include <stdlib.h>

#include "mpi.h"
#include "ompi/constants.h"
#include "ompi/mca/hook/commpath/alone.h"
#include "ompi/mca/hook/commpath/compat/declarations.h"
#include "ompi/mca/hook/commpath/compat/guard.h"
#include "ompi/mca/hook/commpath/compat/sessions.h"
#include "ompi/mca/hook/commpath/compat/stock_table.h"
#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/probe/probe.h"
#include "ompi/mca/hook/commpath/require.h"
#include "ompi/mca/hook/commpath/session.h"
#include "ompi/mca/hook/commpath/stacks/counting.h"
#include "ompi/mca/hook/commpath/stall/watchdog.h"
#include "ompi/mca/hook/hook.h"
#include "opal/mca/common/commpath/host/sockets.h"
#include "opal/mca/common/commpath/host/sysfs.h"
#include "opal/mca/common/commpath/render/print.h"

static int component_register(void);
static int component_open(void);
static int component_close(void);
static void at_init_start(int argc, char **argv, int requested, int *provided);
static void at_init_end(int argc, char **argv, int requested, int *provided);
static void at_init_error(int argc, char **argv, int requested, int *provided);
static void at_finalize_start(void);

__attribute__((visibility("default"))) ompi_hook_base_component_t mca_hook_commpath_component = {
    .hookm_version =
        {
            OMPI_HOOK_BASE_VERSION_1_0_0,
            .mca_component_name = "commpath",
            MCA_BASE_MAKE_VERSION(component, OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION,
                                  OMPI_RELEASE_VERSION),
            .mca_open_component = component_open,
            .mca_close_component = component_close,
            .mca_register_component_params = component_register,
        },
    .hookm_mpi_init_top_post_opal = at_init_start,
    .hookm_mpi_init_bottom = at_init_end,
    .hookm_mpi_init_error = at_init_error,
    .hookm_mpi_finalize_top = at_finalize_start,
};

COMMPATH_LIST_COMPONENT

static commpath_session_t session;
static bool finishes_with_comm_self;

static int component_register(void)
{
    commpath_options_register(&mca_hook_commpath_component.hookm_version);
    return OMPI_SUCCESS;
}

/* From the environment, which can be read before PMIx is up and whatever the guard finds. */
static bool is_first_rank(void)
{
    return commpath_parse_number(commpath_or(getenv("PMIX_RANK"), getenv("PMI_RANK")), INT32_MAX)
           <= 0;
}

static void start(void)
{
    if (commpath_job_is_cut_off()) {
        session.launcher = commpath_direct_launcher(); /* PMI-1 leaves no sign in the environment */
    }
    session.stack = commpath_stack_in_use();
    session.own = commpath_describe_rank(&session.pool, &session);
    if (commpath_job_is_cut_off() && commpath_my_rank() > 0) {
        commpath_require_deferred(&session.options);
    } else if (commpath_options_want_any(&session.options)) {
        commpath_gather_at_init(&session);
    }
    if (COMMPATH_NO_PROBE != session.options.probe) {
        commpath_probe(&session);
    }
    commpath_watchdog_start(&session);
    if (session.reports_at_finalize) {
        commpath_counting_start(session.stack);
    }
}

static void finish(void)
{
    if (session.reports_at_finalize) {
        session.reports_at_finalize = false;
        commpath_gather_at_finalize(&session);
    }
    commpath_pause(session.tree.stay_until - commpath_now());
}

static void finish_session(void)
{
    finish();
    if (session.all_take_part && commpath_job_size() > 1) {
        commpath_leave_session_together();
    }
}

static bool is_on(void)
{
    return commpath_options_want_any(&session.options) || session.options.stall > 0;
}

static void prepare(void)
{
    if (is_on()) {
        session.round = commpath_next_round();
        session.output.follows_another = session.round > 0;
        session.output.folder = commpath_read_link(&session.pool, "/proc/self", "cwd");
        session.earlier_listeners = commpath_own_listeners(&session.pool);
        session.began_as_session = commpath_follow_session(start, finish_session);
    }
}

static int component_open(void)
{
    commpath_error_t error;

    session = (commpath_session_t){
        .launcher = commpath_detect_launcher(),
        .asked_for = (int) commpath_parse_number(
            commpath_or(getenv("PMI_SIZE"), getenv("SLURM_NTASKS")), INT32_MAX),
        .spawned = NULL != getenv("OMPI_PARENT_PORT"),
    };
    session.options = commpath_options_read(&session.pool);
    COMMPATH_EACH (mistake, session.options.mistakes) {
        if (is_first_rank()) {
            commpath_complain("%s", *mistake);
        }
    }
    if (commpath_guard_check(&error)) {
        prepare();
        return OMPI_SUCCESS;
    }
    if (NULL != session.options.require) {
        commpath_require_impossible(error.text, is_first_rank());
    }
    if (is_on() && is_first_rank()) {
        commpath_complain("no report: %s; rebuild commpath for it", error.text);
    }
    commpath_pool_free(&session.pool);
    return OMPI_ERR_NOT_AVAILABLE;
}

static int component_close(void)
{
    commpath_watchdog_stop();
    commpath_stock_table_release(false);
    free(session.output.earlier_text);
    commpath_pool_free(&session.report_pool);
    commpath_pool_free(&session.pool);
    session = (commpath_session_t){0};
    return OMPI_SUCCESS;
}

static int on_attribute_deleted(MPI_Comm comm, int key, void *value, void *state)
{
    (void) comm, (void) key, (void) value, (void) state;
    finish();
    return MPI_SUCCESS;
}

/*
 * The finalize hook runs before the program's own MPI_COMM_SELF callbacks, which may still
 * communicate. Attributes go in reverse order of setting, so one set now runs after all of them.
 */
static bool attach_to_comm_self(void)
{
    int key;

    if (MPI_SUCCESS
        != PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_attribute_deleted, &key, NULL)) {
        return false;
    }
    bool attached = MPI_SUCCESS == PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
    return attached;
}

static void at_init_start(int argc, char **argv, int requested, int *provided)
{
    (void) argc, (void) argv, (void) requested, (void) provided;
    if (commpath_options_want_any(&session.options)) {
        commpath_stock_table_hold();
    }
}

static void at_init_end(int argc, char **argv, int requested, int *provided)
{
    (void) argc, (void) argv, (void) requested, (void) provided;
    /* Otherwise a rank that has the option on would wait for us in the stock table. */
    if (!commpath_options_want_any(&session.options) && commpath_stock_table_exists()) {
        commpath_tree_decline();
    }
    if (is_on() && !session.began_as_session) {
        start();
        finishes_with_comm_self = session.reports_at_finalize && attach_to_comm_self();
    }
    if (session.keep_stock_table) {
        commpath_stock_table_release(true);
    }
}

static void at_init_error(int argc, char **argv, int requested, int *provided)
{
    (void) argc, (void) argv, (void) requested, (void) provided;
    if (commpath_options_want_any(&session.options)) {
        commpath_explain_failed_init(&session);
    }
}

static void at_finalize_start(void)
{
    if (!finishes_with_comm_self && !session.began_as_session && NULL != session.stack) {
        finish();
    }
}
