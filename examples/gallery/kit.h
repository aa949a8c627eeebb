/* What the gallery's scenes share: checked calls, and short ways to set state, make resources and draw.
 * Each scene gets a new device, inside BeginScene, with trilinear filtering and one white light. */
#ifndef EXAMPLES_GALLERY_KIT_H
#define EXAMPLES_GALLERY_KIT_H

#include "../scene/meshes.h"
#include "../scene/textures.h"

#include <stddef.h>

enum { EXTENT = 256 }; /* the side of each picture */

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define FOURCC(text) ((D3DFORMAT)MAKEFOURCC((text)[0], (text)[1], (text)[2], (text)[3]))
#define WHITE 0xffffffffu

/* kit.c: calls and state */

extern IDirect3DDevice9 *device;

/* A call that fails ends the program with a message. */
#define CALL(object, method, ...) check((object)->lpVtbl->method(object, __VA_ARGS__), #method)
#define DEVICE(method, ...) CALL(device, method, __VA_ARGS__)
void check(HRESULT result, const char *what);

/* Draws a scene on `device`, which it then releases. Returns whether the picture was saved. */
bool run_scene(void (*scene)(void), const char *path);

/* Returns the COM object, which will be released after the scene. */
void *keep(void *object);

/* Whether the adapter has textures of a format. */
bool has_format(D3DFORMAT format);

DWORD float_bits(float value);
void set_state(D3DRENDERSTATETYPE state, DWORD value);
void set_sampler(DWORD sampler, D3DSAMPLERSTATETYPE state, DWORD value);
void set_filter(DWORD sampler, D3DTEXTUREFILTERTYPE filter);
void set_address(DWORD sampler, D3DTEXTUREADDRESS mode);
void set_stage_state(DWORD stage, D3DTEXTURESTAGESTATETYPE state, DWORD value);
void set_stage(DWORD stage, D3DTEXTUREOP op, DWORD first, DWORD second);
void set_texture(DWORD sampler, void *texture);
void set_blend(D3DBLEND source, D3DBLEND destination); /* ONE and ZERO turn it off */

D3DCOLORVALUE color_value(vec3 color);
void set_light(DWORD index, D3DLIGHT9 light);

/* A `power` of 0 has no highlight. The colour also goes to the pixel shader's c0. */
void set_material(vec3 color, float power);

/* From assembly text. NULL is the fixed function. */
void set_shaders(const char *vertex_text, const char *pixel_text);
void set_vertex_constant(UINT index, vec3 xyz, double w);
void set_pixel_constant(UINT index, vec3 xyz, double w);

/* Puts the first `columns` columns of a matrix in as many registers, as m4x4 and m4x3 read them. */
void set_vertex_matrix(UINT index, D3DMATRIX matrix, UINT columns);

/* models.c: transforms and shapes */

extern const vec3 origin, to_light;

/* Scales, turns about x by `pitch` and about y by `yaw`, then moves. */
D3DMATRIX pose(vec3 position, double size, double pitch, double yaw);
D3DMATRIX times(D3DMATRIX first, D3DMATRIX second);
D3DMATRIX get_transform(D3DTRANSFORMSTATETYPE which);

#define NEAR_Z 0.5
#define FAR_Z 100.0

/* The viewport is taken to be square. The eye also goes to the vertex shader's c7. */
void set_camera(vec3 eye, vec3 target, double zoom);

/* Also gives the vertex shader the whole transform in c0 to c3, and the world's in c4 to c6. */
void set_world(D3DMATRIX world);

/* Passes on, as texture coordinates 0 to 4: the model's own, then in world space the normal, the position, the way to
 * the eye and the tangent. */
extern const char world_space_shader[];

typedef struct vertex {
    D3DVECTOR position, normal;
    float u, v;
    D3DVECTOR tangent;
} vertex;

#define VERTEX_FVF (D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(1))

typedef struct model {
    vertex *vertices;
    WORD *indices;
    UINT vertex_count, triangle_count;
} model;

typedef vec3 surface_function(double u, double v);
surface_function torus_at, square_at; /* both reach from -1 to 1 in x and z */

/* Zeroed memory that lasts until the scene ends. */
void *scratch(size_t bytes);

/* A grid over a surface, on which a texture repeats `repeat_u` by `repeat_v` times. */
model make_model(surface_function *at, int columns, int rows, double repeat_u, double repeat_v);
model make_box(void); /* from -1 to 1 */
void draw_model(const model *m, D3DMATRIX world);

/* A chequered square at height 0, from -`reach` to `reach`. It leaves no texture set. */
void draw_floor(double reach);

/* A knot, a ball and a box that stand around the origin. */
void draw_still_life(void);

/* images.c: textures, targets and flat drawing */

typedef D3DCOLOR painter(double u, double v);
painter chequer_at, emblem_at;

vec3 rainbow(double turns);

/* A number from 0 to 1 that depends only on its arguments, which are below 4096. */
double scatter(int index, int stream);

/* With every mip level. */
IDirect3DTexture9 *make_texture(UINT side, painter *paint);

/* A managed texture of one level, from tightly packed rows of texels or blocks. */
IDirect3DTexture9 *load_texture(UINT side, D3DFORMAT format, const void *data, size_t row_bytes, UINT rows);

IDirect3DTexture9 *make_target(UINT side, D3DFORMAT format, DWORD usage);
IDirect3DSurface9 *surface_of(IDirect3DTexture9 *texture);

/* NULL is the back buffer. */
void set_target(IDirect3DTexture9 *texture);

/* Makes one cell of a grid over the picture the viewport, and returns it. */
RECT set_panel(int index, int columns, int rows);

/* Fills the viewport with a vertical gradient, and clears depth and stencil there. */
void draw_backdrop(D3DCOLOR top, D3DCOLOR bottom);
void draw_dusk(void);

/* With texture coordinates from `low` to `high`, and no depth test. */
void draw_rect(RECT rect, D3DCOLOR color, float low, float high);

/* Capital letters and digits, in the viewport's top left corner. */
void draw_label(const char *text);

#endif
