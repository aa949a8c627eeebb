/* From the named inputs of a state to the numbers that one shape reads. */
#include "sh/shape.h"
#include "sh/x86.h"

enum { FRAME, DETAIL, DESTROYED, PIXELS, BUILT_IN_COUNT };

static int fold(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static const char *undecorated(const char *name) { return name + (name[0] == '_' || name[0] == '@'); }

/* A compiler's decorations may be left out: the first _ or @, and the @8 that ends a function's name. */
static bool names(const char *given, const char *input) {
    given = undecorated(given);
    input = undecorated(input);
    for (; *given; given++, input++)
        if (fold(*given) != fold(*input)) return false;
    return *input == 0 || *input == '@';
}

/* BUILT_IN_COUNT if it is none of them. */
static uint32_t find_built_in(const char *name) {
    static const char *const built_in[] = {
        [FRAME] = "frame", [DETAIL] = "detail", [DESTROYED] = "destroyed", [PIXELS] = "pixels"};
    uint32_t i = 0;
    while (i < BUILT_IN_COUNT && !names(name, built_in[i])) i++;
    return i;
}

static bool sets(const char *name, const gr_sh_import *import) {
    return names(name, import->name) && gr_x86_is_input(import->name);
}

bool gr_sh_shape_has_input(const gr_sh_shape *shape, const char *name) {
    for (uint32_t i = 0; i < shape->module.import_count; i++)
        if (sets(name, &shape->module.imports[i])) return true;
    return find_built_in(name) < BUILT_IN_COUNT;
}

uint32_t gr_sh_value_count(const gr_sh_shape *shape) { return shape->module.import_count; }

void gr_sh_resolve_state(const gr_sh_shape *shape, const gr_sh_state *state, gr_sh_settings *settings,
                         int32_t *values) {
    const gr_sh_module *module = &shape->module;
    *settings = (gr_sh_settings){.detail = INT32_MAX};
    for (uint32_t i = 0; i < module->import_count; i++) values[i] = 0;
    for (uint32_t n = 0; state && n < state->input_count; n++) {
        const gr_sh_input *input = &state->inputs[n];
        if (!input->name) continue;
        switch (find_built_in(input->name)) {
        case FRAME: settings->frame = input->value; break;
        case DETAIL: settings->detail = input->value; break;
        case DESTROYED: settings->destroyed = input->value != 0; break;
        case PIXELS:
            settings->pixels = input->value;
            settings->has_pixels = true;
            break;
        default:
            for (uint32_t i = 0; i < module->import_count; i++)
                if (sets(input->name, &module->imports[i])) values[i] = input->value;
        }
    }
}
