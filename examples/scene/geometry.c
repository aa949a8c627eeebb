#include "geometry.h"

#include <math.h>
#include <stdint.h>

vec3 cross(vec3 a, vec3 b) { return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

vec3 normalize(vec3 a) {
    double length = sqrt(dot(a, a));
    return length > 0 ? scale(a, 1 / length) : (vec3){0, 1, 0};
}

double cosine(double turns) {
    double x = (turns - floor(turns + 0.5)) * 6.283185307179586, sum = 1;
    for (int n = 22; n > 0; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
    return sum;
}

double sine(double turns) { return cosine(turns - 0.25); }

double ramp(double low, double high, double x) {
    double t = (x - low) / (high - low);
    return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t);
}

/* `period` is a power of two. */
static double lattice(int x, int y, int period) {
    uint32_t mask = (uint32_t)period - 1;
    uint32_t h = ((uint32_t)x & mask) * 0x9e3779b1u + ((uint32_t)y & mask) * 0x7feb352du + mask;
    h = (h ^ h >> 15) * 0x846ca68bu;
    h = (h ^ h >> 13) * 0x2c1b3c6du;
    return (h >> 8) / 16777216.0;
}

double noise(double x, double y, int period, int octaves) {
    double sum = 0, total = 0;
    for (int octave = 0; octave < octaves; octave++) {
        int step = 1 << octave, wrap = period * step, i = (int)floor(x * step), j = (int)floor(y * step);
        double s = ramp(i, i + 1, x * step), t = ramp(j, j + 1, y * step);
        double low = lattice(i, j, wrap) * (1 - s) + lattice(i + 1, j, wrap) * s;
        double high = lattice(i, j + 1, wrap) * (1 - s) + lattice(i + 1, j + 1, wrap) * s;
        sum += (low * (1 - t) + high * t) / step;
        total += 1.0 / step;
    }
    return sum / total;
}

static D3DMATRIX from_rows(vec3 x, vec3 y, vec3 z, vec3 origin) {
    const vec3 rows[4] = {x, y, z, origin};
    D3DMATRIX out = {0};
    for (int i = 0; i < 4; i++) {
        out.m[i][0] = (float)rows[i].x;
        out.m[i][1] = (float)rows[i].y;
        out.m[i][2] = (float)rows[i].z;
    }
    out.m[3][3] = 1;
    return out;
}

D3DMATRIX placement(vec3 position, double size, double turns) {
    double c = size * cosine(turns), s = size * sine(turns);
    return from_rows((vec3){c, 0, -s}, (vec3){0, size, 0}, (vec3){s, 0, c}, position);
}

D3DMATRIX product(const D3DMATRIX *first, const D3DMATRIX *second) {
    D3DMATRIX out = {0};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 4; k++) out.m[i][j] += first->m[i][k] * second->m[k][j];
    return out;
}

D3DMATRIX look_at(vec3 eye, vec3 target) {
    vec3 z = normalize(subtract(target, eye)), x = normalize(cross((vec3){0, 1, 0}, z)), y = cross(z, x);
    return from_rows((vec3){x.x, y.x, z.x}, (vec3){x.y, y.y, z.y}, (vec3){x.z, y.z, z.z},
                     (vec3){-dot(x, eye), -dot(y, eye), -dot(z, eye)});
}

D3DMATRIX perspective(double zoom, double aspect, double near_z, double far_z) {
    double depth = far_z / (far_z - near_z);
    D3DMATRIX out =
        from_rows((vec3){zoom / aspect, 0, 0}, (vec3){0, zoom, 0}, (vec3){0, 0, depth}, (vec3){0, 0, -near_z * depth});
    out.m[2][3] = 1;
    out.m[3][3] = 0;
    return out;
}

D3DMATRIX inverse_rotation(const D3DMATRIX *view) {
    D3DMATRIX out = {0};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) out.m[i][j] = view->m[j][i];
    out.m[3][3] = 1;
    return out;
}
