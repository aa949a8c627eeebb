/* goldrast render: a frame of an input, or the target part of the way through it, as a PNG file and a hash. */
#include "cli/command.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/record.h"
#include "cli/sh_options.h"
#include "cli/sh_source.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { WHITE = 255, LIGHT_GREY = 207 };

typedef struct job {
    const char *input, *output, *sink;
    gr_input_request request;
    bool all_frames, depth, stencil;
    gr_scene_options scene;
    uint32_t failures;
    gr_records out;
} job;

/* The depth or stencil of a texel, on a scale of its format's own. NaN and infinities count as 0. */
static double buffer_value(const gr_image *image, size_t index, bool stencil) {
    const uint8_t *texel = (const uint8_t *)image->pixels + index * gr_format_row_bytes(image->format, 1);
    if (stencil) return texel[image->format == GR_FORMAT_S8 ? 0 : image->format == GR_FORMAT_D24S8 ? 3 : 4];
    if (image->format == GR_FORMAT_S8) return 0;
    if (image->format == GR_FORMAT_D16) return texel[0] | texel[1] << 8;
    if (image->format == GR_FORMAT_D24X8 || image->format == GR_FORMAT_D24S8)
        return texel[0] | texel[1] << 8 | texel[2] << 16;
    float depth = 0;
    memcpy(&depth, texel, sizeof depth);
    return isfinite(depth) ? (double)depth : 0;
}

/* The greatest value is white, unless all are 0. In a depth buffer it is often the background and far from the rest,
 * so those are stretched from black to light grey without it. Stencil values are stretched from 0. */
static void make_grey(const gr_image *image, bool stencil, uint8_t *rgba) {
    size_t count = (size_t)image->width * image->height;
    double least = HUGE_VAL, second = -HUGE_VAL, greatest = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        double value = buffer_value(image, i, stencil);
        if (value < least) least = value;
        if (value < greatest && value > second) second = value;
        if (value > greatest) second = greatest, greatest = value;
    }
    double low = stencil ? 0 : least, high = stencil ? greatest : second, top = stencil ? WHITE : LIGHT_GREY;
    for (size_t i = 0; i < count; i++) {
        double value = buffer_value(image, i, stencil), grey = high > low ? (value - low) * top / (high - low) : 0;
        memset(rgba + 4 * i, value == greatest && greatest != 0 ? WHITE : (int)(grey + 0.5), 3);
        rgba[4 * i + 3] = WHITE;
    }
}

static gr_status write_png(const job *j, const gr_image *image, const char *path, gr_error *error) {
    if (!j->depth && !j->stencil) return gr_image_write_png(image, path, error);
    gr_image grey = {.width = image->width, .height = image->height, .format = GR_FORMAT_RGBA8};
    grey.pixels = calloc((size_t)image->width * image->height, 4);
    if (!grey.pixels) return gr_input_fail(error, GR_ERR_MEMORY, path, "out of memory for the picture");
    make_grey(image, j->stencil, grey.pixels);
    gr_status status = gr_image_write_png(&grey, path, error);
    free(grey.pixels);
    return status;
}

/* OUT.png becomes OUT-000012.png. NULL if out of memory. */
static char *numbered_path(const char *output, uint32_t frame) {
    size_t length = strlen(output), size = length + 32;
    if (length >= 4 && strcasecmp(output + length - 4, ".png") == 0) length -= 4;
    char *path = malloc(size);
    if (path) snprintf(path, size, "%.*s-%06" PRIu32 ".png", (int)length, output, frame);
    return path;
}

static void print_picture(job *j, const gr_input_picture *picture, const gr_hash *hash, const char *path) {
    gr_records *out = &j->out;
    if (!out->json) {
        printf(path ? "%s  %s\n" : "%s\n", hash->text, path);
        return;
    }
    if (!out->depth) {
        gr_record_open(out);
        gr_record_text(out, "input", j->input);
        gr_record_word(out, "buffer", j->depth ? "depth" : j->stencil ? "stencil" : "color");
        gr_record_open_list(out, "pictures");
    }
    gr_record_open(out);
    gr_record_integer(out, "frame", picture->frame);
    if (j->request.has_draw) gr_record_integer(out, "draw", j->request.draw);
    gr_record_integer(out, "width", picture->image.width);
    gr_record_integer(out, "height", picture->image.height);
    gr_record_word(out, "format", gr_format_name(picture->image.format));
    gr_record_word(out, "hash", hash->text);
    gr_record_text(out, "file", path);
    gr_record_close(out);
}

