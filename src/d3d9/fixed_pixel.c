#include "d3d9/fixed_pixel.h"

#include "base/util.h"
#include "d3d9/effects.h"
#include "d3d9/fetch4.h"

enum { ALPHA = 3, COLOR_CHANNELS = GR_CHANNEL_R | GR_CHANNEL_G | GR_CHANNEL_B };

typedef struct operation {
    uint8_t op;           /* D3DTEXTUREOP; D3DTOP_DISABLE leaves the register as it was */
    uint8_t arguments[3]; /* numbered as in D3DTSS_COLORARG0 to 2; zero if unread */
} operation;

typedef struct stage_key {
    operation color, alpha;
    uint8_t shape; /* gr_d3d9_texture_shape */
    bool projected;
    bool to_temp;
} stage_key;

/* Bytes alone, so there is no padding. It ends after `stage_count` stages. */
typedef struct pixel_key {
    bool color, alpha; /* which to compute */
    bool specular;
    bool centroid;
    gr_d3d9_pixel_fog fog;
    uint8_t stage_count;
    stage_key stages[GR_D3D9_STAGES];
} pixel_key;

/* Values are made on demand, from the last stage back, so that the shader lists only the inputs that matter. */
typedef struct cascade {
    gr_d3d9_emitter *e;
    const pixel_key *key;
    gr_value texels[GR_D3D9_STAGES][4], results[GR_D3D9_STAGES][4]; /* 0: not made yet */
} cascade;

static bool is_bump(uint32_t op) { return op == D3DTOP_BUMPENVMAP || op == D3DTOP_BUMPENVMAPLUMINANCE; }

/* A bit for each argument. */
static uint32_t arguments_read(uint32_t op) {
    switch (op) {
    case D3DTOP_DISABLE:
    case D3DTOP_BUMPENVMAP:
    case D3DTOP_BUMPENVMAPLUMINANCE: return 0;
    case D3DTOP_SELECTARG1:
    case D3DTOP_PREMODULATE: return 2;
    case D3DTOP_SELECTARG2: return 4;
    case D3DTOP_MULTIPLYADD:
    case D3DTOP_LERP: return 7;
    default: return 6;
    }
}

static gr_value stage_value(cascade *s, uint32_t stage, size_t field, uint32_t index) {
    size_t offset = offsetof(gr_d3d9_pixel_values, stages) + stage * sizeof(gr_d3d9_stage_values) + field;
    return gr_d3d9_emit_uniform(s->e, GR_D3D9_BLOCK_VALUES, offset, index);
}

static gr_value vertex_color(cascade *s, uint32_t semantic, uint32_t c) {
    return gr_d3d9_emit_varying(s->e, semantic, c,
                                s->key->centroid ? GR_INTERPOLATE_PERSPECTIVE_CENTROID : GR_INTERPOLATE_PERSPECTIVE);
}

static gr_value coordinate(cascade *s, uint32_t stage, uint32_t c) {
    gr_d3d9_emitter *e = s->e;
    gr_value value = gr_d3d9_emit_varying(e, GR_D3D9_TEXCOORD + stage, c, GR_INTERPOLATE_PERSPECTIVE);
    if (!s->key->stages[stage].projected) return value;
    gr_value divisor = gr_d3d9_emit_varying(e, GR_D3D9_TEXCOORD + stage, 3, GR_INTERPOLATE_PERSPECTIVE);
    return gr_ir_op2(e->ir, GR_OP_MUL_ZERO, value, gr_ir_op1(e->ir, GR_OP_RCP, divisor));
}

/* NOLINTBEGIN(misc-no-recursion): each step goes back a stage, and there are eight. */
static gr_value texel(cascade *s, uint32_t stage, uint32_t c);
static gr_value result(cascade *s, uint32_t stage, uint32_t c);

/* The texel of a bump stage moves the next stage's look-up. */
static void perturb(cascade *s, uint32_t bump_stage, gr_value coord[2]) {
    for (uint32_t i = 0; i < 2; i++) {
        gr_value delta = texel(s, bump_stage, i);
        for (uint32_t j = 0; j < 2; j++) {
            gr_value scale = stage_value(s, bump_stage, offsetof(gr_d3d9_stage_values, bump), 2 * i + j);
            coord[j] = gr_d3d9_emit_fma(s->e, delta, scale, coord[j]);
        }
    }
}

