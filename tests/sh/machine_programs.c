/* Hand-built programs: the records that the samples lack, and bad input. A program starts at offset 0x0E. */
#include "machine_support.h"

#include <stdarg.h>

#define HEADER "FFFF 0000 0A00 0800 0100 0200 0300 "
#define POOL "8200 0300 0000 010002000300 040005000600 070008000900 " /* 24 bytes */
#define FACE(color) "FC 01 00 " #color "00 03 000102 "                /* 9 bytes */

/* A sample lends its container: with `whole`, JET.SH, whose CODE keeps its size and so its imports. */
static gr_status build(const char *hex, bool whole, gr_sh_shape **shape, gr_error *error) {
    size_t size;
    uint8_t *file = (uint8_t *)read_sample("files", whole ? "JET.SH" : "TOWER.SH", "", &size);
    uint8_t *section = memmem(file, size, "CODE", 4), *code = file + gr_le32(section + 20);
    uint32_t length = 0;
    for (; *hex; hex += *hex == ' ' ? 1 : 2)
        if (*hex != ' ') code[length++] = (uint8_t)strtol((char[]){hex[0], hex[1], 0}, NULL, 16);
    for (int i = 0; i < 4 && !whole; i++) section[8 + i] = (uint8_t)(length >> 8 * i);
    gr_status status = gr_sh_shape_load("T.SH", file, size, shape, error);
    free(file);
    return status;
}

static gr_sh_shape *program(const char *hex, bool whole) {
    char text[4000];
    gr_sh_shape *shape;
    gr_error error;
    snprintf(text, sizeof text, HEADER "%s", hex);
    cr_assert_eq(build(text, whole, &shape, &error), GR_OK, "%s", error.message);
    return shape;
}

/* Writes down the start of what it is told. A box is outside if it is one unit wide. */
typedef struct recorder {
    gr_sh_stage stage;
    char text[400];
    gr_sh_counts counts;
    gr_error error;
    int open_parts;
} recorder;

__attribute__((format(printf, 2, 3))) static void note(gr_sh_stage *stage, const char *format, ...) {
    recorder *r = (recorder *)stage;
    size_t length = strlen(r->text);
    if (length > sizeof r->text / 2) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->text + length, sizeof r->text - length, format, arguments);
    va_end(arguments);
}

static void on_vertices(gr_sh_stage *s, uint32_t slot, uint32_t count, const uint8_t *words) {
    if (slot || count != 3) note(s, "load %u+%u:%d;", slot, count, words[0]);
}
static void on_color(gr_sh_stage *s, uint32_t slot, uint8_t color, gr_sh_vector n) {
    note(s, "shade %u:%d %d,%d,%d;", slot, color, n.right, n.up, n.forward);
}
static void on_face(gr_sh_stage *s, const gr_sh_face_record *face) { note(s, "%d;", face->color); }
static void on_stroke(gr_sh_stage *s, const uint16_t *slots, uint32_t count, uint8_t color) {
    note(s, "stroke %u:%d-%d %d;", count, slots[0], slots[count - 1], color);
}
static void on_texture(gr_sh_stage *s, const char *name) { note(s, "texture %s;", name ? name : "none"); }
static void on_no_overlap(gr_sh_stage *s, bool on) { note(s, "no_overlap %d;", on); }
static void on_enter(gr_sh_stage *s, const gr_sh_part *part) {
    ((recorder *)s)->open_parts++;
    note(s, "enter %d eye %d,%d,%d;", part->angles.heading, s->eye.right, s->eye.up, s->eye.forward);
}
static void on_leave(gr_sh_stage *s) {
    ((recorder *)s)->open_parts--;
    note(s, "leave;");
}
static gr_sh_box on_box(gr_sh_stage *s, uint32_t slot, gr_sh_vector extents) {
    note(s, "box %u;", slot);
    return extents.right == 1 ? GR_SH_BOX_OUTSIDE : GR_SH_BOX_INSIDE;
}
static int32_t on_pixels(gr_sh_stage *s, int32_t size) { return (void)s, size / 2; }

