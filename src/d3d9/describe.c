#include "d3d9/describe.h"

#include "d3d9/bytecode_tables.h"
#include "d3d9/declaration.h"
#include "d3d9/shader.h"
#include "d3d9/texture.h"

static uint32_t enabled_stages(const gr_d3d9_state *state) {
    uint32_t count = 0;
    while (count < GR_D3D9_STAGES && state->stages[count][D3DTSS_COLOROP] != D3DTOP_DISABLE) count++;
    return count;
}

uint32_t gr_d3d9_samplers_in_use(const gr_d3d9_device *device) {
    const gr_d3d9_state *state = &device->state;
    uint32_t mask = state->pixel_shader ? state->pixel_shader->samplers : (1u << enabled_stages(state)) - 1;
    if (state->layout && gr_d3d9_runs_vertex_shader(state))
        mask |= state->vertex_shader->samplers << GR_D3D9_FIRST_VERTEX_SAMPLER;
    return mask & device->texture_mask;
}

/* The states of one unit that are not the default, and those with a bit in `always`. */
static void append_states(gr_d3d9_text *text, gr_d3d9_array array, uint32_t unit, const uint32_t *values,
                          uint32_t always) {
    uint32_t count = gr_d3d9_states_in_unit(array);
    for (uint32_t i = 0; i < count; i++)
        if ((i < 32 && always >> i & 1) || values[i] != gr_d3d9_default_state(array, unit * count + i))
            gr_d3d9_append_state(text, array, i, values[i]);
}

void gr_d3d9_describe_sampler(gr_d3d9_text *text, const gr_d3d9_device *device, uint32_t sampler) {
    uint32_t always = 1u << D3DSAMP_ADDRESSU | 1u << D3DSAMP_ADDRESSV | 1u << D3DSAMP_MAGFILTER |
                      1u << D3DSAMP_MINFILTER | 1u << D3DSAMP_MIPFILTER;
    append_states(text, GR_D3D9_ARRAY_SAMPLER, sampler, device->state.samplers[sampler], always);
}

void gr_d3d9_name_sampler(gr_d3d9_text *text, uint32_t sampler) {
    if (sampler < GR_D3D9_PIXEL_SAMPLERS)
        gr_d3d9_append(text, "sampler %" PRIu32, sampler);
    else if (sampler == GR_D3D9_DISPLACEMENT_SAMPLER)
        gr_d3d9_append(text, "displacement sampler");
    else
        gr_d3d9_append(text, "vertex sampler %" PRIu32, sampler - GR_D3D9_FIRST_VERTEX_SAMPLER);
}

static void append_object(gr_d3d9_text *text, const gr_d3d9_object *object) {
    if (object)
        gr_d3d9_append(text, " #%" PRIu32, object->owner->number);
    else
        gr_d3d9_append(text, " NULL");
}

static void describe_targets(gr_d3d9_text *text, const gr_d3d9_device *device) {
    for (uint32_t i = 0; i < GR_COUNT_OF(device->attachments); i++) {
        const gr_d3d9_surface *surface = device->attachments[i];
        if (!surface) continue;
        if (i == GR_D3D9_DEPTH_ATTACHMENT)
            gr_d3d9_append(text, "    depth:");
        else
            gr_d3d9_append(text, "    target %" PRIu32 ":", i);
        append_object(text, &surface->object);
        const gr_d3d9_image *image = surface->level.image;
        gr_box size = gr_d3d9_level_extent(surface->level);
        gr_d3d9_append(text, " %" PRIu32 "x%" PRIu32 " %s", size.width, size.height, image->format->name);
        if (image->faces > 1) gr_d3d9_append(text, " face %" PRIu32, surface->level.face);
        if (surface->level.level) gr_d3d9_append(text, " level %" PRIu32, surface->level.level);
        if (image->desc.multisample) gr_d3d9_append(text, " multisample %u", (unsigned)image->desc.multisample);
        gr_d3d9_append(text, "\n");
    }
}

static void describe_viewport(gr_d3d9_text *text, const gr_d3d9_state *state) {
    const D3DVIEWPORT9 *view = &state->viewport;
    gr_d3d9_append(text, "    viewport: %ux%u at %u,%u z ", (UINT)view->Width, (UINT)view->Height, (UINT)view->X,
                   (UINT)view->Y);
    gr_d3d9_append_float(text, gr_float_bits(view->MinZ));
    gr_d3d9_append(text, " to ");
    gr_d3d9_append_float(text, gr_float_bits(view->MaxZ));
    const RECT *rect = &state->scissor;
    if (state->render[D3DRS_SCISSORTESTENABLE])
        gr_d3d9_append(text, ", scissor %d,%d to %d,%d", (INT)rect->left, (INT)rect->top, (INT)rect->right,
                       (INT)rect->bottom);
    gr_d3d9_append(text, "\n");
}

