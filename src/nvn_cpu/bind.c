/* Commands that bind objects: state objects, programs, buffers, handles, pools and targets. */
#include "nvn_cpu/command.h"
#include "nvn_cpu/entry.h"

#define AT(member) offsetof(gr_nvn_state, member)

static void bind_blend(NVNcommandBuffer *buffer, const NVNblendState *opaque) {
    const char *entry = "nvnCommandBufferBindBlendState";
    gr_nvn_blend state;
    if (GR_NVN_LOAD(entry, state, opaque))
        gr_nvn_record_state(entry, buffer, AT(blend) + (size_t)state.target * sizeof state, &state, sizeof state);
}

#define BIND_STATE(Name, opaque_type, state_type, member)                                                              \
    static void bind_##Name(NVNcommandBuffer *buffer, const opaque_type *opaque) {                                     \
        const char *entry = "nvnCommandBufferBind" #Name;                                                              \
        state_type state;                                                                                              \
        if (GR_NVN_LOAD(entry, state, opaque)) gr_nvn_record_state(entry, buffer, AT(member), &state, sizeof state);   \
    }

BIND_STATE(ChannelMaskState, NVNchannelMaskState, uint32_t, channels)
BIND_STATE(ColorState, NVNcolorState, gr_nvn_color, color)
BIND_STATE(MultisampleState, NVNmultisampleState, gr_nvn_multisample, multisample)
BIND_STATE(PolygonState, NVNpolygonState, gr_nvn_polygon, polygon)
BIND_STATE(DepthStencilState, NVNdepthStencilState, gr_nvn_depth_stencil, depth_stencil)

/* Attributes past the count are off. */
static void bind_attributes(NVNcommandBuffer *buffer, int count, const NVNvertexAttribState *states) {
    const char *entry = "nvnCommandBufferBindVertexAttribState";
    if (!gr_nvn_is_list(gr_nvn_buffer_device(buffer), entry, 0, count, GR_NVN_ATTRIBUTES, states)) return;
    gr_nvn_attribute attributes[GR_NVN_ATTRIBUTES] = {0};
    for (int i = 0; i < count; i++) GR_NVN_LOAD(entry, attributes[i], &states[i]);
    gr_nvn_record_state(entry, buffer, AT(attributes), attributes, sizeof attributes);
    gr_nvn_record_state(entry, buffer, AT(attribute_count), &count, sizeof count);
}

static void bind_streams(NVNcommandBuffer *buffer, int count, const NVNvertexStreamState *states) {
    _Static_assert(sizeof *states == sizeof(gr_nvn_stream), "the array is copied whole");
    GR_NVN_RECORD_ARRAY("nvnCommandBufferBindVertexStreamState", buffer, streams, 0, count, states);
}

static void bind_vertex_buffers(NVNcommandBuffer *buffer, int first, int count, const NVNbufferRange *ranges) {
    GR_NVN_RECORD_ARRAY("nvnCommandBufferBindVertexBuffers", buffer, vertex_buffers, first, count, ranges);
}

static void bind_vertex_buffer(NVNcommandBuffer *buffer, int index, NVNbufferAddress address, size_t size) {
    NVNbufferRange range = {address, size};
    GR_NVN_RECORD_ARRAY("nvnCommandBufferBindVertexBuffer", buffer, vertex_buffers, index, 1, &range);
}

static void bind_to_stage(const char *entry, NVNcommandBuffer *buffer, NVNshaderStage stage, gr_nvn_array array,
                          int first, int count, const void *items) {
    if (!gr_nvn_in_range(gr_nvn_buffer_device(buffer), entry, "stage", stage, 0, GR_NVN_STAGES - 1)) return;
    array.offset += stage * sizeof(gr_nvn_stage_state);
    gr_nvn_record_array(entry, buffer, array, first, count, items);
}

/* Defines the entry points for one `item` and for several. */
#define BIND_SLOTS(Name, member, type, item, ...)                                                                      \
    static void bind_##Name(NVNcommandBuffer *buffer, NVNshaderStage stage, int index, __VA_ARGS__) {                  \
        bind_to_stage("nvnCommandBufferBind" #Name, buffer, stage, GR_NVN_ARRAY(stages[0].member), index, 1, &(item)); \
    }                                                                                                                  \
    static void bind_##Name##s(NVNcommandBuffer *buffer, NVNshaderStage stage, int first, int count,                   \
                               const type *items) {                                                                    \
        bind_to_stage("nvnCommandBufferBind" #Name "s", buffer, stage, GR_NVN_ARRAY(stages[0].member), first, count,   \
                      items);                                                                                          \
    }

BIND_SLOTS(UniformBuffer, uniforms, NVNbufferRange, ((NVNbufferRange){at, size}), NVNbufferAddress at, size_t size)
BIND_SLOTS(StorageBuffer, storage, NVNbufferRange, ((NVNbufferRange){at, size}), NVNbufferAddress at, size_t size)
BIND_SLOTS(Texture, textures, NVNtextureHandle, handle, NVNtextureHandle handle)
BIND_SLOTS(Image, images, NVNimageHandle, handle, NVNimageHandle handle)
BIND_SLOTS(SeparateTexture, separate_textures, NVNseparateTextureHandle, handle, NVNseparateTextureHandle handle)
BIND_SLOTS(SeparateSampler, separate_samplers, NVNseparateSamplerHandle, handle, NVNseparateSamplerHandle handle)

