#include "shader/x86.h"
#include "base/memory.h"

enum { MAP_0F = 1, MAP_0F38, MAP_0F3A };
enum { PLAIN, PREFIX_66, PREFIX_F3 };
enum { LONGEST = 15 };

static const struct encoding {
    uint8_t prefix, map, opcode;
    bool has_immediate;
    uint8_t predicate; /* a comparison's immediate */
} encodings[GR_X86_OP_COUNT] = {
    [GR_X86_ADD] = {PLAIN, MAP_0F, 0x58, false, 0},
    [GR_X86_MUL] = {PLAIN, MAP_0F, 0x59, false, 0},
    [GR_X86_AND] = {PLAIN, MAP_0F, 0x54, false, 0},
    [GR_X86_OR] = {PLAIN, MAP_0F, 0x56, false, 0},
    [GR_X86_XOR] = {PLAIN, MAP_0F, 0x57, false, 0},
    [GR_X86_EQ] = {PLAIN, MAP_0F, 0xc2, true, 0},
    [GR_X86_NE] = {PLAIN, MAP_0F, 0xc2, true, 4},
    [GR_X86_UNORDERED] = {PLAIN, MAP_0F, 0xc2, true, 3},
    [GR_X86_IADD] = {PREFIX_66, MAP_0F, 0xfe, false, 0},
    [GR_X86_IMUL] = {PREFIX_66, MAP_0F38, 0x40, false, 0},
    [GR_X86_IMIN] = {PREFIX_66, MAP_0F38, 0x39, false, 0},
    [GR_X86_IMAX] = {PREFIX_66, MAP_0F38, 0x3d, false, 0},
    [GR_X86_UMIN] = {PREFIX_66, MAP_0F38, 0x3b, false, 0},
    [GR_X86_UMAX] = {PREFIX_66, MAP_0F38, 0x3f, false, 0},
    [GR_X86_IEQ] = {PREFIX_66, MAP_0F, 0x76, false, 0},
    [GR_X86_SUB] = {PLAIN, MAP_0F, 0x5c, false, 0},
    [GR_X86_DIV] = {PLAIN, MAP_0F, 0x5e, false, 0},
    [GR_X86_MIN] = {PLAIN, MAP_0F, 0x5d, false, 0},
    [GR_X86_MAX] = {PLAIN, MAP_0F, 0x5f, false, 0},
    [GR_X86_AND_NOT] = {PLAIN, MAP_0F, 0x55, false, 0},
    [GR_X86_LT] = {PLAIN, MAP_0F, 0xc2, true, 1},
    [GR_X86_LE] = {PLAIN, MAP_0F, 0xc2, true, 2},
    [GR_X86_GE] = {PLAIN, MAP_0F, 0xc2, true, 13},
    [GR_X86_ISUB] = {PREFIX_66, MAP_0F, 0xfa, false, 0},
    [GR_X86_IGT] = {PREFIX_66, MAP_0F, 0x66, false, 0},
    [GR_X86_ISIGN] = {PREFIX_66, MAP_0F38, 0x0a, false, 0},
    [GR_X86_SHL] = {PREFIX_66, MAP_0F38, 0x47, false, 0},
    [GR_X86_SHR] = {PREFIX_66, MAP_0F38, 0x45, false, 0},
    [GR_X86_SAR] = {PREFIX_66, MAP_0F38, 0x46, false, 0},
    [GR_X86_BLEND] = {PREFIX_66, MAP_0F3A, 0x4a, true, 0},
    [GR_X86_FMA132] = {PREFIX_66, MAP_0F38, 0x98, false, 0},
    [GR_X86_FMA213] = {PREFIX_66, MAP_0F38, 0xa8, false, 0},
    [GR_X86_FMA231] = {PREFIX_66, MAP_0F38, 0xb8, false, 0},
    [GR_X86_MOVE] = {PLAIN, MAP_0F, 0x10, false, 0},
    [GR_X86_STORE] = {PLAIN, MAP_0F, 0x11, false, 0},
    [GR_X86_SQRT] = {PLAIN, MAP_0F, 0x51, false, 0},
    [GR_X86_ROUND] = {PREFIX_66, MAP_0F3A, 0x08, true, 0},
    [GR_X86_PERMUTE] = {PREFIX_66, MAP_0F3A, 0x04, true, 0},
    [GR_X86_TO_FLOAT] = {PLAIN, MAP_0F, 0x5b, false, 0},
    [GR_X86_TRUNCATE] = {PREFIX_F3, MAP_0F, 0x5b, false, 0},
    [GR_X86_BROADCAST] = {PREFIX_66, MAP_0F38, 0x18, false, 0},
    [GR_X86_TEST] = {PREFIX_66, MAP_0F38, 0x17, false, 0},
    [GR_X86_TAKE_LOWEST] = {PREFIX_66, MAP_0F, 0x7e, false, 0},
};

