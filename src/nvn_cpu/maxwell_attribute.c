/* A vertex shader's attributes (ALD, AST, AL2P), and what each stage leaves behind when it ends. */
#include "nvn_cpu/maxwell_attribute.h"

#include "base/util.h"

/* Bits of the header. A vertex shader's two maps have one for each word of a[]. */
enum { INPUT_MAP = 160, OUTPUT_MAP = 400, TARGET_MAP = 576, WRITES_SAMPLE_MASK = 608, WRITES_DEPTH = 609 };

enum { NO_SLOT = GR_SLOT_COUNT };

bool gr_sm_require_stage(gr_sm_translator *t, gr_stage stage) {
    if (t->source->stage != stage)
        gr_sm_refuse(t, "only a %s shader may have it", stage == GR_STAGE_VERTEX ? "vertex" : "fragment");
    return t->source->stage == stage;
}

void gr_sm_refuse_attribute(gr_sm_translator *t, uint32_t address) {
    const char *name = address == 0x60 ? " (the primitive's number)" : "";
    if (address == GR_SM_LAYER) name = " (the layer)";
    if (address == GR_SM_VIEWPORT) name = " (the viewport's number)";
    gr_sm_refuse(t, "attribute a[0x%" PRIx32 "]%s is not supported here", address, name);
}

static uint32_t slot_of(uint32_t address, bool output) {
    if (gr_sm_within(address, GR_SM_GENERIC, GR_SLOT_BUILTIN)) return (address - GR_SM_GENERIC) / 4;
    if (!output && address == GR_SM_INSTANCE_ID) return GR_SLOT_INSTANCE_ID;
    if (!output) return address == GR_SM_VERTEX_ID ? GR_SLOT_VERTEX_ID : NO_SLOT;
    if (gr_sm_within(address, GR_SM_POSITION, 4)) return GR_SLOT_POSITION + (address - GR_SM_POSITION) / 4;
    if (gr_sm_within(address, GR_SM_CLIP_DISTANCE, GR_MAX_CLIP_PLANES))
        return GR_SLOT_CLIP_DISTANCE + (address - GR_SM_CLIP_DISTANCE) / 4;
    return address == GR_SM_POINT_SIZE ? GR_SLOT_POINT_SIZE : NO_SLOT;
}

/* An indexed access can reach only what the header lists. */
static bool is_mapped(const gr_sm_translator *t, uint32_t address, bool output) {
    return slot_of(address, output) != NO_SLOT &&
           gr_sm_header_bits(t, (output ? OUTPUT_MAP : INPUT_MAP) + address / 4, 1);
}

static gr_value read_slot(gr_sm_translator *t, uint32_t slot, bool output) {
    return output ? gr_ir_load(t->ir, t->outputs[slot]) : gr_ir_input(t->ir, slot);
}

static void write_slot(gr_sm_translator *t, uint32_t slot, gr_value value, gr_value condition) {
    if (condition) value = gr_sm_select(t, condition, value, read_slot(t, slot, true));
    if (t->guard) value = gr_sm_select(t, t->guard, value, read_slot(t, slot, true));
    gr_ir_store(t->ir, t->outputs[slot], value);
    t->written[slot] = true;
}

static bool is_usable(gr_sm_translator *t) {
    if (gr_sm_has(t, 31)) gr_sm_refuse(t, "only tessellation has the attributes of a patch");
    return gr_sm_require_stage(t, GR_STAGE_VERTEX);
}

static bool is_indexed(const gr_sm_translator *t) { return gr_sm_get_field(t, 8, 8) != GR_SM_ZERO; }
static uint32_t fixed_address(const gr_sm_translator *t, uint32_t word) {
    return 4 * (gr_sm_get_field(t, 22, 8) + word);
}

static gr_value indexed_address(gr_sm_translator *t, uint32_t word) {
    uint32_t offset = (uint32_t)gr_sm_signed(&t->in, 20, 11) + 4 * word;
    return gr_sm_opk(t, GR_OP_AND, gr_sm_opk(t, GR_OP_IADD, gr_sm_a(t), offset), ~3u);
}

static gr_value load_word(gr_sm_translator *t, uint32_t word, bool output) {
    gr_value value = gr_sm_bits(t, 0);
    if (!is_indexed(t)) {
        uint32_t slot = slot_of(fixed_address(t, word), output);
        if (slot == NO_SLOT) gr_sm_refuse_attribute(t, fixed_address(t, word));
        return slot == NO_SLOT ? value : read_slot(t, slot, output);
    }
    gr_value wanted = indexed_address(t, word);
    for (uint32_t address = 0; address <= GR_SM_VERTEX_ID; address += 4) {
        if (!is_mapped(t, address, output)) continue;
        gr_value candidate = read_slot(t, slot_of(address, output), output);
        value = gr_sm_select(t, gr_sm_opk(t, GR_OP_IEQ, wanted, address), candidate, value);
    }
    return value;
}

