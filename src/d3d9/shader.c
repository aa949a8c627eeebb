/* Making and binding shaders, and their constants. */
#include "d3d9/shader.h"

#include "d3d9/bytecode.h"
#include "d3d9/slots.h"

#include <stdlib.h>

static HRESULT shader_GetFunction(void *self, void *data, UINT *size) {
    gr_d3d9_shader *shader = self;
    gr_d3d9_device *device = shader->object.device;
    GR_D3D9_ENTER(device);
    GR_D3D9_REQUIRE(device, size);
    UINT needed = shader->bytecode->token_count * (UINT)sizeof(DWORD);
    if (!data) {
        *size = needed;
        return D3D_OK;
    }
    if (*size < needed) return GR_D3D9_INVALID(device, "the size is %u; the function has %u bytes", *size, needed);
    memcpy(data, shader->bytecode->tokens, needed);
    return D3D_OK;
}

static void destroy(gr_d3d9_object *object) {
    gr_d3d9_shader *shader = (gr_d3d9_shader *)object;
    gr_d3d9_pipeline_forget(object->device->pipeline, &object->device->state, shader->bytecode);
    gr_d3d9_bytecode_destroy(shader->bytecode);
    free(shader);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `Interface` is a type */
#define SHADER_CLASS(name, Interface)                                                                                  \
    GR_D3D9_OBJECT_METHODS(name, Interface)                                                                            \
    static HRESULT WINAPI name##_GetFunction(Interface *self, void *data, UINT *size) {                                \
        return shader_GetFunction(self, data, size);                                                                   \
    }                                                                                                                  \
    static const Interface##Vtbl name##_methods = {GR_D3D9_OBJECT_SLOTS(name), .GetFunction = name##_GetFunction};     \
    static const gr_d3d9_class name##_class = {&name##_methods, {&IID_##Interface}, 0, destroy};
/* NOLINTEND(bugprone-macro-parentheses) */

SHADER_CLASS(vertex, IDirect3DVertexShader9)
SHADER_CLASS(pixel, IDirect3DPixelShader9)

/* A mixed device accepts what needs software vertex processing in either mode. */
HRESULT gr_d3d9_shader_create(gr_d3d9_device *device, gr_stage stage, const DWORD *code, size_t limit, void **out) {
    GR_D3D9_REQUIRE(device, out);
    *out = NULL;
    GR_D3D9_REQUIRE(device, code);
    bool software = !(device->creation.BehaviorFlags & D3DCREATE_HARDWARE_VERTEXPROCESSING);
    gr_d3d9_bytecode *bytecode;
    gr_error error;
    gr_status status = gr_d3d9_bytecode_create((const uint32_t *)code, limit, stage, software, &bytecode, &error);
    if (status == GR_OK) status = gr_d3d9_bytecode_check_size(bytecode, &error);
    gr_d3d9_shader *shader = status == GR_OK ? malloc(sizeof *shader) : NULL;
    if (!shader) {
        gr_d3d9_bytecode_destroy(bytecode);
        return status == GR_OK ? GR_D3D9_NO_MEMORY(device) : gr_d3d9_result_of(&device->monitor, status, error.message);
    }
    gr_d3d9_object_init(&shader->object, stage == GR_STAGE_VERTEX ? &vertex_class : &pixel_class, device);
    shader->bytecode = bytecode;
    *out = gr_d3d9_share(&shader->object);
    return D3D_OK;
}

static HRESULT check_constants(gr_d3d9_device *device, gr_d3d9_slots slots) {
    uint32_t count = gr_d3d9_constant_count(device, slots.array);
    if (slots.first <= count && slots.count <= count - slots.first) return D3D_OK;
    return GR_D3D9_INVALID(device, "%u registers from %u pass the %u that there are", slots.count, slots.first, count);
}

static HRESULT set_constants(gr_d3d9_device *device, gr_d3d9_slots slots, const void *values) {
    GR_D3D9_TRY(check_constants(device, slots));
    return slots.count ? gr_d3d9_set_checked(device, slots, values) : D3D_OK;
}

static HRESULT get_constants(gr_d3d9_device *device, gr_d3d9_slots slots, void *values) {
    GR_D3D9_TRY(check_constants(device, slots));
    return slots.count ? gr_d3d9_get_checked(device, slots, values) : D3D_OK;
}

