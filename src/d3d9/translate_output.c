/* Where and how a draw lands: targets, rasterization, tests and blending. */
#include "d3d9/translate.h"

#include "base/util.h"
#include "d3d9/fixed_vertex.h"
#include "d3d9/formats.h"
#include "d3d9/uniforms.h"

/* Direct3D numbers comparisons, stencil operations and blend operations as we do, or one higher. */
_Static_assert((int)D3DCMP_NEVER == GR_COMPARE_NEVER && (int)D3DCMP_ALWAYS == GR_COMPARE_ALWAYS, "comparisons");
_Static_assert(D3DSTENCILOP_DECR - 1 == GR_STENCIL_DECREMENT_WRAP, "stencil operations");
_Static_assert((int)D3DBLENDOP_ADD == GR_BLEND_ADD && (int)D3DBLENDOP_MAX == GR_BLEND_MAX, "blend operations");

static gr_compare comparison(uint32_t value, gr_compare otherwise) {
    return value >= D3DCMP_NEVER && value <= D3DCMP_ALWAYS ? (gr_compare)value : otherwise;
}

static gr_stencil_op stencil_op(uint32_t value) {
    return value >= D3DSTENCILOP_KEEP && value <= D3DSTENCILOP_DECR ? (gr_stencil_op)(value - 1) : GR_STENCIL_KEEP;
}

/* NaN gives 0. */
static float finite_state(uint32_t bits) {
    float value = gr_bits_float(bits);
    return __builtin_isnan(value) ? 0 : gr_clamp_float(value, -0x1p64f, 0x1p64f);
}

/* `face` points at a face's four states, which begin with its fail operation. */
static gr_stencil_face stencil_face(const uint32_t *render, const uint32_t face[4]) {
    return (gr_stencil_face){
        .fail = stencil_op(face[0]),
        .depth_fail = stencil_op(face[1]),
        .pass = stencil_op(face[2]),
        .compare = comparison(face[3], GR_COMPARE_ALWAYS),
        .reference = (uint8_t)render[D3DRS_STENCILREF],
        .ignored_bits = (uint8_t)~render[D3DRS_STENCILMASK],
        .kept_bits = (uint8_t)~render[D3DRS_STENCILWRITEMASK],
    };
}

void gr_d3d9_translate_depth_stencil(gr_draw_desc *desc, const gr_d3d9_state *state) {
    const uint32_t *render = state->render;
    desc->depth = (gr_depth_state){0};
    desc->stencil = (gr_stencil_state){0};
    if (!state->depth.attachment.texture.id) return;

    if (render[D3DRS_ZENABLE]) {
        desc->depth.compare = comparison(render[D3DRS_ZFUNC], GR_COMPARE_LESS_EQUAL);
        desc->depth.write = render[D3DRS_ZWRITEENABLE];
        desc->depth.bias = finite_state(render[D3DRS_DEPTHBIAS]);
        desc->depth.slope_bias = finite_state(render[D3DRS_SLOPESCALEDEPTHBIAS]);
        if (render[D3DRS_ADAPTIVETESS_X] == GR_D3D9_DEPTH_BOUNDS) {
            desc->depth.min_bound = finite_state(render[D3DRS_ADAPTIVETESS_Z]);
            desc->depth.max_bound = finite_state(render[D3DRS_ADAPTIVETESS_W]);
            desc->depth.test_bounds = desc->depth.min_bound <= desc->depth.max_bound;
        }
    }
    if (render[D3DRS_STENCILENABLE] && state->depth.stencil) {
        bool two_sided = render[D3DRS_TWOSIDEDSTENCILMODE];
        desc->stencil.front = stencil_face(render, &render[D3DRS_STENCILFAIL]);
        desc->stencil.back = two_sided ? stencil_face(render, &render[D3DRS_CCW_STENCILFAIL]) : desc->stencil.front;
    }
}

/* A depth buffer that does not suit the colour target matters only while it is tested. One that does stays attached,
 * so that turning the test off does not change the framebuffer. A target of the NULL format limits nothing. */
