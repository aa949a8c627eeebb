/* A user's program, built against an installed goldrast. It clears a texture and checks it against the golden "red" in
 * the folder that it is given, which needs each library that goldrast depends on. */
#include <goldrast/goldrast.h>
#include <stdio.h>

enum { SIZE = 8 };

static gr_status render(gr_context *context, uint8_t *pixels) {
    gr_texture target;
    gr_status status = gr_texture_create(context, &(gr_texture_desc){.width = SIZE, .height = SIZE}, &target);
    if (status == GR_OK)
        status = gr_clear(context, &(gr_clear_desc){.framebuffer.color[0].texture = target, .color = {{1, 0, 0, 1}}});
    return status == GR_OK ? gr_texture_read(context, &(gr_region){.texture = target}, pixels, (gr_pitch){0}) : status;
}

int main(int argc, char **argv) {
    static uint8_t pixels[SIZE * SIZE * 4];
    gr_context *context = NULL;
    gr_error error = {.message = "the texture is not red"};
    if (argc != 2 || gr_context_create(NULL, &context, NULL) != GR_OK) return 2;
    bool red = render(context, pixels) == GR_OK && pixels[0] == 0 && pixels[2] == 255;
    gr_context_destroy(context);

    gr_image image = {.width = SIZE, .height = SIZE, .format = GR_FORMAT_BGRA8, .pixels = pixels};
    if (red && gr_golden_check(argv[1], "red", &image, &error)) return 0;
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
}
