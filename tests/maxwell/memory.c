/* Loads, stores and atomics, against a model that takes the lanes one after another. */
#include "support.h"

#include "base/util.h"
#include "nvn_cpu/maxwell_atomic.h"

enum { LANES = 24, BYTES = 512, U8 = 0, S8, U16, S16, B32, B64, B128 };

/* The address is in R0 and R1, the result from R4 on, and the data from R8 on. */
#define LOAD(op, size) (SM_OP((op) | (size)) | 4)
#define STORE(op, size) (SM_OP((op) | (size)) | 8)
#define OFFSET(bytes, bits, at) SM_AT((uint32_t)(bytes) & (uint32_t)((UINT64_C(1) << (bits)) - 1), at)
#define WIDE SM_AT(1, 45)

/* A window that crosses a multiple of 2^32, after `before` others. */
static const uint64_t base = UINT64_C(0x4ffffff00);

static gr_maxwell_table windows(uint32_t before) {
    gr_maxwell_table table = {.window_count = gr_min_u32(before + 2, GR_MAXWELL_WINDOWS)};
    for (uint32_t i = 0; i < GR_MAXWELL_WINDOWS; i++)
        table.windows[i] = (gr_maxwell_window){i << 12, i < before ? 4 : 5, 16, 0};
    table.windows[before] = (gr_maxwell_window){(uint32_t)base, (uint32_t)(base >> 32), BYTES, 0};
    for (uint32_t i = before + 1; i < GR_MAXWELL_WINDOWS; i++) table.windows[i].address_low += 1 << 20;
    return table;
}

static void point(sm_lane *lane, uint64_t address) {
    lane->r[0] = (uint32_t)address;
    lane->r[1] = (uint32_t)(address >> 32);
}

static uint32_t noise(uint32_t n) { return (n + 1) * 0x9e3779b9u ^ (n * 0x85ebca6bu >> 13); }

static void fill(uint32_t *words, size_t count, uint32_t seed) {
    for (size_t i = 0; i < count; i++) words[i] = noise(seed + (uint32_t)i);
}

static gr_status run_global(const uint64_t *code, uint32_t count, uint32_t before, void *memory, sm_lane *lanes) {
    gr_maxwell_table table = windows(before);
    sm_program program = {.code = code,
                          .count = count,
                          .group_size = LANES,
                          .local_bytes = BYTES,
                          .shared_bytes = BYTES,
                          .global = memory,
                          .global_size = BYTES,
                          .banks[GR_MAXWELL_BANKS] = {&table, sizeof table}};
    return sm_try(&program, lanes, LANES);
}

static void expect_loaded(const sm_lane *lane, const void *at, uint32_t size) {
    uint32_t want[4] = {0}, bytes = gr_sm_size_bytes(size);
    memcpy(want, at, bytes);
    if ((size == S8 || size == S16) && want[0] >> (8 * bytes - 1)) want[0] |= UINT32_MAX << 8 * bytes;
    cr_assert_arr_eq(&lane->r[4], want, sizeof want, "size %u: %08x, not %08x", size, lane->r[4], want[0]);
}

/* Two lanes store to each place, and the later one wins. Each lane has local memory of its own. */
Test(maxwell_memory, every_size_in_every_space) {
    enum { GLOBAL, GENERIC, SHARED, LOCAL, SPACES };
    for (uint32_t size = U8; size <= B128; size++) {
        const uint64_t near = OFFSET(-32, 24, 20), generic = SM_AT(size, 53) | SM_AT(1, 52) | OFFSET(-32, 32, 20);
        const uint64_t code[SPACES][2] = {{STORE(0xeed8, size) | WIDE | near, LOAD(0xeed0, size) | WIDE | near},
                                          {STORE(0xbc00, 0) | generic, LOAD(0x9c00, 0) | generic},
                                          {STORE(0xef58, size) | near, LOAD(0xef48, size) | near},
                                          {STORE(0xef50, size) | near, LOAD(0xef40, size) | near}};
        for (uint32_t space = 0; space < SPACES; space++) {
            uint32_t memory[BYTES / 4], want[BYTES / 4], bytes = gr_sm_size_bytes(size);
            sm_lane lanes[LANES] = {0};
            fill(memory, BYTES / 4, 0);
            fill(want, BYTES / 4, 0);
            for (uint32_t i = 0; i < LANES; i++) {
                uint32_t at = 240 + (i / 2 + 1) * bytes;
                point(&lanes[i], (space < SHARED ? base : 0) + at + 32);
                fill(&lanes[i].r[8], 4, 1000 + 4 * i);
                if (space < SHARED) memcpy((uint8_t *)want + at, &lanes[i].r[8], bytes);
            }
            cr_assert_eq(run_global(code[space], 2, (size * 4 + space + 4) % 32, memory, lanes), GR_OK);
            cr_assert_arr_eq(memory, want, BYTES, "size %u in space %u", size, space);
            for (uint32_t i = 0; i < LANES; i++)
                expect_loaded(&lanes[i], &lanes[space == LOCAL ? i : i | 1].r[8], size);
        }
    }
}

