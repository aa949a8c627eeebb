#include "texture/view.h"

#include "texture/convert.h"
#include "texture/sample.h"

static void lookup_empty(const gr_view *view, const gr_lookup_batch *batch) {
    (void)view;
    bool query = batch->kind == GR_LOOKUP_SIZE || batch->kind == GR_LOOKUP_QUERY_LOD;
    for (int c = 0; c < 4; c++) {
        uint32_t value = c == 3 && !query ? gr_float_bits(1.0f) : 0;
        uint8_t *result = batch->result[c];
        for (size_t lane = 0; result && lane < batch->lanes; lane++) memcpy(result + 4 * lane, &value, 4);
    }
}

static gr_texel_path choose_path(const gr_format_info *format, bool srgb, bool shadow) {
    if (gr_format_is_integer(format)) return GR_TEXELS_INTEGER;
    if (shadow) return GR_TEXELS_SHADOW;
    if (format->bits[0] > 16) return GR_TEXELS_FLOAT;
    if (format->type[0] == GR_TYPE_FLOAT) return GR_TEXELS_SMALL_FLOAT;
    if (format->type[0] == GR_TYPE_SNORM || format->bits[0] > 8) return GR_TEXELS_FIXED;
    bool packed = format->bits[0] % 8 != 0;
    if (srgb) return format->bytes == 4 ? GR_TEXELS_SRGB4 : GR_TEXELS_FIXED;
    if (packed) return GR_TEXELS_PACKED;
    return format->bytes == 4 ? GR_TEXELS_BYTES4 : GR_TEXELS_BYTES;
}

/* `narrow`: a UNORM channel is read as a byte. */
static gr_view_channel describe_channel(const gr_format_info *format, int c, bool narrow, bool srgb) {
    uint8_t bits = format->bits[c], shift = format->shift[c];
    switch (bits ? format->type[c] : GR_TYPE_NONE) {
    case GR_TYPE_UNORM:
        if (srgb) return (gr_view_channel){narrow ? GR_DECODE_BYTE_SRGB : GR_DECODE_UNORM_SRGB, bits, shift, 1};
        if (narrow) return (gr_view_channel){GR_DECODE_BYTE, bits, shift, 255};
        return (gr_view_channel){GR_DECODE_UNORM, bits, shift, (float)gr_channel_max(bits)};
    case GR_TYPE_SNORM: return (gr_view_channel){GR_DECODE_SNORM, bits, shift, (float)gr_channel_max(bits - 1u)};
    case GR_TYPE_FLOAT: return (gr_view_channel){bits == 32 ? GR_DECODE_FLOAT : GR_DECODE_SMALL_FLOAT, bits, shift, 1};
    case GR_TYPE_UINT: return (gr_view_channel){GR_DECODE_UINT, bits, shift, 1};
    case GR_TYPE_SINT: return (gr_view_channel){GR_DECODE_SINT, bits, shift, 1};
    default: return (gr_view_channel){GR_DECODE_NONE, 0, 0, 1};
    }
}

static void set_texels(gr_view *view, const gr_format_info *format, const gr_texture_binding *binding) {
    bool shadow = binding->sampler.compare != GR_COMPARE_OFF && !gr_format_is_integer(format);
    bool srgb = binding->srgb && !format->depth && !shadow;

    bool narrow = format->bits[0] <= 8 && !shadow;
    view->bytes = format->bytes;
    view->path = (uint8_t)choose_path(format, srgb, shadow);
    for (int c = 0; c < 4; c++) {

        bool hidden = c > 0 && (shadow || format->depth);
        view->channels[c] = hidden ? (gr_view_channel){.one = 1} : describe_channel(format, c, narrow, srgb && c < 3);
    }
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t c = binding->swizzle[i] == GR_SWIZZLE_SAME ? i : binding->swizzle[i] - GR_SWIZZLE_R;
        bool missing = c < 4 && view->channels[c].decode == GR_DECODE_NONE && !(shadow && c == 0);
        view->source[i] = (uint8_t)(!missing ? c : c == 3 ? GR_SOURCE_ONE : GR_SOURCE_ZERO);
    }
    uint32_t outcomes = shadow ? binding->sampler.compare - GR_COMPARE_NEVER : 0;
    view->outcomes = (uint8_t)((outcomes & 5) == 5 ? outcomes | 8 : outcomes);
}

static void set_filters(gr_view *view, const gr_sampler *sampler) {
    bool integer = view->path == GR_TEXELS_INTEGER;
    view->min_linear = sampler->min_filter == GR_FILTER_LINEAR && !integer;
    view->mag_linear = sampler->mag_filter == GR_FILTER_LINEAR && !integer;
    view->mip_filter =
        (uint8_t)(integer && sampler->mip_filter == GR_MIP_LINEAR ? GR_MIP_NEAREST : sampler->mip_filter);
    bool anisotropic = sampler->max_anisotropy > 1 && view->min_linear && view->kind != GR_TEXTURE_VOLUME;
    view->anisotropy = (uint8_t)(anisotropic ? gr_min_u32(sampler->max_anisotropy, 2 * GR_MAX_TAP_PAIRS) : 1);
    view->lod_bias = gr_lod_to_fixed(sampler->lod_bias);
    view->min_lod = gr_lod_to_fixed(sampler->min_lod);
    view->max_lod = gr_lod_to_fixed(sampler->has_max_lod ? sampler->max_lod : GR_LOD_LIMIT);
}

static void set_addresses(gr_view *view, const gr_sampler *sampler) {
    uint8_t on_face = sampler->seamless ? GR_ADDRESS_SEAM : (uint8_t)GR_ADDRESS_CLAMP;
    for (int axis = 0; axis < 3; axis++)
        view->address[axis] = gr_view_is_cube(view) ? on_face : (uint8_t)sampler->address[axis];
    if (view->kind != GR_TEXTURE_VOLUME) view->address[2] = GR_ADDRESS_CLAMP;
    view->addressing = GR_ADDRESSING_ANY;
    if (view->address[0] != view->address[1]) return;
    if (view->address[0] == GR_ADDRESS_REPEAT) view->addressing = GR_ADDRESSING_REPEAT;
    if (view->address[0] == GR_ADDRESS_CLAMP) view->addressing = GR_ADDRESSING_CLAMP;
}

void gr_view_init(gr_view *view, const gr_store *store, const gr_texture_binding *binding, gr_isa isa) {
    static gr_lookup_function *const lookups[GR_ISA_COUNT] = {[GR_ISA_SCALAR] = gr_lookup_scalar,
                                                              GR_ISA_ROWS(gr_lookup)};
    if (!store) {
        *view = (gr_view){.lookup = lookup_empty};
        return;
    }
    const gr_sampler *sampler = &binding->sampler;
    view->lookup = lookups[isa];
    view->store = store;
    view->levels = &store->levels[binding->first_level];
    view->level_count = (uint8_t)binding->level_count;
    view->kind = (uint8_t)store->kind;
    view->border = sampler->border;
    set_addresses(view, sampler);
    set_texels(view, &gr_formats[store->texel_format == GR_FORMAT_S8 ? GR_FORMAT_R8_UINT : store->texel_format],
               binding);
    set_filters(view, sampler);
}
