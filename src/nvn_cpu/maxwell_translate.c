/* Turns a Maxwell program into the shader IR: makes its variables, and hands each instruction to its family. */
#include "base/util.h"
#include "nvn_cpu/maxwell_flow.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const gr_sm_rule *const families[] = {
    gr_sm_float_rules,   gr_sm_integer_rules, gr_sm_logic_rules,  gr_sm_attribute_rules, gr_sm_convert_rules,
    gr_sm_texture_rules, gr_sm_memory_rules,  gr_sm_half_rules,   gr_sm_warp_rules,      gr_sm_system_rules,
    gr_sm_varying_rules, gr_sm_surface_rules, gr_sm_double_rules, gr_sm_barrier_rules,
};

GR_PRINTF(3, 0) static void report(gr_sm_translator *t, gr_status status, const char *format, va_list arguments) {
    if (t->status != GR_OK) return;
    char cause[256];
    vsnprintf(cause, sizeof cause, format, arguments);
    t->status =
        gr_fail(t->error, status, "%s at offset 0x%04" PRIx32 " (0x%016" PRIx64 "): %s",
                t->in.op == GR_SM_UNKNOWN ? "instruction" : gr_sm_name(t->in.op), t->in.offset, t->in.bits, cause);
}

void gr_sm_fail(gr_sm_translator *t, gr_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(t, status, format, arguments);
    va_end(arguments);
}

void gr_sm_refuse(gr_sm_translator *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(t, GR_ERR_UNSUPPORTED, format, arguments);
    va_end(arguments);
}

static const gr_sm_rule *find_rule(gr_sm_op op) {
    for (size_t i = 0; i < GR_COUNT_OF(families); i++)
        for (const gr_sm_rule *rule = families[i]; rule->op != GR_SM_UNKNOWN; rule++)
            if (rule->op == op) return rule;
    return NULL;
}

static void apply(gr_sm_translator *t, const gr_sm_rule *rule) {
    rule->translate(t);
    if (t->source->stage != GR_STAGE_VERTEX) return;
    bool writes = t->needs->writes_global;
    for (uint32_t i = 0; i < t->needs->image_count; i++) writes |= t->needs->images[i].written;
    if (writes) gr_sm_refuse(t, "a vertex shader may not write global memory or an image");
}

void gr_sm_emit_instruction(gr_sm_translator *t) {
    const gr_sm_rule *rule = find_rule(t->in.op);
    if (!rule) {
        gr_sm_refuse(t, "this instruction is not supported");
        return;
    }
    uint32_t predicate = gr_sm_get_field(t, 16, 3);
    bool negated = gr_sm_has(t, 19);
    if (predicate == GR_SM_TRUE) {
        if (!negated) apply(t, rule);
        return;
    }
    gr_value condition = gr_sm_get_predicate(t, predicate, negated);
    if (rule->branches)
        gr_ir_if(t->ir, condition);
    else
        t->guard = condition;
    apply(t, rule);
    if (rule->branches) gr_ir_end_if(t->ir);
    t->guard = 0;
}

static gr_array make_array(gr_sm_translator *t, uint32_t bytes, bool shared) {
    if (bytes > 4 * GR_MAX_ARRAY_WORDS && t->status == GR_OK)
        t->status = gr_fail(t->error, GR_ERR_LIMIT, "the program has %" PRIu32 " bytes of %s memory; at most %d work",
                            bytes, shared ? "shared" : "local", 4 * GR_MAX_ARRAY_WORDS);
    return bytes ? gr_ir_array(t->ir, (bytes + 3) / 4, shared) : 0;
}

void gr_sm_begin(gr_sm_translator *t) {
    const gr_maxwell_source *source = t->source;
    memset(t->needs, 0, sizeof *t->needs);
    t->ir = gr_ir_create(source->stage);
    if (!t->ir) t->status = gr_fail(t->error, GR_ERR_MEMORY, "no memory for a shader");
    for (uint32_t i = 0; i < GR_SM_ZERO; i++) t->registers[i] = gr_ir_variable(t->ir);
    for (uint32_t i = 0; i < GR_SM_TRUE; i++) t->predicates[i] = gr_ir_variable(t->ir);
    for (uint32_t i = 0; i < GR_SM_FLAGS; i++) t->flags[i] = gr_ir_variable(t->ir);
    t->local = make_array(t, source->local_bytes, false);
    t->global = gr_ir_storage_buffer(t->ir, 0);
    gr_sm_begin_attributes(t);
    if (source->stage != GR_STAGE_COMPUTE) return;
    t->shared = make_array(t, source->shared_bytes, true);
    gr_ir_group_size(t->ir, source->group_size[0], source->group_size[1], source->group_size[2]);
}

void gr_sm_emit_program(gr_sm_translator *t) {
    gr_sm_flow flow = {0};
    t->flow = &flow;
    if (t->status == GR_OK) gr_sm_find_steps(t);
    if (t->status == GR_OK) gr_sm_arrange_blocks(t);
    if (t->status == GR_OK) gr_sm_begin_barriers(t);
    if (t->status == GR_OK) gr_sm_emit_blocks(t);
    t->flow = NULL;
    free(flow.steps);
    free(flow.edges);
    free(flow.blocks);
    free(flow.tracer);
}

gr_status gr_sm_finish(gr_sm_translator *t) {
    if (t->status == GR_OK) return GR_OK;
    gr_ir_destroy(t->ir);
    t->ir = NULL;
    return t->status;
}

gr_status gr_maxwell_translate(const gr_maxwell_source *source, const gr_maxwell_key *key, gr_ir **ir,
                               gr_maxwell_needs *needs, gr_error *error) {
    gr_sm_translator t = {.source = source, .key = key, .needs = needs, .error = error};
    gr_sm_begin(&t);
    gr_sm_emit_program(&t);
    gr_sm_emit_outputs(&t);
    gr_status status = gr_sm_finish(&t);
    *ir = t.ir;
    return status;
}
