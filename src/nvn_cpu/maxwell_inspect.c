/* Descriptions and listings of programs. */
#include "base/bytes.h"
#include "base/error.h"
#include "nvn_cpu/maxwell.h"
#include "nvn_cpu/maxwell_syntax.h"

#include <goldrast/maxwell.h>
#include <stdio.h>
#include <stdlib.h>

static gr_status open_blobs(const gr_maxwell_blobs *blobs, gr_maxwell_source *source, gr_error *error) {
    if (blobs->code)
        return gr_maxwell_open(blobs->control, blobs->control_size, blobs->code, blobs->code_size, source, error);
    const uint8_t *file = blobs->control;
    size_t control_size = 0, code_size = 0;
    if (!file || blobs->control_size < 4 || memcmp(file, "DKSH", 4) != 0)
        return gr_fail(error, GR_ERR_CORRUPT, "it is not a DKSH file; an NVN shader is a code blob and a control blob");
    GR_TRY(
        gr_maxwell_code_size(file, blobs->control_size, &code_size, error)); /* checks that the control section fits */
    GR_TRY(gr_maxwell_control_size(file, &control_size, error));
    return gr_maxwell_open(file, control_size, file + control_size, blobs->control_size - control_size, source, error);
}

static uint64_t word_at(const gr_maxwell_source *source, uint32_t offset) {
    return gr_le32(source->code + offset) | (uint64_t)gr_le32(source->code + offset + 4) << 32;
}

/* Without the zeros that pad it. */
static uint32_t used_size(const gr_maxwell_source *source) {
    uint32_t size = source->code_size;
    while (size && !word_at(source, size - 8)) size -= 8;
    return size;
}

gr_status gr_maxwell_describe(const gr_maxwell_blobs *blobs, gr_maxwell_info *info, gr_error *error) {
    if (!blobs || !info) return gr_fail(error, GR_ERR_INVALID, "gr_maxwell_describe: an argument is NULL");
    gr_maxwell_source source;
    GR_TRY(open_blobs(blobs, &source, error));
    uint32_t words = used_size(&source) / 8;
    *info = (gr_maxwell_info){.stage = source.stage,
                              .instructions = words - (words + 3) / 4,
                              .registers = source.register_count,
                              .constant_bytes = source.constant_size,
                              .local_bytes = source.local_bytes,
                              .shared_bytes = source.shared_bytes};
    memcpy(info->group_size, source.group_size, sizeof info->group_size);

    gr_ir *ir = NULL;
    gr_maxwell_needs needs;
    if (gr_maxwell_translate(&source, &(gr_maxwell_key){0}, &ir, &needs, &info->refusal) != GR_OK) return GR_OK;
    gr_ir_destroy(ir);
    for (uint32_t bank = 0; bank < GR_MAXWELL_BANKS; bank++) info->bank_mask |= needs.bank_bytes[bank] ? 1u << bank : 0;
    info->textures = needs.texture_count;
    info->images = needs.image_count;
    info->reads_global = needs.reads_global;
    info->writes_global = needs.writes_global;
    return GR_OK;
}

gr_status gr_maxwell_disassemble(const gr_maxwell_blobs *blobs, char **text, gr_error *error) {
    enum { LINE_SIZE = GR_SM_TEXT_SIZE + 32 };
    if (!blobs || !text) return gr_fail(error, GR_ERR_INVALID, "gr_maxwell_disassemble: an argument is NULL");
    gr_maxwell_source source;
    *text = NULL;
    GR_TRY(open_blobs(blobs, &source, error));
    uint32_t size = used_size(&source);
    char *end = *text = calloc(size / 8 + 1, LINE_SIZE);
    if (!end) return gr_fail(error, GR_ERR_MEMORY, "no memory for the listing of %" PRIu32 " bytes of code", size);
    for (uint32_t offset = 0; offset < size; offset += 8) {
        if (offset % GR_SM_GROUP == 0) continue;
        gr_sm_instruction in = gr_sm_decode(word_at(&source, offset), offset);
        char line[GR_SM_TEXT_SIZE];
        gr_sm_print(&in, line);
        end += snprintf(end, LINE_SIZE, "%04" PRIx32 "  %016" PRIx64 "  %s;\n", offset, in.bits, line);
    }
    return GR_OK;
}
