/* Image instructions. The .P forms convert by the image's format, and the .D forms move its bytes. */
#include "nvn_cpu/maxwell_atomic.h"
#include "nvn_cpu/maxwell_handle.h"

#include <stddef.h>

enum { IMMEDIATE_HANDLE = 51, RAW = 52 }; /* bits */

typedef struct operands {
    gr_value coord[3], data[4];
    uint32_t bytes; /* of a raw element; 0: formatted */
    uint32_t mask;  /* of the channels that are stored */
    gr_sm_atomic atomic;
    bool is_buffer;
    gr_sm_access *access;
} operands;

/* What happens at a place outside the image: .IGN reads zero and writes nothing. */
enum { IGNORE, CLAMP, TRAP };

static gr_value extent(gr_sm_translator *t, uint32_t slot, const operands *o, uint32_t axis) {
    size_t start = offsetof(gr_maxwell_table, image_extents) + slot * sizeof(gr_maxwell_extent);
    if (axis || !o->bytes) return gr_sm_table(t, start + 4 * (size_t)axis, 0);
    gr_value row_bytes = gr_sm_table(t, start + offsetof(gr_maxwell_extent, row_bytes), 0);
    return gr_sm_opk(t, GR_OP_SHR, row_bytes, (uint32_t)__builtin_ctz(o->bytes));
}

static void access_within(gr_sm_translator *t, uint32_t slot, const void *data, gr_value result[4]) {
    operands o = *(const operands *)data;
    uint32_t mode = gr_sm_get_field(t, 49, 2);
    for (uint32_t axis = 0; axis < 3 && mode != IGNORE; axis++) {
        if (!o.coord[axis]) continue;
        gr_value size = extent(t, slot, &o, axis);
        if (mode == TRAP) {
            gr_ir_fault_if(t->ir, gr_sm_op2(t, GR_OP_ULE, size, o.coord[axis]));
        } else {
            gr_value below = gr_sm_op2(t, GR_OP_IMIN, o.coord[axis], gr_sm_opk(t, GR_OP_ISUB, size, 1));
            o.coord[axis] = gr_sm_opk(t, GR_OP_IMAX, below, 0);
        }
    }
    if (o.is_buffer) gr_sm_fold_buffer(t, o.coord);
    o.access(t, slot, &o, result);
}

/* Reads the coordinates, and emits the access. x counts bytes if `unit` is above 1. */
static void perform(gr_sm_translator *t, gr_sm_access *access, operands *o, uint32_t unit, bool immediate,
                    gr_value result[4]) {
    enum { BUFFER = 1, COUNT = 6 };
    static const gr_maxwell_shape shapes[COUNT] = {GR_MAXWELL_1D, GR_MAXWELL_1D,       GR_MAXWELL_1D_ARRAY,
                                                   GR_MAXWELL_2D, GR_MAXWELL_2D_ARRAY, GR_MAXWELL_3D};
    uint32_t dimension = gr_sm_get_field(t, 33, 3), reg = gr_sm_get_field(t, 8, 8);
    if (dimension >= COUNT) gr_sm_refuse(t, "dimension %u does not exist", (unsigned)dimension);
    if (gr_sm_get_field(t, 49, 2) > TRAP) gr_sm_refuse(t, "clamp mode 3 does not exist");
    gr_maxwell_shape shape = shapes[dimension % COUNT];
    o->coord[0] = gr_sm_get(t, reg++);
    for (; unit > 1; unit /= 2) o->coord[0] = gr_sm_opk(t, GR_OP_SAR, o->coord[0], 1);
    o->is_buffer = dimension == BUFFER;
    o->access = access;
    if (shape >= GR_MAXWELL_2D) o->coord[1] = gr_sm_get(t, reg++);
    if (shape == GR_MAXWELL_3D) o->coord[2] = gr_sm_get(t, reg);
    if (shape == GR_MAXWELL_1D_ARRAY || shape == GR_MAXWELL_2D_ARRAY)
        o->coord[2] = gr_sm_opk(t, GR_OP_AND, gr_sm_get(t, reg), 0xffff);
    gr_sm_handle handle = {.is_image = true,
                           .bindless = !immediate,
                           .number = immediate ? gr_sm_get_field(t, 36, 13) : gr_sm_get_field(t, 39, 8),
                           .use = {.shape = shape, .written = t->in.op != GR_SM_SULD}};
    gr_sm_with_handle(t, &handle, access_within, o, result);
}

static void load(gr_sm_translator *t, uint32_t slot, const void *data, gr_value result[4]) {
    const operands *o = data;
    if (o->bytes)
        gr_ir_image_load_raw(t->ir, slot, o->coord, o->bytes, result);
    else
        gr_ir_image_load(t->ir, slot, o->coord, result);
}

