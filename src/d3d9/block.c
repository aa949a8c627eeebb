#include "d3d9/block.h"

#include "base/memory.h"
#include "d3d9/trace.h"

#include <stdlib.h>

typedef struct entry {
    gr_d3d9_slots slots;
    size_t offset; /* of its values */
} entry;

/* Entries are applied in order, so a slot that was recorded twice ends with its later value. */
struct gr_d3d9_state_block {
    gr_d3d9_object object;
    entry *entries;
    uint8_t *values;
    size_t entry_count, entry_capacity, size, capacity;
    bool predefined;
    bool incomplete; /* memory ran out while it was being listed */
};

static gr_d3d9_binding *binding_of(const gr_d3d9_state_block *block, const entry *item) {
    return item->slots.array == GR_D3D9_ARRAY_BINDING ? (void *)(block->values + item->offset) : NULL;
}

/* Adds an entry whose values are zero. */
static const entry *append(gr_d3d9_state_block *block, gr_d3d9_slots slots) {
    size_t end = block->size + gr_round_up(gr_d3d9_slots_size(slots), sizeof(void *));
    if (!gr_reserve((void *)&block->entries, &block->entry_capacity, block->entry_count + 1, sizeof(entry)) ||
        !gr_reserve((void *)&block->values, &block->capacity, end, 1))
        return NULL;
    block->entries[block->entry_count] = (entry){slots, block->size};
    block->size = end;
    return &block->entries[block->entry_count++];
}

HRESULT gr_d3d9_state_block_record(gr_d3d9_state_block *block, gr_d3d9_slots slots, const void *values) {
    const entry *item = append(block, slots);
    if (!item) return GR_D3D9_NO_MEMORY(block->object.device);
    memcpy(block->values + item->offset, values, gr_d3d9_slots_size(slots));
    const gr_d3d9_binding *binding = binding_of(block, item);
    if (binding) gr_d3d9_hold(binding->object);
    return D3D_OK;
}

static void capture(gr_d3d9_state_block *block, bool with_stream_offsets) {
    for (size_t i = 0; i < block->entry_count; i++) {
        const entry *item = &block->entries[i];
        gr_d3d9_binding *binding = binding_of(block, item);
        gr_d3d9_binding old = binding ? *binding : (gr_d3d9_binding){0};
        gr_d3d9_read(block->object.device, item->slots, block->values + item->offset);
        if (!binding) continue;
        if (!with_stream_offsets) binding->offset = old.offset;
        gr_d3d9_hold(binding->object);
        gr_d3d9_drop(old.object);
    }
}

static void trace(const gr_d3d9_state_block *block, gr_d3d9_listing listing) {
    gr_d3d9_device *device = block->object.device;
    if (!device->trace || !gr_d3d9_trace_block(&block->object, "")) return;
    for (size_t i = 0; i < block->entry_count; i++)
        gr_d3d9_trace_slots(device, block->entries[i].slots, block->values + block->entries[i].offset, listing);
}

static HRESULT check_not_recording(gr_d3d9_device *device) {
    return device->recording ? GR_D3D9_INVALID(device, "a state block is being recorded") : D3D_OK;
}

static HRESULT WINAPI block_Capture(IDirect3DStateBlock9 *self) {
    gr_d3d9_state_block *block = (gr_d3d9_state_block *)self;
    GR_D3D9_ENTER(block->object.device);
    GR_D3D9_TRY(check_not_recording(block->object.device));
    trace(block, GR_D3D9_LIST_CAPTURED);
    capture(block, !block->predefined); /* on Windows a predefined block keeps the offsets that it was made with */
    return D3D_OK;
}

static HRESULT WINAPI block_Apply(IDirect3DStateBlock9 *self) {
    gr_d3d9_state_block *block = (gr_d3d9_state_block *)self;
    gr_d3d9_device *device = block->object.device;
    GR_D3D9_ENTER(device);
    GR_D3D9_TRY(check_not_recording(device));
    bool traced = device->trace && gr_d3d9_trace_block(&block->object, "");
    for (size_t i = 0; i < block->entry_count; i++) {
        const entry *item = &block->entries[i];
        const gr_d3d9_binding *binding = binding_of(block, item);
        /* A block never takes the vertex declaration away. */
        if (binding && !binding->object && item->slots.first == GR_D3D9_BIND_DECLARATION) continue;
        if (traced) gr_d3d9_trace_slots(device, item->slots, block->values + item->offset, GR_D3D9_LIST_APPLIED);
        GR_D3D9_TRY(gr_d3d9_write(device, item->slots, block->values + item->offset));
    }
    return D3D_OK;
}

