#include "cli/sh_camera.h"

#include <math.h>

enum { QUARTER_TURN = 0x4000, HALF_TURN = 0x8000, TURN = 0x10000 };

/* Of the picture's width or height. */
#define FILLED 0.88

typedef struct point {
    double right, up, forward;
} point;

/* A Taylor series, since libm's sine differs between machines. */
static double sine(uint16_t angle) {
    double x = (int16_t)angle * (M_PI / HALF_TURN), term = x, sum = x;
    for (int n = 2; n < 22; n += 2) {
        term *= -x * x / (n * (n + 1));
        sum += term;
    }
    return sum;
}

static double cosine(uint16_t angle) { return sine((uint16_t)(angle + QUARTER_TURN)); }

/* The angle from `along` towards `across`, by bisection. */
static uint16_t angle_of(double across, double along) {
    if (across == 0) return along < 0 ? HALF_TURN : 0;
    uint16_t angle = across < 0 ? HALF_TURN : 0;
    for (int step = QUARTER_TURN; step; step /= 2) {
        uint16_t trial = (uint16_t)(angle + step);
        if (across * cosine(trial) >= along * sine(trial)) angle = trial;
    }
    return angle;
}

/* Turns axis `from` towards axis `to`. */
static void turn(double *from, double *to, int angle) {
    if (!angle) return;
    double s = sine((uint16_t)angle), c = cosine((uint16_t)angle), a = *from, b = *to;
    *from = a * c - b * s;
    *to = a * s + b * c;
}

static point turned(point p, gr_sh_angles angles) {
    turn(&p.right, &p.up, angles.roll);
    turn(&p.forward, &p.up, angles.pitch);
    turn(&p.forward, &p.right, angles.heading);
    return p;
}

static point unturned(point p, gr_sh_angles angles) {
    turn(&p.forward, &p.right, -angles.heading);
    turn(&p.forward, &p.up, -angles.pitch);
    turn(&p.right, &p.up, -angles.roll);
    return p;
}

static point moved(point p, double scale, gr_sh_vector offset) {
    return (point){p.right * scale + offset.right, p.up * scale + offset.up, p.forward * scale + offset.forward};
}

static gr_sh_vector rounded(point p, double scale) {
    return (gr_sh_vector){gr_values_round(p.right * scale), gr_values_round(p.up * scale),
                          gr_values_round(p.forward * scale)};
}

gr_sh_object gr_camera_object(const gr_scene *scene, const gr_scene_object *object, uint32_t step) {
    gr_sh_object placed = {.shape = object->shape,
                           .position = object->position,
                           .angles = object->angles,
                           .bias = object->bias,
                           .state = {object->inputs.items, object->inputs.count}};
    if (!step) return placed;
    gr_sh_angles spin = {.heading = (uint16_t)((uint64_t)step * TURN / scene->turns)};
    placed.position = rounded(turned(moved((point){0}, 0, object->position), spin), 1);
    placed.angles.heading = (uint16_t)(placed.angles.heading + spin.heading);
    return placed;
}

/* One of the picture's two axes. Each of its sides is a plane of a known slope, pushed out until it has every point
 * within it. Once the eye is known, the points that show furthest out on each side are found, to centre them. */
typedef struct axis {
    double slope, eye;
    struct {
        double reach, tangent, depth;
    } sides[2];
} axis;

typedef struct framing {
    gr_sh_angles angles;
    axis x, y;
    double nearest, eye_forward;
    bool has_eye;
    gr_sh_object object;
    double unit; /* of the object, in the world's */
    bool has_faces;
} framing;

static axis axis_of(double slope) { return (axis){slope, 0, {{-HUGE_VAL, -HUGE_VAL, 1}, {-HUGE_VAL, -HUGE_VAL, 1}}}; }

static void include_along(const framing *f, axis *a, double offset, double forward) {
    for (int i = 0; i < 2; i++) {
        double sign = i ? -1 : 1, depth = forward - f->eye_forward;
        a->sides[i].reach = fmax(a->sides[i].reach, sign * offset - a->slope * forward);
        if (!f->has_eye || sign * (offset - a->eye) / depth <= a->sides[i].tangent) continue;
        a->sides[i].tangent = sign * (offset - a->eye) / depth;
        a->sides[i].depth = depth;
    }
}

static void include(framing *f, point p) {
    p = unturned(moved(turned(p, f->object.angles), f->unit, f->object.position), f->angles);
    include_along(f, &f->x, p.right, p.forward);
    include_along(f, &f->y, p.up, p.forward);
    f->nearest = fmin(f->nearest, p.forward);
}

