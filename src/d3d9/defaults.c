/* The state of a new or reset device. */
#include "d3d9/slots.h"

enum { PIXEL = 1, VERTEX = 2 };
enum { ONE = 0x3f800000 }; /* 1.0f */

static const struct {
    uint32_t value;
    uint32_t blocks; /* the predefined state blocks that have it, besides D3DSBT_ALL; 0: none has */
} render_states[GR_D3D9_RENDER_STATES] = {
    [D3DRS_ZENABLE] = {D3DZB_FALSE, PIXEL},
    [D3DRS_FILLMODE] = {D3DFILL_SOLID, PIXEL},
    [D3DRS_SHADEMODE] = {D3DSHADE_GOURAUD, PIXEL | VERTEX},
    [D3DRS_ZWRITEENABLE] = {TRUE, PIXEL},
    [D3DRS_ALPHATESTENABLE] = {FALSE, PIXEL},
    [D3DRS_LASTPIXEL] = {TRUE, PIXEL},
    [D3DRS_SRCBLEND] = {D3DBLEND_ONE, PIXEL},
    [D3DRS_DESTBLEND] = {D3DBLEND_ZERO, PIXEL},
    [D3DRS_CULLMODE] = {D3DCULL_CCW, VERTEX},
    [D3DRS_ZFUNC] = {D3DCMP_LESSEQUAL, PIXEL},
    [D3DRS_ALPHAREF] = {0, PIXEL},
    [D3DRS_ALPHAFUNC] = {D3DCMP_ALWAYS, PIXEL},
    [D3DRS_DITHERENABLE] = {FALSE, PIXEL},
    [D3DRS_ALPHABLENDENABLE] = {FALSE, PIXEL},
    [D3DRS_FOGENABLE] = {FALSE, VERTEX},
    [D3DRS_SPECULARENABLE] = {FALSE, VERTEX},
    [D3DRS_FOGCOLOR] = {0, VERTEX},
    [D3DRS_FOGTABLEMODE] = {D3DFOG_NONE, VERTEX},
    [D3DRS_FOGSTART] = {0, PIXEL | VERTEX},
    [D3DRS_FOGEND] = {ONE, PIXEL | VERTEX},
    [D3DRS_FOGDENSITY] = {ONE, PIXEL | VERTEX},
    [D3DRS_RANGEFOGENABLE] = {FALSE, VERTEX},
    [D3DRS_STENCILENABLE] = {FALSE, PIXEL},
    [D3DRS_STENCILFAIL] = {D3DSTENCILOP_KEEP, PIXEL},
    [D3DRS_STENCILZFAIL] = {D3DSTENCILOP_KEEP, PIXEL},
    [D3DRS_STENCILPASS] = {D3DSTENCILOP_KEEP, PIXEL},
    [D3DRS_STENCILFUNC] = {D3DCMP_ALWAYS, PIXEL},
    [D3DRS_STENCILREF] = {0, PIXEL},
    [D3DRS_STENCILMASK] = {UINT32_MAX, PIXEL},
    [D3DRS_STENCILWRITEMASK] = {UINT32_MAX, PIXEL},
    [D3DRS_TEXTUREFACTOR] = {UINT32_MAX, PIXEL},
    [D3DRS_WRAP0] = {0, PIXEL},
    [D3DRS_WRAP1] = {0, PIXEL},
    [D3DRS_WRAP2] = {0, PIXEL},
    [D3DRS_WRAP3] = {0, PIXEL},
    [D3DRS_WRAP4] = {0, PIXEL},
    [D3DRS_WRAP5] = {0, PIXEL},
    [D3DRS_WRAP6] = {0, PIXEL},
    [D3DRS_WRAP7] = {0, PIXEL},
    [D3DRS_WRAP8] = {0, PIXEL},
    [D3DRS_WRAP9] = {0, PIXEL},
    [D3DRS_WRAP10] = {0, PIXEL},
    [D3DRS_WRAP11] = {0, PIXEL},
    [D3DRS_WRAP12] = {0, PIXEL},
    [D3DRS_WRAP13] = {0, PIXEL},
    [D3DRS_WRAP14] = {0, PIXEL},
    [D3DRS_WRAP15] = {0, PIXEL},
    [D3DRS_CLIPPING] = {TRUE, VERTEX},
    [D3DRS_LIGHTING] = {TRUE, VERTEX},
    [D3DRS_AMBIENT] = {0, VERTEX},
    [D3DRS_FOGVERTEXMODE] = {D3DFOG_NONE, VERTEX},
    [D3DRS_COLORVERTEX] = {TRUE, VERTEX},
    [D3DRS_LOCALVIEWER] = {TRUE, VERTEX},
    [D3DRS_NORMALIZENORMALS] = {FALSE, VERTEX},
    [D3DRS_DIFFUSEMATERIALSOURCE] = {D3DMCS_COLOR1, VERTEX},
    [D3DRS_SPECULARMATERIALSOURCE] = {D3DMCS_COLOR2, VERTEX},
    [D3DRS_AMBIENTMATERIALSOURCE] = {D3DMCS_MATERIAL, VERTEX},
    [D3DRS_EMISSIVEMATERIALSOURCE] = {D3DMCS_MATERIAL, VERTEX},
    [D3DRS_VERTEXBLEND] = {D3DVBF_DISABLE, VERTEX},
    [D3DRS_CLIPPLANEENABLE] = {0, VERTEX},
    [D3DRS_POINTSIZE] = {ONE, VERTEX},
    [D3DRS_POINTSIZE_MIN] = {ONE, VERTEX},
    [D3DRS_POINTSIZE_MAX] = {0, VERTEX},
    [D3DRS_POINTSPRITEENABLE] = {FALSE, VERTEX},
    [D3DRS_POINTSCALEENABLE] = {FALSE, VERTEX},
    [D3DRS_POINTSCALE_A] = {ONE, VERTEX},
    [D3DRS_POINTSCALE_B] = {0, VERTEX},
    [D3DRS_POINTSCALE_C] = {0, VERTEX},
    [D3DRS_MULTISAMPLEANTIALIAS] = {TRUE, VERTEX},
    [D3DRS_MULTISAMPLEMASK] = {UINT32_MAX, VERTEX},
    [D3DRS_PATCHEDGESTYLE] = {D3DPATCHEDGE_DISCRETE, VERTEX},
    [D3DRS_INDEXEDVERTEXBLENDENABLE] = {FALSE, VERTEX},
    [D3DRS_COLORWRITEENABLE] = {15, PIXEL},
    [D3DRS_COLORWRITEENABLE1] = {15, PIXEL},
    [D3DRS_COLORWRITEENABLE2] = {15, PIXEL},
    [D3DRS_COLORWRITEENABLE3] = {15, PIXEL},
    [D3DRS_TWEENFACTOR] = {0, VERTEX},
    [D3DRS_BLENDOP] = {D3DBLENDOP_ADD, PIXEL},
    [D3DRS_POSITIONDEGREE] = {D3DDEGREE_CUBIC, VERTEX},
    [D3DRS_NORMALDEGREE] = {D3DDEGREE_LINEAR, VERTEX},
    [D3DRS_SCISSORTESTENABLE] = {FALSE, PIXEL},
    [D3DRS_SLOPESCALEDEPTHBIAS] = {0, PIXEL},
    [D3DRS_ANTIALIASEDLINEENABLE] = {FALSE, PIXEL},
    [D3DRS_MINTESSELLATIONLEVEL] = {ONE, VERTEX},
    [D3DRS_MAXTESSELLATIONLEVEL] = {ONE, VERTEX},
    [D3DRS_ADAPTIVETESS_X] = {0, VERTEX},
    [D3DRS_ADAPTIVETESS_Y] = {0, VERTEX},
    [D3DRS_ADAPTIVETESS_Z] = {ONE, VERTEX},
    [D3DRS_ADAPTIVETESS_W] = {0, VERTEX},
    [D3DRS_ENABLEADAPTIVETESSELLATION] = {FALSE, VERTEX},
    [D3DRS_TWOSIDEDSTENCILMODE] = {FALSE, PIXEL},
    [D3DRS_CCW_STENCILFAIL] = {D3DSTENCILOP_KEEP, PIXEL},
    [D3DRS_CCW_STENCILZFAIL] = {D3DSTENCILOP_KEEP, PIXEL},
    [D3DRS_CCW_STENCILPASS] = {D3DSTENCILOP_KEEP, PIXEL},
    [D3DRS_CCW_STENCILFUNC] = {D3DCMP_ALWAYS, PIXEL},
    [D3DRS_BLENDFACTOR] = {UINT32_MAX, PIXEL},
    [D3DRS_SRGBWRITEENABLE] = {FALSE, PIXEL},
    [D3DRS_DEPTHBIAS] = {0, PIXEL},
    [D3DRS_SEPARATEALPHABLENDENABLE] = {FALSE, PIXEL},
    [D3DRS_SRCBLENDALPHA] = {D3DBLEND_ONE, PIXEL},
    [D3DRS_DESTBLENDALPHA] = {D3DBLEND_ZERO, PIXEL},
    [D3DRS_BLENDOPALPHA] = {D3DBLENDOP_ADD, PIXEL},
};