static void describe_vertices(gr_d3d9_text *text, const gr_d3d9_device *device, const gr_d3d9_draw_call *call) {
    const gr_d3d9_declaration *declaration = (const gr_d3d9_declaration *)device->bound[GR_D3D9_BIND_DECLARATION];
    if (!declaration) {
        gr_d3d9_append(text, "    vertices: no declaration\n");
        return;
    }
    gr_d3d9_append(text, "    vertices:");
    if (declaration->fvf) gr_d3d9_append(text, " FVF 0x%x", (UINT)declaration->fvf);
    for (UINT i = 0; i + 1 < declaration->count; i++) gr_d3d9_append_element(text, &declaration->elements[i]);
    gr_d3d9_append(text, " stride");
    GR_EACH_BIT(i, declaration->layout.stream_mask) {
        const gr_d3d9_bound_stream *stream = &device->state.streams[i];
        gr_d3d9_append(text, " %" PRIu32, i == 0 && call->vertices ? call->vertex_stride : stream->stride);
        if (stream->frequency != 1) gr_d3d9_append(text, " (frequency 0x%" PRIx32 ")", stream->frequency);
    }
    gr_d3d9_append(text, "\n");
}

static void describe_shader(gr_d3d9_text *text, const char *stage, const gr_d3d9_object *object) {
    if (!object) return;
    const gr_d3d9_bytecode *code = ((const gr_d3d9_shader *)object)->bytecode;
    gr_d3d9_append(text, "    %s shader:", stage);
    append_object(text, object);
    gr_d3d9_append(text, " %s bytecode %016" PRIx64 "\n", gr_d3d9_profile_name(code->profile),
                   gr_d3d9_hash(code->tokens, code->token_count * sizeof *code->tokens));
}

static void describe_texture(gr_d3d9_text *text, const gr_d3d9_device *device, uint32_t sampler) {
    const gr_d3d9_texture *texture = (const gr_d3d9_texture *)device->bound[GR_D3D9_BIND_TEXTURE + sampler];
    const gr_d3d9_image_desc *desc = &texture->image.desc;
    gr_d3d9_append(text, "    ");
    gr_d3d9_name_sampler(text, sampler);
    gr_d3d9_append(text, ": %s", desc->type == D3DRTYPE_CUBETEXTURE ? "cube texture" : "texture");
    append_object(text, &texture->object);
    gr_d3d9_append(text, " %ux%u", desc->width, desc->height);
    if (desc->type == D3DRTYPE_VOLUMETEXTURE) gr_d3d9_append(text, "x%u", desc->depth);
    gr_d3d9_append(text, " %s levels %u", texture->image.format->name, desc->levels);
    if (texture->lod) gr_d3d9_append(text, " LOD %u", (UINT)texture->lod);
    gr_d3d9_describe_sampler(text, device, sampler);
    gr_d3d9_append(text, "\n");
}

/* Under a pixel shader the stages still give texture coordinates and bump matrices, so those it samples are shown. */
static void describe_stages(gr_d3d9_text *text, const gr_d3d9_state *state) {
    uint32_t mask = state->pixel_shader ? state->pixel_shader->samplers : (1u << enabled_stages(state)) - 1;
    uint32_t always = 1u << D3DTSS_COLOROP | 1u << D3DTSS_COLORARG1 | 1u << D3DTSS_COLORARG2 | 1u << D3DTSS_ALPHAOP;
    if (state->pixel_shader) always = 1u << D3DTSS_TEXCOORDINDEX;
    GR_EACH_BIT(i, mask & ((1u << GR_D3D9_STAGES) - 1)) {
        gr_d3d9_append(text, "    stage %" PRIu32 ":", i);
        append_states(text, GR_D3D9_ARRAY_STAGE, i, state->stages[i], always);
        gr_d3d9_append(text, "\n");
    }
}

void gr_d3d9_describe_draw(gr_d3d9_text *text, const gr_d3d9_device *device, const gr_d3d9_draw_call *call) {
    describe_targets(text, device);
    describe_viewport(text, &device->state);
    describe_vertices(text, device, call);
    describe_shader(text, "vertex", device->bound[GR_D3D9_BIND_VERTEX_SHADER]);
    describe_shader(text, "pixel", device->bound[GR_D3D9_BIND_PIXEL_SHADER]);
    describe_stages(text, &device->state);
    GR_EACH_BIT(sampler, gr_d3d9_samplers_in_use(device)) describe_texture(text, device, sampler);
    gr_d3d9_append(text, "    render:");
    append_states(text, GR_D3D9_ARRAY_RENDER, 0, device->state.render, 1u << D3DRS_ZENABLE);
    gr_d3d9_append(text, "\n");
}

