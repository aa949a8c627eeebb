#include "../../../bench/opengl.h"
#include "peers.h"
#include "texture/peer_blocks.h"

static opengl gl;

static const GLenum names[GR_FORMAT_COUNT] = {
    [GR_FORMAT_BC1] = GL_COMPRESSED_RGBA_S3TC_DXT1_EXT,
    [GR_FORMAT_BC2] = GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
    [GR_FORMAT_BC3] = GL_COMPRESSED_RGBA_S3TC_DXT5_EXT,
    [GR_FORMAT_BC4] = GL_COMPRESSED_RED_RGTC1,
    [GR_FORMAT_BC5] = GL_COMPRESSED_RG_RGTC2,
    [GR_FORMAT_BC4_SNORM] = GL_COMPRESSED_SIGNED_RED_RGTC1,
    [GR_FORMAT_BC5_SNORM] = GL_COMPRESSED_SIGNED_RG_RGTC2,
    [GR_FORMAT_BC6H_UFLOAT] = GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT,
    [GR_FORMAT_BC6H_SFLOAT] = GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT,
    [GR_FORMAT_BC7] = GL_COMPRESSED_RGBA_BPTC_UNORM,
    [GR_FORMAT_RGB9E5] = GL_RGB9_E5,
};

static const struct {
    GLenum channels, type;
} readings[GR_FORMAT_COUNT] = {
    [GR_FORMAT_RGBA8] = {GL_RGBA, GL_UNSIGNED_BYTE}, [GR_FORMAT_RGBA16F] = {GL_RGBA, GL_HALF_FLOAT},
    [GR_FORMAT_R16] = {GL_RED, GL_UNSIGNED_SHORT},   [GR_FORMAT_RG16] = {GL_RG, GL_UNSIGNED_SHORT},
    [GR_FORMAT_R16_SNORM] = {GL_RED, GL_SHORT},      [GR_FORMAT_RG16_SNORM] = {GL_RG, GL_SHORT},
};

static GLenum name_of(gr_format format) {
    if (!is_astc(format)) return names[format];
    return format >= GR_FORMAT_ASTC_4X4_SRGB
               ? GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR + format - GR_FORMAT_ASTC_4X4_SRGB
               : GL_COMPRESSED_RGBA_ASTC_4x4_KHR + format - GR_FORMAT_ASTC_4X4;
}

void mesa_open(void) { opengl_open(&gl, 1); }

/* A texture can be only so tall. */
enum { MOST_BLOCKS = 1000 };

void mesa_decode(gr_format format, const uint8_t *blocks, uint32_t count, void *texels) {
    gr_block block = gr_format_block(format);
    gr_format decoded = gr_formats[format].decoded;
    for (uint32_t first = 0; first < count; first += MOST_BLOCKS) {
        uint32_t part = gr_min_u32(count - first, MOST_BLOCKS);
        GLsizei width = (GLsizei)block.width, height = (GLsizei)(part * block.height);
        const uint8_t *from = blocks + (size_t)first * block.bytes;
        if (format == GR_FORMAT_RGB9E5)
            gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGB9_E5, width, height, 0, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, from);
        else
            gl.CompressedTexImage2D(GL_TEXTURE_2D, 0, name_of(format), width, height, 0, (GLsizei)(part * block.bytes),
                                    from);
        gl.GetTexImage(GL_TEXTURE_2D, 0, readings[decoded].channels, readings[decoded].type,
                       (uint8_t *)texels + first * decoded_bytes(format));
    }
}

void mesa_encode(gr_format format, float *picture, uint32_t count, uint8_t *blocks) {
    gr_block block = gr_format_block(format);
    gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)name_of(format), (GLsizei)block.width, (GLsizei)(count * block.height), 0,
                  GL_RGBA, GL_FLOAT, picture);
    if (format == GR_FORMAT_RGB9E5)
        gl.GetTexImage(GL_TEXTURE_2D, 0, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, blocks);
    else
        gl.GetCompressedTexImage(GL_TEXTURE_2D, 0, blocks);
}
