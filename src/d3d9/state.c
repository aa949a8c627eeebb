/* Which part of a translation each render state affects, and the parsing of vertex declarations. */
#include "d3d9/state.h"

#include "base/util.h"

enum {
    RASTER = GR_D3D9_DIRTY_RASTER,
    DEPTH = GR_D3D9_DIRTY_DEPTH_STENCIL,
    BLEND = GR_D3D9_DIRTY_BLEND,
    VERTEX = GR_D3D9_DIRTY_VERTEX_STATES,
    PIXEL = GR_D3D9_DIRTY_PIXEL_STATES,
    VALUE = GR_D3D9_DIRTY_STATE_VALUES,
};

/* A state that is not listed changes no pixel. */
static const uint32_t groups[GR_D3D9_RENDER_STATES] = {
    [D3DRS_FILLMODE] = RASTER | VERTEX,
    [D3DRS_SHADEMODE] = RASTER,
    [D3DRS_LASTPIXEL] = RASTER,
    [D3DRS_CULLMODE] = RASTER,
    [D3DRS_POINTSPRITEENABLE] = RASTER,
    [D3DRS_MULTISAMPLEANTIALIAS] = RASTER,
    [D3DRS_MULTISAMPLEMASK] = RASTER,
    [D3DRS_WRAP0] = RASTER,
    [D3DRS_WRAP1] = RASTER,
    [D3DRS_WRAP2] = RASTER,
    [D3DRS_WRAP3] = RASTER,
    [D3DRS_WRAP4] = RASTER,
    [D3DRS_WRAP5] = RASTER,
    [D3DRS_WRAP6] = RASTER,
    [D3DRS_WRAP7] = RASTER,
    [D3DRS_WRAP8] = RASTER,
    [D3DRS_WRAP9] = RASTER,
    [D3DRS_WRAP10] = RASTER,
    [D3DRS_WRAP11] = RASTER,
    [D3DRS_WRAP12] = RASTER,
    [D3DRS_WRAP13] = RASTER,
    [D3DRS_WRAP14] = RASTER,
    [D3DRS_WRAP15] = RASTER,
    [D3DRS_SCISSORTESTENABLE] = GR_D3D9_DIRTY_VIEWPORT,
    [D3DRS_SRGBWRITEENABLE] = GR_D3D9_DIRTY_TARGETS,

    [D3DRS_ZENABLE] = DEPTH,
    [D3DRS_ZWRITEENABLE] = DEPTH,
    [D3DRS_ZFUNC] = DEPTH,
    [D3DRS_DEPTHBIAS] = DEPTH,
    [D3DRS_SLOPESCALEDEPTHBIAS] = DEPTH,
    [D3DRS_ADAPTIVETESS_X] = DEPTH,
    [D3DRS_ADAPTIVETESS_Z] = DEPTH,
    [D3DRS_ADAPTIVETESS_W] = DEPTH,
    [D3DRS_STENCILENABLE] = DEPTH,
    [D3DRS_STENCILFAIL] = DEPTH,
    [D3DRS_STENCILZFAIL] = DEPTH,
    [D3DRS_STENCILPASS] = DEPTH,
    [D3DRS_STENCILFUNC] = DEPTH,
    [D3DRS_STENCILREF] = DEPTH,
    [D3DRS_STENCILMASK] = DEPTH,
    [D3DRS_STENCILWRITEMASK] = DEPTH,
    [D3DRS_TWOSIDEDSTENCILMODE] = DEPTH,
    [D3DRS_CCW_STENCILFAIL] = DEPTH,
    [D3DRS_CCW_STENCILZFAIL] = DEPTH,
    [D3DRS_CCW_STENCILPASS] = DEPTH,
    [D3DRS_CCW_STENCILFUNC] = DEPTH,

    [D3DRS_ALPHATESTENABLE] = BLEND | RASTER,
    [D3DRS_ADAPTIVETESS_Y] = BLEND | RASTER,
    [D3DRS_ALPHAREF] = BLEND,
    [D3DRS_ALPHAFUNC] = BLEND,
    [D3DRS_ALPHABLENDENABLE] = BLEND,
    [D3DRS_SRCBLEND] = BLEND,
    [D3DRS_DESTBLEND] = BLEND,
    [D3DRS_BLENDOP] = BLEND,
    [D3DRS_SEPARATEALPHABLENDENABLE] = BLEND,
    [D3DRS_SRCBLENDALPHA] = BLEND,
    [D3DRS_DESTBLENDALPHA] = BLEND,
    [D3DRS_BLENDOPALPHA] = BLEND,
    [D3DRS_BLENDFACTOR] = BLEND,
    [D3DRS_COLORWRITEENABLE] = BLEND,
    [D3DRS_COLORWRITEENABLE1] = BLEND,
    [D3DRS_COLORWRITEENABLE2] = BLEND,
    [D3DRS_COLORWRITEENABLE3] = BLEND,

    [D3DRS_CLIPPING] = VERTEX,
    [D3DRS_CLIPPLANEENABLE] = VERTEX,
    [D3DRS_LIGHTING] = VERTEX,
    [D3DRS_COLORVERTEX] = VERTEX,
    [D3DRS_LOCALVIEWER] = VERTEX,
    [D3DRS_NORMALIZENORMALS] = VERTEX,
    [D3DRS_DIFFUSEMATERIALSOURCE] = VERTEX,
    [D3DRS_SPECULARMATERIALSOURCE] = VERTEX,
    [D3DRS_AMBIENTMATERIALSOURCE] = VERTEX,
    [D3DRS_EMISSIVEMATERIALSOURCE] = VERTEX,
    [D3DRS_VERTEXBLEND] = VERTEX,
    [D3DRS_INDEXEDVERTEXBLENDENABLE] = VERTEX,
    [D3DRS_POINTSCALEENABLE] = VERTEX,
    [D3DRS_FOGVERTEXMODE] = VERTEX,
    [D3DRS_RANGEFOGENABLE] = VERTEX,
    [D3DRS_SPECULARENABLE] = VERTEX | PIXEL,
    [D3DRS_FOGENABLE] = PIXEL,
    [D3DRS_FOGTABLEMODE] = PIXEL,

    [D3DRS_AMBIENT] = GR_D3D9_DIRTY_LIGHTS,
    [D3DRS_FOGCOLOR] = VALUE,
    [D3DRS_FOGSTART] = VALUE,
    [D3DRS_FOGEND] = VALUE,
    [D3DRS_FOGDENSITY] = VALUE,
    [D3DRS_TEXTUREFACTOR] = VALUE,
    [D3DRS_TWEENFACTOR] = VALUE,
    [D3DRS_POINTSIZE] = VALUE,
    [D3DRS_POINTSIZE_MIN] = VALUE,
    [D3DRS_POINTSIZE_MAX] = VALUE,
    [D3DRS_POINTSCALE_A] = VALUE,
    [D3DRS_POINTSCALE_B] = VALUE,
    [D3DRS_POINTSCALE_C] = VALUE,
};

