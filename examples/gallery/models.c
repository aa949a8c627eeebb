/* The gallery's transforms and shapes. */
#include "kit.h"

const vec3 origin = {0, 0, 0}, to_light = {-0.48, 0.64, -0.6};

const char world_space_shader[] = "vs_2_0\n"
                                  "dcl_position v0\n"
                                  "dcl_normal v1\n"
                                  "dcl_texcoord0 v2\n"
                                  "dcl_texcoord1 v3\n"
                                  "m4x4 oPos, v0, c0\n"
                                  "m4x3 r0.xyz, v0, c4\n"
                                  "mov oT0, v2\n"
                                  "m3x3 oT1.xyz, v1, c4\n"
                                  "mov oT2.xyz, r0\n"
                                  "sub oT3.xyz, c7, r0\n"
                                  "m3x3 oT4.xyz, v3, c4\n";

D3DMATRIX times(D3DMATRIX first, D3DMATRIX second) { return product(&first, &second); }

D3DMATRIX pose(vec3 position, double size, double pitch, double yaw) {
    D3DMATRIX tilt = placement(origin, 1, 0);
    tilt.m[1][1] = tilt.m[2][2] = (float)cosine(pitch);
    tilt.m[1][2] = (float)sine(pitch);
    tilt.m[2][1] = -tilt.m[1][2];
    return times(tilt, placement(position, size, yaw));
}

D3DMATRIX get_transform(D3DTRANSFORMSTATETYPE which) {
    D3DMATRIX matrix;
    DEVICE(GetTransform, which, &matrix);
    return matrix;
}

void set_camera(vec3 eye, vec3 target, double zoom) {
    D3DMATRIX view = look_at(eye, target), projection = perspective(zoom, 1, NEAR_Z, FAR_Z);
    DEVICE(SetTransform, D3DTS_VIEW, &view);
    DEVICE(SetTransform, D3DTS_PROJECTION, &projection);
    set_vertex_constant(7, eye, 1);
}

void set_world(D3DMATRIX world) {
    DEVICE(SetTransform, D3DTS_WORLD, &world);
    set_vertex_matrix(0, times(times(world, get_transform(D3DTS_VIEW)), get_transform(D3DTS_PROJECTION)), 4);
    set_vertex_matrix(4, world, 3);
}

vec3 torus_at(double u, double v) {
    double radius = 0.72 + 0.28 * sine(v);
    return (vec3){radius * cosine(u), -0.28 * cosine(v), radius * sine(u)};
}

vec3 square_at(double u, double v) { return (vec3){2 * u - 1, 0, 2 * v - 1}; }

static model new_model(UINT vertex_count, UINT triangle_count) {
    return (model){scratch(vertex_count * sizeof(vertex)), scratch(triangle_count * sizeof(WORD[3])), vertex_count,
                   triangle_count};
}

/* Two triangles, from the first corner and the step to the next row. */
static void join_cell(WORD *indices, int corner, int pitch) {
    const int steps[6] = {0, pitch, 1, 1, pitch, pitch + 1};
    for (int i = 0; i < 6; i++) indices[i] = (WORD)(corner + steps[i]);
}

model make_model(surface_function *at, int columns, int rows, double repeat_u, double repeat_v) {
    int pitch = columns + 1;
    model m = new_model(pitch * (rows + 1), 2 * columns * rows);
    for (int i = 0; i < (int)m.vertex_count; i++) {
        int column = i % pitch, row = i / pitch;
        double u = (double)column / columns, v = (double)row / rows;
        vec3 p = at(u, v), along = subtract(at(u + 1e-6, v), p), across = subtract(at(u, v + 1e-6), p);
        m.vertices[i] = (vertex){to_d3d(p), to_d3d(normalize(cross(across, along))), (float)(u * repeat_u),
                                 (float)((1 - v) * repeat_v), to_d3d(normalize(along))};
        if (column < columns && row < rows) join_cell(m.indices + 6 * (i - row), i, pitch);
    }
    return m;
}

model make_box(void) {
    static const vec3 normals[6] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}};
    model m = new_model(24, 12);
    for (int face = 0; face < 6; face++) {
        vec3 up = face < 4 ? normals[4] : normals[2], right = cross(normals[face], up);
        for (int i = 0; i < 4; i++) {
            vec3 p = add(normals[face], add(scale(right, i & 1 ? 1 : -1), scale(up, i & 2 ? 1 : -1)));
            m.vertices[4 * face + i] = (vertex){to_d3d(p), to_d3d(normals[face]), i & 1, !(i & 2), to_d3d(right)};
        }
        join_cell(m.indices + 6 * face, 4 * face, 2);
    }
    return m;
}

void draw_model(const model *m, D3DMATRIX world) {
    set_world(world);
    DEVICE(SetFVF, VERTEX_FVF);
    DEVICE(DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, 0, m->vertex_count, m->triangle_count, m->indices,
           D3DFMT_INDEX16, m->vertices, sizeof(vertex));
}

void draw_floor(double reach) {
    model ground = make_model(square_at, 16, 16, reach, reach);
    set_material((vec3){1, 1, 1}, 0);
    set_texture(0, make_texture(64, chequer_at));
    draw_model(&ground, placement(origin, reach, 0));
    set_texture(0, NULL);
}

void draw_still_life(void) {
    model knot = make_model(knot_at, 12, 96, 1, 8), ball = make_model(sphere_at, 32, 16, 2, 1), box = make_box();
    set_material((vec3){1, 0.7, 0.2}, 30);
    draw_model(&knot, placement((vec3){0, 1.45, 0.3}, 0.72, 0.04));
    set_material((vec3){0.9, 0.18, 0.2}, 30);
    draw_model(&ball, placement((vec3){-1.5, 0.55, -0.9}, 0.55, 0));
    set_material((vec3){0.2, 0.6, 0.95}, 0);
    draw_model(&box, placement((vec3){1.45, 0.45, -1}, 0.45, 0.1));
}
