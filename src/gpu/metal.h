/* The Metal back end's objects, for Objective-C with automatic reference counting. Its files mirror the Vulkan ones.
 *
 * There are no barriers. Every buffer and texture has its own allocation with hazard tracking, so Metal orders the
 * encoders that touch it, and a view shares its parent's tracking. Nothing comes from a heap and no texture is made
 * over a buffer, so no two resources share memory: what two NVN objects alias reaches here as a read and a later write.
 *
 * Only messages are used, never properties, so that tests/gpu/metal can check each selector as it is written. */
#ifndef GR_GPU_METAL_H
#define GR_GPU_METAL_H

#include "gpu/backend_rules.h"
#include "texture/format.h"

#import <Metal/Metal.h>

/* These come from calloc, so their objects are set to nil before they are freed. */
struct gr_gpu_device {
    id<MTLDevice> handle;
    id<MTLCommandQueue> queue;
    id<MTLBuffer> counters;
    id<MTLCommandBuffer> commands;    /* what `finish` runs; nil until there is some */
    id<MTLRenderCommandEncoder> pass; /* nil outside one */
    gr_gpu_limits limits;
    gr_error failure;
};

struct gr_gpu_buffer {
    id<MTLBuffer> handle;
};

struct gr_gpu_texture {
    id<MTLTexture> handle;
    gr_texture_desc desc;
};

/* An attachment is a whole texture, with a level and a layer. */
struct gr_gpu_view {
    id<MTLTexture> handle;
    gr_format format;
    uint32_t level, layer;
    bool volume;
};

struct gr_gpu_sampler {
    id<MTLSamplerState> handle;
};

/* Where a shader's bindings go. */
typedef struct gr_metal_layout {
    uint32_t count;
    uint8_t kinds[GR_GPU_MAX_BINDINGS], index[GR_GPU_MAX_BINDINGS];
} gr_metal_layout;

struct gr_gpu_pipeline {
    id<MTLRenderPipelineState> render;
    id<MTLDepthStencilState> depth;
    id<MTLComputePipelineState> compute;
    gr_gpu_state state; /* for what Metal keeps in the encoder */
    gr_metal_layout layouts[2];
    MTLSize group_size;
};

/* metal_device.m */
void *gr_metal_calloc(gr_gpu_device *device, size_t size);
/* Whether `object` was made. If not, the failure names `what`, and quotes `error` unless that is nil. */
bool gr_metal_check(gr_gpu_device *device, id object, const char *what, NSError *error);

/* metal_formats.m */
MTLPixelFormat gr_metal_format(gr_format format, bool srgb);
void gr_metal_list_formats(gr_gpu_device *device);

/* metal_resources.m */
MTLCompareFunction gr_metal_compare(gr_compare compare);
gr_gpu_buffer *gr_metal_make_buffer(gr_gpu_device *device, uint32_t size, void **bytes);
gr_gpu_texture *gr_metal_make_texture(gr_gpu_device *device, const gr_texture_desc *desc);
gr_gpu_view *gr_metal_make_view(gr_gpu_device *device, const gr_gpu_view_desc *desc);
gr_gpu_sampler *gr_metal_make_sampler(gr_gpu_device *device, const gr_sampler *sampler);
void gr_metal_free_buffer(gr_gpu_device *device, gr_gpu_buffer *buffer);
void gr_metal_free_texture(gr_gpu_device *device, gr_gpu_texture *texture);
void gr_metal_free_view(gr_gpu_device *device, gr_gpu_view *view);
void gr_metal_free_sampler(gr_gpu_device *device, gr_gpu_sampler *sampler);

/* metal_pipeline.m */
gr_gpu_pipeline *gr_metal_make_pipeline(gr_gpu_device *device, const gr_gpu_state *state, const gr_gpu_module *vertex,
                                        const gr_gpu_module *fragment);
gr_gpu_pipeline *gr_metal_make_compute(gr_gpu_device *device, const gr_gpu_module *module);
void gr_metal_free_pipeline(gr_gpu_device *device, gr_gpu_pipeline *pipeline);

/* metal_pass.m */
void gr_metal_begin_pass(gr_gpu_device *device, const gr_gpu_pass *pass);
void gr_metal_draw(gr_gpu_device *device, const gr_gpu_draw *draw);
void gr_metal_end_pass(gr_gpu_device *device);

/* metal_commands.m */
id<MTLCommandBuffer> gr_metal_record(gr_gpu_device *device);
void gr_metal_dispatch(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_binding *bindings,
                       const uint32_t groups[3]);
void gr_metal_upload(gr_gpu_device *device, const gr_gpu_copy *copy);
void gr_metal_download(gr_gpu_device *device, const gr_gpu_copy *copy);
void gr_metal_copy_texture(gr_gpu_device *device, gr_gpu_texture *from, uint32_t from_level, gr_box box,
                           gr_gpu_texture *to, uint32_t to_level, const uint32_t to_corner[3]);
gr_status gr_metal_finish(gr_gpu_device *device, uint64_t *counters, uint32_t counter_count, gr_error *error);

static inline bool gr_metal_has_depth(gr_format format) {
    return gr_formats[format].depth && gr_formats[format].bits[0];
}

#endif
