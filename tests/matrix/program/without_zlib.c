/* Cross compilers come without zlib, and the matrix needs none: it compares hashes, which are of pixels and not of
 * files. These take the place of the three calls that would reach it. */
#include <goldrast/image.h>
#include <zlib.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#include <stb/stb_image.h>

/* The examples save each picture after hashing it. Here it is dropped. */
gr_status gr_image_write_png(const gr_image *image, const char *path, gr_error *error) {
    (void)image, (void)path, (void)error;
    return GR_OK;
}

/* A capture stores a chunk that does not compress as it is. */
int compress2(Bytef *dest, uLongf *destLen, const Bytef *source, uLong sourceLen, int level) { // NOLINT: as in zlib.h
    (void)dest, (void)destLen, (void)source, (void)sourceLen, (void)level;
    return Z_BUF_ERROR;
}

int uncompress(Bytef *dest, uLongf *destLen, const Bytef *source, uLong sourceLen) {
    int size = stbi_zlib_decode_buffer((char *)dest, (int)*destLen, (const char *)source, (int)sourceLen);
    if (size < 0) return Z_DATA_ERROR;
    *destLen = (uLongf)size;
    return Z_OK;
}
