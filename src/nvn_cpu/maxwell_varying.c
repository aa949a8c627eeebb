/* What only a fragment shader does: IPA, PIXLD and KIL.
 *
 * The hardware interpolates everything linearly on the screen, a perspective input as value / w, and the shader
 * multiplies that by w. Where it plainly does, we give the core's varying, and save two roundings. */
#include "nvn_cpu/maxwell_attribute.h"
#include "nvn_cpu/maxwell_flow.h"

enum { INPUT_MAP = 192 }; /* in the header: two bits for each component */
typedef enum mapping { UNUSED, FLAT, PERSPECTIVE, SCREEN_LINEAR } mapping;
typedef enum ipa_mode { PASS, MULTIPLY, CONSTANT, SHADE_MODEL } ipa_mode;
typedef enum ipa_place { CENTRE, CENTROID, OFFSET } ipa_place;

enum { INVERSE_W = GR_SM_POSITION + 12 };

static mapping mapping_of(const gr_sm_translator *t, uint32_t slot) {
    return (mapping)gr_sm_header_bits(t, INPUT_MAP + 2 * slot, 2);
}

static bool is_free(const gr_sm_translator *t, uint32_t location) {
    return gr_sm_header_bits(t, INPUT_MAP + 8 * location, 8) == 0;
}

/* Whether the multiplier was made by a plain MUFU.RCP of a plain IPA.PASS of 1 / w, at the same place in the pixel. */
static bool multiplies_by_w(gr_sm_translator *t) {
    enum { RCP = 4 };
    uint32_t step = gr_sm_definition(t, t->flow->current, gr_sm_get_field(t, 20, 8));
    const gr_sm_instruction *in = &t->flow->steps[step].in;
    if (in->op != GR_SM_MUFU || gr_sm_field(in, 20, 4) != RCP || gr_sm_field(in, 46, 5)) return false;
    in = &t->flow->steps[gr_sm_definition(t, step, gr_sm_field(in, 8, 8))].in;
    return in->op == GR_SM_IPA && gr_sm_field(in, 28, 11) == INVERSE_W && !gr_sm_bit(in, 51) &&
           gr_sm_field(in, 52, 2) != OFFSET && gr_sm_field(in, 54, 2) == PASS;
}

/* The core samples a varying at one place, so the first instruction that reads it chooses. */
static gr_value varying(gr_sm_translator *t, uint32_t slot, mapping kind) {
    bool centroid = gr_sm_get_field(t, 52, 2) == CENTROID;
    gr_interpolation wanted = centroid ? GR_INTERPOLATE_PERSPECTIVE_CENTROID : GR_INTERPOLATE_PERSPECTIVE;
    if (kind == SCREEN_LINEAR) wanted = centroid ? GR_INTERPOLATE_LINEAR_CENTROID : GR_INTERPOLATE_LINEAR;
    if (kind == FLAT) wanted = GR_INTERPOLATE_FLAT;
    if (!t->interpolation[slot]) t->interpolation[slot] = (uint8_t)(1 + wanted);
    return gr_ir_varying(t->ir, slot, (gr_interpolation)(t->interpolation[slot] - 1));
}

static gr_value position(gr_sm_translator *t, uint32_t axis) { return gr_ir_input(t->ir, GR_SLOT_POSITION + axis); }

/* It takes the last location that the shader has no other use for. */
static gr_value point_coordinate(gr_sm_translator *t, uint32_t axis) {
    for (uint32_t location = GR_SM_CLIP_VARYINGS / 4; location--;) {
        if (!is_free(t, location)) continue;
        t->needs->sprite_mask = 1u << location;
        return varying(t, 4 * location + axis, SCREEN_LINEAR);
    }
    gr_sm_refuse(t, "point coordinates need a location below %d that is not in use", GR_SM_CLIP_VARYINGS / 4);
    return 0;
}

/* The attribute at a fixed address, and how it varies. */
static gr_value read_attribute(gr_sm_translator *t, uint32_t address, mapping *kind) {
    uint32_t clip_slot = GR_SM_CLIP_VARYINGS + (address - GR_SM_CLIP_DISTANCE) / 4;
    *kind = SCREEN_LINEAR;
    if (gr_sm_within(address, GR_SM_POSITION, 4)) return position(t, (address - GR_SM_POSITION) / 4);
    if (gr_sm_within(address, GR_SM_POINT_COORD, 2)) return point_coordinate(t, (address - GR_SM_POINT_COORD) / 4);
    *kind = gr_sm_get_field(t, 54, 2) == CONSTANT ? FLAT : PERSPECTIVE;
    if (gr_sm_within(address, GR_SM_CLIP_DISTANCE, GR_MAX_CLIP_PLANES) && is_free(t, clip_slot / 4))
        return varying(t, clip_slot, *kind);
    if (gr_sm_within(address, GR_SM_GENERIC, GR_SLOT_BUILTIN)) {
        uint32_t slot = (address - GR_SM_GENERIC) / 4;
        if (mapping_of(t, slot) != UNUSED) *kind = mapping_of(t, slot);
        return varying(t, slot, *kind);
    }
    *kind = FLAT;
    if (address == GR_SM_FRONT_FACING) return gr_ir_input(t->ir, GR_SLOT_FRONT_FACING);
    if (address != GR_SM_LAYER && address != GR_SM_VIEWPORT) gr_sm_refuse_attribute(t, address);
    return gr_sm_bits(t, 0);
}

