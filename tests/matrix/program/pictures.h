/* Each of these prints "HASH  PATH", where the path ends in the picture's name and perhaps an extension. */
#ifndef TESTS_MATRIX_PICTURES_H
#define TESTS_MATRIX_PICTURES_H

#include <goldrast/image.h>

gr_status print_hash(const gr_image *image, const char *name, gr_error *error);

/* Its last frame. */
gr_status print_capture(const char *path, gr_error *error);

/* goldens.c. It reads files below the top of the repository, which must be the current folder. */
gr_status print_golden(char *name, gr_error *error);

#endif
