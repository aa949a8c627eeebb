/* Instructions that reach textures, arrays, buffers and images. The oracle and the executor share them. */
#ifndef GR_SHADER_ACCESS_H
#define GR_SHADER_ACCESS_H

#include "shader/listing.h"

typedef struct gr_memory {
    const gr_listing *listing;
    const gr_bound_program *bound;
    uint32_t *arrays; /* the shared words, and then each lane's private words */
} gr_memory;

/* Arrays of lanes. NULL is an operand that was left out, or a result that is not wanted. */
typedef struct gr_access {
    uint32_t lanes;
    const uint32_t *mask; /* the lanes that may write; an atomic gives 0 in the others */
    const uint32_t *args[GR_MAX_ARGS];
    uint32_t *results[4];
} gr_access;

static inline size_t gr_array_words(const gr_listing *listing, uint32_t lanes) {
    return listing->shared_words + (size_t)listing->private_words * lanes;
}

/* Runs an array or image instruction on each lane in turn. */
void gr_access_memory(const gr_memory *memory, const gr_instruction *instruction, const gr_access *access);

/* For those before GR_ATOMIC_EXCHANGE. */
gr_op gr_atomic_op(gr_atomic atomic);

/* `access` keeps the rules of gr_lookup_batch. */
gr_lookup_batch gr_access_batch(const gr_listing *listing, const gr_instruction *instruction, const gr_access *access);
void gr_access_texture(const gr_memory *memory, const gr_instruction *instruction, const gr_access *access);

#endif
