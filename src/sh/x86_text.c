#include "base/error.h"
#include "sh/x86_decode.h"
#include "sh/x86_imports.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct writer {
    const gr_sh_module *module;
    uint32_t offset;
    const gr_x86_instruction *in;
    char *text;
} writer;

static GR_PRINTF(2, 3) void append(const writer *w, const char *format, ...) {
    size_t used = strlen(w->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(w->text + used, GR_X86_TEXT_SIZE - used, format, arguments);
    va_end(arguments);
}

static void append_mnemonic(const writer *w) {
#define NAME(name) [GR_X86_##name] = #name,
    static const char names[GR_X86_OP_COUNT][8] = {GR_X86_OPS(NAME)};
    static const char conditions[16][3] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                           "s", "ns", "p", "np", "l", "ge", "le", "g"};
    uint32_t op = w->in->op, size = w->in->size;
    bool string = op >= GR_X86_MOVS && op <= GR_X86_SCAS, compares = op == GR_X86_CMPS || op == GR_X86_SCAS;
    if (size == 2 && (op == GR_X86_CWDE || op == GR_X86_CDQ)) {
        append(w, "%s", op == GR_X86_CWDE ? "cbw" : "cwd");
        return;
    }
    if (string && w->in->repeat) append(w, "%s ", !compares ? "rep" : w->in->repeat == GR_X86_REP ? "repe" : "repne");
    for (const char *letter = names[op]; *letter; letter++) append(w, "%c", *letter - 'A' + 'a');
    if (op == GR_X86_J || op == GR_X86_SET || op == GR_X86_CMOV) append(w, "%s", conditions[w->in->condition]);
    if (string || (op >= GR_X86_PUSHA && op <= GR_X86_POPF)) append(w, "%c", "bw?d"[size - 1]);
}

static void append_register(const writer *w, uint32_t reg, uint32_t size) {
    static const char bytes[8][3] = {"al", "cl", "dl", "bl", "ah", "ch", "dh", "bh"};
    static const char words[8][3] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    append(w, "%s%s", size == 4 ? "e" : "", size == 1 ? bytes[reg] : words[reg]);
}

static void append_address(const writer *w, uint32_t address) {
    uint32_t offset = address - w->module->base, import = gr_x86_import_at(w->module, offset);
    if (import != GR_X86_NO_IMPORT)
        append(w, "%s", w->module->imports[import].name);
    else if (offset < w->module->size)
        append(w, "code+0x%04" PRIX32, offset);
    else
        append(w, "0x%" PRIx32, address);
}

static void append_number(const writer *w, int32_t number, const char *plus) {
    uint32_t magnitude = number < 0 ? -(uint32_t)number : (uint32_t)number;
    append(w, "%s%s%" PRIx32, number < 0 ? "-" : plus, magnitude > 9 ? "0x" : "", magnitude);
}

static bool holds_address(const writer *w, uint32_t at) { return at && gr_x86_is_relocated(w->module, w->offset + at); }

static void append_memory(const writer *w, uint32_t size) {
    const gr_x86_instruction *in = w->in;
    bool based = in->base != GR_X86_NO_REGISTER, indexed = in->index != GR_X86_NO_REGISTER;
    append(w, "%s[", in->op == GR_X86_LEA ? "" : size == 1 ? "byte " : size == 2 ? "word " : "dword ");
    if (based) append_register(w, in->base, 4);
    if (based && indexed) append(w, "+");
    if (indexed) append_register(w, in->index, 4);
    if (indexed && in->scale) append(w, "*%d", 1 << in->scale);
    if (!(based || indexed) || holds_address(w, in->displacement_at)) {
        if (based || indexed) append(w, "+");
        append_address(w, in->displacement);
    } else if (in->displacement) {
        append_number(w, (int32_t)in->displacement, "+");
    }
    append(w, "]");
}

static void append_operand(const writer *w, gr_x86_operand operand, const char *separator) {
    const gr_x86_instruction *in = w->in;
    if (operand.kind == GR_X86_ABSENT) return;
    append(w, "%s", separator);
    if (operand.kind == GR_X86_REGISTER)
        append_register(w, operand.reg, operand.size);
    else if (operand.kind == GR_X86_MEMORY)
        append_memory(w, operand.size);
    else if ((in->op >= GR_X86_J && in->op <= GR_X86_CALL) || holds_address(w, in->immediate_at))
        append_address(w, in->immediate);
    else
        append_number(w, gr_x86_signed(in->immediate, operand.size), "");
}

void gr_x86_format(const gr_sh_module *module, const uint8_t *code, uint32_t offset,
                   const gr_x86_instruction *instruction, char text[GR_X86_TEXT_SIZE]) {
    writer w = {module, offset, instruction, text};
    text[0] = '\0';
    if (instruction->op == GR_X86_UNKNOWN) {
        append(&w, "unknown instruction");
        for (uint32_t i = 0; i < instruction->length; i++) append(&w, " %02X", code[offset + i]);
        if (offset + instruction->length == module->size) append(&w, " at the end of the code");
        return;
    }
    append_mnemonic(&w);
    append_operand(&w, instruction->a, " ");
    append_operand(&w, instruction->b, ", ");
    append_operand(&w, instruction->c, ", ");
}
