/* programs_glsl.c, as a compiler would translate it: scalar, with multiply-adds fused. */
#include "programs.h"

#define VERTEX_WORD(field) ((uint32_t)(offsetof(vertex_uniforms, field) / 4))
#define FRAGMENT_WORD(field) ((uint32_t)(offsetof(fragment_uniforms, field) / 4))

enum { IN_POSITION = 0, IN_NORMAL = 4, IN_UV = 8 };                  /* attribute slots */
enum { VARY_ST = 0, VARY_LIT = 0, VARY_FACING = 4, VARY_WORLD = 8 }; /* varying slots */

typedef struct vec3 {
    gr_value c[3];
} vec3;

static gr_value add(gr_ir *ir, gr_value a, gr_value b) { return gr_ir_op2(ir, GR_OP_ADD, a, b); }
static gr_value mul(gr_ir *ir, gr_value a, gr_value b) { return gr_ir_op2(ir, GR_OP_MUL, a, b); }
static gr_value mad(gr_ir *ir, gr_value a, gr_value b, gr_value c) { return gr_ir_op3(ir, GR_OP_FMA, a, b, c); }
static gr_value uniform(gr_ir *ir, uint32_t word) { return gr_ir_uniform(ir, 0, word); }

static gr_value at_least(gr_ir *ir, gr_value a, float low) { return gr_ir_op2(ir, GR_OP_MAX, a, gr_ir_float(ir, low)); }

static vec3 input3(gr_ir *ir, uint32_t slot) {
    vec3 v;
    for (uint32_t i = 0; i < 3; i++) v.c[i] = gr_ir_input(ir, slot + i);
    return v;
}

static vec3 uniform3(gr_ir *ir, uint32_t word) {
    vec3 v;
    for (uint32_t i = 0; i < 3; i++) v.c[i] = uniform(ir, word + i);
    return v;
}

static gr_value dot(gr_ir *ir, vec3 a, vec3 b) {
    return mad(ir, a.c[2], b.c[2], mad(ir, a.c[1], b.c[1], mul(ir, a.c[0], b.c[0])));
}

static gr_value inverse_length(gr_ir *ir, vec3 v) { return gr_ir_op1(ir, GR_OP_RSQRT, dot(ir, v, v)); }

static vec3 normalize(gr_ir *ir, vec3 v) {
    gr_value scale = inverse_length(ir, v);
    for (int i = 0; i < 3; i++) v.c[i] = mul(ir, v.c[i], scale);
    return v;
}

static gr_value diffuse(gr_ir *ir, vec3 normal, vec3 light) {
    return mad(ir, at_least(ir, dot(ir, normal, light), 0), gr_ir_float(ir, 0.8f), gr_ir_float(ir, 0.2f));
}

/* Writes `rows` outputs: the position times the matrix at `word`. */
static void output_placed(gr_ir *ir, uint32_t slot, uint32_t word, uint32_t rows) {
    vec3 position = input3(ir, IN_POSITION);
    for (uint32_t row = 0; row < rows; row++, word += 4) {
        gr_value sum = uniform(ir, word + 3);
        for (uint32_t i = 0; i < 3; i++) sum = mad(ir, uniform(ir, word + i), position.c[i], sum);
        gr_ir_output(ir, slot + row, sum);
    }
}

static vec3 world_normal(gr_ir *ir) {
    vec3 normal = input3(ir, IN_NORMAL), turned;
    for (uint32_t i = 0; i < 3; i++) turned.c[i] = dot(ir, uniform3(ir, VERTEX_WORD(to_world) + 4 * i), normal);
    return turned;
}

static void sample(gr_ir *ir, uint32_t slot, gr_value s, gr_value t, gr_value texel[4]) {
    gr_ir_lookup(ir, &(gr_lookup){.slot = slot, .coord = {s, t}}, texel);
}

