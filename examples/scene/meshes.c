#include "meshes.h"

#include <math.h>

typedef struct vertex {
    D3DVECTOR position, normal;
    float u, v;
} vertex;

typedef struct profile_point {
    double radius, height;
} profile_point;

static const profile_point column_profile[] = {
    {0.62, 0},    {0.62, 0.16}, {0.6, 0.19},  {0.52, 0.2},  {0.56, 0.26}, {0.54, 0.33}, {0.46, 0.37},
    {0.42, 0.45}, {0.42, 0.5},  {0.41, 1.5},  {0.39, 2.5},  {0.365, 3.5}, {0.34, 4.4},  {0.34, 4.45},
    {0.39, 4.5},  {0.37, 4.56}, {0.43, 4.68}, {0.54, 4.78}, {0.57, 4.82}, {0.57, 5},
};

static const profile_point pedestal_profile[] = {
    {2.5, 0},    {2.5, 0.16},  {2.47, 0.19}, {2.03, 0.19}, {2, 0.2},     {2, 0.36},    {1.97, 0.39}, {1.25, 0.39},
    {1.2, 0.42}, {1.05, 0.52}, {1, 0.66},    {1.1, 0.78},  {1.22, 0.82}, {1.22, 0.92}, {1.19, 0.95}, {0, 0.95},
};

static const profile_point lintel_profile[] = {
    {0.48, 5},     {0.5, 5.02}, {0.5, 5.4},   {0.52, 5.42},  {0.66, 5.5},   {0.68, 5.52},
    {0.68, 5.68},  {0.66, 5.7}, {-0.66, 5.7}, {-0.68, 5.68}, {-0.68, 5.52}, {-0.66, 5.5},
    {-0.52, 5.42}, {-0.5, 5.4}, {-0.5, 5.02}, {-0.48, 5},    {0.48, 5},
};

#define SEGMENTS(profile) ((int)(sizeof(profile) / sizeof *(profile)) - 1)

static profile_point along(const profile_point *profile, int segments, double v) {
    int i = v >= 1 ? segments - 1 : v <= 0 ? 0 : (int)(v * segments);
    double t = v * segments - i;
    return (profile_point){profile[i].radius * (1 - t) + profile[i + 1].radius * t,
                           profile[i].height * (1 - t) + profile[i + 1].height * t};
}

static vec3 revolve(profile_point p, double u) { return (vec3){p.radius * cosine(u), p.height, p.radius * sine(u)}; }

vec3 sphere_at(double u, double v) {
    double latitude = 0.0002 + v * 0.4996; /* the poles themselves have no tangents */
    return revolve((profile_point){sine(latitude), -cosine(latitude)}, u);
}

static vec3 trefoil(double t) {
    double radius = 1.15 + 0.52 * cosine(3 * t);
    return (vec3){radius * sine(2 * t), radius * cosine(2 * t), 0.6 * sine(3 * t)};
}

vec3 knot_at(double u, double v) {
    vec3 center = trefoil(v), tangent = normalize(subtract(trefoil(v + 1e-4), trefoil(v - 1e-4)));
    vec3 side = normalize(cross(tangent, (vec3){0, 0, 1})), up = cross(side, tangent);
    return add(center, scale(add(scale(side, cosine(u)), scale(up, sine(u))), 0.28));
}

vec3 column_at(double u, double v) {
    profile_point p = along(column_profile, SEGMENTS(column_profile), v);
    double fluted = ramp(0.45, 0.5, p.height) - ramp(4.4, 4.45, p.height);
    p.radius -= 0.012 * fluted * (1 + cosine(16 * u));
    return revolve(p, u);
}

static vec3 pedestal_at(double u, double v) {
    return revolve(along(pedestal_profile, SEGMENTS(pedestal_profile), v), u);
}

static vec3 lintel_at(double u, double v) {
    profile_point p = along(lintel_profile, SEGMENTS(lintel_profile), v);
    p.radius += COLONNADE_RADIUS;
    return revolve(p, u);
}

static vec3 hills_at(double u, double v) {
    vec3 p = revolve((profile_point){260 - 170 * v, 0}, 0.08 + 0.34 * u);
    double ridge = 1 - fabs(2 * noise(p.x / 42 + 3, p.z / 42, 64, 5) - 1);
    p.y = 26 * ridge * ridge * ridge * (1 - v) * ramp(0, 0.2, v) * noise(p.x / 70 + 9, p.z / 70, 64, 1);
    return p;
}

