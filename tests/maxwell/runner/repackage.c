#include "repackage.h"

#include "base/bytes.h"
#include "nvn_cpu/maxwell.h"
#include "nvn_cpu/maxwell_decode.h"

#include <stdlib.h>

/* Byte offsets in c[0]. */
typedef struct driver_bank {
    uint32_t handles, storage, nvn_storage;
} driver_bank;

static const driver_bank driver_banks[] = {
    [GR_STAGE_VERTEX] = {0x010, 0x0b0, 0x110},
    [GR_STAGE_FRAGMENT] = {0x690, 0x730, 0x510},
    [GR_STAGE_COMPUTE] = {0x0a0, 0x140, 0x310},
};

enum { STORAGE_BYTES = 16 * 16, DRAW_BYTES = 12, NVN_DRAW = 0x640, COMPUTE_UNIFORMS = 0x20, SAMPLE_PLACES = 0x830 };
enum { FIRST_UNIFORM_BANK = 2, NVN_FIRST_UNIFORM_BANK = 3, NVN_FIRST_HANDLE = 8, NVN_FIRST_IMAGE = 0x48 };

static bool within(uint32_t at, uint32_t start, uint32_t size) { return at - start < size; }

static void set_field(gr_sm_instruction *in, uint32_t first, uint32_t count, uint32_t value) {
    in->bits ^= (uint64_t)((gr_sm_field(in, first, count) ^ value) & ((1u << count) - 1)) << first;
}

/* The lists in c[0], by the shift that scales an index into them. */
typedef enum list { NO_LIST, HANDLES = 2, UNIFORM_ADDRESSES = 3, STORAGE = 4 } list;

typedef struct patcher {
    gr_stage stage;
    uint8_t shifts[GR_SM_ZERO + 1]; /* what each register was last shifted left by */
} patcher;

static list list_at(gr_stage stage, uint32_t at) {
    const driver_bank *from = &driver_banks[stage];
    if (within(at, from->storage, STORAGE_BYTES)) return STORAGE;
    if (within(at, from->handles, from->storage - from->handles)) return HANDLES;
    return stage == GR_STAGE_COMPUTE && at >= COMPUTE_UNIFORMS && at < from->handles ? UNIFORM_ADDRESSES : NO_LIST;
}

/* False if NVN has no such constant. The compiler folds part of an index into the offset, which may then lie outside
 * its list, so the index's `shift` decides where it is known. */
static bool move_constant(gr_stage stage, uint32_t shift, uint32_t *bank, uint32_t *at) {
    const driver_bank *from = &driver_banks[stage];
    if (*bank) {
        if (*bank >= FIRST_UNIFORM_BANK) *bank += NVN_FIRST_UNIFORM_BANK - FIRST_UNIFORM_BANK;
        return *bank != NVN_FIRST_UNIFORM_BANK + TABLE_BUFFER;
    }
    list read = shift >= HANDLES && shift <= STORAGE ? (list)shift : list_at(stage, *at);
    if (read == STORAGE) {
        *at += from->nvn_storage - from->storage;
    } else if (read != NO_LIST) {
        *bank = NVN_FIRST_UNIFORM_BANK + TABLE_BUFFER;
        *at +=
            read == HANDLES ? -from->handles : (uint32_t)offsetof(binding_table, uniform_addresses) - COMPUTE_UNIFORMS;
    } else if (stage != GR_STAGE_COMPUTE && *at < DRAW_BYTES) {
        *at += NVN_DRAW;
    } else {
        return stage == GR_STAGE_COMPUTE ? *at < COMPUTE_UNIFORMS : *at >= SAMPLE_PLACES;
    }
    return true;
}

/* The offset is at bit 20, and the bank follows it. */
static bool patch_constant(gr_stage stage, uint32_t shift, gr_sm_instruction *in, uint32_t offset_bits, uint32_t unit) {
    uint32_t bank = gr_sm_field(in, 20 + offset_bits, 5), at = gr_sm_field(in, 20, offset_bits) * unit;
    if (!move_constant(stage, shift, &bank, &at)) return false;
    set_field(in, 20, offset_bits, at / unit);
    set_field(in, 20 + offset_bits, 5, bank);
    return true;
}

static bool names_a_handle(const gr_sm_instruction *in) {
    switch (in->op) {
    case GR_SM_TEX:
    case GR_SM_TEXS:
    case GR_SM_TLD:
    case GR_SM_TLDS:
    case GR_SM_TLD4:
    case GR_SM_TLD4S:
    case GR_SM_TMML:
    case GR_SM_TXA:
    case GR_SM_TXD:
    case GR_SM_TXQ: return true;
    case GR_SM_SULD:
    case GR_SM_SUST:
    case GR_SM_SURED:
    case GR_SM_SUATOM:
    case GR_SM_SUATOM_CAS: return gr_sm_bit(in, 51);
    default: return false;
    }
}

static bool patch_handle(gr_stage stage, gr_sm_instruction *in) {
    uint32_t slot = gr_sm_field(in, 36, 13) - driver_banks[stage].handles / 4;
    set_field(in, 36, 13,
              slot < TABLE_TEXTURES ? NVN_FIRST_HANDLE + 2 * slot : NVN_FIRST_IMAGE + 2 * (slot - TABLE_TEXTURES));
    return slot < TABLE_TEXTURES + TABLE_IMAGES;
}

