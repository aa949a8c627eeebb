#include "raster/fetch.h"
#include "fixedpoint/fixed.h"
#include "texture/convert.h"
#include "texture/format.h"

static const struct {
    uint8_t bits; /* of a component; 10 and 11 stand for a packed word */
    bool is_signed;
} types[] = {
    [GR_ATTRIBUTE_F32] = {32, true},         [GR_ATTRIBUTE_F16] = {16, false},
    [GR_ATTRIBUTE_FIXED] = {32, true},       [GR_ATTRIBUTE_U8] = {8, false},
    [GR_ATTRIBUTE_I8] = {8, true},           [GR_ATTRIBUTE_U16] = {16, false},
    [GR_ATTRIBUTE_I16] = {16, true},         [GR_ATTRIBUTE_U32] = {32, false},
    [GR_ATTRIBUTE_I32] = {32, true},         [GR_ATTRIBUTE_U10_10_10_2] = {10, false},
    [GR_ATTRIBUTE_I10_10_10_2] = {10, true}, [GR_ATTRIBUTE_F11_11_10] = {11, false},
};

static const uint8_t zeros[16];

bool gr_attribute_is_signed(uint32_t type) { return types[type].is_signed; }

uint32_t gr_attribute_bytes(uint32_t type, uint32_t components) {
    return types[type].bits % 8 ? 4 : types[type].bits / 8u * components;
}

gr_fetch gr_fetch_make(uint32_t location, const gr_vertex_attribute *attribute, const gr_vertex_stream *stream,
                       const uint8_t *bytes, uint32_t size) {
    gr_fetch fetch = {.bytes = zeros, .last = UINT32_MAX, .location = (uint8_t)location};
    if (!attribute) return fetch;
    bool small_floats = attribute->type == GR_ATTRIBUTE_F11_11_10;
    fetch.components = (uint8_t)gr_min_u32(attribute->components, small_floats ? 3 : 4);
    fetch.type = (uint8_t)attribute->type;
    fetch.read = (uint8_t)(small_floats ? GR_READ_FLOAT : attribute->read);
    fetch.bgra = attribute->bgra;
    uint64_t start = (uint64_t)stream->source.offset + attribute->offset;
    uint64_t end = start + gr_attribute_bytes(attribute->type, attribute->components);
    if (end > size) return fetch;
    fetch.bytes = bytes + start;
    fetch.stride = stream->stride;
    fetch.divisor = stream->divisor;
    if (stream->stride) fetch.last = (size - (uint32_t)end) / stream->stride;
    return fetch;
}

uint32_t gr_fetch_bits(const gr_fetch *fetch, uint32_t component) {
    if (fetch->type == GR_ATTRIBUTE_F11_11_10 && component == 2) return 10;
    return types[fetch->type].bits == 10 && component == 3 ? 2 : types[fetch->type].bits;
}

/* The stored bits, sign-extended if the type has a sign. */
static uint32_t read_raw(const gr_fetch *fetch, uint32_t element, uint32_t component) {
    const uint8_t *bytes = element <= fetch->last ? fetch->bytes + (size_t)element * fetch->stride : zeros;
    uint32_t first_bit = types[fetch->type].bits * component, bits = gr_fetch_bits(fetch, component), word;
    memcpy(&word, bytes + (size_t)first_bit / 32 * 4, sizeof word);
    word = word >> first_bit % 32 & gr_channel_max(bits);
    return types[fetch->type].is_signed ? (uint32_t)gr_sign_extend(word, bits) : word;
}

static uint32_t convert(const gr_fetch *fetch, uint32_t raw, uint32_t bits) {
    if (fetch->type == GR_ATTRIBUTE_F16) return gr_float_bits(gr_half_to_float((uint16_t)raw));
    if (fetch->type == GR_ATTRIBUTE_F11_11_10) return gr_float_bits(gr_small_to_float(raw, bits));
    if (fetch->type == GR_ATTRIBUTE_FIXED) return gr_float_bits((float)(int32_t)raw * 0x1p-16f);
    if (fetch->type == GR_ATTRIBUTE_F32 || fetch->read == GR_READ_INTEGER) return raw;
    bool is_signed = types[fetch->type].is_signed;
    if (fetch->read == GR_READ_FLOAT) return gr_float_bits(is_signed ? (float)(int32_t)raw : (float)raw);
    return gr_float_bits(is_signed ? gr_snorm_to_float((int32_t)raw, bits) : gr_unorm_to_float(raw, bits));
}

uint32_t gr_fetch_stored(const gr_fetch *fetch, uint32_t component) {
    return fetch->bgra && component % 2 == 0 ? 2 - component : component;
}

void gr_fetch_element(const gr_fetch *fetch, uint32_t element, uint32_t out[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t stored = gr_fetch_stored(fetch, i);
        out[i] = stored < fetch->components
                     ? convert(fetch, read_raw(fetch, element, stored), gr_fetch_bits(fetch, stored))
                     : gr_fetch_default(fetch, i);
    }
}

void gr_fetch_fixed(const gr_fetch *fetch, uint32_t element, int32_t out[4]) {
    gr_fetch as_float = *fetch;
    if (as_float.read == GR_READ_INTEGER) as_float.read = GR_READ_FLOAT;
    uint32_t floats[4];
    gr_fetch_element(&as_float, element, floats);
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t stored = gr_fetch_stored(fetch, i);
        bool exact = fetch->type == GR_ATTRIBUTE_FIXED && stored < fetch->components;
        out[i] = exact ? (int32_t)read_raw(fetch, element, stored) : gr_fixed_from_float_bits(floats[i]);
    }
}

void gr_fetch_lanes(const gr_fetch *fetch, const uint32_t *elements, uint32_t count, uint32_t *const out[4]) {
    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t value[4];
        gr_fetch_element(fetch, elements[lane], value);
        for (int i = 0; i < 4; i++)
            if (out[i]) out[i][lane] = value[i];
    }
}
