/* Runs a program's steps, and has the kernels that move data and jump. */
#include "shader/kernel.h"
#include "shader/native.h"
#include "shader/warp.h"

/* Fills the lanes up to a whole pass with copies of the first quad, or of the first lane. They then behave as real
 * lanes do: they need no mask, keep no loop running and meet no slow NaN of their own. */
GR_INLINE void pad(const gr_machine *machine, uint8_t *lanes) {
    gr_quad first = gr_quad_load(lanes), quads[GR_QUADS];
    if (machine->lanes % 4) first = __builtin_shufflevector(first, first, 0, 0, 0, 0);
    for (int i = 0; i < GR_QUADS; i++) quads[i] = first;
    gr_vi copies = gr_quads_join(quads), real = gr_lane_numbers() < (int32_t)(machine->lanes % GR_LANES);
    size_t at = machine->lanes / GR_LANES * sizeof(gr_vi);
    gr_store_i(lanes + at, gr_select_i(real, gr_load_i(lanes + at), copies));
    while ((at += sizeof(gr_vi)) < machine->bytes) gr_store_i(lanes + at, copies);
}

GR_INLINE bool is_padded(const gr_machine *machine) { return machine->bytes != 4 * (size_t)machine->lanes; }
GR_INLINE const gr_step *jump(const gr_step *step) { return step + (int32_t)step->immediate; }
GR_INLINE bool any(gr_vi bits) { return gr_sign_bits(bits != 0) != 0; }

GR_KERNEL(copy) {
    gr_vf spare;
    gr_operand from = gr_step_operand(step, machine, 0, &spare);
    uint8_t *to = machine->registers + step->to;
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vi))
        gr_store_i(to + at, gr_operand_load(from, at));
    return step + 1;
}

GR_KERNEL(clamp) {
    const uint8_t *from = gr_step_register(step, machine, 0);
    uint8_t *to = machine->registers + step->to;
    gr_vf limit = gr_splat_bits(step->immediate);
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vf))
        gr_store_f(to + at, gr_clamp_f(gr_load_f(from + at), gr_splat_f(0.0f), limit));
    return step + 1;
}

GR_KERNEL(enter) {
    gr_vf spare[2];
    gr_operand condition = gr_step_operand(step, machine, 0, &spare[0]),
               mask = gr_step_operand(step, machine, 1, &spare[1]);
    uint8_t *to = machine->registers + step->to;
    gr_vi inverse = (gr_vi)gr_splat_bits(step->from[GR_STEP_IMMEDIATES]), seen = {0};
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vi)) {
        gr_vi entering = ~((gr_operand_load(condition, at) == 0) ^ inverse) & gr_operand_load(mask, at);
        gr_store_i(to + at, entering);
        seen |= entering;
    }
    return any(seen) ? step + 1 : jump(step);
}

GR_KERNEL(turn) {
    uint8_t *turns = machine->registers + step->from[0], *to = machine->registers + step->to;
    const uint8_t *mask = gr_step_register(step, machine, 1);
    gr_vi seen = {0};
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vi)) {
        gr_vi running = gr_load_i(mask + at), count = gr_load_i(turns + at) - running,
              over = (count > GR_MAX_LOOP_TURNS) & running;
        gr_store_i(turns + at, count);
        gr_store_i(to + at, over);
        seen |= over;
    }
    return any(seen) ? step + 1 : jump(step);
}

GR_INLINE bool any_lane(const gr_step *step, const gr_machine *machine) {
    if (step->uniform_args) return any((gr_vi)gr_step_scalar(step, machine, 0));
    const uint8_t *mask = gr_step_register(step, machine, 0);
    gr_vi seen = {0};
    for (size_t at = 0; at < machine->bytes; at += sizeof(gr_vi)) seen |= gr_load_i(mask + at);
    return any(seen);
}

GR_KERNEL(jump_if_none) { return any_lane(step, machine) ? step + 1 : jump(step); }
GR_KERNEL(jump_if_any) { return any_lane(step, machine) ? jump(step) : step + 1; }

GR_KERNEL(stop) {
    (void)step, (void)machine;
    return NULL;
}

/* An index that a loop counts is the same in all lanes, and then one load serves them. */
GR_KERNEL(gather) {
    uint32_t count = 0, places[5];
    memcpy(places, step->wide, sizeof places);
    const gr_bound_program *bound = machine->memory.bound;
    const uint32_t *block = gr_bound_block(&gr_compiled_of(bound->program)->uniforms, bound->uniforms,
                                           step->from[GR_STEP_IMMEDIATES], &count);
    const uint32_t *margin = block - GR_BLOCK_MARGIN, first = step->from[GR_STEP_IMMEDIATES + 1] + GR_BLOCK_MARGIN;
    uint8_t *registers = machine->registers;
    for (size_t at = 0, end = machine->bytes; at < end; at += sizeof(gr_vi)) {
        gr_vi word = (gr_vi)((gr_vu)gr_load_i(registers + places[4] + at) + first), words[4];
        word = gr_min_i(gr_max_i(word, gr_splat_i(0)), gr_splat_i((int32_t)count + GR_BLOCK_MARGIN));
        if (any(word - word[0])) {
            uint32_t offsets[GR_LANES];
            gr_store_i(offsets, word * 4);
            gr_gather4(margin, offsets, words);
        } else {
            GR_UNROLL
            for (int i = 0; i < 4; i++) words[i] = (gr_vi)gr_splat_bits(margin[word[0] + i]);
        }
        GR_UNROLL
        for (int i = 0; i < 4; i++)
            if (places[i] != GR_NO_PLACE) gr_store_i(registers + places[i] + at, words[i]);
    }
    return step + 1;
}

