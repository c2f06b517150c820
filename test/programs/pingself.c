/*
 * Usage: pingself COUNT [threads]
 * Sends itself that many 8-byte messages, so that nothing polls; with "threads", under
 * MPI_THREAD_MULTIPLE.
 */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    double sent = 0;
    double received;
    int level;
    MPI_Request request;

    MPI_Init_thread(&argc, &argv, argc > 2 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; left--) {
        MPI_Irecv(&received, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Send(&sent, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return MPI_Finalize();
}
