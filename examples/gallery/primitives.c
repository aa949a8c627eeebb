/* Lines, points, fill modes, and the ways to cut a picture. */
#include "scenes.h"

#include <math.h>

typedef struct colored_point {
    D3DVECTOR position;
    D3DCOLOR color;
} colored_point;

/* Wire drawn over its own solid with a depth bias, a line list, a line strip, and vertices as points. */
void lines_scene(void) {
    enum { STEPS = 360, RULES = 13 };
    colored_point strip[STEPS + 1], grid[4 * RULES];
    for (int i = 0; i <= STEPS; i++) {
        double t = (double)i / STEPS, radius = 2.3 + 0.25 * cosine(18 * t);
        vec3 p = {radius * cosine(t), 0.35 + 0.3 * sine(18 * t), radius * sine(t)};
        strip[i] = (colored_point){to_d3d(p), pack_color(rainbow(t), 1)};
    }
    for (int i = 0; i < 4 * RULES; i++) {
        int rule = i / 4;
        float across = 0.5f * (float)rule - 3, end = i & 1 ? 3 : -3;
        grid[i] = (colored_point){i & 2 ? (D3DVECTOR){across, 0, end} : (D3DVECTOR){end, 0, across}, 0xff38507c};
    }
    draw_backdrop(0xff080a14, 0xff18203c);
    set_camera((vec3){1.2, 4, -5.6}, (vec3){0, 0.7, 0}, 2.1);
    model ring = make_model(torus_at, 20, 8, 1, 1), ball = make_model(sphere_at, 16, 8, 1, 1);
    D3DMATRIX ring_pose = pose((vec3){0, 1.4, 0}, 1.6, -0.08, 0.05);
    set_material((vec3){0.15, 0.3, 0.6}, 0);
    set_state(D3DRS_SLOPESCALEDEPTHBIAS, float_bits(1.5f));
    set_state(D3DRS_DEPTHBIAS, float_bits(1e-5f));
    draw_model(&ring, ring_pose);
    set_state(D3DRS_SLOPESCALEDEPTHBIAS, 0);
    set_state(D3DRS_DEPTHBIAS, 0);

    set_state(D3DRS_LIGHTING, FALSE);
    set_state(D3DRS_FILLMODE, D3DFILL_WIREFRAME);
    draw_model(&ring, ring_pose);
    set_state(D3DRS_FILLMODE, D3DFILL_POINT);
    draw_model(&ball, placement((vec3){-1.9, 2.3, 0}, 0.5, 0));
    set_state(D3DRS_FILLMODE, D3DFILL_SOLID);

    set_world(placement(origin, 1, 0));
    DEVICE(SetFVF, D3DFVF_XYZ | D3DFVF_DIFFUSE);
    DEVICE(DrawPrimitiveUP, D3DPT_LINELIST, 2 * RULES, grid, sizeof *grid);
    DEVICE(DrawPrimitiveUP, D3DPT_LINESTRIP, STEPS, strip, sizeof *strip);
}

/* A galaxy of textured points, each with a size of its own that shrinks with distance. */
void point_sprites_scene(void) {
    enum { STARS = 1400 };
    struct star {
        D3DVECTOR position;
        float size;
        D3DCOLOR color;
    } *stars = scratch(STARS * sizeof *stars);
    for (int i = 0; i < STARS; i++) {
        double out = scatter(i, 0), angle = (i % 3) / 3.0 + 0.8 * sqrt(out) + 0.13 * scatter(i, 1), big = scatter(i, 2);
        vec3 p = {3 * out * cosine(angle), 0.5 * (1.1 - out) * (scatter(i, 3) - 0.5), 3 * out * sine(angle)};
        vec3 color = mix((vec3){0.6, 0.36, 0.14}, (vec3){0.3, 0.5, 1}, ramp(0.05, 0.6, out));
        stars[i] = (struct star){to_d3d(p), (float)(0.14 + 0.6 * big * big * big * big), pack_color(color, 1)};
    }
    draw_backdrop(0xff020208, 0xff0c0820);
    set_camera((vec3){0, 3.6, -3.8}, (vec3){0, 0, -0.4}, 1.7);
    set_world(placement(origin, 1, 0));
    set_texture(0, make_texture(32, glow_at));
    set_blend(D3DBLEND_ONE, D3DBLEND_ONE);
    set_state(D3DRS_LIGHTING, FALSE);
    set_state(D3DRS_ZWRITEENABLE, FALSE);
    set_state(D3DRS_POINTSPRITEENABLE, TRUE);
    set_state(D3DRS_POINTSCALEENABLE, TRUE);
    set_state(D3DRS_POINTSCALE_A, 0);
    set_state(D3DRS_POINTSCALE_C, float_bits(1));
    DEVICE(SetFVF, D3DFVF_XYZ | D3DFVF_PSIZE | D3DFVF_DIFFUSE);
    DEVICE(DrawPrimitiveUP, D3DPT_POINTLIST, STARS, stars, sizeof *stars);
}

/* Nested shells, each cut by two planes. A scissor rectangle shows the outer one whole, in wire. */
void clip_planes_scene(void) {
    model ball = make_model(sphere_at, 40, 20, 1, 1);
    draw_dusk();
    set_camera((vec3){0, 2.2, -4.6}, origin, 2.2);
    set_state(D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE0 | D3DCLIPPLANE3);
    for (int i = 0; i < 4; i++) {
        const float top[4] = {0.2f, -1, 0.35f, 0.1f + 0.22f * (float)i}, side[4] = {1, 0, 0.6f, 1.2f};
        DEVICE(SetClipPlane, 0, top);
        DEVICE(SetClipPlane, 3, side);
        for (int inside = 0; inside < 2; inside++) {
            set_state(D3DRS_CULLMODE, inside ? D3DCULL_CW : D3DCULL_CCW);
            set_material(rainbow(0.6 - 0.17 * i), inside ? 0 : 30);
            draw_model(&ball, placement(origin, 1.9 - 0.4 * i, 0));
        }
    }
    model cage = make_model(sphere_at, 20, 10, 1, 1);
    DEVICE(SetScissorRect, (&(RECT){150, 8, 248, 140}));
    set_state(D3DRS_SCISSORTESTENABLE, TRUE);
    set_state(D3DRS_CLIPPLANEENABLE, 0);
    set_state(D3DRS_CULLMODE, D3DCULL_CCW);
    set_blend(D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA);
    draw_rect((RECT){0, 0, EXTENT, EXTENT}, 0x70000010, 0, 1);
    set_state(D3DRS_LIGHTING, FALSE);
    set_state(D3DRS_FILLMODE, D3DFILL_WIREFRAME);
    draw_model(&cage, placement(origin, 1.95, 0));
}
