#include "scene_maxwell.h"

#include "support.h"

#include <math.h>
#include <stdlib.h>

/* Rows of the samples' uniform block. A matrix is four columns. */
enum { TO_CLIP = 0, TO_WORLD = 4, BALL = 10 };

const sample_texture sample_textures[SAMPLE_TEXTURES] = {{"tex0", 0, 64, 7, false}, {"tex3", 3, 16, 1, true}};
const sample_attribute sample_attributes[SAMPLE_ATTRIBUTES] = {
    {4, 0, false}, {3, 16, false}, {2, 28, false}, {4, 36, true}};

blob read_sample_file(const char *folder, const char *name, const char *ending) {
    char path[PATH_SIZE];
    blob file;
    gr_error error;
    if (read_file(make_path(path, "tests/maxwell/samples/%s/%s%s", folder, name, ending), &file, &error) != GR_OK)
        die("%s; run the benchmark in the repository's root", error.message);
    return file;
}

static void build_sample(scene *s, sample *own) {
    *s = (scene){.width = 1920, .height = 1080, .clear_color = {32 / 255.0f, 40 / 255.0f, 48 / 255.0f, 1}, .own = own};
    blob uniforms = read_sample_file("inputs", "ubo0", ".bin");
    if (uniforms.size != sizeof own->initial)
        die("ubo0.bin has %zu bytes, not %zu", uniforms.size, sizeof own->initial);
    memcpy(own->initial, uniforms.bytes, uniforms.size);
    memcpy(own->uniforms, uniforms.bytes, uniforms.size);
    free(uniforms.bytes);
}

void build_pbr(scene *s) {
    static sample pbr = {.name = "31_pbr", .first_vertex = 30, .vertex_count = 972};
    build_sample(s, &pbr);
    s->has_depth = true;
}

/* The ring turns on its axis, and is enlarged to cover most of the picture. */
void animate_pbr(scene *s, uint32_t frame) {
    sample *own = s->own;
    float sine = sinf(0.03f * (float)frame), cosine = cosf(0.03f * (float)frame);
    for (int matrix = TO_CLIP; matrix <= TO_WORLD; matrix += 4)
        for (int i = 0; i < 4; i++) {
            float zoom = matrix == TO_CLIP && i < 2 ? 1.5f : 1;
            float x = own->initial[matrix][i], y = own->initial[matrix + 1][i];
            own->uniforms[matrix][i] = zoom * (cosine * x + sine * y);
            own->uniforms[matrix + 1][i] = zoom * (cosine * y - sine * x);
            own->uniforms[matrix + 2][i] = zoom * own->initial[matrix + 2][i];
        }
}

void build_raymarch(scene *s) {
    static sample raymarch = {.name = "33_raymarch", .vertex_count = 6};
    build_sample(s, &raymarch);
}

/* The ball swells and shrinks. */
void animate_raymarch(scene *s, uint32_t frame) {
    sample *own = s->own;
    own->uniforms[BALL][2] = own->initial[BALL][2] + 0.1f * sinf(0.1f * (float)frame);
}
