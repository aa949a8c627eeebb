/* Expands the templates of maxwell_syntax.h. */
#include "base/error.h"
#include "base/util.h"
#include "nvn_cpu/maxwell_syntax.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct printer {
    const gr_sm_instruction *in;
    char *text;
    size_t length;
} printer;

GR_PRINTF(2, 3) static void put(printer *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->text + p->length, GR_SM_TEXT_SIZE - p->length, format, arguments);
    va_end(arguments);
    p->length += strlen(p->text + p->length);
}

static void put_signed(printer *p, int64_t value) {
    put(p, "%s0x%" PRIx64, value < 0 ? "-" : "", (uint64_t)(value < 0 ? -value : value));
}

static void put_numbered(printer *p, char kind, uint32_t number, uint32_t last, char last_name) {
    if (number >= last)
        put(p, "%c%c", kind, last_name);
    else
        put(p, "%c%" PRIu32, kind, number);
}

static void put_register(printer *p, uint32_t number) { put_numbered(p, 'R', number, GR_SM_ZERO, 'Z'); }
static void put_predicate(printer *p, uint32_t number) { put_numbered(p, 'P', number, GR_SM_TRUE, 'T'); }

static void put_constant(printer *p) {
    put(p, "c[0x%" PRIx32 "][", gr_sm_field(p->in, 34, 5));
    put_signed(p, 4 * (int64_t)gr_sm_signed(p->in, 20, 14));
    put(p, "]");
}

/* A float with these numbers of bits; an immediate has only the top of its fraction. */
static void put_float(printer *p, uint32_t bits, uint32_t exponent_bits, uint32_t fraction_bits) {
    uint32_t top = (1u << exponent_bits) - 1, exponent = bits >> fraction_bits & top, one = 1u << fraction_bits;
    uint32_t fraction = bits & (one - 1);
    bool negative = bits >> (exponent_bits + fraction_bits);
    if (exponent == top) {
        put(p, "%c%s", negative ? '-' : '+',
            !fraction                                   ? "INF"
            : fraction >= one / 2 || exponent_bits == 5 ? "QNAN"
                                                        : "SNAN");
        return;
    }
    double size = ldexp(exponent ? one + fraction : 2 * fraction, (int)exponent - (int)(top / 2 + fraction_bits));
    if (negative) put(p, "-");
    if (size >= 1e9)
        put(p, "%.20e", size);
    else
        put(p, "%.20g%s", size, negative && size == 0 ? ".0" : "");
}

static void put_halves(printer *p, bool is_long) {
    const gr_sm_instruction *in = p->in;
    if (in->op == GR_SM_F2F || in->op == GR_SM_F2I) {
        put_float(p, gr_sm_field(in, 20, 16), 5, 10);
        return;
    }
    uint32_t high = is_long ? gr_sm_field(in, 36, 16) : (gr_sm_field(in, 56, 1) << 9 | gr_sm_field(in, 30, 9)) << 6;
    put_float(p, high, 5, 10);
    put(p, ", ");
    put_float(p, is_long ? gr_sm_field(in, 20, 16) : gr_sm_field(in, 20, 10) << 6, 5, 10);
}

static void put_immediate(printer *p, char type) {
    bool is_long = p->in->form == GR_SM_FORM_IMMEDIATE32;
    uint32_t bits = is_long ? gr_sm_field(p->in, 20, 32) : gr_sm_field(p->in, 56, 1) << 19 | gr_sm_field(p->in, 20, 19);
    if (type == 'i') put_signed(p, is_long ? gr_sm_signed(p->in, 20, 32) : (int64_t)(bits ^ 0x80000) - 0x80000);
    if (type == 'f') put_float(p, bits, 8, is_long ? 23 : 11);
    if (type == 'd') put_float(p, bits, 11, 8);
    if (type == 'h') put_halves(p, is_long);
}

static bool has_immediate(const gr_sm_instruction *in) {
    return in->form == GR_SM_FORM_IMMEDIATE || in->form == GR_SM_FORM_IMMEDIATE32;
}

static void put_second(printer *p, char type) {
    if (has_immediate(p->in))
        put_immediate(p, type);
    else if (p->in->form == GR_SM_FORM_CONSTANT)
        put_constant(p);
    else
        put_register(p, gr_sm_field(p->in, p->in->form == GR_SM_FORM_CONSTANT_C ? 39 : 20, 8));
}

static void put_system_register(printer *p, uint32_t number) {
    if (gr_sm_system_register(number))
        put(p, "%s", gr_sm_system_register(number));
    else
        put(p, "SR%" PRIu32, number);
}

