/* Random meshes without gap or overlap. */
#ifndef TESTS_SUPPORT_RIG_MESH_H
#define TESTS_SUPPORT_RIG_MESH_H

#include "rig.h"

typedef struct rig_mesh {
    rig_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} rig_mesh;

/* A flat sheet over the whole viewport, in cells of about `cell` pixels, with its rim `overhang` pixels outside.
 * Its depth is depth[0] * x + depth[1] * y + depth[2]. Each vertex has a w of its own. */
rig_mesh rig_sheet(rng *random, double cell, double overhang, const double depth[3], gr_color value);

/* Draws it and frees it. */
void rig_draw_mesh(rig *r, gr_draw_desc desc, rig_mesh mesh);

#endif
