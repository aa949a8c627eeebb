/* ProcessVertices: the vertex stage alone, into a vertex buffer. */
#include "base/fpmode.h"
#include "d3d9/buffer.h"
#include "d3d9/declaration.h"
#include "d3d9/process_output.h"
#include "d3d9/translate.h"

#include <stdlib.h>

/* The vertices that are shaded at once, and the same as their streams hold them. */
typedef struct batch {
    gr_shaded_vertex shaded[GR_BATCH], copied[GR_BATCH];
} batch;

/* With no shader, the core only fetches. */
static HRESULT fetch(gr_d3d9_device *device, const gr_d3d9_linkage *wanted, uint32_t first, uint32_t count,
                     gr_shaded_vertex *out) {
    gr_vertex_stream streams[GR_D3D9_STREAMS] = {0};
    gr_vertex_attribute attributes[GR_D3D9_LOCATIONS];
    gr_d3d9_translate_streams(streams, &device->state);
    gr_draw_desc desc = {
        .first = first,
        .count = count,
        .streams = streams,
        .stream_count = GR_D3D9_STREAMS,
        .attributes = attributes,
        .attribute_count = gr_d3d9_translate_attributes(attributes, device->state.layout, wanted),
    };
    return gr_d3d9_core(device, gr_shade_vertices(device->context, &desc, out));
}

/* For a vertex shader the planes are in clip space. */
static float plane_distance(const gr_d3d9_state *state, const gr_shaded_vertex *vertex, uint32_t plane) {
    if (!state->vertex_shader) return vertex->slots[GR_SLOT_CLIP_DISTANCE + plane];
    float sum = 0;
    for (int c = 0; c < 4; c++) sum += state->clip_planes[plane][c] * vertex->slots[GR_SLOT_POSITION + c];
    return sum;
}

static DWORD clip_code(const gr_d3d9_state *state, const gr_shaded_vertex *vertex) {
    const float *p = &vertex->slots[GR_SLOT_POSITION];
    DWORD code = (p[0] < -p[3] ? D3DCS_LEFT : 0) | (p[0] > p[3] ? D3DCS_RIGHT : 0) | (p[1] > p[3] ? D3DCS_TOP : 0) |
                 (p[1] < -p[3] ? D3DCS_BOTTOM : 0) | (p[2] < 0 ? D3DCS_FRONT : 0) | (p[2] > p[3] ? D3DCS_BACK : 0);
    GR_EACH_BIT(plane, state->render[D3DRS_CLIPPLANEENABLE] & D3DCS_ALL / D3DCS_PLANE0) {
        if (plane_distance(state, vertex, plane) < 0) code |= (DWORD)D3DCS_PLANE0 << plane;
    }
    return code;
}

static void note_clipping(gr_d3d9_device *device, const gr_shaded_vertex *vertices, uint32_t count) {
    bool behind = false;
    for (uint32_t i = 0; i < count; i++) {
        DWORD code = clip_code(&device->state, &vertices[i]);
        device->clip_status.ClipUnion |= code;
        device->clip_status.ClipIntersection &= code;
        behind |= !(vertices[i].slots[GR_SLOT_POSITION + 3] > 0);
    }
    if (behind)
        gr_d3d9_refuse(&device->monitor, "a vertex is not in front of the camera; goldrast keeps no clip codes with "
                                         "a buffer, so its primitives will not be clipped there");
}

static HRESULT process_batch(gr_d3d9_device *device, const gr_d3d9_output_plan *plan, batch *work, uint32_t first,
                             uint32_t count, gr_d3d9_buffer *buffer, uint32_t offset) {
    gr_error error;
    gr_status status =
        gr_d3d9_pipeline_shade(device->pipeline, &device->state, &plan->shaded, first, count, work->shaded, &error);
    if (status != GR_OK) return gr_d3d9_result_of(&device->monitor, status, error.message);
    if (plan->copied.count) GR_D3D9_TRY(fetch(device, &plan->copied, first, count, work->copied));

    gr_fpmode saved = gr_fpmode_enter();
    if (device->state.render[D3DRS_CLIPPING] && !(buffer->usage & D3DUSAGE_DONOTCLIP))
        note_clipping(device, work->shaded, count);
    for (size_t i = 0; i < count; i++)
        gr_d3d9_write_output(plan, &work->shaded[i], &work->copied[i], buffer->memory + offset + i * plan->stride);
    gr_fpmode_leave(saved);
    gr_d3d9_buffer_touch(buffer, offset, offset + count * plan->stride);
    return D3D_OK;
}

static HRESULT find_layout(gr_d3d9_device *device, const gr_d3d9_buffer *buffer, const gr_d3d9_declaration *declaration,
                           const gr_d3d9_layout **layout) {
    GR_D3D9_TRY(gr_d3d9_check_device(device, buffer));
    GR_D3D9_TRY(gr_d3d9_check_device(device, declaration));
    if (!declaration && !buffer->fvf)
        return GR_D3D9_INVALID(device, "the buffer has no FVF, and no declaration is given");
    if (!declaration) declaration = gr_d3d9_declaration_of_fvf(device, buffer->fvf);
    if (!declaration) return GR_D3D9_NO_MEMORY(device);
    *layout = &declaration->layout;
    if (declaration->layout.stream_mask != 1) return GR_D3D9_INVALID(device, "the output must be in stream 0 alone");
    if (!device->state.vertex_shader && !declaration->layout.transformed)
        return GR_D3D9_INVALID(device, "fixed function needs D3DFVF_XYZRHW or D3DDECLUSAGE_POSITIONT in the output");
    return D3D_OK;
}

/* Of `flags`, those of a lock change nothing. */
static HRESULT WINAPI device_ProcessVertices(IDirect3DDevice9Ex *self, UINT first, UINT first_out, UINT count,
                                             IDirect3DVertexBuffer9 *destination,
                                             IDirect3DVertexDeclaration9 *declaration, DWORD flags) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, destination);
    gr_d3d9_buffer *buffer = (gr_d3d9_buffer *)destination;
    GR_D3D9_TRY(gr_d3d9_prepare_inputs(device));
    if (device->state.layout->transformed) return GR_D3D9_INVALID(device, "the vertices are transformed already");
    const gr_d3d9_layout *layout = NULL;
    GR_D3D9_TRY(find_layout(device, buffer, (const gr_d3d9_declaration *)declaration, &layout));
    gr_d3d9_output_plan plan;
    if (!gr_d3d9_plan_output(&plan, &device->state, layout, !(flags & D3DPV_DONOTCOPYDATA)))
        return GR_D3D9_INVALID(device, "the output has more than %d elements", GR_D3D9_OUTPUTS);
    if (((uint64_t)first_out + count) * plan.stride > buffer->size)
        return GR_D3D9_INVALID(device, "%u vertices from number %u do not fit: the buffer holds %u", count, first_out,
                               buffer->size / plan.stride);

    batch *work = malloc(sizeof *work);
    if (!work) return GR_D3D9_NO_MEMORY(device);
    HRESULT result = D3D_OK;
    for (uint32_t done = 0; done < count && SUCCEEDED(result); done += GR_BATCH)
        result = process_batch(device, &plan, work, first + done, gr_min_u32(count - done, GR_BATCH), buffer,
                               (first_out + done) * plan.stride);
    free(work);
    return result;
}

void gr_d3d9_add_process_methods(gr_d3d9_device_methods *methods) { methods->ProcessVertices = device_ProcessVertices; }
