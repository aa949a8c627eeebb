/* Blits against a model that works out each texel alone, so that it checks the general path and the fast rows alike. */
#include "stores.h"
#include "texture/convert.h"

#include <math.h>

typedef struct blit {
    gr_store_region from, to;
    gr_filter filter;
    bool srgb;
} blit;

static bool is_filterable(const gr_format_info *format) { return !format->depth && !gr_format_is_integer(format); }

/* A texel of the source box, resolved unless both sides have as many samples. */
static void source_texel(const blit *b, const uint32_t at[3], uint32_t sample, uint8_t texel[16]) {
    const gr_store *store = b->from.store;
    const gr_format_info *format = &gr_formats[store->texel_format];
    uint32_t x = b->from.box.x + at[0], y = b->from.box.y + at[1], z = b->from.box.z + at[2];
    bool paired = store->samples == b->to.store->samples;
    memcpy(texel, texel_at(store, x, y, z, paired ? sample : 0), format->bytes);
    if (paired || store->samples == 1 || !is_filterable(format)) return;
    gr_color sum = gr_texel_unpack(format, texel, b->srgb);
    for (uint32_t s = 1; s < store->samples; s++) {
        gr_color color = gr_texel_unpack(format, texel_at(store, x, y, z, s), b->srgb);
        for (int c = 0; c < 4; c++) sum.f[c] += color.f[c];
    }
    for (int c = 0; c < 4; c++) sum.f[c] = gr_with_one_nan(sum.f[c] / (float)store->samples);
    if (store->format >= GR_FORMAT_R16F && store->format <= GR_FORMAT_RGBA16F) {
        for (int c = 0; c < 4; c++) sum.f[c] = gr_half_to_float(gr_float_to_half(sum.f[c]));
    }
    gr_texel_pack(format, sum, b->srgb, texel);
}

typedef struct position {
    uint32_t nearest[3], taps[3][2];
    float weight[3];
} position;

static position locate(const blit *b, const uint32_t at[3]) {
    uint32_t from[3] = {b->from.box.width, b->from.box.height, b->from.box.depth};
    uint32_t to[3] = {b->to.box.width, b->to.box.height, b->to.box.depth};
    position p;
    for (int axis = 0; axis < 3; axis++) {
        double centre = (at[axis] + 0.5) * from[axis] / to[axis], clamped = fmin(fmax(centre - 0.5, 0), from[axis] - 1);
        p.nearest[axis] = (uint32_t)centre;
        p.taps[axis][0] = (uint32_t)floor(clamped);
        p.taps[axis][1] = (uint32_t)ceil(clamped);
        p.weight[axis] = (float)(clamped - floor(clamped));
    }
    return p;
}

static gr_color filtered(const blit *b, const position *p, uint32_t sample) {
    gr_color corners[8];
    for (int i = 0; i < 8; i++) {
        uint8_t texel[16];
        source_texel(b, (uint32_t[]){p->taps[0][i & 1], p->taps[1][i >> 1 & 1], p->taps[2][i >> 2]}, sample, texel);
        corners[i] = gr_texel_unpack(&gr_formats[b->from.store->texel_format], texel, b->srgb);
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 4 >> axis; i++) {
            for (int c = 0; c < 4; c++) {
                float low = corners[2 * i].f[c], high = corners[2 * i + 1].f[c], w = p->weight[axis];
                corners[i].f[c] = low == high ? low : gr_with_one_nan(low * (1 - w) + high * w);
            }
        }
    }
    return corners[0];
}

static void model_texel(const blit *b, const uint32_t at[3], uint32_t sample, uint8_t *out) {
    const gr_format_info *from = &gr_formats[b->from.store->texel_format], *to = &gr_formats[b->to.store->format];
    gr_box s = b->from.box, d = b->to.box;
    position p = locate(b, at);
    if (b->filter == GR_FILTER_LINEAR && is_filterable(to) &&
        (s.width != d.width || s.height != d.height || s.depth != d.depth)) {
        gr_texel_pack(to, filtered(b, &p, sample), b->srgb, out);
        return;
    }
    uint8_t texel[16];
    source_texel(b, p.nearest, sample, texel);
    if (from == to)
        memcpy(out, texel, to->bytes);
    else
        gr_texel_pack(to, gr_texel_unpack(from, texel, b->srgb), b->srgb, out);
}