uint32_t gr_d3d9_point_size(const gr_d3d9_state *state) {
    uint32_t value = state->render[D3DRS_POINTSIZE];
    bool command =
        value == GR_D3D9_CODE_RESOLVE_DEPTH || value == GR_D3D9_CODE_COVERAGE_ON || value == GR_D3D9_CODE_COVERAGE_OFF;
    return command ? state->hidden_point_size : value;
}

static void before_point_size(gr_d3d9_state *state, uint32_t value) {
    state->hidden_point_size = gr_d3d9_point_size(state);
    if (value != GR_D3D9_CODE_COVERAGE_ON && value != GR_D3D9_CODE_COVERAGE_OFF) return;
    state->amd_alpha_to_coverage = value == GR_D3D9_CODE_COVERAGE_ON;
    state->dirty |= BLEND | RASTER;
}

void gr_d3d9_set_render_state(gr_d3d9_state *state, uint32_t which, uint32_t value) {
    if (which >= GR_D3D9_RENDER_STATES || state->render[which] == value) return;
    if (which == D3DRS_POINTSIZE) before_point_size(state, value);
    state->render[which] = value;
    state->dirty |= groups[which];
}

bool gr_d3d9_uses_fetch4(const gr_d3d9_state *state, uint32_t sampler) {
    static const uint32_t formats[] = {
        D3DFMT_L8,
        D3DFMT_L16,
        D3DFMT_A8,
        D3DFMT_R16F,
        D3DFMT_R32F,
        MAKEFOURCC('D', 'F', '1', '6'),
        MAKEFOURCC('D', 'F', '2', '4'),
        MAKEFOURCC('I', 'N', 'T', 'Z'),
    };
    const gr_d3d9_bound_texture *texture = &state->textures[sampler];
    if (state->samplers[sampler][D3DSAMP_MIPMAPLODBIAS] != MAKEFOURCC('G', 'E', 'T', '4')) return false;
    if (sampler >= GR_D3D9_PIXEL_SAMPLERS || texture->type != D3DRTYPE_TEXTURE) return false;
    for (size_t i = 0; i < GR_COUNT_OF(formats); i++)
        if ((uint32_t)texture->format == formats[i]) return true;
    return false;
}

