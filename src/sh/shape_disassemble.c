/* Lists the records and x86 instructions that the survey reached, in the order of their offsets. */
#include "base/error.h"
#include "sh/shape.h"
#include "sh/x86.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct instruction {
    const char *text;
    uint32_t size;
} instruction;

typedef struct listing {
    const gr_sh_shape *shape;
    instruction *instructions; /* for each byte of CODE, the one that starts there */
    gr_arena arena;
    char *text;
    size_t length, capacity;
    bool failed;
} listing;

GR_PRINTF(2, 3) static void put(listing *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    out->failed = out->failed || !gr_reserve((void *)&out->text, &out->capacity, out->length + length + 1, 1);
    if (out->failed) return;
    va_start(arguments, format);
    vsnprintf(out->text + out->length, length + 1, format, arguments);
    va_end(arguments);
    out->length += length;
}

static void put_vector(listing *out, const char *label, gr_sh_vector v) {
    put(out, " %s=%" PRId32 ",%" PRId32 ",%" PRId32, label, v.right, v.up, v.forward);
}

static void put_string(listing *out, const uint8_t *bytes, uint32_t most) {
    put(out, " \"");
    for (uint32_t i = 0; i < most && bytes[i]; i++) {
        if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '"' || bytes[i] == '\\')
            put(out, "\\x%02X", bytes[i]);
        else
            put(out, "%c", bytes[i]);
    }
    put(out, "\"");
}

/* From its place in the pool. */
static void put_slot(listing *out, const uint8_t *word) {
    put(out, " slot=%d", gr_sh_word(word) / 8);
    if (gr_sh_word(word) % 8) put(out, "+%d/8", gr_sh_word(word) % 8);
}

static void put_face(listing *out, const uint8_t *record, uint32_t size) {
    gr_sh_face_record face = {0};
    gr_sh_decode_face(record, &face);
    put(out, " content=%02X layout=%02X color=%d", face.content, face.layout, face.color);
    if (gr_sh_face_has_plane(record)) {
        put_vector(out, "normal", face.normal);
        put_vector(out, "center", face.center);
    }
    for (uint32_t i = 0; i < face.corner_count; i++) put(out, "%s%d", i ? "," : " slots=", face.slots[i]);
    if (!(face.content & GR_SH_TEXTURED)) return;
    gr_sh_decode_uv(record + size, &face);
    for (uint32_t i = 0; i < face.corner_count; i++)
        put(out, "%s%d,%d", i ? " " : " uv=", face.uv[i][0], face.uv[i][1]);
}

static void put_vertices(listing *out, const uint8_t *record) {
    put_slot(out, record + 4);
    put(out, " count=%d", gr_sh_word(record + 2));
    for (uint32_t i = 0; i < gr_sh_word(record + 2); i++) {
        const uint8_t *words = record + 6 + 6 * i;
        put(out, "\n%26" PRIu32 ": %" PRId32 ",%" PRId32 ",%" PRId32, gr_sh_word(record + 4) / 8u + i,
            gr_sh_signed(words), gr_sh_signed(words + 2), gr_sh_signed(words + 4));
    }
}

static void put_operands(listing *out, const uint8_t *record, gr_sh_kind kind, uint32_t size) {
    switch (kind) {
    case GR_SH_KIND_detail:
    case GR_SH_KIND_level:
        if (kind == GR_SH_KIND_level) put(out, " size=%d", gr_sh_word(record + 2));
        put(out, " below=%d", gr_sh_word(record + 4));
        break;
    case GR_SH_KIND_plane:
        for (uint32_t at = 2; at < size - 4; at += 4)
            put(out, " n=%" PRId32 ",d=%" PRId32, gr_sh_signed(record + at), gr_sh_signed(record + at + 2));
        break;
    case GR_SH_KIND_axis: put(out, " field=%d value=%" PRId32, gr_sh_word(record + 2), gr_sh_signed(record + 4)); break;
    case GR_SH_KIND_part:
        put_vector(out, "offset", gr_sh_word_vector(record + 2));
        put_vector(out, "angles", gr_sh_word_vector(record + 8));
        break;
    case GR_SH_KIND_box:
        put_slot(out, record + 2);
        put_vector(out, "extents", gr_sh_word_vector(record + 4));
        break;
    case GR_SH_KIND_vertices: put_vertices(out, record); break;
    case GR_SH_KIND_vertex:
        put_slot(out, record + 8);
        put_vector(out, "at", gr_sh_word_vector(record + 2));
        break;
    case GR_SH_KIND_vertex_color:
        put(out, " slot=%d color=%d", gr_sh_word(record + 1), record[3]);
        put_vector(out, "normal", gr_sh_byte_vector(record + 4));
        break;
    case GR_SH_KIND_face: put_face(out, record, size); break;
    case GR_SH_KIND_color: put(out, " %d", size == 2 ? record[1] : gr_sh_word(record + 2)); break;
    case GR_SH_KIND_point:
    case GR_SH_KIND_line:
        for (uint32_t at = 2; at < size; at += 2) put_slot(out, record + at);
        break;
    case GR_SH_KIND_texture:
    case GR_SH_KIND_source: put_string(out, record + 2, size - 2); break;
    case GR_SH_KIND_decal:
    case GR_SH_KIND_no_overlap:
    case GR_SH_KIND_inert:
    case GR_SH_KIND_unknown:
        for (uint32_t at = 2; at < size; at += 2) put(out, " %" PRId32, gr_sh_signed(record + at));
        if (kind == GR_SH_KIND_unknown) put(out, " ; stepped over");
        break;
    default: break;
    }
}

