/* Decodes untrusted words into a listing, refusing whatever breaks a rule or a limit. */
#include "base/error.h"
#include "shader/listing.h"

#include <stdlib.h>

typedef struct scope {
    uint32_t opener; /* instruction */
    gr_value first_value;
} scope;

typedef struct validator {
    gr_listing *listing;
    gr_error *error;
    bool *hidden; /* by value: its scope has ended */
    scope scopes[GR_MAX_NESTING];
    uint32_t depth, loop_depth, branches;
} validator;

static gr_status below(const validator *v, const char *what, uint32_t number, uint32_t count) {
    if (number < count) return GR_OK;
    return gr_fail(v->error, GR_ERR_INVALID, "%s is %" PRIu32 "; use 0 to %" PRIu32, what, number, count - 1);
}

static gr_status within_limit(const validator *v, const char *what, uint64_t amount, uint32_t limit) {
    if (amount <= limit) return GR_OK;
    return gr_fail(v->error, GR_ERR_LIMIT, "%" PRIu64 " %s; the limit is %" PRIu32, amount, what, limit);
}

static gr_status declared(const validator *v, const char *what, uint32_t number, uint32_t count) {
    if (number != 0 && number < count) return GR_OK;
    return gr_fail(v->error, GR_ERR_INVALID, "%s %" PRIu32 " has not been made", what, number);
}

static gr_status only_in(const validator *v, gr_stage stage, const char *what) {
    if (v->listing->info.stage == stage) return GR_OK;
    return gr_fail(v->error, GR_ERR_INVALID, "only a %s shader may have %s", gr_stage_name(stage), what);
}

static gr_status name_slot(const validator *v, const char *what, uint32_t slot, uint32_t count, uint32_t *mask) {
    GR_TRY(below(v, what, slot, count));
    *mask |= 1u << slot;
    return GR_OK;
}

static gr_status check_args(const validator *v, const gr_instruction *in, const gr_opcode_info *info) {
    for (uint32_t i = 0; i < info->args; i++) {
        gr_value value = in->args[i];
        if (value == 0 && (info->optional >> i & 1)) continue;
        GR_TRY(declared(v, "value", value, v->listing->value_count));
        if (v->hidden[value])
            return gr_fail(v->error, GR_ERR_INVALID,
                           "value %" PRIu32 " was made in a branch or loop that has ended; use a variable", value);
    }
    return GR_OK;
}

static bool is_input(gr_stage stage, uint32_t slot) {
    if (slot == GR_SLOT_LANE) return true;
    if (stage == GR_STAGE_COMPUTE) return slot >= GR_SLOT_LOCAL_ID && slot < GR_SLOT_GROUP_ID + 3;
    if (stage == GR_STAGE_FRAGMENT)
        return slot < GR_SLOT_POSITION + 4 || slot == GR_SLOT_FRONT_FACING || slot == GR_SLOT_HELPER;
    return slot < GR_SLOT_BUILTIN || slot == GR_SLOT_VERTEX_ID || slot == GR_SLOT_INSTANCE_ID;
}

static bool is_output(gr_stage stage, uint32_t slot) {
    if (stage == GR_STAGE_FRAGMENT)
        return slot < 4 * GR_MAX_TARGETS || slot == GR_SLOT_DEPTH || slot == GR_SLOT_SAMPLE_MASK;
    return stage == GR_STAGE_VERTEX && slot <= GR_SLOT_POINT_SIZE;
}

static gr_status check_input(const validator *v, uint32_t slot, uint32_t interpolation) {
    gr_listing *listing = v->listing;
    gr_stage stage = listing->info.stage;
    if (!is_input(stage, slot))
        return gr_fail(v->error, GR_ERR_INVALID, "slot %" PRIu32 " is no input of a %s shader", slot,
                       gr_stage_name(stage));
    GR_TRY(below(v, "interpolation", interpolation, GR_INTERPOLATE_LINEAR_CENTROID + 1));
    if (interpolation != GR_INTERPOLATE_PERSPECTIVE && (stage != GR_STAGE_FRAGMENT || slot >= GR_SLOT_BUILTIN))
        return gr_fail(v->error, GR_ERR_INVALID, "slot %" PRIu32 " is no varying, so it has no interpolation", slot);
    if (listing->reads[slot] && listing->interpolation[slot] != interpolation)
        return gr_fail(v->error, GR_ERR_INVALID, "slot %" PRIu32 " is read with two interpolations", slot);
    listing->reads[slot] = true;
    listing->interpolation[slot] = (uint8_t)interpolation;
    return GR_OK;
}