static const gr_vertex_attribute declaration_types[] = {
    [D3DDECLTYPE_FLOAT1] = {.components = 1, .type = GR_ATTRIBUTE_F32},
    [D3DDECLTYPE_FLOAT2] = {.components = 2, .type = GR_ATTRIBUTE_F32},
    [D3DDECLTYPE_FLOAT3] = {.components = 3, .type = GR_ATTRIBUTE_F32},
    [D3DDECLTYPE_FLOAT4] = {.components = 4, .type = GR_ATTRIBUTE_F32},
    [D3DDECLTYPE_D3DCOLOR] = {.components = 4, .type = GR_ATTRIBUTE_U8, .read = GR_READ_NORMALIZED, .bgra = true},
    [D3DDECLTYPE_UBYTE4] = {.components = 4, .type = GR_ATTRIBUTE_U8},
    [D3DDECLTYPE_SHORT2] = {.components = 2, .type = GR_ATTRIBUTE_I16},
    [D3DDECLTYPE_SHORT4] = {.components = 4, .type = GR_ATTRIBUTE_I16},
    [D3DDECLTYPE_UBYTE4N] = {.components = 4, .type = GR_ATTRIBUTE_U8, .read = GR_READ_NORMALIZED},
    [D3DDECLTYPE_SHORT2N] = {.components = 2, .type = GR_ATTRIBUTE_I16, .read = GR_READ_NORMALIZED},
    [D3DDECLTYPE_SHORT4N] = {.components = 4, .type = GR_ATTRIBUTE_I16, .read = GR_READ_NORMALIZED},
    [D3DDECLTYPE_USHORT2N] = {.components = 2, .type = GR_ATTRIBUTE_U16, .read = GR_READ_NORMALIZED},
    [D3DDECLTYPE_USHORT4N] = {.components = 4, .type = GR_ATTRIBUTE_U16, .read = GR_READ_NORMALIZED},
    [D3DDECLTYPE_UDEC3] = {.components = 3, .type = GR_ATTRIBUTE_U10_10_10_2},
    [D3DDECLTYPE_DEC3N] = {.components = 3, .type = GR_ATTRIBUTE_I10_10_10_2, .read = GR_READ_NORMALIZED},
    [D3DDECLTYPE_FLOAT16_2] = {.components = 2, .type = GR_ATTRIBUTE_F16},
    [D3DDECLTYPE_FLOAT16_4] = {.components = 4, .type = GR_ATTRIBUTE_F16},
};

void gr_d3d9_layout_init(gr_d3d9_layout *layout, const D3DVERTEXELEMENT9 *elements, uint32_t count) {
    memset(layout, 0, sizeof *layout);
    uint8_t used = 0;
    for (uint32_t i = 0; i < count && used < GR_COUNT_OF(layout->attributes); i++) {
        const D3DVERTEXELEMENT9 *element = &elements[i];
        if (element->Type >= GR_COUNT_OF(declaration_types) || element->Stream >= GR_D3D9_STREAMS) continue;
        if (element->Usage > MAXD3DDECLUSAGE || element->UsageIndex > MAXD3DDECLUSAGEINDEX) continue;

        bool transformed = element->Usage == D3DDECLUSAGE_POSITIONT && element->UsageIndex == 0;
        uint8_t semantic = GR_D3D9_SEMANTIC(transformed ? D3DDECLUSAGE_POSITION : element->Usage, element->UsageIndex);
        if (layout->attribute_of[semantic] && !transformed) continue;

        gr_vertex_attribute *attribute = &layout->attributes[used++];
        *attribute = declaration_types[element->Type];
        attribute->stream = element->Stream;
        attribute->offset = element->Offset;
        layout->attribute_of[semantic] = used;
        layout->stream_mask |= 1u << element->Stream;
        layout->transformed |= transformed;
    }
}
