/* The table of scenes, and those that are made of scattered shapes. */
#include "angles.h"
#include "assets.h"
#include "renderer.h"
#include "scene_maxwell.h"
#include "staging.h"
#include "support.h"

#include <math.h>
#include <string.h>

enum { BASIC_PROGRAMS = PROGRAM_PHONG + 1 };

typedef struct pose {
    float x, y;     /* where the centre lands, from -1 to 1 across the picture */
    float distance; /* from the eye, along z */
    float radius;   /* on the screen, in half heights of the picture */
    float pitch, roll;
} pose;

static void set_pose(const scene *s, draw *d, pose p) {
    float aspect = (float)s->width / (float)s->height, unit = p.distance / FOCAL, k = p.radius * unit;
    float sp = sine_of(p.pitch), cp = cosine_of(p.pitch), sr = sine_of(p.roll), cr = cosine_of(p.roll);
    const float to_world[3][4] = {{k * cr, -k * sr * cp, k * sr * sp, p.x * aspect * unit},
                                  {k * sr, k * cr * cp, -k * cr * sp, p.y * unit},
                                  {0, k * sp, k * cp, -p.distance}};
    memcpy(d->vertex.to_world, to_world, sizeof to_world);
    project(s, &d->vertex);
}

/* Somewhere in the picture, drifting and turning from frame to frame. */
static pose scattered_pose(uint32_t item, uint32_t frame, float radius) {
    float phase = 6.28f * scatter(item, 0) + 0.03f * (float)frame;
    return (pose){.x = 1.9f * (scatter(item, 1) - 0.5f) + 0.02f * sine_of(phase),
                  .y = 1.9f * (scatter(item, 2) - 0.5f) + 0.02f * cosine_of(phase),
                  .distance = 10 + 10 * scatter(item, 3),
                  .radius = radius * (0.7f + 0.6f * scatter(item, 4)),
                  .pitch = phase,
                  .roll = 6.28f * scatter(item, 5)};
}

static void build_layers(scene *s) {
    begin_scene(s, 1920, 1080, 8, 1 << PROGRAM_TEXTURED);
    s->has_depth = false;
    add_mesh(s, mesh_square());
    add_textures(s, 4, 1024);
}

/* Each square is turned, leans a little, and overhangs the picture. The layers run from 0.7 to 3 texels a pixel,
 * at any size of picture, so the first is magnified and the rest blend two levels. */
static void animate_layers(scene *s, uint32_t frame) {
    for (uint32_t i = 0; i < s->draw_count; i++) {
        draw *d = &s->draws[i];
        *d = solid_draw(PROGRAM_TEXTURED, i);
        d->depth = DEPTH_NONE;
        d->blend = BLEND_ALPHA;
        d->textures[0] = i % s->texture_count;
        d->fragment.color[3] = 0.7f;
        float repeats = (1.8f + 0.8f * (float)i) * ((float)s->width / 1920), slide = 0.01f * (float)frame;
        memcpy(d->vertex.uv_transform, (float[4]){repeats, repeats, slide, scatter(i, 0)}, sizeof(float[4]));
        set_pose(s, d, (pose){.distance = 10, .radius = 2.4f, .pitch = 0.1f, .roll = 0.15f * (float)i + slide / 4});
    }
}

static void build_triangles(scene *s) {
    begin_scene(s, 1920, 1080, 40, 1 << PROGRAM_GOURAUD);
    add_mesh(s, mesh_torus(200, 63));
}

static void animate_triangles(scene *s, uint32_t frame) {
    for (uint32_t i = 0; i < s->draw_count; i++) {
        uint32_t column = i % 8, row = i / 8 % 5;
        pose p = scattered_pose(i, frame, 1);
        p.x = ((float)column - 3.5f) / 4.1f;
        p.y = ((float)row - 2) / 2.6f;
        p.radius = 0.23f;
        s->draws[i] = solid_draw(PROGRAM_GOURAUD, i);
        set_pose(s, &s->draws[i], p);
    }
}

static void build_spheres(scene *s) {
    begin_scene(s, 1920, 1080, 80, 1 << PROGRAM_PHONG);
    add_mesh(s, mesh_sphere(48, 24));
    add_textures(s, 4, 512);
}

/* In no order of depth. */
static void animate_spheres(scene *s, uint32_t frame) {
    for (uint32_t i = 0; i < s->draw_count; i++) {
        draw *d = &s->draws[i];
        *d = solid_draw(PROGRAM_PHONG, i);
        d->textures[0] = i % 3;
        d->textures[1] = 3;
        set_pose(s, d, scattered_pose(i, frame, 0.3f));
    }
}

static void add_small_meshes(scene *s) {
    add_mesh(s, mesh_cube());
    add_mesh(s, mesh_sphere(8, 4));
    add_mesh(s, mesh_square());
}

