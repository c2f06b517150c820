/*
 * Usage: traffic STEP...
 * An MPI program whose traffic is known exactly. Every rank runs every step in turn:
 *
 *   send:FROM:TO:BYTES:COUNT     blocking sends
 *   ring:BYTES:COUNT             each rank to the next
 *   all:BYTES:COUNT              each rank to every other
 *   threads:FROM:TO:BYTES:COUNT  the same as send, from each of four threads
 *   last:FROM:TO:BYTES           sent by an MPI_COMM_SELF callback inside MPI_Finalize
 *   leave:FROM:TO:BYTES          a send that is freed unfinished, so MPI_Finalize must drive it
 *   again:FROM:TO:BYTES:COUNT    the same as send, by persistent requests
 *   put:FROM:TO:BYTES:COUNT      one-sided
 *   get:FROM:TO:BYTES:COUNT      the same, asked for by TO
 *   shared                       makes a shared-memory window
 *   spawn:RANKS:BYTES            rank 0 sends to the last child, which sends twice as much back
 *   sleep:RANK:SECONDS  abort:RANK  kill:RANK
 *   cd:FOLDER
 *   run:COMMAND                  rank 0 runs a shell command
 */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define THREADS 4

typedef struct {
    int from;
    int to;
    int bytes;
    int count;
} transfer_t;

static int rank;
static int size;
static char *program;

static char *buffer_of(size_t bytes)
{
    char *buffer = calloc(bytes + 1, 1);

    if (NULL == buffer) {
        abort();
    }
    return buffer;
}

static void *transfer(void *argument)
{
    const transfer_t *what = argument;
    char *buffer = buffer_of((size_t) what->bytes);

    for (int i = 0; i < what->count; i++) {
        if (rank == what->from) {
            MPI_Send(buffer, what->bytes, MPI_BYTE, what->to, 0, MPI_COMM_WORLD);
        }
        if (rank == what->to) {
            MPI_Recv(buffer, what->bytes, MPI_BYTE, what->from, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        }
    }
    free(buffer);
    return NULL;
}

static void shift(int distance, int bytes, int count)
{
    char *buffer = buffer_of(2 * (size_t) bytes);

    for (int i = 0; i < count; i++) {
        MPI_Sendrecv(buffer, bytes, MPI_BYTE, (rank + distance) % size, 0, buffer + bytes, bytes,
                     MPI_BYTE, (rank + size - distance) % size, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
    free(buffer);
}

static void step_send(transfer_t what)
{
    transfer(&what);
}

static void step_ring(transfer_t what)
{
    shift(1, what.from, what.to);
}

static void step_all(transfer_t what)
{
    for (int distance = 1; distance < size; distance++) {
        shift(distance, what.from, what.to);
    }
}

static void step_threads(transfer_t what)
{
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, transfer, &what);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
}

static int send_while_finalizing(MPI_Comm comm, int key, void *value, void *state)
{
    (void) comm, (void) key, (void) state;
    transfer(value);
    return MPI_SUCCESS;
}

static void step_last(transfer_t what)
{
    static transfer_t saved;
    int key;

    saved = what;
    saved.count = 1;
    if (rank == what.from) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_while_finalizing, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, &saved);
    } else {
        transfer(&saved);
    }
}

static void step_leave(transfer_t what)
{
    static char *buffer;
    MPI_Request request;

    what.count = 1;
    if (rank == what.from) {
        buffer = buffer_of((size_t) what.bytes);
        MPI_Isend(buffer, what.bytes, MPI_BYTE, what.to, 0, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    } else {
        transfer(&what);
    }
}

static void step_again(transfer_t what)
{
    char *buffer = buffer_of((size_t) what.bytes);
    MPI_Request request;

    if (rank == what.from) {
        MPI_Send_init(buffer, what.bytes, MPI_BYTE, what.to, 0, MPI_COMM_WORLD, &request);
    } else {
        MPI_Recv_init(buffer, what.bytes, MPI_BYTE, rank == what.to ? what.from : MPI_PROC_NULL, 0,
                      MPI_COMM_WORLD, &request);
    }
    for (int i = 0; i < what.count; i++) {
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE); /* NOLINT(clang-analyzer-optin.mpi.MPI-Checker) */
    }
    MPI_Request_free(&request);
    free(buffer);
}

