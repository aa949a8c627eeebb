/* The second fill rule: convex polygons in 16.16 pixels, filled by scanline spans on a target of 8-bit indices, with no
 * depth buffer. docs/rules.md gives the arithmetic. */
#ifndef GOLDRAST_POLYGON_H
#define GOLDRAST_POLYGON_H

#include "draw.h"

enum {
    GR_MAX_CORNERS = 255,
    GR_MAX_DRAW_CORNERS = 1 << 26,
    GR_MAX_POLYGON_TEXTURES = 256,
    GR_PALETTE_BYTES = 256 * 4,
    GR_CLEAR_TEXEL = 255, /* a texel of this value is never drawn */
};

/* All in 16.16. */
typedef struct gr_corner {
    int32_t x, y;  /* pixels, with y down */
    int32_t u, v;  /* texels; v = 0 is the texture's first row */
    int32_t index; /* what a Gouraud fill interpolates */
    int32_t depth; /* above 0, in any unit; read only by perspective mapping */
} gr_corner;

typedef enum gr_polygon_fill {
    GR_POLYGON_FLAT,    /* `color` */
    GR_POLYGON_GOURAUD, /* the corners' indices */
    GR_POLYGON_TINT,    /* what the target holds, through row `color` of the tables */
    GR_POLYGON_UNFILLED,
} gr_polygon_fill;

/* A texture goes over the fill, which shows where the texel is GR_CLEAR_TEXEL. */
typedef enum gr_mapping { GR_MAPPING_NONE, GR_MAPPING_AFFINE, GR_MAPPING_PERSPECTIVE } gr_mapping;

enum {
    GR_POLYGON_NO_OVERLAP = 1, /* each span leaves out its right pixel */
    GR_POLYGON_UNCUT = 2,      /* spans are clamped to the clip rectangle, and the polygon is not cut by it first */
    /* The index and the texel stay within the range of the corners'. Without this, a span's first pixel, which lies
     * left of the edge, can take a colour from another ramp or a texel from another part of the texture. */
    GR_POLYGON_HELD = 4,
};

/* Bytes, since a frame may have a million of them. */
typedef struct gr_polygon {
    uint8_t corner_count; /* the next so many of the draw's corners; 1 is a point, and 2 a line */
    uint8_t fill;         /* a gr_polygon_fill */
    uint8_t mapping;      /* a gr_mapping */
    uint8_t flags;        /* GR_POLYGON_ bits */
    uint8_t color;
    uint8_t texture; /* which of the draw's */
    uint16_t shade;  /* 0: texels are drawn as they are; N: through row N - 1 of the tables */
} gr_polygon;

/* Polygons are drawn in order. Every texture here is GR_FORMAT_R8_UINT with one sample, and none is the target.
 * Those that are read give their first level and layer. */
typedef struct gr_polygons_desc {
    gr_attachment target;
    const gr_rect *clip; /* NULL: the whole target */
    const gr_polygon *polygons;
    const gr_corner *corners;
    const gr_texture *textures;
    uint32_t polygon_count, corner_count, texture_count;
    gr_texture tables; /* 256 wide: each row maps an index to another; needed only for `shade` and tints */

    /* Painter's order, as in gr_draw_desc. */
    bool sorted;
    int64_t sort_key;

    uint64_t reserved[4];
} gr_polygons_desc;

GR_API gr_status gr_draw_polygons(gr_context *context, const gr_polygons_desc *desc);

/* Turns indices into colours. */
typedef struct gr_palette_desc {
    gr_texture indices; /* GR_FORMAT_R8_UINT */
    gr_texture picture; /* of the same size, in a format of four bytes a pixel */
    const void *colors; /* 256 pixels in the format of `picture` */
    uint64_t reserved[2];
} gr_palette_desc;

GR_API gr_status gr_apply_palette(gr_context *context, const gr_palette_desc *desc);

#endif
