/* Control flow, uniforms and memory, against results worked out in plain C. */
#include "harness.h"
#include "shader/compiled.h"

static gr_value with(gr_ir *ir, gr_op op, gr_value a, uint32_t constant) {
    return gr_ir_op2(ir, op, a, gr_ir_bits(ir, constant));
}

static void increase(gr_ir *ir, gr_variable variable, uint32_t amount) {
    gr_ir_store(ir, variable, with(ir, GR_OP_IADD, gr_ir_load(ir, variable), amount));
}

/* A bench whose input 0 is the lane's number. */
static bench *numbered(uint32_t lanes) {
    static bench b;
    b = (bench){.lanes = lanes};
    for (uint32_t lane = 0; lane < lanes; lane++) b.inputs[0][lane] = lane;
    return &b;
}

Test(flow, lanes_leave_a_loop_one_by_one) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_variable n = gr_ir_variable(ir), rises = gr_ir_variable(ir);
    gr_ir_store(ir, n, with(ir, GR_OP_IADD, gr_ir_input(ir, 0), 1));
    gr_ir_loop(ir);
    gr_value now = gr_ir_load(ir, n);
    gr_ir_break_if(ir, with(ir, GR_OP_IEQ, now, 1));
    gr_ir_if(ir, with(ir, GR_OP_AND, now, 1));
    gr_ir_store(ir, n, with(ir, GR_OP_IADD, with(ir, GR_OP_IMUL, now, 3), 1));
    gr_ir_else(ir);
    gr_ir_store(ir, n, with(ir, GR_OP_SHR, now, 1));
    gr_ir_continue_if(ir, gr_ir_bits(ir, 1));
    gr_ir_end_if(ir);
    increase(ir, rises, 1);
    gr_ir_end_loop(ir);
    gr_ir_output(ir, 0, gr_ir_load(ir, rises));
    EACH_ISA(isa) {
        bench *b = numbered(101);
        run_code(code_of(ir), isa, b);
        cr_assert(b->finished);
        for (uint32_t lane = 0; lane < b->lanes; lane++) {
            uint32_t odd = 0;
            for (uint32_t x = lane + 1; x != 1; x = x % 2 ? 3 * x + 1 : x / 2) odd += x % 2;
            cr_assert_eq(b->outputs[0][lane], odd);
        }
    }
    gr_ir_destroy(ir);
}

/* Each lane asks two loops for as many turns as its inputs say. */
Test(flow, the_turn_limit_belongs_to_one_invocation) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    for (uint32_t slot = 0; slot < 2; slot++) {
        gr_variable turns = gr_ir_variable(ir);
        gr_value wanted = gr_ir_input(ir, slot);
        gr_ir_loop(ir);
        increase(ir, turns, 1);
        gr_ir_break_if(ir, gr_ir_op2(ir, GR_OP_IEQ, gr_ir_load(ir, turns), wanted));
        gr_ir_end_loop(ir);
        gr_ir_output(ir, slot, gr_ir_load(ir, turns));
    }
    const uint32_t most = GR_MAX_LOOP_TURNS;
    EACH_ISA(isa) {
        static bench b;
        b = (bench){.lanes = 2, .inputs = {{most - 3, 3}, {3, most - 3}}};
        run_code(code_of(ir), isa, &b);
        cr_assert(b.finished && b.outputs[1][0] == 3 && b.outputs[1][1] == most - 3);
        b = (bench){.lanes = 3, .inputs = {{0, 5, most - 3}, {3, 7, 4}}};
        run_code(code_of(ir), isa, &b);
        cr_assert_not(b.finished);
        cr_assert(b.outputs[0][0] == most && b.outputs[1][0] == 0 && b.outputs[1][1] == 7 && b.outputs[1][2] == 3);
    }
    gr_ir_destroy(ir);
}

