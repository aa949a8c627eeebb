#include "assembler.h"

#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PARAMETER 0x80000000u
#define COISSUE 0x40000000u
#define PREDICATED 0x10000000u
#define RELATIVE 0x2000u

enum { WORD_SIZE = 40, CONSTANT = 2, CONSTANT_BANK_2 = 11, BANK_SIZE = 2048 };

typedef struct parser {
    const char *at;
    int line;
    bool pixel;
    uint32_t version; /* major << 8 | minor */
    assembly *out;
} parser;

/* Operands: d destination, s source, n negated source, f float, i integer, b Boolean. Where a name has several rows,
 * the first that reaches the shader's version counts. */
static const struct instruction {
    const char *name;
    uint32_t token;
    const char *operands;
    uint32_t last_version; /* 0: every one */
} instructions[] = {
    // clang-format off
    {"nop", 0, "", 0},            {"mov", 1, "ds", 0},           {"add", 2, "dss", 0},
    {"sub", 3, "dss", 0},         {"mad", 4, "dsss", 0},         {"mul", 5, "dss", 0},
    {"rcp", 6, "ds", 0},          {"rsq", 7, "ds", 0},           {"dp3", 8, "dss", 0},
    {"dp4", 9, "dss", 0},         {"min", 10, "dss", 0},         {"max", 11, "dss", 0},
    {"slt", 12, "dss", 0},        {"sge", 13, "dss", 0},         {"exp", 14, "ds", 0},
    {"log", 15, "ds", 0},         {"lit", 16, "ds", 0},          {"dst", 17, "dss", 0},
    {"lrp", 18, "dsss", 0},       {"frc", 19, "ds", 0},          {"m4x4", 20, "dss", 0},
    {"m4x3", 21, "dss", 0},       {"m3x4", 22, "dss", 0},        {"m3x3", 23, "dss", 0},
    {"m3x2", 24, "dss", 0},       {"call", 25, "s", 0},          {"callnz", 26, "ss", 0},
    {"loop", 27, "ss", 0},        {"ret", 28, "", 0},            {"endloop", 29, "", 0},
    {"label", 30, "s", 0},        {"dcl", 31, "d", 0},           {"pow", 32, "dss", 0},
    {"crs", 33, "dss", 0},        {"sgn", 34, "dsss", 0},        {"abs", 35, "ds", 0},
    {"nrm", 36, "ds", 0},         {"sincos", 37, "dsss", 0x2ff}, {"sincos", 37, "ds", 0},
    {"rep", 38, "s", 0},          {"endrep", 39, "", 0},         {"if", 40, "s", 0},
    {"else", 42, "", 0},          {"endif", 43, "", 0},          {"break", 44, "", 0},
    {"mova", 46, "ds", 0},        {"defb", 47, "db", 0},         {"defi", 48, "diiii", 0},
    {"texcoord", 64, "d", 0},     {"texcrd", 64, "ds", 0},       {"texkill", 65, "d", 0},
    {"tex", 66, "d", 0},          {"texld", 66, "ds", 0x104},    {"texld", 66, "dss", 0},
    {"texldp", 0x10042, "dss", 0}, {"texldb", 0x20042, "dss", 0}, {"texbem", 67, "ds", 0},
    {"texbeml", 68, "ds", 0},     {"texreg2ar", 69, "ds", 0},    {"texreg2gb", 70, "ds", 0},
    {"texm3x2pad", 71, "ds", 0},  {"texm3x2tex", 72, "ds", 0},   {"texm3x3pad", 73, "ds", 0},
    {"texm3x3tex", 74, "ds", 0},  {"texm3x3spec", 76, "dss", 0}, {"texm3x3vspec", 77, "ds", 0},
    {"expp", 78, "ds", 0},        {"logp", 79, "ds", 0},         {"cnd", 80, "dsss", 0},
    {"def", 81, "dffff", 0},      {"texreg2rgb", 82, "ds", 0},   {"texdp3tex", 83, "ds", 0},
    {"texm3x2depth", 84, "ds", 0}, {"texdp3", 85, "ds", 0},      {"texm3x3", 86, "ds", 0},
    {"texdepth", 87, "d", 0},     {"cmp", 88, "dsss", 0},        {"bem", 89, "dss", 0},
    {"dp2add", 90, "dsss", 0},    {"dsx", 91, "ds", 0},          {"dsy", 92, "ds", 0},
    {"texldd", 93, "dssss", 0},   {"texldl", 95, "dss", 0},      {"breakp", 96, "s", 0},
    {"phase", 0xfffd, "", 0},
    // clang-format on
};

