/* The compact form in which records travel over PMIx. It also serves to compare and copy them. */
#ifndef COMMPATH_WIRE_H
#define COMMPATH_WIRE_H

#include "opal/mca/common/commpath/base/index.h"
#include "opal/mca/common/commpath/model/field.h"

/* Appends the record to `out`. */
void commpath_encode(commpath_pool_t *pool, const commpath_type_t *type, const void *record,
                     commpath_buffer_t *out);

/* False unless the bytes are exactly one such record. All that it points to is in `pool`. */
bool commpath_decode(commpath_pool_t *pool, const commpath_type_t *type, const void *bytes,
                     size_t size, void *record);

/* Copies a record and all that it points to. */
bool commpath_copy(commpath_pool_t *pool, const commpath_type_t *type, const void *from, void *to);

/* A digest of the table, by which ranks built from different sources know not to mix. */
uint64_t commpath_type_digest(const commpath_type_t *type, uint64_t hash);

/* Keeps a list free of repeats. Zeroed, it suits an empty list. */
typedef struct {
    commpath_index_t index;
    commpath_buffer_t scratch;
} commpath_interner_t;

/* The position of an equal record in `list`, to which a copy is added if need be; or -1. */
int commpath_intern(commpath_pool_t *pool, commpath_interner_t *interner,
                    const commpath_type_t *type, commpath_list_t *list, const void *record);

#define COMMPATH_INTERN(pool, interner, type, list, record) \
    commpath_intern(pool, interner, type, (commpath_list_t *) &(list), record)

#endif
