/* Several textures on one surface, from texture stages to ps_2_0. */
#include "scenes.h"

#include <math.h>

/* Two courses of bricks, with bevelled edges and a rough face. */
static double brick_height(double u, double v) {
    double shifted = u + (v - floor(v) < 0.5 ? 0 : 0.5);
    return ramp(0.05, 0.24, fabs(sine(shifted / 2))) * ramp(0.08, 0.45, fabs(sine(v))) *
           (0.75 + 0.35 * noise(8 * u, 8 * v, 8, 2));
}

static D3DCOLOR bricks_at(double u, double v) {
    vec3 clay = mix((vec3){0.7, 0.25, 0.15}, (vec3){1, 0.6, 0.35}, noise(4 * u, 4 * v, 4, 3));
    return pack_color(mix((vec3){0.6, 0.58, 0.55}, clay, ramp(0.05, 0.3, brick_height(u, v))), 1);
}

static D3DCOLOR pack_direction(vec3 d, double alpha) {
    return pack_color(add(scale(normalize(d), 0.5), (vec3){0.5, 0.5, 0.5}), alpha);
}

/* x goes with u, and y against v. Alpha is the gloss. */
static D3DCOLOR brick_normals_at(double u, double v) {
    const double step = 1.0 / 128;
    vec3 slope = {brick_height(u - step, v) - brick_height(u + step, v),
                  brick_height(u, v + step) - brick_height(u, v - step), 0.3};
    return pack_direction(slope, brick_height(u, v));
}

/* Rings that spread from two drops, as signed offsets. */
static IDirect3DTexture9 *make_ripples(void) {
    enum { SIDE = 128 };
    static const vec3 drops[] = {{0.35, 0.6, 0}, {0.75, 0.3, 0}};
    signed char *texels = scratch(2 * SIDE * SIDE), *out = texels;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            vec3 sum = origin;
            for (int i = 0; i < COUNT(drops); i++) {
                vec3 d = subtract((vec3){(x + 0.5) / SIDE, (y + 0.5) / SIDE, 0}, drops[i]);
                double r = sqrt(dot(d, d));
                sum = add(sum, scale(normalize(d), 63 * sine(11 * r) * ramp(0.6, 0, r)));
            }
            *out++ = (signed char)sum.x;
            *out++ = (signed char)sum.y;
        }
    }
    return load_texture(SIDE, D3DFMT_V8U8, texels, 2 * SIDE, SIDE);
}

static void set_bump_matrix(DWORD stage, float size) {
    set_stage_state(stage, D3DTSS_BUMPENVMAT00, float_bits(size));
    set_stage_state(stage, D3DTSS_BUMPENVMAT01, float_bits(size / 4));
    set_stage_state(stage, D3DTSS_BUMPENVMAT10, float_bits(-size / 4));
    set_stage_state(stage, D3DTSS_BUMPENVMAT11, float_bits(size));
}

