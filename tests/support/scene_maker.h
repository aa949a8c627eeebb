/* What the parts of the scene generator share.
 * C leaves the order of arguments, operands and initialisers open, so each statement draws at most one random
 * number, unless ?:, && or || puts them in order. */
#ifndef TESTS_SUPPORT_SCENE_MAKER_H
#define TESTS_SUPPORT_SCENE_MAKER_H

#include "random.h"
#include "scene.h"

#include <string.h>

enum {
    MAKER_TEXTURES = 32,
    MAKER_PASSES = 2,
    MAKER_QUERIES = 3,
    MAKER_SHADERS = 8, /* kept for use again, of each stage */
    MAKER_SLOTS = 2,   /* textures, storage buffers and uniform blocks that a shader may name */
    UNIFORM_WORDS = 32,
    STORAGE_WORDS = 256,
};

/* The attributes, and also the varyings. */
enum { AT_POSITION, AT_COLOR, AT_UV, AT_EXTRA, AT_INSTANCE, AT_COUNT };

/* Plain scenes keep to the states that programs use most, where the fast paths are. */
typedef enum temper { TEMPER_PLAIN, TEMPER_MIXED, TEMPER_WILD } temper;

typedef enum format_class { CLASS_COLOR, CLASS_UINT, CLASS_SINT, CLASS_DEPTH } format_class;

typedef struct made_texture {
    gr_texture handle;
    gr_texture_desc desc; /* with the defaults filled in */
    bool written;         /* by a command, so its contents are part of the result */
} made_texture;

typedef struct made_pass {
    gr_framebuffer framebuffer;
    uint32_t width, height, samples, color_count;
    uint32_t integer_mask; /* of the colour targets */
    bool has_stencil;
} made_pass;

typedef struct made_shader {
    gr_shader handle;
    const char *kind;
    uint32_t texture_count;
    bool uses_storage, shares_atomics, gives_clip_distances;
} made_shader;

typedef struct maker {
    rng random;
    temper temper;
    const scene_options *options;
    gr_context *context;
    scene_result result;
    bool skipping; /* this step */
    bool sorted;   /* most draws are in painter's order */

    made_texture textures[MAKER_TEXTURES];
    made_pass passes[MAKER_PASSES];
    made_shader shaders[2][MAKER_SHADERS]; /* by gr_stage */
    uint32_t texture_count, first_sampled, pass_count, shader_counts[2];
    uint32_t storage_image; /* an index into `textures`; 0: none yet */
    gr_buffer storage[MAKER_SLOTS], shared_vertices;
    gr_query queries[MAKER_QUERIES];
} maker;

/* What a gr_stage_desc points to. */
typedef struct stage_inputs {
    float words[MAKER_SLOTS][UNIFORM_WORDS];
    gr_uniform_block uniforms[MAKER_SLOTS];
    gr_texture_binding textures[MAKER_SLOTS];
    gr_buffer_binding buffers[MAKER_SLOTS];
    gr_image_binding image;
} stage_inputs;

/* A draw with all that it points to. */
typedef struct made_draw {
    gr_draw_desc desc;
    const made_pass *pass;
    made_shader vertex_shader, fragment_shader;
    const char *shape;
    stage_inputs vertex_inputs, fragment_inputs;
    gr_vertex_stream streams[2];
    gr_vertex_attribute attributes[AT_COUNT];
    gr_fixed_transform fixed_transform;
    float clip_planes[GR_MAX_CLIP_PLANES][4], instance_offsets[8][4];
    gr_rect scissor;
    void *vertices, *indices; /* a vertex starts with its position */
    uint32_t vertex_count;
    gr_buffer own_buffers[2];
} made_draw;

static inline uint32_t below(maker *m, uint32_t count) { return rng_below(&m->random, count); }
static inline uint32_t between(maker *m, uint32_t low, uint32_t high) { return low + below(m, high - low + 1); }
static inline int32_t within(maker *m, uint32_t reach) { return (int32_t)below(m, 2 * reach + 1) - (int32_t)reach; }
static inline float real(maker *m, float low, float high) { return rng_float(&m->random, low, high); }
static inline bool one_in(maker *m, uint32_t count) { return rng_one_in(&m->random, count); }

/* One in `count` in a wild scene, a third of that in a mixed one, and never in a plain one. */
static inline bool rarely(maker *m, uint32_t count) {
    return m->temper != TEMPER_PLAIN && one_in(m, m->temper == TEMPER_WILD ? count : 3 * count);
}

/* One of some constants. */
#define PICK(m, ...) ((const uint32_t[]){__VA_ARGS__}[below(m, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)])

/* Makes a call on the context. Its arguments must do no float arithmetic, since it may run in another mode. */
#define CALL(m, call) (maker_before_call(m), maker_after_call(m, call))
/* The same for the command that a step is about. */
#define COMMAND(m, call) ((m)->skipping ? (void)0 : CALL(m, call))

/* scene_maker.c */
void maker_before_call(maker *m);
void maker_after_call(maker *m, gr_status status);
void maker_trace(maker *m, const char *format, ...) __attribute__((format(printf, 2, 3)));
void *maker_allocate(size_t count, size_t size);
uint32_t maker_edge_bits(maker *m);                        /* a float or an integer at the edge of some range */
void maker_spoil(maker *m, float *value, uint32_t rarity); /* rarely, to such bits */
void maker_floats(maker *m, float *values, uint32_t count, float low, float high);
gr_rect maker_rect(maker *m, const made_pass *pass);

/* scene_textures.c */
format_class maker_format_class(gr_format format);
void maker_add_passes(maker *m);
void maker_bind_texture(maker *m, gr_texture_binding *binding);
gr_image_binding maker_storage_image(maker *m);
void maker_write_texture(maker *m);
void maker_blit(maker *m);
void maker_generate_mips(maker *m);

/* scene_shaders.c and scene_code.c */
made_shader maker_shader(maker *m, gr_stage stage, const made_pass *pass);
gr_shader maker_finish_shader(maker *m, gr_ir *ir);
gr_stage_desc maker_bind_stage(maker *m, const made_shader *shader, stage_inputs *inputs);
void maker_random_code(maker *m, gr_ir *ir, gr_stage stage, const made_pass *pass, made_shader *shader);
uint32_t maker_color_count(maker *m, const made_pass *pass);
void maker_output_color(gr_ir *ir, const made_pass *pass, uint32_t slot, gr_value value);

/* scene_state.c, scene_geometry.c, scene_trace.c, scene_hazards.c and scene_digest.c */
void maker_choose_state(maker *m, made_draw *d);
void maker_choose_geometry(maker *m, made_draw *d, bool dust);
void maker_release_geometry(maker *m, made_draw *d);
void maker_trace_draw(maker *m, const made_draw *d);
void maker_count_hazards(maker *m, const made_draw *d);
void maker_hash_bytes(maker *m, const void *bytes, size_t size);
void maker_hash_results(maker *m);

static inline uint32_t level_size(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

static inline uint32_t level_depth(const gr_texture_desc *desc, uint32_t level) {
    return desc->kind == GR_TEXTURE_VOLUME ? level_size(desc->depth, level) : desc->depth;
}

#endif
