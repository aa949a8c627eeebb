/* Pipelines on Metal. Shaders fetch their own vertices, so there is no vertex descriptor. */
#include "gpu/metal.h"

#include "gpu/msl.h"

#include <stdlib.h>

static const MTLBlendFactor factors[] = {
    [GR_BLEND_ZERO] = MTLBlendFactorZero,
    [GR_BLEND_ONE] = MTLBlendFactorOne,
    [GR_BLEND_SRC_COLOR] = MTLBlendFactorSourceColor,
    [GR_BLEND_INV_SRC_COLOR] = MTLBlendFactorOneMinusSourceColor,
    [GR_BLEND_SRC_ALPHA] = MTLBlendFactorSourceAlpha,
    [GR_BLEND_INV_SRC_ALPHA] = MTLBlendFactorOneMinusSourceAlpha,
    [GR_BLEND_DST_COLOR] = MTLBlendFactorDestinationColor,
    [GR_BLEND_INV_DST_COLOR] = MTLBlendFactorOneMinusDestinationColor,
    [GR_BLEND_DST_ALPHA] = MTLBlendFactorDestinationAlpha,
    [GR_BLEND_INV_DST_ALPHA] = MTLBlendFactorOneMinusDestinationAlpha,
    [GR_BLEND_CONSTANT_COLOR] = MTLBlendFactorBlendColor,
    [GR_BLEND_INV_CONSTANT_COLOR] = MTLBlendFactorOneMinusBlendColor,
    [GR_BLEND_CONSTANT_ALPHA] = MTLBlendFactorBlendAlpha,
    [GR_BLEND_INV_CONSTANT_ALPHA] = MTLBlendFactorOneMinusBlendAlpha,
    [GR_BLEND_SRC_ALPHA_SATURATE] = MTLBlendFactorSourceAlphaSaturated,
    [GR_BLEND_SRC1_COLOR] = MTLBlendFactorSource1Color,
    [GR_BLEND_INV_SRC1_COLOR] = MTLBlendFactorOneMinusSource1Color,
    [GR_BLEND_SRC1_ALPHA] = MTLBlendFactorSource1Alpha,
    [GR_BLEND_INV_SRC1_ALPHA] = MTLBlendFactorOneMinusSource1Alpha,
};

static const MTLBlendOperation operations[] = {
    [GR_BLEND_ADD] = MTLBlendOperationAdd,
    [GR_BLEND_SUBTRACT] = MTLBlendOperationSubtract,
    [GR_BLEND_REVERSE_SUBTRACT] = MTLBlendOperationReverseSubtract,
    [GR_BLEND_MIN] = MTLBlendOperationMin,
    [GR_BLEND_MAX] = MTLBlendOperationMax,
};

static const MTLStencilOperation stencil_operations[] = {
    [GR_STENCIL_KEEP] = MTLStencilOperationKeep,
    [GR_STENCIL_ZERO] = MTLStencilOperationZero,
    [GR_STENCIL_REPLACE] = MTLStencilOperationReplace,
    [GR_STENCIL_INCREMENT_CLAMP] = MTLStencilOperationIncrementClamp,
    [GR_STENCIL_DECREMENT_CLAMP] = MTLStencilOperationDecrementClamp,
    [GR_STENCIL_INVERT] = MTLStencilOperationInvert,
    [GR_STENCIL_INCREMENT_WRAP] = MTLStencilOperationIncrementWrap,
    [GR_STENCIL_DECREMENT_WRAP] = MTLStencilOperationDecrementWrap,
};

void gr_metal_free_pipeline(gr_gpu_device *device, gr_gpu_pipeline *pipeline) {
    (void)device;
    if (!pipeline) return;
    pipeline->render = nil;
    pipeline->depth = nil;
    pipeline->compute = nil;
    free(pipeline);
}

static NSString *string_of(const char *text) { return [NSString stringWithCString:text encoding:NSUTF8StringEncoding]; }

