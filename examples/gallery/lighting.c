/* Fixed-function lights, materials and fog. */
#include "scenes.h"

/* A dim blue directional light, an orange point light and a green spotlight. */
void lights_scene(void) {
    D3DCOLORVALUE blue = {0.16f, 0.22f, 0.45f, 1}, orange = {1, 0.5f, 0.15f, 1}, green = {0.45f, 1, 0.6f, 1};
    vec3 lamp = {-1.3, 0.6, -1.1};
    draw_backdrop(0xff05060c, 0xff1c2440);
    set_camera((vec3){0, 4.6, -5.6}, (vec3){0, 0, -0.2}, 2.1);
    set_state(D3DRS_AMBIENT, 0x0c0c10);
    set_light(0, (D3DLIGHT9){D3DLIGHT_DIRECTIONAL, blue, blue, .Direction = {-0.3f, -0.7f, -0.5f}});
    set_light(1, (D3DLIGHT9){D3DLIGHT_POINT, orange, orange, .Position = to_d3d(lamp), .Range = 20,
                             .Attenuation0 = 0.3f, .Attenuation1 = 0.2f, .Attenuation2 = 0.35f});
    set_light(2, (D3DLIGHT9){D3DLIGHT_SPOT, green, green, .Position = {3, 4, -1.5f}, .Direction = {-1.5f, -4, 1.6f},
                             .Range = 20, .Falloff = 1, .Attenuation0 = 1, .Theta = 0.45f, .Phi = 0.68f});
    model ground = make_model(square_at, 72, 72, 1, 1), ball = make_model(sphere_at, 32, 16, 1, 1);
    set_material((vec3){0.9, 0.9, 0.9}, 0);
    draw_model(&ground, placement(origin, 3.6, 0));
    set_material((vec3){0.9, 0.9, 0.9}, 24);
    for (int i = 0; i < 5; i++)
        draw_model(&ball, placement((vec3){1.7 * sine(i / 5.0), 0.5, 1.7 * cosine(i / 5.0)}, 0.5, 0));
    DEVICE(SetMaterial, &(D3DMATERIAL9){.Emissive = {1, 0.9f, 0.6f, 1}});
    draw_model(&ball, placement(lamp, 0.1, 0));
}

/* Highlights tighten from left to right. The rows are smooth, flat-shaded, and lit for a viewer at infinity. */
void materials_scene(void) {
    static const float powers[] = {0, 5, 20, 80};
    draw_dusk();
    set_camera((vec3){0, 0, -9}, origin, 2.1);
    model rows[3] = {make_model(sphere_at, 48, 24, 1, 1), make_model(sphere_at, 14, 9, 1, 1),
                     make_model(torus_at, 48, 20, 1, 1)};
    for (int row = 0; row < 3; row++) {
        set_state(D3DRS_SHADEMODE, row == 1 ? D3DSHADE_FLAT : D3DSHADE_GOURAUD);
        set_state(D3DRS_LOCALVIEWER, row != 2);
        for (int i = 0; i < COUNT(powers); i++) {
            set_material(scale(rainbow(row * 0.3 + i * 0.07), 0.85), powers[i]);
            draw_model(&rows[row], pose((vec3){2.05 * i - 3.075, 2.5 - 2.5 * row, 0}, 0.92, -0.13, 0));
        }
    }
}

void fog_modes_scene(void) {
    static const struct {
        const char *name;
        D3DFOGMODE by_vertex, by_pixel;
        bool by_range;
    } modes[] = {{"VERTEX RANGE", D3DFOG_LINEAR, D3DFOG_NONE, true},
                 {"TABLE LINEAR", D3DFOG_NONE, D3DFOG_LINEAR, false},
                 {"TABLE EXP", D3DFOG_NONE, D3DFOG_EXP, false},
                 {"TABLE EXP2", D3DFOG_NONE, D3DFOG_EXP2, false}};
    const D3DCOLOR mist = 0xffe8c8b0;
    model column = make_model(column_at, 12, 19, 1, 1);
    set_camera((vec3){0.6, 2, -12}, (vec3){0, 2, 0}, 1.3);
    set_state(D3DRS_FOGENABLE, TRUE);
    set_state(D3DRS_FOGCOLOR, mist);
    set_state(D3DRS_FOGSTART, float_bits(4));
    set_state(D3DRS_FOGEND, float_bits(20));
    set_state(D3DRS_FOGDENSITY, float_bits(0.09f));
    for (int i = 0; i < COUNT(modes); i++) {
        set_panel(i, 2, 2);
        draw_backdrop(mist, mist);
        set_state(D3DRS_FOGVERTEXMODE, modes[i].by_vertex);
        set_state(D3DRS_FOGTABLEMODE, modes[i].by_pixel);
        set_state(D3DRS_RANGEFOGENABLE, modes[i].by_range);
        set_material((vec3){0.2, 0.45, 0.6}, 0);
        for (int z = -7; z < 14; z += 3)
            for (int x = -2; x <= 3; x += 5) draw_model(&column, placement((vec3){x, 0, z}, 1, 0));
        draw_floor(16);
        draw_label(modes[i].name);
    }
}
