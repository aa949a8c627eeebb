/* Texture instructions. Each decodes its modifiers into a `request`; all then take their operands in one order: layer,
 * coordinates, handle, level, offsets, and the reference or sample. Only TXD differs. */
#include "base/util.h"
#include "nvn_cpu/maxwell_attribute.h"
#include "nvn_cpu/maxwell_handle.h"

#include <stddef.h>

typedef enum level_mode { AUTOMATIC, ZERO, BIAS, EXPLICIT } level_mode;

typedef struct request {
    gr_lookup_kind kind;
    gr_maxwell_shape shape;
    level_mode level;
    bool bindless, shadow, multisample, clamped;
    uint32_t offset_words; /* 2: an offset for each texel of a gather */
    uint32_t component;
} request;

typedef struct operands {
    request request;
    gr_lookup lookup;
    gr_value offsets[2];
} operands;

/* The first `split` operands are in the registers from bit 8's on, and the others in those from bit 20's on. */
typedef struct reader {
    gr_sm_translator *t;
    uint32_t split, taken;
} reader;

static uint32_t next_register(reader *r) {
    uint32_t n = r->taken++;
    return n < r->split ? gr_sm_get_field(r->t, 8, 8) + n : gr_sm_get_field(r->t, 20, 8) + n - r->split;
}

static gr_value next(reader *r) { return gr_sm_get(r->t, next_register(r)); }

static bool is_array(gr_maxwell_shape shape) {
    return shape == GR_MAXWELL_1D_ARRAY || shape == GR_MAXWELL_2D_ARRAY || shape == GR_MAXWELL_CUBE_ARRAY;
}

static uint32_t axes(gr_maxwell_shape shape) {
    return shape <= GR_MAXWELL_1D_ARRAY ? 1 : shape <= GR_MAXWELL_2D_ARRAY ? 2 : 3;
}

static gr_value signed_bits(gr_sm_translator *t, gr_value word, uint32_t first, uint32_t count) {
    return gr_sm_opk(t, GR_OP_SAR, gr_sm_opk(t, GR_OP_SHL, word, 32 - first - count), 32 - count);
}

/* Accesses to one slot */

static void scale_rectangle(gr_sm_translator *t, gr_lookup *lookup) {
    for (uint32_t i = 0; i < 2; i++) {
        size_t at = offsetof(gr_maxwell_table, texture_scales) + sizeof(float) * (2 * lookup->slot + i);
        gr_value scale = gr_sm_table(t, at, 0), *values[] = {&lookup->coord[i], &lookup->ddx[i], &lookup->ddy[i]};
        for (size_t j = 0; j < GR_COUNT_OF(values); j++)
            if (*values[j]) *values[j] = gr_sm_op2(t, GR_OP_MUL, *values[j], scale);
    }
}

static void fetch(gr_sm_translator *t, const operands *o, gr_lookup *lookup, gr_value result[4]) {
    gr_value size[4] = {0};
    gr_lookup query = {.kind = GR_LOOKUP_SIZE, .slot = lookup->slot, .lod = o->request.multisample ? 0 : lookup->lod};
    if (o->request.clamped) gr_ir_lookup(t->ir, &query, size);
    for (uint32_t i = 0; i < axes(o->request.shape); i++) {
        gr_value *x = &lookup->coord[i];
        if (o->offsets[0]) *x = gr_sm_op2(t, GR_OP_IADD, *x, signed_bits(t, o->offsets[0], 4 * i, 4));
        if (o->request.clamped)
            *x = gr_sm_opk(t, GR_OP_IMAX, gr_sm_op2(t, GR_OP_IMIN, *x, gr_sm_opk(t, GR_OP_ISUB, size[i], 1)), 0);
    }
    if (o->request.shape == GR_MAXWELL_1D) gr_sm_fold_buffer(t, lookup->coord);
    gr_ir_lookup(t->ir, lookup, result);
}

