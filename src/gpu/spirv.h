/* Shaders as SPIR-V. A module is a shader and a key, which says all that surrounds it; what changes from draw to draw
 * arrives in binding 0. For each stage of a draw:
 *
 *     gr_spirv_describe_...   once; clears and fills the key and the parameters
 *     gr_spirv_set_texture    for each slot of `texture_mask` that is not empty
 *     gr_spirv_set_image      likewise
 *     gr_spirv_size_params    last; then gr_spirv_write_params, and gr_spirv_emit if the key is new */
#ifndef GR_GPU_SPIRV_H
#define GR_GPU_SPIRV_H

#include "gpu/backend.h"
#include "shader/listing.h"

/* A NULL shader stands for none, in a vertex or fragment stage. */
typedef struct gr_spirv_shader {
    gr_listing listing;
    uint32_t indexed_blocks;                     /* uniform blocks that are copied whole */
    uint32_t block_words[GR_MAX_UNIFORM_BLOCKS]; /* of the others: up to the last word that is read */
    uint32_t written_targets;                    /* the layer masks the other colour targets */
    uint32_t written_buffers, written_images;
} gr_spirv_shader;

gr_status gr_spirv_shader_init(gr_spirv_shader *shader, gr_shader_code code, gr_error *error);
void gr_spirv_shader_free(gr_spirv_shader *shader);

typedef struct gr_spirv_attribute {
    uint8_t components; /* 0: none, or not read */
    uint8_t stream, type, read;
    bool bgra, instanced, aligned;
} gr_spirv_attribute;

typedef struct gr_spirv_texture {
    uint8_t type;      /* GR_TYPE_FLOAT, _UINT or _SINT; 0: an empty slot, which has no binding */
    uint8_t kind;      /* gr_texture_kind */
    uint8_t compare;   /* gr_compare, which the sampler must have too */
    uint8_t source[4]; /* of each result: a channel of the view, GR_SOURCE_ZERO or GR_SOURCE_ONE */
    uint8_t halved[3]; /* an axis's gr_address if it is a half border; the sampler then has GR_ADDRESS_BORDER */
    bool multisampled, unorm_depth;
    bool own_faces;  /* the shader keeps a cube's filter within each face, since the device cannot */
    bool own_border; /* the shader adds the border, from GR_SPIRV_TEXTURE with a border of zeros and GR_SPIRV_WHITE */
} gr_spirv_texture;

/* Plain bytes without padding, so that it can be hashed. */
typedef struct gr_spirv_key {
    uint32_t param_bytes;
    uint32_t sprite_mask;
    uint8_t stage;
    uint8_t varyings[GR_SLOT_BUILTIN]; /* 1 + gr_interpolation; 0: not passed on */
    gr_spirv_attribute attributes[GR_MAX_LOCATIONS];
    gr_spirv_texture textures[GR_MAX_TEXTURES];
    uint8_t images[GR_MAX_STORAGE_IMAGES]; /* 1 + gr_format; 0: an empty slot, which has no binding */
    uint8_t targets[GR_MAX_TARGETS];       /* 1 + gr_format; 0: none */
    uint8_t fixed_location;                /* 1 + that of the fixed-point transform; 0: none */
    uint8_t clip_mask, alpha_compare, alpha_bits;
    bool clip_planes, screen_space, points, second_source;
    bool upside_down;     /* the GPU's picture is ours turned over */
    bool reports;         /* it has GR_SPIRV_STATUS */
    uint8_t own_coverage; /* the count of samples, if the module does alpha to coverage; 0: it does not */
    bool one_sample;      /* the module drops what it masks, since a device may ignore masks there */
    bool unused[3];
} gr_spirv_key;

/* The start of binding 0. The uniform blocks follow. */
typedef struct gr_spirv_params {
    float scale[4], offset[4]; /* the GPU's position is ours * scale + w * offset */
    float pixel_scale[2], pixel_offset[2];
    float depth_range[2], point_size, max_point_size;
    float alpha_reference;
    uint32_t base_vertex; /* added to the GPU's vertex index; 0 unless the layer sets it */
    uint32_t first_instance, zero;
    float planes[GR_MAX_CLIP_PLANES][4];
    int32_t matrix[4][4];
    struct {
        uint32_t start, stride, count, divisor; /* bytes from the start of the binding; elements that are in range */
    } attributes[GR_MAX_LOCATIONS];
    struct {
        gr_color border;
        float lod_bias, min_lod, max_lod;
        uint32_t mip_filter;
    } textures[GR_MAX_TEXTURES];
    uint32_t image_sizes[GR_MAX_STORAGE_IMAGES][4];
    struct {
        uint32_t start, count; /* words from the start of the binding; the layer fills these */
    } buffers[GR_MAX_STORAGE_BUFFERS];
    struct {
        uint32_t start, count;
    } blocks[GR_MAX_UNIFORM_BLOCKS];
} gr_spirv_params;

