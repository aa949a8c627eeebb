#include "d3d9/fixed_lighting.h"

#include "base/util.h"

/* A light's byte in the key. A term whose colour is black is left out of the shader. */
enum { TYPE_MASK = 3, HAS_AMBIENT = 4, HAS_DIFFUSE = 8, HAS_SPECULAR = 16, HAS_FALLOFF = 32 };

static bool is_black(D3DCOLORVALUE color) { return color.r == 0 && color.g == 0 && color.b == 0; }

static uint8_t choose_light(const D3DLIGHT9 *light, bool normal, bool specular) {
    if (light->Type < D3DLIGHT_POINT || light->Type > D3DLIGHT_DIRECTIONAL) return 0;
    uint32_t terms = 0;
    if (light->Type != D3DLIGHT_DIRECTIONAL && !is_black(light->Ambient)) terms |= HAS_AMBIENT;
    if (normal && !is_black(light->Diffuse)) terms |= HAS_DIFFUSE;
    if (normal && specular && !is_black(light->Specular)) terms |= HAS_SPECULAR;
    if (!terms) return 0;
    if (light->Type == D3DLIGHT_SPOT && light->Falloff != 1) terms |= HAS_FALLOFF;
    return (uint8_t)(terms | (uint32_t)light->Type);
}

/* A source that the vertex lacks falls back to the material. */
static uint8_t choose_source(const gr_d3d9_state *state, uint32_t source) {
    if (!state->render[D3DRS_COLORVERTEX] || (source != D3DMCS_COLOR1 && source != D3DMCS_COLOR2)) return 0;
    uint8_t semantic = source == D3DMCS_COLOR1 ? GR_D3D9_DIFFUSE : GR_D3D9_SPECULAR;
    return gr_d3d9_find_attribute(state->layout, semantic) ? semantic : 0;
}

gr_d3d9_lighting_key gr_d3d9_choose_lighting(const gr_d3d9_state *state) {
    static const uint8_t source_states[GR_D3D9_MATERIAL_COLORS] = {
        D3DRS_DIFFUSEMATERIALSOURCE, D3DRS_AMBIENTMATERIALSOURCE, D3DRS_SPECULARMATERIALSOURCE,
        D3DRS_EMISSIVEMATERIALSOURCE};
    gr_d3d9_lighting_key key = {.enabled = state->render[D3DRS_LIGHTING]};
    if (!key.enabled) return key;
    key.specular = state->render[D3DRS_SPECULARENABLE];
    for (int i = 0; i < GR_D3D9_MATERIAL_COLORS; i++)
        key.sources[i] = choose_source(state, state->render[source_states[i]]);
    bool normal = gr_d3d9_find_attribute(state->layout, GR_D3D9_NORMAL);
    for (uint32_t i = 0; i < gr_min_u32(state->light_count, GR_D3D9_LIGHTS); i++)
        key.lights[i] = choose_light(&state->lights[i], normal, key.specular);
    return key;
}

#define LIGHTING_VALUE(e, field, index)                                                                                \
    gr_d3d9_emit_uniform(e, GR_D3D9_BLOCK_LIGHTING, offsetof(gr_d3d9_lighting, field), index)
#define LIGHT_VALUE(e, light, field, index)                                                                            \
    LIGHTING_VALUE(e, lights[0].field, (light) * (uint32_t)(sizeof(gr_d3d9_light_values) / 4) + (index))

gr_value gr_d3d9_emit_material(gr_d3d9_emitter *e, const gr_d3d9_lighting_key *key, gr_d3d9_material_color color,
                               uint32_t c) {
    if (key->sources[color]) return gr_d3d9_emit_attribute(e, key->sources[color], c);
    return LIGHTING_VALUE(e, material, 4 * color + c);
}

/* Fills the unit vector to a point or spot light, and returns its attenuation. That is held to a large finite number,
 * so that with coefficients of zero a term that is zero stays zero. */
static gr_value reach(gr_d3d9_emitter *e, uint32_t light, const gr_value position[3], gr_value to_light[3]) {
    for (uint32_t c = 0; c < 3; c++) to_light[c] = gr_d3d9_emit_sub(e, LIGHT_VALUE(e, light, position, c), position[c]);
    gr_value squared = gr_d3d9_emit_dot(e, to_light, to_light, 3);
    gr_value inverse = gr_ir_op1(e->ir, GR_OP_RSQRT, squared);
    gr_value distance = gr_ir_op2(e->ir, GR_OP_MUL_ZERO, squared, inverse);
    for (uint32_t c = 0; c < 3; c++) to_light[c] = gr_ir_op2(e->ir, GR_OP_MUL_ZERO, to_light[c], inverse);

    gr_value divisor = LIGHT_VALUE(e, light, attenuation, 0);
    divisor = gr_d3d9_emit_fma(e, distance, LIGHT_VALUE(e, light, attenuation, 1), divisor);
    divisor = gr_d3d9_emit_fma(e, squared, LIGHT_VALUE(e, light, attenuation, 2), divisor);
    divisor = gr_ir_op2(e->ir, GR_OP_MAX, divisor, gr_ir_float(e->ir, 0x1p-64f));
    gr_value in_range = gr_ir_op2(e->ir, GR_OP_LE, distance, LIGHT_VALUE(e, light, range, 0));
    return gr_ir_op2(e->ir, GR_OP_AND, in_range, gr_ir_op1(e->ir, GR_OP_RCP, divisor));
}

