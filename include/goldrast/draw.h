/* Clears, draws and compute dispatches. Each call carries all of its state, so none depends on an earlier one. */
#ifndef GOLDRAST_DRAW_H
#define GOLDRAST_DRAW_H

#include "ir.h"
#include "sampler.h"
#include "state.h"

typedef struct gr_attachment {
    gr_texture texture;
    uint32_t level;
    uint32_t layer; /* or face, or slice */
} gr_attachment;

/* The attachments have one sample count. Drawing is limited to the area that they all have. */
typedef struct gr_framebuffer {
    gr_attachment color[GR_MAX_TARGETS];
    gr_attachment depth;
    uint32_t width, height; /* a further limit, required if there is no attachment; 0: none */
    uint32_t srgb_mask;     /* colour targets that hold sRGB, and so are blended in linear light */
    uint64_t reserved[1];
} gr_framebuffer;

enum { GR_CLEAR_COLOR = 1, GR_CLEAR_DEPTH = 2, GR_CLEAR_STENCIL = 4 };

typedef struct gr_clear_desc {
    gr_framebuffer framebuffer;
    uint32_t planes;     /* GR_CLEAR_ bits; 0: all that the framebuffer has */
    const gr_rect *rect; /* NULL: everything */
    gr_color color;
    float depth;
    uint8_t stencil;
    uint8_t kept_stencil_bits;
    uint32_t kept_channels;
    uint64_t reserved[2];
} gr_clear_desc;

GR_API gr_status gr_clear(gr_context *context, const gr_clear_desc *desc);

typedef enum gr_topology {
    GR_TRIANGLES,
    GR_TRIANGLE_STRIP,
    GR_TRIANGLE_FAN, /* triangle i is vertices i + 1, i + 2 and 0 */
    GR_LINES,
    GR_LINE_STRIP,
    GR_POINTS,
} gr_topology;

/* Bytes from a buffer or, if there is none, from the caller's memory. Elements past the end read as zero. */
typedef struct gr_source {
    gr_buffer buffer;
    const void *data;
    uint32_t size;   /* of `data` */
    uint32_t offset; /* of the first element */
} gr_source;

typedef struct gr_vertex_stream {
    gr_source source;
    uint32_t stride;  /* bytes; 0 repeats one element */
    uint32_t divisor; /* 0: an element for each vertex; otherwise one for this many instances */
    uint64_t reserved[1];
} gr_vertex_stream;

typedef enum gr_attribute_type {
    GR_ATTRIBUTE_F32,
    GR_ATTRIBUTE_F16,
    GR_ATTRIBUTE_FIXED, /* 16.16 */
    GR_ATTRIBUTE_U8,
    GR_ATTRIBUTE_I8,
    GR_ATTRIBUTE_U16,
    GR_ATTRIBUTE_I16,
    GR_ATTRIBUTE_U32,
    GR_ATTRIBUTE_I32,
    GR_ATTRIBUTE_U10_10_10_2, /* one word, from its lowest bit */
    GR_ATTRIBUTE_I10_10_10_2,
    GR_ATTRIBUTE_F11_11_10, /* one word of unsigned floats; there is no fourth */
} gr_attribute_type;

/* What an integer type becomes. */
typedef enum gr_attribute_read {
    GR_READ_FLOAT,      /* a float of the same value */
    GR_READ_NORMALIZED, /* a float in [0, 1] or [-1, 1] */
    GR_READ_INTEGER,
} gr_attribute_read;

typedef struct gr_vertex_attribute {
    uint32_t location;
    uint32_t stream;
    uint32_t offset;     /* bytes into the element */
    uint32_t components; /* 1 to 4; the rest read as (0, 0, 0, 1) */
    gr_attribute_type type;
    gr_attribute_read read;
    bool bgra; /* the first and third components change places */
    uint64_t reserved[1];
} gr_vertex_attribute;

