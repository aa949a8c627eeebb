/* The one table of Direct3D's pixel formats. */
#ifndef GR_D3D9_FORMATS_H
#define GR_D3D9_FORMATS_H

#include <goldrast/sampler.h>

#include <d3d9.h>

enum {
    GR_D3D9_FORMAT_PLAIN = 1 << 0,       /* can be an off-screen plain surface */
    GR_D3D9_FORMAT_TEXTURE = 1 << 1,     /* can be a 2D or cube texture */
    GR_D3D9_FORMAT_VOLUME = 1 << 2,      /* can be a volume texture */
    GR_D3D9_FORMAT_TARGET = 1 << 3,      /* can be a render target */
    GR_D3D9_FORMAT_DEPTH = 1 << 4,       /* can be a depth-stencil surface */
    GR_D3D9_FORMAT_STENCIL = 1 << 5,     /* has stencil bits */
    GR_D3D9_FORMAT_SHADOW = 1 << 6,      /* is compared when sampled */
    GR_D3D9_FORMAT_LOCKABLE = 1 << 7,    /* can be locked in the default pool whatever its usage */
    GR_D3D9_FORMAT_SRGB = 1 << 8,        /* honours D3DSAMP_SRGBTEXTURE */
    GR_D3D9_FORMAT_BUMP = 1 << 9,        /* holds signed offsets for bump mapping */
    GR_D3D9_FORMAT_CONVERTS = 1 << 10,   /* StretchRect can turn it into any target format */
    GR_D3D9_FORMAT_BACK = 1 << 11,       /* can be a back buffer */
    GR_D3D9_FORMAT_PALETTE = 1 << 12,    /* indexes the current palette */
    GR_D3D9_FORMAT_PLANAR = 1 << 13,     /* has half as many rows again, of chroma, after its last */
    GR_D3D9_FORMAT_DISGUISED = 1 << 14,  /* is compressed, but locks report a byte a pixel, as on Windows */
    GR_D3D9_FORMAT_EMPTY = 1 << 15,      /* has a size and no pixels */
    GR_D3D9_FORMAT_SRGB_WRITE = 1 << 16, /* honours D3DRS_SRGBWRITEENABLE */
};

#define GR_D3D9_NV12 ((D3DFORMAT)MAKEFOURCC('N', 'V', '1', '2'))

/* Extensions of drivers: programs ask for them as formats, and turn them on through render states. */
#define GR_D3D9_DEPTH_BOUNDS ((D3DFORMAT)MAKEFOURCC('N', 'V', 'D', 'B'))
#define GR_D3D9_ALPHA_TO_COVERAGE ((D3DFORMAT)MAKEFOURCC('A', 'T', 'O', 'C'))
#define GR_D3D9_RESOLVE_DEPTH ((D3DFORMAT)MAKEFOURCC('R', 'E', 'S', 'Z'))

/* One slice in a format that the core lacks. */
typedef struct gr_d3d9_encoded {
    const uint8_t *bytes;
    size_t pitch;
    uint32_t height;
    const PALETTEENTRY *palette;
} gr_d3d9_encoded;

typedef struct gr_d3d9_format {
    const char *name;
    D3DFORMAT id;
    gr_format stored;
    uint32_t block_bytes, block_width, block_height;
    uint32_t flags;
    gr_swizzle swizzle[4];
    DWORD (*decode)(const gr_d3d9_encoded *slice, size_t x, size_t y); /* if set, gives a texel of `stored` */
} gr_d3d9_format;

/* NULL if there is no such format. */
const gr_d3d9_format *gr_d3d9_format_find(D3DFORMAT id);

/* Whether a surface or texture of this type and usage can have the format. Heeds the D3DUSAGE_QUERY_ bits. */
bool gr_d3d9_format_supports(const gr_d3d9_format *format, D3DRESOURCETYPE type, DWORD usage);

bool gr_d3d9_format_converts(const gr_d3d9_format *from, const gr_d3d9_format *to);

/* How many quality levels the format has with this kind of multisampling; 0 if it has none. */
DWORD gr_d3d9_format_qualities(const gr_d3d9_format *format, D3DMULTISAMPLE_TYPE type);

/* To red, green, blue and alpha. */
static inline void gr_d3d9_unpack_color(uint32_t argb, float color[4]) {
    static const uint8_t shifts[4] = {16, 8, 0, 24};
    for (int c = 0; c < 4; c++) color[c] = (float)(argb >> shifts[c] & 255) / 255.0f;
}

#endif
