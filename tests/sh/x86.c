/* Expected values are derived from Intel's manual. `make test-x86-peer` compares random code with Unicorn. */
#include "sh/x86.h"
#include "base/util.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

enum { BASE = 0x11000, DATA = 0x200, THUNKS = 0x300, SLOTS = 0x12000 };
enum { INTERP, ERROR_EXIT, GEAR, TICKS, FASTCALL, FASTCALL_3, STDCALL, CDECL, IMPORTS };
static char *const import_names[IMPORTS] = {"do_start_interp",  "_ErrorExit", "_PLgearDown",   "_currentTicks",
                                            "@HARDNumLoaded@8", "@Three@12",  "_CATGUYDraw@4", "_plain"};

typedef struct rig {
    gr_sh_module module;
    gr_x86_job job;
    gr_sh_import imports[IMPORTS];
    uint8_t code[THUNKS + 6 * IMPORTS + GR_SH_CODE_SLACK], copy[THUNKS + 6 * IMPORTS + GR_SH_CODE_SLACK];
    uint32_t relocations[64];
    int32_t values[IMPORTS];
} rig;

static void put32(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(value >> 8 * i);
}

/* Hex bytes, and relocated addresses: `@N` is the thunk of import N, and `#HEX` an offset in the code. */
static void assemble(rig *r, const char *source) {
    *r = (rig){.values = {[GEAR] = -2, 0x12345678, 7, 8, 9, 10}};
    r->module = (gr_sh_module){"T.SH", r->code, THUNKS + 6 * IMPORTS, BASE, r->imports, r->relocations, IMPORTS, 0};
    for (uint32_t i = 0; i < IMPORTS; i++) {
        uint32_t slot = (i + 3) % IMPORTS, thunk = THUNKS + 6 * slot; /* not in the imports' order */
        r->imports[i] = (gr_sh_import){import_names[i], thunk};
        put32(r->code + thunk, 0x25ff);
        put32(r->code + thunk + 2, SLOTS + 4 * i);
    }
    for (uint32_t at = 0; *source;) {
        char *end = (char *)source + 1;
        if (*source == '@' || *source == '#') {
            uint32_t number = (uint32_t)strtoul(source + 1, &end, 16);
            put32(r->code + at, BASE + (*source == '@' ? r->imports[number].thunk : number));
            r->relocations[r->module.relocation_count++] = at;
            at += 4;
        } else if (*source != ' ') {
            r->code[at++] = (uint8_t)strtoul((char[]){source[0], *end++, 0}, NULL, 16);
        }
        source = end;
    }
    memcpy(r->copy, r->code, sizeof r->code);
    r->job = (gr_x86_job){.module = &r->module, .code = r->copy, .values = r->values};
}

#define EXIT(offset) " 68 #" #offset " 68 @0 C3 "

static uint32_t run(rig *r) {
    gr_error error = {0};
    uint32_t resume = 0;
    cr_assert_eq(gr_x86_run(&r->job, 0, &resume, &error), GR_OK, "%s", error.message);
    return resume;
}