/* These are the forms that take a comparison, as in if_lt. */
static const struct instruction comparing[] = {{"if", 41, "ss", 0}, {"break", 45, "ss", 0}, {"setp", 94, "dss", 0}};

/* Outside ps_1_x, Microsoft's assembler writes sub as an add. */
static const struct instruction subtraction = {"sub", 2, "dsn", 0};

typedef struct named {
    const char *name;
    uint32_t value;
} named;

/* Each of these tables ends with a row of zeros. */
static const named comparisons[] = {{"gt", 1}, {"eq", 2}, {"ge", 3}, {"lt", 4}, {"ne", 5}, {"le", 6}, {0}};
static const named result_modifiers[] = {
    {"sat", 1u << 20}, {"pp", 2u << 20},  {"centroid", 4u << 20}, {"x2", 1u << 24},  {"x4", 2u << 24},
    {"x8", 3u << 24},  {"d8", 13u << 24}, {"d4", 14u << 24},      {"d2", 15u << 24}, {0}};
static const named usages[] = {
    {"position", 0}, {"blendweight", 1}, {"blendindices", 2}, {"normal", 3},     {"psize", 4},
    {"texcoord", 5}, {"tangent", 6},     {"binormal", 7},     {"tessfactor", 8}, {"positiont", 9},
    {"color", 10},   {"fog", 11},        {"depth", 12},       {"sample", 13},    {0}};
static const named sampler_kinds[] = {{"2d", 2u << 27}, {"cube", 3u << 27}, {"volume", 4u << 27}, {0}};
static const named booleans[] = {{"false", 0}, {"true", 1}, {0}};

/* The code after each of the first kind means the same, negated. */
static const named signed_modifiers[] = {{"bias", 2}, {"bx2", 4}, {"x2", 7}, {"abs", 11}, {0}};
static const named dividers[] = {{"dz", 9}, {"db", 9}, {"dw", 10}, {"da", 10}, {0}};
enum { NEGATE = 1, COMPLEMENT = 6, MAGNITUDE = 11, NOT = 13 };

/* A register's type is split over two fields of its token. */
#define TYPE(type) (((type)&7u) << 28 | ((type)&24u) << 8)
static const named register_files[] = {
    {"r", TYPE(0)},  {"v", TYPE(1)},  {"c", TYPE(2)},  {"a", TYPE(3)},  {"t", TYPE(3)},
    {"od", TYPE(5)}, {"ot", TYPE(6)}, {"o", TYPE(6)},  {"i", TYPE(7)},  {"oc", TYPE(8)},
    {"s", TYPE(10)}, {"b", TYPE(14)}, {"l", TYPE(18)}, {"p", TYPE(19)}, {0}};
static const named lone_registers[] = {
    {"opos", TYPE(4)}, {"ofog", TYPE(4) | 1}, {"opts", TYPE(4) | 2},   {"odepth", TYPE(9)},
    {"al", TYPE(15)},  {"vpos", TYPE(17)},    {"vface", TYPE(17) | 1}, {0}};