static gr_status check_output(const validator *v, uint32_t slot) {
    gr_stage stage = v->listing->info.stage;
    if (!is_output(stage, slot))
        return gr_fail(v->error, GR_ERR_INVALID, "slot %" PRIu32 " is no output of a %s shader", slot,
                       gr_stage_name(stage));
    v->listing->output[slot] = 1; /* numbered once all variables are known */
    return GR_OK;
}

static gr_status open_scope(validator *v) {
    gr_listing *listing = v->listing;
    GR_TRY(within_limit(v, "nested branches and loops", v->depth + 1, GR_MAX_NESTING));
    v->scopes[v->depth++] = (scope){listing->count, listing->value_count};
    listing->depth = gr_max_u32(listing->depth, v->depth);
    return GR_OK;
}

/* The innermost scope must have been opened by one of two opcodes. */
static gr_status close_scope(validator *v, uint32_t opcode, uint32_t other_opcode) {
    gr_listing *listing = v->listing;
    gr_instruction *opener = v->depth ? &listing->instructions[v->scopes[v->depth - 1].opener] : NULL;
    if (!opener || (opener->opcode != opcode && opener->opcode != other_opcode))
        return gr_fail(v->error, GR_ERR_INVALID, "it has no matching %s", gr_opcode_find(opcode)->name);
    opener->end = listing->count;
    gr_value first = v->scopes[--v->depth].first_value;
    memset(v->hidden + first, true, listing->value_count - first);
    return GR_OK;
}

static gr_status check_branch(validator *v, uint32_t opcode) {
    GR_TRY(within_limit(v, "ifs, loops, breaks and continues", ++v->branches, GR_MAX_BRANCHES));
    if (opcode == GR_CODE_LOOP) {
        v->loop_depth++;
        v->listing->has_loops = v->listing->info.loops = true;
    }
    if (opcode == GR_CODE_LOOP || opcode == GR_CODE_IF) return open_scope(v);
    return v->loop_depth ? GR_OK : gr_fail(v->error, GR_ERR_INVALID, "it is outside any loop");
}

static gr_status check_lookup(const validator *v, const uint32_t *immediates) {
    GR_TRY(below(v, "kind", immediates[1], GR_LOOKUP_QUERY_LOD + 1));
    GR_TRY(below(v, "component", immediates[2], 4));
    if (immediates[1] == GR_LOOKUP_QUERY_LOD) GR_TRY(only_in(v, GR_STAGE_FRAGMENT, "a query of the level of detail"));
    return name_slot(v, "texture slot", immediates[0], GR_MAX_TEXTURES, &v->listing->info.texture_mask);
}

static gr_status declare_array(const validator *v, uint32_t kind, uint32_t size_or_slot) {
    gr_listing *listing = v->listing;
    GR_TRY(below(v, "kind", kind, GR_ARRAY_BUFFER + 1));
    GR_TRY(within_limit(v, "arrays", listing->array_count, GR_MAX_ARRAYS));
    gr_array_layout *array = &listing->arrays[listing->array_count++];
    if (kind == GR_ARRAY_BUFFER) {
        *array = (gr_array_layout){GR_ARRAY_BUFFER, size_or_slot, 0};
        return name_slot(v, "buffer slot", size_or_slot, GR_MAX_STORAGE_BUFFERS, &listing->info.buffer_mask);
    }
    if (kind == GR_ARRAY_SHARED) GR_TRY(only_in(v, GR_STAGE_COMPUTE, "a shared array"));
    uint32_t *total = kind == GR_ARRAY_SHARED ? &listing->shared_words : &listing->private_words;
    GR_TRY(within_limit(v, "words in arrays", (uint64_t)*total + size_or_slot, GR_MAX_ARRAY_WORDS));
    *array = (gr_array_layout){(gr_array_kind)kind, *total, size_or_slot};
    *total += size_or_slot;
    return GR_OK;
}

static gr_status note_effect(const validator *v) {
    if (v->listing->info.stage == GR_STAGE_VERTEX)
        return gr_fail(v->error, GR_ERR_UNSUPPORTED, "a vertex shader may not write a storage buffer or image");
    v->listing->info.has_effects = true;
    return GR_OK;
}

static gr_status check_atomic(const validator *v, const gr_instruction *in) {
    GR_TRY(below(v, "atomic", in->immediates[1], GR_ATOMIC_COMPARE_EXCHANGE + 1));
    if ((in->immediates[1] == GR_ATOMIC_COMPARE_EXCHANGE) == (in->args[in->arg_count - 1] != 0)) return GR_OK;
    return gr_fail(v->error, GR_ERR_INVALID, "a compare-exchange needs `expected`, and no other atomic takes it");
}

