/*
 * Usage: timed FILE
 * An MPI program that sends nothing. Each rank appends a line to the file: when it entered and left
 * MPI_Init, when it entered and left MPI_Finalize, and the bytes on its heap between the two.
 */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double) time.tv_sec + (double) time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    double times[4] = {now()};
    int rank;

    MPI_Init(&argc, &argv);
    times[1] = now();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    struct mallinfo2 heap = mallinfo2();
    sleep(1); /* for the others to leave MPI_Init */
    times[2] = now();
    MPI_Finalize();
    times[3] = now();

    FILE *out = argc > 1 ? fopen(argv[1], "a") : NULL;
    return NULL == out
           || fprintf(out, "%d %f %f %f %f %zu\n", rank, times[0], times[1], times[2], times[3],
                      heap.uordblks + heap.hblkhd)
                  < 0
           || 0 != fclose(out);
}
