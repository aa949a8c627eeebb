/* Fuzzes the readers of PIC pictures and PAL palettes. Each input goes to both. */
#include <goldrast/sh_files.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    gr_error error = {0};
    gr_sh_palette palette;
    if (gr_sh_palette_load("input", data, size, &palette, &error) != error.status) abort();

    error = (gr_error){0};
    gr_sh_picture picture;
    if (gr_sh_picture_load("input", data, size, &picture, &error) != error.status) abort();
    if ((error.status == GR_OK) != (picture.indices != NULL) || picture.color_count > 256) abort();
    if (picture.indices) picture.indices[(size_t)picture.width * picture.height - 1] = 0;
    free(picture.indices);
    return 0;
}