Test(x86, instructions_give_the_manuals_results) {
    /* Flags: 1 carry, 4 parity, 10 adjust, 40 zero, 80 sign, 800 overflow. */
    static const struct {
        const char *source;
        uint32_t eax, flags, checked;
    } cases[] = {
        {"B0 7F 04 01", 0x80, 0x890, 0x8d5},
        {"B8 FFFF0100 66 83C0 01", 0x10000, 0x55, 0x8d5},
        {"F9 83D0 FF", 0, 0x55, 0x8d5},
        {"F9 80DC 00", 0xff00, 0x95, 0x8d5},
        {"B8 00000080 83F8 01", 0x80000000, 0x814, 0x8d5},
        {"F9 48", 0xffffffff, 0x95, 0x8d5},
        {"B0 80 F6D8", 0x80, 0x881, 0x8d5},
        {"F9 B0 F0 24 3C 0C 01 34 10 F7D0 A8 21", 0xffffffde, 0x44, 0x8c5},
        {"66 B8 01E0 66 D1F8", 0xf000, 0x85, 0x8c5},
        {"F9 B0 01 C1E0 20", 1, 1, 0x8d5},
        {"B0 81 D0C0", 3, 0x801, 0x801},
        {"B0 81 C0C8 04", 0x18, 0, 1},
        {"F9 B0 02 D1D8", 0x80000001, 0x800, 0x801},
        {"F9 B0 40 B1 0B D2D0", 2, 1, 1},
        {"B8 78563412 BA F0DEBC9A 0FACD0 08", 0xf0123456, 0x84, 0xc5},
        {"66 B8 3412 66 BA CDAB 66 0FA4D0 04", 0x234a, 1, 0xc5},
        {"48 F7E0 92", 0xfffffffe, 0x801, 0x801},
        {"B0 FE B1 40 F6E9", 0xff80, 0, 0x801},
        {"B1 B6 66 69C1 0001", 0xb600, 0x801, 0x801},
        {"6A F9 58 99 6A 02 59 F7F9 C1E0 08 88D0", 0xfffffdff, 0, 0},
        {"66 B8 00FF B1 02 F6F9", 0x80, 0, 0},
        {"66 B8 0301 B1 10 F6F1", 0x310, 0, 0},
        {"B0 80 66 98 98", 0xffffff80, 0, 0},
        {"B4 80 66 99 92", 0xffff, 0, 0},
        {"B7 90 0FBEC7 0FB7C0", 0xff90, 0, 0},
        {"B3 10 B1 03 8D44CB FE 8D0485 01000000", 0x99, 0, 0},
        {"B0 05 60 31C0 FF4424 1C 61", 6, 0, 0},
        {"55 89E5 83EC 40 0345 C0 C645 FF 07 0245 FF C9", 7, 0, 0},
        {"3C 01 0F9CC0 0F97C4", 1, 0, 0},
        {"B1 04 01C8 E2 FC E3 01 40", 10, 0, 0},
        {"6A 06 E8 02000000 EB 07 8B4424 04 C2 0400", 6, 0, 0},
        {"B0 12 0FBAE8 1F 0FC8 0FBDC0", 28, 0, 0x41},
        {"BF #210 B0 41 B1 03 F3AA BE #210 A5 A1 #213", 0x414141, 0, 0},
        {"BF #210 C647 05 09 B0 09 49 F2AE 91", 0xfffffff9, 0x40, 0x40},
        {"E8 00000000 58", BASE + 5, 0, 0},
        /* Imports as variables, through a pointer, and with fields that read as zeros. */
        {"0FBF05 @2", 0xfffffffe, 0, 0},
        {"BB @3 66 8B43 02", 0x1234, 0, 0},
        {"BB @3 8B43 06 B1 0C 0B81 @3", 0, 0x40, 0x40},
        {"800D @3 07 A1 @3", 0x1234567f, 0, 0},
        /* Imports as functions: what is left on the stack shows how much each took. */
        {"6A 10 68 #D 68 @4 C3 59 01C8", 0x17, 0, 0},
        {"6A 10 6A 20 BB @5 FFD3 59 01C8", 0x18, 0, 0},
        {"6A 10 6A 20 FF15 18200100 59 01C8", 0x19, 0, 0},
        {"6A 10 E8 05030000 59 01C8", 0x1a, 0, 0},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        char source[256];
        snprintf(source, sizeof source, "%s A3 #200 9C 8F05 #204" EXIT(2F0), cases[i].source);
        rig r;
        assemble(&r, source);
        cr_expect_eq(run(&r), 0x2f0);
        uint32_t got[2] = {0};
        for (int byte = 0; byte < 8; byte++) got[byte / 4] |= (uint32_t)r.copy[DATA + byte] << byte % 4 * 8;
        cr_expect(got[0] == cases[i].eax && (got[1] & cases[i].checked) == cases[i].flags, "%s: eax %x, flags %x",
                  cases[i].source, got[0], got[1]);
    }
}

Test(x86, toggles_choose_and_hinges_write) {
    for (int32_t gear = -2; gear <= 2; gear++) {
        rig r;
        assemble(&r, "66 833D @2 FF 7F 0B" EXIT(100) EXIT(110));
        r.values[GEAR] = gear;
        cr_expect_eq(run(&r), gear > -1 ? 0x110 : 0x100);
        cr_expect_geq(r.job.written_from, r.job.written_to);

        assemble(&r, "E8 00000000 5B 81C3 FD000000 66 A1 @2 66 F7D8 66 8943 0A 66 8943 06" EXIT(100));
        r.values[GEAR] = gear;
        cr_expect_eq(run(&r), 0x100);
        cr_expect_eq((int16_t)(r.copy[0x10c] | r.copy[0x10d] << 8), -gear);
        cr_expect(r.job.written_from == 0x108 && r.job.written_to == 0x10e);
    }
    cr_expect(gr_x86_is_input("_PLhook") && gr_x86_is_input("@HardpointAngle@4"));
    cr_expect(!gr_x86_is_input("do_start_interp") && !gr_x86_is_input("_ErrorExit"));
}