static gr_status record(gr_sh_machine *machine, const gr_sh_shape *shape, const char *state_text, recorder *r) {
    static const gr_sh_stage_calls calls = {on_vertices,   on_color, on_face,  on_stroke, on_texture,
                                            on_no_overlap, on_enter, on_leave, on_box,    on_pixels};
    char text[100];
    gr_sh_input inputs[8];
    int32_t values[16];
    gr_sh_settings settings;
    snprintf(text, sizeof text, "%s", state_text ? state_text : "");
    gr_sh_state state = parse_state(text, inputs);
    gr_sh_resolve_state(shape, &state, &settings, values);
    *r = (recorder){.stage = {&calls, {100, 200, 300}, true}};
    gr_status status = gr_sh_machine_run(machine, shape, &settings, values, &r->stage, &r->counts, &r->error);
    cr_expect(r->open_parts == 0 && r->stage.eye.forward == 300);
    return status;
}

#define CHILDREN "1E" FACE(01) "1E" FACE(02) "1E"
#define PART(angles) "C400 0A00 1400 1E00 " angles " 0100 1E 1E"

Test(machine, records_do_what_the_format_says) {
    static const struct {
        const char *hex, *want, *state;
    } cases[] = {
        {POOL "BC 07 0800 1000 2E00 0900 9600 0800 0000 1E", "stroke 1:2-2 7;stroke 2:1-0 9;", NULL},
        {"7A00 0500 0600 0700 181C F6 8303 09 7F8100 1E", "load 899+1:5;shade 899:9 127,-127,0;", NULL},
        {"E200 4142434445464748494A4B4C4D4E E000 0200 1E", "texture ABCDEFGHIJKLMN;texture none;", NULL},
        {"B800 0100 CA00 0000 3400 4200 00 B800 0000 00", "no_overlap 1;no_overlap 0;", NULL},
        /* A normal comes with 20 alone, and only 40 culls. An eye in the face's plane sees it. */
        {POOL "FC 21 02 0100 0380 0000 0000 000000 03 000102 1E", "1;", NULL},
        {POOL "FC 41 02 0100 0380 0000 0000 000000 03 000102" FACE(02) "1E", "2;", NULL},
        {POOL "FC 41 00 0101 0380 0000 0000 6400 0000 0000 03 000102 1E", "257;", NULL},
        {POOL "7800 0800 0100 0100 0100 0900" FACE(01) FACE(02) "1E", "box 1;2;", NULL},
        {POOL "7800 0800 0200 0100 0100 0900" FACE(01) FACE(02) "1E", "box 1;1;2;", NULL},
        {POOL "7800 0800 0100 0100 0100 0070" FACE(01) "1E", "1;", NULL},
        {POOL "C800 1400 0A00 0900" FACE(01) FACE(02) "1E", "1;2;", NULL},
        {POOL "C800 1300 0A00 0900" FACE(01) FACE(02) "1E", "2;", NULL},
        {POOL "C800 1300 0A00 0900" FACE(01) FACE(02) "1E", "1;2;", "pixels=1 PIXELS=10"},
        /* The frame counter has 15 bits: 32,769 is 1, where 32,769 mod 3 is 0. */
        {POOL "4000 0300 0600 0500 0D00" CHILDREN, "1;", "frame=32769"},
        /* On the plane, A is first. */
        {POOL "6C00 0800 C800 0300 0B00" CHILDREN, "1;2;", NULL},
        {POOL "6C00 0800 C900 0300 0B00" CHILDREN, "2;1;", NULL},
        {POOL "6C00 0C00 FF7F 0300 0B00" CHILDREN, "1;2;", NULL},
        {POOL "0600 0100 9CFF 0100 38FF 0100 D4FE 0300 0B00" CHILDREN, "1;2;", NULL},
        {POOL "0600 0100 9CFF 0100 38FF 0100 D3FE 0300 0B00" CHILDREN, "2;1;", NULL},
        /* The eye is 90,180,270 from the part. Turned right, the part has the world's forward on its left. */
        {PART("0000 0000 0000"), "enter 0 eye 90,180,270;leave;", NULL},
        {PART("0040 0000 0000"), "enter 16384 eye -270,180,90;leave;", NULL},
        {PART("0000 0040 0000"), "enter 0 eye 90,-270,180;leave;", NULL},
        {PART("0000 0000 0040"), "enter 0 eye 180,-90,270;leave;", NULL},
    };
    EACH_DISPATCH(dispatch) {
        gr_sh_machine *machine = gr_sh_machine_create(dispatch);
        for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
            gr_sh_shape *shape = program(cases[i].hex, false);
            recorder r;
            cr_expect_eq(record(machine, shape, cases[i].state, &r), GR_OK, "case %zu: %s", i, r.error.message);
            cr_expect_str_eq(r.text, cases[i].want, "case %zu: %s", i, r.text);
            gr_sh_shape_destroy(shape);
        }
        gr_sh_machine_destroy(machine);
    }
}

