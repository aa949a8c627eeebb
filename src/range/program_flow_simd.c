/* The kernels that move ranges and jump. A lane is out of a mask, in it, or perhaps in it. The last is of two kinds:
 * TIED lanes are in it exactly if they are still running the innermost loop, and the others have the whole range.
 * Values in a loop are those of a lane that is running, so a tied lane takes a branch for certain, and a loop whose
 * exit was uncertain still ends where its counter says. */
#include "range/program_kernel.h"

/* A turn that a lane may not be running counts as this many, so a loop with no certain end is given up early. */
enum { UNCERTAIN_TURN = 256 };

GR_INLINE gr_vi is_in(gr_vrange mask) { return gr_sign_mask(mask.high); }
GR_INLINE gr_vi may_be_in(gr_vrange mask) { return (gr_vi)mask.low; }
GR_INLINE gr_vi is_loose(gr_vrange mask) { return (gr_vi)mask.high > 0; }

GR_INLINE gr_vrange tied_mask(gr_vi may, gr_vi must, gr_range_place place) {
    gr_add_reason(place, may & ~must, GR_LANE_SUPPOSED);
    return (gr_vrange){(gr_vf)may, (gr_vf)must};
}

GR_INLINE gr_vrange only_where(gr_vi lanes, gr_vrange mask) {
    return (gr_vrange){gr_zero_where(~lanes, mask.low), gr_zero_where(~lanes, mask.high)};
}

GR_INLINE const gr_step *jump(const gr_step *step) { return step + (int32_t)step->immediate; }

static bool any_may_be_in(const gr_machine *machine, uint32_t place) {
    gr_vi seen = {0};
    for (size_t at = 0; at < machine->bytes; at += sizeof(gr_vi)) seen |= gr_load_i(machine->registers + place + at);
    return gr_any_lane(seen);
}

GR_RANGE_KERNEL(copy, 1) { return args[0]; }

GR_RANGE_KERNEL(clamp, 1) {
    gr_vf zero = gr_splat_f(0.0f), limit = gr_splat_bits(place.option);
    gr_vrange a = args[0], result = {gr_clamp_f(a.low, zero, limit), gr_clamp_f(a.high, zero, limit)};
    if (!gr_any_nan(a.low, a.high)) return result;
    gr_vi mixed = gr_may_be_nan(a) & ~gr_must_be_nan(a);
    gr_add_reason(place, mixed, GR_REASON_UNBOUNDED);
    return gr_vrange_select(mixed, (gr_vrange){zero, gr_clamp_f(gr_vrange_numbers(a).high, zero, limit)}, result);
}

GR_RANGE_FUNCTION(entering) {
    gr_vi may_hold = gr_may_hold(args[0]), may_fail = gr_may_fail(args[0]);
    gr_vi either = may_hold & may_fail & may_be_in(args[1]);
    gr_add_reason(place, either, GR_REASON_DECISION);
    return gr_vrange_select(either, gr_vrange_whole(), only_where(place.option ? may_fail : may_hold, args[1]));
}

GR_KERNEL(enter) {
    gr_range_map(step, machine, 2, entering, step->from[GR_STEP_IMMEDIATES]);
    return any_may_be_in(machine, step->to) ? step + 1 : jump(step);
}

GR_RANGE_KERNEL(join, 2) {
    return tied_mask(may_be_in(args[0]) | may_be_in(args[1]), is_in(args[0]) | is_in(args[1]), place);
}

GR_RANGE_KERNEL(narrow, 2) {
    return only_where(may_be_in(args[0]) & may_be_in(args[1]), gr_vrange_select(is_loose(args[0]), args[0], args[1]));
}

GR_RANGE_KERNEL(leave, 2) {
    gr_vi leaves = may_be_in(args[1]);
    return tied_mask(may_be_in(args[0]) & (~leaves | is_loose(args[1])), is_in(args[0]) & ~leaves, place);
}

GR_INLINE gr_vrange choose(const gr_vrange *args, gr_vi both) {
    gr_vrange result = gr_vrange_select(may_be_in(args[0]), args[1], args[2]);
    return gr_any_lane(both) ? gr_vrange_select(both, gr_vrange_unite(args[1], args[2]), result) : result;
}

GR_RANGE_KERNEL(merge, 3) { return choose(args, is_loose(args[0])); }
GR_RANGE_KERNEL(assume, 3) { return gr_vrange_select(is_loose(args[0]), args[2], args[1]); }
GR_RANGE_KERNEL(keep, 4) { return choose(args, may_be_in(args[0]) & may_be_in(args[3])); }

