#include "gpu/spirv_writer.h"
#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

static void append(gr_spv_writer *w, gr_spv_section section, const uint32_t *words, size_t count) {
    size_t at = w->sections[section].count;
    if (w->failed || !count) return;
    w->failed = !gr_reserve(&w->sections[section].words, &w->sections[section].capacity, at + count, sizeof *words);
    if (w->failed) return;
    memcpy(w->sections[section].words + at, words, count * sizeof *words);
    w->sections[section].count += count;
}

/* The type and the result are left out if they are 0. */
static void put_result(gr_spv_writer *w, gr_spv_section section, uint32_t opcode, gr_id type, gr_id result,
                       const uint32_t *words, size_t count) {
    append(w, section, WORDS((uint32_t)(1 + count + !!type + !!result) << 16 | opcode));
    append(w, section, &type, !!type);
    append(w, section, &result, !!result);
    append(w, section, words, count);
    if (!w->failed && result) w->ids[result].type = type;
}

void gr_spv_put(gr_spv_writer *w, gr_spv_section section, uint32_t opcode, const uint32_t *words, size_t count) {
    put_result(w, section, opcode, 0, 0, words, count);
}

static gr_id new_id(gr_spv_writer *w) {
    w->failed = w->failed || w->id_count + 1 >= SPV_MAX_IDS ||
                !gr_reserve(&w->ids, &w->id_capacity, (size_t)w->id_count + 2, sizeof *w->ids);
    return w->failed ? 0 : ++w->id_count;
}

gr_spv_id gr_spv_about(const gr_spv_writer *w, gr_id id) { return w->failed ? (gr_spv_id){0} : w->ids[id]; }

gr_id gr_spv_do(gr_spv_writer *w, uint32_t opcode, gr_id type, const uint32_t *words, size_t count) {
    gr_id result = new_id(w);
    put_result(w, GR_SPV_BODY, opcode, type, result, words, count);
    return result;
}

void gr_spv_decorate(gr_spv_writer *w, const uint32_t *words, size_t count) {
    gr_spv_put(w, GR_SPV_NOTES, SPV_DECORATE, words, count);
}

gr_id gr_spv_declare(gr_spv_writer *w, uint32_t opcode, gr_id type, const uint32_t *words, size_t count) {
    uint32_t hash = opcode + type, start = type ? 3 : 2;
    for (size_t i = 0; i < count; i++) hash = (hash + words[i]) * 0x9e3779b1u;
    gr_id *bucket = &w->buckets[(hash >> 16) % GR_COUNT_OF(w->buckets)];
    for (gr_id id = *bucket; id && !w->failed; id = w->ids[id].next) {
        const uint32_t *old = w->sections[GR_SPV_GLOBALS].words + w->ids[id].at;
        bool alike = old[0] == ((start + count) << 16 | opcode) && w->ids[id].type == type;
        if (alike && (!count || !memcmp(old + start, words, count * sizeof *words))) return id;
    }
    gr_id id = new_id(w);
    if (w->failed) return 0;
    w->ids[id] = (gr_spv_id){.next = *bucket, .at = (uint32_t)w->sections[GR_SPV_GLOBALS].count};
    put_result(w, GR_SPV_GLOBALS, opcode, type, id, words, count);
    return *bucket = id;
}

gr_id gr_spv_vector_type(gr_spv_writer *w, gr_id scalar, uint32_t count) {
    return gr_spv_declare(w, SPV_TYPE_VECTOR, 0, WORDS(scalar, count));
}

gr_id gr_spv_array_type(gr_spv_writer *w, gr_id element, uint32_t count) {
    return gr_spv_declare(w, SPV_TYPE_ARRAY, 0, WORDS(element, gr_spv_constant(w, count)));
}

gr_id gr_spv_constant(gr_spv_writer *w, uint32_t bits) {
    gr_id id = gr_spv_declare(w, SPV_CONSTANT, w->uint_type, &bits, 1);
    if (!w->failed) w->ids[id].constant = true, w->ids[id].bits = bits;
    return id;
}

static gr_id to_bits(gr_spv_writer *w, gr_id value) {
    gr_spv_id about = gr_spv_about(w, value);
    if (about.type == w->uint_type) return value;
    if (about.type == w->bool_type)
        return gr_spv_do(w, SPV_SELECT, w->uint_type,
                         WORDS(value, gr_spv_constant(w, UINT32_MAX), gr_spv_constant(w, 0)));
    gr_id bits = gr_spv_do(w, SPV_BITCAST, w->uint_type, &value, 1);
    if (!about.computed) return bits;
    gr_id nan = gr_spv_do(w, SPV_IS_NAN, w->bool_type, &value, 1);
    return gr_spv_do(w, SPV_SELECT, w->uint_type, WORDS(nan, gr_spv_constant(w, GR_NAN_BITS), bits));
}

