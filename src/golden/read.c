/* Opening an image file, telling its format, and raw dumps. */
#include "golden/read.h"

#include <errno.h>
#include <fcntl.h>
#include <goldrast/compare.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* A long path loses its start, so that the message has room for the cause. */
static void report(const gr_image_file *file, gr_status status, const char *cause) {
    enum { SHOWN = 300 };
    size_t length = strlen(file->path), cut = length > SHOWN ? length - SHOWN : 0;
    gr_error_set(file->error, status, "cannot read \"%s%s\": %s", cut ? "..." : "", file->path + cut, cause);
}

static gr_status fail_io(const gr_image_file *file, const char *cause) {
    report(file, GR_ERR_IO, cause);
    return GR_ERR_IO;
}

void gr_image_file_error(gr_image_file *file, gr_status status, uint64_t place, const char *format, ...) {
    char cause[180];
    size_t used = (size_t)snprintf(cause, sizeof cause, "at byte %" PRIu64 ": ", place);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause + used, sizeof cause - used, format, arguments);
    va_end(arguments);
    report(file, status, cause);
}

gr_status gr_image_file_need(gr_image_file *file, uint64_t size, const char *part) {
    if (size <= file->size - file->offset) return GR_OK;
    return gr_image_file_fail(file, GR_ERR_CORRUPT, file->size, "the file is truncated in %s", part);
}

gr_status gr_image_file_take(gr_image_file *file, void *bytes, size_t size, const char *part) {
    GR_TRY(gr_image_file_need(file, size, part));
    if (fread(bytes, 1, size, file->stream) != size)
        return fail_io(file, ferror(file->stream) ? strerror(errno) : "it shrank while it was being read");
    file->offset += size;
    return GR_OK;
}

gr_status gr_image_file_skip(gr_image_file *file, uint64_t size, const char *part) {
    GR_TRY(gr_image_file_need(file, size, part));
    if (size && fseeko(file->stream, (off_t)size, SEEK_CUR) != 0) return fail_io(file, strerror(errno));
    file->offset += size;
    return GR_OK;
}

gr_status gr_image_file_check_size(gr_image_file *file, uint64_t place, int64_t width, int64_t height) {
    bool empty = width < 1 || height < 1;
    if (!empty && width <= GR_MAX_SIZE && height <= GR_MAX_SIZE) return GR_OK;
    gr_status status = empty ? GR_ERR_CORRUPT : GR_ERR_LIMIT;
    return gr_image_file_fail(file, status, place, "the size is %" PRId64 "x%" PRId64 "; it must be 1 to %d each way",
                              width, height, GR_MAX_SIZE);
}

gr_status gr_image_file_allocate(gr_image_file *file, uint32_t width, uint32_t height, gr_format format,
                                 gr_image *image) {
    if (gr_image_allocate(width, height, format, image)) return GR_OK;
    report(file, GR_ERR_MEMORY, "out of memory");
    return GR_ERR_MEMORY;
}

void gr_image_settle_undeclared_alpha(gr_image *image) {
    uint8_t *bytes = image->pixels;
    size_t size = image->pitch * image->height;
    for (size_t i = 3; i < size; i += 4)
        if (bytes[i]) return;
    for (size_t i = 3; i < size; i += 4) bytes[i] = 255;
}

/* Without O_NONBLOCK, opening a pipe would wait for a writer. */
static gr_status open_file(const char *path, gr_image *image, gr_image_file *file, gr_error *error) {
    if (!image) return gr_fail(error, GR_ERR_INVALID, "image is NULL");
    *image = (gr_image){0};
    if (!path) return gr_fail(error, GR_ERR_INVALID, "the path of an image file is NULL");
    *file = (gr_image_file){.path = path, .error = error};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return fail_io(file, strerror(errno));
    struct stat info;
    bool known = fstat(descriptor, &info) == 0;
    if (known && !S_ISREG(info.st_mode)) {
        close(descriptor);
        return fail_io(file, S_ISDIR(info.st_mode) ? "it is a directory" : "it is not a regular file");
    }
    file->stream = known ? fdopen(descriptor, "rb") : NULL;
    if (!file->stream) {
        int cause = errno;
        close(descriptor);
        return fail_io(file, strerror(cause));
    }
    file->size = (uint64_t)info.st_size;
    return GR_OK;
}

static gr_status close_file(gr_image_file *file, gr_image *image, gr_status status) {
    fclose(file->stream);
    if (status != GR_OK) gr_image_free(image);
    return status;
}

static gr_status decode(gr_image_file *file, gr_image *image) {
    static const char lfs[] = "version https://git-lfs";
    char start[sizeof lfs] = {0};
    if (pread(fileno(file->stream), start, sizeof start - 1, 0) < 0) return fail_io(file, strerror(errno));
    if (memcmp(start, "\x89PNG", 4) == 0) return gr_image_decode_png(file, image);
    if (memcmp(start, "BM", 2) == 0) return gr_image_decode_bmp(file, image);
    if (!file->size) return gr_image_file_fail(file, GR_ERR_CORRUPT, 0, "the file is empty");
    if (strcmp(start, lfs) == 0)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, 0, "it is a Git LFS pointer; run 'git lfs pull'");
    const char *extension = strrchr(file->path, '.');
    if (extension && strcasecmp(extension, ".tga") == 0) return gr_image_decode_tga(file, image);
    return gr_image_file_fail(file, GR_ERR_CORRUPT, 0, "it has no PNG or BMP signature, and is not named *.tga");
}

gr_status gr_image_read(const char *path, gr_image *image, gr_error *error) {
    gr_image_file file;
    GR_TRY(open_file(path, image, &file, error));
    return close_file(&file, image, decode(&file, image));
}

static gr_status decode_raw(gr_image_file *file, uint32_t width, uint32_t height, gr_image *image) {
    if (!width || !height) return gr_fail(file->error, GR_ERR_INVALID, "the width or height of a raw image is 0");
    GR_TRY(gr_image_file_check_size(file, 0, width, height));
    size_t size = (size_t)4 * width * height;
    if (file->size != size)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, file->size < size ? file->size : size,
                                  "the file has %" PRIu64 " bytes, but %" PRIu32 "x%" PRIu32 " BGRA pixels take %zu",
                                  file->size, width, height, size);
    GR_TRY(gr_image_file_allocate(file, width, height, GR_FORMAT_RGBA8, image));
    uint8_t *bytes = image->pixels;
    GR_TRY(gr_image_file_take(file, bytes, size, "the pixels"));
    for (size_t i = 0; i < size; i += 4) {
        uint8_t blue = bytes[i];
        bytes[i] = bytes[i + 2];
        bytes[i + 2] = blue;
    }
    return GR_OK;
}

gr_status gr_image_read_raw(const char *path, uint32_t width, uint32_t height, gr_image *image, gr_error *error) {
    gr_image_file file;
    GR_TRY(open_file(path, image, &file, error));
    return close_file(&file, image, decode_raw(&file, width, height, image));
}
