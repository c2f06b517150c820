#include "ompi_config.h"

#include "ompi/mca/hook/commpath/gather/mail.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "ompi/mca/hook/commpath/compat/pending.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/runtime/params.h"
#include "opal/mca/common/commpath/model/schema.h"
#include "opal/mca/common/commpath/model/wire.h"
#include "opal/runtime/opal_progress.h"

#define KEY_SIZE 48
#define SHORTEST_PAUSE 0.0005
#define LONGEST_PAUSE 1.0
#define PROGRESS_MICROSECONDS 100 /* as in MPI_Finalize's own wait */

static const commpath_type_t *const types[] = {
    [COMMPATH_HELLO] = &commpath_hello_type,
    [COMMPATH_DESCRIPTION] = &commpath_description_type,
    [COMMPATH_FIRST_NOTICE] = &commpath_notice_type,
    [COMMPATH_ANSWER] = &commpath_traffic_type,
    [COMMPATH_LAST_NOTICE] = &commpath_notice_type,
    [COMMPATH_TRAFFIC] = &commpath_traffic_type,
    [COMMPATH_RECEIPT] = &commpath_hello_type,
    [COMMPATH_CARD] = &commpath_card_type,
    [COMMPATH_PROBE_STEP] = &commpath_probing_type,
};

static const commpath_type_t *type_of(commpath_topic_t topic)
{
    return types[COMMPATH_MIN(topic, COMMPATH_PROBE_STEP)];
}

static bool is_at_finalize(commpath_topic_t topic)
{
    return COMMPATH_TRAFFIC == topic || COMMPATH_RECEIPT == topic;
}

static int rounds;

/*
 * Slurm's daemon can block for good on a question for a host that has died. After one silence we
 * ask nothing of it that would block us too, and after two in a row, nothing at all.
 */
static bool daemon_is_suspect;
static int silences;

int commpath_next_round(void)
{
    return rounds++;
}

/* A rank with a build whose records differ uses other keys, and so is simply missing. */
static const char *key_of(char key[KEY_SIZE], commpath_topic_t topic)
{
    static uint64_t digest;

    if (0 == digest) {
        for (int i = 0; i < COMMPATH_COUNT(types); i++) {
            digest = commpath_type_digest(types[i], digest);
        }
    }
    snprintf(key, KEY_SIZE, COMMPATH_KEY_PREFIX "%x.%d.%d", (unsigned) (digest >> 32),
             COMMPATH_MAX(rounds, 1), topic);
    return key;
}

void commpath_post(commpath_topic_t topic, const void *record, bool host_only)
{
    static const char nothing = '\xff'; /* an unfinished number, which no decoder accepts */
    commpath_pool_t scratch = {0};
    commpath_buffer_t bytes = {0};
    char key[KEY_SIZE];

    if (1 == commpath_job_size() || daemon_is_suspect || commpath_job_is_cut_off()) {
        return;
    }
    if (NULL != record) {
        commpath_encode(&scratch, type_of(topic), record, &bytes);
    }
    if (scratch.failed || NULL == record
        || !commpath_runtime_put(key_of(key, topic), bytes.items, (size_t) bytes.count,
                                 host_only)) {
        commpath_runtime_put(key_of(key, topic), &nothing, 1, host_only);
    }
    commpath_pool_free(&scratch);
}

static commpath_asking_t asking_for(commpath_topic_t topic, commpath_sender_t sender)
{
    if (!sender.same_host) {
        return sender.may_leave ? COMMPATH_REMOTE_IF_THERE : COMMPATH_REMOTE_NOW;
    }
    if (is_at_finalize(topic) && sender.may_leave) {
        return COMMPATH_LOCAL_IF_THERE;
    }
    /* At finalize a late rank may need our progress, so we must not block. */
    return topic >= COMMPATH_TRAFFIC || commpath_now() > sender.deadline ? COMMPATH_LOCAL_NOW
                                                                         : COMMPATH_LOCAL_SOON;
}

typedef enum { NOT_YET, RECEIVED, NOTHING } outcome_t;

/* Questions that were put ahead of time, so that the hosts' round trips overlap. */
static struct {
    int rank;
    commpath_topic_t topic;
    commpath_pending_t *pending;
    bool repeated;
} early[COMMPATH_MOST_EXPECTED];

/* The slot that has a question for the rank, or else a free one, or else -1. */
static int slot_for(int rank)
{
    int slot = -1;

    for (int i = 0; i < COMMPATH_COUNT(early); i++) {
        if (NULL != early[i].pending && early[i].rank == rank) {
            return i;
        }
        slot = NULL == early[i].pending ? i : slot;
    }
    return slot;
}

