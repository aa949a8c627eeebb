/* What the parts of the translation to SPIR-V share. */
#ifndef GR_GPU_SPIRV_EMITTER_H
#define GR_GPU_SPIRV_EMITTER_H

#include "gpu/spirv.h"
#include "gpu/spirv_writer.h"
#include "texture/format.h"

enum { GR_SPV_MAX_UNIFORM_BYTES = 65536 };

typedef struct gr_emitter {
    gr_spv_writer w;
    const gr_spirv_shader *shader; /* NULL: none */
    const gr_listing *listing;     /* an empty one if there is no shader */
    const gr_spirv_key *key;
    const char *refusal; /* the first thing that a GPU cannot do */

    gr_id bound[GR_SPIRV_IMAGE + 1][GR_MAX_TEXTURES]; /* by gr_spirv_source */
    gr_id inputs[GR_SLOT_COUNT];
    gr_id hidden_zero;
    gr_id *values, *variables;
    gr_id *known;                        /* by variable: the constant that it is sure to hold here, or 0 */
    gr_id private_words, shared_words;   /* the latter are followed by one for each lane and one for the group */
    gr_id lane;                          /* in its quad or group */
    gr_id turns, cut_short, wait, stamp; /* variables */
    bool masked;                         /* lanes that sleep run this code too */
    bool shared_read, shared_written;    /* since the last barrier */
} gr_emitter;

/* Arithmetic is written in the IR's own operations, with their rules. These macros take the emitter `e` from the
 * function that they are in. */
#define OP(name, ...) gr_spv_op(e, GR_OP_##name, (const gr_id[3]){__VA_ARGS__})
#define BITS(bits) gr_spv_constant(&e->w, (uint32_t)(bits))
#define FLOAT(x) gr_spv_constant(&e->w, gr_float_bits(x))
#define PARAM(field) gr_spv_param(e, BITS(offsetof(gr_spirv_params, field) / 4))
/* offsetof takes only constant subscripts, so this finds word `word` of element `index` of an array. */
#define PARAM_AT(array, index, word)                                                                                   \
    gr_spv_param(                                                                                                      \
        e, BITS((offsetof(gr_spirv_params, array) + (index) * sizeof(((gr_spirv_params *)0)->array[0])) / 4 + (word)))

static inline void gr_spv_refuse(gr_emitter *e, const char *what) {
    if (!e->refusal) e->refusal = what;
}

/* spirv_ops.c: any operation but SHUFFLE and BALLOT. */
gr_id gr_spv_op(gr_emitter *e, gr_op op, const gr_id args[3]);
gr_id gr_spv_holds(gr_emitter *e, gr_id value); /* as a boolean */
gr_id gr_spv_quotient(gr_emitter *e, gr_id a, gr_id b);
gr_id gr_spv_compare(gr_emitter *e, gr_compare compare, gr_id a, gr_id b);
gr_id gr_spv_clamp(gr_emitter *e, gr_id x, gr_id low, gr_id high); /* NaN gives `low` */

/* spirv_channels.c: the rules of texture/convert.h. */
gr_id gr_spv_field(gr_emitter *e, const gr_id *words, uint32_t shift, uint32_t bits, bool is_signed);
gr_id gr_spv_decode(gr_emitter *e, gr_channel_type type, gr_id field, uint32_t bits);
gr_id gr_spv_encode(gr_emitter *e, gr_channel_type type, gr_id value, uint32_t bits);

/* spirv_flow.c */
void gr_spv_run(gr_emitter *e);
gr_id gr_spv_awake(gr_emitter *e);
/* The last value of an output, or `unwritten` if the shader never names it. */
gr_id gr_spv_output(gr_emitter *e, uint32_t slot, gr_id unwritten);

/* spirv_team.c: what crosses lanes. All lanes of the quad or group must be running. */
bool gr_spv_needs_team(const gr_listing *listing, const gr_instruction *in);
uint32_t gr_spv_begin_group(gr_emitter *e); /* gives its words of shared memory */
void gr_spv_barrier(gr_emitter *e);
gr_id gr_spv_any(gr_emitter *e, gr_id condition);
gr_id gr_spv_shuffle(gr_emitter *e, gr_id value, gr_id from);
gr_id gr_spv_ballot(gr_emitter *e, gr_id condition);

/* spirv_memory.c */
gr_id gr_spv_buffer_type(gr_emitter *e, gr_gpu_binding_kind kind);
gr_id gr_spv_param(gr_emitter *e, gr_id word);
gr_id gr_spv_uniform(gr_emitter *e, const gr_instruction *in);
/* A pointer to a word of a buffer or an array. */
gr_id gr_spv_word(gr_emitter *e, gr_id variable, gr_id index);
gr_id gr_spv_atomic(gr_emitter *e, gr_id pointer, gr_atomic atomic, gr_id value, gr_id expected);
/* Up to 16 bytes, which are zeros unless `valid`. The last word may have other bytes above them. */
void gr_spv_load_bytes(gr_emitter *e, gr_id buffer, gr_id address, uint32_t bytes, bool aligned, gr_id valid,
                       gr_id words[4]);
void gr_spv_access(gr_emitter *e, const gr_instruction *in, const gr_id *args, gr_id *results);

/* spirv_lookup.c */
gr_id gr_spv_texture_type(gr_emitter *e, const gr_spirv_texture *texture);
void gr_spv_lookup(gr_emitter *e, const gr_instruction *in, const gr_id *args, gr_id results[4]);

/* spirv_vertex.c and spirv_fragment.c: the whole of a stage. */
void gr_spv_vertex(gr_emitter *e);
void gr_spv_fragment(gr_emitter *e);
/* Lavapipe 22.3 multiplies a centroid varying by the w of the pixel's centre, which can be several percent off. So a 1
 * travels with such varyings, and they are divided by what arrives. */
enum { GR_SPV_CENTROID_ONE = GR_SLOT_BUILTIN, GR_SPV_VARYINGS };

/* Declares the varyings, packed by interpolation, and gives a pointer to each. */
void gr_spv_varyings(gr_emitter *e, gr_id pointers[GR_SPV_VARYINGS]);

/* spirv_key.c: where a block that is not indexed starts in binding 0, in words. */
uint32_t gr_spv_block_start(const gr_spirv_shader *shader, uint32_t block);

#endif