Test(x86, faults_name_the_file_offset_and_cause) {
    static const struct {
        const char *source;
        gr_status status;
        const char *message;
    } cases[] = {
        {"90 D9E8", GR_ERR_UNSUPPORTED, "0001: x86: unknown instruction D9"},
        {"64 A1 00000000", GR_ERR_UNSUPPORTED, "0000: x86: unknown instruction 64"},
        {"8DC0", GR_ERR_UNSUPPORTED, "0000: x86: unknown instruction 8D C0"},
        {"66 C3", GR_ERR_UNSUPPORTED, "0000: x86: unknown instruction 66 C3"},
        {"66666666666666 90", GR_ERR_UNSUPPORTED, "0000: x86: unknown instruction 66 66"},
        {"C605 #32F B8 E9 23030000", GR_ERR_UNSUPPORTED, "032F: x86: unknown instruction B8 at the end"},
        {"C605 #32F 90 E9 23030000", GR_ERR_CORRUPT, "0330: x86: it runs off the end"},
        {"A1 34125000", GR_ERR_UNSUPPORTED, "0000: x86: it reads address 0x00501234, outside the shape"},
        {"A3 #32E", GR_ERR_UNSUPPORTED, "0000: x86: it writes address 0x0001132e"},
        {"68 00104000 C3", GR_ERR_UNSUPPORTED, "0005: x86: it jumps to address 0x00401000"},
        {EXIT(330), GR_ERR_UNSUPPORTED, "000A: x86: it resumes at address 0x00011330"},
        {"BB @3 8943 02", GR_ERR_UNSUPPORTED, "0005: x86: it writes byte 5 of _currentTicks"},
        {"F7F1", GR_ERR_CORRUPT, "0000: x86: it divides by zero"},
        {"BA 00000080 49 F7F9", GR_ERR_CORRUPT, "0006: x86: a quotient does not fit in 32 bits"},
        {"B0 80 41 F6F9", GR_ERR_CORRUPT, "0003: x86: a quotient does not fit in 8 bits"},
        {"68 @1 C3", GR_ERR_CORRUPT, "0005: x86: it calls _ErrorExit"},
        {"C3", GR_ERR_CORRUPT, "0000: x86: it reads more of the stack than it pushed"},
        {"E8 FBFFFFFF", GR_ERR_LIMIT, "0000: x86: it overruns its stack"},
        {"EB FE", GR_ERR_LIMIT, "0000: x86: it passes the limit"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        rig r;
        gr_error error = {0};
        uint32_t resume;
        char expected[128];
        snprintf(expected, sizeof expected, "T.SH: offset 0x%s", cases[i].message);
        assemble(&r, cases[i].source);
        cr_expect_eq(gr_x86_run(&r.job, 0, &resume, &error), cases[i].status, "%s", cases[i].source);
        cr_expect(strstr(error.message, expected), "%s: %s", cases[i].source, error.message);
    }
}

enum { LISTING = 1024 };

static void list_instruction(void *user, uint32_t offset, uint32_t size, const char *text) {
    snprintf(strchr(user, 0), LISTING - strlen(user), "%X+%u %s; ", offset, size, text);
}

static void list_exit(void *user, uint32_t resume) {
    snprintf(strchr(user, 0), LISTING - strlen(user), "exit %X; ", resume);
}

Test(x86, exploring_lists_each_instruction_and_exit_once) {
    static const char *const cases[][2] = {
        {"66 833D @2 FF 75 0B" EXIT(100) "0F0B",
         "0+8 cmp word [_PLgearDown], -1; 8+2 jne code+0x0015; A+5 push code+0x0100; F+5 push do_start_interp; "
         "14+1 ret; exit 100; 15+2 unknown instruction 0F 0B; "},
        {"68 #100 72 06 58 68 #110 68 @0 C3",
         "0+5 push code+0x0100; 5+2 jb code+0x000D; 7+1 pop eax; 8+5 push code+0x0110; D+5 push do_start_interp; "
         "12+1 ret; exit 110; exit 100; "},
        {"68 #B 68 @4 C3 E8 01000000 CC 5B EB FE",
         "0+5 push code+0x000B; 5+5 push @HARDNumLoaded@8; A+1 ret; B+5 call code+0x0011; 11+1 pop ebx; "
         "12+2 jmp code+0x0012; "},
        {"E8 02000000 FFE0 8864CB F0 F3 66A5 66 98 0FA5D0 C2 0400",
         "0+5 call code+0x0007; 5+2 jmp eax; 7+4 mov byte [ebx+ecx*8-0x10], ah; B+3 rep movsw; E+2 cbw; "
         "10+3 shld eax, edx, cl; 13+3 ret 4; "},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        rig r;
        char listing[LISTING] = "";
        assemble(&r, cases[i][0]);
        cr_expect_eq(gr_x86_explore(&r.module, 0, &(gr_x86_visitor){list_instruction, list_exit, listing}), GR_OK);
        cr_expect_str_eq(listing, cases[i][1], "%s", listing);
    }
}