/* The sizes are fighters-codex's. Operands are odd bytes, so a size that is too small fails; one too large eats the
 * face. */
Test(machine, unknown_records_are_stepped_over_and_counted) {
    static const uint8_t sizes[][2] = {{0x3A, 6},  {0x44, 4}, {0x46, 2}, {0x4E, 2}, {0x66, 10}, {0x68, 8},  {0x72, 4},
                                       {0x76, 10}, {0xB2, 2}, {0xD0, 4}, {0xD2, 8}, {0xDA, 4},  {0xDC, 12}, {0xE4, 20},
                                       {0xE6, 10}, {0xE8, 6}, {0xEA, 8}, {0xEE, 2}, {0x70, 2},  {0x80, 2}};
    for (size_t i = 0; i < GR_COUNT_OF(sizes); i++) {
        char hex[200];
        snprintf(hex, sizeof hex, POOL "%02X%.*s" FACE(01) "1E", sizes[i][0], 2 * sizes[i][1] - 2,
                 "1111111111111111111111111111111111111111");
        gr_sh_shape *shape = program(hex, false);
        cr_expect_eq(gr_sh_shape_get_info(shape)->unknown[sizes[i][0] / 2], 1);
        EACH_DISPATCH(dispatch) {
            gr_sh_machine *machine = gr_sh_machine_create(dispatch);
            recorder r;
            cr_expect_eq(record(machine, shape, NULL, &r), GR_OK, "%s", hex);
            cr_expect(r.counts.records == 4 && r.counts.faces == 1 && r.counts.unknown[sizes[i][0] / 2] == 1, "%s",
                      hex);
            gr_sh_machine_destroy(machine);
        }
        gr_sh_shape_destroy(shape);
    }
}

#define TWICE "1200 0500 1200 0100 1E "
#define EIGHT(x) x x x x x x x x
#define EXIT(address) "68 " address " 68 2E240000 C3 " /* through JET's do_start_interp; CODE is at 0x1000 */

