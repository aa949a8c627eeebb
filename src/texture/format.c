#include "texture/format.h"

#include "texture/convert.h"
#include "texture/srgb.h"

enum { UN = GR_TYPE_UNORM, SN = GR_TYPE_SNORM, FL = GR_TYPE_FLOAT, UI = GR_TYPE_UINT, SI = GR_TYPE_SINT };

#define BLOCKS(name, bytes, width, height, texels)                                                                     \
    { name, bytes, width, .block_height = (height), .decoded = GR_FORMAT_##texels }
#define ASTC(w, h)                                                                                                     \
    [GR_FORMAT_ASTC_##w##X##h] = BLOCKS("astc_" #w "x" #h, 16, w, h, RGBA16F),                                         \
    [GR_FORMAT_ASTC_##w##X##h##_SRGB] = BLOCKS("astc_" #w "x" #h "_srgb", 16, w, h, RGBA8)

/* Name, bytes, block; then bits, shift and type of R, G, B and A. */
const gr_format_info gr_formats[GR_FORMAT_COUNT] = {
    [GR_FORMAT_BGRA8] = {"bgra8", 4, 0, {8, 8, 8, 8}, {16, 8, 0, 24}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGRX8] = {"bgrx8", 4, 0, {8, 8, 8}, {16, 8, 0}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGBA8] = {"rgba8", 4, 0, {8, 8, 8, 8}, {0, 8, 16, 24}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGBX8] = {"rgbx8", 4, 0, {8, 8, 8}, {0, 8, 16}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGR8] = {"bgr8", 3, 0, {8, 8, 8}, {16, 8, 0}, {UN, UN, UN}, .renderable = false},
    [GR_FORMAT_RG8] = {"rg8", 2, 0, {8, 8}, {0, 8}, {UN, UN}, .renderable = true},
    [GR_FORMAT_R8] = {"r8", 1, 0, {8}, {0}, {UN}, .renderable = true},
    [GR_FORMAT_A8] = {"a8", 1, 0, {0, 0, 0, 8}, {0, 0, 0, 0}, {0, 0, 0, UN}, .renderable = true},
    [GR_FORMAT_RG4] = {"rg4", 1, 0, {4, 4}, {0, 4}, {UN, UN}, .renderable = true},
    [GR_FORMAT_B2G3R3] = {"b2g3r3", 1, 0, {3, 3, 2}, {5, 2, 0}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_B2G3R3A8] = {"b2g3r3a8", 2, 0, {3, 3, 2, 8}, {5, 2, 0, 8}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_B5G6R5] = {"b5g6r5", 2, 0, {5, 6, 5}, {11, 5, 0}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGR5A1] = {"bgr5a1", 2, 0, {5, 5, 5, 1}, {10, 5, 0, 15}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGR5X1] = {"bgr5x1", 2, 0, {5, 5, 5}, {10, 5, 0}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGRA4] = {"bgra4", 2, 0, {4, 4, 4, 4}, {8, 4, 0, 12}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGRX4] = {"bgrx4", 2, 0, {4, 4, 4}, {8, 4, 0}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGB10A2] = {"rgb10a2", 4, 0, {10, 10, 10, 2}, {0, 10, 20, 30}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_BGR10A2] = {"bgr10a2", 4, 0, {10, 10, 10, 2}, {20, 10, 0, 30}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_R16] = {"r16", 2, 0, {16}, {0}, {UN}, .renderable = true},
    [GR_FORMAT_RG16] = {"rg16", 4, 0, {16, 16}, {0, 16}, {UN, UN}, .renderable = true},
    [GR_FORMAT_RGBA16] = {"rgba16", 8, 0, {16, 16, 16, 16}, {0, 16, 32, 48}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_R8_SNORM] = {"r8_snorm", 1, 0, {8}, {0}, {SN}, .renderable = true},
    [GR_FORMAT_RG8_SNORM] = {"rg8_snorm", 2, 0, {8, 8}, {0, 8}, {SN, SN}, .renderable = true},
    [GR_FORMAT_RGBA8_SNORM] = {"rgba8_snorm", 4, 0, {8, 8, 8, 8}, {0, 8, 16, 24}, {SN, SN, SN, SN}, .renderable = true},
    [GR_FORMAT_R16_SNORM] = {"r16_snorm", 2, 0, {16}, {0}, {SN}, .renderable = true},
    [GR_FORMAT_RG16_SNORM] = {"rg16_snorm", 4, 0, {16, 16}, {0, 16}, {SN, SN}, .renderable = true},
    [GR_FORMAT_RGBA16_SNORM] =
        {"rgba16_snorm", 8, 0, {16, 16, 16, 16}, {0, 16, 32, 48}, {SN, SN, SN, SN}, .renderable = true},
    [GR_FORMAT_RG5_SNORM_B6] = {"rg5_snorm_b6", 2, 0, {5, 5, 6}, {0, 5, 10}, {SN, SN, UN}, .renderable = false},
    [GR_FORMAT_RG8_SNORM_B8X8] = {"rg8_snorm_b8x8", 4, 0, {8, 8, 8}, {0, 8, 16}, {SN, SN, UN}, .renderable = false},
    [GR_FORMAT_RGB10_SNORM_A2] =
        {"rgb10_snorm_a2", 4, 0, {10, 10, 10, 2}, {0, 10, 20, 30}, {SN, SN, SN, UN}, .renderable = false},
    [GR_FORMAT_R16F] = {"r16f", 2, 0, {16}, {0}, {FL}, .renderable = true},
    [GR_FORMAT_RG16F] = {"rg16f", 4, 0, {16, 16}, {0, 16}, {FL, FL}, .renderable = true},
    [GR_FORMAT_RGBA16F] = {"rgba16f", 8, 0, {16, 16, 16, 16}, {0, 16, 32, 48}, {FL, FL, FL, FL}, .renderable = true},
    [GR_FORMAT_R32F] = {"r32f", 4, 0, {32}, {0}, {FL}, .renderable = true},
    [GR_FORMAT_RG32F] = {"rg32f", 8, 0, {32, 32}, {0, 32}, {FL, FL}, .renderable = true},
    [GR_FORMAT_RGBA32F] = {"rgba32f", 16, 0, {32, 32, 32, 32}, {0, 32, 64, 96}, {FL, FL, FL, FL}, .renderable = true},
    [GR_FORMAT_RG11B10F] = {"rg11b10f", 4, 0, {11, 11, 10}, {0, 11, 22}, {FL, FL, FL}, .renderable = true},
    [GR_FORMAT_R8_UINT] = {"r8_uint", 1, 0, {8}, {0}, {UI}, .renderable = true},
    [GR_FORMAT_RG8_UINT] = {"rg8_uint", 2, 0, {8, 8}, {0, 8}, {UI, UI}, .renderable = true},
    [GR_FORMAT_RGBA8_UINT] = {"rgba8_uint", 4, 0, {8, 8, 8, 8}, {0, 8, 16, 24}, {UI, UI, UI, UI}, .renderable = true},
    [GR_FORMAT_R16_UINT] = {"r16_uint", 2, 0, {16}, {0}, {UI}, .renderable = true},
    [GR_FORMAT_RG16_UINT] = {"rg16_uint", 4, 0, {16, 16}, {0, 16}, {UI, UI}, .renderable = true},
    [GR_FORMAT_RGBA16_UINT] =
        {"rgba16_uint", 8, 0, {16, 16, 16, 16}, {0, 16, 32, 48}, {UI, UI, UI, UI}, .renderable = true},
    [GR_FORMAT_R32_UINT] = {"r32_uint", 4, 0, {32}, {0}, {UI}, .renderable = true},
    [GR_FORMAT_RG32_UINT] = {"rg32_uint", 8, 0, {32, 32}, {0, 32}, {UI, UI}, .renderable = true},
    [GR_FORMAT_RGBA32_UINT] =
        {"rgba32_uint", 16, 0, {32, 32, 32, 32}, {0, 32, 64, 96}, {UI, UI, UI, UI}, .renderable = true},
    [GR_FORMAT_R8_SINT] = {"r8_sint", 1, 0, {8}, {0}, {SI}, .renderable = true},
    [GR_FORMAT_RG8_SINT] = {"rg8_sint", 2, 0, {8, 8}, {0, 8}, {SI, SI}, .renderable = true},
    [GR_FORMAT_RGBA8_SINT] = {"rgba8_sint", 4, 0, {8, 8, 8, 8}, {0, 8, 16, 24}, {SI, SI, SI, SI}, .renderable = true},
    [GR_FORMAT_R16_SINT] = {"r16_sint", 2, 0, {16}, {0}, {SI}, .renderable = true},
    [GR_FORMAT_RG16_SINT] = {"rg16_sint", 4, 0, {16, 16}, {0, 16}, {SI, SI}, .renderable = true},
    [GR_FORMAT_RGBA16_SINT] =
        {"rgba16_sint", 8, 0, {16, 16, 16, 16}, {0, 16, 32, 48}, {SI, SI, SI, SI}, .renderable = true},
    [GR_FORMAT_R32_SINT] = {"r32_sint", 4, 0, {32}, {0}, {SI}, .renderable = true},
    [GR_FORMAT_RG32_SINT] = {"rg32_sint", 8, 0, {32, 32}, {0, 32}, {SI, SI}, .renderable = true},
    [GR_FORMAT_RGBA32_SINT] =
        {"rgba32_sint", 16, 0, {32, 32, 32, 32}, {0, 32, 64, 96}, {SI, SI, SI, SI}, .renderable = true},
    [GR_FORMAT_D16] = {"d16", 2, 0, {16}, {0}, {UN}, .depth = true, .renderable = true},
    [GR_FORMAT_D24X8] = {"d24x8", 4, 0, {24}, {0}, {UN}, .depth = true, .renderable = true},
    [GR_FORMAT_D24S8] = {"d24s8", 4, 0, {24, 8}, {0, 24}, {UN, UI}, .depth = true, .stencil = true, .renderable = true},
    [GR_FORMAT_D32F] = {"d32f", 4, 0, {32}, {0}, {FL}, .depth = true, .renderable = true},
    [GR_FORMAT_D32F_S8X24] =
        {"d32f_s8x24", 8, 0, {32, 8}, {0, 32}, {FL, UI}, .depth = true, .stencil = true, .renderable = true},
    [GR_FORMAT_BC1] = BLOCKS("bc1", 8, 4, 4, RGBA8),
    [GR_FORMAT_BC2] = BLOCKS("bc2", 16, 4, 4, RGBA8),
    [GR_FORMAT_BC3] = BLOCKS("bc3", 16, 4, 4, RGBA8),
    [GR_FORMAT_BC4] = BLOCKS("bc4", 8, 4, 4, R16),
    [GR_FORMAT_BC5] = BLOCKS("bc5", 16, 4, 4, RG16),
    [GR_FORMAT_R5G6B5] = {"r5g6b5", 2, 0, {5, 6, 5}, {0, 5, 11}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGB5A1] = {"rgb5a1", 2, 0, {5, 5, 5, 1}, {0, 5, 10, 15}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGB5X1] = {"rgb5x1", 2, 0, {5, 5, 5}, {0, 5, 10}, {UN, UN, UN}, .renderable = true},
    [GR_FORMAT_A1BGR5] = {"a1bgr5", 2, 0, {5, 5, 5, 1}, {11, 6, 1, 0}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGBA4] = {"rgba4", 2, 0, {4, 4, 4, 4}, {0, 4, 8, 12}, {UN, UN, UN, UN}, .renderable = true},
    [GR_FORMAT_RGB10A2_UINT] =
        {"rgb10a2_uint", 4, 0, {10, 10, 10, 2}, {0, 10, 20, 30}, {UI, UI, UI, UI}, .renderable = true},
    [GR_FORMAT_RGB32F] = {"rgb32f", 12, 0, {32, 32, 32}, {0, 32, 64}, {FL, FL, FL}, .renderable = false},
    [GR_FORMAT_RGB32_UINT] = {"rgb32_uint", 12, 0, {32, 32, 32}, {0, 32, 64}, {UI, UI, UI}, .renderable = false},
    [GR_FORMAT_RGB32_SINT] = {"rgb32_sint", 12, 0, {32, 32, 32}, {0, 32, 64}, {SI, SI, SI}, .renderable = false},
    [GR_FORMAT_S8] = {"s8", 1, 0, {0, 8}, {0, 0}, {0, UI}, .depth = true, .stencil = true, .renderable = true},
    [GR_FORMAT_RGB9E5] = BLOCKS("rgb9e5", 4, 1, 1, RGBA16F),
    [GR_FORMAT_BC4_SNORM] = BLOCKS("bc4_snorm", 8, 4, 4, R16_SNORM),
    [GR_FORMAT_BC5_SNORM] = BLOCKS("bc5_snorm", 16, 4, 4, RG16_SNORM),
    [GR_FORMAT_BC6H_UFLOAT] = BLOCKS("bc6h_ufloat", 16, 4, 4, RGBA16F),
    [GR_FORMAT_BC6H_SFLOAT] = BLOCKS("bc6h_sfloat", 16, 4, 4, RGBA16F),
    [GR_FORMAT_BC7] = BLOCKS("bc7", 16, 4, 4, RGBA8),
    ASTC(4, 4),
    ASTC(5, 4),
    ASTC(5, 5),
    ASTC(6, 5),
    ASTC(6, 6),
    ASTC(8, 5),
    ASTC(8, 6),
    ASTC(8, 8),
    ASTC(10, 5),
    ASTC(10, 6),
    ASTC(10, 8),
    ASTC(10, 10),
    ASTC(12, 10),
    ASTC(12, 12),
};

static bool is_format(gr_format format) { return (uint32_t)format < GR_FORMAT_COUNT; }

const char *gr_format_name(gr_format format) { return is_format(format) ? gr_formats[format].name : "invalid"; }

gr_block gr_format_block(gr_format format) {
    if (!is_format(format)) return (gr_block){0};
    const gr_format_info *info = &gr_formats[format];
    return info->block ? (gr_block){info->block, info->block_height, info->bytes} : (gr_block){1, 1, info->bytes};
}

static uint32_t blocks_in(uint32_t texels, uint32_t side) {
    return side > 1 ? texels / side + (texels % side != 0) : texels;
}

uint32_t gr_format_row_count(gr_format format, uint32_t height) {
    return is_format(format) ? blocks_in(height, gr_formats[format].block_height) : 0;
}

size_t gr_format_row_bytes(gr_format format, uint32_t width) {
    return is_format(format) ? (size_t)blocks_in(width, gr_formats[format].block) * gr_formats[format].bytes : 0;
}

bool gr_format_is_renderable(gr_format format) { return is_format(format) && gr_formats[format].renderable; }

float gr_half_to_float(uint16_t half) { return gr_small_to_float(half, 16); }

/* Truncates, then steps up if the next half is nearer. The step after the largest finite half is taken to be 2^16. */
uint16_t gr_float_to_half(float x) {
    uint32_t half = gr_float_to_small(x, 16), below = half & 0x7fff;
    if (below >= 0x7c00) return (uint16_t)half;
    float above = below == 0x7bff ? 0x1p16f : gr_small_to_float(below + 1, 16);
    float tie = (gr_small_to_float(below, 16) + above) / 2.0f, magnitude = __builtin_fabsf(x);
    return (uint16_t)(half + (magnitude > tie || (magnitude == tie && below % 2)));
}

static float unpack_unorm(uint32_t n, uint32_t bits, bool srgb) {
    if (!srgb) return gr_unorm_to_float(n, bits);
    return bits == 8 ? gr_srgb8_to_float(n) : gr_srgb_to_linear(gr_unorm_to_float(n, bits));
}

static uint32_t pack_unorm(float x, uint32_t bits, bool srgb) {
    if (!srgb) return gr_float_to_unorm(x, bits);
    return bits == 8 ? gr_float_to_srgb8(x) : gr_float_to_unorm(gr_linear_to_srgb(x), bits);
}

gr_color gr_texel_unpack(const gr_format_info *format, const void *texel, bool srgb) {
    uint32_t words[4] = {0};
    gr_texel_copy(words, texel, format->bytes);
    gr_color color = {.u = {0, 0, 0, gr_format_is_integer(format) ? 1 : gr_float_bits(1.0f)}};
    for (int c = 0; c < 4; c++) {
        uint32_t bits = format->bits[c];
        if (!bits) continue;
        uint32_t n = words[format->shift[c] / 32] >> format->shift[c] % 32 & gr_channel_max(bits);
        if (gr_format_dropped_bits(format, c)) {
            for (n <<= 8 - bits; bits < 8; bits *= 2) n |= n >> bits;
            bits = 8;
        }
        switch (format->type[c]) {
        case GR_TYPE_UNORM: color.f[c] = unpack_unorm(n, bits, srgb && c < 3 && !format->depth); break;
        case GR_TYPE_SNORM: color.f[c] = gr_snorm_to_float(gr_sign_extend(n, bits), bits); break;
        case GR_TYPE_FLOAT: color.u[c] = bits == 32 ? n : gr_float_bits(gr_small_to_float(n, bits)); break;
        case GR_TYPE_SINT: color.i[c] = gr_sign_extend(n, bits); break;
        default: color.u[c] = n;
        }
    }
    return color;
}

static uint32_t pack_channel(const gr_format_info *format, const gr_color *color, int c, bool srgb) {
    uint32_t bits = format->bits[c], dropped = gr_format_dropped_bits(format, c);
    if (dropped) return pack_unorm(color->f[c], 8, srgb && c < 3) >> dropped;
    switch (format->type[c]) {
    case GR_TYPE_UNORM:
        return format->depth ? gr_float_to_depth(color->f[c], bits) : pack_unorm(color->f[c], bits, srgb && c < 3);
    case GR_TYPE_SNORM: return (uint32_t)gr_float_to_snorm(color->f[c], bits);
    case GR_TYPE_FLOAT: return bits == 32 ? color->u[c] : gr_float_to_small(color->f[c], bits);
    case GR_TYPE_SINT: return (uint32_t)gr_saturate_sint(color->i[c], bits);
    default: return format->stencil ? color->u[c] : gr_saturate_uint(color->u[c], bits);
    }
}

void gr_texel_pack(const gr_format_info *format, gr_color color, bool srgb, void *texel) {
    uint32_t words[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    for (int c = 0; c < 4; c++) {
        if (!format->bits[c]) continue;
        uint32_t zeros = ~pack_channel(format, &color, c, srgb) & gr_channel_max(format->bits[c]);
        words[format->shift[c] / 32] &= ~(zeros << format->shift[c] % 32);
    }
    gr_texel_copy(texel, words, format->bytes);
}