static void apply_luminance(cascade *s, uint32_t bump_stage, gr_value color[3]) {
    gr_value scale = stage_value(s, bump_stage, offsetof(gr_d3d9_stage_values, luminance_scale), 0);
    gr_value offset = stage_value(s, bump_stage, offsetof(gr_d3d9_stage_values, luminance_offset), 0);
    gr_value luminance = gr_d3d9_emit_saturate(s->e, gr_d3d9_emit_fma(s->e, texel(s, bump_stage, 2), scale, offset));
    for (int c = 0; c < 3; c++) color[c] = gr_d3d9_emit_mul(s->e, color[c], luminance);
}

static gr_value texel(cascade *s, uint32_t stage, uint32_t c) {
    uint32_t shape = s->key->stages[stage].shape;
    if (shape == GR_D3D9_NO_TEXTURE) return c == ALPHA ? s->e->one : s->e->zero;
    if (s->texels[stage][c]) return s->texels[stage][c];

    gr_lookup lookup = {.slot = stage};
    for (uint32_t i = 0; i < 2; i++) lookup.coord[i] = coordinate(s, stage, i);
    if (shape == GR_D3D9_TEXTURE_SOLID) lookup.coord[2] = coordinate(s, stage, 2);
    if (shape == GR_D3D9_TEXTURE_SHADOW) lookup.reference = coordinate(s, stage, 2);
    uint32_t previous = stage > 0 ? s->key->stages[stage - 1].color.op : D3DTOP_DISABLE;
    if (is_bump(previous)) perturb(s, stage - 1, lookup.coord);
    if (shape == GR_D3D9_TEXTURE_FETCH4)
        gr_d3d9_emit_fetch4(s->e, &lookup, s->texels[stage]);
    else
        gr_d3d9_emit_lookup(s->e, &lookup, s->texels[stage]);
    if (previous == D3DTOP_BUMPENVMAPLUMINANCE) apply_luminance(s, stage - 1, s->texels[stage]);
    return s->texels[stage][c];
}

/* A dot product of colours also fills alpha, whatever the alpha operation is. */
static const operation *operation_for(const stage_key *stage, uint32_t c) {
    return c == ALPHA && stage->color.op != D3DTOP_DOTPRODUCT3 ? &stage->alpha : &stage->color;
}

/* CURRENT or TEMP, as it is when `stage` begins. */
static gr_value read_register(cascade *s, uint32_t stage, bool temp, uint32_t c) {
    while (stage--) {
        const stage_key *writer = &s->key->stages[stage];
        uint32_t op = operation_for(writer, c)->op;
        if (writer->to_temp == temp && op != D3DTOP_DISABLE && !is_bump(op)) return result(s, stage, c);
    }
    return temp ? s->e->zero : vertex_color(s, GR_D3D9_DIFFUSE, c);
}

static gr_value current(cascade *s, uint32_t stage, uint32_t c) {
    gr_value value = read_register(s, stage, false, c);
    bool premodulated = stage > 0 && operation_for(&s->key->stages[stage - 1], c)->op == D3DTOP_PREMODULATE &&
                        s->key->stages[stage].shape != GR_D3D9_NO_TEXTURE;
    return premodulated ? gr_d3d9_emit_mul(s->e, value, texel(s, stage, c)) : value;
}

static gr_value argument(cascade *s, uint32_t stage, uint32_t which, uint32_t c) {
    if (which & D3DTA_ALPHAREPLICATE) c = ALPHA;
    gr_value value;
    switch (which & D3DTA_SELECTMASK) {
    case D3DTA_DIFFUSE: value = vertex_color(s, GR_D3D9_DIFFUSE, c); break;
    case D3DTA_SPECULAR: value = vertex_color(s, GR_D3D9_SPECULAR, c); break;
    case D3DTA_TEXTURE: value = texel(s, stage, c); break;
    case D3DTA_TFACTOR: value = GR_D3D9_PIXEL_VALUE(s->e, factor, c); break;
    case D3DTA_CONSTANT: value = stage_value(s, stage, offsetof(gr_d3d9_stage_values, constant), c); break;
    case D3DTA_TEMP: value = read_register(s, stage, true, c); break;
    default: value = current(s, stage, c); break;
    }
    return which & D3DTA_COMPLEMENT ? gr_d3d9_emit_sub(s->e, s->e->one, value) : value;
}

