#include "d3d9/names.h"

#include "base/fpmode.h"

#include <stdio.h>
#include <stdlib.h>

/* Each list names the values of one of Direct3D's enumerations in order from 0; "-" stands for a gap. */
static const char truth[] = "FALSE TRUE";
static const char arguments[] = "DIFFUSE CURRENT TEXTURE TFACTOR SPECULAR TEMP CONSTANT";
static const char compare[] = "- NEVER LESS EQUAL LESSEQUAL GREATER NOTEQUAL GREATEREQUAL ALWAYS";
static const char blend[] =
    "- ZERO ONE SRCCOLOR INVSRCCOLOR SRCALPHA INVSRCALPHA DESTALPHA INVDESTALPHA DESTCOLOR INVDESTCOLOR SRCALPHASAT "
    "BOTHSRCALPHA BOTHINVSRCALPHA BLENDFACTOR INVBLENDFACTOR SRCCOLOR2 INVSRCCOLOR2";
static const char blend_op[] = "- ADD SUBTRACT REVSUBTRACT MIN MAX";
static const char stencil_op[] = "- KEEP ZERO REPLACE INCRSAT DECRSAT INVERT INCR DECR";
static const char cull[] = "- NONE CW CCW";
static const char fill[] = "- POINT WIREFRAME SOLID";
static const char shade[] = "- FLAT GOURAUD PHONG";
static const char fog[] = "NONE EXP EXP2 LINEAR";
static const char source[] = "MATERIAL COLOR1 COLOR2";
static const char z[] = "FALSE TRUE USEW";
static const char texture_op[] =
    "- DISABLE SELECTARG1 SELECTARG2 MODULATE MODULATE2X MODULATE4X ADD ADDSIGNED ADDSIGNED2X SUBTRACT ADDSMOOTH "
    "BLENDDIFFUSEALPHA BLENDTEXTUREALPHA BLENDFACTORALPHA BLENDTEXTUREALPHAPM BLENDCURRENTALPHA PREMODULATE "
    "MODULATEALPHA_ADDCOLOR MODULATECOLOR_ADDALPHA MODULATEINVALPHA_ADDCOLOR MODULATEINVCOLOR_ADDALPHA BUMPENVMAP "
    "BUMPENVMAPLUMINANCE DOTPRODUCT3 MULTIPLYADD LERP";
static const char address[] = "- WRAP MIRROR CLAMP BORDER MIRRORONCE";
static const char filter[] =
    "NONE POINT LINEAR ANISOTROPIC FLATCUBIC GAUSSIANCUBIC PYRAMIDALQUAD GAUSSIANQUAD CONVOLUTIONMONO";
static const char primitives[] = "- POINTLIST LINELIST LINESTRIP TRIANGLELIST TRIANGLESTRIP TRIANGLEFAN";
static const char declaration_types[] = "FLOAT1 FLOAT2 FLOAT3 FLOAT4 D3DCOLOR UBYTE4 SHORT2 SHORT4 UBYTE4N SHORT2N "
                                        "SHORT4N USHORT2N USHORT4N UDEC3 DEC3N FLOAT16_2 FLOAT16_4 UNUSED";
static const char usages[] = "POSITION BLENDWEIGHT BLENDINDICES NORMAL PSIZE TEXCOORD TANGENT BINORMAL TESSFACTOR "
                             "POSITIONT COLOR FOG DEPTH SAMPLE";

typedef enum notation { AS_DECIMAL, AS_HEX, AS_FLOAT, AS_ARGUMENT, AS_WORD } notation;

typedef struct state_name {
    const char *name;
    notation notation;
    const char *values;
} state_name;

#define NUMBER(prefix, name, notation) [prefix##_##name] = {#name, notation, NULL}
#define CHOICE(prefix, name, values) [prefix##_##name] = {#name, AS_WORD, values}

