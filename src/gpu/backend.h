/* What the shared layer needs of a GPU API. It is small, so that little code differs between Vulkan and Metal: vertices
 * are fetched by shaders, and partial clears, blits and resolves are draws.
 *
 * Commands run in the order given, and each pass, copy or dispatch sees all that earlier ones wrote. A back end keeps
 * its first failure, and `finish` returns it. Objects are destroyed only after a `finish`. */
#ifndef GR_GPU_BACKEND_H
#define GR_GPU_BACKEND_H

#include <goldrast/draw.h>

typedef struct gr_gpu_device gr_gpu_device;
typedef struct gr_gpu_buffer gr_gpu_buffer;
typedef struct gr_gpu_texture gr_gpu_texture;
typedef struct gr_gpu_view gr_gpu_view;
typedef struct gr_gpu_sampler gr_gpu_sampler;
typedef struct gr_gpu_pipeline gr_gpu_pipeline;

enum { GR_GPU_SAMPLED = 1, GR_GPU_FILTERED = 2, GR_GPU_TARGET = 4, GR_GPU_BLENDED = 8 };

typedef struct gr_gpu_limits {
    char name[128];                      /* of the device and its driver */
    uint8_t formats[GR_FORMAT_COUNT][2]; /* GR_GPU_ bits, without and with sRGB */
    uint32_t sample_counts;              /* ORed together */
    uint32_t buffer_alignment, max_anisotropy;
    float max_point_size, max_line_width;
    bool wireframe, depth_bounds, depth_clamp, any_border, unseamed_cubes, diamond_lines, vertex_stores;
} gr_gpu_limits;

/* Binding N of a module is in descriptor set 1 for a fragment shader, and otherwise in set 0. */
typedef enum gr_gpu_binding_kind {
    GR_GPU_BIND_BUFFER,   /* a storage buffer */
    GR_GPU_BIND_TEXTURE,  /* with its sampler */
    GR_GPU_BIND_UNIFORMS, /* a uniform buffer of up to 65,536 bytes */
} gr_gpu_binding_kind;

enum {
    GR_GPU_MAX_BINDINGS = 2 + GR_MAX_STREAMS + GR_MAX_STORAGE_BUFFERS + 2 * GR_MAX_TEXTURES + GR_MAX_STORAGE_IMAGES
};

/* SPIR-V for Vulkan 1.1, whose entry point is "main". */
typedef struct gr_gpu_module {
    uint32_t *words; /* NULL: no shader */
    size_t word_count;
    gr_stage stage;
    uint32_t group_size[3], shared_bytes;
    uint32_t binding_count;
    uint8_t kinds[GR_GPU_MAX_BINDINGS]; /* gr_gpu_binding_kind */
} gr_gpu_module;

typedef struct gr_gpu_binding {
    gr_gpu_buffer *buffer;
    uint32_t offset, size;
    gr_gpu_view *view;
    gr_gpu_sampler *sampler;
} gr_gpu_binding;

typedef struct gr_gpu_view_desc {
    gr_gpu_texture *texture;
    gr_texture_kind kind; /* an attachment is one level and one layer, face or slice, as GR_TEXTURE_2D */
    uint32_t first_level, level_count, first_layer, layer_count;
    uint32_t use; /* GR_GPU_SAMPLED, which sees depth alone, or GR_GPU_TARGET */
    bool srgb;
} gr_gpu_view_desc;

/* Plain bytes, so that it can be hashed. Clip space has y up and z from 0 to w, and the first vertex provokes. */
typedef struct gr_gpu_state {
    gr_topology topology; /* GR_TRIANGLES, GR_LINES or GR_POINTS */
    uint32_t color_mask, srgb_mask;
    gr_format color_formats[GR_MAX_TARGETS], depth_format;
    uint32_t samples, disabled_samples;
    gr_cull cull;
    gr_compare depth_compare;
    gr_stencil_state stencil; /* its references are 0, and come with each draw */
    gr_blend_state blend[GR_MAX_TARGETS];
    bool has_depth, depth_write, depth_clamp, depth_bounds, front_clockwise, wireframe, alpha_to_coverage;
} gr_gpu_state;

