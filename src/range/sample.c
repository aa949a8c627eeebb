/* Binding a texture for look-ups on ranges: the errors that its format and sampler allow. */
#include "range/sample.h"

#include <math.h>

size_t gr_range_view_bytes(void) { return gr_round_up(sizeof(gr_range_view), 16); }

/* Decoding and filtering one channel, by its type. */
static gr_range_component describe_channel(const gr_view_channel *channel) {
    gr_range_component c = {.most = 1, .stage_relative = GR_SAMPLE_FLOAT_ERROR, .absolute = GR_SAMPLE_FLOAT_ERROR};
    switch (channel->decode) {
    case GR_DECODE_BYTE:
        /* A narrow channel is n / max, or its bits repeated. llvmpipe rounds each interpolation to a byte. */
        if (channel->bits < 8) c.absolute = 1.0f / 255;
        c.stage_absolute = 0.5f / 255;
        c.exact_limits = true;
        break;
    case GR_DECODE_BYTE_SRGB:
    case GR_DECODE_UNORM_SRGB:
        /* Direct3D 11 allows half a code, which these terms bound; the reference's table has 8 significant bits.
         * NVIDIA's filter was measured within 2/255 of the reference's. */
        c.absolute = 0.0002f;
        c.root = channel->bits < 8 ? 0.0135f : 0.0045f;
        c.relative = 0x1p-8f;
        c.stage_absolute = 1.0f / 255;
        break;
    case GR_DECODE_UNORM:
    case GR_DECODE_SNORM:
        /* NVIDIA widens to 16 bits and rounds the result to them. It filters 8-bit SNORM as coarsely as sRGB. */
        if (channel->bits < 16) c.absolute = 0x1p-15f;
        if (channel->decode == GR_DECODE_SNORM) c.least = -1;
        c.stage_absolute = channel->bits <= 8 ? 1.0f / 255 : 0x1p-16f;
        c.exact_limits = true;
        break;
    default:
        /* Denormals may be flushed, and small floats filtered as halves. */
        c = (gr_range_component){.least = -INFINITY, .most = INFINITY, .absolute = 0x1p-126f};
        c.stage_relative = channel->decode == GR_DECODE_SMALL_FLOAT ? 0x1p-11f : GR_SAMPLE_FLOAT_ERROR;
        c.stage_absolute = channel->decode == GR_DECODE_SMALL_FLOAT ? 0x1p-24f : 0;
    }
    return c;
}

static float step_of(const gr_view_channel *channel) {
    bool is_signed = channel->decode == GR_DECODE_SNORM;
    return channel->bits && gr_is_fixed_point(channel) ? 1 / (float)gr_channel_max(channel->bits - is_signed) : 0;
}

/* A GPU may clamp the border to the format's range and round it to the format's precision. */
static void add_border(gr_range_component *c, float border, float step) {
    float clamped = gr_clamp_float(border, c->least, c->most);
    float error = border == 0 || border == 1 ? 0 : step + __builtin_fabsf(border) * c->stage_relative * 2;
    c->border[0] = (border < clamped ? border : clamped) - error;
    c->border[1] = (border > clamped ? border : clamped) + error;
    c->relative += GR_SAMPLE_FLOAT_ERROR;
    c->absolute += 0x1p-126f;
    c->exact_limits = false;
    bool finite = __builtin_fabsf(border) < 0x1p100f;
    float least = c->border[0] < c->least ? c->border[0] : c->least;
    float most = c->border[1] > c->most ? c->border[1] : c->most;
    c->least = finite ? least - (1 - least) * GR_SAMPLE_FLOAT_ERROR : -INFINITY;
    c->most = finite ? most + (1 + most) * GR_SAMPLE_FLOAT_ERROR : INFINITY;
}

static void describe_components(gr_range_view *view) {
    const gr_view *bound = &view->ends[0];
    for (int i = 0; i < 4; i++) {
        gr_range_component *c = &view->components[i];
        uint32_t source = bound->source[i];
        float constant = source == GR_SOURCE_ONE;
        *c = (gr_range_component){.least = constant, .most = constant, .stage_relative = GR_SAMPLE_FLOAT_ERROR};
        if (source < GR_SOURCE_ZERO) *c = describe_channel(&bound->channels[source]);
        if (view->bordered && bound->path != GR_TEXELS_SHADOW)
            add_border(c, bound->border.f[i], source < GR_SOURCE_ZERO ? step_of(&bound->channels[source]) : 0);
        view->has_floats |= c->most == INFINITY;
    }
}

