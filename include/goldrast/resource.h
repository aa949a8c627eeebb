/* Buffers, textures and queries. A handle of all zeros means none. New memory is zero.
 * An object may be destroyed as soon as the last command that names it has been given. */
#ifndef GOLDRAST_RESOURCE_H
#define GOLDRAST_RESOURCE_H

#include "context.h"
#include "format.h"

typedef struct gr_buffer {
    uint64_t id;
} gr_buffer;

typedef struct gr_texture {
    uint64_t id;
} gr_texture;

typedef struct gr_query {
    uint64_t id;
} gr_query;

typedef struct gr_buffer_desc {
    uint32_t size;     /* bytes; required */
    const void *data;  /* NULL: zeros */
    const char *label; /* NULL: "unnamed"; quoted in errors */
    uint64_t reserved[2];
} gr_buffer_desc;

GR_API gr_status gr_buffer_create(gr_context *context, const gr_buffer_desc *desc, gr_buffer *buffer);
GR_API gr_status gr_buffer_destroy(gr_context *context, gr_buffer buffer);
GR_API gr_status gr_buffer_write(gr_context *context, gr_buffer buffer, uint32_t offset, uint32_t size,
                                 const void *data);
GR_API gr_status gr_buffer_read(gr_context *context, gr_buffer buffer, uint32_t offset, uint32_t size, void *data);

typedef enum gr_texture_kind {
    GR_TEXTURE_2D,
    GR_TEXTURE_2D_ARRAY,
    GR_TEXTURE_CUBE, /* faces are layers, in the order +X -X +Y -Y +Z -Z */
    GR_TEXTURE_CUBE_ARRAY,
    GR_TEXTURE_VOLUME,
} gr_texture_kind;

/* Any texture of a renderable format can be drawn to. */
typedef struct gr_texture_desc {
    uint32_t width, height; /* pixels; required */
    uint32_t depth;         /* slices, or layers and faces; 0: 6 for a cube, otherwise 1 */
    gr_texture_kind kind;
    gr_format format;  /* 0: GR_FORMAT_BGRA8 */
    uint32_t levels;   /* 0: one level */
    uint32_t samples;  /* 1, 2, 4 or 8; 0: one sample */
    const char *label; /* NULL: "unnamed"; quoted in errors */
    uint64_t reserved[2];
} gr_texture_desc;

/* Part of one mip level. */
typedef struct gr_region {
    gr_texture texture;
    uint32_t level;
    gr_box box; /* width 0: the whole level, with every slice or layer; otherwise depth 0 means 1 */
} gr_region;

/* How texels lie in the caller's memory. */
typedef struct gr_pitch {
    size_t row;   /* bytes; 0: tightly packed */
    size_t slice; /* bytes; 0: rows times `row` */
} gr_pitch;

GR_API gr_status gr_texture_create(gr_context *context, const gr_texture_desc *desc, gr_texture *texture);
GR_API gr_status gr_texture_destroy(gr_context *context, gr_texture texture);

/* Texels are in the texture's own format. A box of a compressed texture starts on a block, and ends on one or at
 * the level's edge. Writing a multisampled texture sets every sample; reading one resolves it. */
GR_API gr_status gr_texture_write(gr_context *context, const gr_region *region, const void *data, gr_pitch pitch);
GR_API gr_status gr_texture_read(gr_context *context, const gr_region *region, void *data, gr_pitch pitch);

typedef enum gr_filter { GR_FILTER_NEAREST, GR_FILTER_LINEAR } gr_filter;

/* Copies a region to another, scaling, converting the format and resolving samples as needed. Equal formats,
 * sizes and sample counts copy the bits, which is the only way to a compressed destination. Depth goes only to
 * depth. The source is read whole before anything is written, so the two may overlap. */
typedef struct gr_blit_desc {
    gr_region source, destination;
    gr_filter filter;
    bool srgb; /* filter and resolve in linear light */
    uint64_t reserved[2];
} gr_blit_desc;

GR_API gr_status gr_blit(gr_context *context, const gr_blit_desc *desc);

/* Fills each level after the first by a blit from the one before it. */
GR_API gr_status gr_texture_generate_mips(gr_context *context, gr_texture texture, gr_filter filter, bool srgb);

/* Ends a frame, whose picture is the first level and layer of `texture`. */
GR_API gr_status gr_present(gr_context *context, gr_texture texture);

/* A query counts the samples that pass every test, over all the draws that name it. */
GR_API gr_status gr_query_create(gr_context *context, gr_query *query);
GR_API gr_status gr_query_destroy(gr_context *context, gr_query query);
GR_API gr_status gr_query_read(gr_context *context, gr_query query, uint64_t *samples);

#endif
