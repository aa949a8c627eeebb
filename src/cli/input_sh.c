#include "cli/input_sh.h"
#include "cli/sh_camera.h"
#include "cli/sh_label.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480, CELL_WIDTH = 160, CELL_HEIGHT = 120 };

typedef struct drawing {
    gr_context *context;
    gr_scene scene;
    gr_sh_engine *engine;
    gr_rect cell; /* the first; it is the whole picture unless the scene is a sheet */
    uint32_t columns;
    gr_sh_view *views; /* one for each cell, found in the first frame that is drawn */
    bool framed;
    gr_input_picture picture;
    gr_error *error;
} drawing;

static void warn(void *user, const char *message) { gr_input_warn(((const drawing *)user)->scene.path, message); }

static gr_status from_context(const drawing *d, gr_status status) {
    if (status == GR_OK) return GR_OK;
    return gr_input_fail(d->error, status, d->scene.path, "%s", gr_context_message(d->context));
}

/* Index 255 is left out, since palettes keep a marker there. */
static uint8_t nearest_index(const drawing *d, int red, int green, int blue) {
    const gr_sh_palette *palette = gr_sh_get_palette(d->engine);
    int best = 0, least = INT32_MAX;
    for (int i = 0; i < UINT8_MAX; i++) {
        int r = palette->colors[i][0] - red, g = palette->colors[i][1] - green, b = palette->colors[i][2] - blue;
        if (r * r + g * g + b * b < least) best = i, least = r * r + g * g + b * b;
    }
    return (uint8_t)best;
}

static gr_status lay_out(drawing *d) {
    const gr_scene *scene = &d->scene;
    d->cell = (gr_rect){.width = scene->settings.width, .height = scene->settings.height};
    if (!d->cell.width)
        d->cell = scene->is_sheet ? (gr_rect){0, 0, CELL_WIDTH, CELL_HEIGHT} : (gr_rect){0, 0, WIDTH, HEIGHT};
    uint32_t cells = scene->is_sheet ? scene->count : 1;
    d->columns = scene->columns ? scene->columns : 1;
    while (!scene->columns && d->columns * d->columns < cells) d->columns++;
    uint64_t rows = (cells - 1) / d->columns + 1, width = (uint64_t)d->columns * d->cell.width;
    uint64_t height = rows * (d->cell.height + (scene->is_sheet ? GR_LABEL_HEIGHT : 0));
    if (width > GR_MAX_SIZE || height > GR_MAX_SIZE)
        return gr_input_fail(d->error, GR_ERR_LIMIT, scene->path,
                             "the sheet would be %" PRIu64 "x%" PRIu64
                             ", and %d is the most; change --size or --columns",
                             width, height, GR_MAX_SIZE);
    d->picture.image =
        (gr_image){(uint32_t)width, (uint32_t)height, GR_FORMAT_BGRA8, 0, calloc((size_t)(width * height), 4)};
    d->views = calloc(cells, sizeof *d->views);
    if (d->picture.image.pixels && d->views) return GR_OK;
    return gr_input_fail(d->error, GR_ERR_MEMORY, scene->path, "out of memory for the picture");
}

static gr_status begin(drawing *d, const char *path, const gr_input_request *request) {
    static const gr_scene_options defaults;
    if (request->has_draw || request->plane != GR_INPUT_COLOR)
        return gr_input_fail(d->error, GR_ERR_INVALID, path, "--draw, --depth and --stencil are for captures");
    gr_status status = gr_scene_open(&d->scene, path, request->scene ? request->scene : &defaults, d->error);
    if (status == GR_OK) status = lay_out(d);
    if (status != GR_OK) return status;
    gr_sh_engine_desc desc = {.width = d->picture.image.width,
                              .height = d->picture.image.height,
                              .library = d->scene.library,
                              .palette = d->scene.has_palette ? &d->scene.palette : NULL,
                              .sort = d->scene.settings.sort,
                              .warn = warn,
                              .user = d};
    return gr_sh_engine_create(d->context, &desc, &d->engine, d->error);
}

static void end(drawing *d) {
    gr_sh_engine_destroy(d->engine);
    gr_scene_close(&d->scene);
    free(d->views);
    free(d->picture.image.pixels);
}

static gr_status draw_cell(drawing *d, gr_sh_view *view, const gr_rect *window, const gr_scene_object *objects,
                           uint32_t count) {
    gr_status status = d->framed ? GR_OK : gr_camera_view(&d->scene, objects, count, window, view, d->error);
    view->window = window;
    if (status == GR_OK) status = gr_sh_set_view(d->engine, view, d->error);
    gr_sh_light light = gr_camera_light(&d->scene.settings, view);
    if (status == GR_OK) status = gr_sh_set_light(d->engine, &light, d->error);
    view->window = NULL;
    for (uint32_t i = 0; status == GR_OK && i < count; i++) {
        gr_sh_object object = gr_camera_object(&d->scene, &objects[i], d->picture.frame);
        status = gr_scene_locate(&d->scene, objects[i].line, gr_sh_add_object(d->engine, &object, d->error), d->error);
    }
    return status == GR_OK ? gr_sh_render(d->engine, d->error) : status;
}

