/* Opening and closing the system's Metal device. */
#include "gpu/metal.h"

#include <stdio.h>
#include <stdlib.h>

void *gr_metal_calloc(gr_gpu_device *device, size_t size) {
    void *block = calloc(1, size);
    if (!block) (void)gr_backend_fail(device, GR_ERR_MEMORY, "out of memory for a Metal object");
    return block;
}

bool gr_metal_check(gr_gpu_device *device, id object, const char *what, NSError *error) {
    if (object) return true;
    if (!error) return gr_backend_fail(device, GR_ERR_MEMORY, "Metal could not make %s", what);
    return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "Metal could not make %s: %s", what,
                           [[error localizedDescription] UTF8String]);
}

static void find_limits(gr_gpu_device *device) {
    device->limits = (gr_gpu_limits){
        .buffer_alignment = 256,
        .max_anisotropy = 16,
        .max_point_size = 511.0f,
        .max_line_width = 1.0f,
        .wireframe = true,
        .depth_clamp = true,
        .diamond_lines = true,
        .vertex_stores = true,
    };
    for (uint32_t samples = 1; samples <= GR_MAX_SAMPLES; samples *= 2)
        if ([device->handle supportsTextureSampleCount:samples]) device->limits.sample_counts |= samples;
    snprintf(device->limits.name, sizeof device->limits.name, "%s, Metal", [[device->handle name] UTF8String]);
    gr_metal_list_formats(device);
}

static bool make_device(gr_gpu_device *device) {
    device->handle = MTLCreateSystemDefaultDevice();
    if (!device->handle) return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "this machine has no Metal device");
    device->queue = [device->handle newCommandQueue];
    device->counters = [device->handle newBufferWithLength:GR_GPU_COUNTERS * sizeof(uint64_t)
                                                   options:MTLResourceStorageModeShared];
    return gr_metal_check(device, device->queue, "a queue", nil) &&
           gr_metal_check(device, device->counters, "a buffer of counters", nil);
}

static void close_device(gr_gpu_device *device) {
    gr_metal_end_pass(device);
    device->commands = nil;
    device->counters = nil;
    device->queue = nil;
    device->handle = nil;
    free(device);
}

static gr_status open_device(gr_gpu_device **opened, gr_gpu_limits *limits, gr_error *error) {
    gr_gpu_device *device = calloc(1, sizeof *device);
    if (!device) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a Metal device");
    @autoreleasepool {
        if (make_device(device)) find_limits(device);
    }
    gr_status status = gr_backend_report(&device->failure, error);
    if (status != GR_OK) {
        close_device(device);
        return status;
    }
    *limits = device->limits;
    *opened = device;
    return GR_OK;
}

const gr_gpu_backend gr_metal_backend = {
    .name = "metal",
    .open = open_device,
    .close = close_device,
    .make_buffer = gr_metal_make_buffer,
    .make_texture = gr_metal_make_texture,
    .make_view = gr_metal_make_view,
    .make_sampler = gr_metal_make_sampler,
    .make_pipeline = gr_metal_make_pipeline,
    .make_compute = gr_metal_make_compute,
    .free_buffer = gr_metal_free_buffer,
    .free_texture = gr_metal_free_texture,
    .free_view = gr_metal_free_view,
    .free_sampler = gr_metal_free_sampler,
    .free_pipeline = gr_metal_free_pipeline,
    .begin_pass = gr_metal_begin_pass,
    .draw = gr_metal_draw,
    .end_pass = gr_metal_end_pass,
    .dispatch = gr_metal_dispatch,
    .upload = gr_metal_upload,
    .download = gr_metal_download,
    .copy_texture = gr_metal_copy_texture,
    .finish = gr_metal_finish,
};