static void textured_vertex(gr_ir *ir) {
    output_placed(ir, GR_SLOT_POSITION, VERTEX_WORD(to_clip), 4);
    for (uint32_t i = 0, word = VERTEX_WORD(uv_transform); i < 2; i++, word++)
        gr_ir_output(ir, VARY_ST + i, mad(ir, gr_ir_input(ir, IN_UV + i), uniform(ir, word), uniform(ir, word + 2)));
}

static void textured_fragment(gr_ir *ir) {
    gr_value texel[4];
    sample(ir, 0, gr_ir_input(ir, VARY_ST), gr_ir_input(ir, VARY_ST + 1), texel);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, mul(ir, texel[i], uniform(ir, FRAGMENT_WORD(color) + i)));
}

static void gouraud_vertex(gr_ir *ir) {
    output_placed(ir, GR_SLOT_POSITION, VERTEX_WORD(to_clip), 4);
    gr_value light = diffuse(ir, normalize(ir, world_normal(ir)), uniform3(ir, VERTEX_WORD(light)));
    for (uint32_t i = 0; i < 3; i++)
        gr_ir_output(ir, VARY_LIT + i, mul(ir, uniform(ir, VERTEX_WORD(color) + i), light));
    gr_ir_output(ir, VARY_LIT + 3, uniform(ir, VERTEX_WORD(color) + 3));
}

static void gouraud_fragment(gr_ir *ir) {
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_input(ir, VARY_LIT + i));
}

static void phong_vertex(gr_ir *ir) {
    textured_vertex(ir);
    vec3 facing = world_normal(ir);
    for (uint32_t i = 0; i < 3; i++) gr_ir_output(ir, VARY_FACING + i, facing.c[i]);
    output_placed(ir, VARY_WORLD, VERTEX_WORD(to_world), 3);
}

static gr_value highlight(gr_ir *ir, vec3 normal, vec3 light) {
    vec3 view = input3(ir, VARY_WORLD), halfway;
    for (uint32_t i = 0; i < 3; i++)
        view.c[i] = gr_ir_op2(ir, GR_OP_SUB, uniform(ir, FRAGMENT_WORD(eye) + i), view.c[i]);
    gr_value scale = inverse_length(ir, view);
    for (int i = 0; i < 3; i++) halfway.c[i] = mad(ir, view.c[i], scale, light.c[i]);
    gr_value cosine = at_least(ir, dot(ir, normal, normalize(ir, halfway)), 0.0001f);
    return gr_ir_op1(ir, GR_OP_EXP2, mul(ir, gr_ir_op1(ir, GR_OP_LOG2, cosine), uniform(ir, FRAGMENT_WORD(eye) + 3)));
}

static void phong_fragment(gr_ir *ir) {
    vec3 normal = normalize(ir, input3(ir, VARY_FACING)), light = uniform3(ir, FRAGMENT_WORD(light));
    gr_value lit = diffuse(ir, normal, light);
    gr_value s = gr_ir_input(ir, VARY_ST), t = gr_ir_input(ir, VARY_ST + 1), three = gr_ir_float(ir, 3);
    gr_value base[4], detail[4];
    sample(ir, 0, s, t, base);
    sample(ir, 1, mul(ir, s, three), mul(ir, t, three), detail);
    gr_value specular = mul(ir, highlight(ir, normal, light), detail[3]);
    for (uint32_t i = 0; i < 3; i++) {
        gr_value albedo = mul(ir, base[i], add(ir, detail[i], gr_ir_float(ir, 0.5f)));
        gr_ir_output(ir, i, mad(ir, mul(ir, albedo, uniform(ir, FRAGMENT_WORD(color) + i)), lit, specular));
    }
    gr_ir_output(ir, 3, uniform(ir, FRAGMENT_WORD(color) + 3));
}

const ir_program ir_programs[PROGRAM_COUNT] = {
    [PROGRAM_TEXTURED] = {textured_vertex, textured_fragment},
    [PROGRAM_GOURAUD] = {gouraud_vertex, gouraud_fragment},
    [PROGRAM_PHONG] = {phong_vertex, phong_fragment},
};
