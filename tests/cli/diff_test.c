/* Runs `goldrast diff` in a folder of its own. */
#include "sandbox.h"

#include <criterion/criterion.h>
#include <goldrast/compare.h>

#define DIFF "$G diff "

/* b.png differs from a.png in the alpha of its second pixel, by 3. */
static void enter_folder(void) {
    sandbox_enter();
    char pixels[] = "abcdefgh";
    cr_assert_eq(gr_image_write_png(&(gr_image){2, 1, GR_FORMAT_BGRA8, 0, pixels}, "a.png", NULL), GR_OK);
    cr_assert_eq(gr_image_write_png(&(gr_image){1, 2, GR_FORMAT_BGRA8, 0, pixels}, "tall.png", NULL), GR_OK);
    pixels[7] += 3;
    cr_assert_eq(gr_image_write_png(&(gr_image){2, 1, GR_FORMAT_BGRA8, 0, pixels}, "b.png", NULL), GR_OK);
}

TestSuite(diff, .init = enter_folder, .fini = sandbox_leave);

Test(diff, is_exact_unless_relaxed) {
    expect_output(DIFF "a.png a.png", 0, "equal: 2 pixels");
    expect_output(DIFF "a.png b.png", 1, "worst pixel: 1,0 by 3, RGBA 103,102,101,104 against 103,102,101,107");
    expect_output(DIFF "a.png b.png --tolerance 2", 1, "different: 1 of 2");
    expect_output(DIFF "a.png b.png --tolerance 3", 0, "within tolerance");
    expect_output(DIFF "a.png b.png --max-pixels 1", 0, "(1 may)");
    expect_output(DIFF "a.png b.png --max-percent 49.9", 1, "(0 may)");
    expect_output(DIFF "a.png b.png --max-percent 50", 0, "(1 may)");
    expect_output(DIFF "a.png b.png --ignore 1,0,1,1 --ignore 5,5,1,1", 0, "equal: 1 pixels");
    expect_output(DIFF "a.png tall.png --max-percent 100", 1, "2x1 against 1x2");
    expect_output("printf abcdefgh >a.raw && " DIFF "--size 2x1 a.png a.raw", 0, "equal");
    expect_output(DIFF "a.png b.png --json", 1, "\"a\": [103,102,101,104]");
}

Test(diff, writes_a_heat_map_but_not_over_an_input) {
    expect_output(DIFF "a.png b.png --heat-map out/heat.png", 1, "heat map: out/heat.png");
    gr_image map;
    cr_assert_eq(gr_image_read("out/heat.png", &map, NULL), GR_OK);
    cr_expect_arr_eq((uint8_t *)map.pixels + 4, "\xff\3\0\xff", 4);
    gr_image_free(&map);
    expect_output(DIFF "a.png b.png --heat-map ./b.png 2>&1", 2, "it is one of the images");
}

Test(diff, folders_name_every_mismatch_and_go_on_after_a_bad_file) {
    expect_output("mkdir -p x/s y/s && echo >x/notes.txt && " DIFF "x y 2>&1", 2, "holds an image");
    expect_output("cp a.png x && cp a.png y && " DIFF "x y", 0, "1 equal\n");
    expect_output("cp a.png x/left.png && cp a.png y/right.png && " DIFF "x y", 1,
                  "left.png: only in A\nright.png: only in B\n");
    expect_output("cp a.png x/s/z.png && cp b.png y/s/z.png && cp b.png x && head -c 50 b.png >y/b.png", 0, "");
    expect_output(DIFF "x y 2>&1 >/dev/null", 2, "\"y/b.png\": at byte 50: the file is truncated");
    expect_output(DIFF "x y --heat-map h 2>/dev/null", 2,
                  "1 equal, 1 different, 1 only in A, 1 only in B, 1 with an error");
    expect_output("find h -type f", 0, "h/s/z.png.heat.png\n");
    expect_output(DIFF "x y --json 2>/dev/null", 2, "{\"result\": \"only_b\", \"name\": \"right.png\", \"a\": null,");
}

Test(diff, misuse_is_named) {
    expect_output(DIFF "a.png 2>&1", 2, "two images or two folders");
    expect_output(DIFF "a.png . 2>&1", 2, "is a folder");
    expect_output(DIFF "a.png none.png 2>&1", 2, "\"none.png\": No such file");
    expect_output(DIFF "a.png a.raw 2>&1", 2, "needs --size");
    expect_output(DIFF "a.png b.png --tolerance 256 2>&1", 2, "--tolerance");
    expect_output(DIFF "a.png b.png --max-percent nan 2>&1", 2, "--max-percent");
    expect_output(DIFF "a.png b.png --ignore 1,2,3 2>&1", 2, "--ignore");
    expect_output(DIFF "a.png b.png --size 0x1 2>&1", 2, "--size");
}
