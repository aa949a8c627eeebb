/* A Criterion test that checks a picture against its golden in examples/goldens. Run it with `make test-example`, and
 * accept a change with `GOLDRAST_BLESS=1 make test-example`. */
#include <criterion/criterion.h>
#include <goldrast/goldens.h>
#include <goldrast/goldrast.h>

enum { SIZE = 64 };

/* Stands for your renderer: a white cross on blue. */
static gr_status render_flag(gr_context *context, uint8_t *pixels) {
    static const struct {
        gr_rect rect;
        gr_color color;
    } parts[] = {
        {{0, 0, SIZE, SIZE}, {{0, 0.25f, 0.75f, 1}}},
        {{16, 0, 12, SIZE}, {{1, 1, 1, 1}}},
        {{0, 26, SIZE, 12}, {{1, 1, 1, 1}}},
    };
    gr_texture target;
    gr_status status = gr_texture_create(context, &(gr_texture_desc){.width = SIZE, .height = SIZE}, &target);
    for (size_t i = 0; i < sizeof parts / sizeof *parts && status == GR_OK; i++) {
        gr_clear_desc clear = {.framebuffer.color[0].texture = target, .rect = &parts[i].rect, .color = parts[i].color};
        status = gr_clear(context, &clear);
    }
    return status == GR_OK ? gr_texture_read(context, &(gr_region){.texture = target}, pixels, (gr_pitch){0}) : status;
}

Test(pictures, flag) {
    static uint8_t pixels[SIZE * SIZE * 4];
    gr_context *context = NULL;
    gr_error error;
    cr_assert_eq(gr_context_create(NULL, &context, &error), GR_OK, "%s", error.message);
    cr_assert_eq(render_flag(context, pixels), GR_OK, "%s", gr_context_message(context));
    gr_context_destroy(context);

    gr_image image = {.width = SIZE, .height = SIZE, .format = GR_FORMAT_BGRA8, .pixels = pixels};
    cr_assert(gr_golden_check("examples/goldens", "flag", &image, &error), "%s", error.message);
}
