/* Reads the flows of a saved report, which can be millions, without building a tree for them. */
#ifndef COMMPATH_FLOW_ROWS_H
#define COMMPATH_FLOW_ROWS_H

#include "opal/mca/common/commpath/base/text.h"
#include "opal/mca/common/commpath/model/report.h"

/*
 * If the document's "flows" are plain rows, returns them and empties that array in the text.
 * Otherwise changes nothing, and leaves it to the JSON library to read them or to say what is
 * wrong.
 */
commpath_flows_t commpath_take_flow_rows(commpath_pool_t *pool, commpath_buffer_t *text);

#endif
