/* Describes a random draw in one line, naming only the fields that are not zero. */
#include "scene_maker.h"

static void show(maker *m, const char *name, double value) {
    if (value != 0) maker_trace(m, " %s=%.9g", name, value);
}

#define SHOW(object, field) show(m, #field, (double)(object).field)

static void show_stage(maker *m, const char *name, const made_shader *shader, const stage_inputs *inputs) {
    maker_trace(m, " %s=%s%s", name, shader->kind, shader->uses_storage ? "+storage" : "");
    for (const gr_texture_binding *b = inputs->textures; b < inputs->textures + shader->texture_count; b++) {
        int index = (int)m->texture_count - 1;
        while (index >= 0 && m->textures[index].handle.id != b->texture.id) index--;
        const gr_sampler *s = &b->sampler;
        maker_trace(m, " (texture %d filters=%d%d%d address=%d%d%d", index, (int)s->min_filter, (int)s->mag_filter,
                    (int)s->mip_filter, (int)s->address[0], (int)s->address[1], (int)s->address[2]);
        SHOW(*b, first_level), SHOW(*b, level_count), SHOW(*b, swizzle[0]), SHOW(*b, srgb), SHOW(*s, lod_bias);
        SHOW(*s, min_lod), SHOW(*s, has_max_lod), SHOW(*s, max_anisotropy), SHOW(*s, compare);
        maker_trace(m, ")");
    }
}

static void show_raster(maker *m, const gr_raster_state *r, bool triangles) {
    SHOW(*r, cull), SHOW(*r, fill_mode), SHOW(*r, flat_mask), SHOW(*r, wrap_mask[0]), SHOW(*r, disabled_samples);
    SHOW(*r, integer_centers), SHOW(*r, bottom_left_rule), SHOW(*r, provoking_last), SHOW(*r, depth_minus_one);
    SHOW(*r, depth_clamp), SHOW(*r, screen_space), SHOW(*r, single_sample), SHOW(*r, alpha_to_coverage);
    if (!triangles) SHOW(*r, point_size), SHOW(*r, line_width), SHOW(*r, sprite_mask), SHOW(*r, last_pixel);
}

void maker_trace_draw(maker *m, const made_draw *draw) {
    if (!m->options->trace) return;
    const gr_draw_desc *d = &draw->desc;
    maker_trace(m, "draw %s to pass %d", draw->shape, (int)(draw->pass - m->passes));
    SHOW(*d, topology), SHOW(*d, first), SHOW(*d, count), SHOW(*d, index_type), SHOW(*d, base_vertex);
    SHOW(*d, instance_count), SHOW(*d, attributes[1].type), SHOW(*d, clip_mask), SHOW(*d, framebuffer.srgb_mask);
    show(m, "fixed_transform", d->fixed_transform != NULL), show(m, "scissor", d->scissor != NULL);
    show(m, "query", d->query.id != 0), SHOW(*d, viewport.height), SHOW(*d, viewport.has_depth_range);
    show_stage(m, "vertex", &draw->vertex_shader, &draw->vertex_inputs);
    show_stage(m, "fragment", &draw->fragment_shader, &draw->fragment_inputs);
    show_raster(m, &d->raster, d->topology <= GR_TRIANGLE_FAN && d->raster.fill_mode == GR_FILL_SOLID);
    SHOW(*d, depth.compare), SHOW(*d, depth.write), SHOW(*d, depth.bias), SHOW(*d, depth.bias_units);
    SHOW(*d, depth.slope_bias), SHOW(*d, depth.test_bounds), SHOW(*d, stencil.front.compare);
    SHOW(*d, stencil.back.compare), SHOW(*d, alpha_test.compare), SHOW(*d, sorted);
    for (const gr_blend_state *b = d->blend; b < d->blend + draw->pass->color_count; b++) {
        if (b->color.op || b->alpha.op)
            maker_trace(m, " blend=%d:%d:%d/%d:%d:%d", (int)b->color.op, (int)b->color.source,
                        (int)b->color.destination, (int)b->alpha.op, (int)b->alpha.source, (int)b->alpha.destination);
        SHOW(*b, kept_channels);
    }
    maker_trace(m, "\n");
}
