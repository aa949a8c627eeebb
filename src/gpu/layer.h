/* The inside of the GPU sink: the layer that turns commands into the passes, pipelines and resources of a back end.
 *
 * Buffers live on the CPU, and each draw copies what it needs into upload memory. Textures live on the device.
 * Functions that fail put their message in `gpu->error`. */
#ifndef GR_GPU_LAYER_H
#define GR_GPU_LAYER_H

#include "base/error.h"
#include "base/memory.h"
#include "gpu/sink.h"
#include "gpu/spirv.h"

enum { GR_GPU_DEPTH = GR_MAX_TARGETS, GR_GPU_ATTACHMENTS };

typedef struct gr_gpu_hash {
    uint64_t low, high;
} gr_gpu_hash;

typedef struct gr_gpu_cache {
    struct gr_gpu_entry {
        gr_gpu_hash key;
        void *value; /* NULL: free */
    } * entries;
    size_t capacity, count;
} gr_gpu_cache;

/* A piece of upload memory. */
typedef struct gr_gpu_span {
    gr_gpu_buffer *buffer;
    uint32_t offset, size;
    uint8_t *bytes;
} gr_gpu_span;

/* A texture on the device. */
typedef struct gr_gpu_image {
    gr_texture_desc desc; /* with our format, and no label */
    gr_format held;       /* the device's. Channels that ours lacks hold (0, 0, 0, 1) */
    gr_gpu_texture *texture;
    gr_store *blocks;   /* of a compressed format: as written, and decoded */
    gr_gpu_cache views; /* by their descriptors */
    struct gr_gpu_image *stand_in, *next_retired;
    uint64_t used_in_run;
} gr_gpu_image;

typedef struct gr_gpu_shader {
    gr_spirv_shader spirv;
    size_t word_count;
    gr_gpu_hash hash;
} gr_gpu_shader;

/* At most one of the pointers is set; none for a query. */
typedef struct gr_gpu_object {
    uint64_t id; /* 0: a free slot */
    gr_gpu_image *image;
    gr_gpu_shader *shader;
    uint8_t *bytes;
    uint32_t size;
    gr_gpu_span copy; /* of the bytes from `copy_from`; good while `copy_epoch` is the sink's */
    uint32_t copy_from;
    uint64_t copy_epoch, samples;
} gr_gpu_object;

typedef struct gr_gpu_objects {
    gr_gpu_object *by_slot;
    size_t capacity;
} gr_gpu_objects;

typedef struct gr_gpu_target {
    gr_gpu_image *image;
    uint32_t level, layer;
} gr_gpu_target;

/* Where draws go. It has no padding. */
typedef struct gr_gpu_aim {
    gr_gpu_target targets[GR_GPU_ATTACHMENTS];
    uint32_t width, height, srgb_mask;
    uint32_t upside_down; /* devices know only the top-left rule, so the other is drawn into copies turned over */
} gr_gpu_aim;

/* Of those copies; 0 if there are none. It is even, so that the device's quads hold the same pixels as ours. */
static inline uint32_t gr_gpu_turned_height(const gr_gpu_aim *aim) {
    return aim->upside_down ? aim->height + aim->height % 2 : 0;
}

/* A box of a draw's first target, which is copied to the same place in `image` just before the draw. */
typedef struct gr_gpu_backdrop {
    gr_gpu_image *image; /* NULL: none */
    gr_box box;
} gr_gpu_backdrop;

/* A draw that needs nothing more from its command. */
typedef struct gr_gpu_job {
    gr_gpu_aim aim;
    gr_gpu_draw draw;
    gr_gpu_backdrop backdrop;
    uint64_t query;
    int64_t key;
    size_t order;
} gr_gpu_job;

typedef struct gr_gpu {
    gr_sink sink;
    const gr_gpu_backend *api;
    gr_gpu_device *device;
    gr_gpu_limits limits;
    gr_error *error;

    gr_gpu_objects objects[2]; /* the context's, and the sink's own */
    gr_gpu_cache modules, pipelines, samplers;
    gr_gpu_cache chores; /* handles of the sink's own shaders */
    float bias_units[3]; /* the device's, for D16, D24X8 and D24S8; 0: not yet measured */
    gr_texture backdrop; /* what tints read */
    gr_sink *cpu;        /* made when it is first needed */

    gr_gpu_span *blocks; /* of upload memory; `offset` is how much is taken */
    size_t block_count, block_capacity, block_at;
    uint64_t epoch;
    size_t spent; /* bytes that recycling would give back */
    gr_gpu_image *retired;
    gr_arena arena;
    gr_gpu_span status;

    gr_gpu_aim aim;
    gr_texture turned[GR_GPU_ATTACHMENTS]; /* what is drawn into while the aim is upside down */
    bool in_pass;
    gr_gpu_job *run; /* the open run of sorted draws */
    size_t run_count, run_capacity;
    uint64_t run_number;
    uint64_t counted[GR_GPU_COUNTERS]; /* the query that each counter is for */
    uint32_t counter_count;
} gr_gpu;

