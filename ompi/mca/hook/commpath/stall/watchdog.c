#include "ompi/mca/hook/commpath/stall/watchdog.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>

#include "ompi/mca/hook/commpath/alone.h"
#include "ompi/mca/hook/commpath/gather/mail.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/stacks/btl/btl.h"
#include "ompi/mca/hook/commpath/stall/peer.h"
#include "ompi/mca/hook/commpath/stall/saved_trial.h"
#include "ompi/mca/mtl/base/base.h"
#include "ompi/mca/pml/base/base.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/medium.h"
#include <unistd.h>

#define LOOKS_PER_LIMIT 6
#define MOST_SUSPECTS 64

/* A connection that was stuck at the last look. */
typedef struct {
    commpath_stuck_t stuck;
    double since;
    bool dismissed;
} suspect_t;

typedef struct {
    commpath_pool_t pool;
    COMMPATH_LIST(suspect_t) suspects;
    int64_t acknowledged;
} look_t;

static struct {
    const commpath_session_t *session;
    commpath_openings_t btls;
    commpath_advertisers_t advertisers;
    mca_pml_base_module_del_procs_fn_t del_procs;
    pthread_t thread;
    pid_t owner; /* 0 while there is no thread */
    bool stopping;
} watchdog;

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t alarm_bell = PTHREAD_COND_INITIALIZER;

static void tell(commpath_pool_t *pool, commpath_trial_t *trial)
{
    const commpath_session_t *session = watchdog.session;
    commpath_report_t report;

    if (commpath_report_alone(pool, session, session->own, &report)
        && commpath_is_first_on_host(pool, "stalled")) {
        report.trials = (commpath_trials_t){trial, 1, 0};
        commpath_save_trial(pool, session->saved_as, report.job.number, trial);
        commpath_announce(pool, &report, "stalled");
    }
}

/* By the far end alone, since some stacks try again from another port. */
static suspect_t carry_over(const look_t *last, const commpath_stuck_t *stuck)
{
    COMMPATH_EACH (earlier, last->suspects) {
        if (commpath_ip_within(stuck->remote, earlier->stuck.remote)
            && stuck->remote.port == earlier->stuck.remote.port
            && stuck->acknowledged == earlier->stuck.acknowledged) {
            return (suspect_t){*stuck, earlier->since, earlier->dismissed};
        }
    }
    return (suspect_t){*stuck, commpath_now(), false};
}

static look_t look(const look_t *last)
{
    look_t next = {0};
    commpath_stucks_t found = {0};

    next.acknowledged = commpath_stuck_sockets(&next.pool, &found);
    COMMPATH_EACH (opened, watchdog.btls) {
        /* This costs more, so it waits until nothing moves. */
        if (NULL != opened->kind->find_failures && next.acknowledged == last->acknowledged) {
            opened->kind->find_failures(&next.pool, opened->btl, opened->module.device, &found);
        }
    }
    for (int i = 0; i < COMMPATH_MIN(found.count, MOST_SUSPECTS); i++) {
        COMMPATH_ADD(&next.pool, next.suspects, carry_over(last, &found.items[i]));
    }
    return next;
}

static bool tell_if_overdue(look_t *look, int limit)
{
    commpath_trial_t trial;

    COMMPATH_EACH (suspect, look->suspects) {
        double seconds = commpath_now() - suspect->since;
        if (suspect->dismissed || seconds < limit) {
            continue;
        }
        suspect->dismissed = true;
        if (commpath_trial_of(&look->pool, watchdog.advertisers, &suspect->stuck, &trial)) {
            trial.seconds = (int) seconds;
            tell(&look->pool, &trial);
            return true;
        }
    }
    return false;
}

/* False if told to stop. A jump of the clock only moves one look. */
static bool doze(double seconds)
{
    struct timespec end;

    clock_gettime(CLOCK_REALTIME, &end);
    int64_t nanoseconds = end.tv_nsec + (int64_t) (seconds * 1e9);
    end = (struct timespec){end.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_mutex_lock(&sleep_lock);
    while (!watchdog.stopping && 0 == pthread_cond_timedwait(&alarm_bell, &sleep_lock, &end)) {
    }
    bool goes_on = !watchdog.stopping;
    pthread_mutex_unlock(&sleep_lock);
    return goes_on;
}

static void *watch(void *unused)
{
    int limit = watchdog.session->options.stall;
    look_t last = {0};

    for (bool told = false; !told && doze((double) limit / LOOKS_PER_LIMIT);) {
        look_t next = look(&last);
        commpath_pool_free(&last.pool);
        last = next;
        told = tell_if_overdue(&last, limit);
    }
    commpath_pool_free(&last.pool);
    return unused;
}

void commpath_watchdog_stop(void)
{
    if (watchdog.owner == getpid()) {
        pthread_mutex_lock(&sleep_lock);
        watchdog.stopping = true;
        pthread_cond_signal(&alarm_bell);
        pthread_mutex_unlock(&sleep_lock);
        pthread_join(watchdog.thread, NULL);
        watchdog.owner = 0;
    }
}

/* UCX flushes and waits for its peers in here, so this too can stall. */
static int del_procs_then_stop(struct ompi_proc_t **procs, size_t count)
{
    int result = watchdog.del_procs(procs, count);

    mca_pml.pml_del_procs = watchdog.del_procs;
    commpath_watchdog_stop();
    return result;
}

static void find_advertisers(commpath_pool_t *pool)
{
    COMMPATH_ADD(pool, watchdog.advertisers, &mca_pml_base_selected_component.pmlm_version);
    if (commpath_same(commpath_pml_name(), "cm")) {
        COMMPATH_ADD(pool, watchdog.advertisers, &ompi_mtl_base_selected_component->mtl_version);
    }
    COMMPATH_EACH (opened, watchdog.btls) {
        if (!commpath_is_on_host_only(opened->module.transport)
            && (opened == watchdog.btls.items
                || opened[-1].btl->btl_component != opened->btl->btl_component)) {
            COMMPATH_ADD(pool, watchdog.advertisers, &opened->btl->btl_component->btl_version);
        }
    }
}

/* With every signal blocked, so that none of the program's is ever delivered to it. */
static bool start_thread(void)
{
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = 0 == pthread_create(&watchdog.thread, NULL, watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void commpath_watchdog_start(commpath_session_t *session)
{
    if (0 == session->options.stall || 1 == commpath_job_size() || commpath_job_is_cut_off()) {
        return;
    }
    memset(&watchdog, 0, sizeof(watchdog));
    watchdog.session = session;
    watchdog.btls = commpath_btl_list(&session->pool);
    find_advertisers(&session->pool);
    if (!session->pool.failed && start_thread()) {
        pthread_setname_np(watchdog.thread, "commpath-stall");
        watchdog.owner = getpid();
        watchdog.del_procs = mca_pml.pml_del_procs;
        mca_pml.pml_del_procs = del_procs_then_stop;
    }
}