static void one_sided(transfer_t what, int actor)
{
    char *buffer = buffer_of((size_t) what.bytes);
    MPI_Win window;

    MPI_Win_create(buffer, what.bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int i = 0; i < what.count; i++) {
        MPI_Win_fence(0, window);
        if (rank == actor && actor == what.from) {
            MPI_Put(buffer, what.bytes, MPI_BYTE, what.to, 0, what.bytes, MPI_BYTE, window);
        } else if (rank == actor) {
            MPI_Get(buffer, what.bytes, MPI_BYTE, what.from, 0, what.bytes, MPI_BYTE, window);
        }
    }
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    free(buffer);
}

static void step_put(transfer_t what)
{
    one_sided(what, what.from);
}

static void step_get(transfer_t what)
{
    one_sided(what, what.to);
}

static void step_shared(transfer_t what)
{
    MPI_Win window;
    void *base;

    (void) what;
    MPI_Win_allocate_shared(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_free(&window);
}

static void step_spawn(transfer_t what)
{
    char *buffer = buffer_of(2 * (size_t) what.to);
    char step[64];
    MPI_Comm other;

    snprintf(step, sizeof(step), "spawn:%d:%d", what.from, what.to);
    MPI_Comm_get_parent(&other);
    if (MPI_COMM_NULL == other) {
        MPI_Comm_spawn(program, (char *[]){step, NULL}, what.from, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                       &other, MPI_ERRCODES_IGNORE);
        if (0 == rank) {
            MPI_Send(buffer, what.to, MPI_BYTE, what.from - 1, 0, other);
            MPI_Recv(buffer, 2 * what.to, MPI_BYTE, what.from - 1, 0, other, MPI_STATUS_IGNORE);
        }
    } else if (rank == size - 1) {
        MPI_Recv(buffer, what.to, MPI_BYTE, 0, 0, other, MPI_STATUS_IGNORE);
        MPI_Send(buffer, 2 * what.to, MPI_BYTE, 0, 0, other);
    }
    MPI_Comm_disconnect(&other);
    free(buffer);
}

static void step_sleep(transfer_t what)
{
    sleep(rank == what.from ? (unsigned) what.to : 0);
}

static void step_abort(transfer_t what)
{
    if (rank == what.from) {
        MPI_Abort(MPI_COMM_WORLD, 7);
    }
}

static void step_kill(transfer_t what)
{
    if (rank == what.from) {
        raise(SIGKILL);
    }
}

static int run_step(char *step)
{
    static const struct {
        const char *name;
        void (*run)(transfer_t what);
    } steps[] = {
        {"send", step_send},       {"ring", step_ring},   {"all", step_all},
        {"threads", step_threads}, {"last", step_last},   {"leave", step_leave},
        {"sleep", step_sleep},     {"abort", step_abort}, {"kill", step_kill},
        {"again", step_again},     {"put", step_put},     {"get", step_get},
        {"shared", step_shared},   {"spawn", step_spawn},
    };
    const char *name = strsep(&step, ":");
    int numbers[4] = {0};

    if (0 == strcmp(name, "cd")) {
        return 0 != chdir(step);
    }
    if (0 == strcmp(name, "run")) {
        return 0 == rank && 0 != system(step); /* NOLINT(cert-env33-c) */
    }
    for (int i = 0; i < 4 && NULL != step; i++) {
        numbers[i] = (int) strtol(strsep(&step, ":"), NULL, 10);
    }
    for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
        if (0 == strcmp(name, steps[i].name)) {
            steps[i].run((transfer_t){numbers[0], numbers[1], numbers[2], numbers[3]});
            return 0;
        }
    }
    fprintf(stderr, "traffic: no step '%s'\n", name);
    return 1;
}

int main(int argc, char **argv)
{
    int wanted = MPI_THREAD_SINGLE;
    int provided;
    int failed = 0;

    for (int i = 1; i < argc; i++) {
        wanted = 0 == strncmp(argv[i], "threads", strlen("threads")) ? MPI_THREAD_MULTIPLE : wanted;
    }
    program = argv[0];
    MPI_Init_thread(&argc, &argv, wanted, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 1; i < argc; i++) {
        failed |= run_step(argv[i]);
    }
    MPI_Finalize();
    if (0 == rank) {
        puts("traffic: done");
    }
    return failed;
}
