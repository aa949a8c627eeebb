#include "peers.h"

#include <astcenc.h>
#include <cstdio>
#include <cstdlib>

namespace {

const astcenc_swizzle rgba = {ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

void check(astcenc_error status) {
    if (status == ASTCENC_SUCCESS) return;
    (void)std::fprintf(stderr, "astcenc: %s\n", astcenc_get_error_string(status));
    std::exit(2);
}

bool is_srgb(gr_format format) { return format >= GR_FORMAT_ASTC_4X4_SRGB; }

astcenc_context *open_codec(gr_format format) {
    gr_block block = gr_format_block(format);
    astcenc_config config;
    astcenc_context *codec = nullptr;
    check(astcenc_config_init(is_srgb(format) ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR, block.width, block.height, 1,
                              ASTCENC_PRE_MEDIUM, 0, &config));
    check(astcenc_context_alloc(&config, 1, &codec));
    return codec;
}

astcenc_image column(gr_format format, uint32_t count, astcenc_type type, void **texels) {
    gr_block block = gr_format_block(format);
    return {block.width, block.height * count, 1, type, texels};
}

} // namespace

void astcenc_decode(gr_format format, const uint8_t *blocks, uint32_t count, void *texels) {
    astcenc_context *codec = open_codec(format);
    astcenc_image image = column(format, count, is_srgb(format) ? ASTCENC_TYPE_U8 : ASTCENC_TYPE_F16, &texels);
    check(astcenc_decompress_image(codec, blocks, size_t{16} * count, &image, &rgba, 0));
    astcenc_context_free(codec);
}

void astcenc_encode(gr_format format, float *picture, uint32_t count, uint8_t *blocks) {
    astcenc_context *codec = open_codec(format);
    void *texels = picture;
    astcenc_image image = column(format, count, ASTCENC_TYPE_F32, &texels);
    check(astcenc_compress_image(codec, &image, &rgba, blocks, size_t{16} * count, 0));
    astcenc_context_free(codec);
}
