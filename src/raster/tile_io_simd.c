/* Moving texels between rows and planes. Two rows of four texels are two neighbouring quads, so 128-bit shuffles do
 * all the reordering; the work is bound by memory, and wider vectors gain nothing. */
#include "raster/tile_io.h"

#include "base/lanes.h"

/* A tile's rows are too short for the CPU to notice a stream, so they are asked for this many rows early. */
enum { ROWS_AHEAD = 8, CACHE_LINE = 64 };

typedef uint8_t four_bytes __attribute__((vector_size(4)));
typedef uint16_t four_halves __attribute__((vector_size(8)));

GR_INLINE gr_quad evens(gr_quad a, gr_quad b) { return __builtin_shufflevector(a, b, 0, 2, 4, 6); }
GR_INLINE gr_quad odds(gr_quad a, gr_quad b) { return __builtin_shufflevector(a, b, 1, 3, 5, 7); }
GR_INLINE gr_quad zip_low(gr_quad a, gr_quad b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); }
GR_INLINE gr_quad zip_high(gr_quad a, gr_quad b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); }
GR_INLINE gr_quad left_pairs(gr_quad a, gr_quad b) { return __builtin_shufflevector(a, b, 0, 1, 4, 5); }
GR_INLINE gr_quad right_pairs(gr_quad a, gr_quad b) { return __builtin_shufflevector(a, b, 2, 3, 6, 7); }

/* Its own inverse. */
GR_INLINE void transpose(gr_quad q[4]) {
    gr_quad low01 = zip_low(q[0], q[1]), high01 = zip_high(q[0], q[1]);
    gr_quad low23 = zip_low(q[2], q[3]), high23 = zip_high(q[2], q[3]);
    q[0] = left_pairs(low01, low23);
    q[1] = right_pairs(low01, low23);
    q[2] = left_pairs(high01, high23);
    q[3] = right_pairs(high01, high23);
}

/* words[P] gets word P of each of four neighbouring texels. */
GR_INLINE void read_four(const uint8_t *texels, uint32_t bytes, gr_quad words[4]) {
    if (bytes == 1) {
        four_bytes narrow;
        memcpy(&narrow, texels, sizeof narrow);
        words[0] = __builtin_convertvector(narrow, gr_quad);
    } else if (bytes == 2) {
        four_halves narrow;
        memcpy(&narrow, texels, sizeof narrow);
        words[0] = __builtin_convertvector(narrow, gr_quad);
    } else if (bytes == 4) {
        words[0] = gr_quad_load(texels);
    } else if (bytes == 8) {
        words[0] = evens(gr_quad_load(texels), gr_quad_load(texels + 16));
        words[1] = odds(gr_quad_load(texels), gr_quad_load(texels + 16));
    } else {
        GR_UNROLL
        for (size_t i = 0; i < 4; i++) words[i] = gr_quad_load(texels + 16 * i);
        transpose(words);
    }
}

GR_INLINE void write_four(uint8_t *texels, uint32_t bytes, gr_quad words[4]) {
    if (bytes == 1) {
        four_bytes narrow = __builtin_convertvector(words[0], four_bytes);
        memcpy(texels, &narrow, sizeof narrow);
    } else if (bytes == 2) {
        four_halves narrow = __builtin_convertvector(words[0], four_halves);
        memcpy(texels, &narrow, sizeof narrow);
    } else if (bytes == 4) {
        gr_quad_store(texels, words[0]);
    } else if (bytes == 8) {
        gr_quad_store(texels, zip_low(words[0], words[1]));
        gr_quad_store(texels + 16, zip_high(words[0], words[1]));
    } else {
        transpose(words);
        GR_UNROLL
        for (size_t i = 0; i < 4; i++) gr_quad_store(texels + 16 * i, words[i]);
    }
}

