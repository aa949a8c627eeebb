/* The two containers of a Maxwell program. Each is a control section, which describes the program, and a code section.
 */
#include "base/bytes.h"
#include "base/error.h"
#include "nvn_cpu/maxwell.h"
#include "nvn_cpu/maxwell_decode.h"

#define DKSH_MAGIC 0x48534b44u
#define NVN_CONTROL_MAGIC 0x98761234u
#define NVN_CODE_MAGIC 0x12345678u

/* Byte offsets: in a DKSH file's header, in its program header, and in NVN's control section. */
enum { DKSH_CONTROL_SIZE = 8, DKSH_CODE_SIZE = 12, DKSH_PROGRAMS = 16, DKSH_PROGRAM_COUNT = 20 };
enum {
    DKSH_STAGE = 0,
    DKSH_ENTRY = 4,
    DKSH_REGISTERS = 8,
    DKSH_CONSTANTS = 12,
    DKSH_CONSTANT_SIZE = 16,
    DKSH_COMPUTE = 24,
    DKSH_EARLY_TESTS = 25,
    DKSH_PROGRAM_END = 64,
};
enum {
    NVN_PROGRAM_SIZE = 0x6f8,
    NVN_CONSTANT_SIZE = 0x6fc,
    NVN_CONSTANTS = 0x700,
    NVN_CODE_SIZE = 0x704,
    NVN_ENTRY = 0x708,
    NVN_REGISTERS = 0x70c,
    NVN_STAGE = 0x714,
    NVN_EARLY_TESTS = 0x718,
    NVN_COMPUTE = 0x748,
    NVN_CONTROL_END = 0x768,
};

enum { MAX_CONSTANT_BYTES = 1 << 16 };

/* What both control sections say. Offsets count from the start of the code section. */
typedef struct layout {
    gr_maxwell_driver driver;
    uint32_t stage, registers;
    uint64_t entry, end;
    uint32_t constants, constant_size;
    bool early_tests;
    const uint8_t *compute; /* words: the group's width, height and depth, shared bytes, local bytes */
} layout;

gr_status gr_maxwell_control_size(const void *control, size_t *size, gr_error *error) {
    const uint8_t *bytes = control;
    uint32_t magic = gr_le32(bytes);
    if (magic != DKSH_MAGIC && magic != NVN_CONTROL_MAGIC)
        return gr_fail(error, GR_ERR_CORRUPT,
                       "the control section starts with 0x%08" PRIx32 "; it must start with \"DKSH\" or NVN's 0x%08x",
                       magic, NVN_CONTROL_MAGIC);
    *size = magic == DKSH_MAGIC ? gr_le32(bytes + DKSH_CONTROL_SIZE) : NVN_CONTROL_END;
    if (*size < GR_MAXWELL_PEEK + DKSH_PROGRAM_END)
        return gr_fail(error, GR_ERR_CORRUPT, "the DKSH control section has %zu bytes, too few for a program", *size);
    return GR_OK;
}

static gr_status check_control(const void *control, size_t control_size, gr_error *error) {
    size_t needed = GR_MAXWELL_PEEK;
    if (!control) return gr_fail(error, GR_ERR_INVALID, "the control section is NULL");
    if (control_size >= needed) GR_TRY(gr_maxwell_control_size(control, &needed, error));
    if (control_size < needed)
        return gr_fail(error, GR_ERR_CORRUPT, "the control section is cut short: it has %zu bytes and needs %zu",
                       control_size, needed);
    return GR_OK;
}

gr_status gr_maxwell_code_size(const void *control, size_t control_size, size_t *size, gr_error *error) {
    const uint8_t *bytes = control;
    GR_TRY(check_control(control, control_size, error));
    if (gr_le32(bytes) == DKSH_MAGIC) {
        *size = gr_le32(bytes + DKSH_CODE_SIZE);
        return GR_OK;
    }
    /* The stated size counts padding that a file may leave out. */
    uint64_t end = (uint64_t)gr_le32(bytes + NVN_ENTRY) + gr_le32(bytes + NVN_PROGRAM_SIZE);
    uint64_t constant_size = gr_le32(bytes + NVN_CONSTANT_SIZE);
    uint64_t constant_end = constant_size ? gr_le32(bytes + NVN_CONSTANTS) + constant_size : 0;
    if (constant_end > end) end = constant_end;
    if (end > gr_le32(bytes + NVN_CODE_SIZE))
        return gr_fail(error, GR_ERR_CORRUPT,
                       "the program and its constants end at byte %" PRIu64 " of a code section of %" PRIu32, end,
                       gr_le32(bytes + NVN_CODE_SIZE));
    *size = (size_t)end;
    return GR_OK;
}