bool gr_d3d9_translate_targets(gr_draw_desc *desc, const gr_d3d9_state *state) {
    gr_framebuffer *framebuffer = &desc->framebuffer;
    const gr_d3d9_bound_target *first = NULL, *depth = &state->depth;
    framebuffer->srgb_mask = 0;
    for (uint32_t i = 0; i < GR_D3D9_TARGETS; i++) {
        const gr_d3d9_bound_target *target = &state->targets[i];
        framebuffer->color[i] = target->attachment;
        if (!target->attachment.texture.id) continue;
        if (!first) first = target;
        if (target->srgb && state->render[D3DRS_SRGBWRITEENABLE]) framebuffer->srgb_mask |= 1u << i;
    }
    bool tested = desc->depth.compare != GR_COMPARE_OFF || desc->stencil.front.compare != GR_COMPARE_OFF;
    bool same_samples = !first || gr_d3d9_sample_count(first) == gr_d3d9_sample_count(depth);
    bool covers = !first || (depth->width >= first->width && depth->height >= first->height);
    framebuffer->depth = same_samples && (covers || tested) ? depth->attachment : (gr_attachment){0};

    bool attached = first || framebuffer->depth.texture.id;
    framebuffer->width = attached ? 0 : state->targets[0].width;
    framebuffer->height = attached ? 0 : state->targets[0].height;
    return (same_samples || !tested) && (attached || framebuffer->width > 0);
}

static int32_t within_sizes(int64_t x) { return (int32_t)gr_clamp_i64(x, 0, GR_MAX_SIZE); }

void gr_d3d9_translate_viewport(gr_draw_desc *desc, gr_rect *scissor, const gr_d3d9_state *state) {
    const D3DVIEWPORT9 *viewport = &state->viewport;
    desc->viewport = (gr_viewport){
        .x = (float)viewport->X,
        .y = (float)viewport->Y,
        .width = (float)viewport->Width,
        .height = (float)viewport->Height,
    };
    if (!state->layout->transformed) {
        /* Windows widens an empty or reversed depth range to 0.001. */
        float low = finite_state(gr_float_bits(viewport->MinZ)), high = finite_state(gr_float_bits(viewport->MaxZ));
        desc->viewport.min_depth = low;
        desc->viewport.max_depth = high > low ? high : low + 0.001f;
        desc->viewport.has_depth_range = true;
    }

    int32_t left = within_sizes(state->scissor.left), right = within_sizes(state->scissor.right);
    int32_t top = within_sizes(state->scissor.top), bottom = within_sizes(state->scissor.bottom);
    *scissor = (gr_rect){left, top, (uint32_t)gr_max_i32(right - left, 0), (uint32_t)gr_max_i32(bottom - top, 0)};
    desc->scissor = state->render[D3DRS_SCISSORTESTENABLE] ? scissor : NULL;
}

static gr_blend_factor blend_factor(uint32_t value, gr_blend_factor otherwise) {
    static const gr_blend_factor factors[] = {
        [D3DBLEND_ZERO] = GR_BLEND_ZERO,
        [D3DBLEND_ONE] = GR_BLEND_ONE,
        [D3DBLEND_SRCCOLOR] = GR_BLEND_SRC_COLOR,
        [D3DBLEND_INVSRCCOLOR] = GR_BLEND_INV_SRC_COLOR,
        [D3DBLEND_SRCALPHA] = GR_BLEND_SRC_ALPHA,
        [D3DBLEND_INVSRCALPHA] = GR_BLEND_INV_SRC_ALPHA,
        [D3DBLEND_DESTALPHA] = GR_BLEND_DST_ALPHA,
        [D3DBLEND_INVDESTALPHA] = GR_BLEND_INV_DST_ALPHA,
        [D3DBLEND_DESTCOLOR] = GR_BLEND_DST_COLOR,
        [D3DBLEND_INVDESTCOLOR] = GR_BLEND_INV_DST_COLOR,
        [D3DBLEND_SRCALPHASAT] = GR_BLEND_SRC_ALPHA_SATURATE,
        [D3DBLEND_BOTHSRCALPHA] = GR_BLEND_SRC_ALPHA,
        [D3DBLEND_BOTHINVSRCALPHA] = GR_BLEND_INV_SRC_ALPHA,
        [D3DBLEND_BLENDFACTOR] = GR_BLEND_CONSTANT_COLOR,
        [D3DBLEND_INVBLENDFACTOR] = GR_BLEND_INV_CONSTANT_COLOR,
        [D3DBLEND_SRCCOLOR2] = GR_BLEND_SRC1_COLOR,
        [D3DBLEND_INVSRCCOLOR2] = GR_BLEND_INV_SRC1_COLOR,
    };
    return value >= D3DBLEND_ZERO && value < GR_COUNT_OF(factors) ? factors[value] : otherwise;
}

