/* The CPU sink's commands, and when each must wait for the work that was put off. */
#include "raster/cpu_sink.h"
#include "base/error.h"
#include "raster/bind.h"
#include "raster/transfer.h"

#include <stdlib.h>

/* Gives, once, the failure of work that was put off. */
static gr_status report(gr_cpu *cpu, gr_error *error) {
    gr_status status = cpu->pass.failure;
    cpu->pass.failure = GR_OK;
    if (status == GR_OK) return GR_OK;
    if (status == GR_ERR_MEMORY)
        return gr_fail(error, status, "memory ran out; the draws that were waiting are incomplete");
    return gr_fail(error, status, "a shader %s; the draws that were waiting are incomplete",
                   gr_program_failure(status));
}

static gr_status finish(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    (void)command;
    gr_pass_flush(&cpu->pass);
    return report(cpu, error);
}

gr_status gr_cpu_check_memory(gr_cpu *cpu, gr_error *error) {
    bool exhausted = cpu->exhausted;
    cpu->exhausted = false;
    return exhausted ? gr_fail(error, GR_ERR_MEMORY, "out of memory for a command") : GR_OK;
}

static gr_status create(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    return gr_cpu_object_create(&cpu->objects, command, cpu->isa, error);
}

static gr_status destroy(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    (void)error;
    gr_cpu_object **slot = &cpu->objects.by_slot[gr_handle_slot(command->object)];
    gr_pass_retire(&cpu->pass, *slot);
    *slot = NULL;
    if (gr_pass_is_full(&cpu->pass)) gr_pass_flush(&cpu->pass);
    return GR_OK;
}

/* Puts a copy in an object's slot, so that the draws that wait keep the old contents. */
static gr_status replace(gr_cpu *cpu, uint64_t id, gr_error *error) {
    gr_cpu_object **slot = &cpu->objects.by_slot[gr_handle_slot(id)], *copy = gr_cpu_object_clone(*slot);
    if (!copy) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a copy of an object that is in use");
    gr_pass_retire(&cpu->pass, *slot);
    *slot = copy;
    return GR_OK;
}

/* Draws that wait keep the old bytes: vertices by being shaded now, storage by a copy. */
static gr_status write_buffer(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_cpu_object *old = gr_cpu_object_at(&cpu->objects, command->object);
    if (old->used_in_geometry == cpu->pass.geometry_round) gr_pass_flush_geometry(&cpu->pass);
    if (old->used_in_pass == cpu->pass.number) GR_TRY(replace(cpu, command->object, error));
    uint8_t *bytes = gr_cpu_object_at(&cpu->objects, command->object)->bytes;
    memcpy(bytes + command->range.offset, command->input, command->range.size);
    return GR_OK;
}

/* Commands with effects never wait, so a buffer is always up to date. */
static gr_status read_buffer(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_cpu_object *object = gr_cpu_object_at(&cpu->objects, command->object);
    memcpy(command->output, object->bytes + command->range.offset, command->range.size);
    return report(cpu, error);
}

/* Draws that read the texture go first, unless that would break their sorted run. */
gr_status gr_cpu_make_writable(gr_cpu *cpu, gr_texture texture, gr_error *error) {
    gr_cpu_settle(cpu, texture);
    if (gr_cpu_object_at(&cpu->objects, texture.id)->used_in_pass != cpu->pass.number) return GR_OK;
    if (gr_pass_run_is_open(&cpu->pass)) return replace(cpu, texture.id, error);
    gr_pass_flush(&cpu->pass);
    return GR_OK;
}

static gr_store_region region_of(const gr_cpu *cpu, const gr_region *region) {
    return (gr_store_region){gr_cpu_object_at(&cpu->objects, region->texture.id)->store, region->level, region->box};
}

static gr_status write_texture(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    GR_TRY(gr_cpu_make_writable(cpu, command->texels.region.texture, error));
    gr_store_region region = region_of(cpu, &command->texels.region);
    gr_transfer_write(cpu->pass.pool, &region, command->input, command->texels.pitch);
    return GR_OK;
}

static gr_status read_texture(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    gr_cpu_settle(cpu, command->texels.region.texture);
    gr_store_region region = region_of(cpu, &command->texels.region);
    gr_transfer_read(cpu->pass.pool, &region, command->output, command->texels.pitch);
    return report(cpu, error);
}

