/* What each Direct3D 9 example does around its drawing: make a device with no window, and save the frame. */
#ifndef EXAMPLES_FRAME_H
#define EXAMPLES_FRAME_H

#include <d3d9.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A function of <goldrast/d3d9.h>, or NULL where the program runs on another d3d9.dll. */
#ifdef _WIN32
typedef void (*frame_function)(void);
frame_function frame_find_export(const char *name);
#define FRAME_EXTENSION(name) ((__typeof__(&(name)))frame_find_export(#name))
#else
#define FRAME_EXTENSION(name) (name)
#endif

/* Why the device last refused a call, or "" if it has not or will not say. */
const char *frame_refusal(IDirect3DDevice9 *device);

/* A device with an X8R8G8B8 back buffer and a D24S8 depth buffer. Release it when done. On failure, says why on the
 * standard error and returns NULL. */
IDirect3DDevice9 *frame_create_device(UINT width, UINT height);

/* Writes the back buffer to a PNG file, prints "HASH  PATH", and presents it. On failure, or if the device has refused
 * any call, says why on the standard error and returns false. */
bool frame_save(IDirect3DDevice9 *device, const char *path);

#ifdef __cplusplus
}
#endif

#endif