static void build_draws(scene *s) {
    begin_scene(s, 1920, 1080, 5000, (1 << BASIC_PROGRAMS) - 1);
    add_small_meshes(s);
    add_textures(s, 16, 64);
}

/* Every draw has its own uniforms and textures. The mesh, the program and the blend and depth state change every
 * few draws, as in an engine that sorts a little. The last fifth are translucent. */
static void animate_draws(scene *s, uint32_t frame) {
    for (uint32_t i = 0; i < s->draw_count; i++) {
        draw *d = &s->draws[i];
        *d = solid_draw((program)(i / 8 % BASIC_PROGRAMS), i);
        d->mesh = i / 3 % s->mesh_count;
        d->cull = d->mesh != 2;
        d->textures[0] = i % s->texture_count;
        d->textures[1] = i / 5 % s->texture_count;
        if (i >= s->draw_count / 5 * 4) {
            d->blend = i / 4 % 2 ? BLEND_ALPHA : BLEND_ADD;
            d->depth = DEPTH_TEST;
            d->vertex.color[3] = d->fragment.color[3] = 0.6f;
        }
        set_pose(s, d, scattered_pose(i, frame, 0.02f));
    }
}

static void build_first(scene *s) {
    begin_scene(s, 256, 256, BASIC_PROGRAMS, (1 << BASIC_PROGRAMS) - 1);
    add_mesh(s, mesh_cube());
    add_mesh(s, mesh_torus(32, 16));
    add_mesh(s, mesh_sphere(32, 16));
    add_textures(s, 2, 128);
}

static void animate_first(scene *s, uint32_t frame) {
    static const pose poses[BASIC_PROGRAMS] = {
        {-0.4f, 0.4f, 10, 0.3f, 0.6f, 0.4f}, {0.4f, 0.3f, 10, 0.55f, 1, -0.3f}, {-0.1f, -0.4f, 10, 0.5f, 0.3f, 0.2f}};
    for (uint32_t i = 0; i < s->draw_count; i++) {
        draw *d = &s->draws[i];
        *d = solid_draw((program)i, i);
        d->mesh = i;
        d->textures[1] = 1;
        pose p = poses[i];
        p.roll += 0.03f * (float)frame;
        set_pose(s, d, p);
    }
}

static void build_tiny(scene *s) {
    begin_scene(s, 64, 64, 1, 1 << PROGRAM_TEXTURED);
    add_mesh(s, mesh_cube());
    add_textures(s, 1, 64);
}

static void animate_tiny(scene *s, uint32_t frame) {
    s->draws[0] = solid_draw(PROGRAM_TEXTURED, frame);
    set_pose(s, &s->draws[0], (pose){.distance = 10, .radius = 0.6f, .pitch = 0.6f, .roll = 0.03f * (float)frame});
}

const scene_recipe tiny_recipe = {.name = "tiny", .build = build_tiny, .animate = animate_tiny};

const scene_recipe scene_recipes[] = {
    {"layers", "8 full-screen blended, mip-mapped layers", false, build_layers, animate_layers, NULL, NULL},
    {"triangles", "1 million small lit triangles", false, build_triangles, animate_triangles, NULL, NULL},
    {"spheres", "80 overlapping spheres, two textures and per-pixel lighting", false, build_spheres, animate_spheres,
     NULL, NULL},
    {"level", "a fixed-function hall: DXT textures, light maps, fog and alpha test", false, build_level, animate_level,
     NULL, NULL},
    {"shadows", "a 2048x2048 shadow map, then its scene with 4 samples a pixel", false, build_shadows, animate_shadows,
     NULL, NULL},
    {"draws", "5,000 small draws with state changes", false, build_draws, animate_draws, NULL, NULL},
#ifndef _WIN32 /* the Windows program has no scene that brings its own renderers */
    {"pbr", "a Maxwell shader: four lights, bump, environment and tone mapping", false, build_pbr, animate_pbr,
     &sample_nvn_renderer, &sample_opengl_renderer},
    {"raymarch", "a Maxwell shader: a distance field, marched for up to 120 steps", false, build_raymarch,
     animate_raymarch, &sample_nvn_renderer, &sample_opengl_renderer},
    {"imgui", "four windows of Dear ImGui, through its own back ends", false, build_imgui, animate_imgui,
     &imgui_d3d9_renderer, &imgui_opengl_renderer},
#endif
    {"first", "a first 256x256 frame, context and three programs included", true, build_first, animate_first, NULL,
     NULL},
};
const size_t scene_recipe_count = COUNT_OF(scene_recipes);

size_t find_scene(const char *name) {
    for (size_t i = 0; i < scene_recipe_count; i++)
        if (strcmp(scene_recipes[i].name, name) == 0) return i;
    die("there is no scene \"%s\"; --help lists them", name);
}
