#include "d3d9/process_output.h"

#include "d3d9/fixed_vertex.h"
#include "texture/convert.h"
#include "texture/format.h"

/* Where one set of output coordinates comes from. */
typedef struct coordinate_source {
    uint32_t index; /* of the stage that makes it, or of the input set that is copied */
    uint32_t made;  /* components; 0: it is copied */
} coordinate_source;

typedef struct planner {
    gr_d3d9_output_plan *plan;
    const gr_d3d9_state *state;
    bool copy;
    coordinate_source sets[GR_D3D9_STAGES];
    uint32_t set_count; /* 0: no stage makes coordinates, so each set is a copy of the input's */
} planner;

static uint32_t components_made(const uint32_t *stage) {
    uint32_t count = stage[D3DTSS_TEXTURETRANSFORMFLAGS] & ~(uint32_t)D3DTTFF_PROJECTED;
    if (count >= D3DTTFF_COUNT2 && count <= D3DTTFF_COUNT4) return count;
    return stage[D3DTSS_TEXCOORDINDEX] >> 16 ? 3 : 0;
}

/* Once a stage makes coordinates, the sets follow the stages that have a texture. Those that copy one set share it. */
static void number_sets(planner *p) {
    const gr_d3d9_state *state = p->state;
    uint32_t copied = 0, made = 0;
    for (uint32_t i = 0; i < GR_D3D9_STAGES && state->stages[i][D3DTSS_COLOROP] != D3DTOP_DISABLE; i++) {
        coordinate_source set = {i, components_made(state->stages[i])};
        if (!state->textures[i].texture.id) continue;
        if (!set.made) {
            set.index = gr_d3d9_coordinate_set(state, i);
            if (copied >> set.index & 1) continue;
            copied |= 1u << set.index;
        }
        made |= set.made;
        p->sets[p->set_count++] = set;
    }
    if (!made) p->set_count = 0;
}

/* Returns the first slot of the new location. */
static uint32_t add_location(gr_d3d9_linkage *linkage, uint32_t semantic, uint32_t components) {
    linkage->semantics[linkage->count] = (uint8_t)semantic;
    linkage->components[linkage->count] = (uint8_t)((1u << components) - 1);
    return 4u * linkage->count++;
}

static void take(gr_d3d9_output_element *element, gr_d3d9_origin origin, uint32_t slot, uint32_t count) {
    for (uint32_t c = 0; c < count; c++) {
        element->components[c].origin = origin;
        element->components[c].slot = slot + c;
    }
}

static void take_shaded(planner *p, gr_d3d9_output_element *element, uint32_t semantic, uint32_t count) {
    take(element, GR_D3D9_ORIGIN_SHADED, add_location(&p->plan->shaded, semantic, count), count);
}

/* Components of a texture coordinate that the input lacks are kept. */
static void take_copy(planner *p, gr_d3d9_output_element *element, uint32_t semantic) {
    if (!p->copy) return;
    const gr_vertex_attribute *input = gr_d3d9_find_attribute(p->state->layout, semantic);
    if (!input) {
        take(element, GR_D3D9_ORIGIN_ZERO, 0, 4);
        return;
    }
    uint32_t count = gr_d3d9_usage_of(semantic) == D3DDECLUSAGE_TEXCOORD ? input->components : 4;
    take(element, GR_D3D9_ORIGIN_COPIED, add_location(&p->plan->copied, semantic, count), count);
}

static void take_fixed(planner *p, gr_d3d9_output_element *element, uint32_t semantic) {
    const uint32_t *render = p->state->render;
    bool lit = semantic == GR_D3D9_DIFFUSE || (semantic == GR_D3D9_SPECULAR && render[D3DRS_SPECULARENABLE]);
    uint32_t index = gr_d3d9_index_of(semantic);
    if (lit && render[D3DRS_LIGHTING])
        take_shaded(p, element, semantic, 4);
    else if (gr_d3d9_usage_of(semantic) != D3DDECLUSAGE_TEXCOORD || p->set_count == 0)
        take_copy(p, element, semantic);
    else if (index < p->set_count && p->sets[index].made)
        take_shaded(p, element, GR_D3D9_TEXCOORD + p->sets[index].index, p->sets[index].made);
    else if (index < p->set_count)
        take_copy(p, element, GR_D3D9_TEXCOORD + p->sets[index].index);
}

static void plan_element(planner *p, gr_d3d9_output_element *element, uint32_t semantic, bool transformed) {
    const uint32_t *render = p->state->render;
    bool programmed = p->state->vertex_shader;
    if (semantic == GR_D3D9_POSITION)
        take(element, transformed ? GR_D3D9_ORIGIN_SCREEN : GR_D3D9_ORIGIN_SHADED, GR_SLOT_POSITION, 4);
    else if (semantic == GR_D3D9_POINT_SIZE && (programmed || render[D3DRS_POINTSCALEENABLE]))
        take(element, GR_D3D9_ORIGIN_SHADED, GR_SLOT_POINT_SIZE, 1);
    else if (programmed)
        take_shaded(p, element, semantic, element->form.components);
    else
        take_fixed(p, element, semantic);

    /* A pretransformed vertex carries its fog in the specular alpha. */
    bool fogged = render[D3DRS_FOGENABLE] && render[D3DRS_FOGTABLEMODE] == D3DFOG_NONE &&
                  (programmed || render[D3DRS_FOGVERTEXMODE] != D3DFOG_NONE);
    if (semantic != GR_D3D9_SPECULAR || !fogged) return;
    element->components[3].origin = GR_D3D9_ORIGIN_SHADED;
    element->components[3].slot = add_location(&p->plan->shaded, GR_D3D9_FOG_FACTOR, 1);
}