/* An offset has a byte for each axis. With four, each names the first texel of a footprint of its own. */
static void gather(gr_sm_translator *t, const operands *o, gr_lookup *lookup, gr_value result[4]) {
    bool each = o->request.offset_words == 2;
    for (uint32_t texel = 0; texel < (each ? 4u : 1u); texel++) {
        gr_value footprint[4] = {0};
        for (uint32_t i = 0; i < 2 && o->offsets[0]; i++)
            lookup->offset[i] = signed_bits(t, o->offsets[texel / 2], 16 * (texel % 2) + 8 * i, 6);
        gr_ir_lookup(t->ir, lookup, each ? footprint : result);
        if (each) result[texel] = footprint[3];
    }
}

/* TMML gives the unclamped level of detail and then the clamped one, each with 8 fraction bits. */
static void query_level(gr_sm_translator *t, const gr_lookup *lookup, gr_value result[4]) {
    gr_value levels[4] = {0};
    gr_ir_lookup(t->ir, lookup, levels);
    for (uint32_t i = 0; i < 2; i++)
        result[i] = gr_sm_op1(t, GR_OP_F2I, gr_sm_op2(t, GR_OP_MUL, levels[1 - i], gr_ir_float(t->ir, 256)));
}

static void look_up(gr_sm_translator *t, uint32_t slot, const void *data, gr_value result[4]) {
    const operands *o = data;
    gr_lookup lookup = o->lookup;
    lookup.slot = slot;
    if (lookup.kind != GR_LOOKUP_FETCH && t->key->rectangle_mask >> slot & 1) scale_rectangle(t, &lookup);
    switch (lookup.kind) {
    case GR_LOOKUP_FETCH: fetch(t, o, &lookup, result); break;
    case GR_LOOKUP_GATHER: gather(t, o, &lookup, result); break;
    case GR_LOOKUP_QUERY_LOD: query_level(t, &lookup, result); break;
    default:
        for (uint32_t i = 0; i < axes(o->request.shape) && o->offsets[0]; i++)
            lookup.offset[i] = signed_bits(t, o->offsets[0], 4 * i, 4);
        gr_ir_lookup(t->ir, &lookup, result);
    }
}

/* Operands */

/* A layer is an integer of 16 bits. One dimension is the middle of a single row. */
static void read_place(reader *r, operands *o, bool layer_first) {
    gr_sm_translator *t = r->t;
    gr_maxwell_shape shape = o->request.shape;
    bool whole = o->request.kind == GR_LOOKUP_FETCH;
    gr_value layer = is_array(shape) && layer_first ? next(r) : 0;
    for (uint32_t i = 0; i < axes(shape); i++) o->lookup.coord[i] = next(r);
    if (axes(shape) == 1) o->lookup.coord[1] = gr_ir_float(t->ir, whole ? 0 : 0.5f);
    if (!is_array(shape)) return;
    layer = gr_sm_opk(t, GR_OP_AND, layer_first ? layer : next(r), 0xffff);
    o->lookup.coord[axes(shape) == 3 ? 3 : 2] = whole ? layer : gr_sm_op1(t, GR_OP_U2F, layer);
}

static void emit(gr_sm_translator *t, operands *o, uint32_t handle_register, gr_value result[4]) {
    const request *q = &o->request;
    gr_sm_handle handle = {.bindless = q->bindless,
                           .number = q->bindless ? handle_register : gr_sm_get_field(t, 36, 13),
                           .use = {.shape = q->shape, .filtered = q->kind != GR_LOOKUP_FETCH, .shadow = q->shadow}};
    bool fixed_level = q->kind == GR_LOOKUP_SAMPLE && (q->level == ZERO || q->level == EXPLICIT);
    o->lookup.kind = fixed_level ? GR_LOOKUP_LOD : q->kind;
    o->lookup.component = q->shadow ? 0 : q->component;
    gr_sm_with_handle(t, &handle, look_up, o, result);
}

static void perform(gr_sm_translator *t, const request *q, uint32_t split, gr_value result[4]) {
    reader r = {t, split, 0};
    operands o = {.request = *q};
    read_place(&r, &o, true);
    uint32_t handle_register = q->bindless ? next_register(&r) : 0;
    if (q->level >= BIAS) o.lookup.lod = next(&r);
    for (uint32_t i = 0; i < q->offset_words; i++) o.offsets[i] = next(&r);
    if (q->shadow) o.lookup.reference = next(&r);
    if (q->multisample) o.lookup.lod = next(&r);
    emit(t, &o, handle_register, result);
}

