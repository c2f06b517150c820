#include "ompi/mca/hook/commpath/probe/probe.h"

#include <stdlib.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/compat/runtime.h"
#include "ompi/mca/hook/commpath/gather/mail.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/probe/prober.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/findings/findings.h"
#include "opal/mca/common/commpath/host/sysfs.h"
#include "opal/mca/common/commpath/model/rails.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/words.h"
#include "opal/mca/common/commpath/probe/schedule.h"
#include "opal/mca/common/commpath/render/print.h"
#include "opal/mca/common/commpath/render/save.h"

#define FEW_HOSTS 3 /* only one pair is at work at a time */
#define SECONDS_ALONE 0.8
#define SECONDS_TOGETHER 0.25
#define SECONDS_PER_TURN 60 /* a bound on one host's trials with another, however many fail */
#define MOST_OPINIONS 64
#define SHORT_PAUSE 0.01
#define LONG_PAUSE 0.25

/*
 * What is posted, as offsets from COMMPATH_PROBE_STEP. Partners keep in step by each other's TURN,
 * two to a round, so that the collector is not needed between rounds.
 */
enum { START, RESULTS, RETRY_LIST, END, RETRY, TURN = RETRY + MOST_OPINIONS };

typedef struct {
    commpath_prober_t prober;
    commpath_tree_t *tree;
    commpath_set_t leaders;
    int rounds;
} probe_t;

static void post(int step, commpath_probing_t record)
{
    commpath_post(COMMPATH_PROBE_STEP + step, &record, false);
}

static bool await(probe_t *probe, commpath_topic_t topic, int rank, int turns, void *record)
{
    commpath_sender_t sender = commpath_tree_sender(probe->tree, rank, 0);

    sender.deadline = commpath_now() + (double) turns * SECONDS_PER_TURN;
    sender.pause = turns > 2 ? LONG_PAUSE : SHORT_PAUSE;
    return commpath_await(probe->prober.pool, topic, sender, record);
}

static commpath_probing_t await_step(probe_t *probe, int step, int rank, int turns)
{
    commpath_probing_t record;

    return await(probe, COMMPATH_PROBE_STEP + step, rank, turns, &record) ? record
                                                                          : (commpath_probing_t){0};
}

/* A rank's standard error is a pipe, so it is mpirun's that decides. */
static void show_progress(const probe_t *probe, const char *text)
{
    commpath_pool_t *pool = probe->prober.pool;
    int daemon = probe->prober.session->builder.report.hosts.items[0].daemon.pid;

    if (probe->tree->parent < 0
        && (isatty(STDERR_FILENO)
            || commpath_starts_with(
                commpath_read_link(pool, commpath_format(pool, "/proc/%d/fd", daemon), "2"),
                "/dev/pts/"))) {
        commpath_tell("\r%-50s\r", commpath_or(text, ""));
    }
}

/* The lower rank sends first, once the higher has finished the round before. */
static void play_round(probe_t *probe, int round, int partner)
{
    bool alone = probe->leaders.count <= FEW_HOSTS;
    bool first = probe->tree->rank < partner;
    int turn = TURN + 2 * round;
    commpath_card_t card;

    if (!await(probe, COMMPATH_CARD, partner, 1, &card)) {
        return;
    }
    if (!first || round > 0) {
        await_step(probe, first ? turn - 1 : turn, partner, 2);
    }
    commpath_probe_rails(&probe->prober, partner, &card, alone ? SECONDS_ALONE : SECONDS_TOGETHER,
                         alone);
    post(turn, (commpath_probing_t){0});
    if (first) {
        await_step(probe, turn, partner, 2);
    }
    commpath_probe_rdma(&probe->prober, partner, &card, alone);
}

static void play_rounds(probe_t *probe)
{
    int own = commpath_set_find(probe->leaders, probe->tree->rank);

    for (int round = 0; own >= 0 && NULL != probe->leaders.items && round < probe->rounds;
         round++) {
        int partner = commpath_partner_in(probe->leaders.count, round, own);
        show_progress(probe,
                      commpath_format(probe->prober.pool, "commpath: probing, round %d of %d",
                                      round + 1, probe->rounds));
        if (partner >= 0) {
            play_round(probe, round, probe->leaders.items[partner]);
        }
        post(TURN + 2 * round + 1, (commpath_probing_t){0});
    }
}

static void keep_trials(commpath_session_t *session, commpath_trials_t trials)
{
    commpath_report_t *report = &session->builder.report;
    commpath_trial_t copy;

    COMMPATH_EACH (trial, trials) {
        if (commpath_group_of(report, trial->from) >= 0
            && commpath_copy(&session->report_pool, &commpath_trial_type, trial, &copy)) {
            COMMPATH_ADD(&session->report_pool, report->trials, copy);
        }
    }
}

