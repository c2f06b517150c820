/* A program that runs alone although several ranks were asked for. */
#include "opal/mca/common/commpath/findings/check.h"

void commpath_check_singleton(commpath_case_t *c)
{
    const commpath_job_t *job = &c->report->job;

    if (1 == job->size && job->asked_for > 1 && COMMPATH_SINGLETON == job->launcher) {
        commpath_find(
            c, COMMPATH_WARNING, 0,
            "the program runs alone, as rank 0 of 1, although the batch system was asked for %d "
            "tasks. Start it with srun --mpi=pmix, or with this Open MPI's mpirun.",
            job->asked_for);
    }
}
