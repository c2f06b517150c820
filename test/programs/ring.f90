! Each rank sends 100 integers to the next.
program ring
    use mpi
    implicit none
    integer :: rank, ranks, error, numbers(100) = 0

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call MPI_Sendrecv_replace(numbers, 100, MPI_INTEGER, mod(rank + 1, ranks), 0, &
                              mod(rank + ranks - 1, ranks), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Finalize(error)
end program ring
