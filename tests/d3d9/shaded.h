/* The canvas with a float target, for tests of shaders. Shaders are given as assembly, through a printf format. */
#ifndef TESTS_D3D9_SHADED_H
#define TESTS_D3D9_SHADED_H

#include "canvas.h"

typedef struct vector {
    float x, y, z, w;
} vector;

void shaded_open(void);

/* Binds a new float target. */
void shaded_target(DWORD index);

/* Makes and binds a shader of the stage that its first line names. */
__attribute__((format(printf, 1, 2))) void shaded_use(const char *format, ...);

/* Sets a float constant of both stages. */
void shaded_constant(UINT index, vector value);

/* Binds a float texture of one level. */
void shaded_texture(DWORD sampler, UINT width, UINT height, const vector *texels);

vector shaded_pixel(DWORD target, int x, int y);

/* Clears to white, fills the canvas with `count` sets of coordinates, and gives the middle pixel. */
vector shaded_fill(const vector *coordinates, UINT count);

void shaded_expect(vector got, vector expected, float tolerance, const char *label);

/* Fills with no coordinates. */
#define EXPECT_RESULT(label, ...) shaded_expect(shaded_fill(NULL, 0), (vector){__VA_ARGS__}, 1e-5f, label)

#endif
