/*
 * After the census the collector posts a notice: who is missing, and who should ask Open MPI about
 * whom. If any rank but itself has to ask, a second notice follows the answers. Every rank waits
 * for the last notice, so the report is out before the program can hang or abort.
 */
#include "ompi/mca/hook/commpath/describe/describe.h"
#include "ompi/mca/hook/commpath/gather/census.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/require.h"
#include "opal/mca/common/commpath/host/usage.h"
#include "opal/mca/common/commpath/model/survey.h"
#include "opal/mca/common/commpath/render/print.h"

/* These wait for ranks known to be at work, and only bound a launcher that has broken down. */
#define ANSWER_TIMEOUTS 6
#define NOTICE_TIMEOUTS 12

static commpath_traffic_t ask_open_mpi(commpath_pool_t *pool, const commpath_session_t *session,
                                       const commpath_notice_t *notice)
{
    commpath_tally_t tally = {.pool = pool, .traffic = {.rank = session->tree.rank}};

    COMMPATH_EACH (rank, session->tree.host_ranks) {
        session->stack->ask(&tally, &(commpath_target_t){.rank = *rank}, true);
    }
    COMMPATH_EACH (target, notice->targets) {
        if (!commpath_set_has(session->tree.host_ranks, target->rank)) {
            session->stack->ask(&tally, target, false);
        }
    }
    return tally.traffic;
}

static void take_answers(commpath_session_t *session, commpath_survey_t *survey,
                         const commpath_notice_t *notice)
{
    commpath_pool_t scratch = {0};
    commpath_traffic_t answer;

    COMMPATH_EACH (asker, notice->askers) {
        if (*asker == session->tree.rank) {
            answer = ask_open_mpi(&scratch, session, notice);
        } else if (!commpath_await(&scratch, COMMPATH_ANSWER,
                                   commpath_tree_sender(&session->tree, *asker, ANSWER_TIMEOUTS),
                                   &answer)) {
            continue;
        }
        if (!scratch.failed && commpath_traffic_is_sound(&answer)) {
            commpath_survey_answer(survey, &answer);
        }
    }
    commpath_pool_end_scratch(&scratch, &session->report_pool);
    commpath_survey_finish(survey);
}

static void obey(commpath_session_t *session, const commpath_notice_t *notice)
{
    bool expected = !commpath_set_has(notice->missing, session->tree.rank);

    session->all_take_part = 0 == notice->missing.count;
    session->keep_stock_table = notice->keep_stock_table > 0;
    session->reports_at_finalize = expected && notice->at_finalize > 0;
    session->gathers_at_finalize = session->reports_at_finalize;
    session->per_host = notice->per_host > 0;
    session->saved_as = commpath_strdup(&session->pool, notice->saved_as);
}

static void collect(commpath_session_t *session)
{
    commpath_pool_t *pool = &session->report_pool;
    commpath_report_t *report = &session->builder.report;
    commpath_notice_t notice = {0};
    commpath_error_t error = {"out of memory"};
    commpath_survey_t survey;

    if (pool->failed || !commpath_describe_job(session, &error)
        || !commpath_survey_start(&survey, &session->builder, &notice)) {
        commpath_complain("no report: %s", error.text);
        commpath_require_of(&session->options, NULL);
        commpath_post(COMMPATH_FIRST_NOTICE, NULL, false);
        return;
    }
    notice.missing = report->job.missing;
    /* A rank that has the option off would not enter the stock table. One without commpath does. */
    notice.keep_stock_table = notice.missing.count > 0 && !session->tree.some_decline;
    notice.at_finalize = commpath_options_want(&session->options, COMMPATH_AT_FINALIZE);
    notice.per_host = report->job.per_host;
    notice.saved_as = commpath_saved_path(pool, &session->output, &session->options, report);
    obey(session, &notice);

    bool alone = 1 == notice.askers.count && notice.askers.items[0] == session->tree.rank;
    if (!alone) {
        commpath_post(COMMPATH_FIRST_NOTICE, &notice, false);
    }
    take_answers(session, &survey, &notice);
    if (pool->failed) {
        commpath_complain("no report: out of memory");
    } else if (COMMPATH_NO_PROBE == session->options.probe) {
        commpath_deliver(&session->output, &session->options, report);
    }
    commpath_require_of(&session->options, pool->failed ? NULL : report);
    notice.rules_met = session->options.require;

    notice.askers.count = notice.targets.count = 0;
    commpath_post(alone ? COMMPATH_FIRST_NOTICE : COMMPATH_LAST_NOTICE, &notice, false);
}

/* Fetches a notice from the parent, and passes it on to our host. */
static bool relay(commpath_pool_t *pool, const commpath_tree_t *tree, commpath_topic_t topic,
                  commpath_notice_t *notice)
{
    bool received = commpath_await(pool, topic, commpath_tree_parent(tree, NOTICE_TIMEOUTS),
                                   notice);

    if (tree->leads_host && tree->host_ranks.count > 1) {
        commpath_post(topic, received ? notice : NULL, true);
    }
    return received;
}

static void follow(commpath_session_t *session)
{
    commpath_pool_t scratch = {0};
    commpath_notice_t notice;
    const char *rules_met = NULL;

    /* Should no notice come, our parent may still count on us, but we count on nobody. */
    session->reports_at_finalize = true;
    commpath_tree_let_collector_work(&session->tree);
    if (relay(&scratch, &session->tree, COMMPATH_FIRST_NOTICE, &notice)) {
        obey(session, &notice);
        if (commpath_set_has(notice.askers, session->tree.rank)) {
            commpath_traffic_t answer = ask_open_mpi(&scratch, session, &notice);
            commpath_post(COMMPATH_ANSWER, scratch.failed ? NULL : &answer, false);
        }
        if (0 == notice.askers.count
            || relay(&scratch, &session->tree, COMMPATH_LAST_NOTICE, &notice)) {
            rules_met = notice.rules_met;
        }
    }
    commpath_require_confirmed(&session->options, rules_met);
    commpath_pool_free(&scratch);
}

void commpath_gather_at_init(commpath_session_t *session)
{
    if (!commpath_tree_join(&session->pool, &session->tree, session->options.timeout,
                            COMMPATH_MPIRUN == session->launcher && !session->began_as_session)) {
        commpath_complain("rank %d is out of memory, and will not report", session->tree.rank);
        commpath_require_confirmed(&session->options, NULL);
        return;
    }
    commpath_take_census(session);
    if (session->tree.parent < 0) {
        collect(session);
        commpath_tree_stay_for_leaders(&session->tree, session->tree.start);
    } else {
        follow(session);
    }
    if (session->tree.leads_host && session->reports_at_finalize && !session->report_pool.failed) {
        session->usage_at_init = commpath_usage_read(&session->pool,
                                                     session->builder.report.kinds.items);
    }
}