static gr_status check_array_access(const validator *v, const gr_instruction *in) {
    GR_TRY(declared(v, "array", in->immediates[0], v->listing->array_count));
    if (in->opcode == GR_CODE_ARRAY_ATOMIC) GR_TRY(check_atomic(v, in));
    bool buffer = v->listing->arrays[in->immediates[0]].kind == GR_ARRAY_BUFFER;
    return buffer && in->opcode != GR_CODE_ARRAY_LOAD ? note_effect(v) : GR_OK;
}

static gr_status check_image_access(const validator *v, const gr_instruction *in) {
    uint32_t raw = in->opcode == GR_CODE_IMAGE_ATOMIC ? 0 : in->immediates[0] / GR_RAW_UNIT;
    if (raw > 16 || (raw & (raw - 1)))
        return gr_fail(v->error, GR_ERR_INVALID, "a raw image element must have 1, 2, 4, 8 or 16 bytes");
    GR_TRY(name_slot(v, "image slot", in->immediates[0] - raw * GR_RAW_UNIT, GR_MAX_STORAGE_IMAGES,
                     &v->listing->info.image_mask));
    if (in->opcode == GR_CODE_IMAGE_ATOMIC) GR_TRY(check_atomic(v, in));
    return in->opcode == GR_CODE_IMAGE_LOAD ? GR_OK : note_effect(v);
}

static gr_status set_group_size(const validator *v, const uint32_t size[3]) {
    GR_TRY(only_in(v, GR_STAGE_COMPUTE, "a group size"));
    uint64_t lanes = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (size[axis] == 0) return gr_fail(v->error, GR_ERR_INVALID, "a side is 0; use 1 or more");
        lanes *= size[axis];
        GR_TRY(within_limit(v, "invocations in a group", lanes, GR_MAX_GROUP_SIZE));
        v->listing->group_size[axis] = size[axis];
    }
    v->listing->group_lanes = (uint32_t)lanes;
    return GR_OK;
}

static gr_status check_instruction(validator *v, const gr_instruction *in) {
    gr_listing *listing = v->listing;
    const uint32_t *immediates = in->immediates;
    switch (in->opcode) {
    case GR_OP_DDX:
    case GR_OP_DDY: return only_in(v, GR_STAGE_FRAGMENT, "derivatives");
    case GR_CODE_INPUT: return check_input(v, immediates[0], immediates[1]);
    case GR_CODE_OUTPUT: return check_output(v, immediates[0]);
    case GR_CODE_UNIFORM:
        return name_slot(v, "block", immediates[0], GR_MAX_UNIFORM_BLOCKS, &listing->info.uniform_mask);
    case GR_CODE_VARIABLE: return within_limit(v, "variables", listing->variable_count++, GR_MAX_VARIABLES);
    case GR_CODE_LOAD:
    case GR_CODE_STORE: return declared(v, "variable", immediates[0], listing->variable_count);
    case GR_CODE_IF:
    case GR_CODE_LOOP:
    case GR_CODE_BREAK_IF:
    case GR_CODE_CONTINUE_IF: return check_branch(v, in->opcode);
    case GR_CODE_ELSE: GR_TRY(close_scope(v, GR_CODE_IF, GR_CODE_IF)); return open_scope(v);
    case GR_CODE_END_IF: return close_scope(v, GR_CODE_IF, GR_CODE_ELSE);
    case GR_CODE_END_LOOP: v->loop_depth--; return close_scope(v, GR_CODE_LOOP, GR_CODE_LOOP);
    case GR_CODE_DISCARD_IF: listing->info.discards = true; return only_in(v, GR_STAGE_FRAGMENT, "a discard");
    case GR_CODE_FAULT_IF: listing->info.faults = true; return GR_OK;
    case GR_CODE_EARLY_TESTS: listing->info.early_tests = true; return only_in(v, GR_STAGE_FRAGMENT, "early tests");
    case GR_CODE_LOOKUP: return check_lookup(v, immediates);
    case GR_CODE_ARRAY: return declare_array(v, immediates[0], immediates[1]);
    case GR_CODE_ARRAY_LOAD:
    case GR_CODE_ARRAY_STORE:
    case GR_CODE_ARRAY_ATOMIC: return check_array_access(v, in);
    case GR_CODE_IMAGE_LOAD:
    case GR_CODE_IMAGE_STORE:
    case GR_CODE_IMAGE_ATOMIC: return check_image_access(v, in);
    case GR_CODE_GROUP_SIZE: return set_group_size(v, immediates);
    case GR_CODE_BARRIER: return only_in(v, GR_STAGE_COMPUTE, "a barrier");
    default: return GR_OK;
    }
}