static void translate_ald(gr_sm_translator *t) {
    gr_value values[4];
    uint32_t count = gr_sm_get_field(t, 47, 2) + 1;
    if (!is_usable(t)) return;
    for (uint32_t i = 0; i < count; i++) values[i] = load_word(t, i, gr_sm_has(t, 32));
    for (uint32_t i = 0; i < count; i++) gr_sm_set(t, gr_sm_get_field(t, 0, 8) + i, values[i]);
}

static void store_word(gr_sm_translator *t, uint32_t word) {
    gr_value value = gr_sm_get(t, gr_sm_get_field(t, 0, 8) + word);
    if (!is_indexed(t)) {
        uint32_t slot = slot_of(fixed_address(t, word), true);
        if (slot == NO_SLOT)
            gr_sm_refuse_attribute(t, fixed_address(t, word));
        else
            write_slot(t, slot, value, 0);
        return;
    }
    gr_value wanted = indexed_address(t, word);
    for (uint32_t address = 0; address <= GR_SM_VERTEX_ID; address += 4)
        if (is_mapped(t, address, true))
            write_slot(t, slot_of(address, true), value, gr_sm_opk(t, GR_OP_IEQ, wanted, address));
}

static void translate_ast(gr_sm_translator *t) {
    if (!is_usable(t)) return;
    for (uint32_t i = 0; i <= gr_sm_get_field(t, 47, 2); i++) store_word(t, i);
}

/* A physical address is the logical one. */
static void translate_al2p(gr_sm_translator *t) {
    if (gr_sm_get_field(t, 44, 3) != GR_SM_TRUE) gr_sm_refuse(t, "its predicate result is not supported");
    gr_sm_set_result(t, gr_sm_opk(t, GR_OP_IADD, gr_sm_a(t), (uint32_t)gr_sm_signed(&t->in, 20, 11)));
}

const gr_sm_rule gr_sm_attribute_rules[] = {
    {GR_SM_ALD, translate_ald, false},
    {GR_SM_AST, translate_ast, false},
    {GR_SM_AL2P, translate_al2p, false},
    {GR_SM_UNKNOWN, NULL, false},
};

/* An output that a vertex happens not to write is (0, 0, 0, 1), like one that none does. */
void gr_sm_begin_attributes(gr_sm_translator *t) {
    if (t->source->stage == GR_STAGE_FRAGMENT && t->source->early_tests) gr_ir_early_tests(t->ir);
    if (t->source->stage == GR_STAGE_FRAGMENT) t->killed = gr_ir_variable(t->ir);
    if (t->source->stage != GR_STAGE_VERTEX) return;
    gr_value one = gr_ir_float(t->ir, 1);
    for (uint32_t slot = 0; slot <= GR_SLOT_POINT_SIZE; slot++) {
        t->outputs[slot] = gr_ir_variable(t->ir);
        if ((slot % 4 == 3 && slot < GR_SLOT_CLIP_DISTANCE) || slot == GR_SLOT_POINT_SIZE)
            gr_ir_store(t->ir, t->outputs[slot], one);
    }
}

static void emit_vertex_outputs(gr_sm_translator *t) {
    for (uint32_t slot = 0; slot <= GR_SLOT_POINT_SIZE; slot++)
        if (t->written[slot]) gr_ir_output(t->ir, slot, read_slot(t, slot, true));
    for (uint32_t i = 0; i < GR_MAX_CLIP_PLANES; i++) {
        if (!t->written[GR_SLOT_CLIP_DISTANCE + i]) continue;
        t->needs->clip_mask |= 1u << i;
        if (!t->written[GR_SM_CLIP_VARYINGS + i])
            gr_ir_output(t->ir, GR_SM_CLIP_VARYINGS + i, read_slot(t, GR_SLOT_CLIP_DISTANCE + i, true));
    }
}

/* From R0 on: four registers for each target that has any channel, then the sample mask, then the depth. */
static void emit_fragment_outputs(gr_sm_translator *t) {
    uint32_t reg = 0;
    for (uint32_t target = 0; target < GR_MAX_TARGETS; target++) {
        uint32_t mask = gr_sm_header_bits(t, TARGET_MAP + 4 * target, 4);
        GR_EACH_BIT(channel, mask) gr_ir_output(t->ir, 4 * target + channel, gr_sm_get(t, reg + channel));
        if (mask) reg += 4;
    }
    if (t->key->multisampled && gr_sm_header_bits(t, WRITES_SAMPLE_MASK, 1))
        gr_ir_output(t->ir, GR_SLOT_SAMPLE_MASK, gr_sm_get(t, reg));
    if (gr_sm_header_bits(t, WRITES_DEPTH, 1)) gr_ir_output(t->ir, GR_SLOT_DEPTH, gr_sm_get(t, reg + 1));
}

void gr_sm_emit_outputs(gr_sm_translator *t) {
    if (t->source->stage == GR_STAGE_VERTEX) emit_vertex_outputs(t);
    if (t->source->stage == GR_STAGE_FRAGMENT) emit_fragment_outputs(t);
}
