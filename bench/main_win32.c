/* Usage: bench.exe SCENE THREADS goldrast|other
 * The Windows program that the benchmark runs under Wine. It serves frames over its standard input and output, and then
 * sends the picture. The last argument says whose d3d9.dll it must find. */
#include "d3d9_host.h"
#include "player.h"
#include "support.h"

#include <fcntl.h>
#include <goldrast/d3d9.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NULL unless the DLL is goldrast's. */
#define EXPORT(name) ((__typeof__(&(name)))(void (*)(void))GetProcAddress(GetModuleHandleA("d3d9.dll"), #name))

IDirect3DDevice9 *host_device(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    HWND window = CreateWindowA("static", "bench", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    if (!window) die("no window (error %lu); is there an X display?", GetLastError());
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device = NULL;
    if (!direct3d) die("d3d9.dll: Direct3DCreate9 failed");
    __typeof__(&gr_d3d9_configure) configure = EXPORT(gr_d3d9_configure);
    if (configure) configure(direct3d, &(gr_context_desc){.threads = threads});
    host_check(NULL, create_device(direct3d, window, s, &device));
    IDirect3D9_Release(direct3d);
    (void)snprintf(description, DESCRIPTION_SIZE, "%s d3d9.dll", configure ? "goldrast's 64-bit" : "Wine's own");
    return device;
}

void host_check(IDirect3DDevice9 *device, HRESULT result) {
    if (SUCCEEDED(result)) return;
    __typeof__(&gr_d3d9_device_message) message = EXPORT(gr_d3d9_device_message);
    die("d3d9.dll: error 0x%08lx. %s", (unsigned long)result, message && device ? message(device) : "");
}

int main(int argc, char **argv) {
    if (argc != 4) die("usage: bench.exe SCENE THREADS goldrast|other");
    bool is_goldrast = EXPORT(gr_d3d9_configure) != NULL;
    if (is_goldrast != (strcmp(argv[3], "goldrast") == 0))
        die("the loaded d3d9.dll is %sgoldrast's", is_goldrast ? "" : "not ");
    player p = {.recipe = &scene_recipes[find_scene(argv[1])],
                .renderer = &goldrast_renderer,
                .threads = (uint32_t)strtoul(argv[2], NULL, 10),
                .picture = VirtualAlloc(NULL, PICTURE_BYTES, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE)};
    if (!p.picture) die("no memory for a picture");
    int input = _fileno(stdin), output = _fileno(stdout);
    (void)_setmode(input, _O_BINARY);
    (void)_setmode(output, _O_BINARY);
    player_serve(&p, input, output);
    return write_all(output, p.picture, sizeof(picture) + (size_t)p.picture->width * p.picture->height * 4) ? 0 : 2;
}
