/* The device's Maxwell programs. Equal ones are shared, and each is translated once for each key. The caller holds the
 * device's lock, and finds the cause of a failure in `device->error`. */
#ifndef GR_NVN_SHADER_H
#define GR_NVN_SHADER_H

#include "nvn_cpu/maxwell.h"
#include "nvn_cpu/queue.h"

typedef struct gr_nvn_translation {
    gr_maxwell_key key;
    gr_shader shader;
} gr_nvn_translation;

typedef struct gr_nvn_shader {
    struct gr_nvn_shader *next; /* in its bucket of the device's table */
    uint64_t hash;
    uint32_t users;
    gr_maxwell_source source;
    gr_maxwell_needs needs;
    gr_nvn_translation *translations;
    size_t translation_count, translation_capacity;
    size_t control_size, code_size;
    uint8_t bytes[]; /* the control section, and then the code section */
} gr_nvn_shader;

/* Finds or translates program `index` of a container whose code is now at `data->data`. */
gr_status gr_nvn_shader_acquire(gr_nvn_device *device, const NVNshaderData *data, uint32_t index,
                                gr_nvn_shader **shader);
/* Accepts NULL. */
void gr_nvn_shader_release(gr_nvn_device *device, gr_nvn_shader *shader);

/* Replaces `*shader` if the code at `address` is no longer its own. */
gr_status gr_nvn_shader_refresh(gr_nvn_device *device, uint64_t address, gr_nvn_shader **shader);

gr_status gr_nvn_shader_translate(gr_nvn_device *device, gr_nvn_shader *shader, const gr_maxwell_key *key,
                                  gr_shader *translated);

/* program.c: the shader that is bound to a stage, or NULL, and its program's label. */
gr_status gr_nvn_bound_shader(gr_nvn_queue *queue, NVNshaderStage stage, gr_nvn_shader **shader, const char **label);

#endif