#define GR_GPU_REFUSE(gpu, format, ...)                                                                                \
    gr_fail((gpu)->error, GR_ERR_UNSUPPORTED, "the %s sink cannot " format, (gpu)->api->name, __VA_ARGS__)

static inline gr_status gr_gpu_no_memory(gr_gpu *gpu, const char *what) {
    return gr_fail(gpu->error, GR_ERR_MEMORY, "the %s sink is out of memory for %s", gpu->api->name, what);
}

/* objects.c. An object stays where it is until the next one is created. */

#define GR_GPU_OWN_SLOT UINT32_C(0x80000000)

static inline gr_gpu_object *gr_gpu_object_at(const gr_gpu *gpu, uint64_t id) {
    return &gpu->objects[gr_handle_slot(id) >> 31].by_slot[gr_handle_slot(id) & ~GR_GPU_OWN_SLOT];
}

static inline gr_gpu_image *gr_gpu_image_of(const gr_gpu *gpu, gr_texture texture) {
    return texture.id ? gr_gpu_object_at(gpu, texture.id)->image : NULL;
}

static inline const gr_spirv_shader *gr_gpu_shader_of(const gr_gpu *gpu, const gr_stage_desc *stage) {
    return stage->shader.id ? &gr_gpu_object_at(gpu, stage->shader.id)->shader->spirv : NULL;
}

gr_status gr_gpu_create(gr_gpu *gpu, const gr_command *command);
void gr_gpu_destroy(gr_gpu *gpu, uint64_t id);
/* A texture of the sink's own, whose texels are undefined. `shape` gives the format and the samples. */
gr_status gr_gpu_scratch(gr_gpu *gpu, gr_texture_desc shape, gr_box size, gr_region *region);

/* cache.c */

gr_gpu_hash gr_gpu_hash_of(const void *bytes, size_t size, gr_gpu_hash seed);
void *gr_gpu_cache_find(const gr_gpu_cache *cache, gr_gpu_hash key);
/* Makes room, so that the next `add` cannot fail. */
bool gr_gpu_cache_reserve(gr_gpu_cache *cache);
void gr_gpu_cache_add(gr_gpu_cache *cache, gr_gpu_hash key, void *value);
void gr_gpu_cache_clear(gr_gpu *gpu, gr_gpu_cache *cache, void (*free_value)(gr_gpu *gpu, void *value));

/* pipelines.c. `keys` and `stages` are the vertex and the fragment stage's, or with no `state` the compute stage's. */

gr_status gr_gpu_pipeline_for(gr_gpu *gpu, const gr_gpu_state *state, const gr_stage_desc *const stages[],
                              const gr_spirv_key *const keys[], gr_gpu_pipeline **pipeline);
gr_status gr_gpu_sampler_for(gr_gpu *gpu, const gr_sampler *desc, gr_gpu_sampler **sampler);
/* The device is idle. Empties each cache that has `most` entries or more. */
void gr_gpu_trim_caches(gr_gpu *gpu, size_t most);

/* upload.c */

/* Aligned for any use, and a whole number of words. It lasts until the end of the command, or of its sorted run. */
gr_status gr_gpu_take(gr_gpu *gpu, uint64_t size, gr_gpu_span *span);
/* Runs all that has been issued. */
gr_status gr_gpu_wait(gr_gpu *gpu);
/* For a back end that could not make `what`: gives its reason. */
gr_status gr_gpu_explain(gr_gpu *gpu, const char *what);
/* Between commands, with no open run: waits, and takes back upload memory and retired textures. */
gr_status gr_gpu_recycle(gr_gpu *gpu);
/* The same, if much is spent and no run is open. */
gr_status gr_gpu_recycle_if_full(gr_gpu *gpu);
void gr_gpu_free_upload(gr_gpu *gpu);

/* images.c */

