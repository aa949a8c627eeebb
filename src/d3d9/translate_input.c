/* What a draw reads: samplers, streams and attributes. */
#include "d3d9/translate.h"

#include "base/util.h"
#include "d3d9/uniforms.h"

static gr_filter filter(uint32_t value) { return value > D3DTEXF_POINT ? GR_FILTER_LINEAR : GR_FILTER_NEAREST; }

static gr_mip_filter mip_filter(uint32_t value) {
    if (value == D3DTEXF_NONE) return GR_MIP_NONE;
    return value == D3DTEXF_POINT ? GR_MIP_NEAREST : GR_MIP_LINEAR;
}

static gr_address address(uint32_t value) {
    static const gr_address modes[] = {
        [D3DTADDRESS_WRAP] = GR_ADDRESS_REPEAT,
        [D3DTADDRESS_MIRROR] = GR_ADDRESS_MIRROR,
        [D3DTADDRESS_CLAMP] = GR_ADDRESS_CLAMP,
        [D3DTADDRESS_BORDER] = GR_ADDRESS_BORDER,
        [D3DTADDRESS_MIRRORONCE] = GR_ADDRESS_MIRROR_ONCE,
    };
    return value < GR_COUNT_OF(modes) ? modes[value] : GR_ADDRESS_REPEAT;
}

void gr_d3d9_translate_sampler(gr_texture_binding *binding, const gr_d3d9_state *state, uint32_t sampler) {
    const gr_d3d9_bound_texture *texture = &state->textures[sampler];
    const uint32_t *values = state->samplers[sampler];
    *binding = (gr_texture_binding){.texture = texture->texture};
    if (!texture->texture.id) return;

    uint32_t last_level = gr_max_u32(texture->level_count, 1) - 1;
    binding->first_level = gr_min_u32(texture->first_level, last_level);
    binding->srgb = texture->srgb && values[D3DSAMP_SRGBTEXTURE] & 1;
    memcpy(binding->swizzle, texture->swizzle, sizeof binding->swizzle);
    if (texture->fetch4 && texture->format == D3DFMT_A8) binding->swizzle[0] = GR_SWIZZLE_A; /* red is gathered */

    gr_sampler *out = &binding->sampler;
    out->min_filter = filter(values[D3DSAMP_MINFILTER]);
    out->mag_filter = filter(values[D3DSAMP_MAGFILTER]);
    out->mip_filter = mip_filter(values[D3DSAMP_MIPFILTER]);
    float bias = gr_bits_float(values[D3DSAMP_MIPMAPLODBIAS]);
    out->lod_bias = __builtin_isnan(bias) ? 0 : gr_clamp_float(bias, -16, 16);
    if (values[D3DSAMP_MINFILTER] == D3DTEXF_ANISOTROPIC)
        out->max_anisotropy = gr_min_u32(values[D3DSAMP_MAXANISOTROPY], 16);
    if (texture->shadow) out->compare = GR_COMPARE_LESS_EQUAL;

    /* Without a mip filter only SetLOD chooses the level. */
    uint32_t largest = gr_min_u32(values[D3DSAMP_MAXMIPLEVEL], last_level);
    if (out->mip_filter != GR_MIP_NONE && largest > binding->first_level)
        out->min_lod = (float)(largest - binding->first_level);

    bool cube = texture->type == D3DRTYPE_CUBETEXTURE, border = false;
    for (uint32_t i = 0; i < 3; i++) {
        out->address[i] = cube ? GR_ADDRESS_CLAMP : address(values[D3DSAMP_ADDRESSU + i]);
        border |= out->address[i] == GR_ADDRESS_BORDER;
    }
    if (border) gr_d3d9_unpack_color(values[D3DSAMP_BORDERCOLOR], out->border.f);
}

/* The number of instances comes from stream 0, even if the layout does not read that stream. */
uint32_t gr_d3d9_translate_streams(gr_vertex_stream streams[GR_D3D9_STREAMS], const gr_d3d9_state *state) {
    const uint32_t count_bits = 0x7fffff;
    bool instanced = false;
    for (uint32_t i = 0, rest = state->layout->stream_mask; rest; i++, rest >>= 1) {
        const gr_d3d9_bound_stream *bound = &state->streams[i];
        streams[i] = (gr_vertex_stream){0};
        if (!(rest & 1) || !bound->buffer.id) continue;
        streams[i].source = (gr_source){.buffer = bound->buffer, .offset = bound->offset};
        streams[i].stride = bound->stride;
        if (!(bound->frequency & D3DSTREAMSOURCE_INSTANCEDATA)) continue;
        instanced = true;
        streams[i].divisor = bound->frequency & count_bits;
        if (streams[i].divisor == 0) streams[i].stride = 0;
    }
    return instanced ? gr_max_u32(state->streams[0].frequency & count_bits, 1) : 1;
}

uint32_t gr_d3d9_translate_attributes(gr_vertex_attribute attributes[GR_D3D9_LOCATIONS], const gr_d3d9_layout *layout,
                                      const gr_d3d9_linkage *inputs) {
    uint32_t count = 0;
    for (uint32_t location = 0; location < inputs->count; location++) {
        const gr_vertex_attribute *found = gr_d3d9_find_attribute(layout, inputs->semantics[location]);
        if (!found) continue;
        attributes[count] = *found;
        attributes[count++].location = location;
    }
    return count;
}
