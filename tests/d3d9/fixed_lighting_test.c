/* Lighting, against Direct3D's equations evaluated in double and in world space. */
#include "canvas.h"
#include "support/random.h"

#include <math.h>

TestSuite(fixed_lighting, .init = canvas_open, .fini = canvas_close);

typedef struct vec {
    double x, y, z;
} vec;

static vec of(D3DVECTOR v) { return (vec){v.x, v.y, v.z}; }
static vec plus(vec a, double s, vec b) { return (vec){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z}; }
static double dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vec unit(vec a) { return plus((vec){0}, 1 / sqrt(dot(a, a)), a); }
static double channel(D3DCOLORVALUE color, int c) { return c == 0 ? color.r : c == 1 ? color.g : color.b; }

static D3DVECTOR random_vector(rng *r, float reach) {
    float x = rng_float(r, -reach, reach), y = rng_float(r, -reach, reach), z = rng_float(r, -reach, reach);
    return (D3DVECTOR){x, y, z};
}

static D3DCOLORVALUE random_color(rng *r, float most) {
    D3DVECTOR v = random_vector(r, most);
    if (rng_one_in(r, 6)) return (D3DCOLORVALUE){0};
    return (D3DCOLORVALUE){fabsf(v.x), fabsf(v.y), fabsf(v.z), rng_float(r, 0, 1)};
}

static D3DLIGHT9 random_light(rng *r) {
    D3DLIGHT9 light = {.Type = D3DLIGHT_POINT + rng_below(r, 3)};
    light.Diffuse = random_color(r, 0.6f);
    light.Specular = random_color(r, 0.6f);
    light.Ambient = random_color(r, 0.1f);
    light.Position = random_vector(r, 3);
    D3DVECTOR miss = random_vector(r, 1.5f);
    light.Direction = (D3DVECTOR){miss.x - light.Position.x, miss.y - light.Position.y, miss.z - light.Position.z};
    light.Range = rng_float(r, 2, 8);
    light.Falloff = rng_one_in(r, 2) ? 1 : rng_float(r, 0, 3);
    light.Attenuation0 = rng_float(r, 0.3f, 1);
    light.Attenuation1 = rng_float(r, 0, 0.2f);
    light.Attenuation2 = rng_float(r, 0, 0.1f);
    light.Theta = rng_float(r, 0, 1);
    light.Phi = light.Theta + rng_float(r, 0.1f, 2);
    return light;
}

static double strength(const D3DLIGHT9 *light, vec position, vec *to_light) {
    vec axis = plus((vec){0}, -1, unit(of(light->Direction))), offset = plus(of(light->Position), -1, position);
    *to_light = light->Type == D3DLIGHT_DIRECTIONAL ? axis : unit(offset);
    if (light->Type == D3DLIGHT_DIRECTIONAL) return 1;
    double d = sqrt(dot(offset, offset));
    double attenuation =
        d > light->Range ? 0 : 1 / (light->Attenuation0 + light->Attenuation1 * d + light->Attenuation2 * d * d);
    if (light->Type == D3DLIGHT_POINT) return attenuation;
    double rho = dot(*to_light, axis), inner = cos(light->Theta / 2.0), outer = cos(light->Phi / 2.0);
    return rho <= outer  ? 0
           : rho > inner ? attenuation
                         : attenuation * pow((rho - outer) / (inner - outer), light->Falloff);
}

static D3DCOLOR expected_color(const D3DLIGHT9 *lights, int count, const D3DMATERIAL9 *m, vec position, vec normal,
                               vec to_eye) {
    double color[4] = {[3] = m->Diffuse.a};
    for (int c = 0; c < 3; c++) {
        double diffuse = channel(m->Emissive, c) + channel(m->Ambient, c) * 0x20 / 255, specular = 0;
        for (int i = 0; i < count; i++) {
            vec to_light;
            double s = strength(&lights[i], position, &to_light), facing = dot(normal, to_light);
            diffuse += s * channel(m->Ambient, c) * channel(lights[i].Ambient, c);
            if (facing <= 0) continue;
            diffuse += s * facing * channel(m->Diffuse, c) * channel(lights[i].Diffuse, c);
            double shine = pow(fmax(dot(normal, unit(plus(to_light, 1, to_eye))), 0), m->Power);
            specular += s * shine * channel(m->Specular, c) * channel(lights[i].Specular, c);
        }
        color[c] = diffuse + specular;
    }
    return canvas_pack(color);
}

/* Lights one vertex. The projection takes every position to the middle. */
static void draw_point(D3DVECTOR position, D3DVECTOR normal) {
    const D3DVECTOR vertex[2] = {position, normal};
    canvas_state(D3DRS_LIGHTING, TRUE);
    canvas_float_state(D3DRS_POINTSIZE, 4);
    canvas_transform(D3DTS_PROJECTION, (D3DMATRIX){.m[3] = {0, 0, 0.5f, 1}});
    CANVAS(SetFVF, D3DFVF_XYZ | D3DFVF_NORMAL);
    CANVAS(DrawPrimitiveUP, D3DPT_POINTLIST, 1, vertex, sizeof vertex);
}