static const state_name render_states[GR_D3D9_RENDER_STATES] = {
    CHOICE(D3DRS, ZENABLE, z),
    CHOICE(D3DRS, FILLMODE, fill),
    CHOICE(D3DRS, SHADEMODE, shade),
    CHOICE(D3DRS, ZWRITEENABLE, truth),
    CHOICE(D3DRS, ALPHATESTENABLE, truth),
    CHOICE(D3DRS, LASTPIXEL, truth),
    CHOICE(D3DRS, SRCBLEND, blend),
    CHOICE(D3DRS, DESTBLEND, blend),
    CHOICE(D3DRS, CULLMODE, cull),
    CHOICE(D3DRS, ZFUNC, compare),
    NUMBER(D3DRS, ALPHAREF, AS_DECIMAL),
    CHOICE(D3DRS, ALPHAFUNC, compare),
    CHOICE(D3DRS, DITHERENABLE, truth),
    CHOICE(D3DRS, ALPHABLENDENABLE, truth),
    CHOICE(D3DRS, FOGENABLE, truth),
    CHOICE(D3DRS, SPECULARENABLE, truth),
    NUMBER(D3DRS, FOGCOLOR, AS_HEX),
    CHOICE(D3DRS, FOGTABLEMODE, fog),
    NUMBER(D3DRS, FOGSTART, AS_FLOAT),
    NUMBER(D3DRS, FOGEND, AS_FLOAT),
    NUMBER(D3DRS, FOGDENSITY, AS_FLOAT),
    CHOICE(D3DRS, RANGEFOGENABLE, truth),
    CHOICE(D3DRS, STENCILENABLE, truth),
    CHOICE(D3DRS, STENCILFAIL, stencil_op),
    CHOICE(D3DRS, STENCILZFAIL, stencil_op),
    CHOICE(D3DRS, STENCILPASS, stencil_op),
    CHOICE(D3DRS, STENCILFUNC, compare),
    NUMBER(D3DRS, STENCILREF, AS_DECIMAL),
    NUMBER(D3DRS, STENCILMASK, AS_HEX),
    NUMBER(D3DRS, STENCILWRITEMASK, AS_HEX),
    NUMBER(D3DRS, TEXTUREFACTOR, AS_HEX),
    NUMBER(D3DRS, WRAP0, AS_DECIMAL),
    NUMBER(D3DRS, WRAP1, AS_DECIMAL),
    NUMBER(D3DRS, WRAP2, AS_DECIMAL),
    NUMBER(D3DRS, WRAP3, AS_DECIMAL),
    NUMBER(D3DRS, WRAP4, AS_DECIMAL),
    NUMBER(D3DRS, WRAP5, AS_DECIMAL),
    NUMBER(D3DRS, WRAP6, AS_DECIMAL),
    NUMBER(D3DRS, WRAP7, AS_DECIMAL),
    CHOICE(D3DRS, CLIPPING, truth),
    CHOICE(D3DRS, LIGHTING, truth),
    NUMBER(D3DRS, AMBIENT, AS_HEX),
    CHOICE(D3DRS, FOGVERTEXMODE, fog),
    CHOICE(D3DRS, COLORVERTEX, truth),
    CHOICE(D3DRS, LOCALVIEWER, truth),
    CHOICE(D3DRS, NORMALIZENORMALS, truth),
    CHOICE(D3DRS, DIFFUSEMATERIALSOURCE, source),
    CHOICE(D3DRS, SPECULARMATERIALSOURCE, source),
    CHOICE(D3DRS, AMBIENTMATERIALSOURCE, source),
    CHOICE(D3DRS, EMISSIVEMATERIALSOURCE, source),
    NUMBER(D3DRS, VERTEXBLEND, AS_DECIMAL),
    NUMBER(D3DRS, CLIPPLANEENABLE, AS_HEX),
    NUMBER(D3DRS, POINTSIZE, AS_FLOAT),
    NUMBER(D3DRS, POINTSIZE_MIN, AS_FLOAT),
    CHOICE(D3DRS, POINTSPRITEENABLE, truth),
    CHOICE(D3DRS, POINTSCALEENABLE, truth),
    NUMBER(D3DRS, POINTSCALE_A, AS_FLOAT),
    NUMBER(D3DRS, POINTSCALE_B, AS_FLOAT),
    NUMBER(D3DRS, POINTSCALE_C, AS_FLOAT),
    CHOICE(D3DRS, MULTISAMPLEANTIALIAS, truth),
    NUMBER(D3DRS, MULTISAMPLEMASK, AS_HEX),
    NUMBER(D3DRS, PATCHEDGESTYLE, AS_DECIMAL),
    NUMBER(D3DRS, DEBUGMONITORTOKEN, AS_HEX),
    NUMBER(D3DRS, POINTSIZE_MAX, AS_FLOAT),
    CHOICE(D3DRS, INDEXEDVERTEXBLENDENABLE, truth),
    NUMBER(D3DRS, COLORWRITEENABLE, AS_HEX),
    NUMBER(D3DRS, TWEENFACTOR, AS_FLOAT),
    CHOICE(D3DRS, BLENDOP, blend_op),
    NUMBER(D3DRS, POSITIONDEGREE, AS_DECIMAL),
    NUMBER(D3DRS, NORMALDEGREE, AS_DECIMAL),
    CHOICE(D3DRS, SCISSORTESTENABLE, truth),
    NUMBER(D3DRS, SLOPESCALEDEPTHBIAS, AS_FLOAT),
    CHOICE(D3DRS, ANTIALIASEDLINEENABLE, truth),
    NUMBER(D3DRS, MINTESSELLATIONLEVEL, AS_FLOAT),
    NUMBER(D3DRS, MAXTESSELLATIONLEVEL, AS_FLOAT),
    NUMBER(D3DRS, ADAPTIVETESS_X, AS_HEX),
    NUMBER(D3DRS, ADAPTIVETESS_Y, AS_HEX),
    NUMBER(D3DRS, ADAPTIVETESS_Z, AS_FLOAT),
    NUMBER(D3DRS, ADAPTIVETESS_W, AS_FLOAT),
    CHOICE(D3DRS, ENABLEADAPTIVETESSELLATION, truth),
    CHOICE(D3DRS, TWOSIDEDSTENCILMODE, truth),
    CHOICE(D3DRS, CCW_STENCILFAIL, stencil_op),
    CHOICE(D3DRS, CCW_STENCILZFAIL, stencil_op),
    CHOICE(D3DRS, CCW_STENCILPASS, stencil_op),
    CHOICE(D3DRS, CCW_STENCILFUNC, compare),
    NUMBER(D3DRS, COLORWRITEENABLE1, AS_HEX),
    NUMBER(D3DRS, COLORWRITEENABLE2, AS_HEX),
    NUMBER(D3DRS, COLORWRITEENABLE3, AS_HEX),
    NUMBER(D3DRS, BLENDFACTOR, AS_HEX),
    CHOICE(D3DRS, SRGBWRITEENABLE, truth),
    NUMBER(D3DRS, DEPTHBIAS, AS_FLOAT),
    NUMBER(D3DRS, WRAP8, AS_DECIMAL),
    NUMBER(D3DRS, WRAP9, AS_DECIMAL),
    NUMBER(D3DRS, WRAP10, AS_DECIMAL),
    NUMBER(D3DRS, WRAP11, AS_DECIMAL),
    NUMBER(D3DRS, WRAP12, AS_DECIMAL),
    NUMBER(D3DRS, WRAP13, AS_DECIMAL),
    NUMBER(D3DRS, WRAP14, AS_DECIMAL),
    NUMBER(D3DRS, WRAP15, AS_DECIMAL),
    CHOICE(D3DRS, SEPARATEALPHABLENDENABLE, truth),
    CHOICE(D3DRS, SRCBLENDALPHA, blend),
    CHOICE(D3DRS, DESTBLENDALPHA, blend),
    CHOICE(D3DRS, BLENDOPALPHA, blend_op),
};