GR_INLINE uint32_t *wide_register(uint8_t *registers, uint32_t place) {
    return place == GR_NO_PLACE ? NULL : (uint32_t *)(void *)(registers + place);
}

/* The registers of a wide step, from lane `first` on. */
GR_INLINE void find_registers(const gr_step *step, const gr_machine *machine, uint32_t first, size_t args,
                              gr_access *access) {
    uint8_t *registers = machine->registers + 4 * (size_t)first;
    const uint32_t *places = step->wide;
    for (size_t i = 0; i < 4; i++) access->results[i] = wide_register(registers, places[i]);
    for (size_t i = 0; i < args; i++) access->args[i] = wide_register(registers, places[4 + i]);
}

static const gr_step *pad_results(const gr_step *step, const gr_machine *machine) {
    for (size_t i = 0; i < 4 && is_padded(machine); i++)
        if (step->wide[i] != GR_NO_PLACE) pad(machine, machine->registers + step->wide[i]);
    return step + 1;
}

/* A compute group may be larger than the batch that a view takes. */
GR_KERNEL(lookup) {
    for (uint32_t first = 0; first < machine->lanes; first += GR_BATCH) {
        gr_access access;
        access.lanes = gr_min_u32((uint32_t)gr_round_up(machine->lanes - first, 4), GR_BATCH);
        find_registers(step, machine, first, GR_MAX_ARGS, &access);
        gr_access_texture(&machine->memory, &machine->memory.listing->instructions[step->immediate], &access);
    }
    return pad_results(step, machine);
}

GR_KERNEL(memory) {
    gr_access access = {.lanes = machine->lanes};
    find_registers(step, machine, 0, step->arg_count, &access);
    access.mask = access.args[step->arg_count - 1]; /* only writes have one, and only they look at it */
    gr_access_memory(&machine->memory, &machine->memory.listing->instructions[step->immediate], &access);
    return pad_results(step, machine);
}

GR_KERNEL(warp) {
    const gr_listing *listing = machine->memory.listing;
    gr_access access;
    find_registers(step, machine, 0, 2, &access);
    gr_warp_operate(listing->instructions[step->immediate].opcode, listing->info.stage, machine->lanes, access.args[0],
                    access.args[1], access.results[0]);
    return pad_results(step, machine);
}

static bool kept_turn_limit(const uint32_t *turns, uint32_t lanes) {
    gr_vi over = {0};
    for (uint32_t lane = 0; lane < lanes; lane += GR_LANES)
        over |= (gr_load_i(turns + lane) > GR_MAX_LOOP_TURNS) & (gr_lane_numbers() < (int32_t)(lanes - lane));
    return !any(over);
}

static bool run(const gr_bound_program *bound, uint32_t *workspace, uint32_t lanes, const uint8_t *live) {
    (void)live; /* fragment shaders with effects never come here */
    const gr_program *program = bound->program;
    const gr_compiled *compiled = gr_compiled_of(program);
    const gr_listing *listing = &compiled->listing;
    gr_machine machine = {(uint8_t *)workspace,
                          bound->uniforms,
                          gr_round_up(4 * (size_t)lanes, compiled->native ? GR_NATIVE_BYTES : GR_PASS_BYTES),
                          lanes,
                          {listing, bound, workspace + compiled->array_offset}};
    if (listing->array_count > 1) memset(machine.memory.arrays, 0, 4 * gr_array_words(listing, lanes));
    if (is_padded(&machine))
        for (uint32_t i = 0; i < program->input_count; i++)
            pad(&machine, (uint8_t *)(workspace + program->inputs[i].offset));
    for (const gr_step *step = compiled->steps; step;) step = step->run(step, &machine);
    return !listing->has_loops || kept_turn_limit(workspace + compiled->turns_offset, lanes);
}

const gr_kernels GR_ISA(gr_shader_kernels) = {
    .run = run,
    .arithmetic = &GR_ISA(gr_shader_arithmetic),
    .ops = &GR_ISA(gr_shader_ops),
    .others =
        {
            [GR_OP_SHUFFLE] = warp,
            [GR_OP_BALLOT] = warp,
            [GR_STEP_COPY] = copy,
            [GR_STEP_CLAMP] = clamp,
            [GR_STEP_GATHER] = gather,
            [GR_STEP_ENTER] = enter,
            [GR_STEP_TURN] = turn,
            [GR_STEP_JUMP_IF_NONE] = jump_if_none,
            [GR_STEP_JUMP_IF_ANY] = jump_if_any,
            [GR_STEP_STOP] = stop,
            [GR_CODE_LOOKUP] = lookup,
            [GR_CODE_ARRAY_LOAD] = memory,
            [GR_CODE_ARRAY_STORE] = memory,
            [GR_CODE_ARRAY_ATOMIC] = memory,
            [GR_CODE_IMAGE_LOAD] = memory,
            [GR_CODE_IMAGE_STORE] = memory,
            [GR_CODE_IMAGE_ATOMIC] = memory,
        },
};