/* A BOTH factor for the source also sets the destination's. */
static gr_blend_equation blend_equation(uint32_t op, uint32_t source, uint32_t destination) {
    if (source == D3DBLEND_BOTHSRCALPHA) destination = D3DBLEND_INVSRCALPHA;
    if (source == D3DBLEND_BOTHINVSRCALPHA) destination = D3DBLEND_SRCALPHA;
    return (gr_blend_equation){
        .op = op >= D3DBLENDOP_ADD && op <= D3DBLENDOP_MAX ? (gr_blend_op)op : GR_BLEND_ADD,
        .source = blend_factor(source, GR_BLEND_ONE),
        .destination = blend_factor(destination, GR_BLEND_ZERO),
    };
}

/* Alpha is tested at the precision of the first target. */
static uint32_t alpha_test_bits(D3DFORMAT format) {
    switch (format) {
    case D3DFMT_A2R10G10B10:
    case D3DFMT_A2B10G10R10: return 10;
    case D3DFMT_G16R16:
    case D3DFMT_A16B16G16R16: return 16;
    default: return format >= D3DFMT_R16F && format <= D3DFMT_A32B32G32R32F ? 0 : 8;
    }
}

/* It takes the place of the alpha test. NVIDIA's way of asking needs that test to be on, and AMD's does not. */
static bool alpha_to_coverage(const gr_d3d9_state *state) {
    const uint32_t *render = state->render;
    bool nvidia = render[D3DRS_ALPHATESTENABLE] && render[D3DRS_ADAPTIVETESS_Y] == GR_D3D9_ALPHA_TO_COVERAGE;
    return (nvidia || state->amd_alpha_to_coverage) && state->targets[0].multisample != D3DMULTISAMPLE_NONE;
}

static gr_alpha_test alpha_test(const gr_d3d9_state *state) {
    gr_compare compare = comparison(state->render[D3DRS_ALPHAFUNC], GR_COMPARE_ALWAYS);
    if (!state->render[D3DRS_ALPHATESTENABLE] || compare == GR_COMPARE_ALWAYS || alpha_to_coverage(state))
        return (gr_alpha_test){0};
    float reference = (float)(state->render[D3DRS_ALPHAREF] & 255) / 255.0f;
    return (gr_alpha_test){compare, reference, alpha_test_bits(state->targets[0].format)};
}

static bool reads_source_alpha(gr_blend_factor factor) {
    return factor == GR_BLEND_SRC_ALPHA || factor == GR_BLEND_INV_SRC_ALPHA || factor == GR_BLEND_SRC_ALPHA_SATURATE;
}

static uint32_t target_channels(const gr_d3d9_bound_target *target, const gr_blend_state *blend) {
    uint32_t channels = target->attachment.texture.id ? GR_CHANNEL_ALL & ~blend->kept_channels : 0;
    if (target->format == D3DFMT_X8R8G8B8 || target->format == D3DFMT_R5G6B5) channels &= ~(uint32_t)GR_CHANNEL_A;
    bool blended =
        channels && (reads_source_alpha(blend->color.source) || reads_source_alpha(blend->color.destination));
    return blended ? channels | GR_CHANNEL_A : channels;
}

static bool reads_second_source(const gr_blend_equation *equation) {
    return equation->source >= GR_BLEND_SRC1_COLOR || equation->destination >= GR_BLEND_SRC1_COLOR;
}

static uint32_t live_channels(const gr_draw_desc *desc, const gr_d3d9_state *state) {
    uint32_t channels = 0;
    for (uint32_t i = 0; i < GR_D3D9_TARGETS; i++)
        channels |= target_channels(&state->targets[i], &desc->blend[i]) << 4 * i;
    if (reads_second_source(&desc->blend[0].color) || reads_second_source(&desc->blend[0].alpha))
        channels |= GR_CHANNEL_ALL << 4;
    if (desc->alpha_test.compare != GR_COMPARE_OFF || alpha_to_coverage(state)) channels |= GR_CHANNEL_A;
    return channels;
}

