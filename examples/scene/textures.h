/* The scene's textures, each computed from a formula and given all its mip levels. */
#ifndef EXAMPLES_SCENE_TEXTURES_H
#define EXAMPLES_SCENE_TEXTURES_H

#include "geometry.h"

typedef enum pattern { MARBLE, TILES, GLOW, SURROUNDINGS /* a cube map */, PATTERNS } pattern;

/* The direction to the sun, and the colour of the horizon. */
extern const vec3 to_sun, haze;

D3DCOLOR pack_color(vec3 color, double alpha);

/* The formulas, for u and v from 0 to 1. */
D3DCOLOR marble_at(double u, double v);
D3DCOLOR tiles_at(double u, double v);
D3DCOLOR glow_at(double u, double v);
D3DCOLOR surroundings_at(vec3 direction);

/* The unit vector through a point of a cube map's face, for s and t from -1 to 1. */
vec3 cube_direction(int face, double s, double t);

/* NULL on failure. */
IDirect3DBaseTexture9 *texture_create(IDirect3DDevice9 *device, pattern which);

#endif