uint32_t gr_maxwell_program_count(const void *control) {
    return gr_le32(control) == DKSH_MAGIC ? gr_le32((const uint8_t *)control + DKSH_PROGRAM_COUNT) : 1;
}

void gr_maxwell_keep_program(void *control, uint32_t index) {
    uint8_t *bytes = control;
    if (gr_maxwell_program_count(control) < 2) return;
    uint64_t at = gr_le32(bytes + DKSH_PROGRAMS) + (uint64_t)index * DKSH_PROGRAM_END;
    const uint32_t words[] = {at < UINT32_MAX ? (uint32_t)at : UINT32_MAX, 1}; /* the offset, then the count */
    memcpy(bytes + DKSH_PROGRAMS, words, sizeof words);
}

/* A DKSH file does not say where the instructions end, so they run up to what follows them. */
static gr_status read_dksh(const uint8_t *control, size_t control_size, layout *found, gr_error *error) {
    uint32_t at = gr_le32(control + DKSH_PROGRAMS), count = gr_le32(control + DKSH_PROGRAM_COUNT);
    if (count != 1)
        return gr_fail(error, count ? GR_ERR_UNSUPPORTED : GR_ERR_CORRUPT,
                       "the DKSH file holds %" PRIu32 " programs; it must hold one", count);
    if (!gr_fits(at, DKSH_PROGRAM_END, control_size))
        return gr_fail(error, GR_ERR_CORRUPT, "the program header at byte %" PRIu32 " is outside the control section",
                       at);
    const uint8_t *program = control + at;
    *found = (layout){
        .driver = GR_MAXWELL_DEKO3D,
        .stage = gr_le32(program + DKSH_STAGE),
        .registers = gr_le32(program + DKSH_REGISTERS),
        .entry = gr_le32(program + DKSH_ENTRY),
        .end = gr_le32(control + DKSH_CODE_SIZE),
        .constants = gr_le32(program + DKSH_CONSTANTS),
        .constant_size = gr_le32(program + DKSH_CONSTANT_SIZE),
        .early_tests = program[DKSH_EARLY_TESTS] != 0,
        .compute = program + DKSH_COMPUTE,
    };
    if (found->constant_size && found->constants > found->entry && found->constants < found->end)
        found->end = found->constants;
    return GR_OK;
}

static gr_status read_nvn(const uint8_t *control, const uint8_t *code, size_t code_size, layout *found,
                          gr_error *error) {
    if (code_size < 4 || gr_le32(code) != NVN_CODE_MAGIC)
        return gr_fail(error, GR_ERR_CORRUPT, "the code section does not start with NVN's 0x%08x", NVN_CODE_MAGIC);
    *found = (layout){
        .driver = GR_MAXWELL_NVN,
        .stage = gr_le32(control + NVN_STAGE),
        .registers = gr_le32(control + NVN_REGISTERS),
        .entry = gr_le32(control + NVN_ENTRY),
        .end = (uint64_t)gr_le32(control + NVN_ENTRY) + gr_le32(control + NVN_PROGRAM_SIZE),
        .constants = gr_le32(control + NVN_CONSTANTS),
        .constant_size = gr_le32(control + NVN_CONSTANT_SIZE),
        .early_tests = control[NVN_EARLY_TESTS] != 0,
        .compute = control + NVN_COMPUTE,
    };
    return GR_OK;
}

/* Both drivers number the stages alike. */
static gr_status find_stage(uint32_t number, gr_stage *stage, gr_error *error) {
    static const char *const refused[] = {"geometry", "tessellation control", "tessellation evaluation"};
    if (number > 5) return gr_fail(error, GR_ERR_CORRUPT, "the stage is %" PRIu32 "; stages go from 0 to 5", number);
    if (number >= 2 && number <= 4)
        return gr_fail(error, GR_ERR_UNSUPPORTED,
                       "%s shaders are not supported; use vertex, fragment and compute shaders", refused[number - 2]);
    *stage = number == 0 ? GR_STAGE_VERTEX : number == 1 ? GR_STAGE_FRAGMENT : GR_STAGE_COMPUTE;
    return GR_OK;
}

