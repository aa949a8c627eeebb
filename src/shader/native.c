/* Chooses the runs of steps that become machine code, and calls that code. */
#include "base/memory.h"
#include "shader/executable.h"
#include "shader/routine.h"

#include <stdlib.h>

/* System V's convention serves on Windows too, where the compiler then saves the vector registers around the call. */
#ifdef __x86_64__
#define CONVENTION __attribute__((sysv_abi))
enum { CAN_RUN = true };
#else
#define CONVENTION
enum { CAN_RUN = false };
#endif

/* Gives `registers` moved on by the lanes that it finished: `end`, unless it gave up. */
typedef CONVENTION uint8_t *routine_function(uint8_t *registers, uint8_t *frame, const uint32_t *constants,
                                             const uint8_t *scalars, uint8_t *end);

/* The limit on nodes bounds the time that generating takes. */
enum { MOST_NODES = 1 << 14, FEWEST_STEPS = 3, CODE_ALIGNMENT = 64 };

typedef struct native_run {
    uint32_t first_step, step_count;
    uint32_t entry; /* byte of the code */
    gr_step *steps; /* those that it replaces, and then a stop */
} native_run;

struct gr_native {
    uint8_t *code;
    size_t code_bytes;
    uint32_t *constants; /* these follow the code */
    native_run *runs;
    size_t run_count, run_capacity;
    uint32_t frame_offset, frame_bytes; /* in the workspace */
};

static const gr_step *run_native(const gr_step *step, const gr_machine *machine) {
    const gr_native *native = gr_compiled_of(machine->memory.bound->program)->native;
    const native_run *run = &native->runs[step->immediate];
    const uint8_t *entry = native->code + run->entry;
    routine_function *function = NULL;
    memcpy((void *)&function, (const void *)&entry, sizeof function);
    uint8_t *end = machine->registers + machine->bytes;
    uint8_t *reached = function(machine->registers, machine->registers + native->frame_offset, native->constants,
                                machine->scalars, end);
    if (reached < end) {
        gr_machine rest = *machine;
        rest.registers = reached;
        rest.bytes = (size_t)(end - reached);
        for (const gr_step *next = run->steps; next;) next = next->run(next, &rest);
    }
    return step + run->step_count;
}

/* The end of the longest run from `first` that no jump enters or leaves; `first` if there is none. */
static gr_ref find_run_end(const gr_graph *graph, const gr_node_facts *facts, gr_ref first) {
    gr_ref end = first, reach = first;
    for (gr_ref ref = first; ref < graph->count; ref++) {
        const gr_node *node = &graph->nodes[ref];
        bool step = gr_is_step(node);
        gr_ref other_end = step ? node->jump : facts[ref].first_jump;
        if ((step && !gr_native_can_translate(node, &facts[ref])) || (other_end && other_end < first)) break;
        reach = gr_max_u32(reach, other_end);
        if (reach <= ref) end = ref + 1;
    }
    return end;
}

static uint32_t count_steps(const gr_graph *graph, gr_node_range range) {
    uint32_t count = 0;
    for (gr_ref ref = range.first; ref < range.end; ref++) count += gr_is_step(&graph->nodes[ref]);
    return count;
}

/* AVX-512 kernels are twice as wide as generated code, which is then sure to win only on loops. */
static bool is_worth_generating(const gr_graph *graph, gr_isa isa, gr_node_range range) {
    if (isa == GR_ISA_AVX2) return count_steps(graph, range) >= FEWEST_STEPS;
    for (gr_ref ref = range.first; ref < range.end; ref++)
        if (graph->nodes[ref].opcode == GR_STEP_LABEL && graph->nodes[ref].jump)
            return range.end > graph->nodes[ref].jump;
    return false;
}

static bool add_run(gr_native *native, const gr_compiled *compiled, native_run run) {
    if (!gr_reserve(&native->runs, &native->run_capacity, native->run_count + 1, sizeof run)) return false;
    run.steps = malloc((run.step_count + 1) * sizeof *run.steps);
    if (!run.steps) return false;
    memcpy(run.steps, compiled->steps + run.first_step, run.step_count * sizeof *run.steps);
    run.steps[run.step_count] = compiled->steps[compiled->step_count - 1];
    native->runs[native->run_count++] = run;
    return true;
}

/* Puts the constants after the code, each as a whole vector, and makes both executable. */
static bool finish_code(gr_native *native, gr_x86_code *code, const gr_constants *constants) {
    gr_x86_align(code, CODE_ALIGNMENT);
    size_t start = code->size;
    for (size_t i = 0; i < 8 * constants->count; i++) gr_x86_append(code, (const uint8_t *)&constants->bits[i / 8], 4);
    native->code_bytes = code->size;
    native->code = code->failed ? NULL : gr_executable_create(code->bytes, code->size);
    if (native->code) native->constants = (uint32_t *)(void *)(native->code + start);
    return native->code != NULL;
}

static bool write_runs(const gr_graph *graph, const gr_compiled *compiled, gr_isa isa, gr_node_facts *facts,
                       gr_native *native) {
    gr_routine routine = {0};
    gr_x86_code code = {0};
    /* A sanitizer reads the bytes before a function that is called through a pointer. */
    gr_x86_append(&code, (const uint8_t[CODE_ALIGNMENT]){0}, CODE_ALIGNMENT);
    uint32_t step = 0;
    for (gr_node_range range = {1, 1}; range.first < graph->count && !routine.failed; range.first = range.end) {
        range.end = gr_max_u32(find_run_end(graph, facts, range.first), range.first + 1);
        uint32_t count = count_steps(graph, range);
        if (is_worth_generating(graph, isa, range)) {
            gr_x86_align(&code, CODE_ALIGNMENT);
            routine.failed = !add_run(native, compiled, (native_run){step, count, (uint32_t)code.size, NULL});
            gr_native_translate(graph, compiled, facts, range, &routine);
            gr_native_assemble(&routine, &code);
            native->frame_bytes = gr_max_u32(native->frame_bytes, routine.frame_bytes);
        }
        step += count;
    }
    bool written = native->run_count && !routine.failed && finish_code(native, &code, &routine.constants);
    free(code.bytes);
    gr_routine_free(&routine);
    return written;
}

static void install(gr_native *native, gr_compiled *compiled) {
    for (uint32_t i = 0; i < native->run_count; i++)
        compiled->steps[native->runs[i].first_step] = (gr_step){.run = run_native, .immediate = i};
    native->frame_offset = (uint32_t)gr_round_up(compiled->program.workspace_bytes, GR_ALIGN);
    compiled->program.workspace_bytes = (size_t)native->frame_offset + native->frame_bytes;
    compiled->native = native;
}

void gr_native_generate(const gr_graph *graph, gr_isa isa, gr_compiled *compiled) {
    if (!CAN_RUN || (isa != GR_ISA_AVX2 && isa != GR_ISA_AVX512) || graph->count > MOST_NODES) return;
    gr_native *native = calloc(1, sizeof *native);
    gr_node_facts *facts = calloc(graph->count, sizeof *facts);
    if (facts) gr_native_find_facts(graph, facts);
    if (native && facts && write_runs(graph, compiled, isa, facts, native))
        install(native, compiled);
    else
        gr_native_destroy(native);
    free(facts);
}

void gr_native_destroy(gr_native *native) {
    if (!native) return;
    for (size_t i = 0; i < native->run_count; i++) free(native->runs[i].steps);
    free(native->runs);
    gr_executable_destroy(native->code, native->code_bytes);
    free(native);
}
