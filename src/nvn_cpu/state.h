/* State objects as they lie in the application's memory, and what commands have bound to a queue. Fields hold NVN's
 * own enum values. */
#ifndef GR_NVN_STATE_H
#define GR_NVN_STATE_H

#include "nvn_cpu/object.h"

enum {
    GR_NVN_STAGES = 6, /* indexed by NVNshaderStage */
    GR_NVN_TARGETS = 8,
    GR_NVN_ATTRIBUTES = 16,
    GR_NVN_STREAMS = 16,
    GR_NVN_VIEWPORTS = 16,
    GR_NVN_UNIFORM_BUFFERS = 14, /* this and the rest count per stage */
    GR_NVN_STORAGE_BUFFERS = 16,
    GR_NVN_TEXTURES = 32,
    GR_NVN_IMAGES = 8,
    GR_NVN_SEPARATE_TEXTURES = 128,
    GR_NVN_SEPARATE_SAMPLERS = 32,
};

/* A handle's low word is what shaders see: a texture id, with a sampler id above it. Bit 32 tells it from none. */
enum { GR_NVN_TEXTURE_ID_BITS = 20, GR_NVN_SAMPLER_ID_BITS = 12 };
#define GR_NVN_HANDLE_MARK (UINT64_C(1) << 32)

typedef struct gr_nvn_blend {
    uint32_t source : 7, destination : 7, source_alpha : 7, destination_alpha : 7, target : 3;
    uint32_t equation : 3, equation_alpha : 3, advanced : 6, overlap : 2, premultiplied : 1, normalized : 1;
} gr_nvn_blend;

typedef struct gr_nvn_color {
    uint32_t blended : 8, logic_op : 4, alpha_test : 4;
} gr_nvn_color;

typedef struct gr_nvn_multisample {
    uint32_t enable : 1, samples : 5, alpha_to_coverage : 1, dither : 1, raster_samples : 5, modulation : 2;
    uint32_t coverage_to_color : 1, coverage_output : 3, locations : 1, locations_grid : 1;
} gr_nvn_multisample;

typedef struct gr_nvn_polygon {
    uint32_t cull : 2, front : 1, mode : 2, offsets : 3;
} gr_nvn_polygon;

typedef struct gr_nvn_stencil_face {
    uint16_t func : 4, fail : 4, depth_fail : 4, pass : 4;
} gr_nvn_stencil_face;

typedef struct gr_nvn_depth_stencil {
    uint32_t depth_test : 1, depth_write : 1, depth_func : 4, stencil_test : 1;
    gr_nvn_stencil_face faces[2]; /* front, back */
} gr_nvn_depth_stencil;

typedef struct gr_nvn_attribute {
    uint32_t format : 8, stream : 4, offset : 20; /* NVN_FORMAT_NONE: off */
} gr_nvn_attribute;

typedef struct gr_nvn_stream {
    uint32_t stride, divisor;
} gr_nvn_stream;

/* A texture, which may have been finalized since, and a copy of the view that came with it. */
typedef struct gr_nvn_texture_ref {
    gr_nvn_id texture; /* 0: none */
    NVNtextureView view;
    bool has_view;
} gr_nvn_texture_ref;

/* Reports a bad `texture`, and then gives false. `view` may be NULL. */
bool gr_nvn_texture_ref_set(const char *entry, gr_nvn_texture_ref *ref, const NVNtexture *texture,
                            const NVNtextureView *view);

typedef struct gr_nvn_targets {
    gr_nvn_texture_ref color[GR_NVN_TARGETS], depth;
} gr_nvn_targets;

typedef struct gr_nvn_stage_state {
    gr_nvn_id program;
    NVNbufferRange uniforms[GR_NVN_UNIFORM_BUFFERS], storage[GR_NVN_STORAGE_BUFFERS];
    uint64_t textures[GR_NVN_TEXTURES], images[GR_NVN_IMAGES]; /* handles */
    uint64_t separate_textures[GR_NVN_SEPARATE_TEXTURES], separate_samplers[GR_NVN_SEPARATE_SAMPLERS];
} gr_nvn_stage_state;

/* With either window origin, y in a viewport or scissor counts rows from the start of the target's memory. */
typedef struct gr_nvn_state {
    gr_nvn_stage_state stages[GR_NVN_STAGES];
    gr_nvn_id texture_pool, sampler_pool;
    gr_nvn_targets targets;

    uint32_t attribute_count;
    gr_nvn_attribute attributes[GR_NVN_ATTRIBUTES];
    gr_nvn_stream streams[GR_NVN_STREAMS];
    NVNbufferRange vertex_buffers[GR_NVN_STREAMS];
    bool restart;
    uint32_t restart_index;

    float viewports[GR_NVN_VIEWPORTS][4]; /* x, y, width, height */
    bool has_viewport;                    /* until then it is the whole target */
    NVNviewportSwizzle swizzles[GR_NVN_VIEWPORTS][4];
    NVNrectangle scissors[GR_NVN_VIEWPORTS]; /* no member is negative */
    float depth_ranges[GR_NVN_VIEWPORTS][2];

    gr_nvn_polygon polygon;
    gr_nvn_multisample multisample;
    gr_nvn_depth_stencil depth_stencil;
    gr_nvn_color color;
    gr_nvn_blend blend[GR_NVN_TARGETS];
    uint32_t channels; /* four bits for each target, red lowest: those that are written */
    uint8_t stencil_reference[2], stencil_value_mask[2], stencil_write_mask[2];
    float blend_color[4], alpha_reference, point_size, line_width;
    float polygon_offset[3]; /* factor, units, clamp */
    float depth_bounds[2];
    uint32_t sample_mask;
    bool test_depth_bounds, depth_clamp, rasterizer_discard, conservative;
    bool render_disabled; /* draws and clears of the bound targets do nothing */
} gr_nvn_state;

extern const gr_nvn_blend gr_nvn_default_blend;
extern const gr_nvn_color gr_nvn_default_color;
extern const gr_nvn_multisample gr_nvn_default_multisample;
extern const gr_nvn_polygon gr_nvn_default_polygon;
extern const gr_nvn_depth_stencil gr_nvn_default_depth_stencil;

void gr_nvn_state_reset(gr_nvn_state *state);

bool gr_nvn_is_blend_func(NVNblendFunc func);

#endif
