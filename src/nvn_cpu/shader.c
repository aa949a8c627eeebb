#include "nvn_cpu/shader.h"
#include "base/memory.h"
#include "nvn_cpu/memory.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_CONTROL_BYTES = 1 << 20, MAX_CODE_BYTES = 1 << 24 };

static const char code_name[] = "the shader's code";

static gr_nvn_shader **bucket_of(gr_nvn_device *device, const gr_nvn_shader *shader) {
    return &device->shaders[shader->hash % GR_COUNT_OF(device->shaders)];
}

static void destroy(gr_nvn_device *device, gr_nvn_shader *shader) {
    for (size_t i = 0; i < shader->translation_count; i++)
        gr_shader_destroy(device->context, shader->translations[i].shader);
    free(shader->translations);
    free(shader);
}

gr_status gr_nvn_shader_translate(gr_nvn_device *device, gr_nvn_shader *shader, const gr_maxwell_key *key,
                                  gr_shader *translated) {
    for (size_t i = 0; i < shader->translation_count; i++) {
        *translated = shader->translations[i].shader;
        if (memcmp(&shader->translations[i].key, key, sizeof *key) == 0) return GR_OK;
    }
    if (!gr_reserve(&shader->translations, &shader->translation_capacity, shader->translation_count + 1,
                    sizeof *shader->translations))
        return gr_fail(&device->error, GR_ERR_MEMORY, "no memory to translate a shader");
    gr_ir *ir = NULL;
    gr_maxwell_needs needs;
    GR_TRY(gr_maxwell_translate(&shader->source, key, &ir, &needs, &device->error));
    gr_status status = gr_shader_create(device->context, &(gr_shader_desc){.ir = ir, .label = "Maxwell"}, translated);
    gr_ir_destroy(ir);
    GR_TRY(gr_nvn_core(device, status));
    shader->needs = needs;
    shader->translations[shader->translation_count++] = (gr_nvn_translation){*key, *translated};
    return GR_OK;
}

static gr_status measure(const void *control, size_t *control_size, size_t *code_size, gr_error *error) {
    if (!control) return gr_fail(error, GR_ERR_INVALID, "control is NULL");
    GR_TRY(gr_maxwell_control_size(control, control_size, error));
    if (*control_size > MAX_CONTROL_BYTES)
        return gr_fail(error, GR_ERR_LIMIT, "the control section has %zu bytes; the most is %d", *control_size,
                       MAX_CONTROL_BYTES);
    GR_TRY(gr_maxwell_code_size(control, *control_size, code_size, error));
    if (*code_size <= MAX_CODE_BYTES) return GR_OK;
    return gr_fail(error, GR_ERR_LIMIT, "the code section has %zu bytes; the most is %d", *code_size, MAX_CODE_BYTES);
}

static gr_nvn_shader *find_equal(gr_nvn_device *device, const gr_nvn_shader *wanted) {
    for (gr_nvn_shader *shader = *bucket_of(device, wanted); shader; shader = shader->next)
        if (shader->hash == wanted->hash && shader->control_size == wanted->control_size &&
            shader->code_size == wanted->code_size &&
            memcmp(shader->bytes, wanted->bytes, wanted->control_size + wanted->code_size) == 0)
            return shader;
    return NULL;
}

/* Gives `fresh`, now translated and in the table, or its equal. */
static gr_status intern(gr_nvn_device *device, gr_nvn_shader *fresh, uint64_t address, gr_nvn_shader **shader) {
    uint8_t *code = fresh->bytes + fresh->control_size;
    GR_TRY(gr_nvn_read(device->memory, address, fresh->code_size, code, code_name, &device->error));
    fresh->hash = XXH3_64bits(fresh->bytes, fresh->control_size + fresh->code_size);
    *shader = find_equal(device, fresh);
    if (*shader) return GR_OK;
    GR_TRY(gr_maxwell_open(fresh->bytes, fresh->control_size, code, fresh->code_size, &fresh->source, &device->error));
    gr_shader plain;
    GR_TRY(gr_nvn_shader_translate(device, fresh, &(gr_maxwell_key){0}, &plain));
    fresh->next = *bucket_of(device, fresh);
    *shader = *bucket_of(device, fresh) = fresh;
    return GR_OK;
}

gr_status gr_nvn_shader_acquire(gr_nvn_device *device, const NVNshaderData *data, uint32_t index,
                                gr_nvn_shader **shader) {
    size_t control_size = 0, code_size = 0;
    *shader = NULL;
    GR_TRY(measure(data->control, &control_size, &code_size, &device->error));
    gr_nvn_shader *fresh = malloc(sizeof *fresh + control_size + code_size);
    if (!fresh) return gr_fail(&device->error, GR_ERR_MEMORY, "no memory for %zu bytes of shader code", code_size);
    *fresh = (gr_nvn_shader){.control_size = control_size, .code_size = code_size};
    memcpy(fresh->bytes, data->control, control_size);
    gr_maxwell_keep_program(fresh->bytes, index);
    gr_status status = intern(device, fresh, data->data, shader);
    if (*shader) ++(*shader)->users;
    if (*shader != fresh) destroy(device, fresh);
    return status;
}

void gr_nvn_shader_release(gr_nvn_device *device, gr_nvn_shader *shader) {
    if (!shader || --shader->users) return;
    gr_nvn_shader **link = bucket_of(device, shader);
    while (*link != shader) link = &(*link)->next;
    *link = shader->next;
    destroy(device, shader);
}

gr_status gr_nvn_shader_refresh(gr_nvn_device *device, uint64_t address, gr_nvn_shader **shader) {
    gr_nvn_shader *old = *shader, *changed = NULL;
    const void *code = NULL;
    GR_TRY(gr_nvn_bytes(device->memory, address, old->code_size, &code, code_name, &device->error));
    if (memcmp(code, old->bytes + old->control_size, old->code_size) == 0) return GR_OK;
    GR_TRY(gr_nvn_shader_acquire(device, &(NVNshaderData){address, old->bytes}, 0, &changed));
    gr_nvn_shader_release(device, old);
    *shader = changed;
    return GR_OK;
}