Test(flow, a_derivative_in_a_branch_sees_the_whole_quad) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_variable scaled = gr_ir_variable(ir);
    gr_value lane = gr_ir_input(ir, 0);
    gr_ir_discard_if(ir, with(ir, GR_OP_AND, lane, 1));
    gr_ir_if(ir, with(ir, GR_OP_IEQ, lane, 4));
    gr_ir_store(ir, scaled, gr_ir_op1(ir, GR_OP_U2F, with(ir, GR_OP_IMUL, lane, 10)));
    gr_ir_output(ir, 0, gr_ir_op1(ir, GR_OP_DDY, gr_ir_load(ir, scaled)));
    gr_ir_end_if(ir);
    gr_ir_output(ir, 1, gr_ir_load(ir, scaled));
    EACH_ISA(isa) {
        bench *b = numbered(8);
        run_code(code_of(ir), isa, b);
        for (uint32_t i = 0; i < 8; i++) {
            cr_assert_eq(b->outputs[0][i], gr_float_bits(i == 4 ? 20 : 0));
            cr_assert_eq(b->outputs[1][i], gr_float_bits(i == 4 ? 40 : 0));
            cr_assert_eq(b->discarded[i], i % 2 ? UINT32_MAX : 0);
        }
    }
    gr_ir_destroy(ir);
}

Test(flow, uniforms_outside_a_block_are_zero) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_value index = with(ir, GR_OP_ISUB, gr_ir_input(ir, 0), 12);
    for (uint32_t i = 0; i < 4; i++) gr_ir_output(ir, i, gr_ir_uniform_at(ir, 0, 2 + i, index));
    gr_ir_output(ir, 4, gr_ir_uniform(ir, 1, BLOCK_WORDS / 2 - 1));
    gr_ir_output(ir, 5, gr_ir_uniform(ir, 1, BLOCK_WORDS / 2));
    gr_ir_output(ir, 6, gr_ir_uniform_at(ir, 5, 0, index));
    EACH_ISA(isa) {
        bench *b = numbered(50);
        for (uint32_t word = 0; word < BLOCK_WORDS; word++) b->uniforms[word] = 100 + word;
        run_code(code_of(ir), isa, b);
        for (uint32_t lane = 0; lane < b->lanes; lane++) {
            for (uint32_t i = 0, word = lane - 10; i < 4; i++, word++)
                cr_assert_eq(b->outputs[i][lane], word < BLOCK_WORDS ? 100 + word : 0);
            cr_assert(b->outputs[4][lane] == 99 + BLOCK_WORDS && b->outputs[5][lane] == 0 && b->outputs[6][lane] == 0);
        }
    }
    gr_ir_destroy(ir);
}

/* The largest group reverses its numbers through shared memory, and takes tickets from a buffer. */
Test(flow, a_group_shares_memory_and_orders_its_atomics) {
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, 32, 16, 2);
    gr_array shared = gr_ir_array(ir, 1024, true), out = gr_ir_storage_buffer(ir, 0),
             counter = gr_ir_storage_buffer(ir, 1);
    gr_value id = gr_ir_input(ir, GR_SLOT_LOCAL_ID);
    id = gr_ir_op2(ir, GR_OP_IADD, id, with(ir, GR_OP_SHL, gr_ir_input(ir, GR_SLOT_LOCAL_ID + 1), 5));
    id = gr_ir_op2(ir, GR_OP_IADD, id, with(ir, GR_OP_SHL, gr_ir_input(ir, GR_SLOT_LOCAL_ID + 2), 9));
    gr_value step = gr_ir_input(ir, GR_SLOT_GROUP_ID + 2);
    gr_ir_array_store(ir, shared, id, gr_ir_array_atomic(ir, counter, gr_ir_bits(ir, 0), GR_ATOMIC_ADD, step, 0));
    gr_ir_barrier(ir);
    gr_ir_array_store(ir, out, id, gr_ir_array_load(ir, shared, with(ir, GR_OP_XOR, id, 1023)));
    gr_ir_array_store(ir, counter, with(ir, GR_OP_IADD, id, BUFFER_WORDS), step);
    EACH_ISA(isa) {
        bench *b = numbered(0);
        b->group[2] = 3;
        run_code(code_of(ir), isa, b);
        for (uint32_t i = 0; i < 1024; i++) cr_assert_eq(b->buffers[0][i], 3 * (1023 - i));
        cr_assert(b->buffers[1][0] == 3 * 1024 && b->image[0][0] == 0);
    }
    gr_ir_destroy(ir);
}

