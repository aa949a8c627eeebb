/* A benchmark scene as plain data that names no renderer. Clip space has y up and z from 0 to w, the first row of
 * a picture is its top, and counter-clockwise triangles face the front. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_MESHES = 8, MAX_TEXTURES = 16, MAX_LEVELS = 12, DRAW_TEXTURES = 2 };

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

/* An indexed list of triangles. */
typedef struct mesh {
    vertex *vertices;
    uint16_t *indices;
    uint32_t vertex_count, index_count;
} mesh;

typedef enum texel_format { TEXELS_BGRA8, TEXELS_DXT1, TEXELS_DXT5 } texel_format;

/* Square, with every mip level. Sampled trilinearly, repeating. */
typedef struct texture {
    texel_format format;
    uint32_t size, level_count;
    uint32_t *levels[MAX_LEVELS];
} texture;

typedef enum program {
    PROGRAM_TEXTURED, /* a texture times the colour */
    PROGRAM_GOURAUD,  /* the colour, lit at each vertex */
    PROGRAM_PHONG,    /* two textures times the colour, with diffuse and specular light at each pixel */
    PROGRAM_CASTER,   /* depth alone */
    PROGRAM_SHADOWED, /* a texture times the colour, lit at each pixel through four look-ups in the shadow map */
    /* The rest are fixed function in Direct3D. */
    PROGRAM_LEVEL,  /* lit at each vertex, times a texture, times twice a light map, in linear fog */
    PROGRAM_CUTOUT, /* the same, where alpha is at least a half */
    PROGRAM_COUNT,
} program;

/* Both blocks are rows of four floats. */
typedef struct vertex_uniforms {
    float to_clip[4][4], to_world[3][4];
    float uv_transform[4]; /* scale, then offset */
    float color[4], light[4];
    float to_shadow[3][4]; /* to the shadow map's coordinates and depth; for PROGRAM_SHADOWED alone */
} vertex_uniforms;

typedef struct fragment_uniforms {
    float color[4], light[4];
    float eye[4]; /* a position, then the specular power */
} fragment_uniforms;

typedef enum blend_mode { BLEND_NONE, BLEND_ALPHA, BLEND_ADD } blend_mode;
typedef enum depth_mode { DEPTH_NONE, DEPTH_TEST, DEPTH_TEST_AND_WRITE } depth_mode; /* the test is "less" */

typedef struct draw {
    program program;
    uint32_t mesh, textures[DRAW_TEXTURES];
    blend_mode blend;
    depth_mode depth;
    bool cull; /* back faces */
    vertex_uniforms vertex;
    fragment_uniforms fragment;
} draw;

/* Fog has the clear colour, and runs from none at the eye to full at this distance along z. */
#define FOG_END 90

/* The target is BGRA8, with D24S8 if `has_depth`. */
typedef struct scene {
    uint32_t width, height;
    bool has_depth;
    uint32_t samples;                        /* 0: one */
    uint32_t shadow_size, shadow_draw_count; /* that many draws come first, and go to a square 24-bit shadow map */
    float clear_color[4];
    float projection[4][4]; /* every draw's to_clip is this times its to_world, but for those into the shadow map */
    uint32_t program_mask;  /* the programs that its draws use */
    mesh meshes[MAX_MESHES];
    texture textures[MAX_TEXTURES];
    draw *draws;
    uint32_t mesh_count, texture_count, draw_count;
    uint32_t frame; /* the number of the frame to draw */
    void *own;      /* for a scene with its own renderers */
} scene;

typedef struct scene_recipe {
    const char *name, *summary;
    bool first_frame;                          /* timed from before the context exists, in a new process each time */
    void (*build)(scene *s);                   /* fills everything but the contents of `draws` */
    void (*animate)(scene *s, uint32_t frame); /* fills the draws; no two frames are alike. May be NULL */
    /* A scene that the data above cannot describe brings its own pair of renderers, and `build` need only set the size.
     * The second gets its context from opengl_open. */
    const struct renderer *goldrast, *opengl;
} scene_recipe;

extern const scene_recipe scene_recipes[];
extern const size_t scene_recipe_count;

/* Its index. An unknown name ends the process. */
size_t find_scene(const char *name);

extern const scene_recipe tiny_recipe; /* one small draw, as a test suite makes; it has no peer */

static inline bool program_is_fixed(program p) { return p >= PROGRAM_LEVEL; }

/* The shadow map is not counted. It takes the slot after these textures. */
static inline uint32_t program_texture_count(program p) {
    return p == PROGRAM_PHONG || program_is_fixed(p) ? 2 : p == PROGRAM_TEXTURED || p == PROGRAM_SHADOWED;
}

/* How many rows of its vertex_uniforms a program may read. */
static inline uint32_t program_vertex_rows(program p) {
    return (p == PROGRAM_SHADOWED ? sizeof(vertex_uniforms) : offsetof(vertex_uniforms, to_shadow)) / sizeof(float[4]);
}

#endif