/* `width` is a multiple of 4. */
GR_INLINE void load_row_pair(const uint8_t *row, size_t pitch, size_t width, uint32_t bytes, uint32_t *words) {
    for (size_t x = 0; x < width; x += 4) {
        gr_quad upper[4], lower[4];
        read_four(row + x * bytes, bytes, upper);
        read_four(row + x * bytes + pitch, bytes, lower);
        GR_UNROLL
        for (size_t p = 0; p < (bytes + 3) / 4; p++) {
            gr_quad_store(words + p * GR_TILE_PIXELS + 4 * x, left_pairs(upper[p], lower[p]));
            gr_quad_store(words + p * GR_TILE_PIXELS + 4 * x + 4, right_pairs(upper[p], lower[p]));
        }
    }
}

GR_INLINE void store_row_pair(uint8_t *row, size_t pitch, size_t width, uint32_t bytes, const uint32_t *words) {
    for (size_t x = 0; x < width; x += 4) {
        gr_quad upper[4], lower[4];
        GR_UNROLL
        for (size_t p = 0; p < (bytes + 3) / 4; p++) {
            gr_quad left = gr_quad_load(words + p * GR_TILE_PIXELS + 4 * x);
            gr_quad right = gr_quad_load(words + p * GR_TILE_PIXELS + 4 * x + 4);
            upper[p] = left_pairs(left, right);
            lower[p] = right_pairs(left, right);
        }
        write_four(row + x * bytes, bytes, upper);
        write_four(row + x * bytes + pitch, bytes, lower);
    }
}

GR_INLINE void prefetch_rows(const gr_tile_window *window, uint32_t first, uint32_t count) {
    size_t size = (size_t)window->width * window->texel_bytes;
    for (uint32_t y = first; y < gr_min_u32(first + count, window->height); y++) {
        const uint8_t *row = window->texels + y * window->pitch;
        for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch(row + at);
    }
}

/* Exactly one of `into` and `from` is given. */
GR_INLINE void move_texel(uint8_t *texel, uint32_t bytes, size_t word, uint32_t *into, const uint32_t *from) {
    for (size_t p = 0; p < gr_tile_planes(bytes); p++, word += GR_TILE_PIXELS) {
        if (into) {
            into[word] = 0;
            memcpy(&into[word], texel + 4 * p, gr_min_u32(bytes, 4));
        } else {
            memcpy(texel + 4 * p, &from[word], gr_min_u32(bytes, 4));
        }
    }
}

GR_INLINE void move_texels(gr_tile_window window, uint32_t bytes, uint32_t *into, const uint32_t *from) {
    uint32_t even_width = window.width & ~3u, even_height = window.height & ~1u;
    prefetch_rows(&window, 0, ROWS_AHEAD);
    for (uint32_t y = 0; y < even_height; y += 2) {
        uint8_t *row = window.texels + y * window.pitch;
        prefetch_rows(&window, y + ROWS_AHEAD, 2);
        if (into) {
            load_row_pair(row, window.pitch, even_width, bytes, into + gr_tile_word(0, y));
        } else {
            store_row_pair(row, window.pitch, even_width, bytes, from + gr_tile_word(0, y));
        }
    }
    for (uint32_t y = even_width == window.width ? even_height : 0; y < window.height; y++) {
        for (uint32_t x = y < even_height ? even_width : 0; x < window.width; x++) {
            move_texel(window.texels + y * window.pitch + (size_t)x * bytes, bytes, gr_tile_word(x, y), into, from);
        }
    }
}

GR_INLINE void move_tile(const gr_tile_window *window, uint32_t *into, const uint32_t *from) {
    switch (window->texel_bytes) {
    case 1: move_texels(*window, 1, into, from); break;
    case 2: move_texels(*window, 2, into, from); break;
    case 4: move_texels(*window, 4, into, from); break;
    case 8: move_texels(*window, 8, into, from); break;
    default: move_texels(*window, 16, into, from); break;
    }
}

__attribute__((nonnull)) static void load(const gr_tile_window *window, uint32_t *planes) {
    move_tile(window, planes, NULL);
}

static void store(const gr_tile_window *window, const uint32_t *planes) { move_tile(window, NULL, planes); }

const gr_tile_io GR_ISA(gr_tile_io) = {load, store};