static gr_status take_picture(void *user, const gr_input_picture *picture, gr_error *error) {
    job *j = user;
    const gr_image *image = &picture->image;
    j->failures = picture->failures;
    if (j->stencil && image->format != GR_FORMAT_S8 && image->format != GR_FORMAT_D24S8 &&
        image->format != GR_FORMAT_D32F_S8X24)
        return gr_input_fail(error, GR_ERR_INVALID, j->input, "the depth buffer is %s, which has no stencil",
                             gr_format_name(image->format));
    char *numbered = NULL;
    if (j->output && j->all_frames) {
        numbered = numbered_path(j->output, picture->frame);
        if (!numbered) return gr_input_fail(error, GR_ERR_MEMORY, j->output, "out of memory for the name");
    }
    const char *path = numbered ? numbered : j->output;
    gr_hash hash;
    gr_status status = gr_image_hash(image, &hash, error);
    if (status == GR_OK && path) status = write_png(j, image, path, error);
    if (status == GR_OK) print_picture(j, picture, &hash, path);
    free(numbered);
    return status;
}

static gr_status render(gr_context *context, job *j, bool *unfinished, gr_error *error) {
    if (j->all_frames) return gr_input_render_all(context, j->input, &j->request, take_picture, j, unfinished, error);
    gr_input_picture picture;
    gr_status status = gr_input_render(context, j->input, &j->request, &picture, error);
    if (status != GR_OK) return status;
    *unfinished = picture.unfinished;
    status = take_picture(j, &picture, error);
    free(picture.image.pixels);
    return status;
}

/* Gives the number of arguments that are left, or -1. `for_shapes` says whether an option needs the input to be one. */
static int read_options(job *j, int count, char **arguments, bool *for_shapes) {
    gr_option options[] = {
        [GR_SCENE_OPTION_COUNT] = {.name = "output", .letter = 'o', .text = &j->output},
        {.name = "frame", .number = &j->request.frame, .given = &j->request.has_frame},
        {.name = "draw", .number = &j->request.draw, .given = &j->request.has_draw},
        {.name = "scope", .text = &j->request.scope},
        {.name = "sink", .text = &j->sink},
        {.name = "all-frames", .flag = &j->all_frames},
        {.name = "depth", .flag = &j->depth},
        {.name = "stencil", .flag = &j->stencil},
        {.name = "json", .flag = &j->out.json},
        {0},
    };
    gr_scene_option_rows(options, &j->scene, for_shapes);
    return gr_options_parse("render", options, count, arguments);
}

