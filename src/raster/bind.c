#include "raster/bind.h"

void *gr_bind_allocate(gr_cpu *cpu, size_t size) {
    void *memory = gr_arena_alloc(&cpu->pass.arena, size);
    cpu->exhausted |= !memory;
    return memory;
}

static void *duplicate(gr_cpu *cpu, const void *data, size_t size, size_t slack) {
    uint8_t *memory = gr_bind_allocate(cpu, size + slack);
    if (!memory) return NULL;
    if (size) memcpy(memory, data, size);
    memset(memory + size, 0, slack);
    return memory;
}

static gr_cpu_object *use(gr_cpu *cpu, uint64_t id) {
    gr_cpu_object *object = gr_cpu_object_at(&cpu->objects, id);
    object->used_in_pass = cpu->pass.number;
    return object;
}

const gr_cpu_shader *gr_bind_shader(gr_cpu *cpu, const gr_stage_desc *stage, gr_stage kind) {
    return stage->shader.id ? use(cpu, stage->shader.id)->shader : &cpu->no_shader[kind];
}

/* Those of the slots in `mask` that the caller has filled. */
static uint32_t given(uint32_t mask, uint32_t count) { return count < 32 ? mask & ((1u << count) - 1) : mask; }

static size_t slots_in(uint32_t mask) { return 32 - (size_t)__builtin_clz(mask); }

static bool is_written(const gr_written *written, gr_texture texture) {
    for (uint32_t i = 0; i < written->count; i++)
        if (written->ids[i] == texture.id) return true;
    return false;
}

static void add_written(gr_written *written, gr_texture texture) {
    if (texture.id) written->ids[written->count++] = texture.id;
}

gr_written gr_written_by(gr_cpu *cpu, const gr_framebuffer *framebuffer, const gr_stage_desc *stage, gr_stage kind) {
    gr_written written; /* zeroing all its ids would be a notable part of the cost of a draw */
    written.count = 0;
    for (uint32_t i = 0; framebuffer && i < GR_MAX_TARGETS; i++) add_written(&written, framebuffer->color[i].texture);
    if (framebuffer) add_written(&written, framebuffer->depth.texture);
    const gr_program *program = gr_bind_shader(cpu, stage, kind)->program;
    if (program && program->info.has_effects)
        GR_EACH_BIT(slot, given(program->info.image_mask, stage->image_count)) {
            add_written(&written, stage->images[slot].texture);
        }
    return written;
}

bool gr_stage_reads(gr_cpu *cpu, const gr_stage_desc *stage, gr_stage kind, const gr_written *written) {
    const gr_program *program = gr_bind_shader(cpu, stage, kind)->program;
    if (!program) return false;
    GR_EACH_BIT(slot, given(program->info.texture_mask, stage->texture_count)) {
        if (is_written(written, stage->textures[slot].texture)) return true;
    }
    GR_EACH_BIT(slot, given(program->info.image_mask, stage->image_count)) {
        if (is_written(written, stage->images[slot].texture)) return true;
    }
    return false;
}

const gr_cpu_object *gr_bind_texture(gr_cpu *cpu, gr_texture texture, const gr_written *written) {
    if (!texture.id) return NULL;
    gr_cpu_object *object = use(cpu, texture.id);
    if (!is_written(written, texture)) return object;
    gr_cpu_object *copy = gr_cpu_object_clone(object);
    cpu->exhausted |= !copy;
    if (!copy) return NULL;
    copy->used_in_pass = cpu->pass.number;
    gr_pass_retire(&cpu->pass, copy);
    return copy;
}

static const gr_store *store_to_read(gr_cpu *cpu, gr_texture texture, const gr_written *written) {
    const gr_cpu_object *object = gr_bind_texture(cpu, texture, written);
    return object ? object->store : NULL;
}

static const gr_view *make_view(gr_cpu *cpu, const gr_store *store, gr_texture_binding binding) {
    gr_view *view = gr_bind_allocate(cpu, sizeof *view);
    if (store && !binding.level_count) binding.level_count = store->level_count - binding.first_level;
    if (view) gr_view_init(view, store, &binding, cpu->isa);
    return view;
}

/* A texture is mostly sampled in one way, so the draws of a pass share its last view. */
static const gr_view *bind_view(gr_cpu *cpu, const gr_texture_binding *binding, const gr_written *written) {
    if (!binding->texture.id || is_written(written, binding->texture))
        return make_view(cpu, store_to_read(cpu, binding->texture, written), *binding);
    gr_cpu_object *object = use(cpu, binding->texture.id);
    gr_last_view *last = &object->last_view;
    if (last->pass != cpu->pass.number || !last->view || memcmp(last->binding, binding, sizeof *binding) != 0) {
        last->pass = cpu->pass.number;
        last->view = make_view(cpu, object->store, *binding);
        memcpy(last->binding, binding, sizeof *binding);
    }
    return last->view;
}