static void describe_binding(gr_d3d9_text *text, uint32_t place, const gr_d3d9_binding *binding) {
    static const char *const others[] = {"indices", "declaration", "vertex shader", "pixel shader"};
    bool stream = place >= GR_D3D9_BIND_STREAM && place < GR_D3D9_BIND_INDICES;
    if (stream) {
        gr_d3d9_append(text, "stream %" PRIu32 ":", place - GR_D3D9_BIND_STREAM);
    } else if (place < GR_D3D9_BIND_STREAM) {
        gr_d3d9_name_sampler(text, place);
        gr_d3d9_append(text, ": texture");
    } else {
        gr_d3d9_append(text, "%s:", others[place - GR_D3D9_BIND_INDICES]);
    }
    append_object(text, binding->object);
    if (stream) gr_d3d9_append(text, " offset %u stride %u", binding->offset, binding->stride);
}

static void describe_state(gr_d3d9_text *text, gr_d3d9_slots slot, uint32_t value) {
    uint32_t unit = slot.first / gr_d3d9_states_in_unit(slot.array);
    if (slot.array == GR_D3D9_ARRAY_RENDER) gr_d3d9_append(text, "render");
    if (slot.array == GR_D3D9_ARRAY_STAGE) gr_d3d9_append(text, "stage %" PRIu32, unit);
    if (slot.array == GR_D3D9_ARRAY_SAMPLER) gr_d3d9_name_sampler(text, unit);
    gr_d3d9_append(text, ":");
    gr_d3d9_append_state(text, slot.array, slot.first, value);
}

static const struct {
    const char *name;
    bool numbered, has_value;
} other_arrays[GR_D3D9_ARRAYS] = {
    [GR_D3D9_ARRAY_WORLD] = {"world matrix", true, false},
    [GR_D3D9_ARRAY_VIEW] = {"view matrix", false, false},
    [GR_D3D9_ARRAY_PROJECTION] = {"projection matrix", false, false},
    [GR_D3D9_ARRAY_TEXTURE_MATRIX] = {"texture matrix", true, false},
    [GR_D3D9_ARRAY_VIEWPORT] = {"viewport", false, false},
    [GR_D3D9_ARRAY_SCISSOR] = {"scissor rectangle", false, false},
    [GR_D3D9_ARRAY_MATERIAL] = {"material", false, false},
    [GR_D3D9_ARRAY_CLIP_PLANE] = {"clip plane", true, false},
    [GR_D3D9_ARRAY_PATCH_SEGMENTS] = {"N-patch mode", false, false},
    [GR_D3D9_ARRAY_PALETTE] = {"current palette", false, true},
    [GR_D3D9_ARRAY_VERTEX_FLOAT] = {"vertex shader constant F", true, false},
    [GR_D3D9_ARRAY_VERTEX_INT] = {"vertex shader constant I", true, false},
    [GR_D3D9_ARRAY_VERTEX_BOOL] = {"vertex shader constant B", true, false},
    [GR_D3D9_ARRAY_PIXEL_FLOAT] = {"pixel shader constant F", true, false},
    [GR_D3D9_ARRAY_PIXEL_INT] = {"pixel shader constant I", true, false},
    [GR_D3D9_ARRAY_PIXEL_BOOL] = {"pixel shader constant B", true, false},
    [GR_D3D9_ARRAY_FREQUENCY] = {"frequency of stream", true, true},
    [GR_D3D9_ARRAY_LIGHT] = {"light", true, false},
    [GR_D3D9_ARRAY_LIGHT_ENABLE] = {"enable light", true, true},
};

void gr_d3d9_describe_slots(gr_d3d9_text *text, gr_d3d9_slots slots, const void *values) {
    uint32_t value;
    memcpy(&value, values, sizeof value);
    if (slots.array == GR_D3D9_ARRAY_BINDING) {
        describe_binding(text, slots.first, values);
    } else if (gr_d3d9_is_state_array(slots.array)) {
        describe_state(text, slots, value);
    } else {
        gr_d3d9_append(text, "%s", other_arrays[slots.array].name);
        if (other_arrays[slots.array].numbered) gr_d3d9_append(text, " %" PRIu32, slots.first);
        if (slots.count > 1) gr_d3d9_append(text, "-%" PRIu32, slots.first + slots.count - 1);
        if (other_arrays[slots.array].has_value) gr_d3d9_append(text, ": %" PRIu32, value);
    }
}
