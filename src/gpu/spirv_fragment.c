/* What surrounds a fragment shader: varyings and built-in inputs, then the alpha test and the outputs. */
#include "gpu/spirv_emitter.h"
#include "raster/screen.h"

static gr_id declare_varying(gr_emitter *e, uint32_t location, gr_interpolation how, gr_id scalar) {
    gr_spv_writer *w = &e->w;
    uint32_t storage = e->key->stage == GR_STAGE_VERTEX ? SPV_IN_OUTPUT : SPV_IN_INPUT;
    gr_id type = gr_spv_vector_type(w, scalar, 4), variable = gr_spv_variable(w, storage, type);
    gr_spv_decorate(w, WORDS(variable, SPV_LOCATION, location));
    if (how == GR_INTERPOLATE_FLAT) gr_spv_decorate(w, WORDS(variable, SPV_FLAT));
    if (how == GR_INTERPOLATE_LINEAR || how == GR_INTERPOLATE_LINEAR_CENTROID)
        gr_spv_decorate(w, WORDS(variable, SPV_NO_PERSPECTIVE));
    if (how >= GR_INTERPOLATE_PERSPECTIVE_CENTROID) gr_spv_decorate(w, WORDS(variable, SPV_CENTROID));
    if (storage == SPV_IN_OUTPUT) gr_spv_store(w, variable, gr_spv_declare(w, SPV_CONSTANT_NULL, type, NULL, 0));
    return variable;
}

void gr_spv_varyings(gr_emitter *e, gr_id pointers[GR_SPV_VARYINGS]) {
    uint32_t locations = 0;
    memset(pointers, 0, GR_SPV_VARYINGS * sizeof *pointers);
    for (uint32_t how = 0; how <= GR_INTERPOLATE_LINEAR_CENTROID; how++) {
        gr_id variable = 0, scalar = how == GR_INTERPOLATE_FLAT ? e->w.uint_type : e->w.float_type;
        for (uint32_t slot = 0, count = 0; slot < GR_SPV_VARYINGS; slot++) {
            bool passed = slot == GR_SPV_CENTROID_ONE ? count && how == GR_INTERPOLATE_PERSPECTIVE_CENTROID
                                                      : e->key->varyings[slot] == 1 + how;
            if (!passed) continue;
            if (count % 4 == 0) variable = declare_varying(e, locations++, (gr_interpolation)how, scalar);
            gr_id component = BITS(count++ % 4);
            pointers[slot] = gr_spv_element(&e->w, variable, scalar, &component, 1);
        }
    }
    if (locations > GR_MAX_LOCATIONS)
        gr_spv_refuse(e, "varyings that take over 32 locations when sorted by interpolation");
}

static void read_floats(gr_spv_writer *w, uint32_t built_in, uint32_t count, gr_id *out) {
    gr_id vector =
        gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, gr_spv_vector_type(w, w->float_type, count), built_in));
    for (uint32_t i = 0; i < count; i++) out[i] = gr_spv_part(w, w->float_type, vector, i);
}

static void read_varyings(gr_emitter *e) {
    gr_id pointers[GR_SPV_VARYINGS], sprite[4] = {FLOAT(0), FLOAT(0), FLOAT(0), FLOAT(1)};
    gr_spv_varyings(e, pointers);
    if (e->key->sprite_mask) read_floats(&e->w, SPV_POINT_COORD, 2, sprite);
    if (e->key->upside_down) sprite[1] = OP(SUB, FLOAT(1), sprite[1]);
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++)
        e->inputs[slot] = pointers[slot] ? gr_spv_load(&e->w, pointers[slot]) : sprite[slot % 4];
    if (!pointers[GR_SPV_CENTROID_ONE]) return;
    gr_id one = gr_spv_load(&e->w, pointers[GR_SPV_CENTROID_ONE]);
    for (uint32_t slot = 0; slot < GR_SLOT_BUILTIN; slot++)
        if (e->key->varyings[slot] == 1 + GR_INTERPOLATE_PERSPECTIVE_CENTROID)
            e->inputs[slot] = OP(DIV, e->inputs[slot], one);
}

static void read_built_ins(gr_emitter *e) {
    gr_spv_writer *w = &e->w;
    const gr_listing *listing = e->listing;
    gr_id *position = e->inputs + GR_SLOT_POSITION;
    read_floats(w, SPV_FRAG_COORD, 4, position);
    gr_id row = OP(XOR, OP(F2U, position[1]), BITS(e->key->upside_down));
    e->lane = OP(OR, OP(AND, OP(F2U, position[0]), BITS(1)), OP(SHL, OP(AND, row, BITS(1)), BITS(1)));
    e->inputs[GR_SLOT_LANE] = e->lane;
    for (uint32_t i = 0; i < 2; i++)
        position[i] = OP(FMA, position[i], PARAM_AT(pixel_scale, i, 0), PARAM_AT(pixel_offset, i, 0));
    position[2] = gr_spv_clamp(e, position[2], PARAM(depth_range[0]), PARAM(depth_range[1]));
    if (listing->reads[GR_SLOT_FRONT_FACING])
        e->inputs[GR_SLOT_FRONT_FACING] =
            gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, w->bool_type, SPV_FRONT_FACING));
    if (listing->reads[GR_SLOT_HELPER] || listing->info.has_effects || e->key->reports)
        e->inputs[GR_SLOT_HELPER] = gr_spv_load(w, gr_spv_built_in(w, SPV_IN_INPUT, w->bool_type, SPV_HELPER));
}