/* The one further value that some operations read. */
static gr_value weight(cascade *s, uint32_t stage, const operation *o) {
    switch (o->op) {
    case D3DTOP_BLENDDIFFUSEALPHA: return argument(s, stage, D3DTA_DIFFUSE, ALPHA);
    case D3DTOP_BLENDFACTORALPHA: return argument(s, stage, D3DTA_TFACTOR, ALPHA);
    case D3DTOP_BLENDCURRENTALPHA: return argument(s, stage, D3DTA_CURRENT, ALPHA);
    case D3DTOP_BLENDTEXTUREALPHA: return argument(s, stage, D3DTA_TEXTURE, ALPHA);
    case D3DTOP_BLENDTEXTUREALPHAPM: return argument(s, stage, D3DTA_TEXTURE | D3DTA_COMPLEMENT, ALPHA);
    case D3DTOP_MODULATEALPHA_ADDCOLOR:
    case D3DTOP_MODULATECOLOR_ADDALPHA:
    case D3DTOP_MODULATEINVCOLOR_ADDALPHA: return argument(s, stage, o->arguments[1], ALPHA);
    case D3DTOP_MODULATEINVALPHA_ADDCOLOR: return argument(s, stage, o->arguments[1] ^ D3DTA_COMPLEMENT, ALPHA);
    default: return 0;
    }
}

static gr_value signed_dot(cascade *s, uint32_t stage, const operation *o) {
    gr_d3d9_emitter *e = s->e;
    gr_value two = gr_ir_float(e->ir, 2), minus_one = gr_ir_float(e->ir, -1), vectors[2][3];
    for (uint32_t i = 0; i < 2; i++)
        for (uint32_t c = 0; c < 3; c++)
            vectors[i][c] = gr_d3d9_emit_fma(e, argument(s, stage, o->arguments[i + 1], c), two, minus_one);
    return gr_d3d9_emit_saturate(e, gr_d3d9_emit_dot(e, vectors[0], vectors[1], 3));
}

/* The operations that can take arguments in [0, 1] out of that range. */
static gr_value combine_unclamped(gr_d3d9_emitter *e, uint32_t op, const gr_value a[3], gr_value w) {
    switch (op) {
    case D3DTOP_MODULATE2X:
    case D3DTOP_MODULATE4X: {
        gr_value scale = gr_ir_float(e->ir, op == D3DTOP_MODULATE2X ? 2.0f : 4.0f);
        return gr_d3d9_emit_mul(e, gr_d3d9_emit_mul(e, a[1], a[2]), scale);
    }
    case D3DTOP_ADDSIGNED:
    case D3DTOP_ADDSIGNED2X: {
        gr_value half = gr_ir_float(e->ir, 0.5f), sum = gr_d3d9_emit_sub(e, gr_d3d9_emit_add(e, a[1], a[2]), half);
        return op == D3DTOP_ADDSIGNED ? sum : gr_d3d9_emit_add(e, sum, sum);
    }
    case D3DTOP_ADD: return gr_d3d9_emit_add(e, a[1], a[2]);
    case D3DTOP_SUBTRACT: return gr_d3d9_emit_sub(e, a[1], a[2]);
    case D3DTOP_ADDSMOOTH: return gr_d3d9_emit_fma(e, gr_d3d9_emit_sub(e, e->one, a[1]), a[2], a[1]);
    case D3DTOP_MULTIPLYADD: return gr_d3d9_emit_fma(e, a[1], a[2], a[0]);
    case D3DTOP_MODULATECOLOR_ADDALPHA: return gr_d3d9_emit_fma(e, a[1], a[2], w);
    case D3DTOP_MODULATEINVCOLOR_ADDALPHA: return gr_d3d9_emit_fma(e, gr_d3d9_emit_sub(e, e->one, a[1]), a[2], w);
    default: return gr_d3d9_emit_fma(e, w, a[2], a[1]); /* BLENDTEXTUREALPHAPM, and the two ALPHA_ADDCOLOR */
    }
}

static gr_value combine(gr_d3d9_emitter *e, uint32_t op, const gr_value a[3], gr_value w) {
    switch (op) {
    case D3DTOP_SELECTARG1:
    case D3DTOP_PREMODULATE: return a[1];
    case D3DTOP_SELECTARG2: return a[2];
    case D3DTOP_MODULATE: return gr_d3d9_emit_mul(e, a[1], a[2]);
    case D3DTOP_LERP: return gr_d3d9_emit_lerp(e, a[2], a[1], a[0]);
    case D3DTOP_BLENDDIFFUSEALPHA:
    case D3DTOP_BLENDTEXTUREALPHA:
    case D3DTOP_BLENDFACTORALPHA:
    case D3DTOP_BLENDCURRENTALPHA: return gr_d3d9_emit_lerp(e, a[2], a[1], w);
    default: return gr_d3d9_emit_saturate(e, combine_unclamped(e, op, a, w));
    }
}

