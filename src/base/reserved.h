/* The `reserved` words that end a public struct. A program that sets one wants something that this release lacks. */
#ifndef GR_BASE_RESERVED_H
#define GR_BASE_RESERVED_H

#include "base/error.h"

static inline gr_status gr_reserved_status(const uint64_t *words, size_t count, const char *type, gr_error *error) {
    uint64_t set = 0;
    for (size_t i = 0; i < count; i++) set |= words[i];
    if (!set) return GR_OK;
    return gr_fail(error, GR_ERR_UNSUPPORTED,
                   "%s.reserved is not zero: the struct is uninitialised, or needs a goldrast newer than " GR_VERSION,
                   type);
}

/* The status of `pointer`, which must point to a `type`. */
#define GR_RESERVED_STATUS(type, pointer, error)                                                                       \
    gr_reserved_status(((const type *){pointer})->reserved, sizeof(pointer)->reserved / sizeof(uint64_t), #type, error)

/* Returns from the caller unless the words are zero. */
#define GR_CHECK_RESERVED(type, pointer, error) GR_TRY(GR_RESERVED_STATUS(type, pointer, error))

#endif
