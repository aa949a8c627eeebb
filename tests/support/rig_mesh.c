#include "rig_mesh.h"

#include <stdlib.h>

/* A move of under a quarter of a cell keeps every cell convex, so either diagonal will do. */
static double corner(rng *random, uint32_t i, uint32_t last, double cell, double overhang) {
    double x = cell * ((double)i - 1 + rng_float(random, -0.2f, 0.2f));
    if (cell >= 4 && rng_one_in(random, 2)) x = (int)(x * 8) / 8.0; /* so that edges pass through samples */
    return i == 0 ? -cell - overhang : i == last ? cell * last + overhang : x;
}

static void add_cell(rng *random, rig_mesh *mesh, uint32_t first, uint32_t stride) {
    const uint32_t ring[4] = {first, first + 1, first + stride + 1, first + stride};
    uint32_t start = rng_below(random, 4);
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t turn = rng_below(random, 3), step = 1 + rng_below(random, 2); /* any first vertex, either winding */
        for (uint32_t k = 0; k < 3; k++)
            mesh->indices[mesh->index_count++] = ring[(start + 2 * half + (turn + k * step) % 3) % 4];
    }
}

rig_mesh rig_sheet(rng *random, double cell, double overhang, const double depth[3], gr_color value) {
    uint32_t columns = (uint32_t)(RIG_VIEW_WIDTH / cell) + 4, rows = (uint32_t)(RIG_VIEW_HEIGHT / cell) + 4;
    rig_mesh mesh = {.vertices = calloc((size_t)(columns + 1) * (rows + 1), sizeof(rig_vertex)),
                     .indices = calloc((size_t)columns * rows * 6, sizeof(uint32_t))};
    cr_assert(mesh.vertices && mesh.indices);
    for (uint32_t j = 0; j <= rows; j++)
        for (uint32_t i = 0; i <= columns; i++) {
            double x = corner(random, i, columns, cell, overhang), y = corner(random, j, rows, cell, overhang);
            double w = rng_float(random, 0.5f, 4);
            if (i < columns && j < rows) add_cell(random, &mesh, mesh.vertex_count, columns + 1);
            mesh.vertices[mesh.vertex_count++] = rig_at(x, y, depth[0] * x + depth[1] * y + depth[2], w, value);
        }
    return mesh;
}

void rig_draw_mesh(rig *r, gr_draw_desc desc, rig_mesh mesh) {
    if (desc.fixed_transform) rig_to_fixed(mesh.vertices, mesh.vertex_count);
    desc.index_type = GR_INDEX_U32;
    desc.indices = (gr_source){.data = mesh.indices, .size = mesh.index_count * sizeof *mesh.indices};
    desc.count = mesh.index_count;
    rig_draw(r, desc, mesh.vertices, mesh.vertex_count);
    free(mesh.vertices);
    free(mesh.indices);
}