static HRESULT WINAPI device_CreateVertexShader(IDirect3DDevice9Ex *self, const DWORD *code,
                                                IDirect3DVertexShader9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_shader_create(device, GR_STAGE_VERTEX, code, SIZE_MAX, (void **)out);
}

static HRESULT WINAPI device_CreatePixelShader(IDirect3DDevice9Ex *self, const DWORD *code,
                                               IDirect3DPixelShader9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_shader_create(device, GR_STAGE_FRAGMENT, code, SIZE_MAX, (void **)out);
}

static HRESULT WINAPI device_SetVertexShader(IDirect3DDevice9Ex *self, IDirect3DVertexShader9 *shader) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_binding(device, GR_D3D9_BIND_VERTEX_SHADER, shader);
}

static HRESULT WINAPI device_GetVertexShader(IDirect3DDevice9Ex *self, IDirect3DVertexShader9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = gr_d3d9_share(device->bound[GR_D3D9_BIND_VERTEX_SHADER]);
    return D3D_OK;
}

static HRESULT WINAPI device_SetPixelShader(IDirect3DDevice9Ex *self, IDirect3DPixelShader9 *shader) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_binding(device, GR_D3D9_BIND_PIXEL_SHADER, shader);
}

static HRESULT WINAPI device_GetPixelShader(IDirect3DDevice9Ex *self, IDirect3DPixelShader9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = gr_d3d9_share(device->bound[GR_D3D9_BIND_PIXEL_SHADER]);
    return D3D_OK;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define CONSTANT_METHODS(name, type, array)                                                                            \
    static HRESULT WINAPI device_Set##name(IDirect3DDevice9Ex *self, UINT first, const type *values, UINT count) {     \
        GR_D3D9_DEVICE_METHOD(self);                                                                                   \
        return set_constants(device, (gr_d3d9_slots){array, first, count}, values);                                    \
    }                                                                                                                  \
    static HRESULT WINAPI device_Get##name(IDirect3DDevice9Ex *self, UINT first, type *values, UINT count) {           \
        GR_D3D9_DEVICE_METHOD(self);                                                                                   \
        return get_constants(device, (gr_d3d9_slots){array, first, count}, values);                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

CONSTANT_METHODS(VertexShaderConstantF, float, GR_D3D9_ARRAY_VERTEX_FLOAT)
CONSTANT_METHODS(VertexShaderConstantI, int, GR_D3D9_ARRAY_VERTEX_INT)
CONSTANT_METHODS(VertexShaderConstantB, BOOL, GR_D3D9_ARRAY_VERTEX_BOOL)
CONSTANT_METHODS(PixelShaderConstantF, float, GR_D3D9_ARRAY_PIXEL_FLOAT)
CONSTANT_METHODS(PixelShaderConstantI, int, GR_D3D9_ARRAY_PIXEL_INT)
CONSTANT_METHODS(PixelShaderConstantB, BOOL, GR_D3D9_ARRAY_PIXEL_BOOL)

void gr_d3d9_add_shader_methods(gr_d3d9_device_methods *methods) {
    methods->CreateVertexShader = device_CreateVertexShader;
    methods->CreatePixelShader = device_CreatePixelShader;
    methods->SetVertexShader = device_SetVertexShader;
    methods->GetVertexShader = device_GetVertexShader;
    methods->SetVertexShaderConstantF = device_SetVertexShaderConstantF;
    methods->GetVertexShaderConstantF = device_GetVertexShaderConstantF;
    methods->SetVertexShaderConstantI = device_SetVertexShaderConstantI;
    methods->GetVertexShaderConstantI = device_GetVertexShaderConstantI;
    methods->SetVertexShaderConstantB = device_SetVertexShaderConstantB;
    methods->GetVertexShaderConstantB = device_GetVertexShaderConstantB;
    methods->SetPixelShader = device_SetPixelShader;
    methods->GetPixelShader = device_GetPixelShader;
    methods->SetPixelShaderConstantF = device_SetPixelShaderConstantF;
    methods->GetPixelShaderConstantF = device_GetPixelShaderConstantF;
    methods->SetPixelShaderConstantI = device_SetPixelShaderConstantI;
    methods->GetPixelShaderConstantI = device_GetPixelShaderConstantI;
    methods->SetPixelShaderConstantB = device_SetPixelShaderConstantB;
    methods->GetPixelShaderConstantB = device_GetPixelShaderConstantB;
}
