/* The palettes of P8 and A8P8 textures. */
#include "d3d9/slots.h"

#include "base/memory.h"

#include <stdlib.h>

enum { PALETTES = 65536 };

static gr_d3d9_palette *find(const gr_d3d9_device *device, UINT number) {
    return number < device->palette_capacity ? device->palettes[number] : NULL;
}

const PALETTEENTRY *gr_d3d9_current_palette(const gr_d3d9_device *device) {
    static const gr_d3d9_palette blank = {0};
    const gr_d3d9_palette *palette = find(device, device->current_palette);
    return palette ? palette->entries : blank.entries;
}

static HRESULT WINAPI device_SetPaletteEntries(IDirect3DDevice9Ex *self, UINT number, const PALETTEENTRY *entries) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, entries);
    if (number >= PALETTES) return GR_D3D9_INVALID(device, "the palette is %u; use 0 to %d", number, PALETTES - 1);
    if (!gr_reserve((void *)&device->palettes, &device->palette_capacity, number + 1, sizeof(gr_d3d9_palette *)))
        return GR_D3D9_NO_MEMORY(device);
    if (!device->palettes[number]) device->palettes[number] = malloc(sizeof(gr_d3d9_palette));
    if (!device->palettes[number]) return GR_D3D9_NO_MEMORY(device);
    memcpy(device->palettes[number], entries, sizeof(gr_d3d9_palette));
    if (number == device->current_palette) device->palette_version++;
    return D3D_OK;
}

static HRESULT WINAPI device_GetPaletteEntries(IDirect3DDevice9Ex *self, UINT number, PALETTEENTRY *entries) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, entries);
    const gr_d3d9_palette *palette = find(device, number);
    if (!palette) return GR_D3D9_INVALID(device, "palette %u was never set", number);
    memcpy(entries, palette, sizeof *palette);
    return D3D_OK;
}

static HRESULT WINAPI device_SetCurrentTexturePalette(IDirect3DDevice9Ex *self, UINT number) {
    GR_D3D9_DEVICE_METHOD(self);
    if (!find(device, number)) return GR_D3D9_INVALID(device, "palette %u was never set", number);
    return gr_d3d9_set(device, gr_d3d9_slot(GR_D3D9_ARRAY_PALETTE, 0), &number);
}

static HRESULT WINAPI device_GetCurrentTexturePalette(IDirect3DDevice9Ex *self, UINT *number) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_get_checked(device, gr_d3d9_slot(GR_D3D9_ARRAY_PALETTE, 0), number);
}

void gr_d3d9_add_palette_methods(gr_d3d9_device_methods *methods) {
    methods->SetPaletteEntries = device_SetPaletteEntries;
    methods->GetPaletteEntries = device_GetPaletteEntries;
    methods->SetCurrentTexturePalette = device_SetCurrentTexturePalette;
    methods->GetCurrentTexturePalette = device_GetCurrentTexturePalette;
}
