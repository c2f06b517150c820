/*
 * Usage: counting PEERS MESSAGES THREADS
 * The component's counters alone, with more peers than a test cluster can have. Each thread counts
 * that many messages, to the peers in turn. Prints the heap that they took; fails if a count is
 * off.
 */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "ompi/mca/hook/commpath/stacks/counters.h"

#define MOST_THREADS 16
#define ENDPOINT_SIZE 720 /* about btl/tcp's, as the addresses are the keys */

static long peers;
static long messages;
static char *endpoints;

static __attribute__((noinline)) void count_message(void *endpoint)
{
    bool shared = commpath_counters.threaded;
    commpath_counter_t *counter = commpath_counter_guess(shared, &peers, endpoint);

    if (NULL != counter) {
        commpath_count_as(shared, &counter->sent, 8, 1);
        return;
    }
    counter = commpath_counter_find(&peers, endpoint);
    if (NULL == counter) {
        counter = commpath_counter_add(&peers, endpoint, (opal_process_name_t){0}, NULL);
    }
    commpath_count(&counter->sent, 8, 1);
}

static void *send_all(void *unused)
{
    for (long i = 0; i < messages; i++) {
        count_message(endpoints + i % peers * ENDPOINT_SIZE);
    }
    return unused;
}

static size_t heap(void)
{
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

int main(int argc, char **argv)
{
    pthread_t threads[MOST_THREADS];
    long count = 4 == argc ? strtol(argv[3], NULL, 10) : 0;
    int64_t total = 0;

    if (count < 1 || count > MOST_THREADS) {
        return 2;
    }
    peers = strtol(argv[1], NULL, 10);
    messages = strtol(argv[2], NULL, 10);
    endpoints = calloc((size_t) peers, ENDPOINT_SIZE);
    size_t before = heap();
    commpath_counters_start();
    commpath_counters.threaded = count > 1;
    for (int i = 0; i < count; i++) {
        pthread_create(&threads[i], NULL, send_all, NULL);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    COMMPATH_EACH (counter, commpath_counters.all) {
        total += (*counter)->sent.messages;
    }
    printf("%zu\n", heap() - before);
    return total != messages * count || commpath_counters.all.count != peers;
}
