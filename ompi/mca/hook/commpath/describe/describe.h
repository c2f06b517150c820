/* Fills in the model from what this process can see. */
#ifndef COMMPATH_DESCRIBE_H
#define COMMPATH_DESCRIBE_H

#include "ompi/mca/hook/commpath/session.h"

/* A part with one profile and a group of one. */
commpath_report_t commpath_describe_rank(commpath_pool_t *pool, commpath_session_t *session);

/* Adds this host and its kind to the part. */
void commpath_describe_host(commpath_pool_t *pool, commpath_report_t *part, int launcher);

/* What any rank knows of the job, given a report that has its host. */
commpath_job_t commpath_job_facts(commpath_pool_t *pool, const commpath_session_t *session,
                                  const commpath_report_t *report);

/* Lists the ranks that a linked report lacks. False if memory ran out. */
bool commpath_list_missing(commpath_pool_t *pool, commpath_report_t *report);

/* For the collector, after the census: fills in the job, and links the report. */
bool commpath_describe_job(commpath_session_t *session, commpath_error_t *error);

/* The settings that bear on paths, as they were given. */
void commpath_describe_settings(commpath_pool_t *pool, commpath_profile_t *profile);

/* Says where each setting that mpirun passed on through the environment was really made. */
void commpath_trace_settings(commpath_pool_t *pool, commpath_report_t *report);

/* The components that are installed but not in use. The profile must have its modules. */
void commpath_describe_losers(commpath_pool_t *pool, commpath_profile_t *profile);

const char *commpath_time_now(commpath_pool_t *pool);

#endif
