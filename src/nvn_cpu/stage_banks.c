/* The constant banks: the driver's own, the program's constants, and the uniform buffers. */
#include "nvn_cpu/stage.h"

enum { BANK_BYTES = 1 << 16, BUFFER_ENTRY_BYTES = 16, GROUP_COUNTS = 12 };

/* Where a driver puts things in c[0], in bytes. A compute shader's group size is at 0. The hardware gives compute too
 * few banks, so it reads its later uniform buffers by their addresses. */
typedef struct driver_layout {
    uint16_t parameters, storage;
    uint16_t handles; /* deko3d's textures and then its images, of 4 bytes each */
    uint16_t uniforms, uniform_entry_bytes, first_addressed_uniform;
} driver_layout;

static const driver_layout layouts[2][3] = {
    [GR_MAXWELL_NVN] = {[GR_STAGE_VERTEX] = {0x640, .storage = 0x110},
                        [GR_STAGE_FRAGMENT] = {0x640, .storage = 0x510},
                        [GR_STAGE_COMPUTE] = {GROUP_COUNTS, 0x310, 0, 0x210, BUFFER_ENTRY_BYTES, 5}},
    [GR_MAXWELL_DEKO3D] = {[GR_STAGE_VERTEX] = {0, 0xb0, .handles = 0x10},
                           [GR_STAGE_FRAGMENT] = {0, 0x730, .handles = 0x690},
                           [GR_STAGE_COMPUTE] = {GROUP_COUNTS, 0x140, 0xa0, 0x20, 8, 6}},
};

/* NVN's handles are in c[2], and take 8 bytes each. */
enum { NVN_TEXTURES = 0x20, NVN_IMAGES = 0x120, NVN_SEPARATE_TEXTURES = 0x168, NVN_SEPARATE_SAMPLERS = 0x568 };

/* uam reads sample positions from a table at the end of c[0], as 16-bit fractions of a pixel. Each is the centre. */
enum { SAMPLE_PLACES = 0x830 };

static const driver_layout *layout_of(const gr_nvn_stage *stage) {
    return &layouts[stage->shader->source.driver][stage->shader->source.stage];
}

uint32_t gr_nvn_first_uniform_bank(const gr_nvn_stage *stage) {
    return stage->shader->source.driver == GR_MAXWELL_NVN ? 3 : 2;
}

/* An entry is the address and then, if there is room, the size. */
static void put_buffers(uint8_t *to, size_t entry_bytes, const NVNbufferRange *ranges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t entry[2] = {ranges[i].address, ranges[i].size < UINT32_MAX ? ranges[i].size : UINT32_MAX};
        memcpy(to + i * entry_bytes, entry, entry_bytes);
    }
}

static void fill_driver_bank(gr_nvn_stage *stage, const uint32_t parameters[3]) {
    const gr_nvn_stage_state *bound = stage->bound;
    const driver_layout *layout = layout_of(stage);
    uint8_t *bank = memset(stage->driver_bank, 0, sizeof stage->driver_bank);
    if (layout->uniforms) {
        memcpy(bank, stage->shader->source.group_size, sizeof stage->shader->source.group_size);
        put_buffers(bank + layout->uniforms, layout->uniform_entry_bytes, bound->uniforms, GR_NVN_UNIFORM_BUFFERS);
    }
    memcpy(bank + layout->parameters, parameters, 3 * sizeof *parameters);
    put_buffers(bank + layout->storage, BUFFER_ENTRY_BYTES, bound->storage, GR_NVN_STORAGE_BUFFERS);
    for (size_t i = 0; layout->handles && i < GR_NVN_TEXTURES + GR_NVN_IMAGES; i++) {
        uint32_t handle = (uint32_t)(i < GR_NVN_TEXTURES ? bound->textures[i] : bound->images[i - GR_NVN_TEXTURES]);
        memcpy(bank + layout->handles + sizeof handle * i, &handle, sizeof handle);
    }
    for (size_t at = SAMPLE_PLACES; at < sizeof stage->driver_bank; at += 2) bank[at + 1] = 0x80;
    stage->banks[0] = (gr_uniform_block){bank, sizeof stage->driver_bank};
}

