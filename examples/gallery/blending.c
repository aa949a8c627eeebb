/* Blending and multisampling. */
#include "scenes.h"

#include <math.h>

void blend_modes_scene(void) {
    static const struct {
        const char *name;
        D3DBLENDOP op;
        D3DBLEND source, destination;
    } modes[] = {
        {"ALPHA", D3DBLENDOP_ADD, D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA},
        {"ADD", D3DBLENDOP_ADD, D3DBLEND_SRCALPHA, D3DBLEND_ONE},
        {"MULTIPLY", D3DBLENDOP_ADD, D3DBLEND_DESTCOLOR, D3DBLEND_ZERO},
        {"SCREEN", D3DBLENDOP_ADD, D3DBLEND_ONE, D3DBLEND_INVSRCCOLOR},
        {"SUBTRACT", D3DBLENDOP_SUBTRACT, D3DBLEND_ONE, D3DBLEND_ONE},
        {"REVSUBTRACT", D3DBLENDOP_REVSUBTRACT, D3DBLEND_ONE, D3DBLEND_ONE},
        {"MIN", D3DBLENDOP_MIN, D3DBLEND_ONE, D3DBLEND_ONE},
        {"MAX", D3DBLENDOP_MAX, D3DBLEND_ONE, D3DBLEND_ONE},
        {"BLENDFACTOR", D3DBLENDOP_ADD, D3DBLEND_BLENDFACTOR, D3DBLEND_INVBLENDFACTOR},
    };
    set_texture(0, make_texture(64, emblem_at));
    set_address(0, D3DTADDRESS_CLAMP);
    set_state(D3DRS_BLENDFACTOR, 0xffff8020);
    for (int i = 0; i < COUNT(modes); i++) {
        RECT r = set_panel(i, 3, 3);
        draw_backdrop(0xff102040, 0xfff0e0c0);
        set_blend(modes[i].source, modes[i].destination);
        set_state(D3DRS_BLENDOP, modes[i].op);
        draw_rect((RECT){r.left + 10, r.top + 12, r.right - 10, r.bottom - 8}, WHITE, 0, 1);
        draw_label(modes[i].name);
    }
}

/* Sets a new target and depth buffer. Returns NULL if the adapter lacks that many samples. */
static IDirect3DSurface9 *begin_multisampling(UINT side, D3DMULTISAMPLE_TYPE samples) {
    IDirect3DSurface9 *color, *depth;
    if (FAILED(
            IDirect3DDevice9_CreateRenderTarget(device, side, side, D3DFMT_X8R8G8B8, samples, 0, FALSE, &color, NULL)))
        return NULL;
    DEVICE(CreateDepthStencilSurface, side, side, D3DFMT_D24S8, samples, 0, FALSE, &depth, NULL);
    DEVICE(SetRenderTarget, 0, color);
    DEVICE(SetDepthStencilSurface, keep(depth));
    return keep(color);
}

/* Resolves the samples, and doubles the pixels into a quarter of the picture. */
static void show_panel(IDirect3DSurface9 *color, int index, const char *name) {
    IDirect3DSurface9 *resolved = surface_of(make_target(EXTENT / 4, D3DFMT_X8R8G8B8, D3DUSAGE_RENDERTARGET));
    DEVICE(SetDepthStencilSurface, NULL);
    set_target(NULL);
    RECT panel = set_panel(index, 2, 2);
    DEVICE(Clear, 0, NULL, D3DCLEAR_TARGET, 0, 1, 0);
    if (color) {
        DEVICE(StretchRect, color, NULL, resolved, NULL, D3DTEXF_NONE);
        DEVICE(StretchRect, resolved, NULL, surface_of(NULL), &panel, D3DTEXF_POINT);
    }
    draw_label(name);
}

/* Edges, and the line where two boxes pass through each other. */
void multisampling_scene(void) {
    static const char *const names[] = {"1 SAMPLE", "2 SAMPLES", "4 SAMPLES", "8 SAMPLES"};
    model box = make_box();
    set_camera((vec3){0, 1, -5}, (vec3){0, 0.1, 0}, 2.3);
    for (int i = 0; i < COUNT(names); i++) {
        IDirect3DSurface9 *color = begin_multisampling(EXTENT / 4, i ? 1 << i : D3DMULTISAMPLE_NONE);
        for (int k = 0; color && k < 2; k++) {
            if (k == 0) draw_backdrop(0xff080c18, 0xff202848);
            set_material(k ? (vec3){1.2, 1.1, 0.9} : (vec3){1.3, 0.35, 0.2}, 0);
            draw_model(&box, pose(origin, 1.05, k ? 0.01 : 0.11, k ? 0.07 : 0.17));
        }
        show_panel(color, i, names[i]);
    }
}

static D3DCOLOR frond_at(double u, double v) {
    double out = fabs(u - 0.5), width = 0.48 * sine(0.5 * v) * (0.6 + 0.4 * sine(7 * v + 5 * out));
    return pack_color(mix((vec3){0.6, 0.9, 0.2}, (vec3){0.05, 0.4, 0.15}, v), ramp(-0.07, 0.07, width - out));
}

/* Cut-out leaves, all with four samples. The switch for alpha to coverage is NVIDIA's. */
void alpha_to_coverage_scene(void) {
    static const char *const names[] = {"OPAQUE", "ALPHA TEST", "BLENDED", "TO COVERAGE"};
    model card = make_model(square_at, 1, 1, 1, 1);
    set_camera((vec3){0, 1.6, -3.4}, (vec3){0, 0.9, 0}, 2.4);
    set_texture(0, make_texture(64, frond_at));
    set_state(D3DRS_LIGHTING, FALSE);
    set_state(D3DRS_CULLMODE, D3DCULL_NONE);
    set_state(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
    for (int i = 0; i < COUNT(names); i++) {
        IDirect3DSurface9 *color = begin_multisampling(EXTENT / 4, D3DMULTISAMPLE_4_SAMPLES);
        check(color ? S_OK : D3DERR_NOTAVAILABLE, "CreateRenderTarget");
        draw_backdrop(0xff203060, 0xfff0c090);
        set_state(D3DRS_ALPHATESTENABLE, i & 1);
        set_state(D3DRS_ALPHAREF, i == 1 ? 128 : 0);
        set_blend(i == 2 ? D3DBLEND_SRCALPHA : D3DBLEND_ONE, i == 2 ? D3DBLEND_INVSRCALPHA : D3DBLEND_ZERO);
        set_state(D3DRS_ADAPTIVETESS_Y, i == 3 ? FOURCC("ATOC") : D3DFMT_UNKNOWN);
        D3DMATRIX stem = placement((vec3){0, 0, 1}, 1, 0);
        stem.m[0][0] = 0.5f;
        for (int k = 0; k < 3; k++) draw_model(&card, times(stem, pose(origin, 1, -0.16, 0.25 * k - 0.25)));
        show_panel(color, i, names[i]);
    }
}
