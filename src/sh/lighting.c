/* The game reads its tables from .LAY files. Ours are made from the palette. */
#include "sh/lighting.h"

enum {
    RAMP = 16,
    SHADE_STEP = 24,     /* of 256, towards black, for each row */
    HIGHLIGHT_STEP = 12, /* of 256, by which each row is brighter */
};

static uint32_t distance(const uint8_t a[3], const uint8_t b[3]) {
    int32_t sum = 0;
    for (int i = 0; i < 3; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
    return (uint32_t)sum;
}

uint8_t gr_sh_nearest_color(const gr_sh_palette *palette, const uint8_t color[3], uint32_t first, uint32_t count) {
    uint32_t best = first;
    for (uint32_t i = first + 1; i < first + count; i++)
        if (distance(palette->colors[i], color) < distance(palette->colors[best], color)) best = i;
    return (uint8_t)best;
}

/* An index stays in its ramp, since a Gouraud fill passes through every index between two. It moves only for a gain. */
static uint8_t scaled(const gr_sh_palette *palette, uint32_t index, uint32_t brightness) {
    uint8_t color[3];
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)gr_min_u32((palette->colors[index][i] * brightness + 128) >> 8, 255);
    uint8_t best = gr_sh_nearest_color(palette, color, index / RAMP * RAMP, RAMP);
    return distance(palette->colors[best], color) < distance(palette->colors[index], color) ? best : (uint8_t)index;
}

void gr_sh_build_shades(const gr_sh_palette *palette, gr_sh_shades *shades) {
    for (uint32_t row = 0; row < GR_SH_ROWS; row++) {
        uint32_t brightness =
            row < GR_SH_SHADES ? 256 - row * SHADE_STEP : 256 + (row - GR_SH_SHADES + 1) * HIGHLIGHT_STEP;
        for (uint32_t index = 0; index < 256; index++) shades->rows[row][index] = scaled(palette, index, brightness);
    }
}
