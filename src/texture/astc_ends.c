/* ASTC's colour endpoint modes. */
#include "texture/astc.h"

typedef enum coding { HDR, DIRECT, OFFSET, SMALL_OFFSET, SCALE } coding;

static const struct {
    coding coding;
    bool grey, alpha;
} end_modes[16] = {
    [0] = {DIRECT, true, false},  [1] = {SMALL_OFFSET, true, false}, [4] = {DIRECT, true, true},
    [5] = {OFFSET, true, true},   [6] = {SCALE, false, false},       [8] = {DIRECT, false, false},
    [9] = {OFFSET, false, false}, [10] = {SCALE, false, true},       [12] = {DIRECT, false, true},
    [13] = {OFFSET, false, true},
};

/* One channel of both ends, from two numbers. An offset lends its top bits to the base. */
static void set_channel(gr_astc_ends *ends, int c, coding kind, const uint8_t pair[2]) {
    int32_t first = pair[0], second = pair[1];
    if (kind == OFFSET) {
        first = first >> 1 | (second & 0x80);
        second = first + (second >> 1 & 31) - (second >> 1 & 32);
    } else if (kind == SMALL_OFFSET) {
        first = first >> 2 | (second & 0xc0);
        second = first + (second & 63);
    }
    ends->rgba[0][c] = first;
    ends->rgba[1][c] = second;
}

/* Ends in falling order of brightness are exchanged, and their red and green are moved half way to blue. */
static void contract_blue(gr_astc_ends *ends) {
    const int32_t *first = ends->rgba[0], *second = ends->rgba[1];
    if (second[0] + second[1] + second[2] >= first[0] + first[1] + first[2]) return;
    gr_astc_ends given = *ends;
    for (int end = 0; end < 2; end++) {
        const int32_t *from = given.rgba[1 - end];
        for (int c = 0; c < 4; c++) ends->rgba[end][c] = c < 2 ? (from[c] + from[2]) >> 1 : from[c];
    }
}

bool gr_astc_make_ends(uint32_t end_mode, const uint8_t *colors, gr_astc_ends *ends) {
    coding kind = end_modes[end_mode].coding;
    bool grey = end_modes[end_mode].grey;
    if (kind == HDR) return false;
    for (int c = 0; c < 3; c++) {
        if (kind == SCALE)
            set_channel(ends, c, DIRECT, (const uint8_t[]){(uint8_t)(colors[c] * colors[3] >> 8), colors[c]});
        else
            set_channel(ends, c, kind, colors + (grey ? 0 : 2 * c));
    }
    ends->rgba[0][3] = ends->rgba[1][3] = UINT8_MAX;
    if (end_modes[end_mode].alpha) set_channel(ends, 3, kind, colors + gr_astc_color_count(end_mode) - 2);
    if (!grey && kind != SCALE) contract_blue(ends);
    for (int end = 0; end < 2; end++)
        for (int c = 0; c < 4; c++) ends->rgba[end][c] = gr_min_i32(gr_max_i32(ends->rgba[end][c], 0), UINT8_MAX);
    return true;
}
