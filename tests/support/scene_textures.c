/* The textures of a random scene: targets, samplers, writes and blits. */
#include "scene_maker.h"

#include <inttypes.h>
#include <stdlib.h>

format_class maker_format_class(gr_format format) {
    if (format == GR_FORMAT_RGB10A2_UINT || format == GR_FORMAT_RGB32_UINT) return CLASS_UINT;
    if (format == GR_FORMAT_RGB32_SINT) return CLASS_SINT;
    if (format == GR_FORMAT_S8) return CLASS_DEPTH;
    if (format >= GR_FORMAT_R8_UINT && format <= GR_FORMAT_RGBA32_UINT) return CLASS_UINT;
    if (format >= GR_FORMAT_R8_SINT && format <= GR_FORMAT_RGBA32_SINT) return CLASS_SINT;
    return format >= GR_FORMAT_D16 && format <= GR_FORMAT_D32F_S8X24 ? CLASS_DEPTH : CLASS_COLOR;
}

static bool is_compressed(gr_format format) { return gr_format_block(format).width > 1 || format == GR_FORMAT_RGB9E5; }

/* Random bits would make nearly all floats huge or tiny. This brings them near [0, 1]. */
static uint32_t tame_word(gr_format format, uint32_t bits) {
    if (format >= GR_FORMAT_R16F && format <= GR_FORMAT_RGBA16F) return (bits & 0x0fff0fff) | 0x30003000;
    if (format == GR_FORMAT_RG11B10F) return (bits & 0x7fdffbff) | 0x60180300;
    bool floats = (format >= GR_FORMAT_R32F && format <= GR_FORMAT_RGBA32F) || format == GR_FORMAT_D32F ||
                  format == GR_FORMAT_D32F_S8X24;
    return floats ? 0x3e000000 + bits % 0x01800000 : bits;
}

static void write_noise(maker *m, const made_texture *t, gr_region region) {
    gr_format format = t->desc.format;
    gr_pitch pitch = {gr_format_row_bytes(format, region.box.width), 0};
    pitch.row += one_in(m, 4) ? below(m, 9) * 4 : 0;
    size_t count = pitch.row * gr_format_row_count(format, region.box.height) * region.box.depth / 4 + 1;
    uint32_t *words = maker_allocate(count, sizeof *words);
    bool raw = rarely(m, 6);
    for (size_t i = 0; i < count; i++) words[i] = raw ? rng_bits(&m->random) : tame_word(format, rng_bits(&m->random));
    CALL(m, gr_texture_write(m->context, &region, words, pitch));
    free(words);
}

static gr_region whole_level(const made_texture *t, uint32_t level) {
    gr_box box = {.width = level_size(t->desc.width, level),
                  .height = level_size(t->desc.height, level),
                  .depth = level_depth(&t->desc, level)};
    return (gr_region){t->handle, level, box};
}

static made_texture *add_texture(maker *m, gr_texture_desc desc) {
    made_texture *t = &m->textures[m->texture_count];
    t->desc = desc;
    CALL(m, gr_texture_create(m->context, &desc, &t->handle));
    if (m->options->trace)
        fprintf(m->options->trace,
                "[texture %" PRIu32 ": %s kind=%d %" PRIu32 "x%" PRIu32 "x%" PRIu32 " levels=%" PRIu32
                " samples=%" PRIu32 "]\n",
                m->texture_count, gr_format_name(desc.format), (int)desc.kind, desc.width, desc.height, desc.depth,
                desc.levels, desc.samples);
    m->texture_count++;
    return t;
}

static uint32_t full_chain(const gr_texture_desc *desc) {
    uint32_t levels = 1;
    while ((desc->width | desc->height | (desc->kind == GR_TEXTURE_VOLUME ? desc->depth : 0)) >> levels) levels++;
    return levels;
}

static void choose_kind(maker *m, gr_texture_desc *desc) {
    desc->kind = (gr_texture_kind)between(m, GR_TEXTURE_2D_ARRAY, GR_TEXTURE_VOLUME);
    bool cube = desc->kind == GR_TEXTURE_CUBE || desc->kind == GR_TEXTURE_CUBE_ARRAY;
    if (cube) desc->height = desc->width;
    desc->depth = !cube ? between(m, 1, 5) : desc->kind == GR_TEXTURE_CUBE ? 6 : 6 * between(m, 1, 2);
}

