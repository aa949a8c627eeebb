/* Frames that take several passes over whole targets. */
#include "scenes.h"

static const RECT whole = {0, 0, EXTENT, EXTENT};

static const char fill_buffers[] = "ps_2_0\n"
                                   "def c1, 0.5, 1, 0, 0\n"
                                   "dcl t1.xyz\n"
                                   "nrm r0.xyz, t1\n"
                                   "mad r0.xyz, r0, c1.x, c1.x\n"
                                   "mov r0.w, c1.y\n"
                                   "mov oC0, c0\n"
                                   "mov oC1, r0\n";

/* c1 to c3 give the ray through a pixel, c4 turns depth into distance, and c5 and c6 are the lamp and its colour. */
static const char add_lamp[] = "ps_2_0\n"
                               "def c7, 2, -1, 1, 0\n"
                               "dcl t0.xy\n"
                               "dcl_2d s0\n"
                               "dcl_2d s1\n"
                               "dcl_2d s2\n"
                               "texld r0, t0, s0\n"
                               "texld r1, t0, s1\n"
                               "texld r2, t0, s2\n"
                               "mad r2.w, r2.x, c4.x, c4.y\n"
                               "rcp r2.w, r2.w\n"
                               "mov r3.xyz, c3\n"
                               "mad r3.xyz, t0.x, c1, r3\n"
                               "mad r3.xyz, t0.y, c2, r3\n"
                               "mad r3.xyz, r3, -r2.w, c5\n"
                               "mad r1.xyz, r1, c7.x, c7.y\n"
                               "dp3 r3.w, r3, r3\n"
                               "rcp r3.w, r3.w\n"
                               "dp3 r1.w, r1, r3\n"
                               "mul_sat r1.w, r1.w, r3.w\n"
                               "mul r0, r0, c6\n"
                               "mul r0, r0, r1.w\n"
                               "mov oC0, r0\n";

/* Colours and normals go to two targets at once, and depth to an INTZ texture. Each lamp is then one added pass. */
void deferred_scene(void) {
    static const char *const names[] = {"COLOUR", "NORMAL", "INTZ"};
    static const vec3 eye = {0, 3.4, -6},
                      lamps[] = {{-2.2, 1.3, -2}, {0.2, 2, -1.6}, {2.3, 1.4, -1.9}, {1.4, 0.6, 1.6}};
    const double zoom = 2.1;
    IDirect3DTexture9 *buffers[3] = {make_target(EXTENT, D3DFMT_A8R8G8B8, D3DUSAGE_RENDERTARGET),
                                     make_target(EXTENT, D3DFMT_A8R8G8B8, D3DUSAGE_RENDERTARGET),
                                     make_target(EXTENT, FOURCC("INTZ"), D3DUSAGE_DEPTHSTENCIL)};
    set_target(buffers[0]);
    DEVICE(SetRenderTarget, 1, surface_of(buffers[1]));
    DEVICE(SetDepthStencilSurface, surface_of(buffers[2]));
    DEVICE(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0);
    set_camera(eye, (vec3){0, 0.3, 0}, zoom);
    set_shaders(world_space_shader, fill_buffers);
    draw_still_life();
    draw_floor(4);

    DEVICE(SetRenderTarget, 1, NULL);
    DEVICE(SetDepthStencilSurface, NULL);
    set_target(NULL);
    DEVICE(Clear, 0, NULL, D3DCLEAR_TARGET, 0xff0c0c18, 1, 0);
    D3DMATRIX view = get_transform(D3DTS_VIEW);
    vec3 axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = (vec3){view.m[0][i], view.m[1][i], view.m[2][i]};
        set_texture(i, buffers[i]);
        set_filter(i, D3DTEXF_POINT);
    }
    set_pixel_constant(1, scale(axes[0], 2 / zoom), 0);
    set_pixel_constant(2, scale(axes[1], -2 / zoom), 0);
    set_pixel_constant(3, add(axes[2], scale(subtract(axes[1], axes[0]), 1 / zoom)), 0);
    set_pixel_constant(4, (vec3){1 / FAR_Z - 1 / NEAR_Z, 1 / NEAR_Z, 0}, 0);
    set_shaders(NULL, add_lamp);
    set_blend(D3DBLEND_ONE, D3DBLEND_ONE);
    for (int i = 0; i < COUNT(lamps); i++) {
        set_pixel_constant(5, subtract(lamps[i], eye), 0);
        set_pixel_constant(6, scale(i == 1 ? (vec3){1, 0.9, 0.7} : rainbow(0.95 + 0.3 * i), 0.95), 1);
        draw_rect(whole, WHITE, 0, 1);
    }

    set_blend(D3DBLEND_ONE, D3DBLEND_ZERO);
    set_shaders(NULL, "ps_2_0\n"
                      "dcl t0.xy\n"
                      "dcl_2d s0\n"
                      "texld r0, t0, s0\n"
                      "mad r0, r0, c1.x, c1.y\n"
                      "mov oC0, r0\n");
    for (int i = 0; i < 3; i++) {
        set_texture(0, buffers[i]);
        set_pixel_constant(1, i == 2 ? (vec3){-12, 11.7, 0} : (vec3){1, 0, 0}, 0); /* depth needs more contrast */
        draw_rect(set_panel(12 + i, 4, 4), WHITE, 0, 1);
        draw_label(names[i]);
    }
}