static const uint32_t stage_states[GR_D3D9_STAGE_STATES] = {
    [D3DTSS_COLOROP] = D3DTOP_DISABLE,  [D3DTSS_COLORARG0] = D3DTA_CURRENT, [D3DTSS_COLORARG1] = D3DTA_TEXTURE,
    [D3DTSS_COLORARG2] = D3DTA_CURRENT, [D3DTSS_ALPHAOP] = D3DTOP_DISABLE,  [D3DTSS_ALPHAARG0] = D3DTA_CURRENT,
    [D3DTSS_ALPHAARG1] = D3DTA_TEXTURE, [D3DTSS_ALPHAARG2] = D3DTA_CURRENT, [D3DTSS_RESULTARG] = D3DTA_CURRENT,
};

static const uint32_t sampler_states[GR_D3D9_SAMPLER_STATES] = {
    [D3DSAMP_ADDRESSU] = D3DTADDRESS_WRAP, [D3DSAMP_ADDRESSV] = D3DTADDRESS_WRAP, [D3DSAMP_ADDRESSW] = D3DTADDRESS_WRAP,
    [D3DSAMP_MAGFILTER] = D3DTEXF_POINT,   [D3DSAMP_MINFILTER] = D3DTEXF_POINT,   [D3DSAMP_MAXANISOTROPY] = 1,
};