static gr_status blit(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    gr_cpu_settle(cpu, command->blit->source.texture);
    GR_TRY(gr_cpu_make_writable(cpu, command->blit->destination.texture, error));
    gr_store_region source = region_of(cpu, &command->blit->source);
    gr_store_region destination = region_of(cpu, &command->blit->destination);
    return gr_transfer_blit(cpu->pass.pool, &source, &destination, command->blit->filter, command->blit->srgb, error);
}

static const gr_level *level_of(const gr_cpu *cpu, gr_texture texture, uint32_t level) {
    return &gr_cpu_object_at(&cpu->objects, texture.id)->store->levels[level];
}

static gr_status apply_palette(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_palette_desc *desc = command->palette;
    gr_cpu_settle(cpu, desc->indices);
    GR_TRY(gr_cpu_make_writable(cpu, desc->picture, error));
    gr_expand_indices(&cpu->pass, level_of(cpu, desc->indices, 0), desc->colors, level_of(cpu, desc->picture, 0));
    return GR_OK;
}

static gr_status read_query(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_cpu_object *query = gr_cpu_object_at(&cpu->objects, command->object);
    if (query->used_in_pass == cpu->pass.number) gr_pass_flush(&cpu->pass);
    *(uint64_t *)command->output = query->samples;
    return report(cpu, error);
}

static gr_status clear(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    if (gr_pass_is_full(&cpu->pass)) gr_pass_flush(&cpu->pass);
    gr_targets targets = gr_cpu_aim_clear(cpu, &command->clear->framebuffer);
    gr_clear_plan *plan = gr_arena_alloc(&cpu->pass.arena, sizeof *plan);
    if (plan) gr_clear_plan_init(plan, command->clear, &targets);
    if (plan && cpu->variant) cpu->variant->bind_clear(cpu, plan, command->clear);
    cpu->exhausted = cpu->exhausted || !plan ||
                     !gr_watcher_add(&cpu->pass.watcher, cpu->pass.number, &cpu->framebuffer, plan, false) ||
                     (!gr_bounds_empty(plan->bounds) && !gr_pass_add_clear(&cpu->pass, plan));
    return gr_cpu_check_memory(cpu, error);
}

/* A draw that has effects, or reads what it writes, has a pass to itself. */
static gr_status draw(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_draw_desc *desc = command->draw;
    const gr_program *fragment = gr_bind_shader(cpu, &desc->fragment, GR_STAGE_FRAGMENT)->program;
    gr_written written = gr_written_by(cpu, &desc->framebuffer, &desc->fragment, GR_STAGE_FRAGMENT);
    bool in_order = fragment && fragment->info.in_order;
    for (int i = 0; i < GR_MAX_TARGETS; i++) /* only the oracle has logic operations */
        in_order |= desc->framebuffer.color[i].texture.id && desc->blend[i].logic_op;
    bool alone = in_order || gr_stage_reads(cpu, &desc->vertex, GR_STAGE_VERTEX, &written) ||
                 gr_stage_reads(cpu, &desc->fragment, GR_STAGE_FRAGMENT, &written);
    if (cpu->variant) in_order = false; /* it has no oracle, but must end sorted runs at the same draws */
    if (!desc->sorted) gr_pass_end_run(&cpu->pass);
    if (alone || gr_pass_is_full(&cpu->pass) || !gr_pass_admits(&cpu->pass, fragment)) gr_pass_flush(&cpu->pass);
    gr_cpu_aim(cpu, &desc->framebuffer, in_order);
    const gr_plan *plan = gr_bind_draw(cpu, desc, &written);
    cpu->exhausted |= !gr_watcher_add(&cpu->pass.watcher, cpu->pass.number, &cpu->framebuffer, plan, true);
    if (!cpu->exhausted && !gr_bounds_empty(plan->bounds))
        cpu->exhausted = !gr_pass_add_draw(&cpu->pass, plan, desc->sorted ? &desc->sort_key : NULL);
    if (alone) gr_pass_flush(&cpu->pass);
    gr_pass_run_ahead(&cpu->pass);
    return gr_cpu_check_memory(cpu, error);
}

static gr_status draw_polygons(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    const gr_polygons_desc *desc = command->polygons;
    const gr_level *level = level_of(cpu, desc->target.texture, desc->target.level);
    if (!desc->sorted) gr_pass_end_run(&cpu->pass);
    if (gr_pass_is_full(&cpu->pass)) gr_pass_flush(&cpu->pass);
    gr_cpu_aim(cpu, &(gr_framebuffer){.color = {desc->target}, .width = level->width, .height = level->height}, false);
    const gr_polygon_plan *plan = gr_bind_polygons(cpu, desc);
    cpu->exhausted = cpu->exhausted || !plan ||
                     !gr_watcher_add(&cpu->pass.watcher, cpu->pass.number, &cpu->framebuffer, plan, true) ||
                     (!gr_bounds_empty(plan->clip) && !gr_queue_polygons(&cpu->pass, plan, desc));
    return gr_cpu_check_memory(cpu, error);
}