typedef struct gr_spirv_stage {
    gr_spirv_key key;
    gr_spirv_params params;
} gr_spirv_stage;

/* The bytes of a stream that may be read: `size` of them, from `start` bytes into its binding, with
 * `source.offset` counted from there. A binding is a whole number of words, and at least one. */
typedef struct gr_spirv_stream {
    uint32_t start, size;
} gr_spirv_stream;

/* A draw as the layer will make it. */
typedef struct gr_spirv_draw {
    const gr_draw_desc *desc;
    const gr_spirv_shader *vertex, *fragment;
    const gr_gpu_limits *limits;
    const gr_gpu_state *state; /* its topology, colour targets and blending are read */
    gr_viewport viewport;      /* of the gr_gpu_draw. Any rectangle will do, with the draw's depth range (0 to 1 for
                                  screen-space positions): positions are moved to land where `desc` says. */
    uint32_t flipped_height;   /* not 0: the picture is drawn upside down, in a target of this height */
    gr_spirv_stream streams[GR_MAX_STREAMS];
} gr_spirv_draw;

void gr_spirv_describe_draw(const gr_spirv_draw *draw, gr_spirv_stage *vertex, gr_spirv_stage *fragment);
void gr_spirv_describe_dispatch(const gr_spirv_shader *shader, gr_spirv_stage *compute);

/* The view has the channels of the texture's format (decoded, if compressed), and no swizzle. The sampler takes
 * `*sampler`, whose borders, half borders and comparison suit the shader and the device. */
void gr_spirv_set_texture(gr_spirv_stage *stage, uint32_t slot, const gr_texture_desc *texture,
                          const gr_texture_binding *binding, const gr_gpu_limits *limits, gr_sampler *sampler);
/* `size`: the level's width, height, and slices or layers. */
void gr_spirv_set_image(gr_spirv_stage *stage, uint32_t slot, gr_format format, const uint32_t size[3]);

/* Sets `key.param_bytes`, the size of binding 0; false if that would pass 2^30. */
bool gr_spirv_size_params(gr_spirv_stage *stage, const gr_spirv_shader *shader, const gr_stage_desc *desc);
void gr_spirv_write_params(const gr_spirv_stage *stage, const gr_spirv_shader *shader, const gr_stage_desc *desc,
                           void *bytes);

typedef enum gr_spirv_source_kind {
    GR_SPIRV_PARAMS, /* a uniform buffer of up to 65,536 bytes, or else a storage buffer */
    GR_SPIRV_STATUS, /* one word, into which shaders OR GR_SPIRV_TOO_MANY_TURNS and GR_FAULT_ causes */
    GR_SPIRV_STREAM,
    GR_SPIRV_BUFFER, /* an empty slot takes any buffer, and a count of 0 */
    GR_SPIRV_TEXTURE,
    GR_SPIRV_WHITE, /* the same view and sampler, but for a border of ones (integers, if the texture has them) */
    GR_SPIRV_IMAGE, /* a storage buffer with the level's texels in our format, tightly packed; rounded up to words */
} gr_spirv_source_kind;

enum { GR_SPIRV_TOO_MANY_TURNS = 16 };

typedef struct gr_spirv_source {
    uint8_t kind, slot;
} gr_spirv_source;

/* What each binding takes. Gives their count. */
uint32_t gr_spirv_sources(const gr_spirv_shader *shader, const gr_spirv_key *key,
                          gr_spirv_source sources[GR_GPU_MAX_BINDINGS]);

/* What a status word says, as gr_program_try would; gr_program_failure has the words for it. */
gr_status gr_spirv_status(uint32_t word);

/* The caller frees `module->words`. */
gr_status gr_spirv_emit(const gr_spirv_shader *shader, const gr_spirv_key *key, gr_gpu_module *module, gr_error *error);

#endif