gr_id gr_spv_as(gr_spv_writer *w, gr_id type, gr_id value) {
    gr_spv_id about = gr_spv_about(w, value);
    if (about.type == type) return value;
    if (about.constant && type == w->bool_type)
        return gr_spv_declare(w, about.bits ? SPV_CONSTANT_TRUE : SPV_CONSTANT_FALSE, type, NULL, 0);
    if (about.constant) return gr_spv_declare(w, SPV_CONSTANT, type, &about.bits, 1);
    gr_id bits = to_bits(w, value);
    if (type == w->bool_type) return gr_spv_do(w, SPV_I_NOT_EQUAL, type, WORDS(bits, gr_spv_constant(w, 0)));
    return type == w->uint_type ? bits : gr_spv_do(w, SPV_BITCAST, type, &bits, 1);
}

gr_id gr_spv_computed(gr_spv_writer *w, gr_id value) {
    if (!w->failed) w->ids[value].computed = true;
    return value;
}

gr_id gr_spv_vector(gr_spv_writer *w, gr_id scalar, const gr_id *values, uint32_t count) {
    gr_id parts[4];
    for (uint32_t i = 0; i < count; i++) parts[i] = gr_spv_as(w, scalar, values[i]);
    return gr_spv_do(w, SPV_CONSTRUCT, gr_spv_vector_type(w, scalar, count), parts, count);
}

gr_id gr_spv_part(gr_spv_writer *w, gr_id scalar, gr_id vector, uint32_t index) {
    return gr_spv_do(w, SPV_EXTRACT, scalar, WORDS(vector, index));
}

static gr_id note_pointer(gr_spv_writer *w, gr_id pointer, uint32_t storage, gr_id type) {
    if (!w->failed) w->ids[pointer].at = storage, w->ids[pointer].bits = type;
    return pointer;
}

gr_id gr_spv_variable(gr_spv_writer *w, uint32_t storage, gr_id type) {
    bool local = storage == SPV_IN_FUNCTION;
    gr_id pointer_type = gr_spv_declare(w, SPV_TYPE_POINTER, 0, WORDS(storage, type));
    uint32_t words[] = {storage, local ? gr_spv_declare(w, SPV_CONSTANT_NULL, type, NULL, 0) : 0};
    gr_id id = new_id(w);
    put_result(w, local ? GR_SPV_LOCALS : GR_SPV_GLOBALS, SPV_VARIABLE, pointer_type, id, words, 1u + local);
    if (storage == SPV_IN_INPUT || storage == SPV_IN_OUTPUT) append(w, GR_SPV_INTERFACE, &id, 1);
    return note_pointer(w, id, storage, type);
}

gr_id gr_spv_built_in(gr_spv_writer *w, uint32_t storage, gr_id type, uint32_t built_in) {
    gr_id variable = gr_spv_variable(w, storage, type);
    gr_spv_decorate(w, WORDS(variable, SPV_BUILT_IN, built_in));
    return variable;
}

gr_id gr_spv_element(gr_spv_writer *w, gr_id variable, gr_id type, const gr_id *indices, size_t count) {
    uint32_t storage = gr_spv_about(w, variable).at, words[4] = {variable};
    for (size_t i = 0; i < count; i++) words[1 + i] = gr_spv_as(w, w->uint_type, indices[i]);
    gr_id pointer_type = gr_spv_declare(w, SPV_TYPE_POINTER, 0, WORDS(storage, type));
    return note_pointer(w, gr_spv_do(w, SPV_ACCESS_CHAIN, pointer_type, words, 1 + count), storage, type);
}

gr_id gr_spv_load(gr_spv_writer *w, gr_id pointer) {
    return gr_spv_do(w, SPV_LOAD, gr_spv_about(w, pointer).bits, &pointer, 1);
}

void gr_spv_store(gr_spv_writer *w, gr_id pointer, gr_id value) {
    gr_spv_put(w, GR_SPV_BODY, SPV_STORE, WORDS(pointer, gr_spv_as(w, gr_spv_about(w, pointer).bits, value)));
}

static void label(gr_spv_writer *w, gr_id id) { gr_spv_put(w, GR_SPV_BODY, SPV_LABEL, &id, 1); }

static void go_on(gr_spv_writer *w, gr_id target, gr_id next_label) {
    gr_spv_put(w, GR_SPV_BODY, SPV_BRANCH, &target, 1);
    label(w, next_label);
}

gr_id gr_spv_if(gr_spv_writer *w, gr_id condition) {
    gr_id holds = gr_spv_as(w, w->bool_type, condition), body = new_id(w), end = new_id(w);
    gr_spv_put(w, GR_SPV_BODY, SPV_SELECTION_MERGE, WORDS(end, 0));
    gr_spv_put(w, GR_SPV_BODY, SPV_BRANCH_CONDITIONAL, WORDS(holds, body, end));
    label(w, body);
    return end;
}

void gr_spv_end_if(gr_spv_writer *w, gr_id end) { go_on(w, end, end); }