Test(maxwell_memory, an_address_outside_the_windows_faults) {
    const uint64_t outside[] = {0, base - 4, base + BYTES, base + (UINT64_C(1) << 32), (uint32_t)base};
    for (size_t n = 0; n < GR_COUNT_OF(outside); n++) {
        uint32_t memory[BYTES / 4] = {0};
        sm_lane lanes[LANES] = {0};
        for (uint32_t i = 0; i < LANES; i++) point(&lanes[i], i == 5 ? outside[n] : base);
        uint64_t load = LOAD(0xeed0, B32) | WIDE, skipped = sm_if(0, false, load);
        cr_assert_eq(run_global(&skipped, 1, 0, memory, lanes), GR_OK);
        cr_assert_neq(run_global(&load, 1, 0, memory, lanes), GR_OK, "address %zu", n);
    }
}

Test(maxwell_memory, constants) {
    static uint32_t banks[2][1 << 14];
    static const struct {
        uint32_t size, mode, offset, index, bank, at;
    } rows[] = {
        {U8, 0, 5, 2, 0, 7},       {S8, 0, 0xffff, 7, 0, 6},       {U16, 0, 2, 4, 0, 6},
        {S16, 0, 0, 10, 0, 10},    {B32, 0, 0x9000, 8, 0, 0x9008}, {B64, 0, 8, 16, 0, 24},
        {B32, 1, 8, 0xfffc, 1, 4}, {B32, 2, 8, 0x10004, 1, 12},    {B64, 3, 0, 0x10008, 1, 8},
    };
    fill(banks[0], 1 << 14, 0);
    fill(banks[1], 1 << 14, 1 << 14);
    for (size_t n = 0; n < GR_COUNT_OF(rows); n++) {
        sm_lane lane = {.r = {rows[n].index}};
        sm_program program = {
            SM_CODE(LOAD(0xef90, rows[n].size) | SM_AT(rows[n].mode, 44) | SM_AT(3, 36) | SM_AT(rows[n].offset, 20)),
            .group_size = 1, .banks = {[3] = {banks[0], 1 << 16}, {banks[1], 1 << 16}}};
        sm_run(&program, &lane, 1);
        expect_loaded(&lane, (uint8_t *)banks[rows[n].bank] + rows[n].at, rows[n].size);
        cr_assert_eq(program.needs.bank_bytes[3], 1 << 16);
    }
}

static uint64_t model(uint32_t op, uint32_t type, uint64_t old, uint64_t value, uint64_t swap) {
    uint64_t sign = type == GR_SM_ATOMIC_S32 ? 1u << 31 : type == GR_SM_ATOMIC_S64 ? UINT64_C(1) << 63 : 0;
    union {
        uint32_t bits;
        float number;
    } a = {(uint32_t)old}, b = {(uint32_t)value};
    a.number += b.number;
    switch (op) {
    case GR_SM_ATOMIC_ADD: return type == GR_SM_ATOMIC_F32 ? a.bits : old + value;
    case GR_SM_ATOMIC_MIN: return (value ^ sign) < (old ^ sign) ? value : old;
    case GR_SM_ATOMIC_MAX: return (value ^ sign) > (old ^ sign) ? value : old;
    case GR_SM_ATOMIC_INC: return old >= value ? 0 : old + 1;
    case GR_SM_ATOMIC_DEC: return old == 0 || old > value ? value : old - 1;
    case GR_SM_ATOMIC_AND: return old & value;
    case GR_SM_ATOMIC_OR: return old | value;
    case GR_SM_ATOMIC_XOR: return old ^ value;
    case GR_SM_ATOMIC_EXCH: return value;
    default: return old == value ? swap : old;
    }
}

static void fill_operands(sm_lane *lane, uint32_t i, uint32_t op, uint32_t type) {
    fill(&lane->r[8], 4, 4 * i);
    if (op == GR_SM_ATOMIC_INC || op == GR_SM_ATOMIC_DEC) lane->r[8] = 2 + i % 3;
    if (type == GR_SM_ATOMIC_F32) lane->r[8] = (lane->r[8] & 0x81ffffffu) | 0x40000000u;
    for (uint32_t word = 0; word < 4 && op == GR_SM_ATOMIC_CAS; word++)
        lane->r[8 + word] = noise(4 * i + word) >> 9 & 1;
}