Test(flow, each_atomic_combines_its_word) {
    const uint32_t old = -6, value = 3, after[] = {-3, -6, 3, 3, -6, 2, -5, -7, 3, 3};
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_array words = gr_ir_storage_buffer(ir, 0);
    gr_value three = gr_ir_bits(ir, value), texel[4], at[3] = {three, gr_ir_bits(ir, 1)};
    for (gr_atomic atomic = 0; atomic <= GR_ATOMIC_COMPARE_EXCHANGE; atomic++)
        gr_ir_array_atomic(ir, words, gr_ir_bits(ir, atomic), atomic, three,
                           atomic == GR_ATOMIC_COMPARE_EXCHANGE ? gr_ir_bits(ir, old) : 0);
    gr_ir_array_atomic(ir, words, gr_ir_bits(ir, 10), GR_ATOMIC_COMPARE_EXCHANGE, three, three);
    gr_ir_image_store(ir, 0, at, (gr_value[4]){three});
    gr_ir_image_atomic(ir, 0, at, GR_ATOMIC_ADD, three, 0);
    gr_ir_image_load(ir, 0, at, texel);
    gr_ir_array_store(ir, words, gr_ir_bits(ir, 11), texel[0]);
    EACH_ISA(isa) {
        bench *b = numbered(0);
        for (int i = 0; i < 11; i++) b->buffers[0][i] = old;
        run_code(code_of(ir), isa, b);
        cr_assert_arr_eq(b->buffers[0], after, sizeof after);
        cr_assert(b->buffers[0][10] == old && b->buffers[0][11] == 6 && b->image[1][3] == 6);
    }
    gr_ir_destroy(ir);
}

Test(flow, helpers_and_discarded_fragments_have_no_effects) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_array words = gr_ir_storage_buffer(ir, 0);
    gr_value lane = gr_ir_input(ir, 0), one = gr_ir_bits(ir, 1);
    gr_ir_array_atomic(ir, words, lane, GR_ATOMIC_ADD, one, 0);
    gr_ir_discard_if(ir, with(ir, GR_OP_IEQ, lane, 6));
    gr_ir_array_atomic(ir, words, lane, GR_ATOMIC_ADD, one, 0);
    EACH_ISA(isa) {
        bench *b = numbered(8);
        b->live[0] = 0x9;
        b->live[1] = 0xe;
        run_code(code_of(ir), isa, b);
        cr_assert_arr_eq(b->buffers[0], ((uint32_t[]){2, 0, 0, 2, 0, 2, 1, 2}), 8 * sizeof(uint32_t));
    }
    gr_ir_destroy(ir);
}

/* Each break must keep every variable, which makes more nodes than the optimiser takes. */
Test(flow, a_shader_too_large_to_optimise_still_runs) {
    gr_ir *ir = gr_ir_create(GR_STAGE_VERTEX);
    gr_value lane = gr_ir_input(ir, 0);
    gr_variable total = gr_ir_variable(ir);
    gr_ir_loop(ir);
    for (uint32_t i = 0; i < 600; i++) {
        gr_ir_store(ir, gr_ir_variable(ir), lane);
        increase(ir, total, 2);
        gr_ir_break_if(ir, with(ir, GR_OP_IEQ, lane, i));
    }
    gr_ir_end_loop(ir);
    gr_ir_output(ir, 0, gr_ir_load(ir, total));
    EACH_ISA(isa) {
        bench *b = numbered(5);
        run_code(code_of(ir), isa, b);
        cr_assert_arr_eq(b->outputs[0], ((uint32_t[]){2, 4, 6, 8, 10}), 5 * sizeof(uint32_t));
    }
    gr_ir_destroy(ir);
}