static gr_format renderable_color_format(maker *m) {
    for (;;) {
        gr_format format = (gr_format)below(m, GR_FORMAT_COUNT);
        format_class class = maker_format_class(format);
        if (gr_format_is_renderable(format) && class != CLASS_DEPTH && (class == CLASS_COLOR || one_in(m, 2)))
            return format;
    }
}

static gr_format common_format(maker *m) {
    return (gr_format)PICK(m, GR_FORMAT_BGRA8, GR_FORMAT_BGRA8, GR_FORMAT_BGRA8, GR_FORMAT_RGBA8, GR_FORMAT_RGBA8,
                           GR_FORMAT_BGRX8);
}

/* Now and then it is larger than the pass, or one level and layer of a texture that has several. */
static gr_attachment add_target(maker *m, const made_pass *pass, gr_format format) {
    gr_texture_desc desc = {.width = pass->width,
                            .height = pass->height,
                            .depth = 1,
                            .kind = GR_TEXTURE_2D,
                            .format = format,
                            .levels = 1,
                            .samples = pass->samples};
    gr_attachment attachment = {0};
    if (rarely(m, 12)) desc.width += below(m, 70);
    if (rarely(m, 12)) desc.height += below(m, 70);
    if (pass->samples == 1 && desc.width <= 64 && desc.height <= 64 && one_in(m, 2)) {
        attachment.level = rarely(m, 2);
        desc.width <<= attachment.level;
        desc.height <<= attachment.level;
        if (maker_format_class(format) != CLASS_DEPTH && rarely(m, 1)) choose_kind(m, &desc);
        desc.levels = full_chain(&desc);
        attachment.layer = below(m, level_depth(&desc, attachment.level));
    }
    made_texture *t = add_texture(m, desc);
    t->written = true;
    attachment.texture = t->handle;
    return attachment;
}

static uint32_t target_size(maker *m, uint32_t limit) {
    if (one_in(m, 40)) return between(m, 1, 8);
    return one_in(m, 6) ? PICK(m, 32, 63, 64, 64, 65, limit > 128 ? 128 : 16) : between(m, 24, limit);
}

static void add_pass(maker *m, bool is_main) {
    made_pass *pass = &m->passes[m->pass_count++];
    gr_framebuffer *framebuffer = &pass->framebuffer;
    pass->samples = rarely(m, 3) ? PICK(m, 2, 4, 8) : one_in(m, 16) ? 4 : 1;
    pass->color_count = !is_main && rarely(m, 3) ? 0
                        : !rarely(m, 4)          ? 1
                        : one_in(m, 6)           ? GR_MAX_TARGETS
                                                 : between(m, 2, 4);
    uint32_t limit = !is_main ? 70 : pass->samples * pass->color_count > 2 ? 90 : one_in(m, 4) ? 200 : 130;
    pass->width = target_size(m, limit);
    pass->height = target_size(m, limit);
    for (uint32_t i = 0; i < pass->color_count; i++) {
        gr_format format = rarely(m, 1) ? renderable_color_format(m) : common_format(m);
        framebuffer->color[i] = add_target(m, pass, format);
        if (maker_format_class(format) != CLASS_COLOR) pass->integer_mask |= 1u << i;
        if (rarely(m, 5)) framebuffer->srgb_mask |= 1u << i;
    }
    bool has_depth = !one_in(m, 4);
    if (has_depth) {
        gr_format format = one_in(m, 3) ? (gr_format)between(m, GR_FORMAT_D16, GR_FORMAT_D32F_S8X24) : GR_FORMAT_D24S8;
        if (one_in(m, 16)) format = GR_FORMAT_S8;
        framebuffer->depth = add_target(m, pass, format);
        pass->has_stencil = format == GR_FORMAT_D24S8 || format == GR_FORMAT_S8 || format == GR_FORMAT_D32F_S8X24;
    }
    if ((!has_depth && !pass->color_count) || rarely(m, 12)) {
        framebuffer->width = between(m, pass->width / 2 + 1, pass->width);
        framebuffer->height = between(m, pass->height / 2 + 1, pass->height);
    }
}

void maker_add_passes(maker *m) {
    add_pass(m, true);
    if (one_in(m, 4)) add_pass(m, false);
    m->first_sampled = m->texture_count;
}