Test(fixed_lighting, random_lights_follow_the_equations) {
    /* The world stretches unevenly. The camera stands at (-4, 0, 0) and looks along x. */
    canvas_transform(D3DTS_WORLD, (D3DMATRIX){.m = {{0, 2, 0, 0}, {-1, 0, 0, 0}, {0, 0, 0.5f, 0}, {0.25f, 0, 0, 1}}});
    canvas_transform(D3DTS_VIEW, (D3DMATRIX){.m = {{0, 0, 1, 0}, {0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 4, 1}}});
    canvas_state(D3DRS_NORMALIZENORMALS, TRUE);
    canvas_state(D3DRS_SPECULARENABLE, TRUE);
    canvas_state(D3DRS_AMBIENT, 0x202020);
    for (int number = 0; number < 150; number++) {
        rng r = {number};
        D3DLIGHT9 lights[8];
        int count = (int)rng_below(&r, 9);
        for (int i = 0; i < 8; i++) {
            lights[i] = random_light(&r);
            CANVAS(SetLight, i, &lights[i]);
            CANVAS(LightEnable, i, i < count);
        }
        D3DMATERIAL9 material = {.Power = rng_float(&r, 0.5f, 12)};
        material.Diffuse = random_color(&r, 1);
        material.Ambient = random_color(&r, 1);
        material.Specular = random_color(&r, 1);
        material.Emissive = random_color(&r, 0.1f);
        CANVAS(SetMaterial, &material);
        bool local = rng_one_in(&r, 2);
        canvas_state(D3DRS_LOCALVIEWER, local);
        D3DVECTOR p = random_vector(&r, 0.5f), n = random_vector(&r, 1);
        draw_point(p, n);

        vec position = {0.25 - p.y, 2 * p.x, 0.5 * p.z}, normal = unit((vec){-n.y, n.x / 2, n.z * 2});
        vec to_eye = local ? unit(plus((vec){-4, 0, 0}, -1, position)) : (vec){-1, 0, 0};
        EXPECT_MIDDLE(expected_color(lights, count, &material, position, normal, to_eye), number);
    }
}

static void set_headlight(D3DMATERIAL9 material) {
    D3DLIGHT9 light = {D3DLIGHT_DIRECTIONAL, .Diffuse = {1, 1, 1, 1}, .Specular = {1, 1, 1, 1}, .Direction = {0, 0, 1}};
    CANVAS(SetLight, 0, &light);
    CANVAS(LightEnable, 0, TRUE);
    CANVAS(SetMaterial, &material);
}

Test(fixed_lighting, a_scaled_normal_is_left_so_unless_asked) {
    set_headlight((D3DMATERIAL9){.Diffuse = {0.8f, 0, 0, 1}});
    canvas_transform(D3DTS_WORLD, (D3DMATRIX){.m = {{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}, {0, 0, 0, 1}}});
    draw_point((D3DVECTOR){0}, (D3DVECTOR){0, 0, -1});
    EXPECT_MIDDLE(0xff660000, 0);
    canvas_state(D3DRS_NORMALIZENORMALS, TRUE);
    draw_point((D3DVECTOR){0}, (D3DVECTOR){0, 0, -1});
    EXPECT_MIDDLE(0xffcc0000, 1);
    draw_point((D3DVECTOR){0}, (D3DVECTOR){0});
    EXPECT_MIDDLE(0xff000000, 2);
}

Test(fixed_lighting, a_power_of_zero_lights_only_what_faces_the_light) {
    set_headlight((D3DMATERIAL9){.Diffuse.a = 1, .Specular = {0, 1, 0, 1}});
    canvas_state(D3DRS_SPECULARENABLE, TRUE);
    draw_point((D3DVECTOR){0, 0, 1}, (D3DVECTOR){0.8f, 0, -0.6f});
    EXPECT_MIDDLE(GREEN, 0);
    draw_point((D3DVECTOR){0, 0, 1}, (D3DVECTOR){0.8f, 0, 0.6f});
    EXPECT_MIDDLE(0xff000000, 1);
}

Test(fixed_lighting, material_sources) {
    static const struct {
        DWORD fvf, color_vertex, ambient, emissive;
        D3DCOLOR expected;
    } cases[] = {
        {D3DFVF_DIFFUSE | D3DFVF_SPECULAR, TRUE, D3DMCS_COLOR1, D3DMCS_COLOR2, 0x80604000},
        {D3DFVF_DIFFUSE | D3DFVF_SPECULAR, TRUE, D3DMCS_COLOR2, D3DMCS_MATERIAL, 0x80004033},
        {D3DFVF_DIFFUSE | D3DFVF_SPECULAR, FALSE, D3DMCS_COLOR1, D3DMCS_COLOR2, 0xff000099},
        {D3DFVF_DIFFUSE, TRUE, D3DMCS_COLOR2, D3DMCS_COLOR1, 0x80600066},
        {0, TRUE, D3DMCS_COLOR1, D3DMCS_COLOR2, 0xff000099},
    };
    const D3DCOLOR colors[2] = {0x80600000, 0x00004000};
    set_headlight((D3DMATERIAL9){.Diffuse = {1, 1, 1, 1}, .Ambient.b = 0.4f, .Emissive.b = 0.2f});
    canvas_state(D3DRS_LIGHTING, TRUE);
    canvas_state(D3DRS_AMBIENT, WHITE);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        canvas_state(D3DRS_COLORVERTEX, cases[i].color_vertex);
        canvas_state(D3DRS_AMBIENTMATERIALSOURCE, cases[i].ambient);
        canvas_state(D3DRS_EMISSIVEMATERIALSOURCE, cases[i].emissive);
        canvas_fill_with(D3DFVF_XYZ | cases[i].fvf, 0, colors, sizeof colors);
        EXPECT_MIDDLE(cases[i].expected, i);
    }
}
