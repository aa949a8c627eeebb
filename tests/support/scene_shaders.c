/* Chooses the shaders of a random scene, writes the everyday ones, and binds what they read. */
#include "scene_maker.h"

/* Words of uniform block 0. */
enum { WORD_COLOR = 0, WORD_SHEAR = 4 };

gr_shader maker_finish_shader(maker *m, gr_ir *ir) {
    gr_shader shader = {0};
    CALL(m, gr_shader_create(m->context, &(gr_shader_desc){.ir = ir}, &shader));
    gr_ir_destroy(ir);
    return shader;
}

/* Adds the instance's offset to x and y and, if `shear`, a little of the other. Passes the varyings on. */
static void write_transform(gr_ir *ir, bool shear) {
    gr_value w = gr_ir_input(ir, 3);
    for (uint32_t i = 0; i < 4; i++) {
        gr_value value = gr_ir_input(ir, i);
        if (i < 2) value = gr_ir_op3(ir, GR_OP_FMA, gr_ir_input(ir, 4 * AT_INSTANCE + i), w, value);
        if (i < 2 && shear) {
            gr_value amount = gr_ir_op2(ir, GR_OP_MUL, gr_ir_uniform(ir, 0, WORD_SHEAR + i), gr_ir_float(ir, 0.125f));
            value = gr_ir_op3(ir, GR_OP_FMA, gr_ir_input(ir, 1 - i), amount, value);
        }
        gr_ir_output(ir, GR_SLOT_POSITION + i, value);
    }
    for (uint32_t slot = 4 * AT_COLOR; slot < 4 * AT_INSTANCE; slot++) gr_ir_output(ir, slot, gr_ir_input(ir, slot));
}

/* A spare colour serves as the second blend source, or for the alpha test where there is no target. */
uint32_t maker_color_count(maker *m, const made_pass *pass) {
    return pass->color_count + (pass->color_count == 0 || (pass->color_count == 1 && rarely(m, 2)));
}

/* An integer target would saturate at nearly any float's bits, so it gets a number from about -100 to 300. */
void maker_output_color(gr_ir *ir, const made_pass *pass, uint32_t slot, gr_value value) {
    if (pass->integer_mask >> slot / 4 & 1)
        value = gr_ir_op1(ir, GR_OP_F2I, gr_ir_op3(ir, GR_OP_FMA, value, gr_ir_float(ir, 400), gr_ir_float(ir, -100)));
    gr_ir_output(ir, slot, value);
}

/* The product of a colour and some textures, as fixed-function programs are. */
static void write_modulate(maker *m, gr_ir *ir, const made_pass *pass, made_shader *shader) {
    enum { FROM_VERTEX, FROM_UNIFORM, FROM_NOWHERE };
    static const char *const kinds[] = {"vertex-colour", "uniform-colour", "texture"};
    shader->texture_count = PICK(m, 0, 0, 1, 1, 1, 2);
    uint32_t source = one_in(m, 2) ? FROM_VERTEX : below(m, shader->texture_count ? 3 : 2);
    shader->kind = kinds[source];
    gr_value color[4] = {0}, texel[4];
    for (uint32_t i = 0; i < 4 && source != FROM_NOWHERE; i++)
        color[i] = source == FROM_VERTEX ? gr_ir_input(ir, 4 * AT_COLOR + i) : gr_ir_uniform(ir, 0, WORD_COLOR + i);
    for (uint32_t slot = 0; slot < shader->texture_count; slot++) {
        gr_lookup lookup = {.slot = slot};
        uint32_t coordinates = rarely(m, 1) ? 4 : 2;
        for (uint32_t i = 0; i < coordinates; i++) lookup.coord[i] = gr_ir_input(ir, 4 * AT_UV + (i + slot) % 4);
        if (rarely(m, 2)) lookup.reference = gr_ir_input(ir, 4 * AT_COLOR);
        gr_ir_lookup(ir, &lookup, texel);
        for (int i = 0; i < 4; i++) color[i] = color[i] ? gr_ir_op2(ir, GR_OP_MUL, color[i], texel[i]) : texel[i];
    }
    if (one_in(m, 12)) gr_ir_discard_if(ir, gr_ir_op2(ir, GR_OP_LT, color[3], gr_ir_float(ir, 0.3f)));
    for (uint32_t slot = 0, count = maker_color_count(m, pass); slot < 4 * count; slot++)
        maker_output_color(ir, pass, slot, color[(slot + slot / 4) % 4]);
}

static made_shader new_shader(maker *m, gr_stage stage, const made_pass *pass) {
    made_shader shader = {.kind = "none"};
    if (stage == GR_STAGE_VERTEX ? one_in(m, 4) : stage == GR_STAGE_FRAGMENT && one_in(m, 40)) return shader;
    gr_ir *ir = gr_ir_create(stage);
    if (stage == GR_STAGE_VERTEX) {
        shader.kind = "transform";
        write_transform(ir, one_in(m, 2));
    }
    if (stage == GR_STAGE_COMPUTE || rarely(m, 2) || one_in(m, 12))
        maker_random_code(m, ir, stage, pass, &shader);
    else if (stage == GR_STAGE_FRAGMENT)
        write_modulate(m, ir, pass, &shader);
    shader.handle = maker_finish_shader(m, ir);
    return shader;
}

made_shader maker_shader(maker *m, gr_stage stage, const made_pass *pass) {
    if (stage == GR_STAGE_COMPUTE) return new_shader(m, stage, pass);
    uint32_t *count = &m->shader_counts[stage];
    if (*count && one_in(m, 3)) return m->shaders[stage][below(m, *count)];
    made_shader *place = &m->shaders[stage][*count < MAKER_SHADERS ? (*count)++ : below(m, MAKER_SHADERS)];
    if (place->handle.id) CALL(m, gr_shader_destroy(m->context, place->handle));
    *place = new_shader(m, stage, pass);
    return *place;
}

gr_stage_desc maker_bind_stage(maker *m, const made_shader *shader, stage_inputs *inputs) {
    gr_stage_desc stage = {shader->handle,
                           inputs->uniforms,
                           inputs->textures,
                           inputs->buffers,
                           &inputs->image,
                           .uniform_count = MAKER_SLOTS,
                           .texture_count = shader->texture_count};
    for (uint32_t i = 0; i < MAKER_SLOTS; i++) {
        maker_floats(m, inputs->words[i], UNIFORM_WORDS, i ? -2 : 0, i ? 2 : 1);
        maker_spoil(m, &inputs->words[i][below(m, UNIFORM_WORDS)], 3);
        uint32_t words = rarely(m, 10) ? between(m, 1, UNIFORM_WORDS) : UNIFORM_WORDS;
        inputs->uniforms[i] = (gr_uniform_block){inputs->words[i], 4 * words};
    }
    for (uint32_t i = 0; i < shader->texture_count; i++) maker_bind_texture(m, &inputs->textures[i]);
    if (!shader->uses_storage) return stage;
    for (uint32_t i = 0; i < MAKER_SLOTS; i++) {
        inputs->buffers[i] = (gr_buffer_binding){.buffer = m->storage[below(m, MAKER_SLOTS)]};
        if (one_in(m, 3)) inputs->buffers[i].offset = 4 * below(m, STORAGE_WORDS / 2);
        if (one_in(m, 3)) inputs->buffers[i].size = 4 * between(m, 1, STORAGE_WORDS / 2);
    }
    inputs->image = maker_storage_image(m);
    stage.buffer_count = MAKER_SLOTS;
    stage.image_count = 1;
    return stage;
}