static const D3DMATRIX identity = {.m = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};

bool gr_d3d9_render_state_is_in(uint32_t state, D3DSTATEBLOCKTYPE type) {
    uint32_t wanted = type == D3DSBT_PIXELSTATE ? PIXEL : type == D3DSBT_VERTEXSTATE ? VERTEX : PIXEL | VERTEX;
    return render_states[state].blocks & wanted;
}

static uint32_t default_stage_state(uint32_t stage, uint32_t which) {
    if (which == D3DTSS_TEXCOORDINDEX) return stage;
    if (stage == 0 && which == D3DTSS_COLOROP) return D3DTOP_MODULATE;
    if (stage == 0 && which == D3DTSS_ALPHAOP) return D3DTOP_SELECTARG1;
    return stage_states[which];
}

uint32_t gr_d3d9_default_state(gr_d3d9_array array, uint32_t index) {
    if (array == GR_D3D9_ARRAY_SAMPLER) return sampler_states[index % GR_D3D9_SAMPLER_STATES];
    if (array == GR_D3D9_ARRAY_STAGE)
        return default_stage_state(index / GR_D3D9_STAGE_STATES, index % GR_D3D9_STAGE_STATES);
    return index == D3DRS_POINTSIZE_MAX ? gr_float_bits(GR_D3D9_MAX_POINT_SIZE) : render_states[index].value;
}

void gr_d3d9_set_defaults(gr_d3d9_device *device, bool has_depth) {
    gr_d3d9_state *state = &device->state;
    gr_query query = state->query; /* queries outlive a Reset */
    memset(state, 0, sizeof *state);
    state->query = query;
    state->dirty = GR_D3D9_DIRTY_ALL;
    state->dirty_samplers = (1u << GR_D3D9_SAMPLERS) - 1;

    for (uint32_t i = 0; i < GR_D3D9_RENDER_STATES; i++)
        state->render[i] = gr_d3d9_default_state(GR_D3D9_ARRAY_RENDER, i);
    if (has_depth) state->render[D3DRS_ZENABLE] = D3DZB_TRUE;
    for (uint32_t i = 0; i < GR_D3D9_STAGES; i++) {
        for (uint32_t j = 0; j < GR_D3D9_STAGE_STATES; j++) state->stages[i][j] = default_stage_state(i, j);
        state->texture_matrices[i] = identity;
    }
    for (uint32_t i = 0; i < GR_D3D9_SAMPLERS; i++) memcpy(state->samplers[i], sampler_states, sizeof sampler_states);
    for (uint32_t i = 0; i < GR_D3D9_STREAMS; i++) state->streams[i].frequency = 1;
    for (uint32_t i = 0; i < GR_D3D9_WORLDS; i++) state->world[i] = identity;
    state->viewport.MaxZ = 1.0f;
    state->view = state->projection = identity;
    state->software_vertices = device->creation.BehaviorFlags & D3DCREATE_SOFTWARE_VERTEXPROCESSING;

    device->light_count = 0;
    device->patch_segments = 0.0f;
    device->clip_status = (D3DCLIPSTATUS9){.ClipUnion = 0, .ClipIntersection = UINT32_MAX};
}
