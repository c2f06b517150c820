#include "ompi/mca/hook/commpath/job.h"

#include <stdlib.h>

#include "ompi/proc/proc.h"
#include "opal/mca/common/commpath/model/report.h"

int commpath_my_rank(void)
{
    return (int) opal_proc_local_get()->proc_name.vpid;
}

int commpath_job_size(void)
{
    return ompi_proc_world_size();
}

opal_process_name_t commpath_name_of(int rank)
{
    opal_process_name_t name = opal_proc_local_get()->proc_name;

    name.vpid = (opal_vpid_t) rank;
    return name;
}

int commpath_rank_of(opal_process_name_t name)
{
    return name.jobid == opal_proc_local_get()->proc_name.jobid ? (int) name.vpid : -1;
}

commpath_set_t commpath_host_ranks(commpath_pool_t *pool)
{
    opal_process_name_t whole_job = commpath_name_of(0);
    int allowance = commpath_job_size();
    commpath_set_t ranks = {0};

    whole_job.vpid = OPAL_VPID_WILDCARD;
    commpath_value_t list = commpath_runtime_get(pool, whole_job, "pmix.lpeers",
                                                 COMMPATH_LOCAL_NOW);
    commpath_set_parse(pool, commpath_buffer_text(&list.bytes), &allowance, &ranks);
    COMMPATH_ADD(pool, ranks, commpath_my_rank());
    commpath_set_tidy(&ranks);
    return ranks;
}

const char *commpath_host_name_of(commpath_pool_t *pool, opal_process_name_t name)
{
    commpath_value_t host = commpath_runtime_get(pool, name, "pmix.hname", COMMPATH_KNOWN_ALREADY);
    return 0 == host.bytes.count ? NULL : host.bytes.items;
}

int commpath_node_of(opal_process_name_t name)
{
    commpath_pool_t scratch = {0};
    int64_t node =
        commpath_runtime_get(&scratch, name, "pmix.nodeid", COMMPATH_KNOWN_ALREADY).number;

    commpath_pool_free(&scratch);
    return node < INT32_MAX ? (int) node : -1;
}

commpath_buffer_t commpath_advert_of(commpath_pool_t *pool, const mca_base_component_t *component,
                                     opal_process_name_t name, bool fetch)
{
    const char *key = commpath_format(
        pool, "%s.%s.%d.%d", component->mca_type_name, component->mca_component_name,
        component->mca_component_major_version, component->mca_component_minor_version);
    commpath_value_t value = NULL == key
                                 ? (commpath_value_t){0}
                                 : commpath_runtime_get(pool, name, key, COMMPATH_KNOWN_ALREADY);

    if (!value.found && NULL != key && fetch) {
        value = commpath_runtime_get(pool, name, key, COMMPATH_REMOTE_NOW);
    }
    return value.bytes;
}

bool commpath_job_is_cut_off(void)
{
    return commpath_job_size() > 1 && !commpath_runtime_is_pmix();
}

int commpath_direct_launcher(void)
{
    return NULL == getenv("SLURM_STEP_ID") ? COMMPATH_OTHER_LAUNCHER : COMMPATH_SRUN;
}

int commpath_detect_launcher(void)
{
    if (NULL != getenv("OMPI_COMM_WORLD_SIZE")) {
        return COMMPATH_MPIRUN;
    }
    if (NULL == getenv("PMIX_RANK") && NULL == getenv("PMI_RANK")) {
        return COMMPATH_SINGLETON;
    }
    return commpath_direct_launcher();
}
