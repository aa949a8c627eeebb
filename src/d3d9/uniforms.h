/* The numbers that fixed function reads, in the form that costs a vertex or pixel least. In each block the fields
 * that most shaders read come first, because a draw carries a block only as far as its shader reads. */
#ifndef GR_D3D9_UNIFORMS_H
#define GR_D3D9_UNIFORMS_H

#include "d3d9/formats.h"
#include "d3d9/state.h"

/* Each stage numbers its own blocks. */
typedef enum gr_d3d9_uniform_block {
    GR_D3D9_BLOCK_VALUES, /* gr_d3d9_vertex_values, or gr_d3d9_pixel_values */
    GR_D3D9_BLOCK_FLOATS, /* the constants of bytecode */
    GR_D3D9_BLOCK_INTS,
    GR_D3D9_BLOCK_BOOLS,
    GR_D3D9_BLOCK_TRANSFORM, /* the rest are the fixed-function vertex stage's */
    GR_D3D9_BLOCK_LIGHTING,
    GR_D3D9_BLOCK_TEXTURE_MATRICES,
    GR_D3D9_BLOCK_CLIP_PLANES,
    GR_D3D9_BLOCK_PALETTE,
    GR_D3D9_BLOCKS,
} gr_d3d9_uniform_block;

/* Row vectors go on the left: out[j] is the sum over i of in[i] * m[i][j]. */
typedef struct gr_d3d9_matrix {
    float m[4][4];
} gr_d3d9_matrix;

typedef struct gr_d3d9_fog_values {
    float end, scale;    /* linear: (end - d) * scale */
    float exp_scale;     /* 2 ^ (d * exp_scale) */
    float squared_scale; /* 2 ^ (d * d * squared_scale) */
} gr_d3d9_fog_values;

typedef struct gr_d3d9_vertex_values {
    gr_d3d9_fog_values fog;
    float tween;
    float point_size, point_min, point_max;
    float point_scale[3];
    float viewport_height;
} gr_d3d9_vertex_values;

typedef struct gr_d3d9_stage_values {
    float constant[4];
    float bump[2][2];
    float luminance_scale, luminance_offset;
} gr_d3d9_stage_values;

typedef struct gr_d3d9_pixel_values {
    float factor[4];
    float fog_color[4];
    gr_d3d9_fog_values fog;
    gr_d3d9_stage_values stages[GR_D3D9_STAGES];
} gr_d3d9_pixel_values;

/* From one world matrix to camera space. */
typedef struct gr_d3d9_to_camera {
    gr_d3d9_matrix position;
    float normal[3][3];
} gr_d3d9_to_camera;

typedef struct gr_d3d9_transform {
    gr_d3d9_matrix to_clip;
    gr_d3d9_to_camera to_camera;
} gr_d3d9_transform;

typedef struct gr_d3d9_matrix_palette {
    gr_d3d9_matrix projection;
    gr_d3d9_to_camera entries[GR_D3D9_WORLDS];
} gr_d3d9_matrix_palette;

/* In camera space. */
typedef struct gr_d3d9_light_values {
    float diffuse[3];
    float toward[3]; /* of unit length, against the light's direction */
    float specular[3];
    float position[3];
    float range, attenuation[3];
    float ambient[3];
    float cone_edge, cone_scale, falloff; /* ((cosine - edge) * scale) ^ falloff */
} gr_d3d9_light_values;

typedef struct gr_d3d9_lighting {
    D3DMATERIAL9 material;
    float ambient[3]; /* with that of the directional lights */
    gr_d3d9_light_values lights[GR_D3D9_LIGHTS];
} gr_d3d9_lighting;

/* All zeros is a valid start, once everything has been invalidated. */
typedef struct gr_d3d9_uniforms {
    uint32_t stale; /* the parts that wait to be computed until a shader reads them */
    gr_d3d9_vertex_values vertex_values;
    gr_d3d9_pixel_values pixel_values;
    gr_d3d9_transform transform;
    gr_d3d9_lighting lighting;
    float clip_planes[GR_D3D9_CLIP_PLANES][4]; /* in camera space */
    gr_d3d9_matrix_palette palette;
    D3DMATRIX palette_sources[GR_D3D9_WORLDS]; /* the world matrix that each entry was made from */
    uint32_t palette_count;                    /* entries that were made with the current view */
    uint32_t floats_size;                      /* bytes of `floats` that are up to date */
    float floats[GR_D3D9_VERTEX_FLOATS][4];    /* the constants with the definitions over them, for indexing */
} gr_d3d9_uniforms;

/* `dirty` is a set of GR_D3D9_DIRTY_ bits. */
void gr_d3d9_uniforms_invalidate(gr_d3d9_uniforms *uniforms, uint32_t dirty);

/* These bring the first `sizes[N]` bytes of each block up to date, and return how many of `blocks` are in use. */
uint32_t gr_d3d9_vertex_uniforms(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state,
                                 const uint32_t sizes[GR_D3D9_BLOCKS], gr_uniform_block blocks[GR_D3D9_BLOCKS]);
uint32_t gr_d3d9_pixel_uniforms(gr_d3d9_uniforms *uniforms, const gr_d3d9_state *state,
                                const uint32_t sizes[GR_D3D9_BLOCKS], gr_uniform_block blocks[GR_D3D9_BLOCKS]);

#endif
