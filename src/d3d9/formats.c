#include "d3d9/formats.h"

#include "base/util.h"

#define FORMAT_ATI1 ((D3DFORMAT)MAKEFOURCC('A', 'T', 'I', '1'))
#define FORMAT_ATI2 ((D3DFORMAT)MAKEFOURCC('A', 'T', 'I', '2'))
#define FORMAT_INTZ ((D3DFORMAT)MAKEFOURCC('I', 'N', 'T', 'Z'))
#define FORMAT_DF16 ((D3DFORMAT)MAKEFOURCC('D', 'F', '1', '6'))
#define FORMAT_DF24 ((D3DFORMAT)MAKEFOURCC('D', 'F', '2', '4'))
#define FORMAT_NULL ((D3DFORMAT)MAKEFOURCC('N', 'U', 'L', 'L'))
#define FORMAT_YV12 ((D3DFORMAT)MAKEFOURCC('Y', 'V', '1', '2'))
#define FORMAT_NV12 GR_D3D9_NV12

static D3DCOLOR argb(uint32_t a, uint32_t r, uint32_t g, uint32_t b) { return a << 24 | r << 16 | g << 8 | b; }

/* From 8 fraction bits, to nearest and clamped. */
static uint32_t to_byte(int32_t x) { return (uint32_t)gr_clamp_i64(x + 128, 0, 0xffff) >> 8; }

/* BT.601 with luma from 16 to 235, and coefficients of 8 fraction bits. */
static D3DCOLOR from_yuv(int32_t y, int32_t u, int32_t v) {
    int32_t luma = 298 * (y - 16), blue = u - 128, red = v - 128;
    return argb(255, to_byte(luma + 409 * red), to_byte(luma - 100 * blue - 208 * red), to_byte(luma + 516 * blue));
}

/* The four bytes that a pixel shares with its neighbour. */
static const uint8_t *pair_at(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    return slice->bytes + y * slice->pitch + x / 2 * 4;
}

static D3DCOLOR decode_yuy2(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *pair = pair_at(slice, x, y);
    return from_yuv(pair[x % 2 * 2], pair[1], pair[3]);
}

static D3DCOLOR decode_uyvy(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *pair = pair_at(slice, x, y);
    return from_yuv(pair[x % 2 * 2 + 1], pair[0], pair[2]);
}

static D3DCOLOR decode_rgbg(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *pair = pair_at(slice, x, y);
    return argb(255, pair[1], pair[x % 2 * 2], pair[3]);
}

static D3DCOLOR decode_grgb(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *pair = pair_at(slice, x, y);
    return argb(255, pair[0], pair[x % 2 * 2 + 1], pair[2]);
}

/* A plane of V and then one of U, each at half the pitch. */
static D3DCOLOR decode_yv12(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    size_t half = slice->pitch / 2;
    const uint8_t *v = slice->bytes + slice->height * slice->pitch + y / 2 * half + x / 2;
    return from_yuv(slice->bytes[y * slice->pitch + x], v[(slice->height + 1) / 2 * half], *v);
}

/* One plane of U and V in turn. */
static D3DCOLOR decode_nv12(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *uv = slice->bytes + (slice->height + y / 2) * slice->pitch + x / 2 * 2;
    return from_yuv(slice->bytes[y * slice->pitch + x], uv[0], uv[1]);
}

static D3DCOLOR decode_p8(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    PALETTEENTRY entry = slice->palette[slice->bytes[y * slice->pitch + x]];
    return argb(entry.peFlags, entry.peRed, entry.peGreen, entry.peBlue);
}

static D3DCOLOR decode_a8p8(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *texel = slice->bytes + y * slice->pitch + x * 2;
    PALETTEENTRY entry = slice->palette[texel[0]];
    return argb(texel[1], entry.peRed, entry.peGreen, entry.peBlue);
}

/* Five signed bits to eight. A positive value repeats its bits, so that 15 is 1; a negative one is in sixteenths. */
static uint32_t widen_signed(uint32_t bits) { return bits << 3 | (bits & 16 ? 0 : bits >> 1); }

static DWORD decode_l6v5u5(const gr_d3d9_encoded *slice, size_t x, size_t y) {
    const uint8_t *texel = slice->bytes + y * slice->pitch + x * 2;
    uint32_t bits = texel[0] | (uint32_t)texel[1] << 8, luminance = bits >> 10;
    return widen_signed(bits & 31) | widen_signed(bits >> 5 & 31) << 8 | (luminance << 2 | luminance >> 4) << 16;
}

