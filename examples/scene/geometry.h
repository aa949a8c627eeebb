/* Vectors, matrices and noise for the 3D scene. Sines differ from one C library to the next, so it has its own, and
 * the picture is the same everywhere. Angles are in turns. */
#ifndef EXAMPLES_SCENE_GEOMETRY_H
#define EXAMPLES_SCENE_GEOMETRY_H

#include <d3d9.h>

typedef struct vec3 {
    double x, y, z;
} vec3;

static inline vec3 add(vec3 a, vec3 b) { return (vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline vec3 subtract(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline vec3 scale(vec3 a, double s) { return (vec3){a.x * s, a.y * s, a.z * s}; }
static inline vec3 mix(vec3 a, vec3 b, double t) { return add(a, scale(subtract(b, a), t)); }
static inline double dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline D3DVECTOR to_d3d(vec3 a) { return (D3DVECTOR){(float)a.x, (float)a.y, (float)a.z}; }

vec3 cross(vec3 a, vec3 b);
vec3 normalize(vec3 a);

double sine(double turns);
double cosine(double turns);

/* Rises smoothly from 0 at `low` to 1 at `high`. */
double ramp(double low, double high, double x);

/* Fractal noise in [0, 1], which repeats every `period` in x and y. */
double noise(double x, double y, int period, int octaves);

/* Scales, turns about y, then moves. */
D3DMATRIX placement(vec3 position, double size, double turns);
D3DMATRIX product(const D3DMATRIX *first, const D3DMATRIX *second);
D3DMATRIX look_at(vec3 eye, vec3 target);
D3DMATRIX perspective(double zoom, double aspect, double near_z, double far_z);

/* Undoes the rotation or reflection in a view matrix. */
D3DMATRIX inverse_rotation(const D3DMATRIX *view);

#endif
