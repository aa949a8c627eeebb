#include "sh/record.h"

#define ROW(opcode, kind, size, name) [(opcode) / 2] = {GR_SH_KIND_##kind, size, name},
const gr_sh_opcode gr_sh_opcodes[128] = {GR_SH_OPCODES(ROW)};

/* A row that is there twice would declare its name twice. */
#define NAME(opcode, kind, size, name) ROW_##opcode,
enum { GR_SH_OPCODES(NAME) ROW_COUNT };
_Static_assert(ROW_COUNT == 128, "every even opcode has a row");

const char *gr_sh_record_fault(const uint8_t *code, uint32_t size, uint32_t offset) {
    const uint8_t *record = code + offset;
    const gr_sh_opcode *opcode = &gr_sh_opcodes[record[0] / 2];
    uint32_t left = size - offset;
    if (left == 0) return "the program runs off the end of CODE";
    if (record[0] & 1) return "the opcode is odd, so this is not a record";
    if (opcode->size > left || gr_sh_record_size(record, opcode->kind) > left)
        return "the record is cut short by the end of CODE";
    return NULL;
}
