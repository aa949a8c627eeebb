/* Blend, colour and channel mask state objects. */
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/state.h"

#pragma GCC diagnostic ignored "-Wconversion" /* each value is checked before it goes into its bit field */

#define BLEND(accessor, ...) accessor(BlendState, NVNblendState, gr_nvn_blend, __VA_ARGS__)
BLEND(GR_NVN_RANGED, BlendTarget, int, target, 0, GR_NVN_TARGETS - 1)
BLEND(GR_NVN_RANGED, AdvancedMode, NVNblendAdvancedMode, advanced, 0, NVN_BLEND_ADVANCED_MODE_HSL_LUMINOSITY)
BLEND(GR_NVN_RANGED, AdvancedOverlap, NVNblendAdvancedOverlap, overlap, 0, NVN_BLEND_ADVANCED_OVERLAP_CONJOINT)
BLEND(GR_NVN_FLAG, AdvancedPremultipliedSrc, premultiplied)
BLEND(GR_NVN_FLAG, AdvancedNormalizedDst, normalized)

static void set_BlendStateDefaults(NVNblendState *opaque) { GR_NVN_STORE(opaque, gr_nvn_default_blend); }

static bool is_func(const char *entry, NVNblendFunc func) {
    if (gr_nvn_is_blend_func(func)) return true;
    gr_nvn_report(NULL, entry, "%d is no NVNblendFunc", (int)func);
    return false;
}

static void set_BlendStateBlendFunc(NVNblendState *opaque, NVNblendFunc source, NVNblendFunc destination,
                                    NVNblendFunc source_alpha, NVNblendFunc destination_alpha) {
    const char *entry = "nvnBlendStateSetBlendFunc";
    gr_nvn_blend state;
    if (!GR_NVN_LOAD(entry, state, opaque) || !is_func(entry, source) || !is_func(entry, destination) ||
        !is_func(entry, source_alpha) || !is_func(entry, destination_alpha))
        return;
    state.source = source;
    state.destination = destination;
    state.source_alpha = source_alpha;
    state.destination_alpha = destination_alpha;
    GR_NVN_STORE(opaque, state);
}

static void get_BlendStateBlendFunc(const NVNblendState *opaque, NVNblendFunc *source, NVNblendFunc *destination,
                                    NVNblendFunc *source_alpha, NVNblendFunc *destination_alpha) {
    gr_nvn_blend state;
    GR_NVN_LOAD("nvnBlendStateGetBlendFunc", state, opaque);
    GR_NVN_GIVE(source, state.source);
    GR_NVN_GIVE(destination, state.destination);
    GR_NVN_GIVE(source_alpha, state.source_alpha);
    GR_NVN_GIVE(destination_alpha, state.destination_alpha);
}

static void set_BlendStateBlendEquation(NVNblendState *opaque, NVNblendEquation color, NVNblendEquation alpha) {
    const char *entry = "nvnBlendStateSetBlendEquation";
    gr_nvn_blend state;
    if (!GR_NVN_LOAD(entry, state, opaque) ||
        !gr_nvn_in_range(NULL, entry, "the colour equation", color, 1, NVN_BLEND_EQUATION_MAX) ||
        !gr_nvn_in_range(NULL, entry, "the alpha equation", alpha, 1, NVN_BLEND_EQUATION_MAX))
        return;
    state.equation = color;
    state.equation_alpha = alpha;
    GR_NVN_STORE(opaque, state);
}

static void get_BlendStateBlendEquation(const NVNblendState *opaque, NVNblendEquation *color, NVNblendEquation *alpha) {
    gr_nvn_blend state;
    GR_NVN_LOAD("nvnBlendStateGetBlendEquation", state, opaque);
    GR_NVN_GIVE(color, state.equation);
    GR_NVN_GIVE(alpha, state.equation_alpha);
}

