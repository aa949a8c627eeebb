/* The faces of a cube, and how they meet. */
#include "texture/sample.h"

const gr_cube_face gr_cube_faces[6] = {
    {2, 1, -1, -1}, {2, 1, 1, -1}, {0, 2, 1, 1}, {0, 2, 1, -1}, {0, 1, 1, -1}, {0, 1, -1, -1},
};

/* In half texels from the cube's centre, a face lies at +-size and the texel beyond its edge at +-(size + 1). Folding
 * that texel round the edge puts it on the next face, one half texel in. */
static void cross_edge(int32_t *x, int32_t *y, int32_t *slice, int32_t size) {
    int32_t face = *slice % 6, at[3];
    const gr_cube_face *from = &gr_cube_faces[face];
    at[face / 2] = face % 2 ? 1 - size : size - 1;
    at[from->s_axis] = from->s_sign * (2 * *x + 1 - size);
    at[from->t_axis] = from->t_sign * (2 * *y + 1 - size);
    int32_t axis = *x < 0 || *x >= size ? from->s_axis : from->t_axis;
    int32_t next = 2 * axis + (at[axis] < 0);
    const gr_cube_face *to = &gr_cube_faces[next];
    *x = (to->s_sign * at[to->s_axis] + size - 1) / 2;
    *y = (to->t_sign * at[to->t_axis] + size - 1) / 2;
    *slice += next - face;
}

void gr_cube_cross_seams(gr_footprint *footprint, int32_t size) {
    int32_t *x = footprint->x, *y = footprint->y, *weight = footprint->weight;
    for (int i = 0; i < 4; i++) {
        bool beyond_x = x[i] < 0 || x[i] >= size, beyond_y = y[i] < 0 || y[i] >= size;
        if (beyond_x && beyond_y) {
            int32_t third = (weight[i] + 1) / 3;
            weight[i ^ 1] += third;
            weight[i ^ 2] += third;
            weight[i] -= 2 * third;
            x[i] = x[i] < 0 ? 0 : size - 1;
            y[i] = y[i] < 0 ? 0 : size - 1;
        } else if (beyond_x || beyond_y) {
            cross_edge(&x[i], &y[i], &footprint->slice[i], size);
        }
    }
}
