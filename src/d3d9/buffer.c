#include "d3d9/buffer.h"

#include "base/memory.h"

#include <stdlib.h>

/* Starts a method: names the object `buffer` and takes its device's lock. */
#define ENTER(self)                                                                                                    \
    gr_d3d9_buffer *buffer = (gr_d3d9_buffer *)(self);                                                                 \
    GR_D3D9_ENTER(buffer->object.device)

HRESULT gr_d3d9_buffer_upload(gr_d3d9_buffer *buffer) {
    gr_d3d9_device *device = buffer->object.device;
    UINT start = buffer->dirty_start, size = buffer->dirty_end - start;
    GR_D3D9_TRY(
        gr_d3d9_core(device, gr_buffer_write(device->context, buffer->buffer, start, size, buffer->memory + start)));
    if (!buffer->locks) buffer->dirty_end = 0; /* a program may draw from a locked buffer and go on writing */
    return D3D_OK;
}

/* D3DLOCK_DISCARD and D3DLOCK_NOOVERWRITE change nothing: earlier draws never see later writes. */
static HRESULT buffer_Lock(void *self, UINT offset, UINT size, void **data, DWORD flags) {
    ENTER(self);
    GR_D3D9_REQUIRE(buffer->object.device, data);
    *data = NULL;
    if (offset > buffer->size)
        return GR_D3D9_INVALID(buffer->object.device, "the offset is %u; the buffer has %u bytes", offset,
                               buffer->size);
    UINT end = size == 0 || size > buffer->size - offset ? buffer->size : offset + size;
    bool read_only = flags & D3DLOCK_READONLY && buffer->pool == D3DPOOL_MANAGED;
    if (!read_only && offset < end) gr_d3d9_buffer_touch(buffer, offset, end);
    buffer->locks++;
    *data = buffer->memory + offset;
    return D3D_OK;
}

static HRESULT buffer_Unlock(void *self) {
    ENTER(self);
    if (buffer->locks) buffer->locks--; /* Windows forgives one too many */
    return D3D_OK;
}

static HRESULT WINAPI vertex_Lock(IDirect3DVertexBuffer9 *self, UINT offset, UINT size, void **data, DWORD flags) {
    return buffer_Lock(self, offset, size, data, flags);
}

static HRESULT WINAPI index_Lock(IDirect3DIndexBuffer9 *self, UINT offset, UINT size, void **data, DWORD flags) {
    return buffer_Lock(self, offset, size, data, flags);
}

static HRESULT WINAPI vertex_Unlock(IDirect3DVertexBuffer9 *self) { return buffer_Unlock(self); }
static HRESULT WINAPI index_Unlock(IDirect3DIndexBuffer9 *self) { return buffer_Unlock(self); }

static HRESULT WINAPI vertex_GetDesc(IDirect3DVertexBuffer9 *self, D3DVERTEXBUFFER_DESC *desc) {
    ENTER(self);
    GR_D3D9_REQUIRE(buffer->object.device, desc);
    *desc = (D3DVERTEXBUFFER_DESC){buffer->format, D3DRTYPE_VERTEXBUFFER, buffer->usage,
                                   buffer->pool,   buffer->size,          buffer->fvf};
    return D3D_OK;
}

static HRESULT WINAPI index_GetDesc(IDirect3DIndexBuffer9 *self, D3DINDEXBUFFER_DESC *desc) {
    ENTER(self);
    GR_D3D9_REQUIRE(buffer->object.device, desc);
    *desc = (D3DINDEXBUFFER_DESC){buffer->format, D3DRTYPE_INDEXBUFFER, buffer->usage, buffer->pool, buffer->size};
    return D3D_OK;
}

static void destroy(gr_d3d9_object *object) {
    gr_d3d9_buffer *buffer = (gr_d3d9_buffer *)object;
    if (buffer->buffer.id) gr_buffer_destroy(object->device->context, buffer->buffer);
    if (!buffer->borrowed) gr_aligned_free(buffer->memory);
    free(buffer);
}

GR_D3D9_RESOURCE_METHODS(vertex, IDirect3DVertexBuffer9)
GR_D3D9_RESOURCE_METHODS(index, IDirect3DIndexBuffer9)

static const IDirect3DVertexBuffer9Vtbl vertex_methods = {GR_D3D9_RESOURCE_SLOTS(vertex), .Lock = vertex_Lock,
                                                          .Unlock = vertex_Unlock, .GetDesc = vertex_GetDesc};