/* Its texels are undefined. */
gr_status gr_gpu_image_create(gr_gpu *gpu, const gr_texture_desc *desc, gr_gpu_image **image);
/* Frees it when the device has finished with it. Accepts NULL. */
void gr_gpu_image_retire(gr_gpu *gpu, gr_gpu_image *image);
void gr_gpu_image_free(gr_gpu *gpu, gr_gpu_image *image);
/* A new image with the same texels in `count` levels from `first`. */
gr_status gr_gpu_image_copy(gr_gpu *gpu, gr_gpu_image *image, uint32_t first, uint32_t count, gr_gpu_image **copy);
/* Readies a texture to be written, which may give it another image. */
gr_status gr_gpu_make_writable(gr_gpu *gpu, gr_texture texture);
/* Says that its texels change. */
void gr_gpu_image_touch(gr_gpu *gpu, gr_gpu_image *image);
gr_status gr_gpu_view_for(gr_gpu *gpu, gr_gpu_image *image, gr_gpu_view_desc desc, gr_gpu_view **view);
gr_status gr_gpu_target_view(gr_gpu *gpu, const gr_gpu_target *target, bool srgb, gr_gpu_view **view);

static inline gr_box gr_gpu_level_box(const gr_gpu_image *image, uint32_t level) {
    const gr_texture_desc *desc = &image->desc;
    return (gr_box){.width = gr_max_u32(desc->width >> level, 1),
                    .height = gr_max_u32(desc->height >> level, 1),
                    .depth = gr_max_u32(desc->depth >> (desc->kind == GR_TEXTURE_VOLUME ? level : 0), 1)};
}

/* formats.c */

gr_status gr_gpu_choose_format(gr_gpu *gpu, const gr_texture_desc *desc, gr_format *held);
/* GR_CHANNEL_ bits that the device's format has and ours lacks. */
uint32_t gr_gpu_spare_channels(const gr_gpu_image *image);

/* Whether sRGB changes how a format is read or written. */
static inline bool gr_gpu_has_srgb(gr_format format) {
    const gr_format_info *info = &gr_formats[gr_formats[format].block ? gr_formats[format].decoded : format];
    return !info->depth && info->type[0] == GR_TYPE_UNORM;
}

/* transfer.c. Regions and pitches are filled in. */

gr_status gr_gpu_zero(gr_gpu *gpu, gr_texture texture);
gr_status gr_gpu_write(gr_gpu *gpu, const gr_region *region, const void *data, gr_pitch pitch);
gr_status gr_gpu_read(gr_gpu *gpu, const gr_region *region, void *data, gr_pitch pitch);
/* A whole level, tightly packed, in the sink's arena. */
gr_status gr_gpu_read_level(gr_gpu *gpu, gr_texture texture, uint32_t level, uint8_t **bytes, size_t *size);
gr_pitch gr_gpu_tight_pitch(gr_format format, gr_box box);
/* The texture in another format, for a way of sampling that the device lacks. It is kept until the texture changes. */
gr_status gr_gpu_stand_in(gr_gpu *gpu, gr_texture texture, gr_format format, bool srgb, gr_gpu_image **image);

/* passes.c */

gr_gpu_aim gr_gpu_aim_at(const gr_gpu *gpu, const gr_framebuffer *framebuffer);
bool gr_gpu_aim_has(const gr_gpu_aim *aim, const gr_gpu_image *image);
uint32_t gr_gpu_aim_samples(const gr_gpu_aim *aim);
gr_status gr_gpu_issue(gr_gpu *gpu, const gr_gpu_job *job);
/* Adds to the open run, or starts one. */
gr_status gr_gpu_issue_sorted(gr_gpu *gpu, const gr_gpu_job *job);
/* Ends the open run unless it goes to these targets. */
gr_status gr_gpu_continue_run(gr_gpu *gpu, const gr_gpu_aim *aim);
gr_status gr_gpu_end_run(gr_gpu *gpu);
void gr_gpu_end_pass(gr_gpu *gpu);
/* Ends the pass, and leaves its targets the right way up. */
gr_status gr_gpu_leave(gr_gpu *gpu);
/* Issues what waits to be drawn into an image, and leaves it the right way up. */
gr_status gr_gpu_settle(gr_gpu *gpu, const gr_gpu_image *image);

/* vertices.c */

/* The vertices of a draw, in the order of its command. */
typedef struct gr_gpu_vertices {
    uint32_t *ids; /* NULL: they count up from `least` */
    uint32_t least, greatest;
} gr_gpu_vertices;

