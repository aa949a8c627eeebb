/* Our formats that Metal has bit for bit. The shared layer converts the others. Metal cannot be asked what a format
 * allows, so the classes here follow Apple's feature set tables for the Mac2 and Apple7 families. */
#include "gpu/metal.h"

typedef enum format_class { NONE, ANY, UNFILTERED, READ_ONLY, DEPTH, FLOAT32, PACKED, BC, CLASS_COUNT } format_class;

static const struct {
    format_class kind;
    MTLPixelFormat names[2]; /* without and with sRGB */
} formats[GR_FORMAT_COUNT] = {
    [GR_FORMAT_BGRA8] = {ANY, {MTLPixelFormatBGRA8Unorm, MTLPixelFormatBGRA8Unorm_sRGB}},
    [GR_FORMAT_RGBA8] = {ANY, {MTLPixelFormatRGBA8Unorm, MTLPixelFormatRGBA8Unorm_sRGB}},
    [GR_FORMAT_RG8] = {ANY, {MTLPixelFormatRG8Unorm}},
    [GR_FORMAT_R8] = {ANY, {MTLPixelFormatR8Unorm}},
    [GR_FORMAT_RGB10A2] = {ANY, {MTLPixelFormatRGB10A2Unorm}},
    [GR_FORMAT_BGR10A2] = {ANY, {MTLPixelFormatBGR10A2Unorm}},
    [GR_FORMAT_RGB10A2_UINT] = {UNFILTERED, {MTLPixelFormatRGB10A2Uint}},
    [GR_FORMAT_RG11B10F] = {ANY, {MTLPixelFormatRG11B10Float}},
    [GR_FORMAT_RGB9E5] = {READ_ONLY, {MTLPixelFormatRGB9E5Float}},
    [GR_FORMAT_B5G6R5] = {PACKED, {MTLPixelFormatB5G6R5Unorm}},
    [GR_FORMAT_BGR5A1] = {PACKED, {MTLPixelFormatBGR5A1Unorm}},
    [GR_FORMAT_A1BGR5] = {PACKED, {MTLPixelFormatA1BGR5Unorm}},
    [GR_FORMAT_R16] = {ANY, {MTLPixelFormatR16Unorm}},
    [GR_FORMAT_RG16] = {ANY, {MTLPixelFormatRG16Unorm}},
    [GR_FORMAT_RGBA16] = {ANY, {MTLPixelFormatRGBA16Unorm}},
    [GR_FORMAT_R8_SNORM] = {ANY, {MTLPixelFormatR8Snorm}},
    [GR_FORMAT_RG8_SNORM] = {ANY, {MTLPixelFormatRG8Snorm}},
    [GR_FORMAT_RGBA8_SNORM] = {ANY, {MTLPixelFormatRGBA8Snorm}},
    [GR_FORMAT_R16_SNORM] = {ANY, {MTLPixelFormatR16Snorm}},
    [GR_FORMAT_RG16_SNORM] = {ANY, {MTLPixelFormatRG16Snorm}},
    [GR_FORMAT_RGBA16_SNORM] = {ANY, {MTLPixelFormatRGBA16Snorm}},
    [GR_FORMAT_R16F] = {ANY, {MTLPixelFormatR16Float}},
    [GR_FORMAT_RG16F] = {ANY, {MTLPixelFormatRG16Float}},
    [GR_FORMAT_RGBA16F] = {ANY, {MTLPixelFormatRGBA16Float}},
    [GR_FORMAT_R32F] = {FLOAT32, {MTLPixelFormatR32Float}},
    [GR_FORMAT_RG32F] = {FLOAT32, {MTLPixelFormatRG32Float}},
    [GR_FORMAT_RGBA32F] = {FLOAT32, {MTLPixelFormatRGBA32Float}},
    [GR_FORMAT_R8_UINT] = {UNFILTERED, {MTLPixelFormatR8Uint}},
    [GR_FORMAT_RG8_UINT] = {UNFILTERED, {MTLPixelFormatRG8Uint}},
    [GR_FORMAT_RGBA8_UINT] = {UNFILTERED, {MTLPixelFormatRGBA8Uint}},
    [GR_FORMAT_R16_UINT] = {UNFILTERED, {MTLPixelFormatR16Uint}},
    [GR_FORMAT_RG16_UINT] = {UNFILTERED, {MTLPixelFormatRG16Uint}},
    [GR_FORMAT_RGBA16_UINT] = {UNFILTERED, {MTLPixelFormatRGBA16Uint}},
    [GR_FORMAT_R32_UINT] = {UNFILTERED, {MTLPixelFormatR32Uint}},
    [GR_FORMAT_RG32_UINT] = {UNFILTERED, {MTLPixelFormatRG32Uint}},
    [GR_FORMAT_RGBA32_UINT] = {UNFILTERED, {MTLPixelFormatRGBA32Uint}},
    [GR_FORMAT_R8_SINT] = {UNFILTERED, {MTLPixelFormatR8Sint}},
    [GR_FORMAT_RG8_SINT] = {UNFILTERED, {MTLPixelFormatRG8Sint}},
    [GR_FORMAT_RGBA8_SINT] = {UNFILTERED, {MTLPixelFormatRGBA8Sint}},
    [GR_FORMAT_R16_SINT] = {UNFILTERED, {MTLPixelFormatR16Sint}},
    [GR_FORMAT_RG16_SINT] = {UNFILTERED, {MTLPixelFormatRG16Sint}},
    [GR_FORMAT_RGBA16_SINT] = {UNFILTERED, {MTLPixelFormatRGBA16Sint}},
    [GR_FORMAT_R32_SINT] = {UNFILTERED, {MTLPixelFormatR32Sint}},
    [GR_FORMAT_RG32_SINT] = {UNFILTERED, {MTLPixelFormatRG32Sint}},
    [GR_FORMAT_RGBA32_SINT] = {UNFILTERED, {MTLPixelFormatRGBA32Sint}},
    [GR_FORMAT_D16] = {DEPTH, {MTLPixelFormatDepth16Unorm}},
    [GR_FORMAT_D32F] = {DEPTH, {MTLPixelFormatDepth32Float}},
    [GR_FORMAT_D32F_S8X24] = {DEPTH, {MTLPixelFormatDepth32Float_Stencil8}},
    [GR_FORMAT_S8] = {UNFILTERED, {MTLPixelFormatStencil8}},
    [GR_FORMAT_BC1] = {BC, {MTLPixelFormatBC1_RGBA, MTLPixelFormatBC1_RGBA_sRGB}},
    [GR_FORMAT_BC2] = {BC, {MTLPixelFormatBC2_RGBA, MTLPixelFormatBC2_RGBA_sRGB}},
    [GR_FORMAT_BC3] = {BC, {MTLPixelFormatBC3_RGBA, MTLPixelFormatBC3_RGBA_sRGB}},
    [GR_FORMAT_BC4] = {BC, {MTLPixelFormatBC4_RUnorm}},
    [GR_FORMAT_BC5] = {BC, {MTLPixelFormatBC5_RGUnorm}},
    [GR_FORMAT_BC4_SNORM] = {BC, {MTLPixelFormatBC4_RSnorm}},
    [GR_FORMAT_BC5_SNORM] = {BC, {MTLPixelFormatBC5_RGSnorm}},
    [GR_FORMAT_BC6H_UFLOAT] = {BC, {MTLPixelFormatBC6H_RGBUfloat}},
    [GR_FORMAT_BC6H_SFLOAT] = {BC, {MTLPixelFormatBC6H_RGBFloat}},
    [GR_FORMAT_BC7] = {BC, {MTLPixelFormatBC7_RGBAUnorm, MTLPixelFormatBC7_RGBAUnorm_sRGB}},
};

