/* Buffers, textures, views and samplers on Metal. */
#include "gpu/metal.h"

#include <float.h>
#include <stdlib.h>

MTLCompareFunction gr_metal_compare(gr_compare compare) {
    static const MTLCompareFunction functions[] = {
        [GR_COMPARE_OFF] = MTLCompareFunctionAlways,
        [GR_COMPARE_NEVER] = MTLCompareFunctionNever,
        [GR_COMPARE_LESS] = MTLCompareFunctionLess,
        [GR_COMPARE_EQUAL] = MTLCompareFunctionEqual,
        [GR_COMPARE_LESS_EQUAL] = MTLCompareFunctionLessEqual,
        [GR_COMPARE_GREATER] = MTLCompareFunctionGreater,
        [GR_COMPARE_NOT_EQUAL] = MTLCompareFunctionNotEqual,
        [GR_COMPARE_GREATER_EQUAL] = MTLCompareFunctionGreaterEqual,
        [GR_COMPARE_ALWAYS] = MTLCompareFunctionAlways,
    };
    return functions[compare];
}

void gr_metal_free_buffer(gr_gpu_device *device, gr_gpu_buffer *buffer) {
    (void)device;
    if (buffer) buffer->handle = nil;
    free(buffer);
}

gr_gpu_buffer *gr_metal_make_buffer(gr_gpu_device *device, uint32_t size, void **bytes) {
    @autoreleasepool {
        id<MTLBuffer> handle =
            [device->handle newBufferWithLength:size
                                        options:MTLResourceStorageModeShared | MTLResourceHazardTrackingModeTracked];
        gr_gpu_buffer *buffer =
            gr_metal_check(device, handle, "a buffer", nil) ? gr_metal_calloc(device, sizeof *buffer) : NULL;
        if (!buffer) return NULL;
        buffer->handle = handle;
        *bytes = [handle contents];
        return buffer;
    }
}

void gr_metal_free_texture(gr_gpu_device *device, gr_gpu_texture *texture) {
    (void)device;
    if (texture) texture->handle = nil;
    free(texture);
}

static MTLTextureType type_of(gr_texture_kind kind, uint32_t samples) {
    switch (kind) {
    case GR_TEXTURE_2D: return samples > 1 ? MTLTextureType2DMultisample : MTLTextureType2D;
    case GR_TEXTURE_2D_ARRAY: return samples > 1 ? MTLTextureType2DMultisampleArray : MTLTextureType2DArray;
    case GR_TEXTURE_CUBE: return MTLTextureTypeCube;
    case GR_TEXTURE_CUBE_ARRAY: return MTLTextureTypeCubeArray;
    default: return MTLTextureType3D;
    }
}

/* Metal ends the process on a descriptor that it cannot serve, so this comes first. */
static bool check_texture(gr_gpu_device *device, const gr_texture_desc *desc) {
    bool flat = desc->kind == GR_TEXTURE_2D || desc->kind == GR_TEXTURE_2D_ARRAY;
    bool volume = desc->kind == GR_TEXTURE_VOLUME, small = gr_max_u32(desc->width, desc->height) <= GR_MAX_DEPTH;
    uint32_t uses = device->limits.formats[desc->format][0];
    if (uses &&
        (desc->samples == 1 || (flat && uses & GR_GPU_TARGET && device->limits.sample_counts & desc->samples)) &&
        (!volume || (small && !gr_formats[desc->format].depth)))
        return true;
    return gr_backend_refuse_texture(&device->failure, &device->limits, desc);
}

gr_gpu_texture *gr_metal_make_texture(gr_gpu_device *device, const gr_texture_desc *desc) {
    if (!check_texture(device, desc)) return NULL;
    bool volume = desc->kind == GR_TEXTURE_VOLUME;
    bool cube = desc->kind == GR_TEXTURE_CUBE || desc->kind == GR_TEXTURE_CUBE_ARRAY;
    bool drawn = device->limits.formats[desc->format][0] & GR_GPU_TARGET;
    @autoreleasepool {
        MTLTextureDescriptor *info = [[MTLTextureDescriptor alloc] init];
        [info setTextureType:type_of(desc->kind, desc->samples)];
        [info setPixelFormat:gr_metal_format(desc->format, false)];
        [info setWidth:desc->width];
        [info setHeight:desc->height];
        [info setDepth:volume ? desc->depth : 1];
        [info setArrayLength:volume ? 1 : cube ? desc->depth / 6 : desc->depth];
        [info setMipmapLevelCount:desc->levels];
        [info setSampleCount:desc->samples];
        [info setStorageMode:MTLStorageModePrivate];
        [info setHazardTrackingMode:MTLHazardTrackingModeTracked];
        [info setUsage:MTLTextureUsageShaderRead | MTLTextureUsagePixelFormatView |
                       (drawn ? MTLTextureUsageRenderTarget : 0)];
        id<MTLTexture> handle = [device->handle newTextureWithDescriptor:info];
        gr_gpu_texture *texture =
            gr_metal_check(device, handle, "a texture", nil) ? gr_metal_calloc(device, sizeof *texture) : NULL;
        if (!texture) return NULL;
        texture->handle = handle;
        texture->desc = *desc;
        return texture;
    }
}

