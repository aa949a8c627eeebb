/* Fuzzes the readers of PNG, BMP, TGA and raw images. The file is named *.tga, so its first bytes choose among the
 * first three, and every input is also read as a raw dump. */
#include "harness.h"

#include <goldrast/compare.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { PNG_SIGNATURE = 8, CHUNK_FRAME = 12 };

/* Lets a changed chunk past libpng's check. */
static void mend_checksums(uint8_t *png, size_t size) {
    for (size_t at = PNG_SIGNATURE; at + CHUNK_FRAME <= size;) {
        uint32_t length = 0;
        for (size_t i = 0; i < 4; i++) length = length << 8 | png[at + i];
        if (length > size - at - CHUNK_FRAME) return;
        uLong sum = crc32(0, png + at + 4, length + 4);
        at += CHUNK_FRAME + length;
        for (size_t i = 0; i < 4; i++) png[at - 1 - i] = (uint8_t)(sum >> 8 * i);
    }
}

static void check(gr_status status, const gr_error *error, gr_image *image) {
    gr_hash hash;
    if (status == GR_OK)
        require(gr_image_hash(image, &hash, NULL) == GR_OK, "an image that was read has a hash");
    else
        require(error->status == status && error->message[0] && !image->pixels, "a failure has only a message");
    gr_image_free(image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_path path = scratch("input.tga");
    char *bytes = text_of(data, size);
    if (strncmp(bytes, "\x89PNG", 4) == 0) mend_checksums((uint8_t *)bytes, size);
    write_file(path.text, bytes, size);
    gr_image image;
    gr_error error = {0};
    check(gr_image_read(path.text, &image, &error), &error, &image);
    uint32_t width = (uint8_t)bytes[0] % 8;
    check(gr_image_read_raw(path.text, width, width ? (uint32_t)size / 4 / width : 1, &image, &error), &error, &image);
    free(bytes);
    return 0;
}