static gr_value result(cascade *s, uint32_t stage, uint32_t c) {
    gr_value *made = &s->results[stage][c];
    if (*made) return *made;
    const operation *o = operation_for(&s->key->stages[stage], c);
    if (o->op == D3DTOP_DOTPRODUCT3) return *made = signed_dot(s, stage, o);
    gr_value arguments[3] = {0};
    GR_EACH_BIT(i, arguments_read(o->op)) arguments[i] = argument(s, stage, o->arguments[i], c);
    return *made = combine(s->e, o->op, arguments, weight(s, stage, o));
}
/* NOLINTEND(misc-no-recursion) */

static void emit_pixel(gr_d3d9_emitter *e, const void *bytes) {
    const pixel_key *key = bytes;
    cascade s = {.e = e, .key = key};
    gr_value color[4] = {e->zero, e->zero, e->zero, e->one};
    if (key->color) {
        for (uint32_t c = 0; c < 3; c++) color[c] = read_register(&s, key->stage_count, false, c);
        for (uint32_t c = 0; c < 3 && key->specular; c++)
            color[c] = gr_d3d9_emit_saturate(e, gr_d3d9_emit_add(e, color[c], vertex_color(&s, GR_D3D9_SPECULAR, c)));
        gr_d3d9_emit_pixel_fog(e, key->fog, color);
    }
    if (key->alpha) color[ALPHA] = read_register(&s, key->stage_count, false, ALPHA);
    for (uint32_t c = 0; c < 4; c++) gr_ir_output(e->ir, c, color[c]);
}

/* An operation that is unknown, or has a missing texture for an argument, is disabled. */
static operation choose_operation(uint32_t op, const uint32_t arguments[3], bool textured) {
    const operation disabled = {.op = D3DTOP_DISABLE};
    if (op <= D3DTOP_DISABLE || op > D3DTOP_LERP) return disabled;
    operation chosen = {.op = (uint8_t)op};
    GR_EACH_BIT(i, arguments_read(op)) {
        if (!textured && (arguments[i] & D3DTA_SELECTMASK) == D3DTA_TEXTURE) return disabled;
        chosen.arguments[i] = arguments[i] & (D3DTA_SELECTMASK | D3DTA_COMPLEMENT | D3DTA_ALPHAREPLICATE);
    }
    return chosen;
}

/* False if the cascade ends before this stage. */
static bool choose_stage(stage_key *key, const uint32_t *stage, const gr_d3d9_bound_texture *texture) {
    key->shape = (uint8_t)gr_d3d9_shape_of(texture);
    bool textured = key->shape != GR_D3D9_NO_TEXTURE;
    const uint32_t color[3] = {stage[D3DTSS_COLORARG0], stage[D3DTSS_COLORARG1], stage[D3DTSS_COLORARG2]};
    key->color = choose_operation(stage[D3DTSS_COLOROP], color, textured);
    if (key->color.op == D3DTOP_DISABLE) return false;

    const uint32_t alpha[3] = {stage[D3DTSS_ALPHAARG0], stage[D3DTSS_ALPHAARG1], stage[D3DTSS_ALPHAARG2]};
    key->alpha = choose_operation(is_bump(key->color.op) ? D3DTOP_DISABLE : stage[D3DTSS_ALPHAOP], alpha, textured);
    key->projected = textured && stage[D3DTSS_TEXTURETRANSFORMFLAGS] & D3DTTFF_PROJECTED;
    key->to_temp = stage[D3DTSS_RESULTARG] == D3DTA_TEMP;
    return true;
}

gr_status gr_d3d9_fixed_pixel(gr_d3d9_shader_cache *cache, const gr_d3d9_state *state, uint32_t channels,
                              const gr_d3d9_variant **variant, gr_error *error) {
    static const gr_d3d9_recipe recipe = {GR_STAGE_FRAGMENT, "fixed-function pixel stage", emit_pixel};
    pixel_key key = {
        .color = channels & COLOR_CHANNELS,
        .alpha = channels & GR_CHANNEL_A,
        .specular = state->render[D3DRS_SPECULARENABLE],
        .centroid = state->targets[0].multisample != D3DMULTISAMPLE_NONE,
        .fog = gr_d3d9_choose_pixel_fog(state),
    };
    uint8_t count = 0;
    while (count < GR_D3D9_STAGES && choose_stage(&key.stages[count], state->stages[count], &state->textures[count]))
        count++;
    if (count > 0) key.stages[count - 1].to_temp = false; /* the last stage always writes CURRENT */
    key.stage_count = count;
    size_t size = offsetof(pixel_key, stages) + count * sizeof(stage_key);
    return gr_d3d9_cache_get(cache, &recipe, &key, size, variant, error);
}
