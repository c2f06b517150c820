/* Who we are in the job, and where the other ranks are. */
#ifndef COMMPATH_JOB_H
#define COMMPATH_JOB_H

#include "ompi/mca/hook/commpath/compat/runtime.h"
#include "opal/mca/mca.h"

int commpath_my_rank(void);
int commpath_job_size(void);

opal_process_name_t commpath_name_of(int rank);

static inline bool commpath_same_name(opal_process_name_t a, opal_process_name_t b)
{
    return a.jobid == b.jobid && a.vpid == b.vpid;
}

/* -1 for a process of another job. */
int commpath_rank_of(opal_process_name_t name);

/* The job's ranks on this host, ours included. */
commpath_set_t commpath_host_ranks(commpath_pool_t *pool);

/* As the launcher names and numbers hosts; NULL or -1 if it does not say. */
const char *commpath_host_name_of(commpath_pool_t *pool, opal_process_name_t name);
int commpath_node_of(opal_process_name_t name);

/* What a process published for that component in the modex. Only `fetch` what surely exists. */
commpath_buffer_t commpath_advert_of(commpath_pool_t *pool, const mca_base_component_t *component,
                                     opal_process_name_t name, bool fetch);

/* Whether there are other ranks, and the launcher can carry nothing between us and them. */
bool commpath_job_is_cut_off(void);

/* One of COMMPATH_MPIRUN and its kin. Ask early: a singleton may later start a daemon. */
int commpath_detect_launcher(void);

/* The same, for a job known to be neither mpirun's nor a singleton. */
int commpath_direct_launcher(void);

#endif