gr_status gr_gpu_list_vertices(gr_gpu *gpu, const gr_draw_desc *desc, gr_gpu_vertices *vertices);
/* The places in the draw of the vertices of primitive `i`; a triangle's first provokes. Gives their count. */
uint32_t gr_gpu_corners(const gr_draw_desc *desc, uint32_t i, uint32_t places[3]);
/* Fills the indices and the count of a list whose indices count from `least`. */
gr_status gr_gpu_write_indices(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_vertices *vertices,
                               gr_gpu_draw *draw);
gr_status gr_gpu_bind_streams(gr_gpu *gpu, const gr_gpu_vertices *vertices, gr_spirv_draw *draw,
                              gr_gpu_span spans[GR_MAX_STREAMS]);
/* A copy that holds at least the bytes from `*from` to `to`. Lowers `*from` to where it starts. */
gr_status gr_gpu_buffer_copy(gr_gpu *gpu, gr_gpu_object *buffer, uint32_t *from, uint32_t to, gr_gpu_span *span);

/* bindings.c */

typedef struct gr_gpu_stage {
    const gr_stage_desc *desc;
    const gr_spirv_shader *shader;
    gr_spirv_stage spirv;
    gr_gpu_binding *bindings; /* in the sink's arena */
    gr_gpu_span buffers[GR_MAX_STORAGE_BUFFERS], images[GR_MAX_STORAGE_IMAGES];
} gr_gpu_stage;

/* Whether a stage samples or loads from a target, or writes storage. */
bool gr_gpu_stage_stands_alone(const gr_gpu *gpu, const gr_stage_desc *stage, const gr_gpu_aim *aim);
/* `stage->spirv` has been described. `flat_cubes` shows cubes as arrays of faces. */
gr_status gr_gpu_bind(gr_gpu *gpu, gr_gpu_stage *stage, const gr_gpu_aim *aim, const gr_gpu_span *streams,
                      bool flat_cubes);
/* After the draw or dispatch: waits for what the stage wrote to storage, and stores it. */
gr_status gr_gpu_collect(gr_gpu *gpu, const gr_gpu_stage *stage);

/* state.c */

gr_status gr_gpu_state_for(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim, gr_gpu_state *state,
                           gr_gpu_draw *draw);

/* bias.c: fills the draw's bias. `offset` is what must be added to z / w besides. */

gr_status gr_gpu_set_bias(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_state *state, gr_gpu_draw *draw,
                          float *offset);

/* draws.c. A chore is a draw of the sink's own: it leaves a sorted run open, and sees cubes as arrays. */

gr_status gr_gpu_draw_command(gr_gpu *gpu, const gr_draw_desc *desc);
gr_status gr_gpu_draw_chore(gr_gpu *gpu, const gr_draw_desc *desc);
/* A chore that joins the open run if it is sorted. */
gr_status gr_gpu_draw_pieces(gr_gpu *gpu, const gr_draw_desc *desc, gr_gpu_backdrop backdrop);
gr_status gr_gpu_dispatch(gr_gpu *gpu, const gr_dispatch_desc *desc);

/* lowered.c */

bool gr_gpu_needs_lowering(const gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim);
gr_status gr_gpu_draw_lowered(gr_gpu *gpu, const gr_draw_desc *desc, const gr_gpu_aim *aim);

/* chores.c */

/* The shader that `build` makes of these bytes, which is made once. */
gr_status gr_gpu_chore_shader(gr_gpu *gpu, gr_stage stage, void (*build)(gr_ir *ir, const void *key), const void *key,
                              size_t key_size, gr_shader *shader);
/* Draws over the scissor of a first colour target, a depth target or both, at the least depth of the viewport. */
gr_status gr_gpu_cover(gr_gpu *gpu, const gr_draw_desc *state);
/* Covers with one colour or, if there is no colour target, one depth. */
gr_status gr_gpu_fill(gr_gpu *gpu, const gr_draw_desc *state, gr_color value);
gr_status gr_gpu_clear(gr_gpu *gpu, const gr_clear_desc *desc);
/* The part of a rectangle that is in a framebuffer. NULL stands for all. */
gr_rect gr_gpu_rect_within(const gr_rect *rect, uint32_t width, uint32_t height);

/* polygons.c */

gr_status gr_gpu_draw_polygons(gr_gpu *gpu, const gr_polygons_desc *desc);
gr_status gr_gpu_apply_palette(gr_gpu *gpu, const gr_palette_desc *desc);

/* blit.c */

gr_status gr_gpu_blit(gr_gpu *gpu, const gr_blit_desc *desc);

/* on_cpu.c: SHADE_VERTICES and CLIP_VERTICES. */

gr_status gr_gpu_on_cpu(gr_gpu *gpu, const gr_command *command);

#endif
