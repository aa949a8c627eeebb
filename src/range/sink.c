/* The range sink is two CPU sinks: the reference, which answers reads and runs what has effects, and a variant that
 * draws ranges. */
#include "range/sink.h"
#include "base/error.h"
#include "range/variant.h"
#include "raster/cpu_sink.h"

#include <stdlib.h>

typedef struct range_sink {
    gr_sink sink;
    gr_cpu *exact, *ranged;
    gr_range_variant variant;
} range_sink;

static gr_status run(gr_cpu *cpu, const gr_command *command, gr_error *error) {
    return cpu->sink.execute(&cpu->sink, command, error);
}

static gr_status forward(range_sink *s, const gr_command *command, gr_error *error) {
    return run(s->ranged, command, error);
}

static gr_status end_run(range_sink *s, const gr_command *command, gr_error *error) {
    (void)command, (void)error;
    gr_pass_end_run(&s->ranged->pass);
    return GR_OK;
}

static gr_status create(range_sink *s, const gr_command *command, gr_error *error) {
    gr_command undo = {.kind = GR_COMMAND_DESTROY, .object = command->object};
    gr_status status = run(s->ranged, command, error);
    if (status == GR_OK) {
        status = gr_range_object_extend(s->ranged, command, error);
        if (status != GR_OK) run(s->ranged, &undo, error);
    }
    if (status != GR_OK) run(s->exact, &undo, error);
    return status;
}

static gr_range_region region_of(const range_sink *s, const gr_region *region) {
    const gr_cpu_object *texture = gr_cpu_object_at(&s->ranged->objects, region->texture.id);
    return (gr_range_region){gr_range_store_of(texture), region->level, region->box};
}

static gr_status write_texels(range_sink *s, const gr_region *to, const void *data, gr_pitch pitch, gr_error *error) {
    GR_TRY(gr_cpu_make_writable(s->ranged, to->texture, error));
    gr_range_region region = region_of(s, to);
    gr_range_store_write(&region, data, pitch);
    return GR_OK;
}

static gr_status write_texture(range_sink *s, const gr_command *command, gr_error *error) {
    return write_texels(s, &command->texels.region, command->input, command->texels.pitch, error);
}

static gr_status blit(range_sink *s, const gr_command *command, gr_error *error) {
    const gr_blit_desc *desc = command->blit;
    gr_cpu_settle(s->ranged, desc->source.texture);
    GR_TRY(gr_cpu_make_writable(s->ranged, desc->destination.texture, error));
    gr_range_region source = region_of(s, &desc->source), destination = region_of(s, &desc->destination);
    return gr_range_store_blit(&source, &destination, desc->filter, desc->srgb, error);
}

/* Takes one level from the reference, as exact. Nothing waits to be drawn to it there. */
static gr_status adopt_level(range_sink *s, gr_texture texture, uint32_t number, gr_error *error) {
    const gr_level *level = &gr_cpu_object_at(&s->exact->objects, texture.id)->store->levels[number];
    gr_region region = {texture, number, {.width = level->width, .height = level->height, .depth = level->depth}};
    return write_texels(s, &region, level->texels, (gr_pitch){level->row_pitch, level->slice_pitch}, error);
}

/* Takes from the reference all that a stage can have written. */
static gr_status adopt_effects(range_sink *s, const gr_stage_desc *stage, gr_error *error) {
    if (!stage->shader.id) return GR_OK;
    const gr_shader_info *info = &gr_cpu_object_at(&s->exact->objects, stage->shader.id)->shader->program->info;
    if (!info->has_effects) return GR_OK;
    gr_pass_flush(&s->ranged->pass);
    GR_EACH_BIT(slot, info->buffer_mask) {
        uint64_t id = slot < stage->buffer_count ? stage->buffers[slot].buffer.id : 0;
        const gr_cpu_object *from = id ? gr_cpu_object_at(&s->exact->objects, id) : NULL;
        if (from) memcpy(gr_cpu_object_at(&s->ranged->objects, id)->bytes, from->bytes, from->size);
    }
    GR_EACH_BIT(slot, info->image_mask) {
        if (slot < stage->image_count && stage->images[slot].texture.id)
            GR_TRY(adopt_level(s, stage->images[slot].texture, stage->images[slot].level, error));
    }
    return GR_OK;
}

