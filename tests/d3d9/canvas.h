/* A small Direct3D 9 device for tests that draw. It starts unlit, with no culling, and cleared to CANVAS_CLEAR. */
#ifndef TESTS_D3D9_CANVAS_H
#define TESTS_D3D9_CANVAS_H

#include <criterion/criterion.h>
#include <d3d9.h>
#include <goldrast/d3d9.h>

enum { CANVAS_SIZE = 32, CANVAS_MIDDLE = CANVAS_SIZE / 2 };
#define CANVAS_CLEAR 0x40102030u
#define WHITE 0xffffffffu
#define RED 0xffff0000u
#define GREEN 0xff00ff00u
#define BLUE 0xff0000ffu
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

extern IDirect3DDevice9 *canvas;

void canvas_open(void);
void canvas_close(void);

/* Calls a method of the device, which must succeed. */
#define CANVAS(method, ...)                                                                                            \
    cr_assert(SUCCEEDED(canvas->lpVtbl->method(canvas, __VA_ARGS__)), "%s", gr_d3d9_device_message(canvas))

void canvas_state(D3DRENDERSTATETYPE state, DWORD value);
void canvas_float_state(D3DRENDERSTATETYPE state, float value);
void canvas_stage(DWORD stage, D3DTEXTURESTAGESTATETYPE state, DWORD value);
void canvas_float_stage(DWORD stage, D3DTEXTURESTAGESTATETYPE state, float value);
void canvas_sampler(D3DSAMPLERSTATETYPE state, DWORD value);
void canvas_transform(D3DTRANSFORMSTATETYPE which, D3DMATRIX matrix);
D3DMATRIX canvas_translation(float x, float y, float z);

/* To CANVAS_CLEAR, a depth of 1 and a stencil of 0. */
void canvas_clear(void);

typedef struct canvas_vertex {
    float x, y, z;
    D3DCOLOR color;
} canvas_vertex;

typedef struct canvas_screen_vertex {
    float x, y, z, rhw;
    D3DCOLOR color;
} canvas_screen_vertex;

void canvas_draw(D3DPRIMITIVETYPE type, UINT count, const canvas_screen_vertex *vertices);

/* Covers the canvas with two clockwise triangles, if the transforms leave x and y alone. */
void canvas_fill(float z, D3DCOLOR color);

/* The same, where `fvf` has D3DFVF_XYZ and each vertex goes on with the `size` bytes at `rest`. An `fvf` of 0 keeps
 * the declaration. */
void canvas_fill_with(DWORD fvf, float z, const void *rest, size_t size);

/* Binds a new texture of one level. */
void canvas_texture(DWORD stage, D3DFORMAT format, UINT width, UINT height, const void *texels, size_t texel_size);

/* Makes stage `stage` show its coordinates: (u, v) in [0, 1) gives 256 u in red and 256 v in green. */
void canvas_show_coordinates(DWORD stage);

/* Of the back buffer. */
D3DCOLOR canvas_pixel(int x, int y);
int canvas_count(D3DCOLOR color);
uint32_t canvas_checksum(void);

/* Clamps and rounds red, green, blue and alpha. */
D3DCOLOR canvas_pack(const double color[4]);
void canvas_unpack(D3DCOLOR packed, double color[4]);
bool canvas_near(D3DCOLOR a, D3DCOLOR b, int tolerance);

#define EXPECT_NEAR(x, y, expected, tolerance, number)                                                                 \
    do {                                                                                                               \
        D3DCOLOR got_ = canvas_pixel(x, y), expected_ = (expected);                                                    \
        cr_expect(canvas_near(got_, expected_, tolerance), "case %d: (%d, %d) is %08x, not %08x", (int)(number), x, y, \
                  (unsigned)got_, (unsigned)expected_);                                                                \
    } while (0)
#define EXPECT_PIXEL(x, y, expected) EXPECT_NEAR(x, y, expected, 0, 0)
#define EXPECT_MIDDLE(expected, number) EXPECT_NEAR(CANVAS_MIDDLE, CANVAS_MIDDLE, expected, 1, number)

#endif