MTLPixelFormat gr_metal_format(gr_format format, bool srgb) { return formats[format].names[srgb]; }

void gr_metal_list_formats(gr_gpu_device *device) {
    enum { READ = GR_GPU_SAMPLED | GR_GPU_FILTERED, DRAWN = GR_GPU_TARGET | GR_GPU_BLENDED };
    const uint8_t uses[CLASS_COUNT] = {
        [ANY] = READ | DRAWN,
        [UNFILTERED] = GR_GPU_SAMPLED | GR_GPU_TARGET,
        [READ_ONLY] = READ,
        [DEPTH] = READ | GR_GPU_TARGET,
        [FLOAT32] = [device->handle supports32BitFloatFiltering] ? READ | DRAWN : GR_GPU_SAMPLED | DRAWN,
        [PACKED] = [device->handle supportsFamily:MTLGPUFamilyApple7] ? READ | DRAWN : 0,
        [BC] = [device->handle supportsBCTextureCompression] ? READ : 0,
    };
    for (uint32_t format = 0; format < GR_FORMAT_COUNT; format++)
        for (int srgb = 0; srgb < 2; srgb++)
            if (formats[format].names[srgb] != MTLPixelFormatInvalid)
                device->limits.formats[format][srgb] = uses[formats[format].kind];
}