/* The register at bit 39 has x and y in the low 12 bits of its halves, in 1/4096 pixel. */
static gr_value move_by_offset(gr_sm_translator *t, gr_value value) {
    gr_value both = gr_sm_get(t, gr_sm_get_field(t, 39, 8)), moved = value;
    for (uint32_t axis = 0; axis < 2; axis++) {
        gr_value steps = gr_sm_opk(t, GR_OP_SAR, gr_sm_opk(t, GR_OP_SHL, both, axis ? 4 : 20), 20);
        gr_value pixels = gr_sm_opk(t, GR_OP_MUL, gr_sm_op1(t, GR_OP_I2F, steps), gr_float_bits(0x1p-12f));
        moved = gr_ir_op3(t->ir, GR_OP_FMA, gr_sm_op1(t, axis ? GR_OP_DDY : GR_OP_DDX, value), pixels, moved);
    }
    return moved;
}

static gr_value interpolate(gr_sm_translator *t, uint32_t address, bool by_w) {
    ipa_mode mode = (ipa_mode)gr_sm_get_field(t, 54, 2);
    bool offset = gr_sm_get_field(t, 52, 2) == OFFSET;
    mapping kind;
    gr_value value = read_attribute(t, address, &kind);
    if (mode == CONSTANT || (kind == PERSPECTIVE && by_w && !offset)) return value;
    if (kind == PERSPECTIVE) value = gr_sm_op2(t, GR_OP_MUL, value, position(t, 3));
    if (kind != FLAT && offset) value = move_by_offset(t, value);
    if (mode == PASS || (mode == SHADE_MODEL && kind == FLAT)) return value;
    return gr_sm_op2(t, GR_OP_MUL, value, gr_sm_get(t, gr_sm_get_field(t, 20, 8)));
}

/* An index can reach the varyings that the header lists; anything else is 0. */
static gr_value interpolate_indexed(gr_sm_translator *t, bool by_w) {
    gr_value wanted = gr_sm_opk(t, GR_OP_AND, gr_sm_opk(t, GR_OP_IADD, gr_sm_a(t), gr_sm_get_field(t, 28, 10)), ~3u);
    gr_value value = gr_sm_bits(t, 0);
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++) {
        if (mapping_of(t, slot) == UNUSED) continue;
        gr_value candidate = interpolate(t, GR_SM_GENERIC + 4 * slot, by_w);
        value = gr_sm_select(t, gr_sm_opk(t, GR_OP_IEQ, wanted, GR_SM_GENERIC + 4 * slot), candidate, value);
    }
    return value;
}

static void translate_ipa(gr_sm_translator *t) {
    if (!gr_sm_require_stage(t, GR_STAGE_FRAGMENT)) return;
    if (gr_sm_get_field(t, 52, 2) > OFFSET) gr_sm_refuse(t, "sample mode 3 is not defined");
    ipa_mode mode = (ipa_mode)gr_sm_get_field(t, 54, 2);
    bool by_w = (mode == MULTIPLY || mode == SHADE_MODEL) && multiplies_by_w(t);
    gr_value value =
        gr_sm_has(t, 38) ? interpolate_indexed(t, by_w) : interpolate(t, 4 * gr_sm_get_field(t, 30, 8), by_w);
    gr_sm_set_result(t, gr_sm_has(t, 51) ? gr_sm_op1(t, GR_OP_SATURATE, value) : value);
}

/* The one sample is number 0, and lies at the centre. */
static void translate_pixld(gr_sm_translator *t) {
    enum { COUNT, COVERAGE, COVERED, SAMPLE_OFFSET, CENTROID_OFFSET, INDEX };
    if (!gr_sm_require_stage(t, GR_STAGE_FRAGMENT)) return;
    uint32_t mode = gr_sm_get_field(t, 31, 3);
    if (mode > INDEX) gr_sm_refuse(t, "mode %" PRIu32 " is not defined", mode);
    if (t->key->multisampled) gr_sm_refuse(t, "a shader cannot see the samples of a multisampled target");
    gr_value covered = gr_sm_op1(t, GR_OP_NOT, gr_ir_input(t->ir, GR_SLOT_HELPER)), no = gr_sm_bits(t, 0);
    gr_value sample = gr_sm_opk(t, GR_OP_IADD, gr_sm_a(t), (uint32_t)gr_sm_signed(&t->in, 20, 8));
    if (mode == COVERED) covered = gr_sm_op2(t, GR_OP_AND, covered, gr_sm_opk(t, GR_OP_IEQ, sample, 0));
    gr_sm_set_result(t, mode == COVERAGE ? gr_sm_opk(t, GR_OP_AND, covered, 1) : gr_sm_bits(t, mode == COUNT));
    gr_sm_set_predicate(t, gr_sm_get_field(t, 45, 3), mode == COVERED ? covered : no);
}

static void translate_kil(gr_sm_translator *t) {
    if (!gr_sm_require_stage(t, GR_STAGE_FRAGMENT)) return;
    gr_value dies = gr_sm_test_flags(t, gr_sm_get_field(t, 0, 5));
    if (t->guard) dies = gr_sm_op2(t, GR_OP_AND, dies, t->guard);
    gr_ir_discard_if(t->ir, dies);
    gr_ir_store(t->ir, t->killed, gr_sm_op2(t, GR_OP_OR, gr_ir_load(t->ir, t->killed), dies));
}

const gr_sm_rule gr_sm_varying_rules[] = {
    {GR_SM_IPA, translate_ipa, false},
    {GR_SM_PIXLD, translate_pixld, false},
    {GR_SM_KIL, translate_kil, false},
    {GR_SM_UNKNOWN, NULL, false},
};
