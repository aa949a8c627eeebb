/* One shader stage of a draw or dispatch, with all that it reads, in the core's terms. */
#ifndef GR_NVN_STAGE_H
#define GR_NVN_STAGE_H

#include "nvn_cpu/memory.h"
#include "nvn_cpu/shader.h"

enum { GR_NVN_DRIVER_BANK_BYTES = 0x930, GR_NVN_HANDLE_BANK_BYTES = 0x670 };

typedef struct gr_nvn_stage {
    gr_nvn_queue *queue;
    const gr_nvn_stage_state *bound;
    gr_nvn_shader *shader; /* NULL: none, and then only `desc` is set */
    const char *label;
    gr_stage_desc desc;

    gr_uniform_block banks[GR_MAXWELL_BANKS + 1];
    uint8_t driver_bank[GR_NVN_DRIVER_BANK_BYTES], handle_bank[GR_NVN_HANDLE_BANK_BYTES];
    gr_maxwell_table table;
    gr_maxwell_key key;
    gr_texture_binding textures[GR_MAX_TEXTURES];
    gr_image_binding images[GR_MAX_STORAGE_IMAGES];

    /* Global memory */
    gr_buffer_binding global;
    uint8_t *before; /* what a buffer of the stage's own held at first; NULL if it has none */
    uint32_t global_size;
    uint64_t stray; /* the address of a bound buffer that is outside every pool; 0: none */
} gr_nvn_stage;

/* `parameters` are a draw's base vertex, base instance and number, or a dispatch's counts of groups.
 * gr_nvn_stage_close must follow, even after a failure. */
gr_status gr_nvn_stage_open(gr_nvn_stage *stage, gr_nvn_queue *queue, NVNshaderStage which,
                            const uint32_t parameters[3]);

/* `status` is the command's so far. If that is GR_OK, what the shader stored goes to the pools. */
gr_status gr_nvn_stage_close(gr_nvn_stage *stage, gr_status status);

/* Puts the stage and its program's label before the device's message, unless `status` is GR_OK. */
gr_status gr_nvn_stage_blame(const gr_nvn_stage *stage, gr_status status);

/* The parts of the first two, in stage_banks.c, stage_textures.c and stage_global.c. */
gr_status gr_nvn_bind_banks(gr_nvn_stage *stage, const uint32_t parameters[3]);
gr_status gr_nvn_bind_textures(gr_nvn_stage *stage);
gr_status gr_nvn_bind_global(gr_nvn_stage *stage);
gr_status gr_nvn_store_global(gr_nvn_stage *stage);

/* The bank that is uniform buffer 0. */
uint32_t gr_nvn_first_uniform_bank(const gr_nvn_stage *stage);

/* Lists the buffers whose addresses the shader can read from the driver's bank, and gives their number. */
enum { GR_NVN_ADDRESSED_BUFFERS = GR_NVN_STORAGE_BUFFERS + GR_NVN_UNIFORM_BUFFERS };
uint32_t gr_nvn_addressed_buffers(const gr_nvn_stage *stage, NVNbufferRange ranges[GR_NVN_ADDRESSED_BUFFERS]);

#endif
