/* The scene's shapes, each a surface over a grid. */
#ifndef EXAMPLES_SCENE_MESHES_H
#define EXAMPLES_SCENE_MESHES_H

#include "geometry.h"

#include <stdbool.h>

typedef enum shape { SPHERE, KNOT, COLUMN, PEDESTAL, LINTEL, HILLS, FLOOR, SHAPES } shape;

/* The columns stand on a circle of this radius, under the lintel. */
#define COLONNADE_RADIUS 9.0

/* Points of three of the shapes, for u and v from 0 to 1. */
vec3 sphere_at(double u, double v);
vec3 knot_at(double u, double v);
vec3 column_at(double u, double v);

typedef struct mesh {
    IDirect3DVertexBuffer9 *vertices;
    IDirect3DIndexBuffer9 *indices;
    UINT vertex_count, triangle_count;
} mesh;

/* `out` starts as zeros. Release it even after a failure. */
bool mesh_create(IDirect3DDevice9 *device, shape which, mesh *out);
void mesh_release(mesh *m);
void mesh_draw(IDirect3DDevice9 *device, const mesh *m);

#endif