static void store(gr_sm_translator *t, uint32_t slot, const void *data, gr_value result[4]) {
    const operands *o = data;
    if (o->bytes) {
        gr_ir_image_store_raw(t->ir, slot, o->coord, o->bytes, o->data);
        return;
    }
    if (o->mask != 15) gr_ir_image_load(t->ir, slot, o->coord, result);
    for (uint32_t i = 0; i < 4; i++)
        if (o->data[i]) result[i] = o->data[i];
    gr_ir_image_store(t->ir, slot, o->coord, result);
}

static void update(gr_sm_translator *t, uint32_t slot, const void *data, gr_value result[4]) {
    const operands *o = data;
    gr_sm_cell cell = {.slot = slot, .coord = {o->coord[0], o->coord[1], o->coord[2]}};
    gr_sm_apply_atomic(t, &cell, &o->atomic, result);
}

static operands load_or_store(const gr_sm_translator *t) {
    if (!gr_sm_has(t, RAW)) return (operands){.mask = gr_sm_get_field(t, 20, 4)};
    uint32_t bytes = gr_sm_size_bytes(gr_sm_get_field(t, 20, 3));
    return (operands){.bytes = bytes, .mask = (1u << (bytes + 3) / 4) - 1};
}

static void suld(gr_sm_translator *t) {
    operands o = load_or_store(t);
    gr_value result[4];
    perform(t, load, &o, gr_sm_has(t, 23) ? o.bytes : 1, gr_sm_has(t, IMMEDIATE_HANDLE), result);
    if (o.bytes && o.bytes < 4 && gr_sm_has(t, 20)) {
        uint32_t spare = 32 - 8 * o.bytes;
        result[0] = gr_sm_opk(t, GR_OP_SAR, gr_sm_opk(t, GR_OP_SHL, result[0], spare), spare);
    }
    gr_sm_set_masked(t, o.mask, result);
    /* It reports a sparse page, and its number is inverted. */
    gr_sm_set_predicate(t, gr_sm_get_field(t, 30, 3) ^ GR_SM_TRUE, gr_sm_bits(t, 0));
}

static void sust(gr_sm_translator *t) {
    operands o = load_or_store(t);
    gr_value unused[4];
    uint32_t reg = gr_sm_get_field(t, 0, 8);
    for (uint32_t i = 0; i < 4; i++)
        if (o.mask >> i & 1) o.data[i] = gr_sm_get(t, reg++);
    perform(t, store, &o, gr_sm_has(t, 23) ? o.bytes : 1, gr_sm_has(t, IMMEDIATE_HANDLE), unused);
}

/* A formatted atomic takes its type from the image, which a translation does not know. SD32 counts as unsigned. */
static gr_sm_atomic read_atomic(gr_sm_translator *t, uint32_t op, bool raw, uint32_t type, uint32_t reg) {
    enum { SD32 = 6 };
    if ((!raw || type == SD32) && (op == GR_SM_ATOMIC_MIN || op == GR_SM_ATOMIC_MAX))
        gr_sm_refuse(t, "a minimum or maximum whose sign depends on the image's format is not supported");
    gr_sm_atomic atomic = gr_sm_atomic_operands(t, op, raw && type != SD32 ? type : GR_SM_ATOMIC_U32, reg);
    if (gr_sm_atomic_words(atomic.type) > 1) gr_sm_refuse(t, "64-bit atomics on images are not supported");
    return atomic;
}

/* With bit 54 clear it is raw, and has both an immediate handle and a type. With it set, the two share their bits. */
static void suatom(gr_sm_translator *t) {
    bool both = !gr_sm_has(t, 54), raw = both || gr_sm_has(t, RAW), immediate = both || gr_sm_has(t, IMMEDIATE_HANDLE);
    uint32_t op = t->in.op == GR_SM_SUATOM_CAS ? GR_SM_ATOMIC_CAS : gr_sm_get_field(t, 29, 4);
    uint32_t type = both ? gr_sm_get_field(t, 51, 3) : immediate ? GR_SM_ATOMIC_U32 : gr_sm_get_field(t, 36, 3);
    operands o = {.atomic = read_atomic(t, op, raw, type, gr_sm_get_field(t, 20, 8))};
    gr_value result[4];
    perform(t, update, &o, raw && gr_sm_has(t, 28) ? 4 : 1, immediate, result);
    gr_sm_set_result(t, result[0]);
}

static void sured(gr_sm_translator *t) {
    bool raw = gr_sm_has(t, RAW);
    uint32_t op = gr_sm_get_field(t, 24, 3), type = gr_sm_get_field(t, 20, 3);
    operands o = {.atomic = read_atomic(t, op, raw, type, gr_sm_get_field(t, 0, 8))};
    gr_value unused[4];
    perform(t, update, &o, raw && gr_sm_has(t, 23) ? 4 : 1, gr_sm_has(t, IMMEDIATE_HANDLE), unused);
}

const gr_sm_rule gr_sm_surface_rules[] = {
    {GR_SM_SULD, suld, true},         {GR_SM_SUST, sust, true},   {GR_SM_SUATOM, suatom, true},
    {GR_SM_SUATOM_CAS, suatom, true}, {GR_SM_SURED, sured, true}, {GR_SM_UNKNOWN, NULL, false},
};
