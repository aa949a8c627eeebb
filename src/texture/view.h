/* A texture bound with a sampler, and look-ups in it a batch at a time. */
#ifndef GR_TEXTURE_VIEW_H
#define GR_TEXTURE_VIEW_H

#include "texture/store.h"

#include <goldrast/ir.h>
#include <goldrast/sampler.h>

/* The operands of a gr_lookup, each an array of 32-bit lanes; NULL stands for zeros, or for a result that is not
 * wanted. Arrays are aligned to GR_ALIGN and may be read or written up to the next multiple of 16 lanes. Results
 * do not overlap operands. Any bits in any lane are safe. */
typedef struct gr_lookup_batch {
    gr_lookup_kind kind; /* SAMPLE and QUERY_LOD take each four lanes as a quad */
    uint32_t component;
    uint32_t lanes; /* a multiple of 4, up to GR_BATCH */
    const void *coord[4];
    const void *lod, *reference;
    const void *ddx[3], *ddy[3];
    const void *offset[3];
    void *result[4];
} gr_lookup_batch;

/* How a channel's bits become the number that is filtered. */
typedef enum gr_decode {
    GR_DECODE_NONE,        /* the channel is missing */
    GR_DECODE_BYTE,        /* widened to 8 bits by repeating its bits */
    GR_DECODE_BYTE_SRGB,   /* the same, then to linear light */
    GR_DECODE_UNORM,       /* as it is */
    GR_DECODE_UNORM_SRGB,  /* to linear light in 16 bits */
    GR_DECODE_SNORM,       /* sign-extended, with the lowest code raised by one */
    GR_DECODE_SMALL_FLOAT, /* of 16, 11 or 10 bits */
    GR_DECODE_FLOAT,
    GR_DECODE_UINT, /* integers are never filtered */
    GR_DECODE_SINT,
} gr_decode;

typedef struct gr_view_channel {
    uint8_t decode; /* gr_decode */
    uint8_t bits, shift;
    float one; /* the decoded number that stands for 1 */
} gr_view_channel;

/* What a filter sums, which chooses the kernel that reads texels. The first three are GR_DECODE_BYTE throughout. */
typedef enum gr_texel_path {
    GR_TEXELS_BYTES4,      /* four-byte texels of 8-bit channels */
    GR_TEXELS_BYTES,       /* shorter texels of 8-bit channels */
    GR_TEXELS_PACKED,      /* texels of one or two bytes with narrower channels */
    GR_TEXELS_SRGB4,       /* as GR_TEXELS_BYTES4, with sRGB */
    GR_TEXELS_FIXED,       /* any other fixed-point numbers of up to 16 bits */
    GR_TEXELS_SMALL_FLOAT, /* floats of up to 16 bits */
    GR_TEXELS_FLOAT,       /* 32-bit floats, and 24-bit depth */
    GR_TEXELS_SHADOW,      /* outcomes of a comparison */
    GR_TEXELS_INTEGER,     /* nothing */
    GR_TEXELS_COUNT,
} gr_texel_path;

/* The address modes of the first two axes, which choose the kernel that finds texels. */
typedef enum gr_addressing {
    GR_ADDRESSING_ANY,
    GR_ADDRESSING_REPEAT,
    GR_ADDRESSING_CLAMP,
    GR_ADDRESSING_COUNT,
} gr_addressing;

/* The address mode of a seamless cube, after those of gr_address. */
enum { GR_ADDRESS_SEAM = GR_ADDRESS_MIRROR_HALF_BORDER + 1 };

static inline bool gr_address_halves(uint32_t mode) {
    return mode == GR_ADDRESS_HALF_BORDER || mode == GR_ADDRESS_MIRROR_HALF_BORDER;
}
static inline bool gr_address_has_border(uint32_t mode) { return mode == GR_ADDRESS_BORDER || gr_address_halves(mode); }

/* What a result is made from, after the four channels. */
enum { GR_SOURCE_ZERO = 4, GR_SOURCE_ONE };

typedef struct gr_view gr_view;

/* Made for each texture of each draw, and then only read, by many threads. */
struct gr_view {
    void (*lookup)(const gr_view *view, const gr_lookup_batch *batch);
    const gr_store *store;
    const gr_level *levels; /* from the binding's first */
    gr_view_channel channels[4];
    gr_color border;
    int32_t lod_bias, min_lod, max_lod; /* in 1/256 of a level */
    uint8_t level_count;
    uint8_t kind;       /* gr_texture_kind */
    uint8_t path;       /* gr_texel_path */
    uint8_t addressing; /* gr_addressing */
    uint8_t bytes;      /* of a texel */
    uint8_t address[3]; /* gr_address or GR_ADDRESS_SEAM */
    uint8_t source[4];  /* of each result: a channel, GR_SOURCE_ZERO or GR_SOURCE_ONE */
    uint8_t mip_filter; /* gr_mip_filter */
    uint8_t anisotropy; /* 1: off */
    uint8_t outcomes;   /* that pass a shadow comparison: 1 less, 2 equal, 4 greater, 8 unordered */
    bool min_linear, mag_linear;
};

/* Chooses the path for this state and instruction set. `store` is NULL for an empty slot. `binding` is valid, and
 * its level count is filled in. */
void gr_view_init(gr_view *view, const gr_store *store, const gr_texture_binding *binding, gr_isa isa);

#endif