static const IDirect3DIndexBuffer9Vtbl index_methods = {GR_D3D9_RESOURCE_SLOTS(index), .Lock = index_Lock,
                                                        .Unlock = index_Unlock, .GetDesc = index_GetDesc};
static const gr_d3d9_class vertex_class = {
    &vertex_methods, {&IID_IDirect3DResource9, &IID_IDirect3DVertexBuffer9}, D3DRTYPE_VERTEXBUFFER, destroy};
static const gr_d3d9_class index_class = {
    &index_methods, {&IID_IDirect3DResource9, &IID_IDirect3DIndexBuffer9}, D3DRTYPE_INDEXBUFFER, destroy};

static HRESULT check(gr_d3d9_device *device, const gr_d3d9_class *kind, const gr_d3d9_buffer *desc) {
    GR_D3D9_TRY(gr_d3d9_check_pool(device, desc->pool, desc->usage));
    if (desc->size == 0) return GR_D3D9_INVALID(device, "the size is 0");
    if (desc->pool == D3DPOOL_SCRATCH) return GR_D3D9_INVALID(device, "a buffer cannot be in D3DPOOL_SCRATCH");
    if (desc->usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL | D3DUSAGE_AUTOGENMIPMAP))
        return GR_D3D9_INVALID(device, "usage %#x is only for textures", (UINT)desc->usage);
    if (kind == &index_class && desc->format != D3DFMT_INDEX16 && desc->format != D3DFMT_INDEX32)
        return GR_D3D9_INVALID(device, "the format is %#x; use D3DFMT_INDEX16 or D3DFMT_INDEX32", desc->format);
    return D3D_OK;
}

static HRESULT create(gr_d3d9_device *device, const gr_d3d9_class *kind, const gr_d3d9_buffer *desc, void *out,
                      const HANDLE *shared) {
    GR_D3D9_REQUIRE(device, out);
    memset(out, 0, sizeof(void *));
    GR_D3D9_TRY(gr_d3d9_check_handle(device, shared, desc->pool));
    if (shared) return GR_D3D9_REFUSE(device, D3DERR_NOTAVAILABLE, "a buffer cannot use the program's memory");
    GR_D3D9_TRY(check(device, kind, desc));
    gr_d3d9_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer) return GR_D3D9_NO_MEMORY(device);
    *buffer = *desc;
    gr_d3d9_object_init(&buffer->object, kind, device);
    buffer->object.managed = desc->pool == D3DPOOL_MANAGED;
    buffer->object.blocks_reset = desc->pool == D3DPOOL_DEFAULT;
    buffer->memory = gr_aligned_calloc(desc->size);
    gr_buffer_desc core = {.size = desc->size, .label = kind == &index_class ? "indices" : "vertices"};
    HRESULT result = buffer->memory ? gr_d3d9_core(device, gr_buffer_create(device->context, &core, &buffer->buffer))
                                    : GR_D3D9_NO_MEMORY(device);
    if (FAILED(result)) {
        destroy(&buffer->object);
        return result;
    }
    gr_d3d9_buffer_touch(buffer, 0, desc->size); /* as on Windows, its first use sees writes outside a lock's range */
    void *created = gr_d3d9_share(&buffer->object);
    memcpy(out, (const void *)&created, sizeof created);
    return D3D_OK;
}

static HRESULT WINAPI device_CreateVertexBuffer(IDirect3DDevice9Ex *self, UINT size, DWORD usage, DWORD fvf,
                                                D3DPOOL pool, IDirect3DVertexBuffer9 **out, HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_buffer desc = {.size = size, .usage = usage, .fvf = fvf, .format = D3DFMT_VERTEXDATA, .pool = pool};
    return create(device, &vertex_class, &desc, (void *)out, shared);
}

static HRESULT WINAPI device_CreateIndexBuffer(IDirect3DDevice9Ex *self, UINT size, DWORD usage, D3DFORMAT format,
                                               D3DPOOL pool, IDirect3DIndexBuffer9 **out, HANDLE *shared) {
    GR_D3D9_DEVICE_METHOD(self);
    gr_d3d9_buffer desc = {.size = size, .usage = usage, .format = format, .pool = pool};
    return create(device, &index_class, &desc, (void *)out, shared);
}

void gr_d3d9_add_buffer_methods(gr_d3d9_device_methods *methods) {
    methods->CreateVertexBuffer = device_CreateVertexBuffer;
    methods->CreateIndexBuffer = device_CreateIndexBuffer;
}
