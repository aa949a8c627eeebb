/* Commands that set values of the fixed-function state. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"

/* Records that `member`, which is made of `type`, takes the values given. */
#define SET(Name, member, type, ...)                                                                                   \
    gr_nvn_record_state("nvnCommandBufferSet" #Name, buffer, offsetof(gr_nvn_state, member), (type[]){__VA_ARGS__},    \
                        sizeof(type[]){__VA_ARGS__})

#define SCALAR(Name, given_type, member, type)                                                                         \
    static void set_##Name(NVNcommandBuffer *buffer, given_type value) { SET(Name, member, type, (type)value); }

SCALAR(PointSize, float, point_size, float)
SCALAR(LineWidth, float, line_width, float)
SCALAR(AlphaRef, float, alpha_reference, float)
SCALAR(SampleMask, int, sample_mask, uint32_t)
SCALAR(RasterizerDiscard, NVNboolean, rasterizer_discard, bool)
SCALAR(DepthClamp, NVNboolean, depth_clamp, bool)
SCALAR(ConservativeRasterEnable, NVNboolean, conservative, bool)

static void set_RenderEnable(NVNcommandBuffer *buffer, NVNboolean enable) {
    SET(RenderEnable, render_disabled, bool, !enable);
}

static void set_PrimitiveRestart(NVNcommandBuffer *buffer, NVNboolean enable, int index) {
    SET(PrimitiveRestart, restart, bool, enable != 0);
    SET(PrimitiveRestart, restart_index, uint32_t, (uint32_t)index);
}

static void set_PolygonOffsetClamp(NVNcommandBuffer *buffer, float factor, float units, float clamp) {
    SET(PolygonOffsetClamp, polygon_offset, float, factor, units, clamp);
}

static void set_DepthBounds(NVNcommandBuffer *buffer, NVNboolean enable, float low, float high) {
    SET(DepthBounds, test_depth_bounds, bool, enable != 0);
    SET(DepthBounds, depth_bounds, float, low, high);
}

static void set_DepthRange(NVNcommandBuffer *buffer, float at_near, float at_far) {
    SET(DepthRange, depth_ranges, float, at_near, at_far);
}

static void set_DepthRanges(NVNcommandBuffer *buffer, int first, int count, const float *ranges) {
    GR_NVN_RECORD_ARRAY("nvnCommandBufferSetDepthRanges", buffer, depth_ranges, first, count, ranges);
}

static void set_BlendColor(NVNcommandBuffer *buffer, const float *color) {
    GR_NVN_RECORD_ARRAY("nvnCommandBufferSetBlendColor", buffer, blend_color, 0, 4, color);
}

static void set_Viewport(NVNcommandBuffer *buffer, int x, int y, int width, int height) {
    SET(Viewport, viewports, float, (float)x, (float)y, (float)width, (float)height);
    SET(Viewport, has_viewport, bool, true);
}

static void set_Viewports(NVNcommandBuffer *buffer, int first, int count, const float *viewports) {
    GR_NVN_RECORD_ARRAY("nvnCommandBufferSetViewports", buffer, viewports, first, count, viewports);
    if (first == 0 && count > 0) SET(Viewports, has_viewport, bool, true);
}

static void set_ViewportSwizzles(NVNcommandBuffer *buffer, int first, int count, const NVNviewportSwizzle *swizzles) {
    GR_NVN_RECORD_ARRAY("nvnCommandBufferSetViewportSwizzles", buffer, swizzles, first, count, swizzles);
}

static int within_limit(int64_t place) { return (int)gr_clamp_i64(place, 0, GR_MAX_SIZE); }

static void record_scissors(const char *entry, NVNcommandBuffer *buffer, int first, int count, const int *given) {
    if (!gr_nvn_is_list(gr_nvn_buffer_device(buffer), entry, first, count, GR_NVN_VIEWPORTS, given)) return;
    NVNrectangle scissors[GR_NVN_VIEWPORTS];
    for (int i = 0; i < count; i++, given += 4) {
        int x = within_limit(given[0]), y = within_limit(given[1]);
        scissors[i] = (NVNrectangle){x, y, within_limit((int64_t)given[0] + given[2] - x),
                                     within_limit((int64_t)given[1] + given[3] - y)};
    }
    GR_NVN_RECORD_ARRAY(entry, buffer, scissors, first, count, scissors);
}

static void set_Scissor(NVNcommandBuffer *buffer, int x, int y, int width, int height) {
    record_scissors("nvnCommandBufferSetScissor", buffer, 0, 1, (int[]){x, y, width, height});
}

static void set_Scissors(NVNcommandBuffer *buffer, int first, int count, const int *scissors) {
    record_scissors("nvnCommandBufferSetScissors", buffer, first, count, scissors);
}

static void record_faces(const char *entry, NVNcommandBuffer *buffer, size_t offset, NVNface faces, int value) {
    if (!gr_nvn_in_range(gr_nvn_buffer_device(buffer), entry, "faces", faces, 0, NVN_FACE_FRONT_AND_BACK)) return;
    GR_EACH_BIT(face, faces) gr_nvn_record_state(entry, buffer, offset + face, &(uint8_t){(uint8_t)value}, 1);
}

#define PER_FACE(Name, member)                                                                                         \
    static void set_##Name(NVNcommandBuffer *buffer, NVNface faces, int value) {                                       \
        record_faces("nvnCommandBufferSet" #Name, buffer, offsetof(gr_nvn_state, member), faces, value);               \
    }

PER_FACE(StencilRef, stencil_reference)
PER_FACE(StencilValueMask, stencil_value_mask)
PER_FACE(StencilMask, stencil_write_mask)

static void set_SubpixelPrecisionBias(NVNcommandBuffer *buffer, int x, int y) {
    const char *entry = "nvnCommandBufferSetSubpixelPrecisionBias";
    if (gr_nvn_is_recording(entry, buffer) && (x || y))
        gr_nvn_report(gr_nvn_buffer_device(buffer), entry, "a bias other than 0 is not supported");
}

#define ENTRY(Name) GR_NVN_ENTRY(CommandBufferSet##Name, set_##Name)

const gr_nvn_entry gr_nvn_set_entries[] = {
    ENTRY(PointSize),
    ENTRY(LineWidth),
    ENTRY(AlphaRef),
    ENTRY(SampleMask),
    ENTRY(RasterizerDiscard),
    ENTRY(DepthClamp),
    ENTRY(ConservativeRasterEnable),
    ENTRY(RenderEnable),
    ENTRY(PrimitiveRestart),
    ENTRY(PolygonOffsetClamp),
    ENTRY(DepthBounds),
    ENTRY(DepthRange),
    ENTRY(DepthRanges),
    ENTRY(BlendColor),
    ENTRY(Viewport),
    ENTRY(Viewports),
    ENTRY(ViewportSwizzles),
    ENTRY(Scissor),
    ENTRY(Scissors),
    ENTRY(StencilRef),
    ENTRY(StencilValueMask),
    ENTRY(StencilMask),
    ENTRY(SubpixelPrecisionBias),
    {0},
};
