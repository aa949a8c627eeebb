/* Fuzzes the decoders of compressed blocks. An input is one block, and goes to every format of its size. */
#include "harness.h"
#include "texture/decompress.h"

#include <stdlib.h>
#include <string.h>

/* The room is exact, so that ASan sees a write past it. */
static uint8_t *decode(gr_format format, const uint8_t *block, size_t size, int before) {
    uint8_t *texels = malloc(size);
    if (!texels) abort();
    gr_decompress_block(format, block, memset(texels, before, size));
    return texels;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) {
        const gr_format_info *info = &gr_formats[format];
        if (!info->block || info->bytes != size) continue;
        gr_block block = gr_format_block(format);
        size_t bytes = (size_t)block.width * block.height * gr_formats[info->decoded].bytes;
        uint8_t *first = decode(format, data, bytes, 0), *second = decode(format, data, bytes, 0xff);
        require(memcmp(first, second, bytes) == 0, "every byte of the texels is written");
        free(first);
        free(second);
    }
    return 0;
}