typedef enum gr_index_type { GR_INDEX_NONE, GR_INDEX_U8, GR_INDEX_U16, GR_INDEX_U32 } gr_index_type;

typedef struct gr_uniform_block {
    const void *data;
    uint32_t size; /* bytes */
} gr_uniform_block;

typedef struct gr_buffer_binding {
    gr_buffer buffer;
    uint32_t offset; /* bytes; a multiple of 4 */
    uint32_t size;   /* 0: to the end */
} gr_buffer_binding;

typedef struct gr_image_binding {
    gr_texture texture;
    uint32_t level;
    uint64_t reserved[1];
} gr_image_binding;

/* A shader and what it reads. Each array is indexed by slot; slots past its count are empty. */
typedef struct gr_stage_desc {
    gr_shader shader;
    const gr_uniform_block *uniforms;
    const gr_texture_binding *textures;
    const gr_buffer_binding *buffers;
    const gr_image_binding *images;
    uint32_t uniform_count, texture_count, buffer_count, image_count;
    uint64_t reserved[1];
} gr_stage_desc;

/* The fixed-point vertex stage: integers from the model to the screen. It replaces the position that the vertex
 * shader gives; varyings still come from the shader. */
typedef struct gr_fixed_transform {
    int32_t matrix[4][4]; /* 16.16; clip[i] is the sum over j of matrix[i][j] * position[j] */
    uint32_t location;    /* the attribute that holds the position */
} gr_fixed_transform;

typedef struct gr_draw_desc {
    gr_framebuffer framebuffer;

    gr_topology topology;
    uint32_t first, count; /* vertices, or indices */
    int32_t base_vertex;   /* added to each index */
    uint32_t first_instance;
    uint32_t instance_count; /* 0: 1 */
    gr_index_type index_type;
    gr_source indices;
    const gr_vertex_stream *streams;
    const gr_vertex_attribute *attributes;
    uint32_t stream_count, attribute_count;

    gr_stage_desc vertex;                      /* no shader: attribute N is varying N, and 0 is also the position */
    gr_stage_desc fragment;                    /* no shader: no colour is written */
    const gr_fixed_transform *fixed_transform; /* NULL: the float stage */

    uint32_t clip_mask;            /* the user planes in force */
    const float (*clip_planes)[4]; /* in clip space, indexed by bit; NULL: the shader's clip distances */
    gr_viewport viewport;
    const gr_rect *scissor; /* NULL: none */

    gr_raster_state raster;
    gr_alpha_test alpha_test;
    gr_depth_state depth;
    gr_stencil_state stencil;
    gr_blend_state blend[GR_MAX_TARGETS]; /* a target that the shader does not write is left alone */
    float blend_constant[4];
    gr_query query;

    /* Painter's order: a run of sorted draws to one framebuffer is drawn from the greatest key to the least, and equal
     * keys in the order given. Creating, destroying, writing and blitting objects other than its targets do not end a
     * run. Any other command does, as does a draw that reads its own target or writes storage. */
    bool sorted;
    int64_t sort_key;

    uint64_t reserved[8];
} gr_draw_desc;

GR_API gr_status gr_draw(gr_context *context, const gr_draw_desc *desc);

/* One vertex as the vertex shader left it, indexed by gr_slot. */
typedef struct gr_shaded_vertex {
    float slots[GR_SLOT_POINT_SIZE + 1];
} gr_shaded_vertex;

/* Runs only the vertex shader, on `desc->count` vertices from `desc->first`. Of `desc` it also reads the streams,
 * the attributes and `vertex`. */
GR_API gr_status gr_shade_vertices(gr_context *context, const gr_draw_desc *desc, gr_shaded_vertex *vertices);

typedef struct gr_dispatch_desc {
    gr_stage_desc compute;
    uint32_t groups[3]; /* 0: 1 */
    uint64_t reserved[4];
} gr_dispatch_desc;

GR_API gr_status gr_dispatch(gr_context *context, const gr_dispatch_desc *desc);

#endif
