/* The reference is one of the correct renderers, so on the random scenes it must lie within the ranges. */
#include "range/channel.h"
#include "scenes/range.h"

typedef struct tally {
    uint32_t scene;
    uint64_t texels, outside, narrow;
    uint64_t hash;
} tally;

static void check_level(void *user, gr_context *context, const gr_region *region, const gr_image *image,
                        uint32_t slices) {
    tally *t = user;
    if (gr_format_block(image->format).width > 1) return;
    const gr_format_info *format = &gr_formats[image->format];
    size_t count = (size_t)image->width * image->height * slices, bytes = count * format->bytes, outside = 0;
    uint8_t *low = calloc(1, 2 * bytes + count + 8), *high = low + bytes, *reasons = high + bytes;
    cr_assert_eq(gr_texture_read_range(context, region, &(gr_texel_ranges){low, high, reasons}), GR_OK);
    for (size_t i = 0; i < 2 * bytes; i++) t->hash = t->hash * 31 + low[i];
    for (size_t i = 0, at = 0; i < count; i++, at += format->bytes) {
        const uint8_t *texel = (const uint8_t *)image->pixels + at;
        bool narrow = true;
        bool exact = memcmp(low + at, texel, format->bytes) == 0 && memcmp(high + at, texel, format->bytes) == 0;
        for (int c = 0; c < 4 && !exact; c++) {
            if (!format->bits[c]) continue;
            gr_codes range = gr_codes_load(format, c, low + at, high + at);
            int64_t code = gr_codes_load(format, c, texel, texel).low;
            narrow &= range.high - range.low <= INT64_C(1) << format->bits[c] >> 4;
            if ((code < range.low || code > range.high) && !outside++)
                cr_expect_fail("scene %u, %s %ux%u, level %u, (%zu, %zu) channel %d: %lld is not in %lld to %lld (%#x)",
                               t->scene, gr_format_name(image->format), image->width, image->height, region->level,
                               i % image->width, i / image->width, c, (long long)code, (long long)range.low,
                               (long long)range.high, reasons[i]);
        }
        t->narrow += narrow;
    }
    t->texels += count, t->outside += outside;
    free(low);
}

static scene_options on_ranges(tally *t, gr_isa isa, uint32_t threads) {
    return (scene_options){.isa = isa, .threads = threads, .sink = GR_SINK_RANGE, .on_level = check_level, .user = t};
}

Test(range_scenes, hold_the_reference) {
    scene_range scenes = scenes_to_run(40);
    tally t = {0};
    scene_options options = on_ranges(&t, GR_ISA_DEFAULT, 2);
    for (t.scene = scenes.first; t.scene < scenes.end; t.scene++)
        cr_expect_eq(hash_of_scene(t.scene, &options), hash_of_scene(t.scene, &(scene_options){.threads = 1}),
                     "scene %u: ordinary reads do not give the reference", t.scene);
    cr_expect_eq(t.outside, 0);
    /* One scene may rightly have wide ranges throughout. */
    if (scenes.end - scenes.first >= 10) cr_expect_gt(t.narrow, t.texels / 2, "the ranges are vacuous");
}

Test(range_scenes, are_the_same_at_any_thread_count) {
    scene_range scenes = scenes_to_run(400);
    for (uint32_t scene = scenes.first; scene < scenes.end; scene++) {
        tally one = {.scene = scene}, many = one;
        scene_options a = on_ranges(&one, GR_ISA_DEFAULT, 1), b = on_ranges(&many, GR_ISA_DEFAULT, 3);
        hash_of_scene(scene, &a), hash_of_scene(scene, &b);
        cr_expect_eq(one.hash, many.hash, "scene %u", scene);
    }
}
