/*
 * Records left in PMIx for another rank to fetch. Put, commit and a retried get is the one method
 * that works under both mpirun and srun; a fence would pair with MPI's own if a rank abstained.
 */
#ifndef COMMPATH_MAIL_H
#define COMMPATH_MAIL_H

#include "opal/mca/common/commpath/base/clock.h"
#include "opal/mca/common/commpath/model/field.h"

/* Each rank posts each of these once at most. */
typedef enum {
    COMMPATH_HELLO,
    COMMPATH_DESCRIPTION,
    COMMPATH_FIRST_NOTICE,
    COMMPATH_ANSWER,
    COMMPATH_LAST_NOTICE,
    COMMPATH_CARD,
    COMMPATH_TRAFFIC,
    COMMPATH_RECEIPT,
    COMMPATH_PROBE_STEP /* and every number after it */
} commpath_topic_t;

#define COMMPATH_NO_DEADLINE 0.0

typedef struct {
    int rank;
    bool same_host;
    bool may_leave;  /* its daemon exits with it, taking its records along */
    double deadline; /* by commpath_now */
    int pid;         /* if not 0, the wait ends when that process does */
    double pause;    /* the least time between tries */
} commpath_sender_t;

/* Starts afresh, with new keys. Returns how many rounds came before. */
int commpath_next_round(void);

/* The time between tries of a rank that has waited so long. */
double commpath_pause_after(double waited, double least);

/* For up to a second. At init no message is under way, and waking would only take others' time. */
void commpath_sleep(double seconds);

/* Sleeps, keeping MPI progressing. */
void commpath_pause(double seconds);

/* With a NULL record, or if memory runs out, posts word that there is none, so nobody waits. */
void commpath_post(commpath_topic_t topic, const void *record, bool host_only);

#define COMMPATH_MOST_EXPECTED 32

/* Asks another host now for a record that will be awaited soon. */
void commpath_expect(commpath_topic_t topic, commpath_sender_t sender);

/* Drops the questions for lower ranks, which will not be awaited after all. */
void commpath_expect_none_below(int rank);

/* Waits for the record, at finalize keeping MPI progressing. Looks once even if the deadline has
 * passed. */
bool commpath_await(commpath_pool_t *pool, commpath_topic_t topic, commpath_sender_t sender,
                    void *record);

#endif