static const state_name stage_states[GR_D3D9_STAGE_STATES] = {
    CHOICE(D3DTSS, COLOROP, texture_op),      NUMBER(D3DTSS, COLORARG1, AS_ARGUMENT),
    NUMBER(D3DTSS, COLORARG2, AS_ARGUMENT),   CHOICE(D3DTSS, ALPHAOP, texture_op),
    NUMBER(D3DTSS, ALPHAARG1, AS_ARGUMENT),   NUMBER(D3DTSS, ALPHAARG2, AS_ARGUMENT),
    NUMBER(D3DTSS, BUMPENVMAT00, AS_FLOAT),   NUMBER(D3DTSS, BUMPENVMAT01, AS_FLOAT),
    NUMBER(D3DTSS, BUMPENVMAT10, AS_FLOAT),   NUMBER(D3DTSS, BUMPENVMAT11, AS_FLOAT),
    NUMBER(D3DTSS, TEXCOORDINDEX, AS_HEX),    NUMBER(D3DTSS, BUMPENVLSCALE, AS_FLOAT),
    NUMBER(D3DTSS, BUMPENVLOFFSET, AS_FLOAT), NUMBER(D3DTSS, TEXTURETRANSFORMFLAGS, AS_HEX),
    NUMBER(D3DTSS, COLORARG0, AS_ARGUMENT),   NUMBER(D3DTSS, ALPHAARG0, AS_ARGUMENT),
    NUMBER(D3DTSS, RESULTARG, AS_ARGUMENT),   NUMBER(D3DTSS, CONSTANT, AS_HEX),
};