/* NULL unbinds. */
static bool id_of(const char *entry, gr_nvn_kind kind, const void *opaque, gr_nvn_id *id) {
    const gr_nvn_object *object = opaque ? gr_nvn_get(entry, kind, opaque) : NULL;
    *id = object ? object->id : 0;
    return object || !opaque;
}

typedef struct program_binding {
    gr_nvn_id program;
    uint32_t stages;
} program_binding;

static gr_status run_bind_program(gr_nvn_queue *queue, const void *arguments) {
    const program_binding *binding = arguments;
    GR_EACH_BIT(stage, binding->stages) queue->state.stages[stage].program = binding->program;
    return GR_OK;
}

/* A program that is bad unbinds, so that later draws fail and do not use the one before. */
static void bind_program(NVNcommandBuffer *buffer, const NVNprogram *program, int stages) {
    const char *entry = "nvnCommandBufferBindProgram";
    program_binding binding = {.stages = (uint32_t)stages & ((1u << GR_NVN_STAGES) - 1)};
    id_of(entry, GR_NVN_PROGRAM, program, &binding.program);
    gr_nvn_record_copy(entry, buffer, run_bind_program, &binding, sizeof binding);
}

static void set_texture_pool(NVNcommandBuffer *buffer, const NVNtexturePool *pool) {
    const char *entry = "nvnCommandBufferSetTexturePool";
    gr_nvn_id id = 0;
    if (id_of(entry, GR_NVN_TEXTURE_POOL, pool, &id))
        gr_nvn_record_state(entry, buffer, AT(texture_pool), &id, sizeof id);
}

static void set_sampler_pool(NVNcommandBuffer *buffer, const NVNsamplerPool *pool) {
    const char *entry = "nvnCommandBufferSetSamplerPool";
    gr_nvn_id id = 0;
    if (id_of(entry, GR_NVN_SAMPLER_POOL, pool, &id))
        gr_nvn_record_state(entry, buffer, AT(sampler_pool), &id, sizeof id);
}

/* A texture that is bad is left out, so that nothing is drawn to the one before. */
static void set_targets(NVNcommandBuffer *buffer, int count, const NVNtexture *const *colors,
                        const NVNtextureView *const *views, const NVNtexture *depth, const NVNtextureView *depth_view) {
    const char *entry = "nvnCommandBufferSetRenderTargets";
    if (!gr_nvn_is_list(gr_nvn_buffer_device(buffer), entry, 0, count, GR_NVN_TARGETS, colors)) return;
    gr_nvn_targets targets = {0};
    for (int i = 0; i < count; i++)
        if (colors[i]) gr_nvn_texture_ref_set(entry, &targets.color[i], colors[i], views ? views[i] : NULL);
    if (depth) gr_nvn_texture_ref_set(entry, &targets.depth, depth, depth_view);
    gr_nvn_record_state(entry, buffer, AT(targets), &targets, sizeof targets);
}

#define BIND_ENTRY(Name) GR_NVN_ENTRY(CommandBufferBind##Name, bind_##Name)
#define SLOT_ENTRIES(Name) BIND_ENTRY(Name), BIND_ENTRY(Name##s)

const gr_nvn_entry gr_nvn_bind_entries[] = {
    GR_NVN_ENTRY(CommandBufferBindBlendState, bind_blend),
    BIND_ENTRY(ChannelMaskState),
    BIND_ENTRY(ColorState),
    BIND_ENTRY(MultisampleState),
    BIND_ENTRY(PolygonState),
    BIND_ENTRY(DepthStencilState),
    GR_NVN_ENTRY(CommandBufferBindVertexAttribState, bind_attributes),
    GR_NVN_ENTRY(CommandBufferBindVertexStreamState, bind_streams),
    GR_NVN_ENTRY(CommandBufferBindVertexBuffer, bind_vertex_buffer),
    GR_NVN_ENTRY(CommandBufferBindVertexBuffers, bind_vertex_buffers),
    SLOT_ENTRIES(UniformBuffer),
    SLOT_ENTRIES(StorageBuffer),
    SLOT_ENTRIES(Texture),
    SLOT_ENTRIES(Image),
    SLOT_ENTRIES(SeparateTexture),
    SLOT_ENTRIES(SeparateSampler),
    GR_NVN_ENTRY(CommandBufferBindProgram, bind_program),
    GR_NVN_ENTRY(CommandBufferSetTexturePool, set_texture_pool),
    GR_NVN_ENTRY(CommandBufferSetSamplerPool, set_sampler_pool),
    GR_NVN_ENTRY(CommandBufferSetRenderTargets, set_targets),
    {0},
};