/* Each panel combines a first texture with the emblem. */
void texture_stages_scene(void) {
    IDirect3DTexture9 *bricks = make_texture(64, bricks_at), *normals = make_texture(64, brick_normals_at);
    const struct {
        const char *name;
        IDirect3DTexture9 *texture;
        D3DTEXTUREOP first, second;
    } panels[] = {
        {"MODULATE2X", bricks, D3DTOP_SELECTARG1, D3DTOP_MODULATE2X},
        {"ADDSIGNED", bricks, D3DTOP_SELECTARG1, D3DTOP_ADDSIGNED},
        {"ADDSMOOTH", bricks, D3DTOP_SELECTARG1, D3DTOP_ADDSMOOTH},
        {"SUBTRACT", bricks, D3DTOP_MODULATE, D3DTOP_SUBTRACT},
        {"BLENDTEXTUREALPHA", bricks, D3DTOP_SELECTARG1, D3DTOP_BLENDTEXTUREALPHA},
        {"BLENDCURRENTALPHA", normals, D3DTOP_SELECTARG2, D3DTOP_BLENDCURRENTALPHA},
        {"LIGHT MAP", make_texture(64, glow_at), D3DTOP_MODULATE4X, D3DTOP_MODULATE2X},
        {"DOTPRODUCT3", normals, D3DTOP_DOTPRODUCT3, D3DTOP_MODULATE},
        {"BUMPENVMAP", make_ripples(), D3DTOP_BUMPENVMAP, D3DTOP_SELECTARG1},
    };
    set_texture(1, make_texture(64, emblem_at));
    set_stage_state(1, D3DTSS_TEXCOORDINDEX, 0);
    set_state(D3DRS_TEXTUREFACTOR, pack_direction((vec3){-0.5, 0.5, 0.7}, 1));
    set_bump_matrix(0, 0.08f);
    for (int i = 0; i < COUNT(panels); i++) {
        set_texture(0, panels[i].texture);
        set_stage(0, panels[i].first, D3DTA_TEXTURE, D3DTA_TFACTOR);
        set_stage(1, panels[i].second, D3DTA_TEXTURE, D3DTA_CURRENT);
        draw_rect(set_panel(i, 3, 3), WHITE, 0, 1);
        draw_label(panels[i].name);
    }
}

static D3DCOLOR clouds_at(double u, double v) {
    double cloud = ramp(0.45, 0.75, noise(4 * u, 4 * v, 4, 4));
    return pack_color(mix((vec3){0.1, 0.4, 0.75}, (vec3){1, 1, 1}, cloud), 0.75 + 0.2 * cloud);
}

/* A wet brick pavement from four textures: dp3 lights the bricks, and texbem ripples the sky that lies on them. */
void ps_1_1_bumps_scene(void) {
    model pavement = make_model(square_at, 1, 1, 1, 1);
    draw_dusk();
    set_camera((vec3){0, 2, -1.2}, (vec3){0, 0, -0.1}, 2.4);
    set_texture(0, make_ripples());
    set_texture(1, make_texture(64, clouds_at));
    set_texture(2, make_texture(64, brick_normals_at));
    set_texture(3, make_texture(64, bricks_at));
    set_bump_matrix(1, 0.25f);
    set_shaders("vs_1_1\n"
                "def c8, 4, 1.8, 0.5, 0.4\n"
                "def c9, 0.25, 0.75, 0.85, 0 ; the way to the light, packed\n"
                "dcl_position v0\n"
                "dcl_texcoord v1\n"
                "m4x4 oPos, v0, c0\n"
                "mov oT0, v1\n"
                "add oT1, v1, v1\n"
                "mul oT2, v1, c8.x\n"
                "mul oT3, v1, c8.x\n"
                "mov oD0.xyz, c9\n"
                "sub r0, v1, c8.w\n"
                "mad oD0.w, r0.y, c8.y, c8.z ; how wet it is\n",
                "ps_1_1\n"
                "def c1, 0.2, 0.2, 0.25, 0\n"
                "tex t0\n"
                "texbem t1, t0\n"
                "tex t2\n"
                "tex t3\n"
                "dp3_sat r0.rgb, t2_bx2, v0_bx2\n"
                "+mul r0.a, t1, v0\n"
                "add r0.rgb, r0, c1\n"
                "mul r0.rgb, r0, t3\n"
                "lrp r0.rgb, r0.a, t1, r0\n");
    draw_model(&pavement, placement(origin, 1, 0.03));
}

/* u is how much light falls, and v how squarely the surface faces the eye. */
static D3DCOLOR toon_ramp_at(double u, double v) {
    return v < 0.25 ? 0xff080808 : u > 0.96 ? WHITE : u > 0.6 ? 0xff909088 : u > 0.2 ? 0xff686870 : 0xff383858;
}

static D3DCOLOR hatching_at(double u, double v) { return sine(u + v) > 0.3 ? 0xffa0a0a0 : WHITE; }