/* Five filtered taps, c1 apart, from which c2.x is first taken away. */
static const char blur[] = "ps_2_0\n"
                           "def c3, 0.3, 0.23, 0.12, 0\n"
                           "dcl t0.xy\n"
                           "dcl_2d s0\n"
                           "add r1.xy, t0, c1\n"
                           "sub r2.xy, t0, c1\n"
                           "add r3.xy, r1, c1\n"
                           "sub r4.xy, r2, c1\n"
                           "texld r0, t0, s0\n"
                           "texld r1, r1, s0\n"
                           "texld r2, r2, s0\n"
                           "texld r3, r3, s0\n"
                           "texld r4, r4, s0\n"
                           "add r1, r1, r2\n"
                           "add r3, r3, r4\n"
                           "mul r0, r0, c3.x\n"
                           "mad r0, r1, c3.y, r0\n"
                           "mad r0, r3, c3.z, r0\n"
                           "sub r0, r0, c2.x\n"
                           "max r0, r0, c3.w\n"
                           "mov oC0, r0\n";

/* Adds the glow, and maps 0 to infinity onto 0 to 1 as 1 - 2^-x. */
static const char tone_map[] = "ps_2_0\n"
                               "def c3, 1, 0.8, 0, 0\n"
                               "dcl t0.xy\n"
                               "dcl_2d s0\n"
                               "dcl_2d s1\n"
                               "texld r0, t0, s0\n"
                               "texld r1, t0, s1\n"
                               "mad r0, r1, c3.y, r0\n"
                               "exp r0.x, -r0.x\n"
                               "exp r0.y, -r0.y\n"
                               "exp r0.z, -r0.z\n"
                               "sub r0, c3.x, r0\n"
                               "mov oC0, r0\n";

/* Rings far brighter than white, in a half-float target. What exceeds 1 is blurred and added back. */
void bloom_scene(void) {
    enum { SMALL = EXTENT / 4 };
    IDirect3DTexture9 *frame = make_target(EXTENT, D3DFMT_A16B16G16R16F, D3DUSAGE_RENDERTARGET), *source = frame,
                      *glow[2];
    for (int i = 0; i < 2; i++) glow[i] = make_target(SMALL, D3DFMT_A16B16G16R16F, D3DUSAGE_RENDERTARGET);
    model ring = make_model(torus_at, 32, 10, 1, 1);
    set_target(frame);
    draw_backdrop(0xff04040c, 0xff202040);
    set_camera((vec3){0, 2.6, -6.4}, (vec3){0, 1.3, 0}, 2.3);
    draw_still_life();
    draw_floor(2.5);
    set_shaders(NULL, "ps_2_0\n"
                      "mov oC0, c0\n");
    for (int i = 0; i < 4; i++) {
        vec3 hue = rainbow(0.55 + 0.23 * i);
        set_material(scale((vec3){hue.x * hue.x, hue.y * hue.y, hue.z * hue.z}, 3 << i), 0);
        draw_model(&ring, pose((vec3){1.3 * i - 1.95, i % 3 ? 3.1 : 2.2, 0}, 0.3, 0.2, 0.06 * i));
    }

    set_shaders(NULL, blur);
    set_address(0, D3DTADDRESS_CLAMP);
    set_address(1, D3DTADDRESS_CLAMP);
    for (int pass = 0; pass < 5; pass++) {
        double step = pass == 0 ? 1.0 / EXTENT : pass < 3 ? 1.0 / SMALL : 2.0 / SMALL;
        set_texture(0, source);
        source = glow[pass % 2];
        set_target(source);
        set_pixel_constant(1, pass % 2 ? (vec3){step, 0, 0} : (vec3){0, step, 0}, 0);
        set_pixel_constant(2, (vec3){pass == 0, 0, 0}, 0);
        draw_rect((RECT){0, 0, SMALL, SMALL}, WHITE, 0, 1);
    }
    set_target(NULL);
    set_texture(0, frame);
    set_texture(1, source);
    set_shaders(NULL, tone_map);
    draw_rect(whole, WHITE, 0, 1);
}
