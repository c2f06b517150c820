/* Usage: sessions COUNT. That many MPI sessions in turn; in each, rank 0 sends to the last. */
#include <mpi.h>
#include <stdlib.h>

static void run_session(void)
{
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    static char buffer[100000];
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    int rank;
    int size;

    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    if (0 == rank) {
        MPI_Send(buffer, sizeof(buffer), MPI_BYTE, size - 1, 0, comm);
    } else if (size - 1 == rank) {
        MPI_Recv(buffer, sizeof(buffer), MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE);
    }
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
#else
    abort();
#endif
}

int main(int argc, char **argv)
{
    for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 1; left > 0; left--) {
        run_session();
    }
    return 0;
}
