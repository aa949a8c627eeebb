#include "d3d9_host.h"

#include "support.h"

#include <goldrast/d3d9.h>
#include <stdio.h>

IDirect3DDevice9 *host_device(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device = NULL;
    if (!direct3d) die("goldrast: Direct3DCreate9 failed");
    gr_d3d9_configure(direct3d, &(gr_context_desc){.threads = threads});
    if (FAILED(create_device(direct3d, NULL, s, &device))) die("goldrast: %s", gr_d3d9_message(direct3d));
    IDirect3D9_Release(direct3d);
    (void)snprintf(description, DESCRIPTION_SIZE, "goldrast " GR_VERSION ", %s, Direct3D 9",
                   gr_isa_name(gr_context_isa(gr_d3d9_device_context(device))));
    return device;
}

void host_check(IDirect3DDevice9 *device, HRESULT result) {
    if (FAILED(result)) die("goldrast: %s", gr_d3d9_device_message(device));
}
