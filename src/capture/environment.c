/* GOLDRAST_CAPTURE, and the variables that limit it. */
#include "base/settings.h"
#include "capture/writer.h"

#include <goldrast/capture.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* The variable belongs to the process, so the count of contexts that have taken it must too. */
static atomic_uint captures_started;

static gr_status read_range(const char *name, uint32_t *first, uint32_t *count, gr_error *error) {
    const char *text = gr_setting(name);
    if (!text || gr_parse_range(text, first, count)) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "%s is \"%s\"; use A-B, A- or A, counted from 0", name, text);
}

gr_status gr_capture_read_environment(gr_capture_desc *desc, gr_error *error) {
    if (!desc) return gr_fail(error, GR_ERR_INVALID, "gr_capture_read_environment: desc is NULL");
    *desc = (gr_capture_desc){.path = gr_setting("GOLDRAST_CAPTURE"), .scope = gr_setting("GOLDRAST_CAPTURE_SCOPE")};
    GR_TRY(read_range("GOLDRAST_CAPTURE_FRAMES", &desc->first_frame, &desc->frame_count, error));
    GR_TRY(read_range("GOLDRAST_CAPTURE_DRAWS", &desc->first_draw, &desc->draw_count, error));
    const char *shader = gr_setting("GOLDRAST_CAPTURE_SHADER"), *bytes = gr_setting("GOLDRAST_CAPTURE_BYTES");
    if (shader && !gr_parse_hash(shader, &desc->shader_hash))
        return gr_fail(error, GR_ERR_INVALID,
                       "GOLDRAST_CAPTURE_SHADER is \"%s\"; use the 16 hexadecimal digits of a shader's hash", shader);
    if (bytes && (!gr_parse_bytes(bytes, &desc->max_bytes) || desc->max_bytes < GR_CAPTURE_MIN_BYTES))
        return gr_fail(error, GR_ERR_INVALID,
                       "GOLDRAST_CAPTURE_BYTES is \"%s\"; use %d or more, with K, M or G for larger units", bytes,
                       GR_CAPTURE_MIN_BYTES);
    return GR_OK;
}

/* game.grc becomes game.2.grc. */
static char *numbered_path(const char *path, unsigned number) {
    size_t stem = strlen(path), size = stem + 16;
    if (stem >= 4 && strcmp(path + stem - 4, ".grc") == 0) stem -= 4;
    char *numbered = malloc(size);
    if (numbered) (void)snprintf(numbered, size, "%.*s.%u%s", (int)stem, path, number, path + stem);
    return numbered;
}

gr_status gr_capture_from_environment(gr_context *context) {
    if (!gr_setting("GOLDRAST_CAPTURE")) return GR_OK;
    gr_capture_desc desc;
    GR_TRY(gr_capture_read_environment(&desc, &context->error));
    if (!desc.path) return GR_OK;
    unsigned number = atomic_fetch_add(&captures_started, 1) + 1;
    if (number == 1) return gr_capture_start(context, &desc);
    char *path = numbered_path(desc.path, number);
    if (!path) return gr_fail(&context->error, GR_ERR_MEMORY, "%s: out of memory for a capture", desc.path);
    desc.path = path;
    gr_status status = gr_capture_start(context, &desc);
    free(path);
    return status;
}
