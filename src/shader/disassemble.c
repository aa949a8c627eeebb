/* Shader code as text, such as `%7 = fma %2 %3 %6`. Immediates come before values, and `_` is a value left out. */
#include "base/error.h"
#include "base/memory.h"
#include "shader/listing.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct writer {
    char *text;
    size_t length, capacity;
    bool failed;
} writer;

enum { LONGEST_PIECE = 2 * GR_MAX_NESTING + 32 };

GR_PRINTF(2, 3) static void put(writer *w, const char *format, ...) {
    w->failed = w->failed || !gr_reserve(&w->text, &w->capacity, w->length + LONGEST_PIECE, 1);
    if (w->failed) return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(w->text + w->length, LONGEST_PIECE, format, arguments);
    va_end(arguments);
    w->length += strlen(w->text + w->length);
}

static void put_instruction(writer *w, const gr_instruction *in) {
    const gr_opcode_info *info = gr_opcode_find(in->opcode);
    for (uint32_t i = 0; i < info->results; i++) put(w, "%%%" PRIu32 " ", in->result + i);
    put(w, "%s%s", info->results ? "= " : "", info->name);
    for (uint32_t i = 0; i < info->immediates; i++)
        put(w, in->opcode == GR_CODE_CONSTANT ? " 0x%08" PRIx32 : " %" PRIu32, in->immediates[i]);
    uint32_t shown = in->arg_count;
    while (shown && !in->args[shown - 1]) shown--;
    for (uint32_t i = 0; i < shown; i++) {
        if (in->args[i])
            put(w, " %%%" PRIu32, in->args[i]);
        else
            put(w, " _");
    }
    put(w, "\n");
}

gr_status gr_shader_disassemble(gr_shader_code code, char **text, gr_error *error) {
    *text = NULL;
    gr_listing listing;
    GR_TRY(gr_listing_init(&listing, code, error));
    writer w = {0};
    put(&w, "%s\n", gr_stage_name(listing.info.stage));
    int depth = 0;
    for (uint32_t at = 0; at < listing.count; at++) {
        const gr_instruction *in = &listing.instructions[at];
        if (in->opcode == GR_CODE_ELSE || in->opcode == GR_CODE_END_IF || in->opcode == GR_CODE_END_LOOP) depth--;
        put(&w, "%*s", 2 * depth, "");
        put_instruction(&w, in);
        if (in->end) depth++;
    }
    gr_listing_free(&listing);
    if (w.failed) {
        free(w.text);
        return gr_fail(error, GR_ERR_MEMORY, "no memory for the text of a shader");
    }
    *text = w.text;
    return GR_OK;
}