static const struct type {
    uint8_t bits;
    bool is_signed;
} types[] = {
    [GR_ATTRIBUTE_F32] = {32, true},         [GR_ATTRIBUTE_F16] = {16, true}, [GR_ATTRIBUTE_U8] = {8, false},
    [GR_ATTRIBUTE_U16] = {16, false},        [GR_ATTRIBUTE_I16] = {16, true}, [GR_ATTRIBUTE_U10_10_10_2] = {10, false},
    [GR_ATTRIBUTE_I10_10_10_2] = {10, true},
};

bool gr_d3d9_plan_output(gr_d3d9_output_plan *plan, const gr_d3d9_state *state, const gr_d3d9_layout *layout,
                         bool copy) {
    *plan = (gr_d3d9_output_plan){.viewport = &state->viewport};
    planner p = {.plan = plan, .state = state, .copy = copy};
    number_sets(&p);
    for (uint32_t semantic = 0; semantic < GR_COUNT_OF(layout->attribute_of); semantic++) {
        const gr_vertex_attribute *form = gr_d3d9_find_attribute(layout, semantic);
        if (!form) continue;
        if (plan->count == GR_D3D9_OUTPUTS) return false;
        gr_d3d9_output_element *element = &plan->elements[plan->count++];
        element->form = *form;
        plan_element(&p, element, semantic, layout->transformed);
        uint32_t words = (form->components * types[form->type].bits + 31) / 32;
        plan->stride = gr_max_u32(plan->stride, form->offset + 4 * words);
    }
    return true;
}

static float on_screen(const D3DVIEWPORT9 *viewport, const float clip[4], uint32_t c) {
    float rhw = 1 / clip[3], x = clip[c] * rhw;
    float half_width = (float)viewport->Width / 2, half_height = (float)viewport->Height / 2;
    switch (c) {
    case 0: return x * half_width + ((float)viewport->X + half_width);
    case 1: return x * -half_height + ((float)viewport->Y + half_height);
    case 2: return x * (viewport->MaxZ - viewport->MinZ) + viewport->MinZ;
    default: return rhw;
    }
}

/* An integer that is not normalized is truncated, and held to its range. */
static uint32_t encode(const gr_vertex_attribute *form, float value) {
    struct type type = types[form->type];
    if (form->type == GR_ATTRIBUTE_F32) return gr_float_bits(gr_with_one_nan(value));
    if (form->type == GR_ATTRIBUTE_F16) return gr_float_to_half(value);
    if (form->read == GR_READ_NORMALIZED)
        return type.is_signed ? (uint32_t)gr_float_to_snorm(value, type.bits) : gr_float_to_unorm(value, type.bits);
    float high = (float)gr_channel_max(type.bits - type.is_signed);
    return __builtin_isnan(value) ? 0 : (uint32_t)(int32_t)gr_clamp_float(value, type.is_signed ? -high - 1 : 0, high);
}

static void store(const gr_vertex_attribute *form, uint32_t c, float value, uint8_t *vertex) {
    uint32_t bits = types[form->type].bits, start = (form->bgra && c < 3 ? 2 - c : c) * bits, word;
    uint32_t mask = gr_channel_max(bits) << start % 32;
    uint8_t *at = vertex + form->offset + start / 32 * sizeof word;
    memcpy(&word, at, sizeof word);
    word = (word & ~mask) | (encode(form, value) << start % 32 & mask);
    memcpy(at, &word, sizeof word);
}

void gr_d3d9_write_output(const gr_d3d9_output_plan *plan, const gr_shaded_vertex *shaded,
                          const gr_shaded_vertex *copied, uint8_t *vertex) {
    for (const gr_d3d9_output_element *element = plan->elements; element < plan->elements + plan->count; element++) {
        for (uint32_t c = 0; c < element->form.components; c++) {
            uint32_t slot = element->components[c].slot;
            float value = 0;
            switch (element->components[c].origin) {
            case GR_D3D9_ORIGIN_KEPT: continue;
            case GR_D3D9_ORIGIN_ZERO: break;
            case GR_D3D9_ORIGIN_COPIED: value = copied->slots[slot]; break;
            case GR_D3D9_ORIGIN_SHADED: value = shaded->slots[slot]; break;
            case GR_D3D9_ORIGIN_SCREEN: value = on_screen(plan->viewport, &shaded->slots[GR_SLOT_POSITION], c); break;
            }
            store(&element->form, c, value, vertex);
        }
    }
}
