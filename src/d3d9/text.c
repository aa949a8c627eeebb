#include "d3d9/text.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void gr_d3d9_append(gr_d3d9_text *text, const char *format, ...) {
    char *end = text->chars + text->length;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(end, sizeof text->chars - text->length, format, arguments);
    va_end(arguments);
    text->length += strlen(end);
}

uint64_t gr_d3d9_hash(const void *bytes, size_t size) { return XXH64(bytes, size, 0); }

static gr_d3d9_count *find_or_make(gr_d3d9_tally *tally, const char *text) {
    uint64_t hash = gr_d3d9_hash(text, strlen(text));
    for (size_t i = 0; i < tally->row_count; i++)
        if (tally->rows[i].hash == hash && strcmp(tally->rows[i].text, text) == 0) return &tally->rows[i];
    if (tally->row_count == GR_D3D9_TALLY_LIMIT ||
        !gr_reserve((void *)&tally->rows, &tally->capacity, tally->row_count + 1, sizeof *tally->rows))
        return NULL;
    char *copy = strdup(text);
    if (!copy) return NULL;
    tally->rows[tally->row_count] = (gr_d3d9_count){.text = copy, .hash = hash};
    return &tally->rows[tally->row_count++];
}

gr_d3d9_count *gr_d3d9_tally_add(gr_d3d9_tally *tally, const char *text) {
    gr_d3d9_count *row = find_or_make(tally, text);
    tally->total++;
    if (row)
        row->count++;
    else
        tally->unlisted++;
    return row;
}

void gr_d3d9_tally_clear(gr_d3d9_tally *tally) {
    for (size_t i = 0; i < tally->row_count; i++) free(tally->rows[i].text);
    free(tally->rows);
    *tally = (gr_d3d9_tally){0};
}