/* The long forms */

static gr_maxwell_shape long_shape(gr_sm_translator *t) {
    static const gr_maxwell_shape shapes[] = {GR_MAXWELL_1D,       GR_MAXWELL_1D_ARRAY,  GR_MAXWELL_2D,
                                              GR_MAXWELL_2D_ARRAY, GR_MAXWELL_3D,        GR_MAXWELL_ANY,
                                              GR_MAXWELL_CUBE,     GR_MAXWELL_CUBE_ARRAY};
    gr_maxwell_shape shape = shapes[gr_sm_get_field(t, 28, 3)];
    if (shape == GR_MAXWELL_ANY) gr_sm_refuse(t, "there are no arrays of 3D textures");
    return shape;
}

static void refuse_level_clamp(gr_sm_translator *t, uint32_t bit) {
    if (gr_sm_has(t, bit)) gr_sm_refuse(t, "a clamp on the level of detail (.LC) is not supported");
}

/* The predicate says that a texel lay in a sparse page without memory, which none does. */
static void set_long(gr_sm_translator *t, const gr_value result[4], bool has_predicate) {
    gr_sm_set_masked(t, gr_sm_get_field(t, 31, 4), result);
    if (has_predicate) gr_sm_set_predicate(t, gr_sm_get_field(t, 51, 3), gr_sm_bits(t, 0));
}

static void perform_long(gr_sm_translator *t, request *q) {
    gr_value result[4];
    q->shape = long_shape(t);
    perform(t, q, is_array(q->shape) + axes(q->shape), result);
    set_long(t, result, q->kind != GR_LOOKUP_QUERY_LOD);
}

/* LBA and LLA average the level over a quad, where it is normally the same; they count as LB and LL. */
static void tex(gr_sm_translator *t) {
    request q = {.kind = GR_LOOKUP_SAMPLE, .bindless = t->in.op == GR_SM_TEX_B, .shadow = gr_sm_has(t, 50)};
    uint32_t at = q.bindless ? 36 : 54;
    q.offset_words = gr_sm_has(t, at);
    q.level = (level_mode)gr_sm_get_field(t, at + 1, 2);
    if (gr_sm_has(t, at + 3) && q.level < BIAS) gr_sm_refuse(t, "level mode %d does not exist", 4 + (int)q.level);
    refuse_level_clamp(t, at + 4);
    perform_long(t, &q);
}

static void tld(gr_sm_translator *t) {
    perform_long(t, &(request){.kind = GR_LOOKUP_FETCH,
                               .bindless = t->in.op == GR_SM_TLD_B,
                               .level = gr_sm_has(t, 55) ? EXPLICIT : ZERO,
                               .offset_words = gr_sm_has(t, 35),
                               .multisample = gr_sm_has(t, 50),
                               .clamped = gr_sm_has(t, 54)});
}

static void tld4(gr_sm_translator *t) {
    request q = {.kind = GR_LOOKUP_GATHER, .bindless = t->in.op == GR_SM_TLD4_B, .shadow = gr_sm_has(t, 50)};
    uint32_t at = q.bindless ? 36 : 54;
    if (gr_sm_get_field(t, at, 2) == 3) gr_sm_refuse(t, "offset mode 3 does not exist");
    q.offset_words = gr_sm_get_field(t, at, 2) % 3;
    q.component = gr_sm_get_field(t, at + 2, 2);
    perform_long(t, &q);
}

static void tmml(gr_sm_translator *t) {
    if (!gr_sm_require_stage(t, GR_STAGE_FRAGMENT)) return;
    perform_long(t, &(request){.kind = GR_LOOKUP_QUERY_LOD, .bindless = t->in.op == GR_SM_TMML_B});
}