static gr_status read_header(gr_maxwell_source *source, gr_error *error) {
    uint32_t type = gr_le32(source->header) >> 10 & 15, wanted = source->stage == GR_STAGE_VERTEX ? 1 : 5;
    if (type != wanted)
        return gr_fail(error, GR_ERR_CORRUPT,
                       "the shader program header has stage %" PRIu32 ", where the control section implies %" PRIu32,
                       type, wanted);
    source->local_bytes = gr_le32(source->header + 4) & 0xffffff;
    return GR_OK;
}

static gr_status read_compute(const uint8_t *words, gr_maxwell_source *source, gr_error *error) {
    uint64_t invocations = 1;
    for (size_t i = 0; i < 3; i++) {
        source->group_size[i] = gr_le32(words + 4 * i);
        invocations *= gr_min_u32(source->group_size[i], GR_MAX_GROUP_SIZE + 1);
    }
    if (!invocations || invocations > GR_MAX_GROUP_SIZE)
        return gr_fail(error, GR_ERR_CORRUPT,
                       "the group is %" PRIu32 "x%" PRIu32 "x%" PRIu32 "; it must have from 1 to %d invocations",
                       source->group_size[0], source->group_size[1], source->group_size[2], GR_MAX_GROUP_SIZE);
    source->shared_bytes = gr_le32(words + 12);
    source->local_bytes = gr_le32(words + 16);
    return GR_OK;
}

static gr_status place(const layout *found, const uint8_t *code, size_t code_size, gr_maxwell_source *source,
                       gr_error *error) {
    /* Instructions start on a group's boundary. A compute entry that is off it has an unused header before them. */
    bool compute = source->stage == GR_STAGE_COMPUTE;
    uint64_t start = found->entry + (compute && found->entry % GR_SM_GROUP == 0 ? 0 : GR_MAXWELL_HEADER);
    if (start % GR_SM_GROUP || start + 16 > found->end)
        return gr_fail(error, GR_ERR_CORRUPT,
                       "the instructions start at byte %" PRIu64 "; that must be a multiple of %d, before the "
                       "program's end at %" PRIu64,
                       start, GR_SM_GROUP, found->end);
    if (found->constant_size &&
        (found->constant_size > MAX_CONSTANT_BYTES || !gr_fits(found->constants, found->constant_size, code_size)))
        return gr_fail(error, GR_ERR_CORRUPT,
                       "%" PRIu32 " bytes of constants at byte %" PRIu32 " overrun a bank or the code section of %zu",
                       found->constant_size, found->constants, code_size);
    source->header = compute ? NULL : code + found->entry;
    source->code = code + start;
    source->code_size = (uint32_t)(found->end - start) & ~7u;
    source->constants = found->constant_size ? code + found->constants : NULL;
    source->constant_size = found->constant_size;
    return GR_OK;
}

gr_status gr_maxwell_open(const void *control, size_t control_size, const void *code, size_t code_size,
                          gr_maxwell_source *source, gr_error *error) {
    size_t needed = 0;
    GR_TRY(gr_maxwell_code_size(control, control_size, &needed, error));
    if (!code) return gr_fail(error, GR_ERR_INVALID, "the code section is NULL");
    if (code_size < needed)
        return gr_fail(error, GR_ERR_CORRUPT, "the code section is cut short: it has %zu bytes and needs %zu",
                       code_size, needed);
    layout found;
    GR_TRY(gr_le32(control) == DKSH_MAGIC ? read_dksh(control, control_size, &found, error)
                                          : read_nvn(control, code, code_size, &found, error));
    *source = (gr_maxwell_source){.driver = found.driver, .register_count = found.registers};
    GR_TRY(find_stage(found.stage, &source->stage, error));
    GR_TRY(place(&found, code, needed, source, error));
    source->early_tests = source->stage == GR_STAGE_FRAGMENT && found.early_tests;
    return source->header ? read_header(source, error) : read_compute(found.compute, source, error);
}
