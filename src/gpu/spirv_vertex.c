/* What surrounds a vertex shader: attributes from storage buffers, and the way to the GPU's clip space. */
#include "fixedpoint/fixed.h"
#include "gpu/spirv_emitter.h"
#include "raster/fetch.h"
#include "shader/polynomials.h"

/* The words of an attribute's parameters. */
enum { START, STRIDE, COUNT, DIVISOR };

static gr_id convert(gr_emitter *e, const gr_fetch *fetch, gr_id raw, uint32_t bits) {
    bool is_signed = gr_attribute_is_signed(fetch->type);
    if (fetch->type == GR_ATTRIBUTE_FIXED) return OP(MUL, OP(I2F, raw), FLOAT(0x1p-16f));
    if (fetch->type < GR_ATTRIBUTE_U8 || fetch->type == GR_ATTRIBUTE_F11_11_10)
        return gr_spv_decode(e, GR_TYPE_FLOAT, raw, bits);
    if (fetch->read == GR_READ_NORMALIZED)
        return gr_spv_decode(e, is_signed ? GR_TYPE_SNORM : GR_TYPE_UNORM, raw, bits);
    return fetch->read == GR_READ_INTEGER ? raw : is_signed ? OP(I2F, raw) : OP(U2F, raw);
}

/* To nearest, with ties away from zero. */
static gr_id to_fixed(gr_emitter *e, gr_id x) {
    gr_id scaled = OP(MUL, x, FLOAT(GR_FIXED_ONE)), whole = OP(TRUNC, scaled);
    gr_id carry = OP(F2I, OP(MUL, OP(SUB, scaled, whole), FLOAT(2)));
    return OP(IADD, OP(F2I, whole), carry);
}

static void read_attribute(gr_emitter *e, uint32_t location, bool fixed, gr_id out[4]) {
    const gr_spirv_attribute *attribute = &e->key->attributes[location];
    gr_fetch fetch = {
        .components = attribute->components, .type = attribute->type, .read = attribute->read, .bgra = attribute->bgra};
    if (fixed && fetch.read == GR_READ_INTEGER) fetch.read = GR_READ_FLOAT;
    gr_id words[4] = {0};
    if (attribute->components) {
        gr_id element = e->inputs[GR_SLOT_VERTEX_ID];
        if (attribute->instanced)
            element = OP(IADD, PARAM(first_instance),
                         gr_spv_quotient(e, e->inputs[GR_SLOT_INSTANCE_ID], PARAM_AT(attributes, location, DIVISOR)));
        gr_id address =
            OP(IADD, PARAM_AT(attributes, location, START), OP(IMUL, element, PARAM_AT(attributes, location, STRIDE)));
        gr_spv_load_bytes(e, e->bound[GR_SPIRV_STREAM][attribute->stream], address,
                          gr_attribute_bytes(fetch.type, fetch.components), attribute->aligned,
                          OP(ULT, element, PARAM_AT(attributes, location, COUNT)), words);
    }
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t stored = gr_fetch_stored(&fetch, i), bits = gr_fetch_bits(&fetch, stored);
        gr_id raw = 0;
        if (stored < fetch.components)
            raw = gr_spv_field(e, words, gr_fetch_bits(&fetch, 0) * stored, bits, gr_attribute_is_signed(fetch.type));
        out[i] = raw ? convert(e, &fetch, raw, bits) : BITS(gr_fetch_default(&fetch, i));
        if (fixed) out[i] = raw && fetch.type == GR_ATTRIBUTE_FIXED ? raw : to_fixed(e, out[i]);
    }
}

/* Adds to a number of two words, the low one first. */
static void add_wide(gr_emitter *e, gr_id sum[2], gr_id low, gr_id high) {
    sum[0] = OP(IADD, sum[0], low);
    sum[1] = OP(ISUB, OP(IADD, sum[1], high), OP(ULT, sum[0], low));
}

/* gr_fixed_dot of a row of the matrix, as a float. */
static gr_id transform_fixed(gr_emitter *e, uint32_t row, const gr_id model[4]) {
    gr_id whole[2] = {BITS(0), BITS(0)}, fraction = BITS(0), point = BITS(GR_FIXED_BITS),
          below = BITS(GR_FIXED_ONE - 1);
    for (uint32_t i = 0; i < 4; i++) {
        gr_id factor = PARAM_AT(matrix, row, i), low = OP(IMUL, factor, model[i]),
              high = OP(IMUL_HIGH, factor, model[i]);
        add_wide(e, whole, OP(OR, OP(SHR, low, point), OP(SHL, high, point)), OP(SAR, high, point));
        fraction = OP(IADD, fraction, OP(AND, low, below));
    }
    add_wide(e, whole, OP(SHR, fraction, point), BITS(0));
    gr_id half = OP(IADD, BITS(GR_FIXED_ONE / 2), OP(SAR, whole[1], BITS(31)));
    add_wide(e, whole, OP(SHR, OP(IADD, OP(AND, fraction, below), half), point), BITS(0));
    gr_id fits = OP(IEQ, whole[1], OP(SAR, whole[0], BITS(31))),
          limit = OP(XOR, OP(SAR, whole[1], BITS(31)), BITS(INT32_MAX));
    return OP(MUL, OP(I2F, OP(SELECT, fits, whole[0], limit)), FLOAT(0x1p-16f));
}