/* Labels go through the context, so that a capture has them. That of a shape which failed is red. */
static gr_status draw_label(const drawing *d, const gr_rect *window, const gr_scene_object *object) {
    uint8_t *indices = malloc((size_t)window->width * GR_LABEL_HEIGHT);
    if (!indices) return gr_input_fail(d->error, GR_ERR_MEMORY, d->scene.path, "out of memory for a label");
    gr_label_draw(indices, window->width, object->name, nearest_index(d, 255, 255, 255),
                  nearest_index(d, object->shape ? 0 : 200, 0, 0));
    gr_box box = {(uint32_t)window->x, (uint32_t)window->y + window->height, 0, window->width, GR_LABEL_HEIGHT, 1};
    gr_status status =
        gr_texture_write(d->context, &(gr_region){gr_sh_indices(d->engine), 0, box}, indices, (gr_pitch){0});
    free(indices);
    return from_context(d, status);
}

static gr_rect window_of(const drawing *d, uint32_t cell) {
    return (gr_rect){(int32_t)(cell % d->columns * d->cell.width),
                     (int32_t)(cell / d->columns * (d->cell.height + GR_LABEL_HEIGHT)), d->cell.width, d->cell.height};
}

static gr_status draw_sheet(drawing *d) {
    gr_scene *scene = &d->scene;
    for (uint32_t i = 0; i < scene->count; i++) {
        gr_rect window = window_of(d, i);
        if (scene->objects[i].shape && draw_cell(d, &d->views[i], &window, &scene->objects[i], 1) != GR_OK)
            gr_scene_drop(scene, &scene->objects[i], d->error);
    }
    gr_status status = GR_OK;
    for (uint32_t i = 0; status == GR_OK && i < scene->count; i++) {
        gr_rect window = window_of(d, i);
        status = draw_label(d, &window, &scene->objects[i]);
    }
    return status;
}

static gr_status draw_frame(drawing *d, uint32_t frame) {
    assert(d->views);
    const gr_scene *scene = &d->scene;
    int32_t background = scene->settings.background;
    gr_texture picture = {0};
    d->picture.frame = frame;
    gr_status status =
        gr_sh_clear(d->engine, background < 0 ? nearest_index(d, 32, 46, 68) : (uint8_t)background, d->error);
    if (status == GR_OK)
        status = scene->is_sheet ? draw_sheet(d) : draw_cell(d, d->views, &d->cell, scene->objects, scene->count);
    if (status == GR_OK) status = gr_sh_present(d->engine, &picture, d->error);
    if (status != GR_OK) return status;
    d->framed = true;
    d->picture.failures = scene->failures;
    gr_region all = {picture, 0, {.width = d->picture.image.width, .height = d->picture.image.height}};
    return from_context(d, gr_texture_read(d->context, &all, d->picture.image.pixels, (gr_pitch){0}));
}

static uint32_t last_frame(const drawing *d) { return d->scene.turns ? d->scene.turns - 1 : 0; }

gr_status gr_input_sh_render(gr_context *context, const char *path, const gr_input_request *request,
                             gr_input_picture *picture, gr_error *error) {
    drawing d = {.context = context, .error = error};
    *picture = (gr_input_picture){.frame = 0};
    gr_status status = begin(&d, path, request);
    if (status == GR_OK && request->frame > last_frame(&d))
        status = gr_input_fail(error, GR_ERR_INVALID, path,
                               "--frame picks a step of --turntable, and the last is %" PRIu32
                               "; for a frame of the shape's animation use --set frame=%" PRIu32,
                               last_frame(&d), request->frame);
    if (status == GR_OK) status = draw_frame(&d, request->frame);
    if (status == GR_OK) {
        *picture = d.picture;
        d.picture.image.pixels = NULL;
    }
    end(&d);
    return status;
}

gr_status gr_input_sh_render_all(gr_context *context, const char *path, const gr_input_request *request,
                                 gr_input_visit *visit, void *user, bool *unfinished, gr_error *error) {
    drawing d = {.context = context, .error = error};
    *unfinished = false;
    gr_status status = begin(&d, path, request);
    for (uint32_t frame = 0; status == GR_OK && frame <= last_frame(&d); frame++) {
        status = draw_frame(&d, frame);
        if (status == GR_OK) status = visit(user, &d.picture, error);
    }
    end(&d);
    return status;
}