static bool patch(patcher *p, gr_sm_instruction *in) {
    gr_stage stage = p->stage;
    if (in->op == GR_SM_SHL)
        p->shifts[gr_sm_field(in, 0, 8)] = (uint8_t)(in->form == GR_SM_FORM_IMMEDIATE ? gr_sm_field(in, 20, 8) : 0);
    if (in->op == GR_SM_LDC) return patch_constant(stage, p->shifts[gr_sm_field(in, 8, 8)], in, 16, 1);
    if (in->form == GR_SM_FORM_CONSTANT || in->form == GR_SM_FORM_CONSTANT_C)
        return patch_constant(stage, 0, in, 14, 4);
    return !names_a_handle(in) || patch_handle(stage, in);
}

static gr_status patch_all(gr_stage stage, uint8_t *code, uint32_t size, gr_error *error) {
    patcher p = {.stage = stage};
    for (uint32_t at = 0; at < size; at += sizeof(uint64_t)) {
        if (at % GR_SM_GROUP == 0) continue;
        uint64_t bits = 0;
        memcpy(&bits, code + at, sizeof bits);
        gr_sm_instruction in = gr_sm_decode(bits, at);
        if (!patch(&p, &in))
            return gr_fail(error, GR_ERR_UNSUPPORTED,
                           "%s at 0x%" PRIx32 " (%016" PRIx64 ") reads a constant that has no place under NVN",
                           gr_sm_name(in.op), at, bits);
        memcpy(code + at, &in.bits, sizeof bits);
    }
    return GR_OK;
}

/* NVN's control blob, as far as it is publicly known. */
typedef struct nvn_control {
    uint32_t magic, version[2], unknown[2], assembly_offset, assembly_size, unused, assembly_end;
    uint8_t gap[0x6f0 - 0x24];
    uint32_t end, unused_2, program_size, constant_size, constant_offset, code_size, entry, registers, scratch, stage;
    uint8_t early_tests, gap_2[0x748 - 0x719];
    uint32_t group_size[3], shared_bytes, local_bytes;
    uint8_t gap_3[0x7c8 - 0x75c];
} nvn_control;

enum { ENTRY = 0x30, FIRST_INSTRUCTION = ENTRY + GR_MAXWELL_HEADER, CODE_ALIGNMENT = 256 };

static nvn_control describe(const gr_maxwell_source *source) {
    static const uint32_t stages[] = {[GR_STAGE_VERTEX] = 0, [GR_STAGE_FRAGMENT] = 1, [GR_STAGE_COMPUTE] = 5};
    uint32_t constants = (uint32_t)gr_round_up(FIRST_INSTRUCTION + source->code_size, CODE_ALIGNMENT);
    return (nvn_control){
        .magic = 0x98761234,
        .version = {1, 5},
        .unknown = {0x120, 11},
        .assembly_offset = sizeof(nvn_control) - 8,
        .assembly_end = sizeof(nvn_control) - 7,
        .end = sizeof(nvn_control) - 7,
        .program_size = GR_MAXWELL_HEADER + source->code_size,
        .constant_size = source->constant_size,
        .constant_offset = constants,
        .code_size = constants + (uint32_t)gr_round_up(source->constant_size, CODE_ALIGNMENT),
        .entry = ENTRY,
        .registers = source->register_count,
        .stage = stages[source->stage],
        .early_tests = source->early_tests,
        .group_size = {source->group_size[0], source->group_size[1], source->group_size[2]},
        .shared_bytes = source->shared_bytes,
        .local_bytes = source->header ? 0 : source->local_bytes,
    };
}

/* `from` may be NULL, for zeros. */
static blob copy_of(const void *from, size_t size) {
    blob copy = {calloc(size + 1, 1), size};
    if (copy.bytes && from) memcpy(copy.bytes, from, size);
    return copy;
}

static gr_status check_allocated(const shader_blobs *shader, gr_error *error) {
    return shader->control.bytes && shader->code.bytes ? GR_OK : gr_fail(error, GR_ERR_MEMORY, "out of memory");
}

gr_status split_dksh(blob file, shader_blobs *shader, gr_error *error) {
    if (file.size < GR_MAXWELL_PEEK || memcmp(file.bytes, "DKSH", 4) != 0)
        return gr_fail(error, GR_ERR_CORRUPT, "it is not a DKSH file");
    size_t control = gr_le32(file.bytes + 8), code = gr_le32(file.bytes + 12);
    if (control < GR_MAXWELL_PEEK || !gr_fits(control, code, file.size))
        return gr_fail(error, GR_ERR_CORRUPT, "sections of %zu and %zu bytes do not fit a file of %zu", control, code,
                       file.size);
    *shader = (shader_blobs){copy_of(file.bytes, control), copy_of(file.bytes + control, code)};
    return check_allocated(shader, error);
}

static gr_status fill_code(const gr_maxwell_source *source, const nvn_control *control, uint8_t *code,
                           gr_error *error) {
    static const uint32_t magic = 0x12345678;
    memcpy(code, &magic, sizeof magic);
    if (source->header) memcpy(code + ENTRY, source->header, GR_MAXWELL_HEADER);
    memcpy(code + FIRST_INSTRUCTION, source->code, source->code_size);
    if (source->constants) memcpy(code + control->constant_offset, source->constants, source->constant_size);
    return patch_all(source->stage, code + FIRST_INSTRUCTION, source->code_size, error);
}

gr_status repackage_for_nvn(shader_blobs *shader, gr_error *error) {
    shader_blobs old = *shader;
    gr_maxwell_source source;
    GR_TRY(gr_maxwell_open(old.control.bytes, old.control.size, old.code.bytes, old.code.size, &source, error));
    nvn_control control = describe(&source);
    *shader = (shader_blobs){copy_of(&control, sizeof control), copy_of(NULL, control.code_size)};
    gr_status status = check_allocated(shader, error);
    if (status == GR_OK) status = fill_code(&source, &control, shader->code.bytes, error);
    free(old.control.bytes);
    free(old.code.bytes);
    return status;
}
