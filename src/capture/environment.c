/* GOLDRAST_CAPTURE and GOLDRAST_CAPTURE_FRAMES. */
#include "capture/writer.h"

#include <goldrast/capture.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* The variable belongs to the process, so the count of contexts that have taken it must too. */
static atomic_uint captures_started;

static bool parse_frame(const char **text, uint32_t *frame) {
    const char *start = *text;
    uint64_t number = 0;
    for (; **text >= '0' && **text <= '9' && number <= INT32_MAX; ++*text)
        number = number * 10 + (uint64_t)(**text - '0');
    *frame = (uint32_t)number;
    return *text != start && number <= INT32_MAX;
}

static bool parse_range(const char *text, gr_capture_desc *desc) {
    if (!parse_frame(&text, &desc->first_frame)) return false;
    uint32_t last = desc->first_frame;
    if (*text == '-') {
        if (!*++text) return true;
        if (!parse_frame(&text, &last)) return false;
    }
    desc->frame_count = last - desc->first_frame + 1;
    return !*text && last >= desc->first_frame;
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
    gr_capture_desc desc = {.path = getenv("GOLDRAST_CAPTURE")};
    if (!desc.path || !*desc.path) return GR_OK;
    const char *range = getenv("GOLDRAST_CAPTURE_FRAMES");
    if (range && *range && !parse_range(range, &desc))
        return GR_REFUSE(context, "GOLDRAST_CAPTURE_FRAMES is \"%s\"; use A-B, A- or A, with frames counted from 0",
                         range);
    unsigned number = atomic_fetch_add(&captures_started, 1) + 1;
    if (number == 1) return gr_capture_start(context, &desc);
    char *path = numbered_path(desc.path, number);
    if (!path) return gr_fail(&context->error, GR_ERR_MEMORY, "%s: out of memory for a capture", desc.path);
    desc.path = path;
    gr_status status = gr_capture_start(context, &desc);
    free(path);
    return status;
}
