/* The probe's trial of RDMA, which goes through MPI itself. */
#include <stdlib.h>

#include "mpi.h"
#include "ompi/mca/hook/commpath/job.h"
#include "ompi/mca/hook/commpath/probe/prober.h"
#include "opal/mca/common/commpath/base/clock.h"
#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/medium.h"

#define DEADLINE_SECONDS 8
#define PINGS 20
#define CHUNK_SIZE (1 << 20)
#define BULK_SECONDS 0.3

/* Static, since a request that misses its deadline stays with MPI. */
static char *buffer;

static bool finish(MPI_Request *request, double deadline)
{
    int done = 0;

    while (0 == done && commpath_now() < deadline
           && MPI_SUCCESS == PMPI_Test(request, &done, MPI_STATUS_IGNORE)) {
    }
    return 0 != done;
}

static bool transfer(bool sends, int size, int partner, double deadline)
{
    MPI_Request request;
    int result = sends ? PMPI_Isend(buffer, size, MPI_BYTE, partner, 0, MPI_COMM_WORLD, &request)
                       : PMPI_Irecv(buffer, size, MPI_BYTE, partner, 0, MPI_COMM_WORLD, &request);

    return MPI_SUCCESS == result && finish(&request, deadline);
}

/* Each message's first byte says whether another follows. Returns the seconds for each, or -1. */
static double exchange(bool leads, int size, int partner, double deadline)
{
    double start = commpath_now();
    int count = 0;

    for (bool more = true; more; count++) {
        buffer[0] = (char) (1 == size ? count < PINGS : commpath_now() < start + BULK_SECONDS);
        if (!transfer(leads, size, partner, deadline)) {
            return -1;
        }
        more = 0 != buffer[0];
        if (!transfer(!leads, 1, partner, deadline)) {
            return -1;
        }
        start = 0 == count ? commpath_now() : start; /* the first sets up the connection */
    }
    return (commpath_now() - start) / COMMPATH_MAX(count - 1, 1);
}

static const char *first_port(const commpath_report_t *own)
{
    COMMPATH_EACH (module, own->profiles.items[0].modules) {
        if (COMMPATH_RDMA == commpath_medium_of(own, 0, module)) {
            return commpath_or(module->device, module->transport);
        }
    }
    return NULL;
}

/* MPI chooses among the ports, so the result is the pair's and goes under the first port's name. */
void commpath_probe_rdma(commpath_prober_t *prober, int partner, const commpath_card_t *card,
                         bool alone)
{
    commpath_trial_t trial = {.from = commpath_my_rank(),
                              .to = partner,
                              .to_host = card->host,
                              .device = first_port(&prober->session->builder.report),
                              .remote_port = -1,
                              .latency = -1,
                              .speed = -1,
                              .alone = alone};
    double deadline = commpath_now() + DEADLINE_SECONDS;

    if (card->has_rdma <= 0 || prober->card.has_rdma <= 0) {
        return;
    }
    buffer = NULL == buffer ? calloc(1, CHUNK_SIZE) : buffer;
    PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (int turn = 0; NULL != buffer && turn < 2 && COMMPATH_WORKS == trial.outcome; turn++) {
        bool leads = (0 == turn) == (trial.from < partner);
        double round_trip = exchange(leads, 1, partner, deadline);
        double per_chunk = round_trip < 0 ? -1 : exchange(leads, CHUNK_SIZE, partner, deadline);
        trial.outcome = round_trip < 0  ? COMMPATH_NO_ANSWER
                        : per_chunk < 0 ? COMMPATH_UNACKNOWLEDGED
                                        : COMMPATH_WORKS;
        if (leads && COMMPATH_WORKS == trial.outcome) {
            trial.latency = (int64_t) (round_trip / 2 * 1e9);
            trial.speed = (int) COMMPATH_MAX(
                CHUNK_SIZE * 8e-6 / COMMPATH_MAX(per_chunk - round_trip / 2, per_chunk / 2), 1);
        }
    }
    COMMPATH_ADD(prober->pool, prober->trials, trial);
}
