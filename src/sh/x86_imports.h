/* What the names and addresses of a shape's imports mean to its x86 blocks. */
#ifndef GR_SH_X86_IMPORTS_H
#define GR_SH_X86_IMPORTS_H

#include "base/util.h"
#include "sh/module.h"

#define GR_X86_NO_IMPORT UINT32_MAX

typedef enum gr_x86_role { GR_X86_INPUT, GR_X86_RESUME, GR_X86_ABORT } gr_x86_role;

GR_INLINE gr_x86_role gr_x86_role_of(const char *name) {
    if (name[0] == '_') name++;
    if (name[0] == 'd' && strcmp(name, "do_start_interp") == 0) return GR_X86_RESUME;
    if (strncmp(name, "ErrorExit", 9) == 0 && (name[9] == '\0' || name[9] == '@')) return GR_X86_ABORT;
    return GR_X86_INPUT;
}

/* The import whose thunk starts at this offset, which may be any number. */
GR_INLINE uint32_t gr_x86_import_at(const gr_sh_module *module, uint32_t offset) {
    if (offset >= module->size || module->code[offset] != 0xff || module->import_count == 0) return GR_X86_NO_IMPORT;
    uint32_t guess = (offset - module->imports[0].thunk) / 6; /* thunks usually lie side by side, in order */
    if (guess < module->import_count && module->imports[guess].thunk == offset) return guess;
    if (module->code[offset + 1] != 0x25) return GR_X86_NO_IMPORT;
    for (uint32_t i = 0; i < module->import_count; i++)
        if (module->imports[i].thunk == offset) return i;
    return GR_X86_NO_IMPORT;
}

/* The bytes of arguments that a function takes off the stack, by the decoration of its name. */
uint32_t gr_x86_popped_bytes(const char *name);

bool gr_x86_is_relocated(const gr_sh_module *module, uint32_t offset);

#endif
