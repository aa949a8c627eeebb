/* Which framebuffer the pass is aimed at. Programs often clear attachments one by one, so a pass may take in the clears
 * of parts of its framebuffer: drawn alone, each would be stored to memory only to be loaded again. */
#include "raster/bind.h"

static const gr_attachment *attachment_of(const gr_framebuffer *framebuffer, uint32_t number) {
    return number == GR_DEPTH_TARGET ? &framebuffer->depth : &framebuffer->color[number];
}

void gr_cpu_settle(gr_cpu *cpu, gr_texture texture) {
    for (uint32_t i = 0; i < GR_ATTACHMENTS; i++)
        if (attachment_of(&cpu->framebuffer, i)->texture.id == texture.id) gr_pass_flush(&cpu->pass);
}

static bool same_attachment(const gr_attachment *a, const gr_attachment *b) {
    return a->texture.id == b->texture.id && (!a->texture.id || (a->level == b->level && a->layer == b->layer));
}

static bool is_aimed_at(const gr_cpu *cpu, const gr_framebuffer *wanted) {
    const gr_framebuffer *now = &cpu->framebuffer;
    bool same = now->width == wanted->width && now->height == wanted->height;
    for (uint32_t i = 0; same && i < GR_ATTACHMENTS; i++)
        same = same_attachment(attachment_of(now, i), attachment_of(wanted, i));
    return same;
}

static gr_targets targets_of(const gr_cpu *cpu, const gr_framebuffer *framebuffer) {
    gr_targets targets = {.width = framebuffer->width, .height = framebuffer->height, .samples = 1};
    for (uint32_t i = 0; i < GR_ATTACHMENTS; i++) {
        const gr_attachment *attachment = attachment_of(framebuffer, i);
        if (!attachment->texture.id) continue;
        const gr_store *store = gr_cpu_object_at(&cpu->objects, attachment->texture.id)->store;
        targets.at[i] = (gr_target){store->levels[attachment->level], store->format, gr_formats[store->format].bytes};
        targets.at[i].level.texels = gr_level_row(&store->levels[attachment->level], 0, attachment->layer, 0);
        targets.mask |= 1u << i;
        targets.samples = store->samples;
    }
    return targets;
}

/* Whether work waits, and its framebuffer and `wanted` are parts of one. */
static bool can_join(const gr_cpu *cpu, const gr_framebuffer *wanted, const gr_targets *targets) {
    const gr_pass *pass = &cpu->pass;
    if (!pass->chunk_count || pass->in_order || cpu->variant || pass->watcher.watch.report) return false;
    bool fits = targets->width == pass->targets.width && targets->height == pass->targets.height &&
                targets->samples == pass->targets.samples;
    GR_EACH_BIT(i, pass->targets.mask) {
        GR_EACH_BIT(j, targets->mask) {
            const gr_attachment *a = attachment_of(&cpu->framebuffer, i), *b = attachment_of(wanted, j);
            fits &= same_attachment(a, b) == (i == j);
        }
    }
    return fits;
}

/* Only clears wait, or nothing is added. */
static void join(gr_cpu *cpu, const gr_framebuffer *wanted, const gr_targets *targets) {
    GR_EACH_BIT(i, targets->mask & ~cpu->pass.targets.mask) {
        *(i == GR_DEPTH_TARGET ? &cpu->framebuffer.depth : &cpu->framebuffer.color[i]) = *attachment_of(wanted, i);
        cpu->pass.targets.at[i] = targets->at[i];
        cpu->pass.targets.mask |= 1u << i;
    }
}

static void start_pass(gr_cpu *cpu, const gr_framebuffer *framebuffer, bool in_order) {
    gr_pass_flush(&cpu->pass);
    gr_targets targets = targets_of(cpu, framebuffer);
    if (cpu->variant) cpu->variant->aim(cpu, framebuffer, &targets);
    gr_pass_aim(&cpu->pass, &targets, in_order);
    cpu->framebuffer = cpu->exhausted ? (gr_framebuffer){0} : *framebuffer;
}

static void mark_used(gr_cpu *cpu, const gr_framebuffer *framebuffer, uint32_t mask) {
    GR_EACH_BIT(i, mask) {
        gr_cpu_object_at(&cpu->objects, attachment_of(framebuffer, i)->texture.id)->used_in_pass = cpu->pass.number;
    }
}

void gr_cpu_aim(gr_cpu *cpu, const gr_framebuffer *framebuffer, bool in_order) {
    const gr_pass *pass = &cpu->pass;
    if (!is_aimed_at(cpu, framebuffer) || in_order != pass->in_order) {
        gr_targets targets = targets_of(cpu, framebuffer);
        bool widens = !in_order && !pass->has_draws && !(pass->targets.mask & ~targets.mask);
        if (widens && can_join(cpu, framebuffer, &targets))
            join(cpu, framebuffer, &targets);
        else
            start_pass(cpu, framebuffer, in_order);
    }
    mark_used(cpu, framebuffer, pass->targets.mask);
}

gr_targets gr_cpu_aim_clear(gr_cpu *cpu, const gr_framebuffer *framebuffer) {
    const gr_pass *pass = &cpu->pass;
    gr_targets targets = targets_of(cpu, framebuffer);
    bool widens = targets.mask & ~pass->targets.mask;
    if (!(widens && pass->has_draws) && can_join(cpu, framebuffer, &targets))
        join(cpu, framebuffer, &targets);
    else if (!is_aimed_at(cpu, framebuffer) || pass->in_order)
        start_pass(cpu, framebuffer, false);
    mark_used(cpu, framebuffer, targets.mask);
    return targets;
}