/* Returns the record's size. */
static uint32_t put_record(listing *out, uint32_t offset) {
    const gr_sh_module *module = &out->shape->module;
    const uint8_t *record = module->code + offset;
    const gr_sh_opcode *opcode = &gr_sh_opcodes[record[0] / 2];
    const char *fault = gr_sh_record_fault(module->code, module->size, offset);
    if (fault) {
        put(out, "%04" PRIX32 "  %02X  bad ; %s\n", offset, record[0], fault);
        return 1;
    }
    uint32_t size = gr_sh_record_size(record, opcode->kind);
    put(out, "%04" PRIX32 "  %02X  %s", offset, record[0], opcode->name);
    put_operands(out, record, opcode->kind, size);
    for (uint32_t i = 0; i < gr_sh_link_count(record, opcode->kind); i++) {
        int64_t target = offset + gr_sh_link(record, opcode->kind, i);
        put(out, "%s%s%04" PRIX64 "%s", i ? ", " : " -> ", target < 0 ? "-" : "",
            (uint64_t)(target < 0 ? -target : target), target < 0 || target >= module->size ? " (out of range)" : "");
    }
    put(out, "\n");
    return size;
}

static void keep_instruction(void *user, uint32_t offset, uint32_t size, const char *text) {
    listing *out = user;
    if (offset > out->shape->module.size || out->instructions[offset].text) return;
    out->instructions[offset] = (instruction){gr_arena_copy(&out->arena, text, strlen(text) + 1), size};
    if (!out->instructions[offset].text) out->failed = true;
}

/* The survey has marked them already. */
static void skip_exit(void *user, uint32_t resume) { (void)user, (void)resume; }

static void put_gap(listing *out, uint32_t from, uint32_t to) {
    if (from < to)
        put(out, "%04" PRIX32 "      ; %" PRIu32 " byte%s not reached\n", from, to - from, to - from == 1 ? "" : "s");
}

static void put_program(listing *out) {
    const gr_sh_shape *shape = out->shape;
    put(out, "; %s: offsets are hex, from the start of CODE\n", shape->module.name);
    put(out, "; vertices are right,forward,up; other vectors are right,up,forward\n");
    put(out, "0000  FF  header scale=%" PRId32 " radius=%" PRId32, shape->info.scale, shape->info.radius);
    put_vector(out, "extents", shape->info.extents);
    put(out, "\n");
    uint32_t covered = GR_SH_HEADER_SIZE;
    for (uint32_t offset = 0; offset <= shape->module.size; offset++) {
        const instruction *x86 = &out->instructions[offset];
        bool record = shape->marks[offset] & GR_SH_MARK_RECORD;
        if (!record && !x86->text) continue;
        put_gap(out, covered, offset);
        if (record) covered = gr_max_u32(covered, offset + put_record(out, offset));
        if (x86->text) put(out, "%04" PRIX32 "        %s\n", offset, x86->text);
        covered = gr_max_u32(covered, offset + x86->size);
    }
    put_gap(out, covered, shape->module.size);
}

gr_status gr_sh_disassemble(const gr_sh_shape *shape, char **text, gr_error *error) {
    listing out = {.shape = shape, .instructions = calloc((size_t)shape->module.size + 1, sizeof(instruction))};
    out.failed = !out.instructions;
    for (uint32_t offset = 0; !out.failed && offset <= shape->module.size; offset++)
        if (shape->marks[offset] & GR_SH_MARK_X86 &&
            gr_x86_explore(&shape->module, offset, &(gr_x86_visitor){keep_instruction, skip_exit, &out}) != GR_OK)
            out.failed = true;
    if (!out.failed) put_program(&out);
    free(out.instructions);
    gr_arena_free(&out.arena);
    *text = out.failed ? NULL : out.text;
    if (!out.failed) return GR_OK;
    free(out.text);
    return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", shape->module.name);
}
