/* Building the text of a trace, and counting how often each text comes. */
#ifndef GR_D3D9_TEXT_H
#define GR_D3D9_TEXT_H

#include "base/error.h"

/* It has room for a draw with every state changed. */
typedef struct gr_d3d9_text {
    size_t length;
    char chars[32768];
} gr_d3d9_text;

static inline gr_d3d9_text *gr_d3d9_text_clear(gr_d3d9_text *text) {
    text->length = 0;
    text->chars[0] = '\0';
    return text;
}

GR_PRINTF(2, 3) void gr_d3d9_append(gr_d3d9_text *text, const char *format, ...);

typedef struct gr_d3d9_count {
    char *text;
    uint64_t hash, count;
    uint64_t first, primitives, nanoseconds; /* of a group of draws */
} gr_d3d9_count;

enum { GR_D3D9_TALLY_LIMIT = 4096 };

/* Distinct texts, in the order that they first came. All zeros is empty. */
typedef struct gr_d3d9_tally {
    gr_d3d9_count *rows;
    size_t row_count, capacity;
    uint64_t total;
    uint64_t unlisted; /* of the total, those that came when the tally was full or memory was short */
} gr_d3d9_tally;

/* Counts the text and gives its row, or NULL if it is unlisted. */
gr_d3d9_count *gr_d3d9_tally_add(gr_d3d9_tally *tally, const char *text);
void gr_d3d9_tally_clear(gr_d3d9_tally *tally);

uint64_t gr_d3d9_hash(const void *bytes, size_t size);

#endif