/* The handle, the coordinates, and a word with the layer below the offsets; then both gradients of each axis. */
static void txd(gr_sm_translator *t) {
    operands o = {.request = {.kind = GR_LOOKUP_GRADIENT, .bindless = t->in.op == GR_SM_TXD_B, .shape = long_shape(t)}};
    uint32_t count = axes(o.request.shape), first = gr_sm_get_field(t, 8, 8);
    reader r = {t, o.request.bindless + count + 1, o.request.bindless};
    gr_value result[4];
    refuse_level_clamp(t, 50);
    read_place(&r, &o, false);
    if (gr_sm_has(t, 35)) o.offsets[0] = gr_sm_opk(t, GR_OP_SHR, gr_sm_get(t, first + r.split - 1), 16);
    r.taken = r.split;
    for (uint32_t i = 0; i < count; i++) {
        o.lookup.ddx[i] = next(&r);
        o.lookup.ddy[i] = next(&r);
    }
    emit(t, &o, first, result);
    set_long(t, result, true);
}

/* Queries */

#define FACT(t, slot, member)                                                                                          \
    gr_sm_table(t,                                                                                                     \
                offsetof(gr_maxwell_table, texture_facts) + sizeof(gr_maxwell_facts) * (slot) +                        \
                    offsetof(gr_maxwell_facts, member),                                                                \
                0)

static void query_size(gr_sm_translator *t, uint32_t slot, const void *level, gr_value result[4]) {
    gr_ir_lookup(t->ir, &(gr_lookup){.kind = GR_LOOKUP_SIZE, .slot = slot, .lod = *(const gr_value *)level}, result);
    result[0] = gr_sm_select(t, FACT(t, slot, buffer_texels), FACT(t, slot, buffer_texels), result[0]);
    result[1] = gr_sm_select(t, FACT(t, slot, is_1d_array), result[2], result[1]);
}

static void query_samples(gr_sm_translator *t, uint32_t slot, const void *unused, gr_value result[4]) {
    (void)unused;
    result[2] = gr_sm_opk(t, GR_OP_UMAX, FACT(t, slot, samples), 1);
}

static void txq(gr_sm_translator *t) {
    enum { DIMENSION = 1, TEXTURE_TYPE = 2, SAMPLES_MASK = 4 };
    uint32_t query = gr_sm_get_field(t, 22, 6), first = gr_sm_get_field(t, 8, 8);
    bool bindless = t->in.op == GR_SM_TXQ_B;
    if (query != DIMENSION && (query != TEXTURE_TYPE || gr_sm_get_field(t, 31, 4) != SAMPLES_MASK))
        gr_sm_refuse(t, "query %u is not supported; sizes and the sample count are", (unsigned)query);
    gr_sm_handle handle = {.bindless = bindless, .number = bindless ? first : gr_sm_get_field(t, 36, 13)};
    gr_value level = gr_sm_get(t, first + bindless), result[4];
    gr_sm_with_handle(t, &handle, query == DIMENSION ? query_size : query_samples, &level, result);
    set_long(t, result, false);
}

/* The short forms have two pairs of registers for operands, and two for results. */

static void set_short(gr_sm_translator *t, uint32_t mask, bool halves, const gr_value result[4]) {
    uint32_t pairs[2] = {gr_sm_get_field(t, 0, 8), gr_sm_get_field(t, 28, 8)}, count = 0;
    gr_value low = 0;
    for (uint32_t i = 0; i < 4; i++) {
        if (!(mask >> i & 1)) continue;
        gr_value value = halves ? gr_sm_op1(t, GR_OP_F2H, result[i]) : result[i];
        if (halves && count % 2) value = gr_sm_op2(t, GR_OP_OR, low, gr_sm_opk(t, GR_OP_SHL, value, 16));
        gr_sm_set(t, pairs[count / 2] + (halves ? 0 : count % 2), value);
        low = value;
        count++;
    }
}

static void perform_short(gr_sm_translator *t, const request *q, uint32_t mask, bool halves) {
    uint32_t count = is_array(q->shape) + axes(q->shape) + (q->level >= BIAS) + q->offset_words;
    bool layer_alone = q->kind == GR_LOOKUP_FETCH && is_array(q->shape);
    gr_value result[4];
    perform(t, q, count + q->shadow + q->multisample > 2 && !layer_alone ? 2 : 1, result);
    set_short(t, mask, halves, result);
}

