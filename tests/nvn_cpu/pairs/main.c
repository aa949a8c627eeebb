/* Usage: block-linear-pairs FOLDER
 * Checks tegra_swizzle's pairs of linear and tiled surfaces, NAME.bin and NAME_tiled.bin, through the NVN API. */
#include "base/util.h"
#include "nvn_cpu/memory_scenes.h"

#include <stdio.h>

static const struct pair {
    const char *name;
    NVNformat format;
    int width, depth;
    bool noisy_padding; /* so that only untiling can be compared */
} pairs[] = {
    {"64_rgba", NVN_FORMAT_RGBA8, 64, 1, false},        {"128_rgba", NVN_FORMAT_RGBA8, 128, 1, false},
    {"128_bc1", NVN_FORMAT_RGBA_DXT1, 128, 1, false},   {"64_bc7", NVN_FORMAT_BPTC_UNORM, 64, 1, false},
    {"320_bc7", NVN_FORMAT_BPTC_UNORM, 320, 1, true},   {"16_16_16_rgba", NVN_FORMAT_RGBA8, 16, 16, false},
    {"33_33_33_rgba", NVN_FORMAT_RGBA8, 33, 33, false},
};

enum { MOST_BYTES = 1 << 20 };

/* Gives the file's size, or 0. */
static size_t load(const char *folder, const char *name, const char *suffix, uint8_t *bytes) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s%s.bin", folder, name, suffix);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return 0;
    }
    size_t size = fread(bytes, 1, MOST_BYTES, file);
    return fclose(file) ? 0 : size;
}

static bool matches(stand *s, const char *folder, const struct pair *p) {
    static uint8_t linear[MOST_BYTES], tiled[MOST_BYTES], untiled[MOST_BYTES];
    size_t linear_size = load(folder, p->name, "", linear), tiled_size = load(folder, p->name, "_tiled", tiled);
    NVNtextureTarget target = p->depth > 1 ? NVN_TEXTURE_TARGET_3D : NVN_TEXTURE_TARGET_2D;
    NVNtextureBuilder builder = texture_builder(s, target, p->format, p->width, p->width, p->depth, 1);
    if (!linear_size || nvnTextureBuilderGetStorageSize(&builder) != tiled_size) return false;
    NVNtexture texture;
    NVNcopyRegion all = {0, 0, 0, p->width, p->width, p->depth};
    uint8_t *stored = texture_make(s, &texture, &builder, 0);
    nvnTextureWriteTexels(&texture, NULL, &all, linear);
    bool tiles = p->noisy_padding || memcmp(stored, tiled, tiled_size) == 0;
    memcpy(stored, tiled, tiled_size);
    nvnTextureReadTexels(&texture, NULL, &all, untiled);
    nvnTextureFinalize(&texture);
    return tiles && memcmp(untiled, linear, linear_size) == 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: block-linear-pairs FOLDER\n", stderr);
        return 2;
    }
    stand *s = stand_open(1, 1, NVN_FORMAT_RGBA8, NVN_FORMAT_NONE);
    int status = 0;
    for (size_t i = 0; i < GR_COUNT_OF(pairs); i++) {
        bool same = matches(s, argv[1], &pairs[i]);
        printf("%s  %s\n", same ? "match" : "DIFFERS", pairs[i].name);
        if (!same) status = 1;
    }
    stand_close(s);
    return status;
}