Test(machine, bad_programs_end_with_the_file_offset_and_cause) {
    static const struct {
        const char *hex;
        gr_status status;
        const char *want;
    } cases[] = {
        {"4800 FCFF", GR_ERR_LIMIT, "0x000E: an endless loop"},
        {EIGHT(TWICE TWICE TWICE TWICE TWICE TWICE TWICE TWICE) "1E", GR_ERR_LIMIT, "too many calls"},
        {"F000" EXIT("0E100000"), GR_ERR_LIMIT, "0x000E: an endless loop"},
        {"1200 FCFF", GR_ERR_LIMIT, "0x000E: recursion is too deep"},
        {"6C00 0600 0000 F8FF F6FF", GR_ERR_LIMIT, "0x000E: recursion is too deep"},
        {"C400 0100 0100 0100 0100 0100 0100 F0FF", GR_ERR_LIMIT, "0x000E: recursion is too deep: more than 64 parts"},
        {"38 0000", GR_ERR_CORRUPT, "0x000E: jump jumps out of range, to 0x0011"},
        {"4800 00FF", GR_ERR_CORRUPT, "0x000E: jump jumps out of range, to -0x00EE"},
        {"6E00 FFFFFF7F", GR_ERR_CORRUPT, "0x000E: call32 jumps out of range"},
        {"5000 00000080", GR_ERR_CORRUPT, "0x000E: jump32 jumps out of range"},
        {"4000 0100 0070", GR_ERR_CORRUPT, "0x000E: frames jumps out of range"},
        {"4000 0000 1E", GR_ERR_CORRUPT, "0x000E: the animation has no frames"},
        {"3400", GR_ERR_CORRUPT, "0x0010: the program runs off the end"},
        {"3400 0102", GR_ERR_CORRUPT, "0x0010: the opcode is odd"},
        {"C400 0000", GR_ERR_CORRUPT, "0x000E: the record is cut short"},
        {"8200 FFFF 0000 1E", GR_ERR_CORRUPT, "0x000E: the record is cut short"},
        {"4000 FFFF 0000", GR_ERR_CORRUPT, "0x000E: the record is cut short"},
        {"4200 4142", GR_ERR_CORRUPT, "0x000E: the record is cut short"},
        {"FC 44 00 0000 00", GR_ERR_CORRUPT, "0x000E: the record is cut short"},
        {"8200 0200 181C 000000000000 000000000000 1E", GR_ERR_CORRUPT, "0x000E: slot 900 is out of range"},
        {"8200 0100 0400 000000000000 1E", GR_ERR_CORRUPT, "0x000E: a slot's place in the pool is 4"},
        {"F6 8403 00 000000 1E", GR_ERR_CORRUPT, "0x000E: slot 900 is out of range"},
        {"0800 F8FF 1E", GR_ERR_CORRUPT, "0x000E: slot 8191 is out of range"},
        {POOL "FC 01 04 0000 03 0000 0100 FFFF 1E", GR_ERR_CORRUPT, "0x0026: slot 65535 is out of range"},
        {FACE(01) "1E", GR_ERR_CORRUPT, "0x000E: slot 0 is used before it is loaded"}, /* though the last run did */
    };
    EACH_DISPATCH(dispatch) {
        gr_sh_machine *machine = gr_sh_machine_create(dispatch);
        for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
            gr_sh_shape *shape = program(cases[i].hex, !strncmp(cases[i].hex, "F0", 2));
            recorder r;
            char *text;
            cr_expect_eq(record(machine, shape, NULL, &r), cases[i].status, "case %zu: %s", i, r.error.message);
            cr_expect(strstr(r.error.message, "T.SH: offset 0x") && strstr(r.error.message, cases[i].want),
                      "case %zu: %s", i, r.error.message);
            cr_expect_eq(gr_sh_disassemble(shape, &text, NULL), GR_OK);
            free(text);
            gr_sh_shape_destroy(shape);
        }
        gr_sh_machine_destroy(machine);
    }
}

Test(machine, bad_headers_are_refused) {
    static const char *const cases[][2] = {
        {"FFFF 0000", "14-byte header"},
        {"0000 0000 0A00 0800 0100 0200 0300 1E", "14-byte header"},
        {"FFFF 0000 0A00 1100 0100 0200 0300 1E", "the scale is 17"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        gr_sh_shape *shape;
        gr_error error;
        cr_expect_eq(build(cases[i][0], false, &shape, &error), GR_ERR_CORRUPT);
        cr_expect(!shape && strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

/* The block adds one to the heading of the part after it, at 0x2A. */
Test(machine, what_x86_writes_lasts_for_one_run) {
    gr_sh_shape *shape = program("F000 66FF05 2A100000" EXIT("22100000") PART("0000 0000 0000"), true);
    gr_sh_machine *machine = gr_sh_machine_create(GR_SH_DISPATCH_THREADED);
    for (int i = 0; i < 3; i++) {
        recorder r;
        cr_expect_eq(record(machine, shape, NULL, &r), GR_OK, "%s", r.error.message);
        cr_expect_str_eq(r.text, "enter 1 eye 90,180,270;leave;");
    }
    gr_sh_machine_destroy(machine);
    gr_sh_shape_destroy(shape);
}

Test(machine, the_disassembly_follows_links_past_data) {
    gr_sh_shape *shape = program("38 0200 FFFF AC00 0100 1E 4400 0100 4800 0010", false);
    char *text;
    cr_assert_eq(gr_sh_disassemble(shape, &text, NULL), GR_OK);
    cr_expect_str_eq(strstr(text, "0000  FF"), "0000  FF  header scale=8 radius=10 extents=1,2,3\n"
                                               "000E  38  jump -> 0013\n"
                                               "0011      ; 2 bytes not reached\n"
                                               "0013  AC  if_destroyed -> 0018\n"
                                               "0017  1E  return\n"
                                               "0018  44  coarse 1 ; stepped over\n"
                                               "001C  48  jump -> 1020 (out of range)\n");
    free(text);
    gr_sh_shape_destroy(shape);
}