/* The first phase works out where the second reads a ramp. Projected hatching darkens the shade. */
void ps_1_4_toon_scene(void) {
    draw_backdrop(0xfff8ecd0, 0xffe0b890);
    set_camera((vec3){1.2, 3.8, -5.6}, (vec3){0, 1, 0}, 2.7);
    set_texture(0, make_texture(8, hatching_at));
    set_texture(1, make_texture(64, toon_ramp_at));
    set_address(1, D3DTADDRESS_CLAMP);
    set_sampler(1, D3DSAMP_MIPFILTER, D3DTEXF_NONE);
    set_pixel_constant(1, to_light, 0);
    set_shaders("vs_2_0\n"
                "def c8, 24, 24, 0, 1\n"
                "dcl_position v0\n"
                "dcl_normal v1\n"
                "m4x4 r0, v0, c0\n"
                "mov oPos, r0\n"
                "mul oT0, r0, c8\n"
                "m3x3 r0.xyz, v1, c4\n"
                "nrm r1.xyz, r0\n"
                "mov oT1.xyz, r1\n"
                "m4x3 r0.xyz, v0, c4\n"
                "sub r0.xyz, c7, r0\n"
                "nrm r1.xyz, r0\n"
                "mov oT2.xyz, r1\n",
                "ps_1_4\n"
                "def c2, 1, 1, 1, 0.3\n"
                "texcrd r2.rgb, t1\n"
                "texcrd r3.rgb, t2\n"
                "dp3 r4.rgb, r2, c1\n"
                "dp3 r4.g, r2, r3\n"
                "phase\n"
                "texld r0, t0_dw.xyw\n"
                "texld r1, r4\n"
                "add r2.a, r4.r, c2.a\n"
                "cnd r0.rgb, r2.a, c2, r0\n"
                "mul r0.rgb, r0, r1\n"
                "mul_x2 r0.rgb, r0, c0\n"
                "+mov r0.a, c0\n");
    draw_still_life();
}

/* A point light and its highlight, worked out at each pixel from a map of normals in tangent space. */
void normal_mapping_scene(void) {
    model ring = make_model(torus_at, 48, 20, 10, 4);
    draw_dusk();
    set_camera((vec3){0, 0, -2.6}, origin, 2.2);
    set_texture(0, make_texture(64, bricks_at));
    set_texture(1, make_texture(64, brick_normals_at));
    set_pixel_constant(1, (vec3){-1.6, 1.6, -2}, 1);
    set_shaders(world_space_shader, "ps_2_0\n"
                                    "def c2, 2, -1, 30, 0.18\n"
                                    "dcl t0.xy\n"
                                    "dcl t1.xyz\n"
                                    "dcl t2.xyz\n"
                                    "dcl t3.xyz\n"
                                    "dcl t4.xyz\n"
                                    "dcl_2d s0\n"
                                    "dcl_2d s1\n"
                                    "texld r0, t0, s0\n"
                                    "texld r1, t0, s1\n"
                                    "mad r1.xyz, r1, c2.x, c2.y\n"
                                    "mov r2.xyz, t4\n"
                                    "crs r3.xyz, r2, t1\n"
                                    "mul r2.xyz, r2, r1.x\n"
                                    "mad r2.xyz, r3, r1.y, r2\n"
                                    "mad r2.xyz, t1, r1.z, r2\n"
                                    "nrm r3.xyz, r2 ; the normal\n"
                                    "sub r2.xyz, c1, t2\n"
                                    "nrm r4.xyz, r2 ; to the light\n"
                                    "nrm r2.xyz, t3\n"
                                    "add r2.xyz, r2, r4\n"
                                    "nrm r5.xyz, r2 ; halfway to the eye\n"
                                    "dp3_sat r2.x, r3, r4\n"
                                    "dp3_sat r2.y, r3, r5\n"
                                    "pow r2.z, r2.y, c2.z\n"
                                    "mul r2.z, r2.z, r1.w\n"
                                    "mul r2.z, r2.z, r2.x\n"
                                    "add r2.x, r2.x, c2.w\n"
                                    "mad r0, r0, r2.x, r2.z\n"
                                    "mov oC0, r0\n");
    draw_model(&ring, pose(origin, 1.05, -0.15, 0.06));
}
