/* A small program of several frames to record, and ways to replay and damage its capture. */
#ifndef TESTS_CAPTURE_FILM_H
#define TESTS_CAPTURE_FILM_H

#include "capture/chunks.h"
#include "support/rig.h"

#include <goldrast/capture.h>

enum { FILM_MAX_FRAMES = 64 };

typedef struct film {
    gr_hash frames[FILM_MAX_FRAMES];                           /* by the recorded program's number */
    size_t sizes[FILM_MAX_FRAMES];                             /* of the file after each present, when recorded */
    uint8_t headers[FILM_MAX_FRAMES][GR_CAPTURE_HEADER_BYTES]; /* likewise */
    uint32_t count;
    bool unfinished;
    gr_error error;
} film;

/* Fixtures: a test runs in an empty folder of its own. */
void enter_folder(void);
void leave_folder(void);

gr_context *new_context(void);
gr_hash hash_texture(gr_context *context, gr_texture texture, const gr_texture_desc *desc);

/* Each frame draws over what the earlier ones left in multisampled targets, and changes a buffer and a texture. */
film film_record(const gr_capture_desc *desc, uint32_t frames);
film film_replay(gr_context *context, const char *path);

size_t file_size(const char *path);
uint8_t *file_read(const char *path);
void file_write(const char *path, const uint8_t *bytes, size_t size);

#endif