/* Fast math would assume that there is no NaN or infinity. nil on failure. */
static id<MTLFunction> make_stage(gr_gpu_device *device, const gr_gpu_module *module, gr_metal_layout *layout) {
    gr_msl msl;
    if (gr_msl_translate(module, &msl, gr_backend_first(&device->failure)) != GR_OK) return nil;
    NSString *source = string_of(msl.source);
    free(msl.source);
    layout->count = module->binding_count;
    memcpy(layout->kinds, module->kinds, sizeof layout->kinds);
    memcpy(layout->index, msl.index, sizeof layout->index);

    MTLCompileOptions *options = [[MTLCompileOptions alloc] init];
    [options setLanguageVersion:MTLLanguageVersion2_3];
    [options setFastMathEnabled:NO];
    [options setPreserveInvariance:YES];
    NSError *error = nil;
    id<MTLLibrary> library = [device->handle newLibraryWithSource:source options:options error:&error];
    id<MTLFunction> function = [library newFunctionWithName:string_of(GR_MSL_ENTRY)];
    return gr_metal_check(device, function, "a shader", error) ? function : nil;
}

static void describe_blending(MTLRenderPipelineColorAttachmentDescriptor *target, const gr_blend_state *blend) {
    static const MTLColorWriteMask channels[] = {MTLColorWriteMaskRed, MTLColorWriteMaskGreen, MTLColorWriteMaskBlue,
                                                 MTLColorWriteMaskAlpha};
    gr_blend_equation color = gr_gpu_equation(blend->color), alpha = gr_gpu_equation(blend->alpha);
    MTLColorWriteMask written = MTLColorWriteMaskNone;
    GR_EACH_BIT(c, ~blend->kept_channels & GR_CHANNEL_ALL) written |= channels[c];
    [target setWriteMask:written];
    [target setBlendingEnabled:blend->color.op || blend->alpha.op];
    [target setSourceRGBBlendFactor:factors[color.source]];
    [target setDestinationRGBBlendFactor:factors[color.destination]];
    [target setRgbBlendOperation:operations[color.op]];
    [target setSourceAlphaBlendFactor:factors[alpha.source]];
    [target setDestinationAlphaBlendFactor:factors[alpha.destination]];
    [target setAlphaBlendOperation:operations[alpha.op]];
}

static MTLStencilDescriptor *describe_face(gr_stencil_face given) {
    gr_stencil_face face = gr_gpu_stencil_face(given);
    MTLStencilDescriptor *info = [[MTLStencilDescriptor alloc] init];
    [info setStencilFailureOperation:stencil_operations[face.fail]];
    [info setDepthStencilPassOperation:stencil_operations[face.pass]];
    [info setDepthFailureOperation:stencil_operations[face.depth_fail]];
    [info setStencilCompareFunction:gr_metal_compare(face.compare)];
    [info setReadMask:(uint8_t)~face.ignored_bits];
    [info setWriteMask:(uint8_t)~face.kept_bits];
    return info;
}

/* Metal forbids a test of an attachment that is not there. */
static MTLDepthStencilDescriptor *describe_depth(const gr_gpu_state *state) {
    MTLDepthStencilDescriptor *info = [[MTLDepthStencilDescriptor alloc] init];
    if (!state->has_depth) return info;
    if (gr_metal_has_depth(state->depth_format) && state->depth_compare) {
        [info setDepthCompareFunction:gr_metal_compare(state->depth_compare)];
        [info setDepthWriteEnabled:state->depth_write];
    }
    if (gr_formats[state->depth_format].stencil && (state->stencil.front.compare || state->stencil.back.compare)) {
        [info setFrontFaceStencil:describe_face(state->stencil.front)];
        [info setBackFaceStencil:describe_face(state->stencil.back)];
    }
    return info;
}

