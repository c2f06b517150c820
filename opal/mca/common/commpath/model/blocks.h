/* Alike hosts in blocks, each with the devices that matter and what they are chosen for. */
#ifndef COMMPATH_BLOCKS_H
#define COMMPATH_BLOCKS_H

#include "opal/mca/common/commpath/model/summary.h"

enum { COMMPATH_FOR_MPI = 1, COMMPATH_FOR_OOB = 2, COMMPATH_PERHAPS_MPI = 4 };

typedef struct {
    const commpath_device_t *device;
    int uses;
    int slot; /* of the address in use */
} commpath_line_t;

typedef COMMPATH_LIST(commpath_line_t) commpath_lines_t;

typedef struct {
    commpath_set_t hosts;
    commpath_lines_t lines;
} commpath_block_t;

typedef COMMPATH_LIST(commpath_block_t) commpath_blocks_t;

commpath_blocks_t commpath_blocks(commpath_pool_t *pool, const commpath_report_t *report,
                                  commpath_sections_t sections);

/* "MPI, out-of-band". */
const char *commpath_use_words(int uses);

/* The networks that the line's device is in on the block's hosts. */
const char *commpath_line_network(commpath_pool_t *pool, const commpath_report_t *report,
                                  const commpath_block_t *block, const commpath_line_t *line);

#endif