static const gr_view *const *bind_textures(gr_cpu *cpu, const gr_stage_desc *stage, uint32_t mask,
                                           const gr_written *written) {
    static const gr_texture_binding empty;
    const gr_view **views = gr_bind_allocate(cpu, slots_in(mask) * sizeof(gr_view *));
    GR_EACH_BIT(slot, views ? mask : 0) {
        views[slot] = bind_view(cpu, slot < stage->texture_count ? &stage->textures[slot] : &empty, written);
    }
    return views;
}

static const gr_storage_buffer *bind_buffers(gr_cpu *cpu, const gr_stage_desc *stage, uint32_t mask) {
    gr_storage_buffer *buffers = duplicate(cpu, NULL, 0, slots_in(mask) * sizeof *buffers);
    GR_EACH_BIT(slot, buffers ? given(mask, stage->buffer_count) : 0) {
        const gr_buffer_binding *binding = &stage->buffers[slot];
        if (!binding->buffer.id) continue;
        const gr_cpu_object *object = use(cpu, binding->buffer.id);
        buffers[slot] = (gr_storage_buffer){object->bytes + binding->offset,
                                            binding->size ? binding->size : object->size - binding->offset};
    }
    return buffers;
}

static const gr_storage_image *bind_images(gr_cpu *cpu, const gr_stage_desc *stage, const gr_shader_info *info,
                                           const gr_written *written) {
    gr_storage_image *images = duplicate(cpu, NULL, 0, slots_in(info->image_mask) * sizeof *images);
    const gr_written *copied = info->has_effects ? &(gr_written){.count = 0} : written;
    GR_EACH_BIT(slot, images ? given(info->image_mask, stage->image_count) : 0) {
        const gr_image_binding *binding = &stage->images[slot];
        images[slot] = (gr_storage_image){store_to_read(cpu, binding->texture, copied), binding->level};
    }
    return images;
}

gr_bound_program gr_bind_stage(gr_cpu *cpu, const gr_stage_desc *stage, gr_stage kind, const gr_written *written) {
    const gr_program *program = gr_bind_shader(cpu, stage, kind)->program;
    gr_bound_program bound = {.program = program};
    if (!program) return bound;
    void *uniforms = gr_bind_allocate(cpu, gr_program_bound_bytes(program, stage->uniforms, stage->uniform_count));
    if (uniforms) gr_program_bind(program, stage->uniforms, stage->uniform_count, uniforms);
    bound.uniforms = uniforms;
    if (program->info.texture_mask) bound.textures = bind_textures(cpu, stage, program->info.texture_mask, written);
    if (program->info.buffer_mask) bound.buffers = bind_buffers(cpu, stage, program->info.buffer_mask);
    if (program->info.image_mask) bound.images = bind_images(cpu, stage, &program->info, written);
    return bound;
}

typedef struct span {
    const uint8_t *bytes;
    uint32_t size;
} span;

static span bind_source(gr_cpu *cpu, const gr_source *source) {
    if (!source->buffer.id) {
        const uint8_t *copy = duplicate(cpu, source->data, source->size, GR_BUFFER_SLACK);
        return (span){copy, copy ? source->size : 0};
    }
    gr_cpu_object *object = gr_cpu_object_at(&cpu->objects, source->buffer.id);
    object->used_in_geometry = cpu->pass.geometry_round;
    return (span){object->bytes, object->size};
}

/* `streams` holds those that are bound already, so that the caller's memory is copied once. */
static gr_fetch bind_attribute(gr_cpu *cpu, const gr_draw_desc *desc, uint32_t location, span streams[]) {
    for (uint32_t i = 0; i < desc->attribute_count; i++) {
        const gr_vertex_attribute *attribute = &desc->attributes[i];
        if (attribute->location != location) continue;
        const gr_vertex_stream *stream = &desc->streams[attribute->stream];
        span *data = &streams[attribute->stream];
        if (!data->bytes) *data = bind_source(cpu, &stream->source);
        return gr_fetch_make(location, attribute, stream, data->bytes, data->size);
    }
    return gr_fetch_make(location, NULL, NULL, NULL, 0);
}

void gr_bind_vertices(gr_cpu *cpu, gr_plan *plan, const gr_draw_desc *desc, uint32_t locations) {
    span streams[GR_MAX_STREAMS];
    memset(streams, 0, desc->stream_count * sizeof *streams);
    plan->vertex_shader = gr_bind_shader(cpu, &desc->vertex, GR_STAGE_VERTEX);
    plan->first = desc->first;
    plan->first_instance = desc->first_instance;
    uint32_t wanted = plan->vertex_shader->program ? plan->vertex_shader->input_locations : locations | 1;
    gr_fetch *fetches = gr_bind_allocate(cpu, (size_t)__builtin_popcount(wanted) * sizeof *fetches);
    GR_EACH_BIT(location, fetches ? wanted : 0) {
        fetches[plan->fetch_count++] = bind_attribute(cpu, desc, location, streams);
    }
    plan->fetches = fetches;
    if (plan->fixed) plan->fixed_fetch = bind_attribute(cpu, desc, plan->fixed->location, streams);
}

