/* The engine against double-precision geometry: projection, a ray tracer for clipping and mapping, light and order. */
#include "sh/lighting.h"
#include "support/rig.h"

#include <goldrast/capture.h>
#include <goldrast/sh.h>

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define CHECK(call) RIG_ASSERT((call) == GR_OK, "%s", error.message)

enum { WIDTH = 160, HEIGHT = 120, FOOT = 256, SKY = 254, QUARTER = 0x4000 };

/* Offsets in the CODE of CRATE.SH, a cube 40 units wide. */
enum { CRATE_SCALE = 6, CRATE_FIRST_FACE = 0x60, CRATE_FACE_BYTES = 27, CRATE_LAST_FACE = 0xE7 };

static gr_error error;

typedef struct studio {
    gr_context *context;
    gr_sh_library *library;
    gr_sh_engine *engine;
    gr_sh_shape *shapes[8];
    uint32_t shape_count, warnings;
    char warning[800];
    uint8_t pixels[HEIGHT][WIDTH];
} studio;

static void note(void *user, const char *message) {
    studio *s = user;
    s->warnings++;
    (void)snprintf(s->warning, sizeof s->warning, "%s", message);
}

typedef struct setup {
    gr_context_desc context;
    gr_sh_sort sort;
    gr_sh_dispatch dispatch;
    const char *capture;
    bool bare; /* the engine gets no library */
} setup;

static studio *open_studio(setup how) {
    studio *s = calloc(1, sizeof *s);
    CHECK(gr_context_create(&how.context, &s->context, &error));
    if (how.capture) RIG_CALL(s, gr_capture_start(s->context, &(gr_capture_desc){.path = how.capture}));
    CHECK(gr_sh_library_create(&s->library, &error));
    CHECK(gr_sh_library_add(s->library, "tests/sh/samples/files", &error));
    gr_sh_engine_desc desc = {.width = WIDTH,
                              .height = HEIGHT,
                              .library = how.bare ? NULL : s->library,
                              .sort = how.sort,
                              .dispatch = how.dispatch,
                              .warn = note,
                              .user = s};
    CHECK(gr_sh_engine_create(s->context, &desc, &s->engine, &error));
    CHECK(gr_sh_clear(s->engine, SKY, &error));
    return s;
}

static void close_studio(studio *s) {
    gr_sh_engine_destroy(s->engine);
    for (uint32_t i = 0; i < s->shape_count; i++) gr_sh_shape_destroy(s->shapes[i]);
    gr_sh_library_destroy(s->library);
    gr_context_destroy(s->context);
    free(s);
}

static gr_sh_shape *sample(studio *s, const char *name) {
    CHECK(gr_sh_shape_open(s->library, name, &s->shapes[s->shape_count], &error));
    return s->shapes[s->shape_count++];
}

typedef struct crate_edit {
    uint8_t scale, content; /* 0: as it is */
    uint16_t color;
    const char *texture, *last_face; /* the second is four bytes */
} crate_edit;

static gr_sh_shape *crate(studio *s, crate_edit edit) {
    void *bytes;
    size_t size;
    CHECK(gr_sh_library_read(s->library, "CRATE.SH", &bytes, &size, &error));
    uint8_t *code = memmem(bytes, size, "\xff\xff\0\0\x23\0\x08\0", 8);
    if (edit.scale) code[CRATE_SCALE] = edit.scale;
    for (uint8_t *face = code + CRATE_FIRST_FACE; face <= code + CRATE_LAST_FACE; face += CRATE_FACE_BYTES) {
        if (edit.content) face[1] = edit.content;
        face[3] = edit.color & 255, face[4] = edit.color >> 8;
    }
    if (edit.texture) memcpy(memmem(bytes, size, "_crate.PIC", 10), edit.texture, 10);
    if (edit.last_face) memcpy(code + CRATE_LAST_FACE, edit.last_face, 4);
    CHECK(gr_sh_shape_load("CRATE.SH", bytes, size, &s->shapes[s->shape_count], &error));
    free(bytes);
    return s->shapes[s->shape_count++];
}

/* Reads the picture, and clears it for the next. */
static void look(studio *s) {
    RIG_CALL(s,
             gr_texture_read(s->context, &(gr_region){.texture = gr_sh_indices(s->engine)}, s->pixels, (gr_pitch){0}));
    CHECK(gr_sh_clear(s->engine, SKY, &error));
}