static gr_status draw(range_sink *s, const gr_command *command, gr_error *error) {
    GR_TRY(run(s->ranged, command, error));
    return adopt_effects(s, &command->draw->fragment, error);
}

static gr_status dispatch(range_sink *s, const gr_command *command, gr_error *error) {
    gr_pass_end_run(&s->ranged->pass);
    return adopt_effects(s, &command->dispatch->compute, error);
}

static gr_status apply_palette(range_sink *s, const gr_command *command, gr_error *error) {
    gr_cpu_settle(s->ranged, command->palette->indices);
    return adopt_level(s, command->palette->picture, 0, error);
}

/* A read can end a run of sorted draws, which `end_run` then ends in the variant too. */
static gr_status execute(gr_sink *sink, const gr_command *command, gr_error *error) {
    static gr_status (*const on_ranges[GR_COMMAND_COUNT])(range_sink *, const gr_command *, gr_error *) = {
        [GR_COMMAND_CREATE_BUFFER] = create,
        [GR_COMMAND_CREATE_TEXTURE] = create,
        [GR_COMMAND_CREATE_SHADER] = create,
        [GR_COMMAND_CREATE_QUERY] = create,
        [GR_COMMAND_DESTROY] = forward,
        [GR_COMMAND_WRITE_BUFFER] = forward,
        [GR_COMMAND_WRITE_TEXTURE] = write_texture,
        [GR_COMMAND_BLIT] = blit,
        [GR_COMMAND_CLEAR] = forward,
        [GR_COMMAND_DRAW] = draw,
        [GR_COMMAND_DRAW_POLYGONS] = forward,
        [GR_COMMAND_APPLY_PALETTE] = apply_palette,
        [GR_COMMAND_DISPATCH] = dispatch,
        [GR_COMMAND_PRESENT] = forward,
        [GR_COMMAND_FINISH] = forward,
    };
    range_sink *s = (range_sink *)sink;
    GR_TRY(run(s->exact, command, error));
    return (on_ranges[command->kind] ? on_ranges[command->kind] : end_run)(s, command, error);
}

gr_status gr_range_sink_read(gr_sink *sink, const gr_region *region, const gr_texel_ranges *ranges, gr_error *error) {
    range_sink *s = (range_sink *)sink;
    GR_TRY(execute(sink, &(gr_command){.kind = GR_COMMAND_FINISH}, error));
    gr_range_region source = region_of(s, region);
    gr_range_store_read(&source, ranges);
    return GR_OK;
}

static void destroy(gr_sink *sink) {
    range_sink *s = (range_sink *)sink;
    if (s->exact) s->exact->sink.destroy(&s->exact->sink);
    if (s->ranged) s->ranged->sink.destroy(&s->ranged->sink);
    free(s);
}

gr_status gr_range_sink_create(uint32_t threads, gr_isa isa, gr_sink **sink, gr_error *error) {
    range_sink *s = calloc(1, sizeof *s);
    if (!s) return gr_fail(error, GR_ERR_MEMORY, "out of memory for a context");
    gr_sink *exact = NULL, *ranged = NULL;
    gr_status status = gr_cpu_sink_create(threads, isa, &exact, error);
    if (status == GR_OK) status = gr_cpu_sink_create(threads, isa, &ranged, error);
    *s = (range_sink){.sink = {execute, destroy}, .exact = (gr_cpu *)exact, .ranged = (gr_cpu *)ranged};
    if (status != GR_OK) {
        destroy(&s->sink);
        return status;
    }
    gr_range_variant_install(&s->variant, s->ranged);
    *sink = &s->sink;
    return GR_OK;
}
