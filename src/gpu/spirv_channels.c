/* The rules of texture/convert.h, for attributes, storage images and the alpha test. They need no division, and so are
 * exact on any GPU. */
#include "gpu/spirv_emitter.h"
#include "shader/polynomials.h"
#include "texture/convert.h"

gr_id gr_spv_field(gr_emitter *e, const gr_id *words, uint32_t shift, uint32_t bits, bool is_signed) {
    gr_id top = OP(SHL, words[shift / 32], BITS(32 - shift % 32 - bits));
    return is_signed ? OP(SAR, top, BITS(32 - bits)) : OP(SHR, top, BITS(32 - bits));
}

/* In binary, n / (2^bits - 1) is n's bits repeated for ever. This rounds 32 of them, from the first one. */
static gr_id from_unorm(gr_emitter *e, gr_id n, uint32_t bits) {
    if (bits > 24) return OP(MUL, OP(U2F, n), FLOAT(1 / (float)gr_channel_max(bits)));
    gr_id zeros = OP(LEADING_ZEROS, n), digits = OP(SHL, n, zeros);
    for (uint32_t filled = bits; filled < 32; filled *= 2) digits = OP(OR, digits, OP(SHR, digits, BITS(filled)));
    gr_id scale = OP(SHL, OP(ISUB, BITS(127 - bits), zeros), BITS(23));
    return OP(SELECT, n, OP(MUL, OP(U2F, OP(OR, digits, BITS(1))), scale), BITS(0));
}

static gr_id from_snorm(gr_emitter *e, gr_id n, uint32_t bits) {
    gr_id size = OP(UMIN, OP(IMAX, n, OP(ISUB, BITS(0), n)), BITS(gr_channel_max(bits - 1)));
    return OP(OR, from_unorm(e, size, bits - 1), OP(AND, n, BITS(GR_SIGN_BIT)));
}

static gr_id from_small(gr_emitter *e, gr_id n, uint32_t bits) {
    uint32_t kept = gr_small_mantissa_bits(bits);
    gr_id size = OP(AND, n, BITS(0x7fff)), moved = OP(SHL, size, BITS(23 - kept));
    gr_id denormal = OP(MUL, OP(U2F, size), FLOAT(1 / (float)(1 << (14 + kept))));
    gr_id finite = OP(SELECT, OP(ULT, moved, BITS(1u << 23)), denormal, OP(IADD, moved, BITS(112u << 23)));
    gr_id value = OP(SELECT, OP(ULT, moved, BITS(31u << 23)), finite, OP(OR, moved, BITS(GR_INFINITY_BITS)));
    return OP(OR, value, OP(SHL, OP(AND, n, BITS(0x8000)), BITS(16)));
}

gr_id gr_spv_decode(gr_emitter *e, gr_channel_type type, gr_id field, uint32_t bits) {
    if (type == GR_TYPE_UNORM) return from_unorm(e, field, bits);
    if (type == GR_TYPE_SNORM) return from_snorm(e, field, bits);
    return type == GR_TYPE_FLOAT && bits < 32 ? from_small(e, field, bits) : field;
}

static gr_id to_unorm(gr_emitter *e, gr_id x, uint32_t bits) {
    gr_id t = OP(F2U, OP(MUL, OP(SATURATE, x), FLOAT((float)(16 << bits))));
    return OP(SAR, OP(IADD, t, OP(SAR, OP(ISUB, BITS((8 << bits) - 1), t), BITS(bits))), BITS(4));
}

static gr_id to_snorm(gr_emitter *e, gr_id x, uint32_t bits) {
    gr_id size = to_unorm(e, OP(ABS, x), bits - 1);
    return OP(SELECT, OP(LT, x, FLOAT(0)), OP(ISUB, BITS(0), size), size);
}

static gr_id to_small(gr_emitter *e, gr_id x, uint32_t bits) {
    uint32_t kept = gr_small_mantissa_bits(bits), infinity = 31u << kept;
    gr_id size = OP(ABS, x), dropped = BITS(23 - kept), negative = OP(ILT, x, BITS(0));
    gr_id normal = OP(UMIN, OP(SHR, OP(ISUB, size, BITS(112u << 23)), dropped), BITS(infinity - 1));
    gr_id denormal = OP(F2U, OP(MUL, size, FLOAT((float)(1 << (14 + kept)))));
    gr_id number = OP(SELECT, OP(ULT, size, BITS(113u << 23)), denormal, normal);
    number = OP(SELECT, OP(IEQ, size, BITS(GR_INFINITY_BITS)), BITS(infinity), number);
    if (bits != 16) number = OP(SELECT, negative, BITS(0), number);
    gr_id nan = OP(OR, BITS(infinity), OP(UMAX, OP(SHR, OP(AND, size, BITS(0x7fffff)), dropped), BITS(1)));
    gr_id code = OP(SELECT, OP(ULT, BITS(GR_INFINITY_BITS), size), nan, number);
    return bits == 16 ? OP(OR, code, OP(AND, negative, BITS(0x8000))) : code;
}

gr_id gr_spv_encode(gr_emitter *e, gr_channel_type type, gr_id value, uint32_t bits) {
    if (bits == 32) return value;
    switch (type) {
    case GR_TYPE_UNORM: return to_unorm(e, value, bits);
    case GR_TYPE_SNORM: return to_snorm(e, value, bits);
    case GR_TYPE_FLOAT: return to_small(e, value, bits);
    case GR_TYPE_SINT:
        return OP(IMAX, OP(IMIN, value, BITS(gr_channel_max(bits - 1))), BITS(~gr_channel_max(bits - 1)));
    default: return OP(UMIN, value, BITS(gr_channel_max(bits)));
    }
}
