/* Scenes that draw one of the Maxwell samples in tests/maxwell/samples: its machine code through NVN, and its GLSL
 * through OpenGL. The inputs are those that the samples' README.md describes. */
#ifndef BENCH_SCENE_MAXWELL_H
#define BENCH_SCENE_MAXWELL_H

#include "renderer.h"

#include "../tests/maxwell/runner/files.h"

enum { SAMPLE_STRIDE = 48, SAMPLE_UNIFORM_BYTES = 512, SAMPLE_TEXTURES = 2, SAMPLE_ATTRIBUTES = 4 };

/* What `scene.own` points at. */
typedef struct sample {
    const char *name;
    int first_vertex, vertex_count;
    float initial[SAMPLE_UNIFORM_BYTES / 16][4], uniforms[SAMPLE_UNIFORM_BYTES / 16][4];
} sample;

/* RGBA8, square, and filtered linearly. A cube is clamped, and the other repeats. */
typedef struct sample_texture {
    const char *file;
    int binding, size, levels;
    bool cube;
} sample_texture;

typedef struct sample_attribute {
    int components, offset;
    bool bytes; /* UNORM8, not floats */
} sample_attribute;

extern const sample_texture sample_textures[SAMPLE_TEXTURES];
extern const sample_attribute sample_attributes[SAMPLE_ATTRIBUTES];

/* The file `folder`/`name``ending` of the samples. */
blob read_sample_file(const char *folder, const char *name, const char *ending);

void build_pbr(scene *s);
void animate_pbr(scene *s, uint32_t frame);
void build_raymarch(scene *s);
void animate_raymarch(scene *s, uint32_t frame);

extern const renderer sample_nvn_renderer, sample_opengl_renderer;

#endif