static const named versions[] = {{"1_0", 0x100},
                                 {"1_1", 0x101},
                                 {"1_2", 0x102},
                                 {"1_3", 0x103},
                                 {"1_4", 0x104},
                                 {"2_0", 0x200},
                                 {"2_x", 0x201},
                                 {"2_sw", 0x2ff},
                                 {"3_0", 0x300},
                                 {"3_sw", 0x3ff},
                                 {0}};

static bool look_up(const named *table, const char *name, uint32_t *value) {
    while (table->name && strcmp(table->name, name) != 0) table++;
    if (table->name) *value = table->value;
    return table->name != NULL;
}

static bool failed(const parser *p) { return p->out->error[0] != 0; }

/* Keeps the first error, and leaves nothing more to read. */
static void fail(parser *p, const char *problem, const char *text) {
    size_t length = strcspn(text, "\r\n");
    if (!failed(p))
        snprintf(p->out->error, sizeof p->out->error, "line %d: %s \"%.*s\"", p->line, problem,
                 length < 60 ? (int)length : 60, text);
    p->at = "";
}

static void emit(parser *p, uint32_t token) {
    if (p->out->count < ASSEMBLY_CAPACITY)
        p->out->tokens[p->out->count++] = token;
    else
        fail(p, "the shader outgrows", "ASSEMBLY_CAPACITY");
}

/* <ctype.h> would depend on the locale. */
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static char lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c; }
static bool is_letter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }

/* Skips blanks and comments, and returns the next character. */
static char peek(parser *p) {
    for (;;) {
        p->at += strspn(p->at, " \t\r");
        if (*p->at == ';' || strncmp(p->at, "//", 2) == 0) p->at += strcspn(p->at, "\n");
        if (strncmp(p->at, "/*", 2) != 0) return *p->at;
        const char *end = strstr(p->at + 2, "*/");
        if (!end)
            fail(p, "no end to the comment", p->at);
        else
            for (; p->at < end + 2; p->at++) p->line += *p->at == '\n';
    }
}

static bool take(parser *p, char c) {
    if (peek(p) != c) return false;
    p->at++;
    return true;
}

static void expect(parser *p, char c) {
    char problem[32];
    snprintf(problem, sizeof problem, "expected '%c' before", c);
    if (!take(p, c)) fail(p, problem, p->at);
}

/* Letters and digits, in lower case. */
static void read_word(parser *p, char word[WORD_SIZE]) {
    size_t length = 0;
    peek(p);
    for (; length < WORD_SIZE - 1 && (is_letter(*p->at) || is_digit(*p->at)); p->at++) word[length++] = lower(*p->at);
    word[length] = 0;
}

static uint32_t read_unsigned(parser *p, uint32_t limit) {
    if (!is_digit(peek(p))) fail(p, "expected a number before", p->at);
    const char *start = p->at;
    uint64_t value = 0;
    for (; is_digit(*p->at) && value <= limit; p->at++) value = value * 10 + (uint64_t)(*p->at - '0');
    if (value > limit) fail(p, "too large a number in", start);
    return (uint32_t)value;
}

/* Cuts the digits off the end of a word. Returns their value, which stops growing at 65536, or -1 if there are none. */
static int cut_index(char *word) {
    char *digits = word + strlen(word);
    while (digits > word && is_digit(digits[-1])) digits--;
    int index = *digits ? 0 : -1;
    for (const char *c = digits; *c; c++) index = index < 65536 ? index * 10 + (*c - '0') : index;
    *digits = 0;
    return index;
}

static bool take_minus(parser *p) { return !take(p, '+') && take(p, '-'); }

static uint32_t read_integer(parser *p) {
    return take_minus(p) ? 0u - read_unsigned(p, 0x80000000u) : read_unsigned(p, 0x7fffffff);
}

static uint32_t read_bits(parser *p) {
    char word[WORD_SIZE] = "";
    read_word(p, word);
    size_t digits = strspn(word + 2, "0123456789abcdef");
    if (digits != 8 || word[10]) fail(p, "expected eight hexadecimal digits in", word);
    uint32_t bits = 0;
    for (size_t i = 2; i < 2 + digits; i++)
        bits = bits << 4 | (uint32_t)(word[i] - (is_digit(word[i]) ? '0' : 'a' - 10));
    return bits;
}