static bool make_room(gr_x86_code *code, size_t size) {
    if (code->size + size > code->capacity && !gr_reserve(&code->bytes, &code->capacity, code->size + size, 1))
        code->failed = true;
    return !code->failed;
}

void gr_x86_append(gr_x86_code *code, const uint8_t *bytes, size_t size) {
    if (!make_room(code, size)) return;
    memcpy(code->bytes + code->size, bytes, size);
    code->size += size;
}

void gr_x86_align(gr_x86_code *code, size_t alignment) {
    while (code->size % alignment && !code->failed) gr_x86_append(code, (const uint8_t[]){0x90}, 1);
}

/* No gr_x86_base needs a SIB byte. */
static uint8_t *put_operands(uint8_t *at, uint32_t to, gr_x86_operand b) {
    uint32_t mode = !b.in_memory ? 3 : b.offset < 128 ? 1 : 2, size = mode == 3 ? 0 : mode == 1 ? 1 : 4;
    *at++ = (uint8_t)(mode << 6 | (to & 7) << 3 | (b.number & 7));
    memcpy(at, &b.offset, sizeof b.offset);
    return at + size;
}

/* A VEX prefix holds `a` and the top bits of the other registers inverted. Its short form has no room for b's. */
void gr_x86_vector(gr_x86_code *code, gr_x86_op op, uint32_t to, uint32_t a, gr_x86_operand b, uint32_t immediate) {
    if (!make_room(code, LONGEST)) return;
    const struct encoding *e = &encodings[op];
    uint8_t *at = code->bytes + code->size;
    uint32_t low_to = to < 8 ? 0x80 : 0, tail = (~a & 15) << 3 | (op == GR_X86_TAKE_LOWEST ? 0 : 4) | e->prefix;
    if (e->map == MAP_0F && b.number < 8) {
        *at++ = 0xc5;
        *at++ = (uint8_t)(low_to | tail);
    } else {
        *at++ = 0xc4;
        *at++ = (uint8_t)(low_to | 0x40 | (b.number < 8 ? 0x20 : 0) | e->map);
        *at++ = (uint8_t)tail;
    }
    *at++ = e->opcode;
    at = put_operands(at, to, b);
    if (e->has_immediate) *at++ = (uint8_t)(op == GR_X86_BLEND ? immediate << 4 : immediate | e->predicate);
    code->size = (size_t)(at - code->bytes);
}

void gr_x86_gather(gr_x86_code *code, uint32_t to, gr_x86_operand from, uint32_t index, uint32_t mask) {
    const uint8_t start[] = {0xc4,
                             (uint8_t)((to < 8 ? 0x80 : 0) | (index < 8 ? 0x40 : 0) | 0x20 | MAP_0F38),
                             (uint8_t)((~mask & 15) << 3 | 4 | PREFIX_66),
                             0x92,
                             (uint8_t)(0x84 | (to & 7) << 3),
                             (uint8_t)(0x80 | (index & 7) << 3 | from.number)};
    gr_x86_append(code, start, sizeof start);
    gr_x86_append(code, (const uint8_t *)&from.offset, sizeof from.offset);
}

uint32_t gr_x86_jump(gr_x86_code *code, gr_x86_condition condition) {
    gr_x86_append(code, (const uint8_t[]){0x0f, (uint8_t)(0x80 | condition), 0, 0, 0, 0}, 6);
    return (uint32_t)code->size;
}

void gr_x86_aim(const gr_x86_code *code, uint32_t jump_end, uint32_t target) {
    uint32_t distance = target - jump_end;
    if (!code->failed) memcpy(code->bytes + jump_end - sizeof distance, &distance, sizeof distance);
}