static gr_exit run(int count, char **arguments) {
    job j = {0};
    bool for_shapes = false;
    count = read_options(&j, count, arguments, &for_shapes);
    if (count < 0) return GR_EXIT_ERROR;
    if (count != 1) return gr_command_fail("render takes one INPUT, but got %d; see 'goldrast render --help'", count);
    if (j.depth && j.stencil) return gr_command_fail("render: use --depth or --stencil, not both");
    if (j.all_frames && (j.request.has_frame || j.request.has_draw))
        return gr_command_fail("render: --all-frames cannot go with --frame or --draw");
    j.input = arguments[0];
    j.request.plane = j.depth || j.stencil ? GR_INPUT_DEPTH_STENCIL : GR_INPUT_COLOR;
    if (gr_scene_accepts(j.input, &j.scene))
        j.request.scene = &j.scene;
    else if (for_shapes)
        return gr_scene_refuse_options("render", j.input);
    else
        gr_command_stop_recording();
    if (j.request.scene && j.request.scope) return gr_command_fail("render: --scope is for captures");
    j.all_frames |= j.scene.turntable && !j.request.has_frame;

    gr_context *context = NULL;
    gr_error error;
    bool unfinished = false;
    gr_context_desc desc = {0};
    if (j.sink && !gr_options_sink(j.sink, &desc.sink)) return GR_EXIT_ERROR;
    gr_status status = gr_context_create(&desc, &context, &error);
    if (status == GR_OK) status = render(context, &j, &unfinished, &error);
    gr_context_destroy(context);
    if (j.out.depth) {
        gr_record_close_list(&j.out);
        if (status != GR_OK) gr_record_text(&j.out, "error", error.message);
        if (j.failures) gr_record_integer(&j.out, "failed_shapes", j.failures);
        if (status == GR_OK && !j.request.has_frame) gr_record_flag(&j.out, "unfinished", unfinished);
        gr_record_close(&j.out);
    }
    if (status != GR_OK) return gr_command_fail("%s", error.message);
    if (unfinished) fprintf(stderr, "goldrast: %s is unfinished; it was read up to its last whole frame\n", j.input);
    if (j.failures) return gr_command_fail("%s: %" PRIu32 " of its shapes could not be drawn", j.input, j.failures);
    return GR_EXIT_OK;
}

const gr_subcommand gr_subcommand_render = {
    .name = "render",
    .summary = "render a capture, a .SH shape or a scene to a PNG file, and print its hash",
    .help = "Usage: goldrast render INPUT [-o OUT.png] [OPTION]...\n\n"
            "Renders an input and prints its hash. INPUT is a capture, whose last frame is taken; a .SH\n"
            "shape, or its name in --game; a .shscene file; or a LIB archive or folder, which gives a\n"
            "contact sheet of its shapes. Frames and draws count from 0.\n\n"
            "  -o, --output FILE  also write the picture as a PNG file\n"
            "  --frame N          render this frame\n"
            "  --all-frames       render every frame, to OUT-000000.png and so on\n"
            "  --draw N           the target of this draw of the frame, just after it\n"
            "  --scope NAME       make only the draws in this scope of a capture\n"
            "  --depth            the depth buffer, as greys stretched from near (black) to far (white)\n"
            "  --stencil          the stencil buffer, as greys from 0 (black) to the greatest value (white)\n"
            "  --sink NAME        draw with cpu (the default), vulkan or metal\n"
            "  --json             print the frame, size, format and hash as JSON\n\n"
            "With --depth or --stencil, the hash is that of the whole depth and stencil buffer.\n\n"
            "For shapes. The palette and textures are found beside INPUT, loose or in archives.\n" GR_SOURCE_HELP
            "  --palette FILE     use this, not PALETTE.PAL\n"
            "  --set NAME=VALUE   frame, detail, destroyed, pixels or an import; 'goldrast info' lists them\n"
            "  --size WxH         of the picture (640x480), or of a sheet's cell (160x120)\n"
            "  --view A,B         frame it from A degrees right of the nose and B above it (40,25)\n"
            "  --eye R,U,F        or look from here: right, up and forward in feet\n"
            "  --target R,U,F     what --eye looks at (0,0,0)\n"
            "  --roll DEGREES     bank the camera (0)\n"
            "  --fov DEGREES      the width of the view (30)\n"
            "  --zoom N           magnify, from 0.1 to 10 (1)\n"
            "  --light R,U,F      the way that sunlight travels, or none (from the viewer's upper left)\n"
            "  --highlights on    brighten faces that are square to the sun (off)\n"
            "  --background N     a palette index (a dark blue)\n"
            "  --sort KEY         order objects by distance (the default) or centroid\n"
            "  --turntable N      N frames of one turn, to OUT-000000.png and so on; --frame picks one\n"
            "  --columns N        of a sheet. A shape that fails gets a red label, and the exit status is 2\n\n"
            "Examples:\n"
            "  goldrast render game.grc --frame 3 --draw 12 -o step.png\n"
            "  goldrast render f16 --game ~/FA --set _PLgearDown=1 --view 90,0 -o f16.png\n"
            "  goldrast render ~/FA/FA_2.LIB -o sheet.png\n",
    .run = run,
};