/* The count is in the low ends. */
GR_KERNEL(turn) {
    uint8_t *turns = machine->registers + step->from[0], *to = machine->registers + step->to;
    const uint8_t *mask = gr_step_register(step, machine, 1);
    for (size_t at = 0; at < machine->bytes; at += sizeof(gr_vi)) {
        gr_vi may = gr_load_i(mask + at), must = gr_load_i(mask + GR_HIGH_BYTES + at);
        gr_vi count = gr_load_i(turns + at) + (must & 1) + (may & ~must & UNCERTAIN_TURN);
        gr_vi over = count > GR_MAX_LOOP_TURNS;
        gr_store_i(turns + at, count);
        gr_store_i(to + at, may & over);
        gr_store_i(to + GR_HIGH_BYTES + at, must & over);
    }
    return any_may_be_in(machine, step->to) ? step + 1 : jump(step);
}

GR_KERNEL(jump_if_none) {
    if (!step->uniform_args) return any_may_be_in(machine, step->from[0]) ? step + 1 : jump(step);
    gr_vrange spare, condition = gr_vrange_load(gr_range_operand_of(step, machine, 0, &spare), 0);
    if (!gr_any_lane(gr_may_hold(condition))) return jump(step);
    if (gr_any_lane(gr_may_fail(condition))) *gr_range_machine_of(machine)->doubt = true;
    return step + 1;
}

GR_KERNEL(jump_if_any) { return any_may_be_in(machine, step->from[0]) ? jump(step) : step + 1; }

/* Settles the reasons. A lane whose outputs are exact has none. A NaN that was clamped away counts as unbounded only
 * if some output may be anywhere in half of a colour's range. */
GR_KERNEL(stop) {
    (void)step;
    const gr_program *program = machine->memory.bound->program;
    uint8_t *reasons = (uint8_t *)gr_range_machine_of(machine)->reasons;
    for (size_t at = 0; at < machine->bytes; at += sizeof(gr_vi)) {
        gr_vi inexact = {0}, wide = {0}, endless = {0}, either = {0};
        for (uint32_t i = 0; i < program->output_count; i++) {
            const uint8_t *port = machine->registers + 4 * (size_t)program->outputs[i].offset + at;
            gr_vrange a = {gr_load_f(port), gr_load_f(port + GR_HIGH_BYTES)};
            gr_vi differs = (gr_vi)a.low != (gr_vi)a.high;
            inexact |= differs;
            wide |= a.high - a.low >= 0.5f;
            endless |= differs & ~(a.high - a.low < gr_infinity());
        }
        if (program->info.discards) {
            uint8_t *port = machine->registers + 4 * (size_t)program->discard_offset + at;
            either = gr_load_i(port) != gr_load_i(port + GR_HIGH_BYTES);
            gr_store_i(port + GR_HIGH_BYTES, gr_load_i(port + GR_HIGH_BYTES) | (either & INT32_MAX));
        }
        gr_vi found = gr_load_i(reasons + at) & ~GR_LANE_SUPPOSED & (wide | ~GR_REASON_UNBOUNDED);
        gr_store_i(reasons + at, ((found | GR_REASON_SHADING) & (inexact | either)) | (endless & GR_REASON_UNBOUNDED) |
                                     (either & GR_REASON_DECISION));
    }
    return NULL;
}

const gr_kernels GR_ISA(gr_range_kernels) = {
    .arithmetic = &GR_ISA(gr_range_sums),
    .ops = &GR_ISA(gr_range_ops),
    .others =
        {
            [GR_OP_SHUFFLE] = gr_range_shuffle_step,
            [GR_OP_BALLOT] = gr_range_ballot_step,
            [GR_CODE_LOOKUP] = gr_range_lookup_step,
            [GR_CODE_ARRAY_LOAD] = gr_range_array_step,
            [GR_CODE_ARRAY_STORE] = gr_range_array_step,
            [GR_CODE_ARRAY_ATOMIC] = gr_range_array_step,
            [GR_CODE_IMAGE_LOAD] = gr_range_image_step,
            [GR_CODE_IMAGE_STORE] = gr_range_image_step,
            [GR_CODE_IMAGE_ATOMIC] = gr_range_image_step,
            [GR_STEP_GATHER] = gr_range_gather_step,
            [GR_STEP_COPY] = copy,
            [GR_STEP_CLAMP] = clamp,
            [GR_STEP_ENTER] = enter,
            [GR_STEP_TURN] = turn,
            [GR_STEP_JUMP_IF_NONE] = jump_if_none,
            [GR_STEP_JUMP_IF_ANY] = jump_if_any,
            [GR_STEP_STOP] = stop,
            [GR_STEP_JOIN] = join,
            [GR_STEP_NARROW] = narrow,
            [GR_STEP_LEAVE] = leave,
            [GR_STEP_MERGE] = merge,
            [GR_STEP_ASSUME] = assume,
            [GR_STEP_KEEP] = keep,
        },
};