static MTLRenderPipelineDescriptor *describe_targets(const gr_gpu_state *state) {
    MTLRenderPipelineDescriptor *info = [[MTLRenderPipelineDescriptor alloc] init];
    GR_EACH_BIT(i, state->color_mask) {
        MTLRenderPipelineColorAttachmentDescriptor *target = [[info colorAttachments] objectAtIndexedSubscript:i];
        [target setPixelFormat:gr_metal_format(state->color_formats[i], state->srgb_mask >> i & 1)];
        describe_blending(target, &state->blend[i]);
    }
    MTLPixelFormat depth = gr_metal_format(state->depth_format, false);
    if (state->has_depth && gr_metal_has_depth(state->depth_format)) [info setDepthAttachmentPixelFormat:depth];
    if (state->has_depth && gr_formats[state->depth_format].stencil) [info setStencilAttachmentPixelFormat:depth];
    [info setRasterSampleCount:state->samples];
    [info setAlphaToCoverageEnabled:state->alpha_to_coverage];
    return info;
}

static bool check_state(gr_gpu_device *device, const gr_gpu_state *state) {
    if (state->disabled_samples & ((1u << state->samples) - 1))
        return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "Metal has no sample mask");
    GR_EACH_BIT(i, state->color_mask)
        if (state->blend[i].logic_op)
            return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "Metal has no logic operations");
    return true;
}

static bool link_stages(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_module *vertex,
                        const gr_gpu_module *fragment) {
    MTLRenderPipelineDescriptor *info = describe_targets(&pipeline->state);
    id<MTLFunction> function = make_stage(device, vertex, &pipeline->layouts[0]);
    if (!function) return false;
    [info setVertexFunction:function];
    if (fragment && fragment->words) {
        if (!(function = make_stage(device, fragment, &pipeline->layouts[1]))) return false;
        [info setFragmentFunction:function];
    }
    NSError *error = nil;
    pipeline->render = [device->handle newRenderPipelineStateWithDescriptor:info error:&error];
    pipeline->depth = [device->handle newDepthStencilStateWithDescriptor:describe_depth(&pipeline->state)];
    return gr_metal_check(device, pipeline->render, "a pipeline", error) &&
           gr_metal_check(device, pipeline->depth, "a depth state", nil);
}

gr_gpu_pipeline *gr_metal_make_pipeline(gr_gpu_device *device, const gr_gpu_state *state, const gr_gpu_module *vertex,
                                        const gr_gpu_module *fragment) {
    gr_gpu_pipeline *pipeline = check_state(device, state) ? gr_metal_calloc(device, sizeof *pipeline) : NULL;
    if (!pipeline) return NULL;
    pipeline->state = *state;
    @autoreleasepool {
        if (link_stages(device, pipeline, vertex, fragment)) return pipeline;
    }
    gr_metal_free_pipeline(device, pipeline);
    return NULL;
}

static bool link_compute(gr_gpu_device *device, gr_gpu_pipeline *pipeline, const gr_gpu_module *module) {
    id<MTLFunction> function = make_stage(device, module, &pipeline->layouts[0]);
    if (!function) return false;
    NSError *error = nil;
    pipeline->compute = [device->handle newComputePipelineStateWithFunction:function error:&error];
    if (!gr_metal_check(device, pipeline->compute, "a pipeline", error)) return false;
    const uint32_t *size = module->group_size, total = size[0] * size[1] * size[2];
    pipeline->group_size = (MTLSize){.width = size[0], .height = size[1], .depth = size[2]};
    return total <= [pipeline->compute maxTotalThreadsPerThreadgroup] ||
           gr_backend_fail(device, GR_ERR_UNSUPPORTED, "%s cannot run this shader in groups of %" PRIu32,
                           device->limits.name, total);
}

gr_gpu_pipeline *gr_metal_make_compute(gr_gpu_device *device, const gr_gpu_module *module) {
    gr_gpu_pipeline *pipeline = gr_metal_calloc(device, sizeof *pipeline);
    @autoreleasepool {
        if (pipeline && link_compute(device, pipeline, module)) return pipeline;
    }
    gr_metal_free_pipeline(device, pipeline);
    return NULL;
}
