/*
 * Describes a record's fields as data. The PMIx encoding, the JSON writer and reader and the
 * columns of `commpath paths` all work from these tables, so a new field is one line in one.
 */
#ifndef COMMPATH_FIELD_H
#define COMMPATH_FIELD_H

#include "opal/mca/common/commpath/base/set.h"

typedef enum {
    COMMPATH_INT,
    COMMPATH_LONG,     /* int64_t */
    COMMPATH_FLAG,     /* int: 0, 1, or -1 for unknown */
    COMMPATH_FRACTION, /* int, in millionths */
    COMMPATH_ENUM,     /* int, a position in `names` */
    COMMPATH_STRING,
    COMMPATH_SET,
    COMMPATH_RECORD, /* a nested `type` */
    COMMPATH_INLINE, /* the same, whose fields JSON shows as the parent's own */
    COMMPATH_ROW,    /* the same, which JSON shows as an array of its values */
    COMMPATH_ARRAY   /* a COMMPATH_LIST of what `item` describes */
} commpath_form_t;

typedef struct commpath_field commpath_field_t;

typedef struct {
    size_t size;
    const commpath_field_t *fields;
    int count;
} commpath_type_t;

struct commpath_field {
    const char *name;
    commpath_form_t form;
    size_t offset;
    const char *const *names; /* ends with NULL */
    const commpath_type_t *type;
    const commpath_field_t *item;
    const char *help;
};

/* A field that has its member's name. `...` is the form, then any other designators. */
#define COMMPATH_FIELD(record, member, ...)                                      \
    {                                                                            \
        .name = #member, .offset = offsetof(record, member), .form = __VA_ARGS__ \
    }

/* For `item`. */
#define COMMPATH_ITEMS(...) (&(const commpath_field_t){.form = __VA_ARGS__})

#define COMMPATH_TYPE(record, table)                 \
    {                                                \
        sizeof(record), table, COMMPATH_COUNT(table) \
    }

static inline size_t commpath_field_size(const commpath_field_t *field)
{
    switch (field->form) {
    case COMMPATH_LONG:
        return sizeof(int64_t);
    case COMMPATH_STRING:
        return sizeof(const char *);
    case COMMPATH_SET:
    case COMMPATH_ARRAY:
        return sizeof(commpath_list_t);
    case COMMPATH_RECORD:
    case COMMPATH_INLINE:
    case COMMPATH_ROW:
        return field->type->size;
    default:
        return sizeof(int);
    }
}

static inline bool commpath_field_is_number(const commpath_field_t *field)
{
    return field->form <= COMMPATH_ENUM;
}

static inline int64_t commpath_field_number(const commpath_field_t *field, const void *value)
{
    return COMMPATH_LONG == field->form ? *(const int64_t *) value : *(const int *) value;
}

/* Stores a number from outside. False if the field cannot hold it. */
bool commpath_field_set_number(const commpath_field_t *field, void *value, int64_t number);

/* The position of `name` in `names`, in any letter case, or -1. */
int commpath_names_find(const char *const *names, const char *name);

#endif