/* Diffuse light: one step normalises, one takes the clamped dot product, and one stops. */
Test(flow, lighting_is_fused_and_hoisted) {
    gr_ir *ir = gr_ir_create(GR_STAGE_FRAGMENT);
    gr_value normal[4], sum = 0;
    for (uint32_t i = 0; i < 4; i++) normal[i] = gr_ir_input(ir, i);
    for (uint32_t i = 0; i < 3; i++)
        sum = i ? gr_ir_op3(ir, GR_OP_FMA_ZERO, normal[i], normal[i], sum)
                : gr_ir_op2(ir, GR_OP_MUL_ZERO, normal[i], normal[i]);
    gr_value scale = gr_ir_op1(ir, GR_OP_RSQRT, gr_ir_op1(ir, GR_OP_ABS, sum));
    sum = gr_ir_uniform(ir, 0, 3);
    for (uint32_t i = 0; i < 3; i++) {
        gr_value light = gr_ir_op1(ir, GR_OP_SIN, gr_ir_uniform(ir, 0, i));
        gr_value away = gr_ir_op1(ir, GR_OP_NEG, gr_ir_op2(ir, GR_OP_MUL_ZERO, scale, normal[i]));
        sum = gr_ir_op3(ir, GR_OP_FMA_ZERO, light, away, sum);
    }
    gr_ir_output(ir, 0, gr_ir_op1(ir, GR_OP_SATURATE, sum));
    EACH_ISA(isa) {
        gr_program *program = compile(code_of(ir), isa);
        if (isa != GR_ISA_SCALAR) cr_assert(gr_compiled_of(program)->step_count == 3 && program->input_count == 3);
        gr_program_destroy(program);
    }
    gr_ir_destroy(ir);
}

/* The same ballot is taken outside a branch and inside it. The second warp has only eight lanes. */
Test(flow, a_ballot_sees_its_branch_and_a_shuffle_its_warp) {
    gr_ir *ir = gr_ir_create(GR_STAGE_COMPUTE);
    gr_ir_group_size(ir, 40, 1, 1);
    gr_array out = gr_ir_storage_buffer(ir, 0);
    gr_value id = gr_ir_input(ir, GR_SLOT_LOCAL_ID), lane = gr_ir_input(ir, GR_SLOT_LANE), yes = gr_ir_bits(ir, 1);
    gr_ir_array_store(ir, out, id, gr_ir_op1(ir, GR_OP_BALLOT, yes));
    gr_ir_array_store(ir, out, with(ir, GR_OP_IADD, id, 40),
                      gr_ir_op2(ir, GR_OP_SHUFFLE, id, with(ir, GR_OP_IADD, lane, 1)));
    gr_ir_if(ir, with(ir, GR_OP_AND, id, 1));
    gr_ir_array_store(ir, out, with(ir, GR_OP_IADD, id, 80), gr_ir_op1(ir, GR_OP_BALLOT, yes));
    gr_ir_fault_if(ir, gr_ir_op2(ir, GR_OP_IEQ, id, gr_ir_uniform(ir, 0, 0)));
    gr_ir_end_if(ir);
    EACH_ISA(isa) {
        for (uint32_t faulty = 38; faulty < 40; faulty++) {
            bench *b = numbered(0);
            b->uniforms[0] = faulty;
            run_code(code_of(ir), isa, b);
            cr_assert(b->faulted == faulty % 2);
            for (uint32_t i = 0; i < 40; i++) {
                uint32_t all = i < 32 ? UINT32_MAX : 0xff, next = i == 31 || i == 39 ? 0 : i + 1;
                const uint32_t *got = b->buffers[0] + i;
                if (got[0] != all || got[40] != next || got[80] != (i % 2 ? all & 0xaaaaaaaa : 0))
                    cr_assert_fail("lane %u on %s", i, gr_isa_name(isa));
            }
        }
    }
    gr_ir_destroy(ir);
}
