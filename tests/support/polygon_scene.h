/* Seeded random scenes of polygons, clears and triangles on a target of indices. */
#ifndef TESTS_SUPPORT_POLYGON_SCENE_H
#define TESTS_SUPPORT_POLYGON_SCENE_H

#include <goldrast/goldrast.h>

/* Draws one frame, expands it through a palette, presents it and gives its hash. Any call that fails ends the test. */
gr_hash polygon_scene(gr_context *context, uint32_t seed);

/* Every sink must give these exactly. */
gr_hash polygon_scene_without_triangles(gr_context *context, uint32_t seed);

#endif