static uint8_t center_of(studio *s, gr_sh_object object) {
    CHECK(gr_sh_execute(s->engine, &object, &error));
    look(s);
    return s->pixels[HEIGHT / 2][WIDTH / 2];
}

typedef struct vec {
    double x, y, z;
} vec;

static vec vec_of(gr_sh_vector v) { return (vec){v.right, v.up, v.forward}; }
static vec minus(vec a, vec b) { return (vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static double dot(vec a, vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static void spin(double *from, double *towards, double angle) {
    double c = cos(angle * M_PI / 32768), s = sin(angle * M_PI / 32768), a = *from, b = *towards;
    *from = c * a - s * b, *towards = s * a + c * b;
}

static vec turn(vec v, gr_sh_angles by) {
    spin(&v.x, &v.y, by.roll), spin(&v.z, &v.y, by.pitch), spin(&v.z, &v.x, by.heading);
    return v;
}

static vec turn_back(vec v, gr_sh_angles by) {
    spin(&v.z, &v.x, -by.heading), spin(&v.z, &v.y, -by.pitch), spin(&v.x, &v.y, -by.roll);
    return v;
}

static gr_sh_angles random_angles(rng *r) {
    uint32_t bits = rng_bits(r);
    return (gr_sh_angles){bits & 0xffff, bits >> 16, rng_bits(r) & 0xffff};
}

static gr_sh_vector random_place(rng *r, uint32_t bits) {
    int32_t place[3];
    for (int i = 0; i < 3; i++) place[i] = (int32_t)rng_bits(r) >> (32 - bits);
    return (gr_sh_vector){place[0], place[1], place[2]};
}

Test(engine, projects_as_doubles_do) {
    studio *s = open_studio((setup){0});
    rng r = {1};
    uint32_t compared = 0;
    for (uint32_t i = 0; i < 20000; i++) {
        gr_rect window = {i % 50, i % 31, 100, 75};
        gr_sh_view view = {.eye = random_place(&r, 10 + i % 23), .zoom = 30000 << i % 5, .window = &window};
        view.angles = random_angles(&r);
        gr_sh_vector point = random_place(&r, 10 + i % 23);
        CHECK(gr_sh_set_view(s->engine, &view, &error));
        vec at = turn_back(minus(vec_of(point), vec_of(view.eye)), view.angles);
        double focal = 50.0 * view.zoom / 65536, length = sqrt(dot(at, at));
        int32_t x, y;
        bool ahead = gr_sh_project(s->engine, point, &x, &y);
        if (fabs(at.z - 16) > length / 1000) RIG_ASSERT(ahead == (at.z > 16), "case %u", i);
        if (!ahead || at.z < length / 2) continue;
        compared++;
        RIG_ASSERT(fabs(x / 65536.0 - (window.x + 50 + focal * at.x / at.z)) < focal / 1000, "case %u", i);
        RIG_ASSERT(fabs(y / 65536.0 - (window.y + 37.5 - focal * at.y / at.z)) < focal / 1000, "case %u", i);
    }
    cr_assert_gt(compared, 4000);

    int32_t x, y;
    CHECK(gr_sh_set_view(s->engine, &(gr_sh_view){.zoom = 256 << 16}, &error));
    cr_assert(gr_sh_project(s->engine, (gr_sh_vector){INT32_MAX, INT32_MAX, 17}, &x, &y));
    cr_assert(x == INT32_MAX && y == INT32_MIN, "what is far aside saturates");
    cr_assert_eq(gr_sh_set_view(s->engine, &(gr_sh_view){.zoom = -1}, &error), GR_ERR_INVALID);
    cr_assert_eq(gr_sh_set_view(s->engine, &(gr_sh_view){.window = &(gr_rect){1, 0, WIDTH, 1}}, &error),
                 GR_ERR_INVALID);
    close_studio(s);
}

/* Each side has a red block at its top left and a hole at its bottom right. */
Test(engine, no_side_of_the_crate_is_mirrored) {
    static const gr_sh_angles sides[] = {{0, 0, 0},           {QUARTER, 0, 0},           {2 * QUARTER, 0, 0},
                                         {3 * QUARTER, 0, 0}, {0, QUARTER, 2 * QUARTER}, {0, 3 * QUARTER, 0}};
    studio *s = open_studio((setup){0});
    gr_sh_shape *shape = crate(s, (crate_edit){0});
    for (uint32_t i = 0; i < GR_COUNT_OF(sides); i++) {
        vec eye = turn((vec){0, 0, -52 * FOOT}, sides[i]);
        gr_sh_view view = {.eye = {lround(eye.x), lround(eye.y), lround(eye.z)}, .angles = sides[i]};
        CHECK(gr_sh_set_view(s->engine, &view, &error));
        (void)center_of(s, (gr_sh_object){.shape = shape});
        const uint8_t *block = gr_sh_get_palette(s->engine)->colors[s->pixels[HEIGHT / 2 - 45][WIDTH / 2 - 45]];
        cr_expect(block[0] > 200 && block[1] < 80, "side %u has no red block", i);
        cr_expect_eq(s->pixels[HEIGHT / 2 + 35][WIDTH / 2 + 35], SKY, "side %u has no hole", i);
        cr_expect_neq(s->pixels[HEIGHT / 2 + 35][WIDTH / 2 - 35], SKY, "side %u", i);
        cr_expect_neq(s->pixels[HEIGHT / 2 - 35][WIDTH / 2 + 35], SKY, "side %u", i);
    }
    close_studio(s);
}

typedef struct tracer {
    vec corners[6][4]; /* units */
    double uv[6][4][2];
    uint32_t face_count;
    gr_sh_picture picture;
} tracer;

static void keep_face(void *user, const gr_sh_face *face) {
    tracer *t = user;
    for (int i = 0; i < 4; i++) {
        t->corners[t->face_count][i] = vec_of(face->corners[i]);
        for (int j = 0; j < 2; j++) t->uv[t->face_count][i][j] = face->uv[i][j];
    }
    t->face_count++;
}

/* The index that a ray meets on a side that faces it. `ray` is 1 deep, and `near` is in units. */
static uint8_t trace(const tracer *t, vec eye, vec ray, double near) {
    for (int f = 0; f < 6; f++) {
        const vec *c = t->corners[f];
        vec out = {(c[0].x + c[2].x) / 40, (c[0].y + c[2].y) / 40, (c[0].z + c[2].z) / 40};
        double depth = (20 - dot(out, eye)) / dot(out, ray), uv[2];
        if (dot(out, eye) <= 20 || !(depth >= near)) continue;
        vec hit = minus((vec){eye.x + ray.x * depth, eye.y + ray.y * depth, eye.z + ray.z * depth}, c[0]);
        double a = dot(hit, minus(c[1], c[0])) / 1600, b = dot(hit, minus(c[3], c[0])) / 1600;
        if (!(a >= 0 && a <= 1 && b >= 0 && b <= 1)) continue;
        for (int j = 0; j < 2; j++) uv[j] = (1 - a - b) * t->uv[f][0][j] + a * t->uv[f][1][j] + b * t->uv[f][3][j];
        uint8_t texel = t->picture.indices[(t->picture.height - 1 - lround(uv[1])) * t->picture.width + lround(uv[0])];
        return texel == 255 ? SKY : texel;
    }
    return SKY;
}

/* The eye skims a cube up to 10,240 feet wide, whose corners are behind it or millions of pixels aside. A pixel is
 * compared where the rays round it agree, in the columns at which the core divides. */
Test(engine, clips_and_maps_as_a_ray_tracer_does) {
    static const uint8_t scales[] = {1, 4, 8, 16};
    studio *s = open_studio((setup){0});
    gr_sh_shape *shapes[4];
    for (int i = 0; i < 4; i++) shapes[i] = crate(s, (crate_edit){.scale = scales[i], .content = 0x54});
    tracer t = {0};
    void *bytes;
    size_t size;
    CHECK(gr_sh_list_faces(shapes[0], NULL, (gr_sh_vector){0}, keep_face, &t, &error));
    CHECK(gr_sh_library_read(s->library, "_crate.pic", &bytes, &size, &error));
    CHECK(gr_sh_picture_load("_crate.pic", bytes, size, &t.picture, &error));
    rng r = {2};
    uint32_t covered = 0;
    for (uint32_t i = 0; i < 240; i++) {
        double unit = 1 << scales[i % 4], focal = WIDTH / 2 << i % 3 * 2;
        gr_sh_object object = {.shape = shapes[i % 4], .position = random_place(&r, 30)};
        gr_sh_view view = {.zoom = 65536 << i % 3 * 2, .angles = random_angles(&r)};
        object.angles = random_angles(&r);
        if (i % 5 == 0) view.angles.pitch = view.angles.roll = object.angles.pitch = object.angles.roll = 0;
        vec offset = vec_of(random_place(&r, 5));
        offset = turn((vec){offset.x * unit, offset.y * unit, (22 + i % 7 * 3) * unit}, object.angles);
        view.eye = (gr_sh_vector){object.position.right + lround(offset.x), object.position.up + lround(offset.y),
                                  object.position.forward + lround(offset.z)};
        CHECK(gr_sh_set_view(s->engine, &view, &error));
        (void)center_of(s, object);

        vec eye = turn_back(minus(vec_of(view.eye), vec_of(object.position)), object.angles), axes[3];
        eye = (vec){eye.x / unit, eye.y / unit, eye.z / unit};
        for (int k = 0; k < 3; k++)
            axes[k] = turn_back(turn((vec){k == 0, k == 1, k == 2}, view.angles), object.angles);
        for (int y = i % 3; y < HEIGHT; y += 3)
            for (int x = 0; x < WIDTH; x += 16) {
                int expected = -1;
                for (int k = 0; k < 9 && expected != 256; k++) {
                    int right = x + k % 3 - 1 - WIDTH / 2, up = HEIGHT / 2 - (y + k / 3 - 1);
                    double a = right / focal, b = up / focal;
                    vec ray = {axes[2].x + a * axes[0].x + b * axes[1].x, axes[2].y + a * axes[0].y + b * axes[1].y,
                               axes[2].z + a * axes[0].z + b * axes[1].z};
                    int index = trace(&t, eye, ray, 16 / unit);
                    expected = expected < 0 || expected == index ? index : 256;
                }
                if (expected == 256) continue;
                covered += expected != SKY;
                RIG_ASSERT(s->pixels[y][x] == expected, "case %u at %d, %d: %d, not %d", i, x, y, s->pixels[y][x],
                           expected);
            }
    }
    cr_assert_gt(covered, 5000);
    free(bytes);
    free(t.picture.indices);
    close_studio(s);
}

typedef struct silhouette {
    gr_sh_object object;
    double unit, low[2], high[2];
} silhouette;

static void widen(void *user, const gr_sh_face *face) {
    silhouette *outline = user;
    for (uint32_t i = 0; i < face->corner_count; i++) {
        vec at = vec_of(face->corners[i]);
        for (uint32_t k = face->part_count; k-- > 0;) {
            gr_sh_vector offset = face->parts[k].offset;
            at = minus(turn(at, face->parts[k].angles), (vec){-offset.right, -offset.up, -offset.forward});
        }
        at = turn(at, outline->object.angles);
        double scale = WIDTH / 2.0 / (at.z + outline->object.position.forward / outline->unit);
        double screen[2] = {WIDTH / 2.0 + at.x * scale, HEIGHT / 2.0 - at.y * scale};
        for (int k = 0; k < 2; k++) {
            outline->low[k] = fmin(outline->low[k], screen[k]);
            outline->high[k] = fmax(outline->high[k], screen[k]);
        }
    }
}

/* A sharp tip can fall between rows, so the picture may stop a little short of it. */
Test(engine, parts_reach_as_far_as_doubles_say) {
    static const char *const names[] = {"TABLE.SH", "RADAR.SH"};
    studio *s = open_studio((setup){0});
    rng r = {4};
    for (uint32_t n = 0; n < GR_COUNT_OF(names); n++) {
        const gr_sh_shape *shape = sample(s, names[n]);
        const gr_sh_shape_info *info = gr_sh_shape_get_info(shape);
        for (int32_t i = 0; i < 40; i++) {
            gr_sh_input ticks = {"_currentTicks", i * 97};
            silhouette o = {.unit = 1 << info->scale, .low = {WIDTH, HEIGHT}};
            o.object = (gr_sh_object){.shape = shape,
                                      .position.forward = 2 * info->radius << info->scale,
                                      .angles = random_angles(&r),
                                      .state = {&ticks, 1}};
            CHECK(gr_sh_list_faces(shape, &o.object.state, (gr_sh_vector){0}, widen, &o, &error));
            (void)center_of(s, o.object);
            int low[2] = {WIDTH, HEIGHT}, high[2] = {0, 0};
            for (int y = 0; y < HEIGHT; y++)
                for (int x = 0; x < WIDTH; x++) {
                    if (s->pixels[y][x] == SKY) continue;
                    low[0] = gr_min_i32(low[0], x), high[0] = gr_max_i32(high[0], x);
                    low[1] = gr_min_i32(low[1], y), high[1] = gr_max_i32(high[1], y);
                }
            for (int k = 0; k < 2; k++)
                cr_expect(fabs(low[k] - o.low[k]) < 3 && fabs(high[k] - o.high[k]) < 3, "%s %d: %d to %d, not %g to %g",
                          names[n], i, low[k], high[k], o.low[k], o.high[k]);
        }
    }
    close_studio(s);
}

/* The faces of each level are those in samples/cases.tsv. */
Test(engine, the_level_follows_the_size_on_the_screen) {
    static const struct {
        int32_t feet, zoom;
        uint64_t faces;
    } cases[] = {{100, 1, 68}, {400, 1, 35}, {400, 4, 68}, {4000, 1, 4}, {4000, 10, 35}};
    studio *s = open_studio((setup){0});
    const gr_sh_shape *jet = sample(s, "JET.SH");
    for (uint32_t i = 0; i < GR_COUNT_OF(cases); i++) {
        uint64_t before = gr_sh_get_counts(s->engine)->faces;
        CHECK(gr_sh_set_view(s->engine, &(gr_sh_view){.zoom = cases[i].zoom << 16}, &error));
        (void)center_of(s, (gr_sh_object){.shape = jet, .position.forward = cases[i].feet * FOOT});
        cr_expect_eq(gr_sh_get_counts(s->engine)->faces - before, cases[i].faces, "case %u", i);
    }
    close_studio(s);
}

Test(engine, lights_a_face_by_its_angle_to_the_sun) {
    enum { COLOR = 12 };
    studio *s = open_studio((setup){0});
    gr_sh_object object = {.shape = crate(s, (crate_edit){.content = 0xE5, .color = COLOR, .texture = "NOWHERE.PI"}),
                           .position = {0, 0, 90 * FOOT}};
    gr_sh_shades shades;
    gr_sh_build_shades(gr_sh_get_palette(s->engine), &shades);
    for (int row = 0; row < GR_SH_ROWS; row++)
        for (int i = 0; i < 256; i++) RIG_ASSERT(shades.rows[row][i] / 16 == i / 16 && shades.rows[0][i] == i, "%d", i);
    cr_assert(shades.rows[GR_SH_SHADES - 1][COLOR] < COLOR - 4 && shades.rows[GR_SH_ROWS - 1][COLOR] > COLOR);
    cr_assert_eq(center_of(s, object), COLOR, "without a sun");
    for (int degrees = 0; degrees <= 180; degrees += 9) {
        double away = -cos(degrees * M_PI / 180) * 255.9;
        int32_t up = lround(-1e6 * sin(degrees * M_PI / 180)), forward = lround(1e6 * cos(degrees * M_PI / 180));
        gr_sh_set_light(s->engine, &(gr_sh_light){.direction = {0, up, forward}, .highlights = true}, NULL);
        int row = away < -192 ? 7 + (int)((-away - 192) * 6 / 64) : (int)(fmax(away, 0) * 7 / 256);
        object.angles.heading += QUARTER;
        cr_expect_eq(center_of(s, object), shades.rows[row][COLOR], "%d degrees", degrees);
    }
    cr_assert(s->warnings == 1 && strstr(s->warning, "NOWHERE.PI"), "%u: %s", s->warnings, s->warning);
    close_studio(s);
}

/* Two cubes cover the centre: the first is 40 feet wide and 200 ahead, and the second is added after it. */
Test(engine, sorts_by_either_key) {
    enum { FIRST = 20, SECOND = 40 };
    static const struct {
        gr_sh_vector place;
        int32_t bias;
        uint8_t scale, on_top[2];
    } cases[] = {
        {{0, 0, 200 * FOOT}, 0, 8, {SECOND, SECOND}},
        {{0, 0, 200 * FOOT + 2}, 0, 8, {FIRST, FIRST}},
        {{0, 0, 200 * FOOT}, 1, 8, {FIRST, SECOND}},
        {{8 * FOOT, -8 * FOOT, 196 * FOOT}, 0, 8, {SECOND, SECOND}},
        {{8 * FOOT, -8 * FOOT, 196 * FOOT + 1}, 0, 8, {FIRST, SECOND}},
        {{0, 0, 166 * FOOT}, 0, 9, {SECOND, FIRST}},
        {{0, 0, 164 * FOOT}, 0, 9, {SECOND, SECOND}},
    };
    for (gr_sh_sort sort = 0; sort < 2; sort++)
        for (uint32_t i = 0; i < GR_COUNT_OF(cases); i++) {
            studio *s = open_studio((setup){.sort = sort, .bare = true});
            gr_sh_object first = {.shape = crate(s, (crate_edit){.color = FIRST}), .position = {0, 0, 200 * FOOT}};
            gr_sh_object second = {.shape = crate(s, (crate_edit){.scale = cases[i].scale, .color = SECOND}),
                                   .position = cases[i].place,
                                   .bias = cases[i].bias};
            CHECK(gr_sh_add_object(s->engine, &first, &error));
            CHECK(gr_sh_add_object(s->engine, &second, &error));
            CHECK(gr_sh_render(s->engine, &error));
            look(s);
            cr_expect_eq(s->pixels[HEIGHT / 2][WIDTH / 2], cases[i].on_top[sort], "sort %d, case %u", sort, i);
            cr_expect_eq(s->warnings, 2, "one for the palette and one for the texture");
            close_studio(s);
        }
}

Test(engine, a_failing_shape_draws_nothing_and_stops_no_other) {
    studio *s = open_studio((setup){0});
    gr_sh_object good = {.shape = sample(s, "HOUSE.SH"), .position = {0, -40 * FOOT, 300 * FOOT}};
    gr_sh_object endless = {.shape = crate(s, (crate_edit){.last_face = "\x48\0\xfc\xff"}),
                            .position = {-90 * FOOT, 0, 200 * FOOT}};
    gr_sh_object behind = {.shape = crate(s, (crate_edit){0}), .position = {0, 0, -200 * FOOT}};
    static uint8_t alone[HEIGHT][WIDTH];
    cr_assert_neq(center_of(s, good), SKY);
    memcpy(alone, s->pixels, sizeof alone);
    uint64_t records = gr_sh_get_counts(s->engine)->records;
    (void)center_of(s, behind);
    cr_assert_eq(gr_sh_get_counts(s->engine)->records, records, "what is out of view is not run");
    endless.bias = 1000 * FOOT;
    CHECK(gr_sh_add_object(s->engine, &good, &error));
    CHECK(gr_sh_add_object(s->engine, &endless, &error));
    cr_assert_neq(gr_sh_render(s->engine, &error), GR_OK);
    cr_assert(strstr(error.message, "CRATE.SH"), "%s", error.message);
    look(s);
    cr_assert_arr_eq(s->pixels, alone, sizeof alone);
    CHECK(gr_sh_render(s->engine, &error));
    close_studio(s);
}

Test(engine, a_picture_keeps_its_own_colors) {
    studio *s = open_studio((setup){0});
    void *bytes;
    size_t size;
    gr_sh_picture own;
    CHECK(gr_sh_library_read(s->library, "OWNPAL.PIC", &bytes, &size, &error));
    CHECK(gr_sh_picture_load("OWNPAL.PIC", bytes, size, &own, &error));
    gr_sh_palette reversed = {0};
    for (uint32_t i = 0; i < own.color_count; i++) memcpy(reversed.colors[200 - i], own.palette.colors[i], 3);
    gr_sh_object object = {.shape = crate(s, (crate_edit){.texture = "ownpal.pic"}), .position = {0, 0, 50 * FOOT}};
    static uint8_t pictures[2][HEIGHT][WIDTH][3];
    const gr_sh_palette *palettes[] = {&own.palette, &reversed};
    for (int i = 0; i < 2; i++) {
        gr_sh_engine_destroy(s->engine);
        CHECK(gr_sh_engine_create(
            s->context,
            &(gr_sh_engine_desc){.width = WIDTH, .height = HEIGHT, .library = s->library, .palette = palettes[i]},
            &s->engine, &error));
        CHECK(gr_sh_clear(s->engine, SKY, &error));
        (void)center_of(s, object);
        for (int y = 20; y < 100; y++)
            for (int x = 40; x < 120; x++) memcpy(pictures[i][y][x], palettes[i]->colors[s->pixels[y][x]], 3);
    }
    cr_assert_gt(s->pixels[HEIGHT / 2][WIDTH / 2], own.color_count);
    cr_assert_arr_eq(pictures[0], pictures[1], sizeof pictures[0]);
    free(bytes);
    free(own.indices);
    close_studio(s);
}

/* Enough objects for several batches. The first of them are placed anywhere at all, to try the limits of the sums. */
static void draw_crowd(setup how, uint32_t picture[HEIGHT][WIDTH]) {
    static const char *const names[] = {"CRATE.SH", "TOWER.SH", "HOUSE.SH", "MILL.SH",
                                        "TRUCK.SH", "JET.SH",   "RADAR.SH", "TABLE.SH"};
    static const gr_sh_input inputs[] = {{"_PLgearDown", 1}, {"pixels", 999}, {"frame", 2}};
    studio *s = open_studio(how);
    for (int i = 0; i < 8; i++) (void)sample(s, names[i]);
    gr_sh_set_light(s->engine, &(gr_sh_light){.direction = {3, -2, -1}, .highlights = true}, NULL);
    rng r = {3};
    for (uint32_t i = 0; i < 900; i++) {
        gr_sh_object object = {
            .shape = s->shapes[i % 8], .position = random_place(&r, i < 100 ? 32 : 20), .state = {inputs, i % 4}};
        if (i >= 100) object.position.forward += 1900 * FOOT;
        object.angles = random_angles(&r);
        CHECK(gr_sh_add_object(s->engine, &object, &error));
    }
    gr_region region = {0};
    CHECK(gr_sh_render(s->engine, &error));
    CHECK(gr_sh_present(s->engine, &region.texture, &error));
    RIG_CALL(s, gr_texture_read(s->context, &region, picture, (gr_pitch){0}));
    cr_assert_gt(gr_sh_get_counts(s->engine)->polygons, 5000);
    look(s);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t *color = gr_sh_get_palette(s->engine)->colors[s->pixels[i / WIDTH][i % WIDTH]];
        RIG_ASSERT(memcmp(&picture[i / WIDTH][i % WIDTH], (uint8_t[]){color[2], color[1], color[0], 255}, 4) == 0, "%d",
                   i);
    }
    close_studio(s);
}

Test(engine, every_path_and_a_replay_draw_the_same) {
    static uint32_t expected[HEIGHT][WIDTH], picture[HEIGHT][WIDTH];
    char path[] = "/tmp/goldrast-sh-XXXXXX";
    close(mkstemp(path));
    draw_crowd(
        (setup){.context = {.threads = 1, .isa = GR_ISA_SCALAR}, .dispatch = GR_SH_DISPATCH_LOOP, .capture = path},
        expected);
    for (gr_isa isa = GR_ISA_SCALAR; isa < GR_ISA_COUNT; isa++) {
        if (!gr_isa_available(isa)) continue;
        draw_crowd((setup){.context = {.threads = isa, .isa = isa}}, picture);
        cr_expect_arr_eq(picture, expected, sizeof picture, "%s", gr_isa_name(isa));
    }
    studio *s = open_studio((setup){0});
    gr_replay *replay;
    gr_step *step;
    RIG_CALL(s, gr_replay_open(s->context, path, &replay));
    RIG_CALL(s, gr_replay_frame(replay, &step));
    memset(picture, 0, sizeof picture);
    RIG_CALL(s, gr_texture_read(s->context, &(gr_region){.texture = step->presented}, picture, (gr_pitch){0}));
    cr_expect_arr_eq(picture, expected, sizeof picture, "the replay");
    gr_replay_close(replay);
    unlink(path);
    close_studio(s);
}