static void fill_handle_bank(gr_nvn_stage *stage) {
    const gr_nvn_stage_state *bound = stage->bound;
    uint8_t *bank = memset(stage->handle_bank, 0, sizeof stage->handle_bank);
    memcpy(bank + NVN_TEXTURES, bound->textures, sizeof bound->textures);
    memcpy(bank + NVN_IMAGES, bound->images, sizeof bound->images);
    memcpy(bank + NVN_SEPARATE_TEXTURES, bound->separate_textures, sizeof bound->separate_textures);
    memcpy(bank + NVN_SEPARATE_SAMPLERS, bound->separate_samplers, sizeof bound->separate_samplers);
    stage->banks[2] = (gr_uniform_block){bank, sizeof stage->handle_bank};
}

/* A bank that only gives handles is read here, and not by the shader. */
static uint32_t handle_bytes(const gr_maxwell_binding *bindings, uint32_t count, uint32_t bank) {
    uint32_t bytes = 0;
    for (const gr_maxwell_binding *b = bindings; b < bindings + count; b++)
        for (uint32_t i = 0; i < (b->chosen ? 1 : b->word_count); i++)
            if (b->words[i].bank == bank) bytes = gr_max_u32(bytes, b->chosen ? BANK_BYTES : 4u * b->words[i].word + 4);
    return bytes;
}

/* What is not bound, or is past the end of the range or its pool, reads as zero. */
static gr_status bind_uniform_buffer(gr_nvn_stage *stage, uint32_t index) {
    gr_nvn_device *device = stage->queue->device;
    const gr_maxwell_needs *needs = &stage->shader->needs;
    const NVNbufferRange *range = &stage->bound->uniforms[index];
    uint32_t bank = gr_nvn_first_uniform_bank(stage) + index;
    uint64_t size =
        gr_max_u32(needs->bank_bytes[bank], gr_max_u32(handle_bytes(needs->textures, needs->texture_count, bank),
                                                       handle_bytes(needs->images, needs->image_count, bank)));
    if (size > range->size) size = range->size;
    if (!size) return GR_OK;
    uint64_t left = gr_nvn_bytes_left(device->memory, range->address);
    if (!left)
        return gr_fail(&device->error, GR_ERR_INVALID,
                       "uniform buffer %" PRIu32 " is at 0x%" PRIx64 ", outside every pool", index, range->address);
    stage->banks[bank].size = (uint32_t)(size < left ? size : left);
    return gr_nvn_bytes(device->memory, range->address, stage->banks[bank].size, &stage->banks[bank].data,
                        "a uniform buffer", &device->error);
}

gr_status gr_nvn_bind_banks(gr_nvn_stage *stage, const uint32_t parameters[3]) {
    const gr_maxwell_source *source = &stage->shader->source;
    memset(stage->banks, 0, sizeof stage->banks);
    fill_driver_bank(stage, parameters);
    stage->banks[1] = (gr_uniform_block){source->constants, source->constant_size};
    if (source->driver == GR_MAXWELL_NVN) fill_handle_bank(stage);
    for (uint32_t i = 0; i < GR_NVN_UNIFORM_BUFFERS; i++)
        if (stage->bound->uniforms[i].address) GR_TRY(bind_uniform_buffer(stage, i));
    return GR_OK;
}

uint32_t gr_nvn_addressed_buffers(const gr_nvn_stage *stage, NVNbufferRange ranges[GR_NVN_ADDRESSED_BUFFERS]) {
    const driver_layout *layout = layout_of(stage);
    uint32_t count = 0, reach = stage->shader->needs.bank_bytes[0];
    for (uint32_t i = 0; i < GR_NVN_STORAGE_BUFFERS && layout->storage + BUFFER_ENTRY_BYTES * i < reach; i++)
        ranges[count++] = stage->bound->storage[i];
    /* An array of uniform buffers with a run-time index is read by address, whatever its bindings. */
    uint32_t first = reach == BANK_BYTES ? 0 : layout->first_addressed_uniform;
    for (uint32_t i = first; layout->uniforms && i < GR_NVN_UNIFORM_BUFFERS; i++)
        if (layout->uniforms + layout->uniform_entry_bytes * i < reach) ranges[count++] = stage->bound->uniforms[i];
    return count;
}