static void perform_target(gr_sm_translator *t, const request targets[16], gr_lookup_kind kind) {
    static const uint8_t masks[2][8] = {{1, 2, 4, 8, 3, 9, 10, 12}, {7, 11, 13, 14, 15}};
    uint32_t mask = masks[gr_sm_get_field(t, 28, 8) != GR_SM_ZERO][gr_sm_get_field(t, 50, 3)];
    request q = targets[gr_sm_get_field(t, 53, 4)];
    if (q.shape == GR_MAXWELL_ANY || !mask) gr_sm_refuse(t, "its %s does not exist", mask ? "target" : "mask");
    q.kind = kind;
    perform_short(t, &q, mask, !gr_sm_has(t, 59));
}

static void texs(gr_sm_translator *t) {
    static const request targets[16] = {
        {.shape = GR_MAXWELL_1D, .level = ZERO},
        {.shape = GR_MAXWELL_2D},
        {.shape = GR_MAXWELL_2D, .level = ZERO},
        {.shape = GR_MAXWELL_2D, .level = EXPLICIT},
        {.shape = GR_MAXWELL_2D, .shadow = true},
        {.shape = GR_MAXWELL_2D, .level = EXPLICIT, .shadow = true},
        {.shape = GR_MAXWELL_2D, .level = ZERO, .shadow = true},
        {.shape = GR_MAXWELL_2D_ARRAY},
        {.shape = GR_MAXWELL_2D_ARRAY, .level = ZERO},
        {.shape = GR_MAXWELL_2D_ARRAY, .level = ZERO, .shadow = true},
        {.shape = GR_MAXWELL_3D},
        {.shape = GR_MAXWELL_3D, .level = ZERO},
        {.shape = GR_MAXWELL_CUBE},
        {.shape = GR_MAXWELL_CUBE, .level = EXPLICIT},
    };
    perform_target(t, targets, GR_LOOKUP_SAMPLE);
}

static void tlds(gr_sm_translator *t) {
    static const request targets[16] = {
        [0] = {.shape = GR_MAXWELL_1D},
        [1] = {.shape = GR_MAXWELL_1D, .level = EXPLICIT},
        [2] = {.shape = GR_MAXWELL_2D},
        [4] = {.shape = GR_MAXWELL_2D, .offset_words = 1},
        [5] = {.shape = GR_MAXWELL_2D, .level = EXPLICIT},
        [6] = {.shape = GR_MAXWELL_2D, .multisample = true},
        [7] = {.shape = GR_MAXWELL_3D},
        [8] = {.shape = GR_MAXWELL_2D_ARRAY},
        [12] = {.shape = GR_MAXWELL_2D, .level = EXPLICIT, .offset_words = 1},
    };
    perform_target(t, targets, GR_LOOKUP_FETCH);
}

static void tld4s(gr_sm_translator *t) {
    request q = {.kind = GR_LOOKUP_GATHER,
                 .shape = GR_MAXWELL_2D,
                 .shadow = gr_sm_has(t, 50),
                 .offset_words = gr_sm_has(t, 51),
                 .component = gr_sm_get_field(t, 52, 2)};
    perform_short(t, &q, 15, gr_sm_has(t, 55));
}

const gr_sm_rule gr_sm_texture_rules[] = {
    {GR_SM_TEXS, texs, true},   {GR_SM_TLDS, tlds, true}, {GR_SM_TLD4S, tld4s, true}, {GR_SM_TEX, tex, true},
    {GR_SM_TEX_B, tex, true},   {GR_SM_TLD, tld, true},   {GR_SM_TLD_B, tld, true},   {GR_SM_TLD4, tld4, true},
    {GR_SM_TLD4_B, tld4, true}, {GR_SM_TXD, txd, true},   {GR_SM_TXD_B, txd, true},   {GR_SM_TMML, tmml, true},
    {GR_SM_TMML_B, tmml, true}, {GR_SM_TXQ, txq, true},   {GR_SM_TXQ_B, txq, true},   {GR_SM_UNKNOWN, NULL, false},
};