static void destroy(gr_d3d9_object *object) {
    gr_d3d9_state_block *block = (gr_d3d9_state_block *)object;
    for (size_t i = 0; i < block->entry_count; i++) {
        const gr_d3d9_binding *binding = binding_of(block, &block->entries[i]);
        if (binding) gr_d3d9_drop(binding->object);
    }
    free(block->entries);
    free(block->values);
    free(block);
}

GR_D3D9_OBJECT_METHODS(block, IDirect3DStateBlock9)

static const IDirect3DStateBlock9Vtbl block_methods = {GR_D3D9_OBJECT_SLOTS(block), .Capture = block_Capture,
                                                       .Apply = block_Apply};
static const gr_d3d9_class block_class = {&block_methods, {&IID_IDirect3DStateBlock9}, 0, destroy};

static gr_d3d9_state_block *create(gr_d3d9_device *device) {
    gr_d3d9_state_block *block = calloc(1, sizeof *block);
    if (block) gr_d3d9_object_init(&block->object, &block_class, device);
    return block;
}

static void list(gr_d3d9_state_block *block, gr_d3d9_array array, uint32_t first, uint32_t count) {
    if (!append(block, (gr_d3d9_slots){array, first, count})) block->incomplete = true;
}

static void list_each(gr_d3d9_state_block *block, gr_d3d9_array array, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) list(block, array, first + i, 1);
}

static void list_constants(gr_d3d9_state_block *block, gr_d3d9_array first, gr_d3d9_array last) {
    for (gr_d3d9_array array = first; array <= last; array++)
        list(block, array, 0, gr_d3d9_constant_count(block->object.device, array));
}

static void list_pixel_state(gr_d3d9_state_block *block) {
    list(block, GR_D3D9_ARRAY_STAGE, 0, GR_D3D9_STAGES * GR_D3D9_STAGE_STATES);
    for (uint32_t i = 0; i < GR_D3D9_SAMPLERS; i++)
        list(block, GR_D3D9_ARRAY_SAMPLER, i * GR_D3D9_SAMPLER_STATES, D3DSAMP_DMAPOFFSET);
    list(block, GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_PIXEL_SHADER, 1);
    list_constants(block, GR_D3D9_ARRAY_PIXEL_FLOAT, GR_D3D9_ARRAY_PIXEL_BOOL);
}

static void list_vertex_state(gr_d3d9_state_block *block) {
    const gr_d3d9_device *device = block->object.device;
    for (uint32_t i = 0; i < GR_D3D9_STAGES; i++) {
        list(block, GR_D3D9_ARRAY_STAGE, i * GR_D3D9_STAGE_STATES + D3DTSS_TEXCOORDINDEX, 1);
        list(block, GR_D3D9_ARRAY_STAGE, i * GR_D3D9_STAGE_STATES + D3DTSS_TEXTURETRANSFORMFLAGS, 1);
    }
    for (uint32_t i = 0; i < GR_D3D9_SAMPLERS; i++)
        list(block, GR_D3D9_ARRAY_SAMPLER, i * GR_D3D9_SAMPLER_STATES + D3DSAMP_DMAPOFFSET, 1);
    for (size_t i = 0; i < device->light_count; i++) {
        list(block, GR_D3D9_ARRAY_LIGHT, device->lights[i].index, 1);
        list(block, GR_D3D9_ARRAY_LIGHT_ENABLE, device->lights[i].index, 1);
    }
    list(block, GR_D3D9_ARRAY_PATCH_SEGMENTS, 0, 1);
    list_each(block, GR_D3D9_ARRAY_FREQUENCY, 0, GR_D3D9_STREAMS);
    list(block, GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_DECLARATION, 1);
    list(block, GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_VERTEX_SHADER, 1);
    list_constants(block, GR_D3D9_ARRAY_VERTEX_FLOAT, GR_D3D9_ARRAY_VERTEX_BOOL);
}