/* Without a shader, attribute N is varying N, and 0 is also the position. */
static gr_id output(gr_emitter *e, uint32_t slot) {
    if (!e->shader) return e->inputs[slot % GR_SLOT_BUILTIN];
    return gr_spv_output(e, slot, FLOAT(slot % 4 == 3 ? 1 : 0));
}

static gr_id is_finite(gr_emitter *e, gr_id x) { return OP(ULT, OP(ABS, x), BITS(GR_INFINITY_BITS)); }

/* Gives whether all the distances are finite. */
static gr_id write_distances(gr_emitter *e, const gr_id position[4], gr_id scale) {
    gr_spv_writer *w = &e->w;
    gr_id finite = BITS(UINT32_MAX);
    if (!e->key->clip_mask) return finite;
    w->capabilities |= UINT64_C(1) << SPV_CAN_CLIP;
    gr_id type = gr_spv_array_type(w, w->float_type, (uint32_t)__builtin_popcount(e->key->clip_mask));
    gr_id distances = gr_spv_built_in(w, SPV_IN_OUTPUT, type, SPV_CLIP_DISTANCE);
    uint32_t count = 0;
    GR_EACH_BIT(plane, e->key->clip_mask) {
        gr_id distance = e->key->clip_planes ? FLOAT(0) : gr_spv_output(e, GR_SLOT_CLIP_DISTANCE + plane, FLOAT(0));
        for (uint32_t i = 0; i < 4 && e->key->clip_planes; i++)
            distance = OP(ADD, distance, OP(MUL, PARAM_AT(planes, plane, i), position[i]));
        gr_id index = BITS(count++);
        gr_spv_store(w, gr_spv_element(w, distances, w->float_type, &index, 1), OP(MUL, distance, scale));
        finite = OP(AND, finite, is_finite(e, distance));
    }
    return finite;
}

/* Gives whether the point has a size. */
static gr_id write_point_size(gr_emitter *e) {
    gr_id size = gr_spv_output(e, GR_SLOT_POINT_SIZE, PARAM(point_size));
    gr_id steps = OP(FLOOR, OP(MUL, gr_spv_clamp(e, size, FLOAT(1), PARAM(max_point_size)), FLOAT(32)));
    gr_spv_store(&e->w, gr_spv_built_in(&e->w, SPV_IN_OUTPUT, e->w.float_type, SPV_POINT_SIZE),
                 OP(MUL, steps, FLOAT(1.0f / 32)));
    return OP(LT, FLOAT(0), size);
}

/* GPUs drop a primitive that has a NaN position. */
static void write_position(gr_emitter *e, const gr_id position[4]) {
    gr_spv_writer *w = &e->w;
    gr_id clip[4], scale = FLOAT(1), own_w = position[3];
    if (e->key->screen_space) {
        gr_id q = OP(ABS, position[3]), usable = OP(AND, OP(LE, FLOAT(0x1p-100f), q), OP(LE, q, FLOAT(0x1p100f)));
        scale = OP(RCP, OP(SELECT, usable, q, FLOAT(1)));
        own_w = FLOAT(1);
    }
    gr_id drawn = write_distances(e, position, scale);
    if (e->key->points) drawn = OP(AND, drawn, write_point_size(e));
    for (uint32_t i = 0; i < 4; i++) {
        clip[i] = i == 3 ? own_w : OP(FMA, position[i], PARAM_AT(scale, i, 0), OP(MUL, own_w, PARAM_AT(offset, i, 0)));
        drawn = OP(AND, drawn, is_finite(e, i == 3 ? own_w : position[i]));
    }
    for (uint32_t i = 0; i < 4; i++) clip[i] = OP(SELECT, drawn, OP(MUL, clip[i], scale), BITS(GR_NAN_BITS));
    gr_id variable = gr_spv_built_in(w, SPV_IN_OUTPUT, gr_spv_vector_type(w, w->float_type, 4), SPV_POSITION);
    gr_spv_decorate(w, WORDS(variable, SPV_INVARIANT));
    gr_spv_store(w, variable, gr_spv_vector(w, w->float_type, clip, 4));
}

static gr_id read_index(gr_spv_writer *w, uint32_t built_in) {
    return gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, w->int_type, built_in));
}

void gr_spv_vertex(gr_emitter *e) {
    const gr_spirv_key *key = e->key;
    e->inputs[GR_SLOT_VERTEX_ID] = OP(IADD, read_index(&e->w, SPV_VERTEX_INDEX), PARAM(base_vertex));
    e->inputs[GR_SLOT_INSTANCE_ID] = read_index(&e->w, SPV_INSTANCE_INDEX);
    for (uint32_t location = 0; location < GR_MAX_LOCATIONS; location++)
        read_attribute(e, location, false, e->inputs + 4 * location);
    gr_spv_run(e);

    gr_id varyings[GR_SPV_VARYINGS], position[4], model[4];
    gr_spv_varyings(e, varyings);
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++)
        if (varyings[slot]) gr_spv_store(&e->w, varyings[slot], output(e, slot));
    if (varyings[GR_SPV_CENTROID_ONE]) gr_spv_store(&e->w, varyings[GR_SPV_CENTROID_ONE], FLOAT(1));
    if (key->fixed_location) read_attribute(e, key->fixed_location - 1u, true, model);
    for (uint32_t i = 0; i < 4; i++)
        position[i] = key->fixed_location ? transform_fixed(e, i, model) : output(e, GR_SLOT_POSITION + i);
    write_position(e, position);
}
