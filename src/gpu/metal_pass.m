/* Passes and draws on Metal. */
#include "gpu/metal.h"

enum { DEPTH = GR_MAX_TARGETS, STENCIL };

static void attach(MTLRenderPassAttachmentDescriptor *attachment, const gr_gpu_view *view, bool cleared) {
    [attachment setTexture:view->handle];
    [attachment setLevel:view->level];
    [attachment setSlice:view->volume ? 0 : view->layer];
    [attachment setDepthPlane:view->volume ? view->layer : 0];
    [attachment setLoadAction:cleared ? MTLLoadActionClear : MTLLoadActionLoad];
    [attachment setStoreAction:MTLStoreActionStore];
}

/* Metal takes doubles for integer formats too. */
static MTLClearColor clear_color(gr_format format, const gr_color *color) {
    uint8_t type = gr_formats[format].type[0];
    double values[4];
    for (int c = 0; c < 4; c++)
        values[c] = type == GR_TYPE_UINT   ? (double)color->u[c]
                    : type == GR_TYPE_SINT ? (double)color->i[c]
                                           : (double)color->f[c];
    return (MTLClearColor){.red = values[0], .green = values[1], .blue = values[2], .alpha = values[3]};
}

static MTLRenderPassDescriptor *describe_pass(const gr_gpu_pass *pass) {
    MTLRenderPassDescriptor *info = [MTLRenderPassDescriptor renderPassDescriptor];
    for (uint32_t i = 0; i < GR_MAX_TARGETS; i++) {
        if (!pass->color[i]) continue;
        MTLRenderPassColorAttachmentDescriptor *target = [[info colorAttachments] objectAtIndexedSubscript:i];
        attach(target, pass->color[i], pass->cleared >> i & 1);
        [target setClearColor:clear_color(pass->color[i]->format, &pass->clear_color[i])];
    }
    if (pass->depth && gr_metal_has_depth(pass->depth->format)) {
        attach([info depthAttachment], pass -> depth, pass -> cleared >> DEPTH & 1);
        [[info depthAttachment] setClearDepth:(double)pass->clear_depth];
    }
    if (pass->depth && gr_formats[pass->depth->format].stencil) {
        attach([info stencilAttachment], pass -> depth, pass -> cleared >> STENCIL & 1);
        [[info stencilAttachment] setClearStencil:pass->clear_stencil];
    }
    [info setRenderTargetWidth:pass->width];
    [info setRenderTargetHeight:pass->height];
    [info setDefaultRasterSampleCount:pass->samples];
    return info;
}

void gr_metal_begin_pass(gr_gpu_device *device, const gr_gpu_pass *pass) {
    @autoreleasepool {
        MTLRenderPassDescriptor *info = describe_pass(pass);
        [info setVisibilityResultBuffer:device->counters];
        device->pass = [gr_metal_record(device) renderCommandEncoderWithDescriptor:info];
        gr_metal_check(device, device->pass, "a pass", nil);
    }
}

void gr_metal_end_pass(gr_gpu_device *device) {
    @autoreleasepool {
        [device->pass endEncoding];
        device->pass = nil;
    }
}

/* Metal's clip space has y up, as ours has. */
static void set_dynamic_state(id<MTLRenderCommandEncoder> pass, const gr_gpu_draw *draw) {
    const gr_viewport *view = &draw->viewport;
    const gr_rect *rect = &draw->scissor;
    const float *constant = draw->blend_constant;
    MTLViewport viewport = {
        .originX = (double)view->x,
        .originY = (double)view->y,
        .width = (double)view->width,
        .height = (double)view->height,
        .znear = (double)view->min_depth,
        .zfar = (double)view->max_depth,
    };
    MTLScissorRect scissor = {
        .x = (NSUInteger)rect->x, .y = (NSUInteger)rect->y, .width = rect->width, .height = rect->height};
    [pass setViewport:viewport];
    [pass setScissorRect:scissor];
    [pass setDepthBias:draw->bias_units slopeScale:draw->slope_bias clamp:draw->bias_clamp];
    [pass setBlendColorRed:constant[0] green:constant[1] blue:constant[2] alpha:constant[3]];
    [pass setStencilFrontReferenceValue:draw->stencil_reference[0] backReferenceValue:draw->stencil_reference[1]];
}

