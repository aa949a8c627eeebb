/* The parts of the range sink, and what passes between them.
 *
 * A range of 32-bit words is every pattern from `low` to `high` in the order of floats: by sign and then magnitude, so
 * -0 is just below +0 and NaNs lie beyond the infinities. Equal ends are one exact value of any type, and ends of one
 * sign also bound an integer. A boolean that could go either way is the whole range. */
#ifndef GR_RANGE_RANGES_H
#define GR_RANGE_RANGES_H

#include "shader/program.h"

#include <goldrast/range.h>

#define GR_RANGE_LOWEST UINT32_C(0xffffffff)
#define GR_RANGE_HIGHEST UINT32_C(0x7fffffff)

/* A texture as two, of the same format, that bound each channel. Until something uncertain is written, `low` and `high`
 * are one store, and `reasons` is NULL. */
typedef struct gr_range_store {
    gr_store *low, *high;
    gr_store *reasons; /* GR_FORMAT_R8_UINT, of the same shape */
} gr_range_store;

/* sample*.c: look-ups. */

typedef struct gr_range_view gr_range_view;
size_t gr_range_view_bytes(void);

/* As gr_view_init, into memory aligned to 16. `store` is NULL for an empty slot. */
void gr_range_view_init(gr_range_view *view, const gr_range_store *store, const gr_texture_binding *binding,
                        gr_isa isa);

/* `low` and `high` are one look-up, with the two ends of its operands and results. ORs into a word for each lane. */
void gr_range_lookup(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                     uint32_t *reasons);

/* program*.c: a vertex or fragment shader on ranges. A port is GR_BATCH low ends at its offset, and then GR_BATCH high
 * ends. */

typedef struct gr_range_program {
    gr_shader_info info;
    uint32_t input_count, output_count;
    const gr_port *inputs, *outputs; /* the inputs are among those of the shader's gr_program */
    uint32_t discard_offset;         /* with `info.discards`: a port that holds a boolean */
    uint32_t reasons_offset;         /* a word for each lane, which a run sets */
    size_t workspace_bytes;
} gr_range_program;

gr_status gr_range_program_create(gr_shader_code code, gr_isa isa, gr_range_program **program, gr_error *error);
void gr_range_program_destroy(gr_range_program *program);
size_t gr_range_program_bound_bytes(const gr_range_program *program, const gr_uniform_block *blocks, uint32_t count);
void gr_range_program_bind(const gr_range_program *program, const gr_uniform_block *blocks, uint32_t count,
                           void *bound);

/* Buffers and images are exact, and are only read. What comes from one that the shader writes is unbounded. */
typedef struct gr_range_bound {
    const gr_range_program *program;
    const void *uniforms;
    const gr_range_view *const *textures;
    const gr_storage_buffer *buffers;
    const gr_storage_image *images;
} gr_range_bound;

/* As gr_program_run, but the caller fills GR_SLOT_HELPER too. A lane that passes the limit on loop turns is unbounded.
 */
void gr_range_program_run(const gr_range_bound *bound, uint32_t *workspace, uint32_t lanes);

#endif