/* A question that came too soon is put once more, and no oftener, as the host may be hours late. */
void commpath_expect(commpath_topic_t topic, commpath_sender_t sender)
{
    int slot = sender.same_host || daemon_is_suspect ? -1 : slot_for(sender.rank);
    commpath_pending_t *earlier = slot < 0 ? NULL : early[slot].pending;
    char key[KEY_SIZE];

    if (slot < 0
        || (NULL != earlier && (early[slot].repeated || !commpath_pending_came_empty(earlier)))) {
        return;
    }
    if (NULL != earlier) {
        commpath_pending_abandon(earlier);
    }
    early[slot].rank = sender.rank;
    early[slot].topic = topic;
    early[slot].repeated = NULL != earlier;
    early[slot].pending = commpath_runtime_ask(commpath_name_of(sender.rank), key_of(key, topic),
                                               asking_for(topic, sender));
}

void commpath_expect_none_below(int rank)
{
    for (int i = 0; i < COMMPATH_COUNT(early); i++) {
        if (NULL != early[i].pending && early[i].rank < rank) {
            commpath_pending_abandon(early[i].pending);
            early[i].pending = NULL;
        }
    }
}

static commpath_value_t fetch(commpath_pool_t *pool, commpath_topic_t topic,
                              commpath_sender_t sender)
{
    char key[KEY_SIZE];

    for (int i = 0; i < COMMPATH_COUNT(early); i++) {
        if (NULL != early[i].pending && early[i].rank == sender.rank && early[i].topic == topic) {
            commpath_value_t value = commpath_pending_wait(pool, early[i].pending);
            early[i].pending = NULL;
            value.owner_gone &= sender.may_leave;
            return value;
        }
    }
    return commpath_runtime_get(pool, commpath_name_of(sender.rank), key_of(key, topic),
                                asking_for(topic, sender));
}

static outcome_t look(commpath_pool_t *pool, commpath_topic_t topic, commpath_sender_t sender,
                      void *record)
{
    commpath_pool_t scratch = {0};
    commpath_value_t value = fetch(&scratch, topic, sender);
    outcome_t outcome = value.owner_gone ? NOTHING : NOT_YET;
    silences = value.owner_gone ? silences + 1 : 0;
    if (value.owner_gone && is_at_finalize(topic)) {
        daemon_is_suspect = true;
        ompi_async_mpi_finalize = true; /* its fence could never end */
    }

    if (value.found && !scratch.failed) {
        outcome = commpath_decode(pool, type_of(topic), value.bytes.items,
                                  (size_t) value.bytes.count, record)
                      ? RECEIVED
                      : NOTHING;
    }
    commpath_pool_free(&scratch);
    return outcome;
}

static bool is_hopeless(commpath_sender_t sender)
{
    return (COMMPATH_NO_DEADLINE != sender.deadline && commpath_now() > sender.deadline)
           || commpath_runtime_has_failed(commpath_name_of(sender.rank))
           || (sender.pid > 0 && 0 != kill(sender.pid, 0) && ESRCH == errno);
}

/* Each try between hosts costs traffic, so the longer we wait the less often we ask. */
double commpath_pause_after(double waited, double least)
{
    return COMMPATH_MAX(COMMPATH_MIN(waited / 4, LONGEST_PAUSE), SHORTEST_PAUSE + least);
}

void commpath_sleep(double seconds)
{
    usleep((useconds_t) (COMMPATH_MIN(seconds, LONGEST_PAUSE) * 1e6));
}

void commpath_pause(double seconds)
{
    for (double end = commpath_now() + seconds; commpath_now() < end;) {
        opal_progress();
        usleep(PROGRESS_MICROSECONDS);
    }
}

bool commpath_await(commpath_pool_t *pool, commpath_topic_t topic, commpath_sender_t sender,
                    void *record)
{
    double start = commpath_now();

    while (silences < 2) {
        bool last_try = is_hopeless(sender);
        outcome_t outcome = look(pool, topic, sender, record);
        if (NOT_YET != outcome || last_try) {
            return RECEIVED == outcome;
        }
        double seconds = commpath_pause_after(commpath_now() - start, sender.pause);
        if (is_at_finalize(topic)) {
            commpath_pause(seconds);
        } else {
            commpath_sleep(seconds);
        }
    }
    return false;
}
