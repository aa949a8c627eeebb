/* Polygons of indices are integer arithmetic throughout, so a GPU must give the reference's bytes. */
#include "support/polygon_scene.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#ifdef GR_WITH_METAL
#define SINK GR_SINK_METAL
#else
#define SINK GR_SINK_VULKAN
#endif

/* POLYGON_SCENES=N runs more. */
Test(polygons, random_scenes_are_exact) {
    gr_context *gpu, *cpu;
    gr_error error;
    if (gr_context_create(&(gr_context_desc){.sink = SINK}, &gpu, &error) != GR_OK) cr_skip_test("%s", error.message);
    cr_assert_eq(gr_context_create(&(gr_context_desc){.sink = GR_SINK_CPU}, &cpu, NULL), GR_OK);
    const char *wanted = getenv("POLYGON_SCENES");
    for (uint32_t seed = 3; seed < 3 + (wanted ? strtoul(wanted, NULL, 10) : 6); seed++) {
        gr_hash expected = polygon_scene_without_triangles(cpu, seed), got = polygon_scene_without_triangles(gpu, seed);
        cr_expect(strcmp(got.text, expected.text) == 0, "scene %u differs", seed);
    }
    gr_context_destroy(cpu);
    gr_context_destroy(gpu);
}