uint32_t gr_d3d9_translate_blend(gr_draw_desc *desc, const gr_d3d9_state *state) {
    static const uint8_t write_masks[GR_D3D9_TARGETS] = {D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1,
                                                         D3DRS_COLORWRITEENABLE2, D3DRS_COLORWRITEENABLE3};
    const uint32_t *render = state->render;
    gr_blend_state blend = {0};
    if (render[D3DRS_ALPHABLENDENABLE]) {
        blend.color = blend.alpha =
            blend_equation(render[D3DRS_BLENDOP], render[D3DRS_SRCBLEND], render[D3DRS_DESTBLEND]);
        if (render[D3DRS_SEPARATEALPHABLENDENABLE])
            blend.alpha =
                blend_equation(render[D3DRS_BLENDOPALPHA], render[D3DRS_SRCBLENDALPHA], render[D3DRS_DESTBLENDALPHA]);
        gr_d3d9_unpack_color(render[D3DRS_BLENDFACTOR], desc->blend_constant);
    }
    for (uint32_t i = 0; i < GR_D3D9_TARGETS; i++) {
        blend.kept_channels = GR_CHANNEL_ALL & ~render[write_masks[i]];
        desc->blend[i] = blend;
    }
    desc->alpha_test = alpha_test(state);
    return live_channels(desc, state);
}

/* Flat shading applies to colours, and sprites and wrapping to texture coordinates. */
static void mark_varyings(gr_raster_state *raster, const gr_d3d9_state *state, const gr_d3d9_linkage *varyings) {
    const uint32_t *render = state->render;
    for (uint32_t location = 0; location < varyings->count; location++) {
        uint32_t usage = gr_d3d9_usage_of(varyings->semantics[location]);
        if (usage == D3DDECLUSAGE_COLOR && render[D3DRS_SHADEMODE] == D3DSHADE_FLAT)
            raster->flat_mask |= 1u << location;
        if (usage != D3DDECLUSAGE_TEXCOORD) continue;
        if (render[D3DRS_POINTSPRITEENABLE]) raster->sprite_mask |= 1u << location;

        uint32_t set = gr_d3d9_index_of(varyings->semantics[location]);
        if (!gr_d3d9_runs_vertex_shader(state)) set = gr_d3d9_coordinate_set(state, set);
        uint32_t wrapped = render[set < 8 ? D3DRS_WRAP0 + set : D3DRS_WRAP8 + set - 8] & varyings->components[location];
        raster->wrap_mask[location / 8] |= wrapped << location % 8 * 4;
    }
}

void gr_d3d9_translate_raster(gr_draw_desc *desc, const gr_d3d9_state *state, const gr_d3d9_linkage *varyings) {
    const uint32_t *render = state->render;
    bool transformed = state->layout->transformed;
    D3DMULTISAMPLE_TYPE multisample = state->targets[0].multisample;
    gr_raster_state *raster = &desc->raster;
    *raster = (gr_raster_state){
        .cull = GR_CULL_BACK,
        .front_clockwise = true,
        .integer_centers = true,
        .screen_space = transformed,
        /* Pretransformed vertices are clipped in depth only while depth is tested. */
        .depth_clamp = transformed && desc->depth.compare == GR_COMPARE_OFF,
        .last_pixel = render[D3DRS_LASTPIXEL],
        .single_sample = multisample != D3DMULTISAMPLE_NONE && !render[D3DRS_MULTISAMPLEANTIALIAS],
        .alpha_to_coverage = alpha_to_coverage(state),
    };
    if (render[D3DRS_CULLMODE] == D3DCULL_NONE) raster->cull = GR_CULL_NONE;
    if (render[D3DRS_CULLMODE] == D3DCULL_CW) raster->cull = GR_CULL_FRONT;
    if (render[D3DRS_FILLMODE] == D3DFILL_WIREFRAME) raster->fill_mode = GR_FILL_WIREFRAME;
    if (render[D3DRS_FILLMODE] == D3DFILL_POINT) raster->fill_mode = GR_FILL_POINTS;
    if (multisample > D3DMULTISAMPLE_NONMASKABLE)
        raster->disabled_samples = ~render[D3DRS_MULTISAMPLEMASK] & ((1u << GR_MAX_SAMPLES) - 1);
    mark_varyings(raster, state, varyings);
}
