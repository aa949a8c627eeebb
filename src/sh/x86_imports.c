#include "sh/x86_imports.h"

#include "sh/x86.h"

bool gr_x86_is_input(const char *import) { return gr_x86_role_of(import) == GR_X86_INPUT; }

/* _name@N is stdcall and pops N bytes. @name@N is fastcall, whose first eight come in ECX and EDX. Any other name is
 * cdecl, where the caller pops. */
uint32_t gr_x86_popped_bytes(const char *name) {
    const char *digit = strrchr(name, '@');
    if (!digit || digit == name) return 0;
    uint32_t bytes = 0;
    for (digit++; *digit >= '0' && *digit <= '9'; digit++)
        bytes = gr_min_u32(bytes * 10 + (uint32_t)(*digit - '0'), UINT16_MAX);
    return name[0] == '@' ? bytes - gr_min_u32(bytes, 8) : bytes;
}

bool gr_x86_is_relocated(const gr_sh_module *module, uint32_t offset) {
    uint32_t low = 0, high = module->relocation_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (module->relocations[middle] == offset) return true;
        if (module->relocations[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}