static void bind_pipeline(id<MTLRenderCommandEncoder> pass, const gr_gpu_pipeline *pipeline) {
    static const MTLCullMode culls[] = {
        [GR_CULL_NONE] = MTLCullModeNone, [GR_CULL_BACK] = MTLCullModeBack, [GR_CULL_FRONT] = MTLCullModeFront};
    const gr_gpu_state *state = &pipeline->state;
    [pass setRenderPipelineState:pipeline->render];
    [pass setDepthStencilState:pipeline->depth];
    [pass setDepthClipMode:state->depth_clamp ? MTLDepthClipModeClamp : MTLDepthClipModeClip];
    [pass setTriangleFillMode:state->wireframe ? MTLTriangleFillModeLines : MTLTriangleFillModeFill];
    [pass setCullMode:culls[state->cull]];
    [pass setFrontFacingWinding:state->front_clockwise ? MTLWindingClockwise : MTLWindingCounterClockwise];
}

static void bind_vertex(id<MTLRenderCommandEncoder> pass, const gr_metal_layout *layout,
                        const gr_gpu_binding *bindings) {
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->kinds[i] != GR_GPU_BIND_TEXTURE) {
            [pass setVertexBuffer:bindings[i].buffer->handle offset:bindings[i].offset atIndex:layout->index[i]];
            continue;
        }
        [pass setVertexTexture:bindings[i].view->handle atIndex:layout->index[i]];
        [pass setVertexSamplerState:bindings[i].sampler->handle atIndex:layout->index[i]];
    }
}

static void bind_fragment(id<MTLRenderCommandEncoder> pass, const gr_metal_layout *layout,
                          const gr_gpu_binding *bindings) {
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->kinds[i] != GR_GPU_BIND_TEXTURE) {
            [pass setFragmentBuffer:bindings[i].buffer->handle offset:bindings[i].offset atIndex:layout->index[i]];
            continue;
        }
        [pass setFragmentTexture:bindings[i].view->handle atIndex:layout->index[i]];
        [pass setFragmentSamplerState:bindings[i].sampler->handle atIndex:layout->index[i]];
    }
}

void gr_metal_draw(gr_gpu_device *device, const gr_gpu_draw *draw) {
    static const MTLPrimitiveType types[] = {[GR_TRIANGLES] = MTLPrimitiveTypeTriangle,
                                             [GR_LINES] = MTLPrimitiveTypeLine,
                                             [GR_POINTS] = MTLPrimitiveTypePoint};
    if (!draw->count || !draw->instance_count) return;
    @autoreleasepool {
        id<MTLRenderCommandEncoder> pass = device->pass;
        MTLPrimitiveType type = types[draw->pipeline->state.topology];
        NSUInteger counter = draw->counter < 0 ? 0 : (NSUInteger)draw->counter * sizeof(uint64_t);
        bind_pipeline(pass, draw->pipeline);
        bind_vertex(pass, &draw->pipeline->layouts[0], draw->bindings[0]);
        bind_fragment(pass, &draw->pipeline->layouts[1], draw->bindings[1]);
        set_dynamic_state(pass, draw);
        if (draw->counter >= 0) [pass setVisibilityResultMode:MTLVisibilityResultModeCounting offset:counter];
        if (draw->indices)
            [pass drawIndexedPrimitives:type
                             indexCount:draw->count
                              indexType:MTLIndexTypeUInt32
                            indexBuffer:draw->indices->handle
                      indexBufferOffset:draw->first * sizeof(uint32_t)
                          instanceCount:draw->instance_count];
        else
            [pass drawPrimitives:type
                     vertexStart:draw->first
                     vertexCount:draw->count
                   instanceCount:draw->instance_count];
        if (draw->counter >= 0) [pass setVisibilityResultMode:MTLVisibilityResultModeDisabled offset:counter];
    }
}
