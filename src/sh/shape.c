#include "sh/shape.h"

#include "base/error.h"

#include <stdlib.h>

enum { DEFAULT_SCALE = 8, MAX_SCALE = 16 };

static gr_status read_header(gr_sh_shape *shape, gr_error *error) {
    const gr_sh_module *module = &shape->module;
    if (module->size < GR_SH_HEADER_SIZE || gr_sh_word(module->code) != 0xFFFF)
        return gr_fail(error, GR_ERR_CORRUPT, "%s: offset 0x0000: CODE does not start with a shape's 14-byte header",
                       module->name);
    int32_t scale = gr_sh_signed(module->code + 6);
    if (scale < 0 || scale > MAX_SCALE)
        return gr_fail(error, GR_ERR_CORRUPT, "%s: offset 0x0006: the scale is %" PRId32 "; it must be from 0 to %d",
                       module->name, scale, MAX_SCALE);
    shape->info.name = module->name;
    shape->info.scale = scale ? scale : DEFAULT_SCALE;
    shape->info.radius = gr_sh_signed(module->code + 4);
    shape->info.extents = gr_sh_word_vector(module->code + 8);
    return GR_OK;
}

static gr_status prepare(gr_sh_shape *shape, gr_error *error) {
    GR_TRY(read_header(shape, error));
    shape->marks = calloc((size_t)shape->module.size + 1, 1);
    shape->spares = calloc(1, sizeof *shape->spares);
    if (!shape->marks || !shape->spares) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", shape->module.name);
    return gr_sh_survey(shape, error);
}

gr_status gr_sh_shape_load(const char *name, const void *bytes, size_t size, gr_sh_shape **shape, gr_error *error) {
    *shape = NULL;
    if (!name) name = "unnamed";
    gr_sh_shape *made = calloc(1, sizeof *made);
    if (!made) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", name);
    gr_status status = gr_sh_module_load(name, bytes, size, &made->module, error);
    if (status != GR_OK) {
        free(made);
        return status;
    }
    status = prepare(made, error);
    if (status == GR_OK)
        *shape = made;
    else
        gr_sh_shape_destroy(made);
    return status;
}

gr_status gr_sh_shape_open(const gr_sh_library *library, const char *name, gr_sh_shape **shape, gr_error *error) {
    void *bytes;
    size_t size;
    *shape = NULL;
    GR_TRY(gr_sh_library_read(library, name, &bytes, &size, error));
    gr_status status = gr_sh_shape_load(name, bytes, size, shape, error);
    free(bytes);
    return status;
}

void gr_sh_shape_destroy(gr_sh_shape *shape) {
    if (!shape) return;
    for (uint32_t i = 0; shape->spares && i < GR_SH_SPARE_COUNT; i++) free(atomic_load(&shape->spares->copies[i]));
    free(shape->spares);
    free(shape->marks);
    gr_arena_free(&shape->arena);
    gr_sh_module_free(&shape->module);
    free(shape);
}

const gr_sh_shape_info *gr_sh_shape_get_info(const gr_sh_shape *shape) { return &shape->info; }

uint8_t *gr_sh_borrow_code(const gr_sh_shape *shape) {
    for (uint32_t i = 0; i < GR_SH_SPARE_COUNT; i++) {
        uint8_t *spare = atomic_exchange(&shape->spares->copies[i], NULL);
        if (spare) return spare;
    }
    size_t size = (size_t)shape->module.size + GR_SH_CODE_SLACK;
    uint8_t *copy = malloc(size);
    return copy ? memcpy(copy, shape->module.code, size) : NULL;
}

void gr_sh_return_code(const gr_sh_shape *shape, uint8_t *code, uint32_t written_from, uint32_t written_to) {
    if (written_from < written_to)
        memcpy(code + written_from, shape->module.code + written_from, written_to - written_from);
    for (uint32_t i = 0; code && i < GR_SH_SPARE_COUNT; i++) code = atomic_exchange(&shape->spares->copies[i], code);
    free(code);
}