static void check_against_model(const blit *b, uint32_t seed) {
    gr_store *expected = gr_store_clone(b->to.store);
    gr_box box = b->to.box;
    for (uint32_t i = 0; i < box.width * box.height * box.depth; i++) {
        uint32_t at[3] = {i % box.width, i / box.width % box.height, i / box.width / box.height};
        for (uint32_t sample = 0; sample < expected->samples; sample++)
            model_texel(b, at, sample, texel_at(expected, box.x + at[0], box.y + at[1], box.z + at[2], sample));
    }
    REQUIRE(gr_store_blit(&b->from, &b->to, b->filter, b->srgb, NULL) == GR_OK, "seed %u failed", seed);
    REQUIRE(!memcmp(expected->memory, b->to.store->memory, expected->size), "seed %u: %s to %s", seed,
            gr_format_name(b->from.store->format), gr_format_name(expected->format));
    gr_store_destroy(expected);
}

static gr_store *noisy_store(rng *r, const gr_texture_desc *desc) {
    gr_store *store = new_store(*desc);
    random_bytes(r, store->levels[0].texels, store->levels[0].sample_pitch * store->samples);
    return store;
}

/* Half of these have four bytes, which is where the fast rows are. */
static gr_texture_desc random_desc(rng *r, gr_box *box) {
    gr_texture_desc desc = {.kind = rng_one_in(r, 4) ? GR_TEXTURE_VOLUME : GR_TEXTURE_2D, .samples = 1};
    desc.format = rng_below(r, rng_one_in(r, 2) ? GR_FORMAT_RGBX8 + 1 : GR_FORMAT_COUNT);
    if (desc.kind == GR_TEXTURE_2D && !gr_formats[desc.format].block && rng_one_in(r, 3))
        desc.samples <<= 1 + rng_below(r, 3);
    box->width = 1 + rng_below(r, rng_one_in(r, 16) ? 150 : 12);
    box->height = 1 + rng_below(r, 5);
    box->depth = desc.kind == GR_TEXTURE_VOLUME ? 1 + rng_below(r, 4) : 1;
    return desc;
}

static void place(rng *r, gr_box *box, gr_texture_desc *desc) {
    box->x = rng_below(r, 3);
    box->y = rng_below(r, 3);
    box->z = rng_below(r, 2);
    desc->width = gr_max_u32(desc->width, box->width + 2);
    desc->height = gr_max_u32(desc->height, box->height + 2);
    desc->depth = gr_max_u32(desc->depth, box->depth + 1);
}

Test(blit, random_blits_match_the_model) {
    uint32_t checked = 0;
    for (uint32_t seed = 0; seed < 8000; seed++) {
        rng r = {seed};
        blit b = {0};
        gr_texture_desc from = random_desc(&r, &b.from.box), to = random_desc(&r, &b.to.box);
        b.filter = rng_below(&r, 2);
        b.srgb = rng_one_in(&r, 4);
        uint32_t ratio = rng_below(&r, 3);
        if (ratio) b.from.box = (gr_box){0, 0, 0, b.to.box.width * ratio, b.to.box.height * ratio, b.to.box.depth};
        bool itself = rng_one_in(&r, 6);
        if (rng_one_in(&r, 3) && !gr_formats[from.format].block) to.format = from.format;
        place(&r, &b.from.box, &from);
        if (itself) to = from;
        place(&r, &b.to.box, &to);
        if (gr_formats[to.format].block || gr_store_blit_check(&from, b.from.box, &to, b.to.box, NULL) != GR_OK)
            continue;
        b.to.store = noisy_store(&r, &to);
        b.from.store = itself ? b.to.store : noisy_store(&r, &from);
        check_against_model(&b, seed);
        if (!itself) gr_store_destroy(b.from.store);
        gr_store_destroy(b.to.store);
        checked++;
    }
    cr_assert_gt(checked, 4000);
}

/* The fast rows add integers, where the rule adds rounded floats. This tries every sum, made in many ways. */
Test(blit, integer_means_match_the_model_for_every_sum) {
    for (uint32_t samples = 1; samples <= 8; samples *= 2) {
        uint32_t side = samples == 1 ? 2 : 1;
        gr_store *from = noisy_store(&(rng){samples}, &(gr_texture_desc){256 * side, 16 * side, .samples = samples});
        for (uint32_t i = 0; i < 256 * 16; i++) {
            uint32_t level = i % 256, raised = i / 256;
            for (uint32_t part = 0; part < samples * side * side; part++)
                *texel_at(from, level * side + part % side, raised * side + part / side % side, 0, part % samples) =
                    (uint8_t)gr_min_u32(level + (part < raised), 255);
        }
        gr_store *to = new_store((gr_texture_desc){.width = 256, .height = 16});
        check_against_model(&(blit){whole_level(from, 0), whole_level(to, 0), GR_FILTER_LINEAR, false}, samples);
        gr_store_destroy(from);
        gr_store_destroy(to);
    }
}

