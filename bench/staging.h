/* What scenes are put together with. The eye is at the origin and looks along -z. */
#ifndef BENCH_STAGING_H
#define BENCH_STAGING_H

#include "scene.h"

#define FOCAL 2.0f
#define QUARTER_TURN 1.5707963f

void begin_scene(scene *s, uint32_t width, uint32_t height, uint32_t draws, uint32_t program_mask);
void add_mesh(scene *s, mesh m);
void add_textures(scene *s, uint32_t count, uint32_t size);

/* An opaque, depth-tested draw in a colour of its own. */
draw solid_draw(program p, uint32_t item);

/* Sets to_clip from to_world. */
void project(const scene *s, vertex_uniforms *v);

typedef struct transform {
    float rows[3][4];
} transform;

/* Scales, turns about x by `pitch`, turns about y by `yaw`, and moves. */
transform placed(float x, float y, float z, float size, float yaw, float pitch);
/* Into the space of an eye that is placed so. */
transform seen_from(float x, float y, float z, float yaw, float pitch);
transform combined(transform outer, transform inner);
void set_transform(const scene *s, draw *d, transform to_eye);

/* The scenes that have a file of their own. */
void build_level(scene *s);
void animate_level(scene *s, uint32_t frame);
void build_shadows(scene *s);
void animate_shadows(scene *s, uint32_t frame);
void build_imgui(scene *s);
void animate_imgui(scene *s, uint32_t frame);
extern const struct renderer imgui_d3d9_renderer, imgui_opengl_renderer;

#endif
