/* Sunlight on 8-bit indices: tables that darken and lighten them, and the choice of a row. */
#ifndef GR_SH_LIGHTING_H
#define GR_SH_LIGHTING_H

#include "base/util.h"
#include "fixedpoint/vector.h"

#include <goldrast/sh_shape.h>

enum { GR_SH_SHADES = 7, GR_SH_HIGHLIGHTS = 6, GR_SH_ROWS = GR_SH_SHADES + GR_SH_HIGHLIGHTS };

/* The shades from none to the darkest, then the highlights from the faintest. */
typedef struct gr_sh_shades {
    uint8_t rows[GR_SH_ROWS][256];
} gr_sh_shades;

void gr_sh_build_shades(const gr_sh_palette *palette, gr_sh_shades *shades);

/* Of `count` indices from `first`, the lowest of those nearest to a colour. */
uint8_t gr_sh_nearest_color(const gr_sh_palette *palette, const uint8_t color[3], uint32_t first, uint32_t count);

/* `light` is the way that the light travels, and both are Q15. No light gives row 0, which changes nothing. */
GR_INLINE uint32_t gr_sh_light_row(gr_vec3 light, gr_sh_vector normal, bool highlights) {
    int64_t sum = ((int64_t)normal.right * light.x >> GR_Q15_BITS) + ((int64_t)normal.up * light.y >> GR_Q15_BITS) +
                  ((int64_t)normal.forward * light.z >> GR_Q15_BITS);
    int32_t away = (int32_t)gr_clamp_i64(sum >> 7, -255, 255);
    if (highlights && away < -192) return GR_SH_SHADES + (uint32_t)((-away - 192) * GR_SH_HIGHLIGHTS >> 6);
    return (uint32_t)(gr_max_i32(away, 0) * GR_SH_SHADES >> 8);
}

#endif