static void bind_indices(gr_cpu *cpu, gr_plan *plan, const gr_draw_desc *desc) {
    span data = bind_source(cpu, &desc->indices);
    plan->base_vertex = (uint32_t)desc->base_vertex;
    plan->index_bytes = 1u << (desc->index_type - GR_INDEX_U8);
    uint64_t start = desc->indices.offset + (uint64_t)desc->first * plan->index_bytes;
    if (start >= data.size) return;
    plan->indices = data.bytes + start;
    plan->index_count = (data.size - (uint32_t)start) >> (desc->index_type - GR_INDEX_U8);
}

static void bind_interpolation(gr_cpu *cpu, gr_plan *plan) {
    const gr_cpu_shader *shader = plan->fragment_shader;
    plan->interpolation = shader->interpolation;
    if (plan->raster.flat_mask & shader->input_locations) {
        uint8_t *kinds = duplicate(cpu, shader->interpolation, shader->varying_count, 0);
        if (!kinds) return;
        for (uint32_t i = 0; i < shader->varying_count; i++)
            if (plan->raster.flat_mask >> shader->varying_slot[i] / 4 & 1) kinds[i] = GR_INTERPOLATE_FLAT;
        plan->interpolation = kinds;
    }
    for (uint32_t i = 0; i < shader->varying_count; i++) plan->interpolations |= 1u << plan->interpolation[i];
}

static void bind_blends(gr_cpu *cpu, gr_plan *plan, const gr_draw_desc *desc) {
    const gr_targets *targets = &cpu->pass.targets;
    GR_EACH_BIT(i, targets->mask & plan->fragment_shader->output_locations & ((1u << GR_MAX_TARGETS) - 1)) {
        gr_last_blend *last = &cpu->last_blends[i];
        gr_blend_key key = {cpu->pass.number, desc->blend[i], desc->framebuffer.srgb_mask >> i & 1, {0}};
        memcpy(key.constant, desc->blend_constant, sizeof key.constant);
        if (memcmp(&key, &last->key, sizeof key) != 0) {
            gr_blend_plan *blend = gr_bind_allocate(cpu, sizeof *blend);
            if (!blend) return;
            gr_blend_plan_init(blend, targets->at[i].format, key.srgb, &key.state, desc->blend_constant, cpu->isa);
            *last = (gr_last_blend){key, blend};
        }
        plan->blend[i] = last->plan;
        plan->written_targets |= (uint32_t)last->plan->writes << i;
    }
}

gr_plan *gr_bind_draw(gr_cpu *cpu, const gr_draw_desc *desc, const gr_written *written) {
    gr_plan *plan = duplicate(cpu, NULL, 0, sizeof *plan);
    gr_arena_prefetch(&cpu->pass.arena, sizeof *plan, 2 * sizeof *plan);
    if (!plan) return NULL;
    plan->topology = desc->topology;
    plan->primitives = gr_primitive_count(desc->topology, desc->count);
    plan->instance_count = desc->instance_count;
    plan->clip_mask = desc->clip_mask;
    if (desc->clip_mask && desc->clip_planes)
        plan->clip_planes =
            (const float(*)[4])duplicate(cpu, desc->clip_planes, slots_in(desc->clip_mask) * sizeof(float[4]), 0);
    if (desc->fixed_transform) plan->fixed = duplicate(cpu, desc->fixed_transform, sizeof *plan->fixed, 0);
    if (desc->query.id) plan->query = &use(cpu, desc->query.id)->samples;
    plan->fragment_shader = gr_bind_shader(cpu, &desc->fragment, GR_STAGE_FRAGMENT);
    plan->fragment = gr_bind_stage(cpu, &desc->fragment, GR_STAGE_FRAGMENT, written);
    plan->vertex = gr_bind_stage(cpu, &desc->vertex, GR_STAGE_VERTEX, written);
    gr_bind_vertices(cpu, plan, desc, plan->fragment_shader->input_locations);
    if (desc->index_type) bind_indices(cpu, plan, desc);
    gr_plan_state(plan, desc, &cpu->pass.targets);
    bind_interpolation(cpu, plan);
    bind_blends(cpu, plan, desc);
    if (cpu->variant && !cpu->exhausted) cpu->variant->bind_draw(cpu, plan, desc);
    return plan;
}