static void put_barriers(printer *p, uint32_t mask) {
    for (uint32_t bit = 6; bit--;)
        if (mask >> bit & 1) put(p, "%c%" PRIu32, mask >> bit == 1 ? '{' : ',', bit);
    put(p, "}");
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static uint32_t take_number(const char **at) {
    uint32_t number = 0;
    while (is_digit(**at)) number = 10 * number + (uint32_t)(*(*at)++ - '0');
    return number;
}

/* The number after `mark`, if that comes next; else 0. */
static uint32_t take_marked(const char **at, char mark) {
    if (**at != mark || !is_digit((*at)[1])) return 0;
    ++*at;
    return take_number(at);
}

static const char *put_operand(printer *p, const char *at) {
    const gr_sm_instruction *in = p->in;
    char kind = *at++;
    uint32_t first = take_number(&at), count = take_marked(&at, '.');
    uint32_t width = gr_max_u32(count, 1);
    switch (kind) {
    case 'r':
    case 'n': put_register(p, gr_sm_field(in, first, 8) + count); break;
    case 'p': put_predicate(p, gr_sm_field(in, first, 3)); break;
    case 'q': put_predicate(p, GR_SM_TRUE - gr_sm_field(in, first, 3)); break;
    case 'x': put_signed(p, gr_sm_field(in, first, width)); break;
    case 's': put_signed(p, gr_sm_signed(in, first, width)); break;
    case 'w': put_signed(p, 4 * (int64_t)gr_sm_signed(in, first, width)); break;
    case 'v': put_signed(p, 4 * (int64_t)gr_sm_field(in, first, width)); break;
    case 'u': put(p, "%" PRIu32, gr_sm_field(in, first, width)); break;
    case 't': put_signed(p, (int64_t)in->offset + 8 + gr_sm_signed(in, 20, 24)); break;
    case 'y': put_system_register(p, gr_sm_field(in, 20, 8)); break;
    case 'm': put_barriers(p, gr_sm_field(in, 0, 6)); break;
    case 'c':
        if (in->form == GR_SM_FORM_CONSTANT_C)
            put_constant(p);
        else
            put_register(p, gr_sm_field(in, 39, 8));
        break;
    default: put_second(p, kind); break;
    }
    return at;
}

/* The ';' or '}' that ends a choice. */
static const char *end_of_choice(const char *at) {
    for (int depth = 0; depth || (*at != ';' && *at != '}'); at++) depth += (*at == '{') - (*at == '}');
    return at;
}

static uint32_t take_selector(const gr_sm_instruction *in, const char **at) {
    if (**at == 'f' || **at == 'i') return *(*at)++ == 'f' ? (uint32_t)in->form : has_immediate(in);
    uint32_t first = take_number(at), count = take_marked(at, '.');
    if (count) return gr_sm_field(in, first, count) != take_marked(at, '=');
    uint32_t last = 0;
    for (const char *end = end_of_choice(*at); *end == ';'; end = end_of_choice(end + 1)) last++;
    return (uint32_t)(in->bits >> first) & last;
}

static void expand(printer *p, const char *at);

static const char *put_choice(printer *p, const char *at) {
    uint32_t wanted = take_selector(p->in, &at);
    const char *chosen = at + 1;
    for (uint32_t i = 0; *at != '}'; i++, at = end_of_choice(at + 1))
        if (i <= wanted) chosen = at + 1;
    expand(p, chosen);
    return at + 1;
}

static void expand(printer *p, const char *at) {
    while (*at && *at != ';' && *at != '}') {
        size_t plain = strcspn(at, "{};%");
        put(p, "%.*s", (int)plain, at);
        at += plain;
        if (*at == '{')
            at = put_choice(p, at + 1);
        else if (*at == '%')
            at = put_operand(p, at + 1);
    }
}

/* These keep other things, or nothing, in the predicate's bits. */
static bool takes_predicate(gr_sm_op op) {
    static const uint8_t without[] = {GR_SM_UNKNOWN,     GR_SM_SSY,       GR_SM_PBK,       GR_SM_PCNT,
                                      GR_SM_PRET,        GR_SM_PEXIT,     GR_SM_PLONGJMP,  GR_SM_CAL,
                                      GR_SM_JCAL,        GR_SM_GETCRSPTR, GR_SM_SETCRSPTR, GR_SM_GETLMEMBASE,
                                      GR_SM_SETLMEMBASE, GR_SM_SAM,       GR_SM_RAM,       GR_SM_RTT,
                                      GR_SM_IDE,         GR_SM_BPT,       GR_SM_STP};
    return !memchr(without, (int)op, sizeof without);
}

void gr_sm_print(const gr_sm_instruction *in, char text[GR_SM_TEXT_SIZE]) {
    printer p = {in, text, 0};
    text[0] = 0;
    if (takes_predicate(in->op) && gr_sm_field(in, 16, 4) != GR_SM_TRUE) {
        put(&p, "@%s", gr_sm_bit(in, 19) ? "!" : "");
        put_predicate(&p, gr_sm_field(in, 16, 3));
        put(&p, " ");
    }
    /* The template spells out what follows an underscore, unless that is "32I". */
    const char *name = gr_sm_name(in->op);
    put(&p, "%.*s", (int)(strstr(name, "_32I") ? strlen(name) : strcspn(name, "_")), name);
    if (gr_sm_syntax[in->op]) expand(&p, gr_sm_syntax[in->op]);
}
