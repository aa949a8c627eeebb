/* Vertex, polygon, multisample and depth-stencil state objects. */
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/state.h"

#pragma GCC diagnostic ignored "-Wconversion" /* each value is checked before it goes into its bit field */

static void set_VertexAttribStateDefaults(NVNvertexAttribState *opaque) { GR_NVN_STORE(opaque, (gr_nvn_attribute){0}); }
GR_NVN_RANGED(VertexAttribState, NVNvertexAttribState, gr_nvn_attribute, StreamIndex, int, stream, 0,
              GR_NVN_STREAMS - 1)

static void set_VertexAttribStateFormat(NVNvertexAttribState *opaque, NVNformat format, ptrdiff_t offset) {
    const char *entry = "nvnVertexAttribStateSetFormat";
    gr_nvn_attribute state;
    if (!GR_NVN_LOAD(entry, state, opaque) ||
        !gr_nvn_in_range(NULL, entry, "format", format, 0, NVN_FORMAT_BGRA8_SRGB) ||
        !gr_nvn_in_range(NULL, entry, "offset", offset, 0, (1 << 20) - 1))
        return;
    state.format = format;
    state.offset = (uint32_t)offset;
    GR_NVN_STORE(opaque, state);
}

static void get_VertexAttribStateFormat(const NVNvertexAttribState *opaque, NVNformat *format, ptrdiff_t *offset) {
    gr_nvn_attribute state;
    GR_NVN_LOAD("nvnVertexAttribStateGetFormat", state, opaque);
    GR_NVN_GIVE(format, state.format);
    GR_NVN_GIVE(offset, state.offset);
}

static void set_VertexStreamStateDefaults(NVNvertexStreamState *opaque) { GR_NVN_STORE(opaque, (gr_nvn_stream){0}); }
GR_NVN_RANGED(VertexStreamState, NVNvertexStreamState, gr_nvn_stream, Stride, ptrdiff_t, stride, 0, INT32_MAX)
GR_NVN_RANGED(VertexStreamState, NVNvertexStreamState, gr_nvn_stream, Divisor, int, divisor, 0, INT32_MAX)

static void set_PolygonStateDefaults(NVNpolygonState *opaque) { GR_NVN_STORE(opaque, gr_nvn_default_polygon); }

#define POLYGON(...) GR_NVN_RANGED(PolygonState, NVNpolygonState, gr_nvn_polygon, __VA_ARGS__)
POLYGON(CullFace, NVNface, cull, 0, NVN_FACE_FRONT_AND_BACK)
POLYGON(FrontFace, NVNfrontFace, front, 0, NVN_FRONT_FACE_CCW)
POLYGON(PolygonMode, NVNpolygonMode, mode, 0, NVN_POLYGON_MODE_FILL)
GR_NVN_SETTER(PolygonState, NVNpolygonState, gr_nvn_polygon, PolygonOffsetEnables, int, offsets,
              gr_nvn_in_range(NULL, entry, "the value", value, 0, 7), (uint32_t)value)
GR_NVN_GETTER(PolygonState, const NVNpolygonState, gr_nvn_polygon, PolygonOffsetEnables, NVNpolygonOffsetEnable,
              offsets)

static void set_MultisampleStateDefaults(NVNmultisampleState *opaque) {
    GR_NVN_STORE(opaque, gr_nvn_default_multisample);
}

#define MULTISAMPLE(accessor, ...) accessor(MultisampleState, NVNmultisampleState, gr_nvn_multisample, __VA_ARGS__)
MULTISAMPLE(GR_NVN_FLAG, MultisampleEnable, enable)
MULTISAMPLE(GR_NVN_RANGED, Samples, int, samples, 0, 16)
MULTISAMPLE(GR_NVN_FLAG, AlphaToCoverageEnable, alpha_to_coverage)
MULTISAMPLE(GR_NVN_FLAG, AlphaToCoverageDither, dither)
MULTISAMPLE(GR_NVN_SETTER, RasterSamples, int, raster_samples, gr_nvn_in_range(NULL, entry, "the value", value, 0, 16),
            (uint32_t)value)
MULTISAMPLE(GR_NVN_GETTER, RasterSamples, int, raster_samples)
MULTISAMPLE(GR_NVN_RANGED, CoverageModulationMode, NVNcoverageModulationMode, modulation, 0, 3)
MULTISAMPLE(GR_NVN_FLAG, CoverageToColorEnable, coverage_to_color)
MULTISAMPLE(GR_NVN_RANGED, CoverageToColorOutput, int, coverage_output, 0, GR_NVN_TARGETS - 1)
MULTISAMPLE(GR_NVN_FLAG, SampleLocationsEnable, locations)
MULTISAMPLE(GR_NVN_FLAG, SampleLocationsGridEnable, locations_grid)

static void set_DepthStencilStateDefaults(NVNdepthStencilState *opaque) {
    GR_NVN_STORE(opaque, gr_nvn_default_depth_stencil);
}

