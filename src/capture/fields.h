/* The fields of each struct in a capture, in tables that the writer and the reader share. */
#ifndef GR_CAPTURE_FIELDS_H
#define GR_CAPTURE_FIELDS_H

#include <goldrast/capture.h>

enum {
    GR_CAPTURE_MAX_OBJECT = 1 << 22, /* the greatest number of an object, and so the most that live at once */
    GR_CAPTURE_MAX_LABEL = 47,
    GR_FIELD_BITS = 6, /* a key is the field's number, from 1, under the index of its element */
    GR_STEP_KINDS = GR_STEP_APPLY_PALETTE + 1,
};

typedef enum gr_field_type {
    GR_FIELD_NUMBER,   /* the bits of an integer, enumeration, boolean or float */
    GR_FIELD_HANDLE,   /* stored as the object's number */
    GR_FIELD_STRUCT,   /* in place */
    GR_FIELD_OPTIONAL, /* a pointer to one struct, or NULL */
    GR_FIELD_LIST,     /* a pointer to structs, with a count */
    GR_FIELD_BLOB,     /* a pointer to bytes, or to structs without padding, with a count */
    GR_FIELD_LABEL,
} gr_field_type;

typedef struct gr_field {
    const char *name;
    gr_field_type type;
    uint32_t offset, size; /* `size` is that of one element */
    uint32_t elements;     /* 1, or the length of an array in place */
    uint32_t count_offset; /* of the uint32_t that counts a list or blob */
    uint32_t item_size;    /* of what a blob counts */
    uint64_t most;         /* of a number, or of a list's count or a label's length */
    const struct gr_layout *layout;
} gr_field;

typedef struct gr_layout {
    const gr_field *fields;
    uint32_t count, size;
} gr_layout;

/* What each kind of record holds of a gr_step. */
extern const gr_layout *const gr_step_layouts[GR_STEP_KINDS];

#endif