void gr_metal_free_view(gr_gpu_device *device, gr_gpu_view *view) {
    (void)device;
    if (view) view->handle = nil;
    free(view);
}

static id<MTLTexture> view_of(const gr_gpu_view_desc *desc) {
    const gr_gpu_texture *texture = desc->texture;
    MTLPixelFormat format = gr_metal_format(texture->desc.format, desc->srgb);
    if (desc->use == GR_GPU_TARGET)
        return desc->srgb ? [texture->handle newTextureViewWithPixelFormat:format] : texture->handle;
    NSRange levels = {.location = desc->first_level, .length = desc->level_count};
    NSRange slices = {.location = desc->first_layer, .length = desc->layer_count};
    if (desc->kind == GR_TEXTURE_VOLUME) slices = (NSRange){.length = 1};
    return [texture->handle newTextureViewWithPixelFormat:format
                                              textureType:type_of(desc->kind, texture->desc.samples)
                                                   levels:levels
                                                   slices:slices];
}

gr_gpu_view *gr_metal_make_view(gr_gpu_device *device, const gr_gpu_view_desc *desc) {
    const gr_texture_desc *texture = &desc->texture->desc;
    if (!gr_backend_check_view(&device->failure, &device->limits, texture->format, desc)) return NULL;
    @autoreleasepool {
        id<MTLTexture> handle = view_of(desc);
        gr_gpu_view *view =
            gr_metal_check(device, handle, "a view", nil) ? gr_metal_calloc(device, sizeof *view) : NULL;
        if (!view) return NULL;
        view->handle = handle;
        view->format = texture->format;
        view->level = desc->first_level;
        view->layer = desc->first_layer;
        view->volume = texture->kind == GR_TEXTURE_VOLUME;
        return view;
    }
}

void gr_metal_free_sampler(gr_gpu_device *device, gr_gpu_sampler *sampler) {
    (void)device;
    if (sampler) sampler->handle = nil;
    free(sampler);
}

static MTLSamplerDescriptor *describe_sampler(const gr_sampler *sampler) {
    static const MTLSamplerMinMagFilter filters[] = {
        [GR_FILTER_NEAREST] = MTLSamplerMinMagFilterNearest,
        [GR_FILTER_LINEAR] = MTLSamplerMinMagFilterLinear,
    };
    static const MTLSamplerMipFilter mip_filters[] = {
        [GR_MIP_NONE] = MTLSamplerMipFilterNotMipmapped,
        [GR_MIP_NEAREST] = MTLSamplerMipFilterNearest,
        [GR_MIP_LINEAR] = MTLSamplerMipFilterLinear,
    };
    static const MTLSamplerAddressMode addresses[] = {
        [GR_ADDRESS_REPEAT] = MTLSamplerAddressModeRepeat,
        [GR_ADDRESS_MIRROR] = MTLSamplerAddressModeMirrorRepeat,
        [GR_ADDRESS_CLAMP] = MTLSamplerAddressModeClampToEdge,
        [GR_ADDRESS_BORDER] = MTLSamplerAddressModeClampToBorderColor,
        [GR_ADDRESS_MIRROR_ONCE] = MTLSamplerAddressModeMirrorClampToEdge,
    };
    static const MTLSamplerBorderColor borders[] = {
        [GR_GPU_BORDER_CLEAR] = MTLSamplerBorderColorTransparentBlack,
        [GR_GPU_BORDER_BLACK] = MTLSamplerBorderColorOpaqueBlack,
        [GR_GPU_BORDER_WHITE] = MTLSamplerBorderColorOpaqueWhite,
        [GR_GPU_BORDER_INTEGER_WHITE] = MTLSamplerBorderColorOpaqueWhite,
    };
    float max_lod = sampler->has_max_lod ? gr_clamp_float(sampler->max_lod, 0.0f, FLT_MAX) : FLT_MAX;
    MTLSamplerDescriptor *info = [[MTLSamplerDescriptor alloc] init];
    [info setMinFilter:filters[sampler->min_filter]];
    [info setMagFilter:filters[sampler->mag_filter]];
    [info setMipFilter:mip_filters[sampler->mip_filter]];
    [info setSAddressMode:addresses[sampler->address[0]]];
    [info setTAddressMode:addresses[sampler->address[1]]];
    [info setRAddressMode:addresses[sampler->address[2]]];
    [info setMaxAnisotropy:gr_max_u32(sampler->max_anisotropy, 1)];
    if (sampler->compare) [info setCompareFunction:gr_metal_compare(sampler->compare)];
    [info setLodMinClamp:gr_clamp_float(sampler->min_lod, 0.0f, max_lod)];
    [info setLodMaxClamp:max_lod];
    [info setBorderColor:borders[gr_gpu_border_of(sampler)]];
    return info;
}

gr_gpu_sampler *gr_metal_make_sampler(gr_gpu_device *device, const gr_sampler *sampler) {
    if (!gr_backend_check_sampler(&device->failure, &device->limits, true, sampler)) return NULL;
    @autoreleasepool {
        id<MTLSamplerState> handle = [device->handle newSamplerStateWithDescriptor:describe_sampler(sampler)];
        gr_gpu_sampler *made =
            gr_metal_check(device, handle, "a sampler", nil) ? gr_metal_calloc(device, sizeof *made) : NULL;
        if (made) made->handle = handle;
        return made;
    }
}