/* Lighting is per vertex, so the grid is finest in the middle, where the lamps are. */
static double spread(double t) {
    double x = 2 * t - 1, x4 = x * x * x * x;
    return 12 * x + 260 * x * x4 * x4;
}

static vec3 floor_at(double u, double v) { return (vec3){spread(u), 0, spread(v)}; }

static const struct surface {
    vec3 (*at)(double u, double v);
    int columns, rows;
} surfaces[SHAPES] = {
    [SPHERE] = {sphere_at, 96, 48},
    [KNOT] = {knot_at, 48, 480},
    [COLUMN] = {column_at, 96, SEGMENTS(column_profile)},
    [PEDESTAL] = {pedestal_at, 96, SEGMENTS(pedestal_profile)},
    [LINTEL] = {lintel_at, 128, SEGMENTS(lintel_profile)},
    [HILLS] = {hills_at, 256, 48},
    [FLOOR] = {floor_at, 160, 160},
};

static vertex vertex_at(shape which, double u, double v) {
    const double step = 1e-4;
    vec3 (*at)(double, double) = surfaces[which].at;
    vec3 p = at(u, v), du = subtract(at(u + step, v), at(u - step, v)), dv = subtract(at(u, v + step), at(u, v - step));
    vertex out = {to_d3d(p), to_d3d(normalize(cross(dv, du))), (float)(p.x + p.y / 2) / 4, (float)(p.z + p.y) / 4};
    if (which == FLOOR) { /* its tiles lie diagonally */
        out.u = (float)(p.x + p.z) / 4.5f;
        out.v = (float)(p.x - p.z) / 4.5f;
    }
    return out;
}

static bool fill_vertices(IDirect3DVertexBuffer9 *buffer, shape which) {
    const struct surface *s = &surfaces[which];
    void *data;
    if (FAILED(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &data, 0))) return false;
    vertex *out = data;
    for (int j = 0; j <= s->rows; j++)
        for (int i = 0; i <= s->columns; i++) *out++ = vertex_at(which, (double)i / s->columns, (double)j / s->rows);
    return SUCCEEDED(IDirect3DVertexBuffer9_Unlock(buffer));
}

static bool fill_indices(IDirect3DIndexBuffer9 *buffer, const struct surface *s) {
    const int pitch = s->columns + 1, corners[6] = {0, pitch, 1, 1, pitch, pitch + 1};
    void *data;
    if (FAILED(IDirect3DIndexBuffer9_Lock(buffer, 0, 0, &data, 0))) return false;
    WORD *out = data;
    for (int j = 0; j < s->rows; j++)
        for (int i = 0; i < s->columns; i++)
            for (int k = 0; k < 6; k++) *out++ = (WORD)(j * pitch + i + corners[k]);
    return SUCCEEDED(IDirect3DIndexBuffer9_Unlock(buffer));
}

bool mesh_create(IDirect3DDevice9 *device, shape which, mesh *out) {
    const struct surface *s = &surfaces[which];
    out->vertex_count = (UINT)((s->columns + 1) * (s->rows + 1));
    out->triangle_count = (UINT)(2 * s->columns * s->rows);
    return SUCCEEDED(IDirect3DDevice9_CreateVertexBuffer(device, out->vertex_count * sizeof(vertex), D3DUSAGE_WRITEONLY,
                                                         0, D3DPOOL_MANAGED, &out->vertices, NULL)) &&
           SUCCEEDED(IDirect3DDevice9_CreateIndexBuffer(device, sizeof(WORD[3]) * out->triangle_count,
                                                        D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_MANAGED,
                                                        &out->indices, NULL)) &&
           fill_vertices(out->vertices, which) && fill_indices(out->indices, s);
}

void mesh_release(mesh *m) {
    if (m->vertices) IDirect3DVertexBuffer9_Release(m->vertices);
    if (m->indices) IDirect3DIndexBuffer9_Release(m->indices);
}

void mesh_draw(IDirect3DDevice9 *device, const mesh *m) {
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
    IDirect3DDevice9_SetStreamSource(device, 0, m->vertices, 0, sizeof(vertex));
    IDirect3DDevice9_SetIndices(device, m->indices);
    IDirect3DDevice9_DrawIndexedPrimitive(device, D3DPT_TRIANGLELIST, 0, 0, m->vertex_count, 0, m->triangle_count);
}
