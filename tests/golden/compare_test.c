#include <goldrast/compare.h>

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static uint8_t first[40][50][4], second[40][50][4];
static const gr_image a = {50, 40, GR_FORMAT_RGBA8, 0, first}, b = {50, 40, GR_FORMAT_RGBA8, 0, second};

/* The worst pixel is in one region, and the greatest sum in another, which the image's edges cut. */
static void make_differences(void) {
    second[1][2][0] = 1;
    second[3][4][3] = 100;
    second[35][40][1] = 64;
    second[36][49][2] = 65;
}

TestSuite(compare, .init = make_differences);

static gr_diff diff_of(gr_image x, gr_image y, gr_diff_desc desc) {
    gr_diff diff;
    cr_assert_eq(gr_image_diff(&x, &y, &desc, &diff, NULL), GR_OK);
    return diff;
}

static bool is_rect(gr_rect rect, gr_rect expected) { return memcmp(&rect, &expected, sizeof rect) == 0; }

Test(compare, differences_are_counted_and_placed) {
    cr_expect(diff_of(b, b, (gr_diff_desc){0}).passed);
    gr_diff diff = diff_of(a, b, (gr_diff_desc){0});
    cr_expect(!diff.passed && diff.compared == 2000 && diff.failed == 4);
    cr_expect(diff.over[0].pixels == 4 && diff.over[1].pixels == 3 && diff.over[7].pixels == 2);
    cr_expect(diff.worst_pixel.x == 4 && diff.worst_pixel.y == 3 && diff.worst_pixel.b[3] == 100);
    cr_expect(is_rect(diff.worst_region, (gr_rect){32, 32, 18, 8}) && diff.worst_region_pixels == 2);
    cr_expect(is_rect(diff.bounds, (gr_rect){2, 1, 48, 36}));
}

Test(compare, limits_are_inclusive) {
    cr_expect(diff_of(a, b, (gr_diff_desc){.tolerance = 100}).passed);
    cr_expect(!diff_of(a, b, (gr_diff_desc){.tolerance = 99}).passed);
    cr_expect(diff_of(a, b, (gr_diff_desc){.max_pixels = 4}).passed);
    cr_expect(!diff_of(a, b, (gr_diff_desc){.max_pixels = 3}).passed);
    for (uint64_t percent = 0; percent <= 100; percent++)
        cr_expect_eq(diff_of(a, b, (gr_diff_desc){.max_share = (double)percent / 100}).allowed, percent * 20);
}

Test(compare, ignored_rectangles_overlap_and_are_clipped) {
    gr_rect rects[] = {{-5, -5, 10, 10}, {0, 0, 3, 3}, {40, 35, UINT32_MAX, UINT32_MAX}, {INT32_MAX, 0, 9, 9}};
    gr_diff diff = diff_of(a, b, (gr_diff_desc){.ignored = rects, .ignored_count = 4});
    cr_expect(diff.passed && diff.compared == 2000 - 25 - 50);
    rects[0].width = 9;
    cr_expect_eq(diff_of(a, b, (gr_diff_desc){.ignored = rects, .ignored_count = 4}).failed, 1);
}

Test(compare, formats_meet_and_low_bits_count) {
    uint16_t wide[] = {257, 514, 771, 65535};
    gr_image x = {1, 1, GR_FORMAT_RGBA16, 0, wide}, y = {1, 1, GR_FORMAT_BGRX8, 0, (uint8_t[]){3, 2, 1, 0}};
    cr_expect(diff_of(x, y, (gr_diff_desc){0}).passed);
    wide[1]++;
    gr_diff diff = diff_of(x, y, (gr_diff_desc){0});
    cr_expect(!diff.passed && diff.worst_pixel.difference == 1 && diff.worst_pixel.a[1] == 515);
    diff = diff_of(a, y, (gr_diff_desc){.max_share = 1});
    cr_expect(!diff.passed && diff.sizes_differ);
}

Test(compare, the_heat_map_has_a_colour_for_each_outcome) {
    gr_image narrow = {45, 40, GR_FORMAT_RGBA8, 200, first}, map;
    gr_diff_desc desc = {.tolerance = 1, .ignored = &(gr_rect){40, 35, 1, 1}, .ignored_count = 1};
    cr_assert_eq(gr_image_heat_map(&narrow, &b, &desc, &map, NULL), GR_OK);
    cr_assert(map.width == 50 && map.height == 40);
    uint32_t(*abgr)[50] = map.pixels;
    cr_expect(abgr[0][0] == 0xff000000 && abgr[1][2] == 0xffff6000 && abgr[3][4] == 0xff0064ff);
    cr_expect(abgr[35][40] == 0xff004000 && abgr[0][45] == 0xffff00ff);
    gr_image_free(&map);
}

Test(compare, bad_arguments_are_refused) {
    gr_diff diff;
    gr_diff_desc bad[] = {{.tolerance = 256}, {.max_share = NAN}, {.ignored_count = 1}};
    for (int i = 0; i < 3; i++) cr_expect_eq(gr_image_diff(&a, &b, &bad[i], &diff, NULL), GR_ERR_INVALID);
    gr_image converted = {4, 4, GR_FORMAT_BGRA8, 0, first}, compressed = {4, 4, GR_FORMAT_BC1, 0, first};
    cr_expect_eq(gr_image_diff(&converted, &compressed, NULL, &diff, NULL), GR_ERR_UNSUPPORTED);
    cr_expect(!diff.passed);
}