static void describe_comparison(gr_range_view *view) {
    const gr_view_channel *depth = &view->ends[0].channels[0];
    float border = view->ends[0].border.f[0];
    if (depth->decode == GR_DECODE_UNORM) border = gr_clamp_float(border, 0, 1);
    /* The reference may be rounded to the depth's format, or compared as it is. */
    view->reference_error = step_of(depth) > 0 ? step_of(depth) + GR_SAMPLE_FLOAT_ERROR : 0;
    view->texels[0].source[0] = view->texels[1].source[0] = depth->decode == GR_DECODE_NONE ? GR_SOURCE_ZERO : 0;
    view->has_floats = false;
    float error = border == 0 || border == 1 ? 0 : view->reference_error;
    view->outcome = (gr_range_component){
        .most = 1,
        .absolute = view->ends[0].address[0] == GR_ADDRESS_SEAM ? GR_SAMPLE_FLOAT_ERROR : 0, /* thirds, at a corner */
        .border = {border - error, border + error},
        .stage_relative = GR_SAMPLE_FLOAT_ERROR,
    };
}

static void tabulate_sizes(const gr_view *view, int32_t size[3][16]) {
    for (uint32_t i = 0; i < view->level_count; i++) {
        size[0][i] = (int32_t)view->levels[i].width;
        size[1][i] = (int32_t)view->levels[i].height;
        size[2][i] = (int32_t)view->levels[i].depth;
    }
}

static void tabulate_layout(const gr_view *view, gr_range_layout *layout) {
    for (uint32_t i = 0; i < view->level_count; i++) {
        layout->start[i] = (int32_t)(view->levels[i].texels - view->levels->texels);
        layout->row_pitch[i] = (int32_t)view->levels[i].row_pitch;
        layout->slice_pitch[i] = (int32_t)view->levels[i].slice_pitch;
    }
}

static void round_both_ways(float lod, float ends[2]) {
    ends[0] = (float)gr_lod_to_fixed(lod) / 256;
    ends[1] = (float)-gr_lod_to_fixed(-lod) / 256;
}

static void lookup_empty(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                         uint32_t *reasons) {
    (void)reasons;
    view->ends[0].lookup(&view->ends[0], low);
    view->ends[0].lookup(&view->ends[0], high);
}

void gr_range_view_init(gr_range_view *view, const gr_range_store *store, const gr_texture_binding *binding,
                        gr_isa isa) {
    static gr_range_lookup_function *const lookups[GR_ISA_COUNT] = {[GR_ISA_SCALAR] = gr_range_lookup_plain,
                                                                    GR_ISA_ROWS(gr_range_lookup)};
    *view = (gr_range_view){.lookup = store ? lookups[isa] : lookup_empty};
    gr_view_init(&view->ends[0], store ? store->low : NULL, binding, isa);
    if (!store) return;
    gr_view_init(&view->ends[1], store->high, binding, isa);
    memcpy(view->texels, view->ends, sizeof view->texels);
    if (store->reasons) {
        gr_texture_binding plain = {.first_level = binding->first_level, .level_count = binding->level_count};
        gr_view_init(&view->reasons, store->reasons, &plain, isa);
    }
    const gr_view *bound = &view->ends[0];
    for (int axis = 0; axis < 3; axis++) view->bordered |= gr_address_has_border(bound->address[axis]);
    bool shadow = bound->path == GR_TEXELS_SHADOW;
    view->split = store->low != store->high || view->bordered || shadow || bound->address[0] == GR_ADDRESS_SEAM;
    describe_components(view);
    if (shadow) describe_comparison(view);
    tabulate_sizes(bound, view->size);
    tabulate_layout(bound, &view->texel_layout);
    tabulate_layout(&view->reasons, &view->reason_layout);
    const gr_sampler *sampler = &binding->sampler;
    round_both_ways(sampler->lod_bias, view->lod_bias);
    round_both_ways(sampler->min_lod, view->min_lod);
    round_both_ways(sampler->has_max_lod ? sampler->max_lod : GR_LOD_LIMIT, view->max_lod);
}

void gr_range_lookup(const gr_range_view *view, const gr_lookup_batch *low, const gr_lookup_batch *high,
                     uint32_t *reasons) {
    view->lookup(view, low, high, reasons);
}
