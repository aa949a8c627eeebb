/* goldrast's own ways of drawing. On another d3d9.dll both halves of each picture are the same. */
#include "../frame.h"
#include "scenes.h"

#include <goldrast/d3d9.h>

static void set_options(gr_d3d9_options options) {
    gr_status (*set)(IDirect3DDevice9 *, const gr_d3d9_options *) = FRAME_EXTENSION(gr_d3d9_set_options);
    if (set) set(device, &options);
}

/* At the usual size the two stages agree to a fraction of a pixel. Below, the same shapes are modelled so small that
 * their vertices fall on the grid of 16.16 numbers. */
void fixed_point_scene(void) {
    static const char *const names[] = {"FLOAT", "FIXED", "TINY FLOAT", "TINY FIXED"};
    const double shrink = 1.0 / 8192;
    model knot = make_model(knot_at, 12, 96, 1, 1), tiny = make_model(knot_at, 12, 96, 1, 1);
    for (UINT i = 0; i < tiny.vertex_count; i++) {
        D3DVECTOR *p = &tiny.vertices[i].position;
        *p = to_d3d(scale((vec3){p->x, p->y, p->z}, shrink));
    }
    set_camera((vec3){0, 1, -5.4}, (vec3){0, 0.3, 0}, 2.2);
    for (int i = 0; i < COUNT(names); i++) {
        set_panel(i, 2, 2);
        draw_dusk();
        set_options((gr_d3d9_options){.fixed_transform = i & 1});
        set_material(rainbow(i & 1 ? 0.1 : 0.55), 30);
        draw_model(i < 2 ? &knot : &tiny, placement(origin, i < 2 ? 1 : 1 / shrink, 0.03));
        set_options((gr_d3d9_options){0});
        draw_label(names[i]);
    }
}

/* A ring of boxes, drawn round the ring with no depth buffer. */
void painter_order_scene(void) {
    static const char *const names[] = {"AS SUBMITTED", "PAINTERS ORDER"};
    model box = make_box();
    D3DMATRIX wide = perspective(4.2, 2, NEAR_Z, FAR_Z);
    set_camera((vec3){0, 3.6, -9}, (vec3){0, -0.55, 0}, 1);
    DEVICE(SetTransform, D3DTS_PROJECTION, &wide);
    set_state(D3DRS_ZENABLE, D3DZB_FALSE);
    for (int half = 0; half < 2; half++) {
        set_panel(half, 1, 2);
        draw_dusk();
        set_options((gr_d3d9_options){.painter_order = half});
        for (int i = 0; i < 14; i++) {
            double angle = 0.5 + i / 14.0;
            set_material(rainbow(angle), 0);
            draw_model(&box, placement((vec3){3 * sine(angle), 0, 3 * cosine(angle)}, 0.55, angle + 0.125));
        }
        draw_label(names[half]);
    }
}
