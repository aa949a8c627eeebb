/* The system registers, which S2R and CS2R read. Clocks and counters stand still, so that every run is the same. */
#include "base/util.h"
#include "nvn_cpu/maxwell_translate.h"

enum {
    LANE_ID = 0x00,
    VIRTUAL_ID = 0x03,
    THREAD_KILL = 0x13,
    THREAD_ID = 0x20, /* all three axes, and then each alone */
    GROUP_ID_X = 0x25,
    GROUP_THREADS = 0x28,
    SHARED_SIZE = 0x32,
    EQ_MASK = 0x38,
    LT_MASK,
    LE_MASK,
    GT_MASK,
    GE_MASK,
};

enum { ONE = 0x3f800000 };

static const struct {
    uint8_t first, last;
    uint32_t value;
} constants[] = {
    {0x01, 0x01, 0},            /* clock */
    {0x02, 0x02, 32 | 64 << 8}, /* lanes in a warp, and warps in a multiprocessor */
    {0x04, 0x0b, 0},            /* performance counters */
    {0x0f, 0x11, 0},            /* ordering ticket, primitive type, invocation */
    {0x12, 0x12, ONE},          /* the direction of y */
    {0x18, 0x1d, 0},            /* machine, affinity, invocation info */
    {0x1e, 0x1f, ONE},          /* factors of w */
    {0x40, 0x42, 0},            /* error status */
    {0x48, 0x53, 0},            /* the counters' high words, clock and timer */
};

static gr_value compute_input(gr_sm_translator *t, uint32_t slot) {
    return t->source->stage == GR_STAGE_COMPUTE ? gr_ir_input(t->ir, slot) : gr_sm_bits(t, 0);
}

/* x + y * y_step + z * z_step of the place in the group. */
static gr_value joined_id(gr_sm_translator *t, uint32_t y_step, uint32_t z_step) {
    gr_value y = gr_sm_opk(t, GR_OP_IMUL, compute_input(t, GR_SLOT_LOCAL_ID + 1), y_step);
    gr_value z = gr_sm_opk(t, GR_OP_IMUL, compute_input(t, GR_SLOT_LOCAL_ID + 2), z_step);
    gr_value x = compute_input(t, GR_SLOT_LOCAL_ID);
    return gr_sm_op2(t, GR_OP_IADD, x, gr_sm_op2(t, GR_OP_IADD, y, z));
}

static gr_value lane_id(gr_sm_translator *t) { return gr_ir_input(t->ir, GR_SLOT_LANE); }

static gr_value shifted_by_lane(gr_sm_translator *t, uint32_t bits) {
    gr_value lane = lane_id(t);
    return gr_sm_op2(t, GR_OP_SHL, gr_sm_bits(t, bits), lane);
}

/* The lane, and from bit 8 the warp. */
static gr_value virtual_id(gr_sm_translator *t) {
    const uint32_t *size = t->source->group_size;
    gr_value warp = gr_sm_opk(t, GR_OP_SHR, joined_id(t, size[0], size[0] * size[1]), 5), lane = lane_id(t);
    return gr_sm_op2(t, GR_OP_OR, gr_sm_opk(t, GR_OP_SHL, warp, 8), lane);
}

static gr_value is_helper(gr_sm_translator *t) {
    if (t->source->stage != GR_STAGE_FRAGMENT) return gr_sm_bits(t, 0);
    gr_value killed = gr_ir_load(t->ir, t->killed);
    return gr_sm_op2(t, GR_OP_OR, gr_ir_input(t->ir, GR_SLOT_HELPER), killed);
}

static gr_value system_register(gr_sm_translator *t, uint32_t number) {
    const uint32_t *size = t->source->group_size;
    for (size_t i = 0; i < GR_COUNT_OF(constants); i++)
        if (number >= constants[i].first && number <= constants[i].last) return gr_sm_bits(t, constants[i].value);
    if (number > THREAD_ID && number <= THREAD_ID + 3)
        return compute_input(t, GR_SLOT_LOCAL_ID + number - THREAD_ID - 1);
    if (number >= GROUP_ID_X && number < GROUP_ID_X + 3)
        return compute_input(t, GR_SLOT_GROUP_ID + number - GROUP_ID_X);
    switch (number) {
    case LANE_ID: return lane_id(t);
    case VIRTUAL_ID: return virtual_id(t);
    case THREAD_KILL: return is_helper(t);
    case THREAD_ID: return joined_id(t, 1u << 16, 1u << 26);
    case GROUP_THREADS: return gr_sm_bits(t, size[0] * size[1] * size[2]);
    case SHARED_SIZE: return gr_sm_bits(t, t->source->shared_bytes);
    case EQ_MASK: return shifted_by_lane(t, 1);
    case LT_MASK: return gr_sm_op1(t, GR_OP_NOT, shifted_by_lane(t, ~0u));
    case LE_MASK: return gr_sm_op1(t, GR_OP_NOT, shifted_by_lane(t, ~1u));
    case GT_MASK: return shifted_by_lane(t, ~1u);
    case GE_MASK: return shifted_by_lane(t, ~0u);
    default: gr_sm_refuse(t, "system register 0x%02" PRIx32 " is not supported", number); return 0;
    }
}

static void translate_s2r(gr_sm_translator *t) { gr_sm_set_result(t, system_register(t, gr_sm_get_field(t, 20, 8))); }

const gr_sm_rule gr_sm_system_rules[] = {
    {GR_SM_S2R, translate_s2r, false},
    {GR_SM_CS2R, translate_s2r, false},
    {GR_SM_UNKNOWN, NULL, false},
};