/* Each is run by its sender once the one before is done, and posted. */
static void retry_own(probe_t *probe, commpath_trials_t list)
{
    commpath_card_t card;

    for (int i = 0; i < COMMPATH_MIN(list.count, MOST_OPINIONS); i++) {
        commpath_trial_t trial = list.items[i];
        if (trial.from != probe->tree->rank) {
            continue;
        }
        if (i > 0 && list.items[i - 1].from != trial.from) {
            await_step(probe, RETRY + i - 1, list.items[i - 1].from, 2);
        }
        trial.alone = 1;
        probe->prober.trials = (commpath_trials_t){0};
        if (await(probe, COMMPATH_CARD, trial.to, 1, &card)) {
            commpath_probe_rail(&probe->prober, trial, &card, SECONDS_ALONE);
        }
        post(RETRY + i, (commpath_probing_t){.trials = probe->prober.trials});
        if (probe->tree->parent < 0) {
            keep_trials(probe->prober.session, probe->prober.trials);
        }
    }
}

static void collect(probe_t *probe)
{
    commpath_session_t *session = probe->prober.session;

    keep_trials(session, probe->prober.trials);
    for (int i = 1; i < probe->leaders.count; i++) {
        keep_trials(session, await_step(probe, RESULTS, probe->leaders.items[i], 2).trials);
    }
    show_progress(probe, "commpath: probing the slowest links alone");
    commpath_trials_t list = probe->leaders.count <= FEW_HOSTS
                                 ? (commpath_trials_t){0}
                                 : commpath_second_opinions(probe->prober.pool,
                                                            &session->builder.report);
    post(RETRY_LIST, (commpath_probing_t){.trials = list});
    retry_own(probe, list);
    for (int i = 0; i < COMMPATH_MIN(list.count, MOST_OPINIONS); i++) {
        if (list.items[i].from != probe->tree->rank) {
            keep_trials(session, await_step(probe, RETRY + i, list.items[i].from, 2).trials);
        }
    }
    show_progress(probe, NULL);
    commpath_trials_sort(&session->builder.report);
}

static void lead(probe_t *probe)
{
    commpath_session_t *session = probe->prober.session;
    int parent = probe->tree->parent;

    commpath_prober_open(&probe->prober);
    commpath_post(COMMPATH_CARD, &probe->prober.card, false);
    for (int host = 0; parent < 0 && host < session->builder.report.hosts.count; host++) {
        COMMPATH_ADD(probe->prober.pool, probe->leaders,
                     session->builder.report.ranks_of_host[host].items[0]);
    }
    if (parent < 0) {
        post(START, (commpath_probing_t){.leaders = probe->leaders});
    } else {
        probe->leaders = await_step(probe, START, parent, 1).leaders;
    }
    probe->rounds = commpath_rounds_for(probe->leaders.count,
                                        COMMPATH_PROBE_ALL_PAIRS == session->options.probe);
    play_rounds(probe);
    if (parent < 0) {
        collect(probe);
    } else {
        post(RESULTS, (commpath_probing_t){.trials = probe->prober.trials});
        retry_own(probe, await_step(probe, RETRY_LIST, parent, 2 * probe->rounds + 1).trials);
        await_step(probe, END, parent, MOST_OPINIONS);
    }
    commpath_prober_close(&probe->prober);
}

/* A message that is stuck in MPI would hang MPI_Finalize, so then the job is aborted. */
static void conclude(commpath_pool_t *pool, commpath_session_t *session)
{
    const commpath_report_t *report = &session->builder.report;
    commpath_diagnosis_t diagnosis = commpath_diagnose(pool, report,
                                                       commpath_summarise(pool, report));

    commpath_deliver(&session->output, &session->options, report);
    if (report->hosts.count < 2) {
        commpath_complain("there is no link to probe: run it on at least two hosts");
    }
    COMMPATH_EACH (trial, report->trials) {
        if (NULL == trial->remote_address && COMMPATH_WORKS != trial->outcome) {
            commpath_runtime_abort(EXIT_FAILURE);
        }
    }
    setenv(COMMPATH_PROBE_RESULT,
           commpath_has_error(&diagnosis) || session->output.json_failed ? "1" : "0", 1);
}

void commpath_probe(commpath_session_t *session)
{
    commpath_pool_t pool = {0};
    probe_t probe = {.prober = {.session = session, .pool = &pool}, .tree = &session->tree};
    double start = commpath_now();

    if (session->report_pool.failed || !session->all_take_part) {
        if (session->tree.parent < 0) {
            commpath_complain("cannot probe: %s",
                              commpath_job_is_cut_off()
                                  ? commpath_missing_words(&pool, &session->builder.report.job)
                                  : "not every rank has the component; see 'commpath doctor'");
            commpath_pool_free(&pool);
        }
        setenv(COMMPATH_PROBE_RESULT, "2", 1);
        return;
    }
    setenv(COMMPATH_PROBE_RESULT, "0", 1);
    if (session->tree.leads_host) {
        lead(&probe);
    } else {
        /* Asleep, so as not to take a CPU from the trials. */
        commpath_sender_t leader = commpath_tree_parent(&session->tree, 0);
        commpath_await(&pool, COMMPATH_PROBE_STEP + END, leader, &(commpath_probing_t){0});
    }
    if (session->tree.parent < 0) {
        conclude(&pool, session);
    }
    post(END, (commpath_probing_t){0});
    if (session->tree.parent < 0) {
        commpath_tree_stay_for_leaders(&session->tree, start - 4 * LONG_PAUSE);
    }
    commpath_pool_free(&pool);
}
