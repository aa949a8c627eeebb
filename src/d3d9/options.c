#include "d3d9/options.h"

#include "base/fpmode.h"
#include "base/reserved.h"
#include "d3d9/buffer.h"
#include "d3d9/linkage.h"
#include "fixedpoint/matrix.h"

#include <stdlib.h>

static HRESULT read_switch(gr_d3d9_device *device, const char *name, const char *off, const char *on, bool *out) {
    const char *text = getenv(name);
    *out = text && !strcmp(text, on);
    if (*out || !text || !*text || !strcmp(text, off)) return D3D_OK;
    return GR_D3D9_INVALID(device, "%s is \"%s\"; use %s or %s", name, text, off, on);
}

HRESULT gr_d3d9_read_options(gr_d3d9_device *device) {
    GR_D3D9_TRY(read_switch(device, "GOLDRAST_D3D9_TRANSFORM", "float", "fixed", &device->options.fixed_transform));
    return read_switch(device, "GOLDRAST_D3D9_ORDER", "submission", "painter", &device->options.painter_order);
}

void gr_d3d9_get_options(IDirect3DDevice9 *self, gr_d3d9_options *options) {
    GR_D3D9_DEVICE_METHOD(self);
    *options = device->options;
}

gr_status gr_d3d9_set_options(IDirect3DDevice9 *self, const gr_d3d9_options *options) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_error error;
    gr_status status = GR_RESERVED_STATUS(gr_d3d9_options, options, &error);
    if (status == GR_OK)
        device->options = *options;
    else
        gr_d3d9_refuse(&device->monitor, "%s", error.message);
    return status;
}

/* Integers in the order of the floats. NaN counts as 0. */
static int64_t sort_key(uint32_t bits) {
    int64_t magnitude = bits & 0x7fffffff;
    if (magnitude > 0x7f800000) return 0;
    return bits >> 31 ? -magnitude : magnitude;
}

void gr_d3d9_set_sort_depth(IDirect3DDevice9 *self, const float *depth) {
    GR_D3D9_DEVICE_METHOD(self);
    device->has_sort_key = depth != NULL;
    if (depth) device->sort_key = sort_key(gr_float_bits(*depth));
}

/* How far the model's origin is in front of the camera, which looks along -z if the projection is right-handed. */
static int64_t origin_key(const gr_d3d9_state *state) {
    gr_fpmode saved = gr_fpmode_enter();
    const D3DMATRIX *projection = &state->projection;
    float forward = projection->m[2][3] != 0 ? projection->m[2][3] : projection->m[2][2], z = 0;
    for (int i = 0; i < 4; i++) z += state->world[0].m[3][i] * state->view.m[i][2];
    volatile float depth = forward < 0 ? -z : z; /* it must be found between the two calls */
    gr_fpmode_leave(saved);
    return sort_key(gr_float_bits(depth));
}

void gr_d3d9_choose_order(const gr_d3d9_device *device, gr_d3d9_draw_call *call) {
    const gr_d3d9_state *state = &device->state;
    call->sorted = device->has_sort_key || (!state->layout->transformed && !state->vertex_shader);
    if (call->sorted) call->sort_key = device->has_sort_key ? device->sort_key : origin_key(state);
}

/* 16.16 arithmetic saturates, so a value at a limit is taken to have passed it. */
static bool fits(const gr_fixed vector[4]) {
    for (int i = 0; i < 4; i++)
        if (vector[i] == INT32_MIN || vector[i] == INT32_MAX) return false;
    return true;
}

/* Direct3D's matrices multiply rows, and ours columns. */
static bool append_matrix(gr_fixed product[4][4], const D3DMATRIX *next) {
    gr_fixed matrix[4][4];
    for (int n = 0; n < 16; n++) matrix[n / 4][n % 4] = gr_fixed_from_float_bits(gr_float_bits(next->m[n % 4][n / 4]));
    gr_mat4_multiply((const gr_fixed(*)[4])matrix, (const gr_fixed(*)[4])product, product);
    for (int i = 0; i < 4; i++)
        if (!fits(matrix[i]) || !fits(product[i])) return false;
    return true;
}

typedef struct array {
    const uint8_t *bytes;
    uint64_t size, offset, stride;
} array;

static array bound_array(const gr_d3d9_device *device, uint32_t place, uint64_t offset, uint64_t stride) {
    const gr_d3d9_buffer *buffer = (const gr_d3d9_buffer *)device->bound[place];
    return buffer ? (array){buffer->memory, buffer->size, offset, stride} : (array){0};
}

