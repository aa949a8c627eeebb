/* The hooks through which the CPU sink binds what drawing on ranges needs. */
#include "range/variant.h"

static void aim(gr_cpu *cpu, const gr_framebuffer *framebuffer, gr_targets *targets) {
    gr_range_tiles *tiles = &((gr_range_variant *)cpu->variant)->tiles;
    tiles->targets = (gr_range_targets){.low = *targets, .high = *targets};
    GR_EACH_BIT(i, targets->mask) {
        const gr_attachment *a = i == GR_DEPTH_TARGET ? &framebuffer->depth : &framebuffer->color[i];
        gr_range_store *store = gr_range_store_of(gr_cpu_object_at(&cpu->objects, a->texture.id));
        cpu->exhausted |= gr_range_targets_attach(&tiles->targets, i, store, a->level, a->layer, NULL) != GR_OK;
    }
    targets->extra = tiles;
}

static void bind_clear(gr_cpu *cpu, gr_clear_plan *plan, const gr_clear_desc *desc) {
    gr_range_clear *clear = gr_bind_allocate(cpu, sizeof *clear);
    if (clear) gr_range_clear_init(clear, desc, &cpu->pass.targets);
    plan->extra = clear;
}

static const gr_range_view *const *bind_textures(gr_cpu *cpu, const gr_stage_desc *stage, uint32_t mask,
                                                 const gr_written *written) {
    const gr_range_view **views = gr_bind_allocate(cpu, (32 - (size_t)__builtin_clz(mask)) * sizeof(gr_range_view *));
    GR_EACH_BIT(slot, mask) {
        gr_range_view *view = gr_bind_allocate(cpu, gr_range_view_bytes());
        if (!views || !view) return NULL;
        gr_texture_binding binding = slot < stage->texture_count ? stage->textures[slot] : (gr_texture_binding){0};
        const gr_cpu_object *texture = gr_bind_texture(cpu, binding.texture, written);
        if (texture && !binding.level_count) binding.level_count = texture->store->level_count - binding.first_level;
        gr_range_view_init(view, texture ? gr_range_store_of(texture) : NULL, &binding, cpu->isa);
        views[slot] = view;
    }
    return views;
}

static gr_range_bound bind_stage(gr_cpu *cpu, const gr_stage_desc *stage, const gr_bound_program *plain,
                                 const gr_written *written) {
    if (!stage->shader.id) return (gr_range_bound){0};
    const gr_range_program *program = gr_range_program_of(gr_cpu_object_at(&cpu->objects, stage->shader.id));
    gr_range_bound bound = {.program = program, .buffers = plain->buffers, .images = plain->images};
    void *uniforms =
        gr_bind_allocate(cpu, gr_range_program_bound_bytes(program, stage->uniforms, stage->uniform_count));
    if (uniforms) gr_range_program_bind(program, stage->uniforms, stage->uniform_count, uniforms);
    bound.uniforms = uniforms;
    if (program->info.texture_mask) bound.textures = bind_textures(cpu, stage, program->info.texture_mask, written);
    return bound;
}

/* A GPU may clip at the viewport's sides. Integer pixel centres move either the geometry or the viewport. */
static void bind_viewport(gr_range_draw *draw, const gr_viewport *v, bool integer_centers) {
    const double from[2] = {(double)v->x, (double)v->y}, size[2] = {(double)v->width, (double)v->height};
    for (int i = 0; i < 2; i++) {
        draw->view_low[i] = gr_least(from[i], from[i] + size[i]) * GR_PIXEL + (integer_centers ? GR_HALF_PIXEL : 0);
        draw->view_high[i] = gr_most(from[i], from[i] + size[i]) * GR_PIXEL;
        draw->extent = gr_most(draw->extent, gr_most(gr_size(draw->view_low[i]), gr_size(draw->view_high[i])));
    }
}

static void need_workspace(gr_pass *pass, size_t bytes) {
    if (bytes > pass->workspace_bytes) pass->workspace_bytes = bytes;
}

static void bind_draw(gr_cpu *cpu, gr_plan *plan, const gr_draw_desc *desc) {
    gr_range_draw *draw = gr_bind_allocate(cpu, sizeof *draw);
    if (!draw) return;
    gr_written written = gr_written_by(cpu, &desc->framebuffer, &desc->fragment, GR_STAGE_FRAGMENT);
    *draw = (gr_range_draw){
        .vertex = bind_stage(cpu, &desc->vertex, &plan->vertex, &written),
        .fragment = bind_stage(cpu, &desc->fragment, &plan->fragment, &written),
        .workspace_at = gr_round_up(plan->vertex_shader->workspace_bytes, GR_ALIGN) / sizeof(uint32_t),
        .vertex_at = plan->vertex_bytes,
        .varying_count = plan->fragment_shader->varying_count,
        .plane_count = 2 + (uint32_t)__builtin_popcount(plan->clip_mask),
        .line_width = desc->raster.line_width,
    };
    size_t values = draw->varying_count + draw->plane_count;
    plan->vertex_bytes += (uint32_t)gr_round_up(sizeof(gr_range_vertex) + values * sizeof(gr_word_range), 16);
    plan->extra = draw;
    bind_viewport(draw, &desc->viewport, desc->raster.integer_centers);
    gr_range_merger_init(&draw->merger, plan, draw->fragment.program);
    if (draw->vertex.program)
        need_workspace(&cpu->pass, draw->workspace_at * sizeof(uint32_t) + draw->vertex.program->workspace_bytes);
    if (draw->fragment.program) need_workspace(&cpu->pass, draw->fragment.program->workspace_bytes);
}

/* Every build gives the same bits, and there is no plain one, so GR_ISA_SCALAR takes the narrowest. */
static const gr_range_kernel *kernel_for(gr_isa isa) {
    static const gr_range_kernel *const kernels[GR_ISA_COUNT] = {GR_ISA_ROWS(gr_range_kernel)};
    const gr_range_kernel *kernel = kernels[isa];
    for (size_t i = 0; !kernel; i++) kernel = kernels[i];
    return kernel;
}

void gr_range_variant_install(gr_range_variant *variant, gr_cpu *cpu) {
    const gr_range_kernel *kernel = kernel_for(cpu->isa);
    *variant = (gr_range_variant){{aim, bind_clear, bind_draw}, *cpu->pass.kernels, {.plain = cpu->pass.kernels}};
    variant->kernels.cull = gr_range_keep_all;
    variant->kernels.culls_any = true;
    variant->kernels.draw_tile = kernel->draw_tile;
    variant->tiles.scratch_at = gr_round_up(variant->kernels.scratch_bytes, GR_ALIGN);
    variant->kernels.scratch_bytes = variant->tiles.scratch_at + kernel->scratch_bytes;
    cpu->variant = &variant->hooks;
    cpu->pass.kernels = &variant->kernels;
}
