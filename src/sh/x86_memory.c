#include "sh/x86_cpu.h"
#include "sh/x86_imports.h"

#include <stdarg.h>
#include <stdio.h>

void gr_x86_fault(gr_x86_cpu *cpu, gr_status status, const char *format, ...) {
    if (cpu->stopped) return;
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cpu->stopped = true;
    cpu->status =
        gr_fail(cpu->error, status, "%s: offset 0x%04" PRIX32 ": x86: %s", cpu->module->name, cpu->offset, cause);
}

uint32_t gr_x86_pointer(const gr_x86_cpu *cpu, uint32_t at, uint32_t word) {
    uint32_t import = gr_x86_import_at(cpu->module, word - cpu->module->base);
    if (import == GR_X86_NO_IMPORT || !gr_x86_is_relocated(cpu->module, cpu->offset + at)) return word;
    return GR_X86_WINDOWS + import * GR_X86_WINDOW_SIZE;
}

/* NULL unless all of it is on the stack. */
GR_INLINE uint8_t *on_stack(gr_x86_cpu *cpu, uint32_t address, uint32_t size) {
    uint32_t at = address - GR_X86_STACK;
    if (at > GR_X86_STACK_SIZE - size) return NULL;
    if (at < cpu->stack_from) {
        memset(cpu->stack + at, 0, cpu->stack_from - at);
        cpu->stack_from = at;
    }
    return cpu->stack + at;
}

/* The import that holds the address, through its thunk or its window, and the address's distance from its start. */
GR_INLINE uint32_t find_variable(const gr_sh_module *module, uint32_t address, uint32_t *field) {
    for (*field = 0; *field < 4; ++*field) {
        uint32_t import = gr_x86_import_at(module, address - module->base - *field);
        if (import != GR_X86_NO_IMPORT) return import;
    }
    uint32_t import = (address - GR_X86_WINDOWS) / GR_X86_WINDOW_SIZE;
    *field = address % GR_X86_WINDOW_SIZE;
    return address >= GR_X86_WINDOWS && import < module->import_count ? import : GR_X86_NO_IMPORT;
}

static void refuse(gr_x86_cpu *cpu, const char *verb, uint32_t address) {
    enum { NEAR = 1 << 17 };
    if (address - (GR_X86_STACK - NEAR) < NEAR)
        gr_x86_fault(cpu, GR_ERR_LIMIT, "it overruns its stack of %d bytes", GR_X86_STACK_SIZE);
    else if (address - GR_X86_STACK < NEAR)
        gr_x86_fault(cpu, GR_ERR_CORRUPT, "it %s more of the stack than it pushed", verb);
    else
        gr_x86_fault(cpu, GR_ERR_UNSUPPORTED,
                     "it %s address 0x%08" PRIx32 ", outside the shape; fixed addresses in the game are not supported",
                     verb, address);
}

/* A thunk's operand is the address of the slot where a loader would put the import's address. */
static uint32_t load_slot(gr_x86_cpu *cpu, uint32_t address, uint32_t size) {
    const gr_sh_module *module = cpu->module;
    for (uint32_t i = 0; size == 4 && i < module->import_count; i++) {
        uint32_t thunk = module->imports[i].thunk;
        if (gr_fits(thunk, 6, module->size) && gr_x86_get(module->code + thunk + 2, 4) == address)
            return GR_X86_WINDOWS + i * GR_X86_WINDOW_SIZE;
    }
    refuse(cpu, "reads", address);
    return 0;
}

uint32_t gr_x86_load(gr_x86_cpu *cpu, uint32_t address, uint32_t size) {
    const uint8_t *bytes = on_stack(cpu, address, size);
    if (bytes) return gr_x86_get(bytes, size);
    uint32_t field, import = find_variable(cpu->module, address, &field), offset = address - cpu->module->base;
    if (import != GR_X86_NO_IMPORT)
        return field < 4 ? (uint32_t)cpu->job->values[import] >> 8 * field & gr_x86_mask(size) : 0;
    if (gr_fits(offset, size, cpu->module->size)) return gr_x86_get(cpu->job->code + offset, size);
    return load_slot(cpu, address, size);
}

static void store_variable(gr_x86_cpu *cpu, uint32_t import, uint32_t field, uint32_t size, uint32_t value) {
    if (field + size > 4) {
        gr_x86_fault(cpu, GR_ERR_UNSUPPORTED, "it writes byte %" PRIu32 " of %s, which has 4 here", field + size - 1,
                     cpu->module->imports[import].name);
        return;
    }
    uint32_t mask = gr_x86_mask(size) << 8 * field;
    cpu->job->values[import] = (int32_t)(((uint32_t)cpu->job->values[import] & ~mask) | (value << 8 * field & mask));
}

void gr_x86_store(gr_x86_cpu *cpu, uint32_t address, uint32_t size, uint32_t value) {
    if (cpu->stopped) return;
    uint8_t *bytes = on_stack(cpu, address, size);
    if (bytes) {
        gr_x86_put(bytes, size, value);
        return;
    }
    gr_x86_job *job = cpu->job;
    uint32_t field, import = find_variable(cpu->module, address, &field), offset = address - cpu->module->base;
    if (import != GR_X86_NO_IMPORT) {
        store_variable(cpu, import, field, size, value);
    } else if (gr_fits(offset, size, cpu->module->size)) {
        gr_x86_put(job->code + offset, size, value);
        bool first = job->written_from >= job->written_to;
        job->written_from = first ? offset : gr_min_u32(job->written_from, offset);
        job->written_to = first ? offset + size : gr_max_u32(job->written_to, offset + size);
    } else {
        refuse(cpu, "writes", address);
    }
}