/* What only D3DSBT_ALL has. */
static void list_other_state(gr_d3d9_state_block *block) {
    list(block, GR_D3D9_ARRAY_WORLD, 0, GR_D3D9_WORLDS);
    list(block, GR_D3D9_ARRAY_VIEW, 0, 1);
    list(block, GR_D3D9_ARRAY_PROJECTION, 0, 1);
    list(block, GR_D3D9_ARRAY_TEXTURE_MATRIX, 0, GR_D3D9_STAGES);
    list(block, GR_D3D9_ARRAY_VIEWPORT, 0, 1);
    list(block, GR_D3D9_ARRAY_SCISSOR, 0, 1);
    list(block, GR_D3D9_ARRAY_MATERIAL, 0, 1);
    list(block, GR_D3D9_ARRAY_CLIP_PLANE, 0, GR_D3D9_CLIP_PLANES);
    list(block, GR_D3D9_ARRAY_PALETTE, 0, 1);
    list_each(block, GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_TEXTURE, GR_D3D9_SAMPLERS);
    list_each(block, GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_STREAM, GR_D3D9_STREAMS);
    list(block, GR_D3D9_ARRAY_BINDING, GR_D3D9_BIND_INDICES, 1);
}

static HRESULT WINAPI device_CreateStateBlock(IDirect3DDevice9Ex *self, D3DSTATEBLOCKTYPE type,
                                              IDirect3DStateBlock9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    if (type != D3DSBT_ALL && type != D3DSBT_PIXELSTATE && type != D3DSBT_VERTEXSTATE)
        return GR_D3D9_INVALID(device, "%u is not a state block type", type);
    GR_D3D9_TRY(check_not_recording(device));
    gr_d3d9_state_block *block = create(device);
    if (!block) return GR_D3D9_NO_MEMORY(device);
    block->predefined = true;
    for (uint32_t i = 0; i < GR_D3D9_RENDER_STATES; i++)
        if (gr_d3d9_render_state_is_in(i, type)) list(block, GR_D3D9_ARRAY_RENDER, i, 1);
    if (type != D3DSBT_VERTEXSTATE) list_pixel_state(block);
    if (type != D3DSBT_PIXELSTATE) list_vertex_state(block);
    if (type == D3DSBT_ALL) list_other_state(block);
    if (block->incomplete) {
        destroy(&block->object);
        return GR_D3D9_NO_MEMORY(device);
    }
    capture(block, true);
    static const char *const kinds[] = {
        [D3DSBT_ALL] = " ALL", [D3DSBT_PIXELSTATE] = " PIXELSTATE", [D3DSBT_VERTEXSTATE] = " VERTEXSTATE"};
    if (device->trace) (void)gr_d3d9_trace_block(&block->object, kinds[type]);
    *out = gr_d3d9_share(&block->object);
    return D3D_OK;
}

static HRESULT WINAPI device_BeginStateBlock(IDirect3DDevice9Ex *self) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_TRY(check_not_recording(device));
    device->recording = create(device);
    return device->recording ? D3D_OK : GR_D3D9_NO_MEMORY(device);
}

static HRESULT WINAPI device_EndStateBlock(IDirect3DDevice9Ex *self, IDirect3DStateBlock9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    if (!device->recording) return GR_D3D9_INVALID(device, "no state block is being recorded");
    trace(device->recording, GR_D3D9_LIST_RECORDED);
    *out = gr_d3d9_share(&device->recording->object);
    device->recording = NULL;
    return D3D_OK;
}

void gr_d3d9_state_block_abandon(gr_d3d9_device *device) {
    if (device->recording) destroy(&device->recording->object);
    device->recording = NULL;
}

void gr_d3d9_add_block_methods(gr_d3d9_device_methods *methods) {
    methods->CreateStateBlock = device_CreateStateBlock;
    methods->BeginStateBlock = device_BeginStateBlock;
    methods->EndStateBlock = device_EndStateBlock;
}