/* The other formats that have quick kernels. */
static gr_format quick_format(maker *m) {
    return (gr_format)PICK(m, GR_FORMAT_R8, GR_FORMAT_RG8, GR_FORMAT_B5G6R5, GR_FORMAT_D16, GR_FORMAT_D24S8);
}

static made_texture *add_sampled_texture(maker *m) {
    gr_texture_desc desc = {.depth = 1, .samples = 1};
    desc.format = rarely(m, 1)   ? (gr_format)below(m, GR_FORMAT_COUNT)
                  : one_in(m, 6) ? PICK(m, GR_FORMAT_BC1, GR_FORMAT_BC3)
                  : one_in(m, 3) ? quick_format(m)
                                 : common_format(m);
    bool any_size = one_in(m, 4);
    desc.width = any_size ? between(m, 1, 50) : 1u << between(m, 2, 6);
    desc.height = any_size ? between(m, 1, 50) : one_in(m, 3) ? 1u << below(m, 7) : desc.width;
    if (maker_format_class(desc.format) != CLASS_DEPTH && rarely(m, 1)) {
        desc.width = (desc.width + 1) / 2;
        choose_kind(m, &desc);
    }
    desc.levels = one_in(m, 4) ? 1 : rarely(m, 4) ? between(m, 1, full_chain(&desc)) : full_chain(&desc);
    made_texture *t = add_texture(m, desc);
    for (uint32_t level = 0; level < desc.levels; level++) write_noise(m, t, whole_level(t, level));
    return t;
}

/* One place is kept for the storage image. */
static made_texture *sampled_texture(maker *m) {
    uint32_t count = m->texture_count - m->first_sampled;
    if (m->texture_count < MAKER_TEXTURES - 1 && one_in(m, count + 1)) return add_sampled_texture(m);
    return &m->textures[m->first_sampled + below(m, count)];
}

static made_texture *any_texture(maker *m) {
    return one_in(m, 2) ? sampled_texture(m) : &m->textures[below(m, m->texture_count)];
}

static void choose_sampler(maker *m, gr_sampler *s) {
    s->min_filter = s->mag_filter = one_in(m, 6) ? GR_FILTER_NEAREST : GR_FILTER_LINEAR;
    s->mip_filter = (gr_mip_filter)PICK(m, GR_MIP_NONE, GR_MIP_NEAREST, GR_MIP_LINEAR, GR_MIP_LINEAR);
    s->address[0] = s->address[1] = s->address[2] = one_in(m, 3) ? GR_ADDRESS_CLAMP : GR_ADDRESS_REPEAT;
    if (rarely(m, 3)) s->mag_filter = (gr_filter)below(m, 2);
    for (int i = 0; i < 3; i++)
        if (rarely(m, 2)) s->address[i] = (gr_address)below(m, GR_ADDRESS_MIRROR_HALF_BORDER + 1);
    if (rarely(m, 4)) s->lod_bias = real(m, -2, 3);
    if (rarely(m, 6)) s->min_lod = real(m, 0, 2);
    if (rarely(m, 6)) s->has_max_lod = true;
    s->max_lod = s->min_lod + real(m, 0, 3);
    if (one_in(m, 8)) s->max_anisotropy = between(m, 2, 16);
    /* Taps are nearest only where an anisotropic sampler magnifies. */
    if (s->max_anisotropy && one_in(m, 3)) {
        s->mag_filter = GR_FILTER_NEAREST;
        s->lod_bias = -8;
    }
    s->seamless = one_in(m, 2);
    maker_floats(m, s->border.f, 4, 0, 1);
    maker_spoil(m, &s->border.f[0], 10);
}