void gr_spv_leave_if(gr_spv_writer *w, gr_id condition, uint32_t opcode, gr_id target) {
    gr_id end = gr_spv_if(w, condition);
    gr_spv_put(w, GR_SPV_BODY, opcode, &target, opcode == SPV_BRANCH);
    label(w, end);
}

gr_spv_loop gr_spv_begin_loop(gr_spv_writer *w) {
    gr_id head = new_id(w), body = new_id(w), next = new_id(w), end = new_id(w);
    go_on(w, head, head);
    gr_spv_put(w, GR_SPV_BODY, SPV_LOOP_MERGE, WORDS(end, next, 0));
    go_on(w, body, body);
    return (gr_spv_loop){head, next, end};
}

void gr_spv_end_loop(gr_spv_writer *w, gr_spv_loop loop) {
    go_on(w, loop.next, loop.next);
    go_on(w, loop.head, loop.end);
}

void gr_spv_begin(gr_spv_writer *w) {
    *w = (gr_spv_writer){.capabilities = 1u << SPV_CAN_SHADE};
    w->main = new_id(w);
    w->glsl = new_id(w);
    w->bool_type = gr_spv_declare(w, SPV_TYPE_BOOL, 0, NULL, 0);
    w->uint_type = gr_spv_declare(w, SPV_TYPE_INT, 0, WORDS(32, 0));
    w->int_type = gr_spv_declare(w, SPV_TYPE_INT, 0, WORDS(32, 1));
    w->float_type = gr_spv_declare(w, SPV_TYPE_FLOAT, 0, WORDS(32));
    gr_id nothing = gr_spv_declare(w, SPV_TYPE_VOID, 0, NULL, 0);
    gr_id signature = gr_spv_declare(w, SPV_TYPE_FUNCTION, 0, &nothing, 1);
    gr_spv_put(w, GR_SPV_LOCALS, SPV_FUNCTION, WORDS(nothing, w->main, 0, signature));
    gr_spv_put(w, GR_SPV_LOCALS, SPV_LABEL, WORDS(new_id(w)));
}

/* Gathers the module in the body of `out`. */
static void join(const gr_spv_writer *w, gr_stage stage, gr_spv_writer *out) {
    static const uint32_t models[] = {SPV_VERTEX, SPV_FRAGMENT, SPV_COMPUTE};
    uint32_t import[5] = {w->glsl}, entry[4] = {models[stage], w->main};
    memcpy(import + 1, "GLSL.std.450", sizeof "GLSL.std.450");
    memcpy(entry + 2, "main", sizeof "main");
    append(out, GR_SPV_BODY, WORDS(SPV_MAGIC, SPV_VERSION, 0, w->id_count + 1, 0));
    for (uint32_t capability = 0; capability < 64; capability++)
        if (w->capabilities >> capability & 1) gr_spv_put(out, GR_SPV_BODY, SPV_CAPABILITY, &capability, 1);
    gr_spv_put(out, GR_SPV_BODY, SPV_EXT_INST_IMPORT, import, GR_COUNT_OF(import));
    gr_spv_put(out, GR_SPV_BODY, SPV_MEMORY_MODEL, WORDS(0 /* logical */, 1 /* GLSL450 */));
    size_t variables = w->sections[GR_SPV_INTERFACE].count;
    append(out, GR_SPV_BODY, WORDS((uint32_t)(1 + GR_COUNT_OF(entry) + variables) << 16 | SPV_ENTRY_POINT));
    append(out, GR_SPV_BODY, entry, GR_COUNT_OF(entry));
    append(out, GR_SPV_BODY, w->sections[GR_SPV_INTERFACE].words, variables);
    for (int i = 0; i <= GR_SPV_BODY; i++) append(out, GR_SPV_BODY, w->sections[i].words, w->sections[i].count);
    gr_spv_put(out, GR_SPV_BODY, SPV_RETURN, NULL, 0);
    gr_spv_put(out, GR_SPV_BODY, SPV_FUNCTION_END, NULL, 0);
}

gr_status gr_spv_end(gr_spv_writer *w, gr_gpu_module *module, gr_error *error) {
    gr_spv_writer out = {.failed = w->failed};
    if (module) join(w, module->stage, &out);
    for (int i = 0; i < GR_SPV_SECTIONS; i++) free(w->sections[i].words);
    free(w->ids);
    if (!module) return GR_OK;
    if (out.failed) {
        free(out.sections[GR_SPV_BODY].words);
        if (w->id_count + 1 < SPV_MAX_IDS) return gr_fail(error, GR_ERR_MEMORY, "out of memory");
        return gr_fail(error, GR_ERR_LIMIT, "the shader needs more than SPIR-V's %d results", SPV_MAX_IDS);
    }
    module->words = out.sections[GR_SPV_BODY].words;
    module->word_count = out.sections[GR_SPV_BODY].count;
    return GR_OK;
}
