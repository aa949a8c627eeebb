/* The two dispatchers. The handlers that they share are in machine_handlers.h. */
#include "sh/machine_handlers.h"

#include <stdlib.h>

static void run_loop(run *r) {
    bool going = true;
    while (going && fetch(r)) {
        switch ((gr_sh_kind)gr_sh_opcodes[r->record[0] / 2].kind) {
#define CASE(kind)                                                                                                     \
    case GR_SH_KIND_##kind: going = do_##kind(r); break;
            GR_SH_KINDS(CASE)
        }
    }
}

#if defined(__GNUC__) && !defined(GR_SH_NO_COMPUTED_GOTO)
#ifdef __clang__
#define SEPARATE_ENDINGS
#else
#define SEPARATE_ENDINGS __attribute__((optimize("no-crossjumping", "no-gcse")))
#endif

/* As in the game, each handler ends by jumping through the table to the next. GCC would merge those endings. */
SEPARATE_ENDINGS static void run_threaded(run *r) {
#define ENTRY(opcode, kind, size, name) [(opcode) / 2] = &&at_##kind,
    static const void *const handlers[128] = {GR_SH_OPCODES(ENTRY)};
#define DISPATCH                                                                                                       \
    if (!fetch(r)) return;                                                                                             \
    goto *handlers[r->record[0] / 2];
#define HANDLER(kind)                                                                                                  \
    at_##kind : if (!do_##kind(r)) return;                                                                             \
    DISPATCH

    DISPATCH
    GR_SH_KINDS(HANDLER)
}
#else
static void run_threaded(run *r) { run_loop(r); }
#endif

gr_sh_machine *gr_sh_machine_create(gr_sh_dispatch dispatch) {
    gr_sh_machine *machine = calloc(1, sizeof *machine);
    if (machine) machine->dispatch = dispatch;
    return machine;
}

void gr_sh_machine_destroy(gr_sh_machine *machine) { free(machine); }

gr_status gr_sh_machine_run(gr_sh_machine *machine, const gr_sh_shape *shape, const gr_sh_settings *settings,
                            int32_t *values, gr_sh_stage *stage, gr_sh_counts *counts, gr_error *error) {
    run r = {
        .code = shape->module.code,
        .size = shape->module.size,
        .next = GR_SH_HEADER_SIZE,
        .work_left = MAX_WORK,
        .machine = machine,
        .shape = shape,
        .settings = settings,
        .stage = stage,
        .counts = counts,
        .job = {.module = &shape->module, .values = values, .written_from = shape->module.size},
        .error = error,
    };
    memset(machine->loaded, false, sizeof machine->loaded);
    if (machine->dispatch == GR_SH_DISPATCH_LOOP)
        run_loop(&r);
    else
        run_threaded(&r);
    while (r.part_count) close_part(&r);
    if (r.job.code) gr_sh_return_code(shape, r.job.code, r.job.written_from, r.job.written_to);
    counts->records += r.records;
    return r.status;
}