typedef struct gr_gpu_pass {
    gr_gpu_view *color[GR_MAX_TARGETS], *depth;
    uint32_t width, height, samples;
    uint32_t cleared; /* a bit for each colour target, then depth, then stencil; the others are loaded */
    gr_color clear_color[GR_MAX_TARGETS];
    float clear_depth;
    uint8_t clear_stencil;
} gr_gpu_pass;

typedef struct gr_gpu_draw {
    gr_gpu_pipeline *pipeline;
    const gr_gpu_binding *bindings[2]; /* vertex, fragment */
    gr_viewport viewport; /* filled in; clip space (-1, 1) lands on its top left, and its height is above 0 */
    gr_rect scissor;      /* within the pass */
    float blend_constant[4], bias_units, slope_bias, bias_clamp, min_bound, max_bound, line_width;
    uint8_t stencil_reference[2];
    gr_gpu_buffer *indices; /* 32 bits each; NULL: none */
    uint32_t first, count, instance_count;
    int32_t counter; /* which word of `finish` gets the samples that pass; -1: none */
} gr_gpu_draw;

enum { GR_GPU_COUNTERS = 4096 };

/* Tightly packed texels of one aspect. Stencil takes a byte, and depth its format's 2 or 4. */
typedef struct gr_gpu_copy {
    gr_gpu_texture *texture;
    uint32_t level;
    gr_box box;
    bool stencil;
    gr_gpu_buffer *buffer;
    uint32_t offset; /* a multiple of 16 */
} gr_gpu_copy;

/* What makes an object gives NULL on failure. */
typedef struct gr_gpu_backend {
    const char *name;
    gr_status (*open)(gr_gpu_device **device, gr_gpu_limits *limits, gr_error *error);
    void (*close)(gr_gpu_device *device);

    /* The CPU may use `*bytes` while no unfinished command uses those bytes. */
    gr_gpu_buffer *(*make_buffer)(gr_gpu_device *device, uint32_t size, void **bytes);
    /* With every use that its format allows. Its contents are undefined. */
    gr_gpu_texture *(*make_texture)(gr_gpu_device *device, const gr_texture_desc *desc);
    gr_gpu_view *(*make_view)(gr_gpu_device *device, const gr_gpu_view_desc *desc);
    /* Shaders apply `lod_bias`, so it is ignored here. */
    gr_gpu_sampler *(*make_sampler)(gr_gpu_device *device, const gr_sampler *sampler);
    gr_gpu_pipeline *(*make_pipeline)(gr_gpu_device *device, const gr_gpu_state *state, const gr_gpu_module *vertex,
                                      const gr_gpu_module *fragment);
    gr_gpu_pipeline *(*make_compute)(gr_gpu_device *device, const gr_gpu_module *module);
    void (*free_buffer)(gr_gpu_device *device, gr_gpu_buffer *buffer);
    void (*free_texture)(gr_gpu_device *device, gr_gpu_texture *texture);
    void (*free_view)(gr_gpu_device *device, gr_gpu_view *view);
    void (*free_sampler)(gr_gpu_device *device, gr_gpu_sampler *sampler);
    void (*free_pipeline)(gr_gpu_device *device, gr_gpu_pipeline *pipeline);

    void (*begin_pass)(gr_gpu_device *device, const gr_gpu_pass *pass);
    void (*draw)(gr_gpu_device *device, const gr_gpu_draw *draw);
    void (*end_pass)(gr_gpu_device *device);

    /* Outside a pass. */
    void (*dispatch)(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_binding *bindings,
                     const uint32_t groups[3]);
    void (*upload)(gr_gpu_device *device, const gr_gpu_copy *copy);
    void (*download)(gr_gpu_device *device, const gr_gpu_copy *copy);
    /* The textures differ, and have the same format and samples. */
    void (*copy_texture)(gr_gpu_device *device, gr_gpu_texture *from, uint32_t from_level, gr_box box,
                         gr_gpu_texture *to, uint32_t to_level, const uint32_t to_corner[3]);
    /* Runs everything, and gives the first `counter_count` counters, each of which one draw has used. */
    gr_status (*finish)(gr_gpu_device *device, uint64_t *counters, uint32_t counter_count, gr_error *error);
} gr_gpu_backend;

/* Where a build lacks one, its `open` says so. */
extern const gr_gpu_backend gr_vulkan_backend, gr_metal_backend;

#endif
