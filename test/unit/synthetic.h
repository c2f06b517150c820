/* Makes the records that a job of any size would send, and runs the collector's code on them. */
#ifndef COMMPATH_TEST_SYNTHETIC_H
#define COMMPATH_TEST_SYNTHETIC_H

#include "opal/mca/common/commpath/model/merge.h"

#define SYNTHETIC_BYTES 1000000 /* between each pair that talks, over all its rails */

typedef struct {
    int hosts; /* node0, node1..., each with eth0 and eth1 */
    int ranks_per_host;
    int peers;    /* each rank sends to the rank in its place on this many following hosts */
    int odd_rank; /* opened eth0 alone; -1 for none */
    bool per_host;
} synthetic_t;

/* The records, encoded as they would arrive. */
typedef struct {
    synthetic_t shape;
    COMMPATH_LIST(commpath_buffer_t) descriptions;
    COMMPATH_LIST(commpath_buffer_t) traffic;
} synthetic_records_t;

synthetic_records_t synthetic_records(commpath_pool_t *pool, synthetic_t shape);

/* The report at finalize. Sound only if the pool has not failed. */
commpath_report_t synthetic_collect(commpath_pool_t *pool, const synthetic_records_t *records);

#endif