static void include_face(void *user, const gr_sh_face *face) {
    framing *f = user;
    for (uint32_t i = 0; i < face->corner_count; i++) {
        point p = moved((point){0}, 0, face->corners[i]);
        for (uint32_t k = face->part_count; k--;) p = moved(turned(p, face->parts[k].angles), 1, face->parts[k].offset);
        include(f, p);
        f->has_faces = true;
    }
}

/* The faces give the size, since a header's extents may be far too large. They serve a shape of points and lines. */
static gr_status include_object(framing *f, gr_error *error) {
    const gr_sh_shape_info *info = gr_sh_shape_get_info(f->object.shape);
    f->unit = ldexp(1, info->scale);
    f->has_faces = false;
    gr_status status = gr_sh_list_faces(f->object.shape, &f->object.state, (gr_sh_vector){0}, include_face, f, error);
    point size = {fmax(info->extents.right, 1), fmax(info->extents.up, 1), fmax(info->extents.forward, 1)};
    for (int i = 0; !f->has_faces && i < 8; i++)
        include(f, (point){i & 1 ? size.right : -size.right, i & 2 ? size.up : -size.up,
                           i & 4 ? size.forward : -size.forward});
    return status;
}

static gr_status include_all(framing *f, const gr_scene *scene, const gr_scene_object *objects, uint32_t count,
                             gr_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t step = 0; step == 0 || step < scene->turns; step++) {
            f->object = gr_camera_object(scene, &objects[i], step);
            gr_status status = include_object(f, error);
            if (status != GR_OK) return gr_scene_locate(scene, objects[i].line, status, error);
        }
    }
    return GR_OK;
}

/* Puts the eye where the two sides meet, and gives how far forward that is. */
static double meet(axis *a) {
    a->eye = (a->sides[0].reach - a->sides[1].reach) / 2;
    return -(a->sides[0].reach + a->sides[1].reach) / (2 * a->slope);
}

/* Where the outermost points show equally far from the middle. */
static double centred(const axis *a) {
    return a->eye + (a->sides[0].tangent - a->sides[1].tangent) / (1 / a->sides[0].depth + 1 / a->sides[1].depth);
}

static void aim(const gr_settings *s, gr_sh_view *view) {
    point way = {s->target[0] - s->eye[0], s->target[1] - s->eye[1], s->target[2] - s->eye[2]};
    view->eye = rounded((point){s->eye[0], s->eye[1], s->eye[2]}, 256);
    view->angles.heading = angle_of(way.right, way.forward);
    view->angles.pitch = angle_of(way.up, sqrt(way.right * way.right + way.forward * way.forward));
}

gr_status gr_camera_view(const gr_scene *scene, const gr_scene_object *objects, uint32_t count, const gr_rect *window,
                         gr_sh_view *view, gr_error *error) {
    const gr_settings *s = &scene->settings;
    uint16_t half_fov = gr_values_angle(s->fov / 2);
    double slope = sine(half_fov) / cosine(half_fov);
    *view = (gr_sh_view){
        .angles = {gr_values_angle(s->view[0] + 180), gr_values_angle(-s->view[1]), gr_values_angle(s->roll)},
        .zoom = gr_values_round(65536 * s->zoom / slope),
        .window = window};
    if (s->has_eye) {
        aim(s, view);
        return GR_OK;
    }
    framing f = {.angles = view->angles,
                 .x = axis_of(FILLED * slope),
                 .y = axis_of(FILLED * slope * window->height / window->width),
                 .nearest = HUGE_VAL};
    gr_status status = include_all(&f, scene, objects, count, error);
    if (status != GR_OK) return status;
    /* A long thin shape, seen end on, must still be wholly ahead. */
    f.eye_forward = fmin(fmin(meet(&f.x), meet(&f.y)), f.nearest - 4 * f.unit);
    f.has_eye = true;
    status = include_all(&f, scene, objects, count, error);
    view->eye = rounded(turned((point){centred(&f.x), centred(&f.y), f.eye_forward}, f.angles), 1);
    return status;
}

gr_sh_light gr_camera_light(const gr_settings *settings, const gr_sh_view *view) {
    point way = {settings->light[0], settings->light[1], settings->light[2]};
    if (!settings->has_light) way = turned((point){0.8, -0.6, -0.2}, view->angles);
    return (gr_sh_light){.direction = rounded(way, 65536), .highlights = settings->highlights};
}