enum {
    PLAIN = GR_D3D9_FORMAT_PLAIN,
    TEXTURE = GR_D3D9_FORMAT_TEXTURE,
    TARGET = GR_D3D9_FORMAT_TARGET,
    DEPTH = GR_D3D9_FORMAT_DEPTH,
    STENCIL = GR_D3D9_FORMAT_STENCIL,
    LOCKABLE = GR_D3D9_FORMAT_LOCKABLE,
    SRGB_READ = GR_D3D9_FORMAT_SRGB,
    SRGB = SRGB_READ | GR_D3D9_FORMAT_SRGB_WRITE,
    BACK = GR_D3D9_FORMAT_BACK,
    CONVERTS = GR_D3D9_FORMAT_CONVERTS,
    SAMPLED = PLAIN | TEXTURE | GR_D3D9_FORMAT_VOLUME,
    COLOR = SAMPLED | CONVERTS | TARGET,
    BUMP = SAMPLED | GR_D3D9_FORMAT_BUMP,
    SHADOW = DEPTH | TEXTURE | GR_D3D9_FORMAT_SHADOW,
    ATI = TEXTURE | GR_D3D9_FORMAT_VOLUME | GR_D3D9_FORMAT_DISGUISED | LOCKABLE,
    PAIRED = PLAIN | TEXTURE | CONVERTS,
    PLANAR = PLAIN | CONVERTS | GR_D3D9_FORMAT_PLANAR,
    INDEXED = SAMPLED | GR_D3D9_FORMAT_PALETTE,
};

/* clang-format off */
#define D3D(name) #name, D3DFMT_##name
#define FOURCC(name) #name, FORMAT_##name
#define SWIZZLE(r, g, b, a) {GR_SWIZZLE_##r, GR_SWIZZLE_##g, GR_SWIZZLE_##b, GR_SWIZZLE_##a}
#define AS_STORED SWIZZLE(SAME, SAME, SAME, SAME)