static void check_bytes(gr_box from_box, const uint8_t *texels, gr_box to_box, gr_filter filter, bool srgb,
                        const uint8_t *expected) {
    gr_store_region from = {
        new_store((gr_texture_desc){8, 8, 8, GR_TEXTURE_VOLUME, .format = GR_FORMAT_R8, .levels = 2}), 0, from_box};
    gr_store_region to = {from.store, 1, to_box};
    uint8_t got[8];
    gr_store_write(&from, texels, tight_pitch(&from));
    cr_assert_eq(gr_store_blit(&from, &to, filter, srgb, NULL), GR_OK);
    gr_store_read(&to, got, tight_pitch(&to));
    cr_assert_arr_eq(got, expected, (size_t)to_box.width * to_box.height * to_box.depth, "the first is %d", got[0]);
    gr_store_destroy(from.store);
}

static gr_box row_of(uint32_t width) { return (gr_box){0, 0, 0, width, 1, 1}; }

Test(blit, worked_examples) {
    check_bytes(row_of(2), (uint8_t[]){0, 200}, row_of(4), GR_FILTER_LINEAR, false, (uint8_t[]){0, 50, 150, 200});
    check_bytes(row_of(3), (uint8_t[]){0, 40, 200}, row_of(2), GR_FILTER_LINEAR, false, (uint8_t[]){10, 160});
    check_bytes(row_of(4), (uint8_t[]){1, 2, 3, 4}, row_of(2), GR_FILTER_NEAREST, false, (uint8_t[]){2, 4});
    check_bytes(row_of(2), (uint8_t[]){1, 2}, row_of(3), GR_FILTER_NEAREST, false, (uint8_t[]){1, 2, 2});
    check_bytes(row_of(2), (uint8_t[]){0, 255}, row_of(1), GR_FILTER_LINEAR, true, (uint8_t[]){188});
    check_bytes((gr_box){0, 0, 0, 2, 2, 2}, (uint8_t[]){8, 16, 24, 32, 40, 48, 56, 64}, row_of(1), GR_FILTER_LINEAR,
                false, (uint8_t[]){36});
}

Test(blit, the_largest_sizes_do_not_overflow) {
    gr_store *from = noisy_store(&(rng){1}, &(gr_texture_desc){.width = GR_MAX_SIZE, .height = 1});
    gr_store *to = new_store((gr_texture_desc){.width = GR_MAX_SIZE - 1, .height = 1});
    for (gr_filter filter = GR_FILTER_NEAREST; filter <= GR_FILTER_LINEAR; filter++)
        check_against_model(&(blit){whole_level(from, 0), whole_level(to, 0), filter, false}, filter);
    gr_store_destroy(from);
    gr_store_destroy(to);
}

Test(blit, refusals_name_their_cause) {
    static const struct {
        gr_format from, to;
        uint32_t width, depth;
        gr_status status;
        const char *says;
    } cases[] = {
        {GR_FORMAT_D16, GR_FORMAT_R16, 4, 1, GR_ERR_INVALID, "d16, which holds depth"},
        {GR_FORMAT_R32F, GR_FORMAT_D32F, 4, 1, GR_ERR_INVALID, "d32f, which holds depth"},
        {GR_FORMAT_R8_UINT, GR_FORMAT_R8, 4, 1, GR_ERR_INVALID, "unsigned integers"},
        {GR_FORMAT_R8_UINT, GR_FORMAT_R8_SINT, 4, 1, GR_ERR_INVALID, "r8_sint"},
        {GR_FORMAT_R8, GR_FORMAT_R8, 4, 2, GR_ERR_INVALID, "only volumes"},
        {GR_FORMAT_RGBA8, GR_FORMAT_BC1, 4, 1, GR_ERR_UNSUPPORTED, "bc1, which is compressed"},
        {GR_FORMAT_BC1, GR_FORMAT_BC1, 8, 1, GR_ERR_UNSUPPORTED, "same format and size"},
        {GR_FORMAT_BC1, GR_FORMAT_BC1, 4, 1, GR_OK, ""},
        {GR_FORMAT_BC1, GR_FORMAT_R16F, 8, 1, GR_OK, ""},
        {GR_FORMAT_D16, GR_FORMAT_D24S8, 8, 1, GR_OK, ""},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        gr_error error = {0};
        gr_texture_desc from = {.format = cases[i].from}, to = {.format = cases[i].to};
        gr_box box = {0, 0, 0, cases[i].width, 4, cases[i].depth};
        cr_assert_eq(gr_store_blit_check(&from, (gr_box){0, 0, 0, 4, 4, 1}, &to, box, &error), cases[i].status,
                     "case %zu", i);
        cr_assert(strstr(error.message, cases[i].says), "%s", error.message);
    }
}