/* The lanes share three cells. A load after the atomic leaves the end result in R12. */
static void check_atomic(uint64_t instruction, uint32_t op, uint32_t type, bool shared, bool returns) {
    size_t bytes = 4 * (size_t)gr_sm_atomic_words((gr_sm_atomic_type)type);
    uint32_t memory[BYTES / 4] = {0};
    uint64_t cells[3] = {0}, olds[LANES];
    sm_lane lanes[LANES] = {0};
    for (uint32_t i = 0; i < LANES; i++) {
        uint64_t value = 0, swap = 0;
        point(&lanes[i], (shared ? 0 : base) + UINT64_C(8) * (i % 3));
        fill_operands(&lanes[i], i, op, type);
        memcpy(&value, &lanes[i].r[8], bytes);
        memcpy(&swap, &lanes[i].r[8 + bytes / 4], bytes);
        olds[i] = returns ? cells[i % 3] : 0;
        cells[i % 3] = model(op, type, cells[i % 3], value, swap) & UINT64_MAX >> (64 - 8 * bytes);
    }
    uint64_t code[] = {instruction | (shared ? SM_AT(4, 30) : SM_AT(16, 28)),
                       (shared ? SM_OP(0xef48 | B64) : SM_OP(0xeed0 | B64) | WIDE) | SM_AT(16, 20) | 12};
    cr_assert_eq(run_global(code, 2, 0, memory, lanes), GR_OK);
    for (uint32_t i = 0; i < LANES; i++) {
        cr_assert_arr_eq(&lanes[i].r[4], &olds[i], 8, "%016" PRIx64 ": what lane %u found", instruction, i);
        cr_assert_arr_eq(&lanes[i].r[12], &cells[i % 3], 8, "%016" PRIx64 ": cell %u", instruction, i % 3);
    }
}

Test(maxwell_memory, atomics_go_in_lane_order) {
    const uint64_t registers = SM_AT(8, 20) | 4;
    for (uint32_t type = 0; type <= GR_SM_ATOMIC_S64; type++) {
        for (uint32_t op = 0; op <= GR_SM_ATOMIC_EXCH; op++) {
            bool counts = op == GR_SM_ATOMIC_INC || op == GR_SM_ATOMIC_DEC;
            if (type == GR_SM_ATOMIC_F16X2 || (type == GR_SM_ATOMIC_F32 && op) || (counts && type)) continue;
            check_atomic(SM_OP(0xed01) | SM_AT(op, 52) | SM_AT(type, 49) | registers, op, type, false, true);
            if (op < GR_SM_ATOMIC_EXCH)
                check_atomic(SM_OP(0xebf9) | SM_AT(op, 23) | SM_AT(type, 20) | 8, op, type, false, false);
            if (type != GR_SM_ATOMIC_F32)
                check_atomic(SM_OP(0xec00) | SM_AT(op, 52) | SM_AT(gr_min_u32(type, 3), 28) | registers, op, type, true,
                             true);
        }
    }
    for (uint32_t wide = 0; wide < 2; wide++) {
        check_atomic(SM_OP(0xeef1) | SM_AT(wide, 49) | registers, GR_SM_ATOMIC_CAS, 2 * wide, false, true);
        check_atomic(SM_OP(0xee40) | SM_AT(wide, 52) | registers, GR_SM_ATOMIC_CAS, 2 * wide, true, true);
    }
}

Test(maxwell_memory, half_sums_and_swaps_that_report) {
    uint32_t memory[BYTES / 4] = {0};
    sm_lane lanes[LANES] = {0};
    for (uint32_t i = 0; i < LANES; i++) {
        point(&lanes[i], base);
        lanes[i].r[8] = 0xb8003c00; /* 1 and -0.5 */
    }
    /* RED.ADD.F16x2; then ATOMS.CAST at address 0, expecting RZ */
    uint64_t code[] = {SM_OP(0xebf9) | SM_AT(GR_SM_ATOMIC_F16X2, 20) | 8,
                       SM_OP(0xee00) | SM_AT(2, 28) | SM_AT(8, 20) | SM_AT(GR_SM_ZERO, 8) | 4};
    cr_assert_eq(run_global(code, 2, 0, memory, lanes), GR_OK);
    cr_assert_eq(memory[0], 0xca004e00); /* 24 and -12 */
    for (uint32_t i = 0; i < LANES; i++) cr_assert_eq(lanes[i].r[4], i == 0);
}
