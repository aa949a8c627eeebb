/* A device for tests of the COM objects. Closing it checks that every reference was given back. */
#ifndef TESTS_D3D9_RIG_H
#define TESTS_D3D9_RIG_H

#include <criterion/criterion.h>
#include <d3d9.h>
#include <goldrast/d3d9.h>

enum { RIG_WIDTH = 16, RIG_HEIGHT = 8 };

extern IDirect3D9 *rig_direct3d;
extern IDirect3DDevice9 *rig;

D3DPRESENT_PARAMETERS rig_parameters(void);
void rig_open_with(DWORD flags, D3DPRESENT_PARAMETERS parameters);
void rig_open(void);
void rig_open_ex(void); /* both objects are of Direct3D 9Ex */
void rig_close(void);

/* A method's result. The first argument is the object. */
#define CALL(method, ...) RIG_FIRST(__VA_ARGS__, 0)->lpVtbl->method(__VA_ARGS__)
#define RIG_FIRST(first, ...) (first)

#define GIVES(expected, ...) rig_expect(expected, CALL(__VA_ARGS__), __FILE__, __LINE__)
#define OK(...) GIVES(D3D_OK, __VA_ARGS__)
#define INVALID(...) GIVES(D3DERR_INVALIDCALL, __VA_ARGS__)
void rig_expect(HRESULT expected, HRESULT got, const char *file, int line);

/* Whether the last refusal has this text. */
bool rig_said(const char *text);

ULONG rig_references(void *object);
ULONG rig_release(void *object);

IDirect3DTexture9 *rig_texture(UINT size, UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool);
IDirect3DSurface9 *rig_plain(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool);
IDirect3DSurface9 *rig_target(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE multisample);
IDirect3DVertexBuffer9 *rig_vertices(UINT size, D3DPOOL pool);
DWORD rig_state(D3DRENDERSTATETYPE state);

/* Fills part of a level of 32-bit texels, or all of it. */
void rig_paint(IDirect3DTexture9 *texture, UINT level, const RECT *rect, DWORD flags, D3DCOLOR color);

/* A pixel of a 32-bit surface of the default pool. NULL is the back buffer. */
D3DCOLOR rig_pixel(IDirect3DSurface9 *surface, UINT x, UINT y);

/* Stretches the texture over the first `width` columns of the target. NULL draws white. */
void rig_show(void *texture, UINT width);

#endif
