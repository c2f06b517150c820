/*
 * A number is stored plus one, seven bits to a byte. A string is its length, or -1, then its
 * bytes; a set is a string of ranges; an array is its length, then its items.
 */
#include "opal/mca/common/commpath/model/wire.h"

#include <string.h>

#include "opal/mca/common/commpath/model/report.h"

typedef struct {
    commpath_pool_t *pool;
    const unsigned char *next;
    const unsigned char *end;
    int allowance;
} reader_t;

static void put_number(commpath_pool_t *pool, commpath_buffer_t *out, int64_t number)
{
    unsigned char bytes[10];
    size_t size = 0;
    uint64_t rest = (uint64_t) number + 1;

    for (; rest >= 0x80; rest >>= 7) {
        bytes[size++] = (unsigned char) (rest | 0x80);
    }
    bytes[size++] = (unsigned char) rest;
    commpath_append_bytes(pool, out, bytes, size);
}

static void put_string(commpath_pool_t *pool, commpath_buffer_t *out, const char *text)
{
    put_number(pool, out, NULL == text ? -1 : (int64_t) strlen(text));
    if (NULL != text) {
        commpath_append_bytes(pool, out, text, strlen(text));
    }
}

static void put_value(commpath_pool_t *pool, commpath_buffer_t *out, const commpath_field_t *field,
                      const void *value)
{
    const commpath_list_t *list = value;

    if (commpath_field_is_number(field)) {
        put_number(pool, out, commpath_field_number(field, value));
    } else if (COMMPATH_STRING == field->form) {
        put_string(pool, out, *(const char *const *) value);
    } else if (COMMPATH_SET == field->form) {
        put_string(pool, out, commpath_set_format(pool, *(const commpath_set_t *) value));
    } else if (COMMPATH_ARRAY == field->form) {
        size_t size = commpath_field_size(field->item);
        put_number(pool, out, list->count);
        for (int i = 0; i < list->count; i++) {
            put_value(pool, out, field->item, (const char *) list->items + (size_t) i * size);
        }
    } else {
        commpath_encode(pool, field->type, value, out);
    }
}

void commpath_encode(commpath_pool_t *pool, const commpath_type_t *type, const void *record,
                     commpath_buffer_t *out)
{
    for (const commpath_field_t *field = type->fields; field < type->fields + type->count;
         field++) {
        put_value(pool, out, field, (const char *) record + field->offset);
    }
}

static bool take_number(reader_t *in, int64_t *number)
{
    uint64_t value = 0;

    for (int shift = 0; shift < 64 && in->next < in->end; shift += 7) {
        value |= (uint64_t) (*in->next & 0x7f) << shift;
        if (0 == (*in->next++ & 0x80)) {
            *number = (int64_t) (value - 1);
            return *number >= -1;
        }
    }
    return false;
}

/* A length that the remaining bytes could hold, or -1. */
static bool take_length(reader_t *in, int64_t *length)
{
    return take_number(in, length) && *length <= in->end - in->next && *length < INT32_MAX;
}

static bool take_string(reader_t *in, const char **text)
{
    int64_t length;

    *text = NULL;
    if (!take_length(in, &length)) {
        return false;
    }
    if (length >= 0) {
        *text = commpath_strndup(in->pool, (const char *) in->next, (size_t) length);
        in->next += length;
    }
    return length < 0 || NULL != *text;
}

static bool take_value(reader_t *in, const commpath_field_t *field, void *value);

static bool take_array(reader_t *in, const commpath_field_t *item, commpath_list_t *list)
{
    size_t size = commpath_field_size(item);
    int64_t count;

    /* Each field takes a byte at least, which bounds what a false count can allocate. */
    if (!take_length(in, &count) || count < 0
        || count * (NULL == item->type ? 1 : item->type->count) > in->end - in->next
        || (count > 0 && NULL == commpath_list_extend(in->pool, list, (int) count, size))) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (!take_value(in, item, (char *) list->items + (size_t) i * size)) {
            return false;
        }
    }
    return true;
}

static bool take_record(reader_t *in, const commpath_type_t *type, void *record)
{
    for (const commpath_field_t *field = type->fields; field < type->fields + type->count;
         field++) {
        if (!take_value(in, field, (char *) record + field->offset)) {
            return false;
        }
    }
    return true;
}

static bool take_value(reader_t *in, const commpath_field_t *field, void *value)
{
    const char *text;
    int64_t number;

    if (commpath_field_is_number(field)) {
        return take_number(in, &number) && commpath_field_set_number(field, value, number);
    }
    switch (field->form) {
    case COMMPATH_STRING:
        return take_string(in, value);
    case COMMPATH_SET:
        return take_string(in, &text) && NULL != text
               && commpath_set_parse(in->pool, text, &in->allowance, value);
    case COMMPATH_ARRAY:
        return take_array(in, field->item, value);
    default:
        return take_record(in, field->type, value);
    }
}

bool commpath_decode(commpath_pool_t *pool, const commpath_type_t *type, const void *bytes,
                     size_t size, void *record)
{
    memset(record, 0, type->size);
    if (NULL == bytes) {
        return false;
    }
    reader_t in = {pool, bytes, (const unsigned char *) bytes + size, 2 * COMMPATH_MAX_RANKS};
    return take_record(&in, type, record) && in.next == in.end;
}

bool commpath_copy(commpath_pool_t *pool, const commpath_type_t *type, const void *from, void *to)
{
    commpath_pool_t scratch = {0};
    commpath_buffer_t bytes = {0};

    commpath_encode(&scratch, type, from, &bytes);
    scratch.failed = scratch.failed
                     || !commpath_decode(pool, type, bytes.items, (size_t) bytes.count, to);
    commpath_pool_end_scratch(&scratch, pool);
    return !pool->failed;
}

uint64_t commpath_type_digest(const commpath_type_t *type, uint64_t hash)
{
    for (const commpath_field_t *field = type->fields; field < type->fields + type->count;
         field++) {
        const commpath_field_t *inner = NULL == field->item ? field : field->item;
        hash = commpath_hash(hash + inner->form, field->name, strlen(field->name));
        if (NULL != inner->type) {
            hash = commpath_type_digest(inner->type, hash);
        }
    }
    return hash;
}

int commpath_intern(commpath_pool_t *pool, commpath_interner_t *interner,
                    const commpath_type_t *type, commpath_list_t *list, const void *record)
{
    commpath_buffer_t *bytes = &interner->scratch;

    bytes->count = 0;
    commpath_encode(pool, type, record, bytes);
    int position = pool->failed ? -1
                                : commpath_index_add(pool, &interner->index, bytes->items,
                                                     (size_t) bytes->count);
    if (position == list->count) {
        void *copy = commpath_list_extend(pool, list, 1, type->size);
        pool->failed |= NULL == copy
                        || !commpath_decode(pool, type, bytes->items, (size_t) bytes->count, copy);
    }
    return pool->failed ? -1 : position;
}