/* A channel that a format lacks reads as 1, except the colour of A8. */
static const gr_d3d9_format formats[] = {
    {D3D(A8R8G8B8),      GR_FORMAT_BGRA8,          4,  1, 1, COLOR | SRGB | BACK, AS_STORED, NULL},
    {D3D(X8R8G8B8),      GR_FORMAT_BGRX8,          4,  1, 1, COLOR | SRGB | BACK, AS_STORED, NULL},
    {D3D(A8B8G8R8),      GR_FORMAT_RGBA8,          4,  1, 1, COLOR | SRGB, AS_STORED, NULL},
    {D3D(X8B8G8R8),      GR_FORMAT_RGBX8,          4,  1, 1, COLOR | SRGB, AS_STORED, NULL},
    {D3D(R8G8B8),        GR_FORMAT_BGR8,           3,  1, 1, SAMPLED | CONVERTS | SRGB, AS_STORED, NULL},
    {D3D(R5G6B5),        GR_FORMAT_B5G6R5,         2,  1, 1, COLOR | SRGB_READ | BACK, AS_STORED, NULL},
    {D3D(X1R5G5B5),      GR_FORMAT_BGR5X1,         2,  1, 1, COLOR | SRGB_READ | BACK, AS_STORED, NULL},
    {D3D(A1R5G5B5),      GR_FORMAT_BGR5A1,         2,  1, 1, COLOR | SRGB_READ | BACK, AS_STORED, NULL},
    {D3D(A4R4G4B4),      GR_FORMAT_BGRA4,          2,  1, 1, COLOR, AS_STORED, NULL},
    {D3D(X4R4G4B4),      GR_FORMAT_BGRX4,          2,  1, 1, COLOR, AS_STORED, NULL},
    {D3D(R3G3B2),        GR_FORMAT_B2G3R3,         1,  1, 1, SAMPLED | CONVERTS, AS_STORED, NULL},
    {D3D(A8R3G3B2),      GR_FORMAT_B2G3R3A8,       2,  1, 1, SAMPLED | CONVERTS, AS_STORED, NULL},
    {D3D(A8),            GR_FORMAT_A8,             1,  1, 1, COLOR, AS_STORED, NULL},
    {D3D(A2B10G10R10),   GR_FORMAT_RGB10A2,        4,  1, 1, COLOR, AS_STORED, NULL},
    {D3D(A2R10G10B10),   GR_FORMAT_BGR10A2,        4,  1, 1, COLOR | BACK, AS_STORED, NULL},
    {D3D(G16R16),        GR_FORMAT_RG16,           4,  1, 1, COLOR, SWIZZLE(R, G, ONE, ONE), NULL},
    {D3D(A16B16G16R16),  GR_FORMAT_RGBA16,         8,  1, 1, COLOR, AS_STORED, NULL},

    {D3D(L8),            GR_FORMAT_R8,             1,  1, 1, SAMPLED | TARGET | SRGB, SWIZZLE(R, R, R, ONE), NULL},
    {D3D(L16),           GR_FORMAT_R16,            2,  1, 1, SAMPLED | TARGET, SWIZZLE(R, R, R, ONE), NULL},
    {D3D(A8L8),          GR_FORMAT_RG8,            2,  1, 1, SAMPLED, SWIZZLE(R, R, R, G), NULL},
    {D3D(A4L4),          GR_FORMAT_RG4,            1,  1, 1, SAMPLED, SWIZZLE(R, R, R, G), NULL},

    {D3D(V8U8),          GR_FORMAT_RG8_SNORM,      2,  1, 1, BUMP, SWIZZLE(R, G, ONE, ONE), NULL},
    {D3D(V16U16),        GR_FORMAT_RG16_SNORM,     4,  1, 1, BUMP, SWIZZLE(R, G, ONE, ONE), NULL},
    {D3D(L6V5U5),        GR_FORMAT_RG8_SNORM_B8X8, 2,  1, 1, BUMP, AS_STORED, decode_l6v5u5},
    {D3D(X8L8V8U8),      GR_FORMAT_RG8_SNORM_B8X8, 4,  1, 1, BUMP, AS_STORED, NULL},
    {D3D(Q8W8V8U8),      GR_FORMAT_RGBA8_SNORM,    4,  1, 1, BUMP, AS_STORED, NULL},
    {D3D(A2W10V10U10),   GR_FORMAT_RGB10_SNORM_A2, 4,  1, 1, BUMP, AS_STORED, NULL},
    {D3D(Q16W16V16U16),  GR_FORMAT_RGBA16_SNORM,   8,  1, 1, BUMP, AS_STORED, NULL},

    {D3D(R16F),          GR_FORMAT_R16F,           2,  1, 1, COLOR, SWIZZLE(R, ONE, ONE, ONE), NULL},
    {D3D(G16R16F),       GR_FORMAT_RG16F,          4,  1, 1, COLOR, SWIZZLE(R, G, ONE, ONE), NULL},
    {D3D(A16B16G16R16F), GR_FORMAT_RGBA16F,        8,  1, 1, COLOR, AS_STORED, NULL},
    {D3D(R32F),          GR_FORMAT_R32F,           4,  1, 1, COLOR, SWIZZLE(R, ONE, ONE, ONE), NULL},
    {D3D(G32R32F),       GR_FORMAT_RG32F,          8,  1, 1, COLOR, SWIZZLE(R, G, ONE, ONE), NULL},
    {D3D(A32B32G32R32F), GR_FORMAT_RGBA32F,        16, 1, 1, COLOR, AS_STORED, NULL},

    {D3D(DXT1),          GR_FORMAT_BC1,            8,  4, 4, SAMPLED | SRGB, AS_STORED, NULL},
    {D3D(DXT2),          GR_FORMAT_BC2,            16, 4, 4, SAMPLED | SRGB, AS_STORED, NULL},
    {D3D(DXT3),          GR_FORMAT_BC2,            16, 4, 4, SAMPLED | SRGB, AS_STORED, NULL},
    {D3D(DXT4),          GR_FORMAT_BC3,            16, 4, 4, SAMPLED | SRGB, AS_STORED, NULL},
    {D3D(DXT5),          GR_FORMAT_BC3,            16, 4, 4, SAMPLED | SRGB, AS_STORED, NULL},
    {FOURCC(ATI1),       GR_FORMAT_BC4,            8,  4, 4, ATI, SWIZZLE(R, R, R, R), NULL},
    {FOURCC(ATI2),       GR_FORMAT_BC5,            16, 4, 4, ATI, SWIZZLE(G, R, ONE, ONE), NULL},

    {D3D(P8),            GR_FORMAT_BGRA8,          1,  1, 1, INDEXED, AS_STORED, decode_p8},
    {D3D(A8P8),          GR_FORMAT_BGRA8,          2,  1, 1, INDEXED, AS_STORED, decode_a8p8},
    {D3D(YUY2),          GR_FORMAT_BGRA8,          4,  2, 1, PAIRED, AS_STORED, decode_yuy2},
    {D3D(UYVY),          GR_FORMAT_BGRA8,          4,  2, 1, PAIRED, AS_STORED, decode_uyvy},
    {D3D(R8G8_B8G8),     GR_FORMAT_BGRA8,          4,  2, 1, PAIRED, AS_STORED, decode_rgbg},
    {D3D(G8R8_G8B8),     GR_FORMAT_BGRA8,          4,  2, 1, PAIRED, AS_STORED, decode_grgb},
    {FOURCC(YV12),       GR_FORMAT_BGRA8,          1,  1, 1, PLANAR, AS_STORED, decode_yv12},
    {FOURCC(NV12),       GR_FORMAT_BGRA8,          1,  1, 1, PLANAR, AS_STORED, decode_nv12},

    {D3D(D16),           GR_FORMAT_D16,            2,  1, 1, SHADOW | PLAIN, SWIZZLE(R, R, R, R), NULL},
    {D3D(D24X8),         GR_FORMAT_D24X8,          4,  1, 1, SHADOW | PLAIN, SWIZZLE(R, R, R, R), NULL},
    {D3D(D24S8),         GR_FORMAT_D24S8,          4,  1, 1, SHADOW | PLAIN | STENCIL, SWIZZLE(R, R, R, R), NULL},
    {D3D(D24FS8),        GR_FORMAT_D32F_S8X24,     8,  1, 1, SHADOW | STENCIL, SWIZZLE(R, R, R, R), NULL},
    {D3D(D16_LOCKABLE),  GR_FORMAT_D16,            2,  1, 1, SHADOW | PLAIN | LOCKABLE, SWIZZLE(R, R, R, R), NULL},
    {D3D(D32F_LOCKABLE), GR_FORMAT_D32F,           4,  1, 1, SHADOW | PLAIN | LOCKABLE, SWIZZLE(R, R, R, R), NULL},
    {FOURCC(INTZ),       GR_FORMAT_D24S8,          4,  1, 1, DEPTH | TEXTURE | STENCIL, SWIZZLE(R, R, R, R), NULL},
    {FOURCC(DF16),       GR_FORMAT_D16,            2,  1, 1, DEPTH | TEXTURE, AS_STORED, NULL},
    {FOURCC(DF24),       GR_FORMAT_D24X8,          4,  1, 1, DEPTH | TEXTURE, AS_STORED, NULL},

    {"NULL", FORMAT_NULL, GR_FORMAT_BGRA8,         4,  1, 1, TEXTURE | TARGET | GR_D3D9_FORMAT_EMPTY, AS_STORED, NULL},
};
/* clang-format on */