static gr_status execute(gr_sink *sink, const gr_command *command, gr_error *error) {
    static const struct {
        gr_status (*run)(gr_cpu *cpu, const gr_command *command, gr_error *error);
        bool may_continue_run; /* of sorted draws */
        bool may_overlap;      /* with a pass that runs ahead */
    } commands[GR_COMMAND_COUNT] = {
        [GR_COMMAND_CREATE_BUFFER] = {create, true, true},
        [GR_COMMAND_CREATE_TEXTURE] = {create, true, true},
        [GR_COMMAND_CREATE_SHADER] = {create, true, true},
        [GR_COMMAND_CREATE_QUERY] = {create, true, true},
        [GR_COMMAND_DESTROY] = {destroy, true, true},
        [GR_COMMAND_WRITE_BUFFER] = {write_buffer, true, true},
        [GR_COMMAND_WRITE_TEXTURE] = {write_texture, true, false},
        [GR_COMMAND_BLIT] = {blit, true, false},
        [GR_COMMAND_CLEAR] = {clear, false, true},
        [GR_COMMAND_DRAW] = {draw, true, true},
        [GR_COMMAND_DRAW_POLYGONS] = {draw_polygons, true, true},
        [GR_COMMAND_APPLY_PALETTE] = {apply_palette, true, false},
        [GR_COMMAND_DISPATCH] = {gr_cpu_dispatch, false, false},
        [GR_COMMAND_PRESENT] = {finish, false, false},
        [GR_COMMAND_FINISH] = {finish, false, false},
        [GR_COMMAND_READ_BUFFER] = {read_buffer, false, false},
        [GR_COMMAND_READ_TEXTURE] = {read_texture, false, false},
        [GR_COMMAND_READ_QUERY] = {read_query, false, false},
        [GR_COMMAND_SHADE_VERTICES] = {gr_cpu_shade_vertices, false, false},
        [GR_COMMAND_CLIP_VERTICES] = {gr_cpu_shade_vertices, false, false},
    };
    gr_cpu *cpu = (gr_cpu *)sink;
    if (!commands[command->kind].may_continue_run) gr_pass_end_run(&cpu->pass);
    if (!commands[command->kind].may_overlap) gr_pass_halt(&cpu->pass);
    return commands[command->kind].run(cpu, command, error);
}

static void destroy_sink(gr_sink *sink) {
    gr_cpu *cpu = (gr_cpu *)sink;
    gr_pass_free(&cpu->pass);
    gr_cpu_objects_free(&cpu->objects);
    free(cpu);
}

gr_status gr_cpu_sink_watch(gr_sink *sink, const gr_pixel_watch *watch, gr_error *error) {
    if (sink->execute != execute) return gr_fail(error, GR_ERR_UNSUPPORTED, "this context cannot watch a pixel");
    gr_watcher *watcher = &((gr_cpu *)sink)->pass.watcher;
    watcher->watch = watch ? *watch : (gr_pixel_watch){0};
    watcher->draws = 0;
    return GR_OK;
}

gr_pool *gr_cpu_sink_idle_pool(gr_sink *sink) {
    gr_pool *pool = sink->execute == execute ? ((gr_cpu *)sink)->pass.pool : NULL;
    return pool && gr_pool_is_back(pool) ? pool : NULL;
}

gr_status gr_cpu_sink_create(uint32_t threads, gr_isa isa, gr_sink **sink, gr_error *error) {
    gr_cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a context");
    cpu->sink = (gr_sink){execute, destroy_sink};
    cpu->isa = isa;
    gr_cpu_shader_none(&cpu->no_shader[GR_STAGE_VERTEX], GR_STAGE_VERTEX);
    gr_cpu_shader_none(&cpu->no_shader[GR_STAGE_FRAGMENT], GR_STAGE_FRAGMENT);
    gr_status status = gr_pass_init(&cpu->pass, threads, isa, error);
    if (status == GR_OK)
        *sink = &cpu->sink;
    else
        destroy_sink(&cpu->sink);
    return status;
}
