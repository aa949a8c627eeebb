/* The JUnit file, the page, and the folder helpers. Each test runs in an empty folder of its own. */
#include "cli/files.h"
#include "cli/report.h"
#include "cli/report_png.h"
#include "cli/report_viewer.h"
#include "support/folder.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <goldrast/compare.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/goldrast-report-XXXXXX";
static char text[1 << 20];
static gr_report *report;

static void enter(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    uint8_t pixels[8] = {1, 2, 3, 255, 4, 5, 6, 0};
    gr_image image = {2, 1, GR_FORMAT_RGBA8, 0, pixels};
    cr_assert_eq(gr_image_write_png(&image, "a.png", NULL), GR_OK);
    pixels[4] = 9;
    cr_assert_eq(gr_image_write_png(&image, "b.png", NULL), GR_OK);
    report = gr_report_create("my goldens");
    cr_assert_not_null(report);
}

static void leave(void) {
    gr_report_destroy(report);
    remove_tree(folder);
}

TestSuite(report, .init = enter, .fini = leave);

static void publish(bool (*put)(gr_report *, const char *)) {
    cr_assert(put(report, "new/folder/file"));
    FILE *stream = fopen("new/folder/file", "rb");
    cr_assert_not_null(stream);
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
}

static size_t occurrences(const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) count++;
    return count;
}

static void add_one_of_each(void) {
    const gr_result results[] = {
        {"fine", GR_RESULT_PASSED, .seconds = 0.25},
        {"old", GR_RESULT_ORPHAN, .message = "no input"},
        {"-<script>$(x)é", GR_RESULT_DIFFERS, "<i>", "e1", "a1", "a.png", "b.png", 0.5, NULL},
        {"new", GR_RESULT_MISSING, .actual_path = "b.png"},
        {"broken", GR_RESULT_ERROR, "cut short", .expected_path = "absent.png"},
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) cr_assert(gr_report_add(report, &results[i]));
}

Test(report, junit_counts_and_escapes) {
    add_one_of_each();
    publish(gr_report_write_junit);
    cr_expect_eq(occurrences("tests=\"5\" failures=\"2\" errors=\"1\" skipped=\"1\" time=\"0.750\""), 1);
    cr_expect_eq(occurrences("<testcase classname=\"my goldens\" name=\"fine\" time=\"0.250\"/>"), 1);
    cr_expect_eq(occurrences("name=\"-&lt;script&gt;$(x)é\""), 1);
    cr_expect_eq(occurrences("message=\"&lt;i&gt;\">&lt;i&gt;\nexpected: e1\nactual:   a1\n</failure>"), 1);
    cr_expect_eq(occurrences("<error type=\"error\" message=\"cut short\">"), 1);
}

Test(report, the_page_shows_failures_first_and_names_as_text) {
    add_one_of_each();
    publish(gr_report_write_html);
    cr_expect_eq(occurrences("<h1>3 of 4 failed</h1>"), 1);
    cr_expect_gt(strstr(text, "<td>fine"), strstr(text, "<bdi>broken"));
    cr_expect_eq(occurrences("<script>"), 1);
    cr_expect_eq(occurrences("bless -- &#39;my goldens&#39; &#39;-&lt;script&gt;$(x)é&#39; new</code>"), 1);
    cr_expect_eq(occurrences("goldrast bless"), 3);
    cr_expect_eq(occurrences("<b>1</b> of 2 pixels differ, by up to <b>5</b>/255 at 1, 0"), 1);
    cr_expect_eq(occurrences("absent.png"), 1);
    cr_expect_eq(occurrences("src=\"data:image/png;base64,"), 4);
    cr_expect_eq(occurrences("src=") + occurrences("href=") + occurrences("url("), 4);
}

Test(report, bless_commands_name_a_separate_folder_of_goldens) {
    add_one_of_each();
    gr_report_set_goldens(report, "ref images");
    publish(gr_report_write_html);
    cr_expect_eq(occurrences("goldrast bless --goldens &#39;ref images&#39; -- &#39;my goldens&#39; "), 3);
}

Test(report, many_failures_make_a_bounded_page_that_says_so) {
    for (int i = 0; i < 1200; i++)
        cr_assert(gr_report_add(report, &(gr_result){"n", GR_RESULT_MISSING, .actual_path = "b.png"}));
    publish(gr_report_write_html);
    cr_expect_eq(occurrences("<article>"), 1000);
    cr_expect_eq(occurrences("<img"), 100);
    cr_expect_eq(occurrences("To bound its size"), 1);
}

Test(report, images_past_the_budget_are_left_out) {
    FILE *stream = fmemopen(text, sizeof text, "w");
    cr_assert_not_null(stream);
    size_t budget = 100; /* one small file takes about 70 bytes */
    for (int i = 0; i < 2; i++) gr_report_write_viewer(stream, &(gr_result){.actual_path = "b.png"}, &budget);
    fclose(stream);
    cr_expect_eq(occurrences("<img"), 1);
    cr_expect_eq(occurrences("Not shown"), 1);
}

Test(report, embedded_images_read_back_exactly) {
    uint8_t pixels[48];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)(i * i * 7);
    const gr_image images[] = {{4, 3, GR_FORMAT_RGBA8, 0, pixels}, {2, 3, GR_FORMAT_RGBA16, 0, pixels}};
    for (int i = 0; i < 2; i++) {
        gr_report_png png;
        cr_assert(gr_report_png_encode(&images[i], &png));
        FILE *stream = fopen("c.png", "wb");
        cr_assert(stream && fwrite(png.bytes, png.size, 1, stream) == 1 && fclose(stream) == 0);
        free(png.bytes);
        gr_image back;
        cr_assert_eq(gr_image_read("c.png", &back, NULL), GR_OK);
        cr_expect(back.format == images[i].format && memcmp(back.pixels, pixels, sizeof pixels) == 0);
        gr_image_free(&back);
    }
}

Test(report, base64_follows_rfc_4648) {
    FILE *stream = fmemopen(text, sizeof text, "w");
    cr_assert_not_null(stream);
    for (size_t size = 4; size <= 6; size++)
        gr_report_png_write_uri(stream, &(gr_report_png){(uint8_t *)"foobar", size});
    fclose(stream);
    cr_expect_str_eq(text,
                     "data:image/png;base64,Zm9vYg==data:image/png;base64,Zm9vYmE=data:image/png;base64,Zm9vYmFy");
}

Test(report, a_path_that_cannot_be_made_is_named) {
    cr_redirect_stderr();
    cr_expect_not(gr_report_write_html(report, "a.png/index.html"));
    fflush(stderr);
    cr_expect_stderr_eq_str("goldrast: cannot make the folder \"a.png\": File exists\n");
}

Test(report, folders_are_listed_in_order_without_hidden_files_or_loops) {
    cr_assert(gr_files_make_parent("a/deep/") && gr_files_make_parent("a/deep/c") && gr_files_make_parent(".git/d"));
    cr_assert(link("a.png", "a/deep/c") == 0 && link("a.png", ".git/d") == 0 && symlink("..", "a/loop") == 0);
    const char *spellings[] = {".", "./"}, *names[] = {"a.png", "a/deep/c", "b.png"};
    for (int i = 0; i < 2; i++) {
        gr_files files;
        cr_assert(gr_files_list(spellings[i], &files));
        cr_assert_eq(files.count, 3);
        for (int n = 0; n < 3; n++) cr_expect_str_eq(files.names[n], names[n]);
        gr_files_free(&files);
    }
}