const gr_d3d9_format *gr_d3d9_format_find(D3DFORMAT id) {
    for (size_t i = 0; i < GR_COUNT_OF(formats); i++)
        if (formats[i].id == id) return &formats[i];
    return NULL;
}

bool gr_d3d9_format_supports(const gr_d3d9_format *format, D3DRESOURCETYPE type, DWORD usage) {
    bool attachment = usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL);
    uint32_t needed = 0;
    if (type == D3DRTYPE_SURFACE) {
        if (!attachment && usage & (D3DUSAGE_QUERY_SRGBWRITE | D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING)) return false;
        needed = attachment ? 0 : PLAIN;
    } else if (type == D3DRTYPE_TEXTURE || type == D3DRTYPE_CUBETEXTURE) {
        needed = TEXTURE;
    } else {
        if (attachment || usage & D3DUSAGE_AUTOGENMIPMAP) return false;
        needed = GR_D3D9_FORMAT_VOLUME;
    }
    if (usage & D3DUSAGE_DMAP) return false;
    if (usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_QUERY_SRGBWRITE | D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING))
        needed |= TARGET;
    if (usage & D3DUSAGE_DEPTHSTENCIL) needed |= DEPTH;
    if (usage & D3DUSAGE_QUERY_SRGBREAD) needed |= SRGB_READ;
    if (usage & D3DUSAGE_QUERY_SRGBWRITE) needed |= SRGB;
    if (usage & D3DUSAGE_QUERY_LEGACYBUMPMAP) needed |= GR_D3D9_FORMAT_BUMP;
    return (format->flags & needed) == needed;
}

bool gr_d3d9_format_converts(const gr_d3d9_format *from, const gr_d3d9_format *to) {
    return from == to || (from->flags & CONVERTS && to->flags & TARGET);
}

DWORD gr_d3d9_format_qualities(const gr_d3d9_format *format, D3DMULTISAMPLE_TYPE type) {
    if (type == D3DMULTISAMPLE_NONE) return 1;
    if (!(format->flags & (TARGET | DEPTH)) || format->flags & LOCKABLE) return 0;
    if (type == D3DMULTISAMPLE_NONMASKABLE) return 3; /* 2, 4 and 8 samples */
    return type == D3DMULTISAMPLE_2_SAMPLES || type == D3DMULTISAMPLE_4_SAMPLES || type == D3DMULTISAMPLE_8_SAMPLES;
}