/* strtod follows the locale, and C libraries round differently. This takes only IEEE operations. With up to 15 digits
 * and 22 powers of ten it gives the nearest double, which is then rounded to a float. */
static uint32_t read_float(parser *p) {
    uint32_t sign = take_minus(p) ? 0x80000000u : 0, bits;
    if (peek(p) == '0' && lower(p->at[1]) == 'x') return read_bits(p) ^ sign;
    if (!is_digit(p->at[*p->at == '.'])) fail(p, "expected a number before", p->at);
    const char *start = p->at;
    double value = 0, power = 1;
    long exponent = 0;
    for (bool fraction = false; is_digit(*p->at) || (*p->at == '.' && !fraction); p->at++) {
        if (*p->at == '.') {
            fraction = true;
        } else if (value < 1e14) {
            value = value * 10 + (*p->at - '0');
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    if (lower(*p->at) == 'e') {
        p->at++;
        exponent += take_minus(p) ? -(long)read_unsigned(p, 9999) : (long)read_unsigned(p, 9999);
    }
    if (lower(*p->at) == 'f') p->at++;
    for (long i = 0; i < 100 && (i < exponent || i < -exponent); i++) power *= 10;
    value = exponent < 0 ? value / power : value * power;
    if (value >= 0x1.ffffffp127) fail(p, "too large a number in", start);
    float rounded = failed(p) ? 0 : (float)value;
    memcpy(&bits, &rounded, sizeof bits);
    return bits | sign;
}

/* Returns how many components follow a dot; with no dot, all four. */
static int read_components(parser *p, uint32_t components[4]) {
    char word[WORD_SIZE] = "xyzw";
    if (take(p, '.')) read_word(p, word);
    size_t count = strlen(word);
    const char *names = "xyzwrgba";
    if (count < 1 || count > 4 || strspn(word, names) != count) {
        fail(p, "no such components as", word);
        components[0] = 0;
        return 1;
    }
    for (size_t i = 0; i < count; i++) components[i] = (uint32_t)(strchr(names, word[i]) - names) % 4;
    return (int)count;
}

/* The last component named is repeated. */
static uint32_t read_swizzle(parser *p) {
    uint32_t components[4], component = 0, swizzle = 0;
    int count = read_components(p, components);
    for (int i = 0; i < 4; i++) {
        if (i < count) component = components[i];
        swizzle |= component << 2 * i;
    }
    return swizzle << 16;
}

static uint32_t read_mask(parser *p) {
    const char *start = p->at;
    uint32_t components[4], mask = 0;
    int count = read_components(p, components);
    for (int i = 0; i < count; i++) {
        if (mask >> components[i]) fail(p, "components out of order in the write mask", start);
        mask |= 1u << components[i];
    }
    return mask << 16;
}

typedef struct operand {
    uint32_t token, address; /* the second is 0 without relative addressing */
} operand;

/* A sum of numbers and one address register, after the opening bracket. Returns the sum of the numbers. */
static uint32_t read_subscript(parser *p, uint32_t *address) {
    uint32_t sum = 0;
    do {
        char word[WORD_SIZE] = "";
        if (is_digit(peek(p))) {
            sum += read_unsigned(p, 4 * BANK_SIZE);
            continue;
        }
        read_word(p, word);
        bool loop = strcmp(word, "al") == 0;
        if (*address || (!loop && strcmp(word, "a0") != 0)) fail(p, "expected one of a0 and aL as an index, not", word);
        *address = PARAMETER | (loop ? TYPE(15) : TYPE(3)) | read_swizzle(p);
    } while (take(p, '+'));
    expect(p, ']');
    return sum;
}

static operand read_register(parser *p) {
    char word[WORD_SIZE] = "";
    operand o = {0};
    peek(p);
    const char *start = p->at;
    read_word(p, word);
    if (look_up(lone_registers, word, &o.token)) return (operand){PARAMETER | o.token, 0};
    int number = cut_index(word);
    if (!look_up(register_files, word, &o.token) || (number < 0 && peek(p) != '['))
        fail(p, "expected a register before", start);
    uint32_t index = number < 0 ? 0 : (uint32_t)number;
    if (take(p, '[')) index += read_subscript(p, &o.address);
    if (o.token == TYPE(CONSTANT) && index >= BANK_SIZE && index < 4 * BANK_SIZE) {
        o.token = TYPE(CONSTANT_BANK_2 + index / BANK_SIZE - 1);
        index %= BANK_SIZE;
    }
    if (index >= BANK_SIZE) fail(p, "too large a register number in", start);
    o.token |= PARAMETER | index | (o.address ? RELATIVE : 0);
    return o;
}

/* Before version 2 the only index is a0.x, which has no token. */
static void emit_operand(parser *p, operand o) {
    emit(p, o.token);
    if (o.address && p->version >= 0x200)
        emit(p, o.address);
    else if (o.address && o.address != (PARAMETER | TYPE(3)))
        fail(p, "this version can only index by", "a0.x");
}

static uint32_t read_source_suffix(parser *p, uint32_t prefix) {
    char word[WORD_SIZE] = "";
    uint32_t modifier = 0;
    if (!take(p, '_')) return prefix;
    read_word(p, word);
    if (prefix <= NEGATE && look_up(signed_modifiers, word, &modifier)) return modifier + prefix;
    if (prefix || !look_up(dividers, word, &modifier)) fail(p, "unknown or conflicting source modifier", word);
    return modifier;
}

static operand read_source(parser *p) {
    uint32_t modifier = take(p, '-') ? NEGATE : take(p, '!') ? NOT : take(p, '1') ? COMPLEMENT : 0;
    if (modifier == COMPLEMENT) expect(p, '-');
    operand o = read_register(p);
    modifier = read_source_suffix(p, modifier);
    o.token |= read_swizzle(p);
    o.token |= read_source_suffix(p, modifier) << 24;
    return o;
}

static operand negated(parser *p, operand o) {
    uint32_t modifier = o.token >> 24 & 15, base = modifier > NEGATE ? MAGNITUDE : 0;
    if (modifier - base > NEGATE) fail(p, "cannot negate the last source's modifier in", "sub");
    o.token ^= (base ^ (base + NEGATE)) << 24;
    return o;
}

typedef struct mnemonic {
    const struct instruction *instruction;
    uint32_t comparison, result_modifiers, declaration;
} mnemonic;

static const struct instruction *find(const parser *p, const struct instruction *table, size_t count,
                                      const char *name) {
    for (const struct instruction *row = table; row < table + count; row++)
        if (strcmp(row->name, name) == 0 && (!row->last_version || p->version <= row->last_version)) return row;
    return NULL;
}

static bool read_declaration(char *word, uint32_t *declaration) {
    if (look_up(sampler_kinds, word, declaration)) return true;
    int index = cut_index(word);
    if (index > 15 || !look_up(usages, word, declaration)) return false;
    if (index > 0) *declaration |= (uint32_t)index << 16;
    return true;
}

static mnemonic read_mnemonic(parser *p) {
    char name[WORD_SIZE] = "", suffix[WORD_SIZE] = "";
    mnemonic m = {0};
    peek(p);
    const char *start = p->at;
    read_word(p, name);
    while (take(p, '_')) {
        uint32_t bits = 0;
        read_word(p, suffix);
        if (look_up(result_modifiers, suffix, &bits)) {
            if (bits >> 24 && m.result_modifiers >> 24) fail(p, "a second scale in", start);
            m.result_modifiers |= bits;
        } else if (strcmp(name, "dcl") == 0 ? !read_declaration(suffix, &m.declaration)
                                            : !look_up(comparisons, suffix, &m.comparison)) {
            fail(p, "unknown instruction modifier in", start);
        }
    }
    m.instruction =
        m.comparison ? find(p, comparing, COUNT(comparing), name) : find(p, instructions, COUNT(instructions), name);
    if (m.instruction && strcmp(name, "sub") == 0 && (!p->pixel || p->version >= 0x200)) m.instruction = &subtraction;
    if (!m.instruction)
        fail(p, "unknown instruction", start);
    else if (m.result_modifiers && *m.instruction->operands != 'd')
        fail(p, "no result to modify in", start);
    return m;
}

static void read_operand(parser *p, char kind, uint32_t modifiers) {
    char word[WORD_SIZE] = "";
    uint32_t value = 0;
    operand o;
    switch (kind) {
    case 'd':
        o = read_register(p);
        o.token |= read_mask(p) | modifiers;
        emit_operand(p, o);
        break;
    case 's': emit_operand(p, read_source(p)); break;
    case 'n': emit_operand(p, negated(p, read_source(p))); break;
    case 'f': emit(p, read_float(p)); break;
    case 'i': emit(p, read_integer(p)); break;
    default:
        read_word(p, word);
        if (!look_up(booleans, word, &value)) fail(p, "expected true or false, not", word);
        emit(p, value);
    }
}

/* A predicate's token comes after the destination and before the sources. */
static void read_instruction(parser *p) {
    uint32_t flags = take(p, '+') ? COISSUE : 0, predicate = 0;
    if (take(p, '(')) {
        predicate = read_source(p).token;
        flags |= PREDICATED;
        expect(p, ')');
    }
    mnemonic m = read_mnemonic(p);
    if (!m.instruction) return;
    const char *operands = m.instruction->operands;
    size_t first = p->out->count;
    emit(p, m.instruction->token | m.comparison << 16 | flags);
    if (strcmp(m.instruction->name, "dcl") == 0) emit(p, PARAMETER | m.declaration);
    if (predicate && *operands != 'd') emit(p, predicate);
    for (const char *kind = operands; *kind; kind++) {
        if (kind != operands) expect(p, ',');
        read_operand(p, *kind, m.result_modifiers);
        if (predicate && *kind == 'd') emit(p, predicate);
    }
    if (p->version >= 0x200 && !failed(p)) p->out->tokens[first] |= (uint32_t)(p->out->count - first - 1) << 24;
}

/* Dots may stand for the underscores. */
static void read_version(parser *p) {
    char parts[3][WORD_SIZE], number[2 * WORD_SIZE];
    const char *start = p->at;
    for (int i = 0; i < 3; i++) {
        if (i && !take(p, '_')) take(p, '.');
        read_word(p, parts[i]);
    }
    snprintf(number, sizeof number, "%s_%s", parts[1], parts[2]);
    p->pixel = strcmp(parts[0], "ps") == 0;
    if ((!p->pixel && strcmp(parts[0], "vs") != 0) || !look_up(versions, number, &p->version) ||
        (!p->pixel && p->version > 0x101 && p->version < 0x200))
        fail(p, "expected a version such as vs_2_0, not", start);
    emit(p, (p->pixel ? 0xffff0000u : 0xfffe0000u) | p->version);
}

static bool next_line(parser *p) {
    if (p->out->count && peek(p) && peek(p) != '\n') fail(p, "expected the end of the line before", p->at);
    while (take(p, '\n')) p->line++;
    return peek(p) != 0;
}

bool assemble(const char *text, assembly *out) {
    parser p = {.at = text, .line = 1, .out = out};
    out->count = 0;
    out->error[0] = 0;
    next_line(&p);
    read_version(&p);
    while (next_line(&p)) read_instruction(&p);
    emit(&p, 0x0000ffff);
    if (failed(&p)) out->count = 0;
    return !failed(&p);
}
