/* Fills a folder with seeds for fuzz/capture.c: captures of random scenes and of polygons, and their bare streams of
 * records. */
#include "capture/chunks.h"
#include "harness.h"
#include "support/scene.h"

#include <stdlib.h>

enum { SCENES = 200, MOST_BYTES = 32768 };

/* False if the stream is too long to be a seed. */
static bool write_stream(const char *capture, const char *path) {
    static uint8_t bytes[MOST_BYTES];
    gr_chunks in = {0};
    gr_replay_info info;
    gr_chunks_open(&in, capture, &info);
    size_t size = 0;
    for (; size < MOST_BYTES; size++) {
        gr_chunks_get(&in, &bytes[size], 1);
        if (!gr_chunks_ok(&in)) break;
    }
    gr_chunks_close(&in);
    if (size == MOST_BYTES) return false;
    write_file(path, bytes, size);
    return true;
}

static gr_texture texture_of(gr_context *context, uint32_t width, uint32_t height, gr_format format) {
    gr_texture_desc desc = {.width = width, .height = height, .format = format};
    gr_texture texture;
    require(gr_texture_create(context, &desc, &texture) == GR_OK, "there is a texture");
    return texture;
}

/* The random scenes of polygons are too long for seeds. This draws one polygon, and expands it through a palette. */
static void record_polygon(const char *path, gr_polygon polygon) {
    enum { SIDE = 16, ONE = 1 << 16 };
    static const gr_corner corners[] = {{.x = -ONE, .y = ONE, .depth = ONE},
                                        {.x = 20 * ONE, .y = 2 * ONE, .u = 9 * ONE, .depth = 2 * ONE},
                                        {.x = 9 * ONE, .y = 19 * ONE, .v = 5 * ONE, .depth = 3 * ONE},
                                        {.x = ONE, .y = 8 * ONE, .depth = ONE}};
    static const uint32_t colors[256] = {0xff000000, 0xffffffff};
    gr_context *context = NULL;
    require(gr_context_create(&(gr_context_desc){.threads = 1}, &context, NULL) == GR_OK, "there is a context");
    require(gr_capture_start(context, &(gr_capture_desc){.path = path}) == GR_OK, "the capture starts");
    gr_texture texture = texture_of(context, 4, 4, GR_FORMAT_R8_UINT);
    gr_polygons_desc desc = {.polygons = &polygon,
                             .polygon_count = 1,
                             .corners = corners,
                             .corner_count = polygon.corner_count,
                             .textures = &texture,
                             .texture_count = 1,
                             .sorted = polygon.flags};
    desc.tables = texture_of(context, 256, 2, GR_FORMAT_R8_UINT);
    desc.target.texture = texture_of(context, SIDE, SIDE, GR_FORMAT_R8_UINT);
    gr_palette_desc palette = {.indices = desc.target.texture, .colors = colors};
    palette.picture = texture_of(context, SIDE, SIDE, GR_FORMAT_BGRA8);
    require(!gr_draw_polygons(context, &desc) && !gr_apply_palette(context, &palette) &&
                !gr_present(context, palette.picture),
            "a polygon is drawn");
    gr_context_destroy(context);
}

static void write_polygon_seeds(const char *folder) {
    char stream[4096];
    scratch_path capture = scratch("polygon.grc");
    for (int fill = 0; fill <= GR_POLYGON_UNFILLED; fill++) {
        for (int mapping = 0; mapping <= GR_MAPPING_PERSPECTIVE; mapping++) {
            gr_polygon polygon = {.corner_count = 4 - (fill + mapping) % 3, .fill = fill, .mapping = mapping};
            polygon.flags = fill, polygon.color = 1, polygon.shade = mapping;
            record_polygon(capture.text, polygon);
            (void)snprintf(stream, sizeof stream, "%s/polygon.%d.%d.records", folder, fill, mapping);
            require(write_stream(capture.text, stream), "a polygon's stream is short");
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    write_polygon_seeds(argv[1]);
    char capture[4096], stream[4096];
    (void)snprintf(capture, sizeof capture, "%s/scene.grc", argv[1]);
    setenv("GOLDRAST_CAPTURE", capture, 1);
    for (uint32_t number = 1; number <= SCENES; number++) {
        if (scene_run(number, &(scene_options){.threads = 1}).error.status != GR_OK) return 1;
        if (number > 1) (void)snprintf(capture, sizeof capture, "%s/scene.%" PRIu32 ".grc", argv[1], number);
        (void)snprintf(stream, sizeof stream, "%s/scene.%" PRIu32 ".records", argv[1], number);
        if (!write_stream(capture, stream) || number % 8) (void)remove(capture);
    }
    return 0;
}
