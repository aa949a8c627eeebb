#include "cli/report_viewer.h"

#include "cli/report_png.h"
#include "cli/text.h"

#include <goldrast/compare.h>
#include <inttypes.h>
#include <stdlib.h>

enum { EXPECTED, ACTUAL, DIFFERENCE, PANELS };

typedef struct viewer {
    gr_image images[PANELS]; /* all zeros where there is none */
    gr_report_png pngs[PANELS];
    gr_diff diff;
} viewer;

static void write_note(FILE *stream, const char *text) {
    fputs("<p class=\"note\">Not shown: ", stream);
    gr_text_xml(stream, text);
    fputs("</p>\n", stream);
}

static void load(FILE *stream, const gr_result *result, viewer *view) {
    const char *paths[] = {result->expected_path, result->actual_path};
    gr_image *images = view->images;
    gr_error error;
    for (int i = EXPECTED; i <= ACTUAL; i++)
        if (paths[i] && gr_image_read(paths[i], &images[i], &error) != GR_OK) write_note(stream, error.message);
    if (!images[EXPECTED].pixels || !images[ACTUAL].pixels) return;
    if (gr_image_diff(&images[EXPECTED], &images[ACTUAL], NULL, &view->diff, &error) != GR_OK ||
        gr_image_heat_map(&images[EXPECTED], &images[ACTUAL], NULL, &images[DIFFERENCE], &error) != GR_OK)
        write_note(stream, error.message);
    if (!result->map_path) return;
    gr_image_free(&images[DIFFERENCE]);
    if (gr_image_read(result->map_path, &images[DIFFERENCE], &error) != GR_OK) write_note(stream, error.message);
}

/* Returns the bytes of all the files. */
static size_t encode(FILE *stream, viewer *view) {
    size_t size = 0;
    for (int i = 0; i < PANELS; i++) {
        if (view->images[i].pixels && !gr_report_png_encode(&view->images[i], &view->pngs[i]))
            write_note(stream, "an image, for lack of memory.");
        size += view->pngs[i].size;
    }
    return size;
}

static void write_counts(FILE *stream, const gr_diff *diff) {
    if (!diff->over[0].pixels) return;
    fprintf(stream,
            "<p class=\"counts\"><b>%" PRIu64 "</b> of %" PRIu64 " pixels differ, by up to <b>%" PRIu32
            "</b>/255 at %" PRIu32 ", %" PRIu32,
            diff->over[0].pixels, diff->compared, diff->worst_pixel.difference, diff->worst_pixel.x,
            diff->worst_pixel.y);
    for (int i = 1; i < GR_DIFF_THRESHOLDS && diff->over[i].pixels; i++)
        fprintf(stream, " <span>over %" PRIu32 ": %" PRIu64 "</span>", diff->over[i].threshold, diff->over[i].pixels);
    fputs("</p>\n", stream);
}

/* The script adds the swipe and the magnifiers, which start on the worst pixel. */
static void write_panels(FILE *stream, const viewer *view) {
    static const char *const roles[PANELS] = {"expected", "actual", "difference"};
    uint32_t width = 0, height = 0;
    for (int i = 0; i < PANELS; i++) {
        if (view->images[i].width > width) width = view->images[i].width;
        if (view->images[i].height > height) height = view->images[i].height;
    }
    fprintf(stream,
            "<div class=\"viewer\" data-x=\"%" PRIu32 "\" data-y=\"%" PRIu32 "\" style=\"--width:%" PRIu32
            ";--height:%" PRIu32 "\">\n",
            view->diff.worst_pixel.x, view->diff.worst_pixel.y, width, height);
    for (int i = 0; i < PANELS; i++) {
        const gr_image *image = &view->images[i];
        if (!view->pngs[i].bytes) continue;
        fprintf(stream,
                "<figure class=\"%s\"><figcaption>%s <span>%" PRIu32 " &times; %" PRIu32 "</span></figcaption>"
                "<div class=\"stage\"><img alt=\"%s\" style=\"--own:%" PRIu32 "\" src=\"",
                roles[i], roles[i], image->width, image->height, roles[i], image->width);
        gr_report_png_write_uri(stream, &view->pngs[i]);
        fputs("\"></div></figure>\n", stream);
    }
    fputs("</div>\n", stream);
}

void gr_report_write_viewer(FILE *stream, const gr_result *result, size_t *budget) {
    viewer view = {0};
    load(stream, result, &view);
    write_counts(stream, &view.diff);
    size_t size = encode(stream, &view);
    if (size > *budget) {
        write_note(stream, "the images, to bound this page's size. Check fewer inputs, with --filter, to see them.");
    } else if (size) {
        *budget -= size;
        write_panels(stream, &view);
    }
    for (int i = 0; i < PANELS; i++) {
        gr_image_free(&view.images[i]);
        free(view.pngs[i].bytes);
    }
}