static const state_name sampler_states[GR_D3D9_SAMPLER_STATES] = {
    CHOICE(D3DSAMP, ADDRESSU, address),       CHOICE(D3DSAMP, ADDRESSV, address),
    CHOICE(D3DSAMP, ADDRESSW, address),       NUMBER(D3DSAMP, BORDERCOLOR, AS_HEX),
    CHOICE(D3DSAMP, MAGFILTER, filter),       CHOICE(D3DSAMP, MINFILTER, filter),
    CHOICE(D3DSAMP, MIPFILTER, filter),       NUMBER(D3DSAMP, MIPMAPLODBIAS, AS_FLOAT),
    NUMBER(D3DSAMP, MAXMIPLEVEL, AS_DECIMAL), NUMBER(D3DSAMP, MAXANISOTROPY, AS_DECIMAL),
    CHOICE(D3DSAMP, SRGBTEXTURE, truth),      NUMBER(D3DSAMP, ELEMENTINDEX, AS_DECIMAL),
    NUMBER(D3DSAMP, DMAPOFFSET, AS_DECIMAL),
};

/* A value that has no word is given as a number. */
static void append_word(gr_d3d9_text *text, const char *words, uint32_t value) {
    for (uint32_t i = 0; i < value && *words; i++) {
        words += strcspn(words, " ");
        words += *words == ' ';
    }
    if (*words && *words != '-')
        gr_d3d9_append(text, "%.*s", (int)strcspn(words, " "), words);
    else
        gr_d3d9_append(text, "%" PRIu32, value);
}

/* With the fewest digits that tell it from every other float, since draws are grouped by their text. */
void gr_d3d9_append_float(gr_d3d9_text *text, uint32_t bits) {
    if ((bits & 0x7f800000) == 0x7f800000) {
        gr_d3d9_append(text, "0x%08" PRIx32, bits);
        return;
    }
    gr_fpmode saved = gr_fpmode_enter();
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, (double)gr_bits_float(bits));
        if (gr_float_bits(strtof(digits, NULL)) == bits) break;
    }
    gr_fpmode_leave(saved);
    gr_d3d9_append(text, "%s", digits);
}

static void append_argument(gr_d3d9_text *text, uint32_t value) {
    append_word(text, arguments, value & ~(uint32_t)(D3DTA_COMPLEMENT | D3DTA_ALPHAREPLICATE));
    if (value & D3DTA_COMPLEMENT) gr_d3d9_append(text, "|COMPLEMENT");
    if (value & D3DTA_ALPHAREPLICATE) gr_d3d9_append(text, "|ALPHAREPLICATE");
}

void gr_d3d9_append_state(gr_d3d9_text *text, gr_d3d9_array array, uint32_t index, uint32_t value) {
    const state_name *names = array == GR_D3D9_ARRAY_RENDER  ? render_states
                              : array == GR_D3D9_ARRAY_STAGE ? stage_states
                                                             : sampler_states;
    index %= gr_d3d9_states_in_unit(array);
    const state_name *state = &names[index];
    if (state->name)
        gr_d3d9_append(text, " %s=", state->name);
    else
        gr_d3d9_append(text, " %" PRIu32 "=", index);
    switch (state->notation) {
    case AS_DECIMAL: gr_d3d9_append(text, "%" PRIu32, value); break;
    case AS_HEX: gr_d3d9_append(text, "0x%" PRIx32, value); break;
    case AS_FLOAT: gr_d3d9_append_float(text, value); break;
    case AS_ARGUMENT: append_argument(text, value); break;
    case AS_WORD: append_word(text, state->values, value); break;
    }
}

void gr_d3d9_append_primitive(gr_d3d9_text *text, D3DPRIMITIVETYPE type) {
    append_word(text, primitives, (uint32_t)type);
}

void gr_d3d9_append_element(gr_d3d9_text *text, const D3DVERTEXELEMENT9 *element) {
    gr_d3d9_append(text, " ");
    append_word(text, usages, element->Usage);
    gr_d3d9_append(text, "%u=", element->UsageIndex);
    append_word(text, declaration_types, element->Type);
    gr_d3d9_append(text, "@%u+%u", element->Stream, element->Offset);
}