/* `value` where `test` is above zero, and otherwise zero. */
static gr_value where_positive(gr_d3d9_emitter *e, gr_value test, gr_value value) {
    return gr_ir_op2(e->ir, GR_OP_AND, gr_ir_op2(e->ir, GR_OP_LT, e->zero, test), value);
}

static gr_value cone(gr_d3d9_emitter *e, uint32_t light, bool falloff, const gr_value to_light[3]) {
    gr_value axis[3];
    for (uint32_t c = 0; c < 3; c++) axis[c] = LIGHT_VALUE(e, light, toward, c);
    gr_value cosine = gr_d3d9_emit_dot(e, to_light, axis, 3);
    gr_value inside = gr_d3d9_emit_sub(e, cosine, LIGHT_VALUE(e, light, cone_edge, 0));
    gr_value ramp = gr_d3d9_emit_saturate(e, gr_d3d9_emit_mul(e, inside, LIGHT_VALUE(e, light, cone_scale, 0)));
    return falloff ? where_positive(e, ramp, gr_d3d9_emit_power(e, ramp, LIGHT_VALUE(e, light, falloff, 0))) : ramp;
}

/* A surface that faces away from the light has no highlight, even at a power of 0. */
static gr_value highlight(gr_d3d9_emitter *e, const gr_d3d9_surface_point *point, const gr_value to_light[3],
                          gr_value facing) {
    gr_value halfway[3];
    for (int c = 0; c < 3; c++) halfway[c] = gr_d3d9_emit_add(e, to_light[c], point->to_eye[c]);
    gr_value scale = gr_ir_op1(e->ir, GR_OP_RSQRT, gr_d3d9_emit_dot(e, halfway, halfway, 3));
    gr_value cosine = gr_ir_op2(e->ir, GR_OP_MUL_ZERO, gr_d3d9_emit_dot(e, point->normal, halfway, 3), scale);
    gr_value power = gr_d3d9_emit_power(e, cosine, LIGHTING_VALUE(e, material.Power, 0));
    return where_positive(e, gr_ir_op2(e->ir, GR_OP_MIN, facing, cosine), power);
}

typedef struct light_sums {
    gr_value ambient[3], diffuse[3], specular[3];
} light_sums;

static void add_light(gr_d3d9_emitter *e, uint32_t light, uint32_t terms, const gr_d3d9_surface_point *point,
                      light_sums *sums) {
    gr_value to_light[3], strength = e->one;
    if ((terms & TYPE_MASK) == D3DLIGHT_DIRECTIONAL) {
        for (uint32_t c = 0; c < 3; c++) to_light[c] = LIGHT_VALUE(e, light, toward, c);
    } else {
        strength = reach(e, light, point->position, to_light);
    }
    if ((terms & TYPE_MASK) == D3DLIGHT_SPOT)
        strength = gr_d3d9_emit_mul(e, strength, cone(e, light, terms & HAS_FALLOFF, to_light));

    for (uint32_t c = 0; c < 3 && terms & HAS_AMBIENT; c++)
        sums->ambient[c] = gr_d3d9_emit_fma(e, strength, LIGHT_VALUE(e, light, ambient, c), sums->ambient[c]);
    gr_value facing = gr_d3d9_emit_saturate(e, gr_d3d9_emit_dot(e, point->normal, to_light, 3));
    if (terms & HAS_DIFFUSE) {
        gr_value amount = gr_d3d9_emit_mul(e, facing, strength);
        for (uint32_t c = 0; c < 3; c++)
            sums->diffuse[c] = gr_d3d9_emit_fma(e, amount, LIGHT_VALUE(e, light, diffuse, c), sums->diffuse[c]);
    }
    if (terms & HAS_SPECULAR) {
        gr_value amount = gr_d3d9_emit_mul(e, highlight(e, point, to_light, facing), strength);
        for (uint32_t c = 0; c < 3; c++)
            sums->specular[c] = gr_d3d9_emit_fma(e, amount, LIGHT_VALUE(e, light, specular, c), sums->specular[c]);
    }
}

void gr_d3d9_emit_lighting(gr_d3d9_emitter *e, const gr_d3d9_lighting_key *key, const gr_d3d9_surface_point *point,
                           gr_value diffuse[3], gr_value specular[3]) {
    light_sums sums;
    for (uint32_t c = 0; c < 3; c++) {
        sums.ambient[c] = LIGHTING_VALUE(e, ambient, c);
        sums.diffuse[c] = sums.specular[c] = e->zero;
    }
    for (uint32_t light = 0; light < GR_D3D9_LIGHTS; light++)
        if (key->lights[light]) add_light(e, light, key->lights[light], point, &sums);

    for (uint32_t c = 0; c < 3; c++) {
        gr_value sum = gr_d3d9_emit_material(e, key, GR_D3D9_MATERIAL_EMISSIVE, c);
        sum = gr_d3d9_emit_fma(e, sums.ambient[c], gr_d3d9_emit_material(e, key, GR_D3D9_MATERIAL_AMBIENT, c), sum);
        sum = gr_d3d9_emit_fma(e, sums.diffuse[c], gr_d3d9_emit_material(e, key, GR_D3D9_MATERIAL_DIFFUSE, c), sum);
        diffuse[c] = gr_d3d9_emit_saturate(e, sum);
        if (!key->specular) continue;
        gr_value color = gr_d3d9_emit_material(e, key, GR_D3D9_MATERIAL_SPECULAR, c);
        specular[c] = gr_d3d9_emit_saturate(e, gr_d3d9_emit_mul(e, sums.specular[c], color));
    }
}