GR_NVN_RANGED(ColorState, NVNcolorState, gr_nvn_color, LogicOp, NVNlogicOp, logic_op, 0, NVN_LOGIC_OP_SET)
GR_NVN_RANGED(ColorState, NVNcolorState, gr_nvn_color, AlphaTest, NVNalphaFunc, alpha_test, 1, NVN_ALPHA_FUNC_ALWAYS)

static void set_ColorStateDefaults(NVNcolorState *opaque) { GR_NVN_STORE(opaque, gr_nvn_default_color); }

static bool is_target(const char *entry, int index) {
    return gr_nvn_in_range(NULL, entry, "the target", index, 0, GR_NVN_TARGETS - 1);
}

static void set_ColorStateBlendEnable(NVNcolorState *opaque, int target, NVNboolean enable) {
    const char *entry = "nvnColorStateSetBlendEnable";
    gr_nvn_color state;
    if (!GR_NVN_LOAD(entry, state, opaque) || !is_target(entry, target)) return;
    state.blended = ((uint32_t)state.blended & ~(1u << target)) | (uint32_t)(enable != 0) << target;
    GR_NVN_STORE(opaque, state);
}

static NVNboolean get_ColorStateBlendEnable(const NVNcolorState *opaque, int target) {
    const char *entry = "nvnColorStateGetBlendEnable";
    gr_nvn_color state;
    return GR_NVN_LOAD(entry, state, opaque) && is_target(entry, target) && state.blended >> target & 1;
}

static void set_ChannelMaskStateDefaults(NVNchannelMaskState *opaque) { GR_NVN_STORE(opaque, (uint32_t){UINT32_MAX}); }

static void set_ChannelMaskStateChannelMask(NVNchannelMaskState *opaque, int target, NVNboolean r, NVNboolean g,
                                            NVNboolean b, NVNboolean a) {
    const char *entry = "nvnChannelMaskStateSetChannelMask";
    uint32_t state = 0, channels = (r ? 1u : 0) | (g ? 2u : 0) | (b ? 4u : 0) | (a ? 8u : 0);
    if (!GR_NVN_LOAD(entry, state, opaque) || !is_target(entry, target)) return;
    state = (state & ~(15u << 4 * target)) | channels << 4 * target;
    GR_NVN_STORE(opaque, state);
}

static void get_ChannelMaskStateChannelMask(const NVNchannelMaskState *opaque, int target, NVNboolean *r, NVNboolean *g,
                                            NVNboolean *b, NVNboolean *a) {
    const char *entry = "nvnChannelMaskStateGetChannelMask";
    uint32_t state = 0;
    if (!GR_NVN_LOAD(entry, state, opaque) || !is_target(entry, target)) return;
    NVNboolean *channels[] = {r, g, b, a};
    for (int i = 0; i < 4; i++) GR_NVN_GIVE(channels[i], state >> (4 * target + i) & 1);
}

const gr_nvn_entry gr_nvn_state_blend_entries[] = {
    GR_NVN_SET_ENTRY(BlendState, Defaults),
    GR_NVN_ACCESS_ENTRIES(BlendState, BlendTarget),
    GR_NVN_ACCESS_ENTRIES(BlendState, BlendFunc),
    GR_NVN_ACCESS_ENTRIES(BlendState, BlendEquation),
    GR_NVN_ACCESS_ENTRIES(BlendState, AdvancedMode),
    GR_NVN_ACCESS_ENTRIES(BlendState, AdvancedOverlap),
    GR_NVN_ACCESS_ENTRIES(BlendState, AdvancedPremultipliedSrc),
    GR_NVN_ACCESS_ENTRIES(BlendState, AdvancedNormalizedDst),
    GR_NVN_SET_ENTRY(ColorState, Defaults),
    GR_NVN_ACCESS_ENTRIES(ColorState, BlendEnable),
    GR_NVN_ACCESS_ENTRIES(ColorState, LogicOp),
    GR_NVN_ACCESS_ENTRIES(ColorState, AlphaTest),
    GR_NVN_SET_ENTRY(ChannelMaskState, Defaults),
    GR_NVN_ACCESS_ENTRIES(ChannelMaskState, ChannelMask),
    {0},
};
