/* Two ways to cast shadows. */
#include "scenes.h"

static vec3 position_of(const model *m, UINT corner, const D3DMATRIX *world) {
    const D3DVECTOR p = m->vertices[m->indices[corner]].position;
    double out[3];
    for (int i = 0; i < 3; i++)
        out[i] = p.x * world->m[0][i] + p.y * world->m[1][i] + p.z * world->m[2][i] + world->m[3][i];
    return (vec3){out[0], out[1], out[2]};
}

static bool same(vec3 a, vec3 b) { return dot(subtract(a, b), subtract(a, b)) < 1e-10; }

static UINT next_corner(UINT corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

/* An edge is on the outline unless another of the triangles has it too. */
static bool is_outline(const vec3 *corners, UINT count, UINT edge) {
    for (UINT i = 0; i < count; i++)
        if (same(corners[i], corners[next_corner(edge)]) && same(corners[next_corner(i)], corners[edge])) return false;
    return true;
}

/* The triangles that face away from the light, a copy of them far off, and walls between the two outlines. */
static void draw_volume(const model *m, D3DMATRIX world) {
    vec3 *corners = scratch(m->triangle_count * sizeof(vec3[3])), away = scale(to_light, -9);
    UINT count = 0, written = 0;
    for (UINT i = 0; i < 3 * m->triangle_count; i += 3) {
        vec3 *t = corners + count;
        for (UINT k = 0; k < 3; k++) t[k] = add(position_of(m, i + k, &world), scale(away, 0.001));
        if (dot(cross(subtract(t[1], t[0]), subtract(t[2], t[0])), to_light) < 0) count += 3;
    }
    D3DVECTOR *out = scratch(count * sizeof(D3DVECTOR[8]));
    for (UINT i = 0; i < count; i++) out[written++] = to_d3d(corners[count - 1 - i]);
    for (UINT i = 0; i < count; i++) out[written++] = to_d3d(add(corners[i], away));
    for (UINT i = 0; i < count; i++) {
        if (!is_outline(corners, count, i)) continue;
        vec3 a = corners[i], b = corners[next_corner(i)];
        const vec3 wall[6] = {a, b, add(b, away), a, add(b, away), add(a, away)};
        for (int k = 0; k < 6; k++) out[written++] = to_d3d(wall[k]);
    }
    set_world(placement(origin, 1, 0));
    DEVICE(SetFVF, D3DFVF_XYZ);
    DEVICE(DrawPrimitiveUP, D3DPT_TRIANGLELIST, written / 3, out, sizeof *out);
}

/* One two-sided pass counts the faces of the volumes that lie behind each pixel. Where they cancel, it is lit. */
void shadow_volumes_scene(void) {
    model ring = make_model(torus_at, 28, 12, 1, 1), box = make_box();
    const struct {
        const model *model;
        D3DMATRIX world;
    } casters[] = {{&ring, pose((vec3){-0.9, 1.9, -1}, 1.15, -0.07, 0.05)},
                   {&box, placement((vec3){0.9, 0.5, 0.5}, 0.5, 0.08)},
                   {&box, pose((vec3){0.9, 1, -1.7}, 0.3, 0.1, 0.15)}};
    draw_dusk();
    set_camera((vec3){2.4, 4.4, -5}, (vec3){0, 0.7, 0}, 2.3);
    for (int i = 0; i < COUNT(casters); i++) {
        set_material(rainbow(0.05 + 0.3 * i), 0);
        draw_model(casters[i].model, casters[i].world);
    }
    draw_floor(3);

    set_state(D3DRS_COLORWRITEENABLE, 0);
    set_state(D3DRS_ZWRITEENABLE, FALSE);
    set_state(D3DRS_CULLMODE, D3DCULL_NONE);
    set_state(D3DRS_STENCILENABLE, TRUE);
    set_state(D3DRS_TWOSIDEDSTENCILMODE, TRUE);
    set_state(D3DRS_STENCILZFAIL, D3DSTENCILOP_DECR);
    set_state(D3DRS_CCW_STENCILZFAIL, D3DSTENCILOP_INCR);
    for (int i = 0; i < COUNT(casters); i++) draw_volume(casters[i].model, casters[i].world);

    set_state(D3DRS_COLORWRITEENABLE, 15);
    set_state(D3DRS_TWOSIDEDSTENCILMODE, FALSE);
    set_state(D3DRS_STENCILFUNC, D3DCMP_NOTEQUAL);
    set_blend(D3DBLEND_DESTCOLOR, D3DBLEND_ZERO);
    draw_rect((RECT){0, 0, EXTENT, EXTENT}, 0xff58608c, 0, 1);
}

static const char shadow_lookup[] = "ps_2_0\n"
                                    "def c6, 0.2, 0.22, 0.32, 1\n"
                                    "def c7, 0.85, 0.78, 0.62, 0.5\n"
                                    "dcl t1.xyz\n"
                                    "dcl t2.xyz\n"
                                    "dcl_2d s1\n"
                                    "mov r0.xyz, t2\n"
                                    "mov r0.w, c6.w\n"
                                    "m4x4 r1, r0, c2\n"
                                    "texldp r2, r1, s1 ; the share of four texels that are no nearer than z / w\n"
                                    "sub r0.xyz, c1, r0\n"
                                    "nrm r3.xyz, r0\n"
                                    "nrm r4.xyz, t1\n"
                                    "dp3_sat r0.x, r3, r4\n"
                                    "mul r0.x, r0.x, r2.x\n"
                                    "mul r0, r0.x, c7\n"
                                    "add r0, r0, c6\n"
                                    "mul r0, r0, c0\n"
                                    "mov oC0, r0\n";

/* Sampling a depth texture compares, then filters. */
void shadow_map_scene(void) {
    enum { SIDE = 256 };
    const vec3 lamp = {-4, 6.5, -3.5};
    IDirect3DTexture9 *map = make_target(SIDE, D3DFMT_D24X8, D3DUSAGE_DEPTHSTENCIL);
    IDirect3DSurface9 *depth;
    DEVICE(GetDepthStencilSurface, &depth);
    DEVICE(SetDepthStencilSurface, surface_of(map));
    DEVICE(Clear, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
    set_state(D3DRS_COLORWRITEENABLE, 0); /* the back buffer is only there to give the size */
    set_state(D3DRS_SLOPESCALEDEPTHBIAS, float_bits(2));
    set_state(D3DRS_DEPTHBIAS, float_bits(2e-4f));
    set_camera(lamp, (vec3){0, 0.8, 0}, 2.8);
    draw_still_life();

    D3DMATRIX to_texels = placement((vec3){0.5 + 0.5 / SIDE, 0.5 + 0.5 / SIDE, 0}, 1, 0);
    to_texels.m[0][0] = 0.5f;
    to_texels.m[1][1] = -0.5f;
    D3DMATRIX m = times(times(get_transform(D3DTS_VIEW), get_transform(D3DTS_PROJECTION)), to_texels);
    for (UINT i = 0; i < 4; i++) set_pixel_constant(2 + i, (vec3){m.m[0][i], m.m[1][i], m.m[2][i]}, m.m[3][i]);
    set_pixel_constant(1, lamp, 1);

    DEVICE(SetDepthStencilSurface, keep(depth));
    set_state(D3DRS_COLORWRITEENABLE, 15);
    set_state(D3DRS_SLOPESCALEDEPTHBIAS, 0);
    set_state(D3DRS_DEPTHBIAS, 0);
    draw_dusk();
    set_camera((vec3){2.2, 4.2, -5.4}, (vec3){0.3, 0.6, 0.2}, 2.3);
    set_texture(1, map);
    set_address(1, D3DTADDRESS_CLAMP);
    set_shaders(world_space_shader, shadow_lookup);
    draw_still_life();
    draw_floor(3.5);
}