/* Counts the instructions and values, having checked that the words divide into whole instructions. */
static gr_status measure(gr_shader_code code, size_t *instructions, size_t *values, gr_error *error) {
    if (code.count < GR_CODE_HEADER || code.words[0] != GR_CODE_MAGIC)
        return gr_fail(error, GR_ERR_INVALID, "the words are not shader code of this version");
    if (code.count > GR_MAX_SHADER_WORDS)
        return gr_fail(error, GR_ERR_LIMIT, "the code has %zu words; the limit is %d", code.count, GR_MAX_SHADER_WORDS);
    if (code.words[1] > GR_STAGE_COMPUTE)
        return gr_fail(error, GR_ERR_INVALID, "stage is %" PRIu32 ", which is no gr_stage", code.words[1]);
    for (size_t at = GR_CODE_HEADER; at < code.count; ++*instructions) {
        const gr_opcode_info *info = gr_opcode_find(code.words[at]);
        if (!info)
            return gr_fail(error, GR_ERR_INVALID, "word %zu is %" PRIu32 ", which is no opcode", at, code.words[at]);
        at += 1u + info->immediates + info->args;
        if (at > code.count)
            return gr_fail(error, GR_ERR_INVALID, "the code ends in the middle of its last %s", info->name);
        *values += info->results;
    }
    return GR_OK;
}

static gr_status finish(const validator *v) {
    gr_listing *listing = v->listing;
    if (v->depth) {
        uint32_t opener = v->scopes[v->depth - 1].opener;
        return gr_fail(v->error, GR_ERR_INVALID, "instruction %" PRIu32 " (%s) is never ended", opener,
                       gr_opcode_find(listing->instructions[opener].opcode)->name);
    }
    for (uint32_t slot = 0; slot < GR_SLOT_COUNT; slot++)
        if (listing->output[slot]) listing->output[slot] = listing->variable_count++;
    listing->discard = listing->variable_count++;
    if (listing->info.faults) listing->fault = listing->variable_count++;
    listing->info.in_order = listing->info.has_effects || listing->info.early_tests || listing->reads[GR_SLOT_HELPER];
    uint64_t words = listing->value_count + listing->variable_count * (listing->depth + 1) + listing->private_words;
    return within_limit(v, "words of state in a group", words * listing->group_lanes, GR_MAX_GROUP_WORDS);
}

static gr_status decode(validator *v, size_t instruction_count) {
    gr_listing *listing = v->listing;
    for (const uint32_t *at = listing->words + GR_CODE_HEADER; listing->count < instruction_count; listing->count++) {
        const gr_opcode_info *info = gr_opcode_find(*at);
        gr_instruction *in = &listing->instructions[listing->count];
        *in = (gr_instruction){*at, listing->value_count, 0, info->args, at + 1, at + 1 + info->immediates};
        gr_status status = check_args(v, in, info);
        if (status == GR_OK) status = check_instruction(v, in);
        if (status != GR_OK)
            return gr_fail(v->error, status, "instruction %" PRIu32 " (%s): %s", listing->count, info->name,
                           v->error ? v->error->message : "");
        listing->value_count += info->results;
        at = in->args + info->args;
    }
    return finish(v);
}

gr_status gr_listing_init(gr_listing *listing, gr_shader_code code, gr_error *error) {
    *listing = (gr_listing){
        .value_count = 1, .variable_count = 1, .array_count = 1, .group_size = {1, 1, 1}, .group_lanes = 1};
    size_t instructions = 0, values = 1;
    GR_TRY(measure(code, &instructions, &values, error));
    listing->info.stage = (gr_stage)code.words[1];
    listing->words = malloc(code.count * sizeof *code.words);
    listing->instructions = malloc((instructions + 1) * sizeof *listing->instructions);
    validator v = {.listing = listing, .error = error, .hidden = calloc(values, sizeof(bool))};
    gr_status status = GR_OK;
    if (listing->words && listing->instructions && v.hidden) {
        memcpy(listing->words, code.words, code.count * sizeof *code.words);
        status = decode(&v, instructions);
    } else {
        status = gr_fail(error, GR_ERR_MEMORY, "no memory to decode %zu words of shader code", code.count);
    }
    free(v.hidden);
    if (status != GR_OK) gr_listing_free(listing);
    return status;
}

void gr_listing_free(gr_listing *listing) {
    free(listing->words);
    free(listing->instructions);
    listing->words = NULL;
    listing->instructions = NULL;
}

gr_status gr_shader_validate(gr_shader_code code, gr_shader_info *info, gr_error *error) {
    gr_listing listing;
    GR_TRY(gr_listing_init(&listing, code, error));
    if (info) *info = listing.info;
    gr_listing_free(&listing);
    return GR_OK;
}
