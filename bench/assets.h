/* Procedural meshes and textures. */
#ifndef BENCH_ASSETS_H
#define BENCH_ASSETS_H

#include "scene.h"

/* Each shape spans -1 to 1. A grid has 2 * columns * rows triangles. */
mesh mesh_square(void);
mesh mesh_grid(uint32_t columns, uint32_t rows);
mesh mesh_cube(void);
mesh mesh_sphere(uint32_t columns, uint32_t rows);
mesh mesh_torus(uint32_t columns, uint32_t rows);

/* Coloured tiles and waves that repeat without a seam, with alpha that varies. */
texture texture_pattern(uint32_t size, uint32_t seed);

/* A grey pool of light. */
texture texture_light_map(uint32_t size);
/* A fan of leaves, which rises from v = 0, with no alpha around it. */
texture texture_plant(uint32_t size);

/* Turns a BGRA8 texture into a DXT one. */
void texture_compress(texture *t, texel_format format);

/* A level is this many rows, of texels or of blocks, each of this many bytes. */
uint32_t level_rows(const texture *t, uint32_t level);
uint32_t level_row_bytes(const texture *t, uint32_t level);

/* Frees the meshes' and textures' data, once a renderer has its own copy. Their sizes stay. */
void scene_free_assets(scene *s);

/* A number in [0, 1) that depends only on the arguments. */
float scatter(uint32_t item, uint32_t property);

#endif