/* An element past the end leaves `out` as it is. */
static void read_element(const array *from, uint32_t index, void *out, size_t size) {
    uint64_t start = from->offset + index * from->stride;
    if (from->bytes && start + size <= from->size) memcpy(out, from->bytes + start, size);
}

static bool position_fits(const array *vertices, uint32_t index, const gr_vertex_attribute *position,
                          const gr_fixed_transform *transform) {
    gr_fixed vector[4] = {0, 0, 0, GR_FIXED_ONE};
    if (position->type == GR_ATTRIBUTE_F32) {
        uint32_t bits[4] = {0};
        read_element(vertices, index, bits, position->components * sizeof *bits);
        for (uint32_t c = 0; c < position->components; c++) vector[c] = gr_fixed_from_float_bits(bits[c]);
    } else {
        int16_t shorts[4] = {0};
        read_element(vertices, index, shorts, position->components * sizeof *shorts);
        for (uint32_t c = 0; c < position->components; c++) vector[c] = gr_fixed_from_int(shorts[c]);
    }
    if (!fits(vector)) return false;
    gr_mat4_transform(transform->matrix, vector, vector);
    return fits(vector);
}

static bool positions_fit(const gr_d3d9_device *device, const gr_d3d9_draw_call *call,
                          const gr_vertex_attribute *position, const gr_fixed_transform *transform) {
    uint64_t count = gr_d3d9_element_count(call);
    const gr_d3d9_bound_stream *stream = &device->state.streams[position->stream];
    array vertices = bound_array(device, GR_D3D9_BIND_STREAM + position->stream, stream->offset, stream->stride);
    if (call->vertices && position->stream == 0) {
        uint64_t size = (call->indexed ? call->vertex_count : count) * call->vertex_stride;
        vertices = (array){call->vertices, size, 0, call->vertex_stride};
    }
    vertices.offset += position->offset;
    size_t index_size = (call->indices ? call->index_type : device->state.index_type) == GR_INDEX_U16 ? 2 : 4;
    array indices = call->indices ? (array){call->indices, count * index_size, 0, index_size}
                                  : bound_array(device, GR_D3D9_BIND_INDICES, 0, index_size);
    for (uint64_t i = 0; i < count && count <= UINT32_MAX; i++) {
        uint32_t element = call->first + (uint32_t)i, index = 0;
        if (call->indexed) read_element(&indices, element, &index, index_size);
        if (!position_fits(&vertices, call->indexed ? index + (uint32_t)call->base_vertex : element, position,
                           transform))
            return false;
    }
    return true;
}

/* Fills `transform`, or says why the draw cannot use one. */
static const char *obstacle(const gr_d3d9_device *device, const gr_d3d9_draw_call *call,
                            gr_fixed_transform *transform) {
    const gr_d3d9_state *state = &device->state;
    const gr_vertex_attribute *position = gr_d3d9_find_attribute(state->layout, GR_D3D9_POSITION);
    if (state->layout->transformed) return "its vertices are pretransformed";
    if (state->vertex_shader) return "it has a vertex shader";
    if (state->render[D3DRS_VERTEXBLEND] != D3DVBF_DISABLE) return "D3DRS_VERTEXBLEND is on";
    if (!position || position->read != GR_READ_FLOAT ||
        (position->type != GR_ATTRIBUTE_F32 && position->type != GR_ATTRIBUTE_I16))
        return "its position is not of a FLOAT or SHORT type";
    if (state->streams[position->stream].frequency & D3DSTREAMSOURCE_INSTANCEDATA)
        return "its position is instance data";

    *transform = (gr_fixed_transform){.location = 0}; /* the fixed-function stage reads the position first */
    for (int i = 0; i < 4; i++) transform->matrix[i][i] = GR_FIXED_ONE;
    if (!append_matrix(transform->matrix, &state->world[0]) || !append_matrix(transform->matrix, &state->view) ||
        !append_matrix(transform->matrix, &state->projection))
        return "a matrix, or their product, reaches 32768";
    return positions_fit(device, call, position, transform) ? NULL : "a position reaches 32768 in model or clip space";
}

void gr_d3d9_choose_transform(gr_d3d9_device *device, gr_d3d9_draw_call *call, gr_fixed_transform *transform) {
    const char *reason = obstacle(device, call, transform);
    if (reason)
        gr_d3d9_refuse(&device->monitor, "the draw did not use the fixed-point transform: %s", reason);
    else
        call->fixed_transform = transform;
}