/* Sampling a target renders to a texture if it is the other pass's, and makes a feedback loop if it is this one's. */
void maker_bind_texture(maker *m, gr_texture_binding *binding) {
    *binding = (gr_texture_binding){0};
    if (rarely(m, 30)) return;
    bool of_target = rarely(m, 8) || (m->pass_count > 1 && one_in(m, 3));
    const made_texture *t =
        of_target ? &m->textures[m->first_sampled - 1 - below(m, m->first_sampled)] : sampled_texture(m);
    binding->texture = t->handle;
    if (rarely(m, 6)) binding->first_level = below(m, t->desc.levels);
    if (rarely(m, 6)) binding->level_count = between(m, 1, t->desc.levels - binding->first_level);
    if (rarely(m, 5))
        for (int i = 0; i < 4; i++) binding->swizzle[i] = (gr_swizzle)below(m, GR_SWIZZLE_ONE + 1);
    binding->srgb = rarely(m, 5);
    choose_sampler(m, &binding->sampler);
    if (maker_format_class(t->desc.format) != CLASS_DEPTH || one_in(m, 3)) return;
    binding->sampler.compare =
        one_in(m, 2) ? GR_COMPARE_LESS_EQUAL : (gr_compare)between(m, GR_COMPARE_NEVER, GR_COMPARE_ALWAYS);
    if (one_in(m, 2)) binding->sampler.mip_filter = GR_MIP_NONE;
}

gr_image_binding maker_storage_image(maker *m) {
    if (!m->storage_image) {
        gr_texture_desc desc = {.width = 16,
                                .height = 16,
                                .depth = 2,
                                .kind = GR_TEXTURE_2D_ARRAY,
                                .format = GR_FORMAT_R32_UINT,
                                .levels = 1,
                                .samples = 1};
        if (one_in(m, 2)) desc.format = renderable_color_format(m);
        m->storage_image = m->texture_count;
        add_texture(m, desc)->written = true;
    }
    return (gr_image_binding){.texture = m->textures[m->storage_image].handle};
}

static void narrow(maker *m, uint32_t *start, uint32_t *size, uint32_t block) {
    uint32_t end = *size;
    *start = below(m, end) / block * block;
    *size = (between(m, 1, end - *start) + block - 1) / block * block;
    if (*start + *size > end) *size = end - *start;
}

/* One slice of a level, or a part of it. */
static gr_region random_region(maker *m, const made_texture *t) {
    gr_region region = whole_level(t, one_in(m, 3) ? below(m, t->desc.levels) : 0);
    region.box.z = below(m, region.box.depth);
    region.box.depth = 1;
    if (one_in(m, 4)) return region;
    gr_block block = gr_format_block(t->desc.format);
    narrow(m, &region.box.x, &region.box.width, block.width);
    narrow(m, &region.box.y, &region.box.height, block.height);
    return region;
}

void maker_write_texture(maker *m) {
    made_texture *t = any_texture(m);
    gr_region region = random_region(m, t);
    maker_trace(m, "write texture %d\n", (int)(t - m->textures));
    rng after = {rng_bits(&m->random)}; /* so that skipping the write changes no later step */
    if (!m->skipping) write_noise(m, t, region);
    m->random = after;
}

void maker_blit(maker *m) {
    made_texture *to = any_texture(m), *from = any_texture(m);
    if (is_compressed(to->desc.format)) to = &m->textures[0];
    if (maker_format_class(from->desc.format) != maker_format_class(to->desc.format)) from = to;
    gr_blit_desc desc = {.source = random_region(m, from)};
    desc.destination = random_region(m, to);
    gr_box *a = &desc.source.box, *b = &desc.destination.box;
    if (!is_compressed(from->desc.format) && one_in(m, 2)) {
        a->width = b->width = a->width < b->width ? a->width : b->width;
        a->height = b->height = a->height < b->height ? a->height : b->height;
    }
    desc.filter = maker_format_class(to->desc.format) == CLASS_COLOR ? (gr_filter)below(m, 2) : GR_FILTER_NEAREST;
    desc.srgb = one_in(m, 4);
    to->written = true;
    maker_trace(m, "blit texture %d to %d filter=%d srgb=%d\n", (int)(from - m->textures), (int)(to - m->textures),
                (int)desc.filter, desc.srgb);
    COMMAND(m, gr_blit(m->context, &desc));
}

void maker_generate_mips(maker *m) {
    made_texture *t = any_texture(m);
    if (is_compressed(t->desc.format)) t = &m->textures[0];
    gr_filter filter = maker_format_class(t->desc.format) == CLASS_COLOR ? (gr_filter)below(m, 2) : GR_FILTER_NEAREST;
    bool srgb = one_in(m, 4);
    t->written = true;
    maker_trace(m, "generate mips of texture %d\n", (int)(t - m->textures));
    COMMAND(m, gr_texture_generate_mips(m->context, t->handle, filter, srgb));
}
