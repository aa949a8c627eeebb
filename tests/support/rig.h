/* A context with one framebuffer, for tests that draw through the public API and look at every sample.
 * Any call that fails ends the test. */
#ifndef TESTS_SUPPORT_RIG_H
#define TESTS_SUPPORT_RIG_H

#include "random.h"

#include <criterion/criterion.h>
#include <goldrast/goldrast.h>

/* Defines a test on the oracle and one on the default path. The body has `isa`. */
#define PATH_TEST(suite, name)                                                                                         \
    static void suite##_##name##_on(gr_isa isa);                                                                       \
    Test(suite, name##_on_the_oracle) { suite##_##name##_on(GR_ISA_SCALAR); }                                          \
    Test(suite, name) { suite##_##name##_on(GR_ISA_DEFAULT); }                                                         \
    static void suite##_##name##_on(gr_isa isa)

/* As cr_assert, which is too slow to run for every sample. */
#define RIG_ASSERT(condition, ...)                                                                                     \
    do {                                                                                                               \
        if (!(condition)) cr_assert_fail(__VA_ARGS__);                                                                 \
    } while (0)

#define RIG_CALL(r, call) RIG_ASSERT((call) == GR_OK, "%s", gr_context_message((r)->context))

/* Six tiles, of which four are partial. The viewport's sides are powers of two, so that it rounds nothing. */
enum { RIG_WIDTH = 150, RIG_HEIGHT = 90, RIG_PIXELS = RIG_WIDTH * RIG_HEIGHT };
enum { RIG_VIEW_WIDTH = 256, RIG_VIEW_HEIGHT = 128 };

#define RIG_EACH_PIXEL(x, y)                                                                                           \
    for (int(y) = 0; (y) < RIG_HEIGHT; (y)++)                                                                          \
        for (int(x) = 0; (x) < RIG_WIDTH; (x)++)

enum { RIG_VALUE_SLOT = 4 };

typedef struct rig_vertex {
    gr_color position; /* floats, or 16.16 for the fixed-point stage */
    gr_color value;    /* location 1, which the default fragment shader gives as the colour */
} rig_vertex;

typedef struct rig {
    gr_context *context;
    gr_framebuffer framebuffer;
    gr_format depth_format;
    uint32_t samples;
    gr_shader copy_value;
    gr_color *colors;  /* rig_read fills these three */
    uint32_t *depths;  /* the integer, or the float's bits */
    uint8_t *stencils; /* this and depth are of sample 0 */
} rig;

#define RIG_NO_DEPTH GR_FORMAT_COUNT

rig rig_open(gr_isa isa, gr_format color, gr_format depth, uint32_t samples);
rig rig_open_sink(gr_sink_kind sink, gr_isa isa, gr_format color, gr_format depth, uint32_t samples);
rig rig_open_context(gr_context_desc desc, gr_format color, gr_format depth, uint32_t samples);
void rig_close(rig *r);
gr_texture rig_target(rig *r, gr_format format);
gr_shader rig_shader(rig *r, gr_ir *ir); /* destroys `ir` */

/* Colour becomes zero. */
void rig_clear(rig *r, float depth, uint8_t stencil);

/* Adds the framebuffer and the vertices to `desc`, and the count, viewport and fragment shader if it has none. */
void rig_draw(rig *r, gr_draw_desc desc, const rig_vertex *vertices, uint32_t count);

/* Two triangles of one depth and value. They face the front unless the state says that clockwise does. */
void rig_draw_rect(rig *r, gr_draw_desc desc, gr_rect rect, float depth, gr_color value);

void rig_read(rig *r);

/* The vertex that lands on (x, y) in pixels at depth z. */
rig_vertex rig_at(double x, double y, double z, double w, gr_color value);
void rig_to_fixed(rig_vertex *vertices, uint32_t count);

gr_rect rig_random_rect(rng *random);

/* Where a sample lies, in 1/256 pixel from the pixel's top left: Direct3D's standard pattern. */
int rig_sample_offset(uint32_t samples, uint32_t sample, int axis);

/* The definition of each comparison, with no bit tricks. */
bool rig_compare(gr_compare compare, double incoming, double stored);

extern const gr_rect RIG_WHOLE;
extern const gr_blend_state RIG_ADD;
extern const gr_fixed_transform RIG_IDENTITY;

static inline gr_color rig_grey(float value) { return (gr_color){{value, value, value, value}}; }

static inline const float *rig_color(const rig *r, int x, int y, uint32_t sample) {
    return r->colors[sample * RIG_PIXELS + y * RIG_WIDTH + x].f;
}

static inline bool rig_in_rect(gr_rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + (int)rect.width && y >= rect.y && y < rect.y + (int)rect.height;
}

#endif