/* Integers saturate, which GPUs need not do. */
static void write_color(gr_emitter *e, uint32_t output, uint32_t target) {
    gr_spv_writer *w = &e->w;
    const gr_format_info *format = &gr_formats[e->key->targets[target] - 1];
    gr_channel_type type = (gr_channel_type)format->type[0];
    gr_id scalar = type == GR_TYPE_UINT ? w->uint_type : type == GR_TYPE_SINT ? w->int_type : w->float_type, color[4];
    for (uint32_t i = 0; i < 4; i++) {
        color[i] = gr_spv_output(e, 4 * output + i, BITS(0));
        if (gr_format_is_integer(format) && format->bits[i])
            color[i] = gr_spv_encode(e, type, color[i], format->bits[i]);
    }
    gr_id variable = gr_spv_variable(w, SPV_IN_OUTPUT, gr_spv_vector_type(w, scalar, 4));
    gr_spv_decorate(w, WORDS(variable, SPV_LOCATION, target));
    if (output != target) gr_spv_decorate(w, WORDS(variable, SPV_INDEX, 1));
    gr_spv_store(w, variable, gr_spv_vector(w, scalar, color, 4));
}

static void write_outputs(gr_emitter *e) {
    gr_spv_writer *w = &e->w;
    for (uint32_t target = 0; target < GR_MAX_TARGETS; target++) {
        if (e->key->targets[target]) write_color(e, target, target);
        if (e->key->targets[target] && e->key->second_source && target)
            gr_spv_refuse(e, "a second blend source with a colour target other than the first");
    }
    if (e->key->second_source && e->key->targets[0]) write_color(e, 1, 0);
    gr_id depth = gr_spv_output(e, GR_SLOT_DEPTH, 0);
    if (depth && !e->listing->info.early_tests) {
        gr_spv_put(w, GR_SPV_MODES, SPV_EXECUTION_MODE, WORDS(w->main, SPV_DEPTH_REPLACING));
        depth = gr_spv_clamp(e, depth, PARAM(depth_range[0]), PARAM(depth_range[1]));
        gr_spv_store(w, gr_spv_built_in(w, SPV_IN_OUTPUT, w->float_type, SPV_FRAG_DEPTH), depth);
    }
}

/* A byte for each pixel of a quad: the least 8-bit alpha that covers the sample. */
static uint32_t least_alphas(uint32_t samples, uint32_t sample) {
    uint32_t bytes = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t code = 0;
        while (code < 255 && !(gr_alpha_coverage((float)code / 255, samples, lane, lane / 2) >> sample & 1)) code++;
        bytes |= code << 8 * lane;
    }
    return bytes;
}

/* The shader's own mask, less what alpha leaves uncovered. 0: there is neither. */
static gr_id kept_samples(gr_emitter *e) {
    if (!e->key->own_coverage) return gr_spv_output(e, GR_SLOT_SAMPLE_MASK, 0);
    gr_id alpha = gr_spv_encode(e, GR_TYPE_UNORM, gr_spv_output(e, 3, BITS(0)), 8), shift = BITS(0), covered = BITS(0);
    for (uint32_t i = 0; i < 2; i++)
        shift = OP(OR, shift, OP(SHL, OP(AND, OP(F2U, e->inputs[GR_SLOT_POSITION + i]), BITS(1)), BITS(3 + i)));
    for (uint32_t sample = 0; sample < e->key->own_coverage; sample++) {
        gr_id least = OP(AND, OP(SHR, BITS(least_alphas(e->key->own_coverage, sample)), shift), BITS(0xff));
        covered = OP(OR, covered, OP(SELECT, OP(ULE, least, alpha), BITS(1u << sample), BITS(0)));
    }
    return OP(AND, covered, gr_spv_output(e, GR_SLOT_SAMPLE_MASK, BITS(UINT32_MAX)));
}

static void write_mask(gr_emitter *e, gr_id mask) {
    gr_spv_writer *w = &e->w;
    gr_id masks = gr_spv_built_in(w, SPV_IN_OUTPUT, gr_spv_array_type(w, w->int_type, 1), SPV_SAMPLE_MASK);
    gr_spv_store(w, gr_spv_element(w, masks, w->int_type, WORDS(BITS(0))), mask);
}

static gr_id passes_alpha_test(gr_emitter *e) {
    gr_id levels[2] = {gr_spv_output(e, 3, BITS(0)), PARAM(alpha_reference)};
    for (int i = 0; i < 2 && e->key->alpha_bits; i++)
        levels[i] = OP(U2F, gr_spv_encode(e, GR_TYPE_UNORM, levels[i], e->key->alpha_bits));
    return gr_spv_compare(e, (gr_compare)e->key->alpha_compare, levels[0], levels[1]);
}

/* A fragment is dropped last of all, so that its neighbours keep their derivatives. */
void gr_spv_fragment(gr_emitter *e) {
    gr_spv_writer *w = &e->w;
    gr_spv_put(w, GR_SPV_MODES, SPV_EXECUTION_MODE, WORDS(w->main, SPV_ORIGIN_UPPER_LEFT));
    if (e->listing->info.early_tests) gr_spv_put(w, GR_SPV_MODES, SPV_EXECUTION_MODE, WORDS(w->main, SPV_EARLY_TESTS));
    read_varyings(e);
    read_built_ins(e);
    gr_spv_run(e);
    write_outputs(e);
    gr_id mask = kept_samples(e);
    if (mask && !e->key->one_sample) write_mask(e, mask);
    if (!e->listing->info.discards && !e->key->alpha_compare && !e->key->one_sample) return;
    gr_id discarded = gr_spv_holds(e, gr_spv_load(w, e->variables[e->listing->discard]));
    if (mask && e->key->one_sample) discarded = OP(OR, discarded, OP(IEQ, OP(AND, mask, BITS(1)), BITS(0)));
    gr_spv_leave_if(w, OP(OR, discarded, OP(NOT, passes_alpha_test(e))), SPV_KILL, 0);
}