#define DEPTH(accessor, ...) accessor(DepthStencilState, NVNdepthStencilState, gr_nvn_depth_stencil, __VA_ARGS__)
DEPTH(GR_NVN_FLAG, DepthTestEnable, depth_test)
DEPTH(GR_NVN_FLAG, DepthWriteEnable, depth_write)
DEPTH(GR_NVN_RANGED, DepthFunc, NVNdepthFunc, depth_func, 1, NVN_DEPTH_FUNC_ALWAYS)
DEPTH(GR_NVN_FLAG, StencilTestEnable, stencil_test)

static bool are_faces(const char *entry, NVNface faces) {
    return gr_nvn_in_range(NULL, entry, "faces", faces, 0, NVN_FACE_FRONT_AND_BACK);
}

static bool is_op(const char *entry, NVNstencilOp op) {
    return gr_nvn_in_range(NULL, entry, "an operation", op, 1, NVN_STENCIL_OP_DECR_WRAP);
}

static void set_DepthStencilStateStencilFunc(NVNdepthStencilState *opaque, NVNface faces, NVNstencilFunc func) {
    const char *entry = "nvnDepthStencilStateSetStencilFunc";
    gr_nvn_depth_stencil state;
    if (!GR_NVN_LOAD(entry, state, opaque) || !are_faces(entry, faces) ||
        !gr_nvn_in_range(NULL, entry, "func", func, 1, NVN_STENCIL_FUNC_ALWAYS))
        return;
    GR_EACH_BIT(side, faces) state.faces[side].func = func;
    GR_NVN_STORE(opaque, state);
}

static NVNstencilFunc get_DepthStencilStateStencilFunc(const NVNdepthStencilState *opaque, NVNface face) {
    gr_nvn_depth_stencil state;
    GR_NVN_LOAD("nvnDepthStencilStateGetStencilFunc", state, opaque);
    return (NVNstencilFunc)state.faces[face == NVN_FACE_BACK].func;
}

static void set_DepthStencilStateStencilOp(NVNdepthStencilState *opaque, NVNface faces, NVNstencilOp fail,
                                           NVNstencilOp depth_fail, NVNstencilOp pass) {
    const char *entry = "nvnDepthStencilStateSetStencilOp";
    gr_nvn_depth_stencil state;
    if (!GR_NVN_LOAD(entry, state, opaque) || !are_faces(entry, faces) || !is_op(entry, fail) ||
        !is_op(entry, depth_fail) || !is_op(entry, pass))
        return;
    GR_EACH_BIT(side, faces) state.faces[side] = (gr_nvn_stencil_face){state.faces[side].func, fail, depth_fail, pass};
    GR_NVN_STORE(opaque, state);
}

static void get_DepthStencilStateStencilOp(const NVNdepthStencilState *opaque, NVNface face, NVNstencilOp *fail,
                                           NVNstencilOp *depth_fail, NVNstencilOp *pass) {
    gr_nvn_depth_stencil state;
    GR_NVN_LOAD("nvnDepthStencilStateGetStencilOp", state, opaque);
    gr_nvn_stencil_face side = state.faces[face == NVN_FACE_BACK];
    GR_NVN_GIVE(fail, side.fail);
    GR_NVN_GIVE(depth_fail, side.depth_fail);
    GR_NVN_GIVE(pass, side.pass);
}

const gr_nvn_entry gr_nvn_state_raster_entries[] = {
    GR_NVN_SET_ENTRY(VertexAttribState, Defaults),
    GR_NVN_ACCESS_ENTRIES(VertexAttribState, Format),
    GR_NVN_ACCESS_ENTRIES(VertexAttribState, StreamIndex),
    GR_NVN_SET_ENTRY(VertexStreamState, Defaults),
    GR_NVN_ACCESS_ENTRIES(VertexStreamState, Stride),
    GR_NVN_ACCESS_ENTRIES(VertexStreamState, Divisor),
    GR_NVN_SET_ENTRY(PolygonState, Defaults),
    GR_NVN_ACCESS_ENTRIES(PolygonState, CullFace),
    GR_NVN_ACCESS_ENTRIES(PolygonState, FrontFace),
    GR_NVN_ACCESS_ENTRIES(PolygonState, PolygonMode),
    GR_NVN_ACCESS_ENTRIES(PolygonState, PolygonOffsetEnables),
    GR_NVN_SET_ENTRY(MultisampleState, Defaults),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, MultisampleEnable),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, Samples),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, AlphaToCoverageEnable),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, AlphaToCoverageDither),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, RasterSamples),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, CoverageModulationMode),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, CoverageToColorEnable),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, CoverageToColorOutput),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, SampleLocationsEnable),
    GR_NVN_ACCESS_ENTRIES(MultisampleState, SampleLocationsGridEnable),
    GR_NVN_SET_ENTRY(DepthStencilState, Defaults),
    GR_NVN_ACCESS_ENTRIES(DepthStencilState, DepthTestEnable),
    GR_NVN_ACCESS_ENTRIES(DepthStencilState, DepthWriteEnable),
    GR_NVN_ACCESS_ENTRIES(DepthStencilState, DepthFunc),
    GR_NVN_ACCESS_ENTRIES(DepthStencilState, StencilTestEnable),
    GR_NVN_ACCESS_ENTRIES(DepthStencilState, StencilFunc),
    GR_NVN_ACCESS_ENTRIES(DepthStencilState, StencilOp),
    {0},
};
