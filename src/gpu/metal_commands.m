/* Recording and running Metal commands: dispatches, copies and the finish. Each has an encoder of its own, which is
 * the unit that Metal orders. */
#include "gpu/metal.h"

id<MTLCommandBuffer> gr_metal_record(gr_gpu_device *device) {
    if (!device->commands) device->commands = [device->queue commandBuffer];
    gr_metal_check(device, device->commands, "a command buffer", nil);
    return device->commands;
}

void gr_metal_dispatch(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_binding *bindings,
                       const uint32_t groups[3]) {
    const gr_metal_layout *layout = &pipeline->layouts[0];
    @autoreleasepool {
        id<MTLComputeCommandEncoder> encoder = [gr_metal_record(device) computeCommandEncoder];
        if (!gr_metal_check(device, encoder, "a dispatch", nil)) return;
        [encoder setComputePipelineState:pipeline->compute];
        for (uint32_t i = 0; i < layout->count; i++) {
            if (layout->kinds[i] != GR_GPU_BIND_TEXTURE) {
                [encoder setBuffer:bindings[i].buffer->handle offset:bindings[i].offset atIndex:layout->index[i]];
                continue;
            }
            [encoder setTexture:bindings[i].view->handle atIndex:layout->index[i]];
            [encoder setSamplerState:bindings[i].sampler->handle atIndex:layout->index[i]];
        }
        MTLSize count = {.width = groups[0], .height = groups[1], .depth = groups[2]};
        [encoder dispatchThreadgroups:count threadsPerThreadgroup:pipeline->group_size];
        [encoder endEncoding];
    }
}

/* One slice or layer of a box. */
typedef struct place {
    NSUInteger slice;
    MTLOrigin origin;
    MTLSize size;
} place;

/* Our z counts a volume's slices, and any other texture's layers. */
static place locate(const gr_gpu_texture *texture, gr_box box, uint32_t z) {
    bool volume = texture->desc.kind == GR_TEXTURE_VOLUME;
    return (place){volume ? 0 : box.z + z,
                   {.x = box.x, .y = box.y, .z = volume ? box.z + z : 0},
                   {.width = box.width, .height = box.height, .depth = 1}};
}

static id<MTLBlitCommandEncoder> begin_copy(gr_gpu_device *device) {
    id<MTLBlitCommandEncoder> encoder = [gr_metal_record(device) blitCommandEncoder];
    gr_metal_check(device, encoder, "a copy", nil);
    return encoder;
}

static void transfer(gr_gpu_device *device, const gr_gpu_copy *copy, bool upload) {
    gr_format format = copy->texture->desc.format;
    MTLBlitOption aspect = MTLBlitOptionNone;
    if (format == GR_FORMAT_D32F_S8X24) {
        aspect = copy->stencil ? MTLBlitOptionStencilFromDepthStencil : MTLBlitOptionDepthFromDepthStencil;
        format = copy->stencil ? GR_FORMAT_S8 : GR_FORMAT_D32F;
    }
    size_t row = gr_format_row_bytes(format, copy->box.width),
           image = row * gr_format_row_count(format, copy->box.height);
    @autoreleasepool {
        id<MTLBlitCommandEncoder> encoder = begin_copy(device);
        for (uint32_t z = 0; z < copy->box.depth; z++) {
            place at = locate(copy->texture, copy->box, z);
            if (upload)
                [encoder copyFromBuffer:copy->buffer->handle
                           sourceOffset:copy->offset + z * image
                      sourceBytesPerRow:row
                    sourceBytesPerImage:0
                             sourceSize:at.size
                              toTexture:copy->texture->handle
                       destinationSlice:at.slice
                       destinationLevel:copy->level
                      destinationOrigin:at.origin
                                options:aspect];
            else
                [encoder copyFromTexture:copy->texture->handle
                                 sourceSlice:at.slice
                                 sourceLevel:copy->level
                                sourceOrigin:at.origin
                                  sourceSize:at.size
                                    toBuffer:copy->buffer->handle
                           destinationOffset:copy->offset + z * image
                      destinationBytesPerRow:row
                    destinationBytesPerImage:0
                                     options:aspect];
        }
        [encoder endEncoding];
    }
}

void gr_metal_upload(gr_gpu_device *device, const gr_gpu_copy *copy) { transfer(device, copy, true); }

void gr_metal_download(gr_gpu_device *device, const gr_gpu_copy *copy) { transfer(device, copy, false); }

void gr_metal_copy_texture(gr_gpu_device *device, gr_gpu_texture *from, uint32_t from_level, gr_box box,
                           gr_gpu_texture *to, uint32_t to_level, const uint32_t to_corner[3]) {
    @autoreleasepool {
        id<MTLBlitCommandEncoder> encoder = begin_copy(device);
        for (uint32_t z = 0; z < box.depth; z++) {
            place source = locate(from, box, z);
            place target = locate(to, (gr_box){.x = to_corner[0], .y = to_corner[1], .z = to_corner[2]}, z);
            [encoder copyFromTexture:from->handle
                         sourceSlice:source.slice
                         sourceLevel:from_level
                        sourceOrigin:source.origin
                          sourceSize:source.size
                           toTexture:to->handle
                    destinationSlice:target.slice
                    destinationLevel:to_level
                   destinationOrigin:target.origin];
        }
        [encoder endEncoding];
    }
}

/* Commands run even after a failure, so that one refused object loses no other work. */
gr_status gr_metal_finish(gr_gpu_device *device, uint64_t *counters, uint32_t counter_count, gr_error *error) {
    gr_metal_end_pass(device);
    @autoreleasepool {
        [device->commands commit];
        [device->commands waitUntilCompleted];
        NSError *fault = [device->commands error];
        if (fault)
            (void)gr_backend_fail(device, GR_ERR_UNSUPPORTED, "Metal's commands failed: %s",
                                  [[fault localizedDescription] UTF8String]);
        device->commands = nil;
        if (counter_count) memcpy(counters, [device->counters contents], counter_count * sizeof *counters);
        memset([device->counters contents], 0, counter_count * sizeof *counters);
    }
    return gr_backend_report(&device->failure, error);
}
