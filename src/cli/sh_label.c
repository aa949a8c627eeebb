#include "cli/sh_label.h"

#include <ctype.h>
#include <string.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 7, ADVANCE = 6, TOP = 2 };

/* A byte for each row, from the top; its bit 4 is the left pixel. */
static const uint64_t glyphs[256] = {
    ['0'] = 0x0e11131519110e, ['1'] = 0x040c040404040e, ['2'] = 0x0e11010204081f, ['3'] = 0x1e01010e01011e,
    ['4'] = 0x02060a121f0202, ['5'] = 0x1f101e0101110e, ['6'] = 0x0608101e11110e, ['7'] = 0x1f010204080808,
    ['8'] = 0x0e11110e11110e, ['9'] = 0x0e11110f01020c, ['A'] = 0x0e11111f111111, ['B'] = 0x1e11111e11111e,
    ['C'] = 0x0e11101010110e, ['D'] = 0x1e11111111111e, ['E'] = 0x1f10101e10101f, ['F'] = 0x1f10101e101010,
    ['G'] = 0x0e11101711110f, ['H'] = 0x1111111f111111, ['I'] = 0x0e04040404040e, ['J'] = 0x0702020202120c,
    ['K'] = 0x11121418141211, ['L'] = 0x1010101010101f, ['M'] = 0x111b1515111111, ['N'] = 0x11191915131311,
    ['O'] = 0x0e11111111110e, ['P'] = 0x1e11111e101010, ['Q'] = 0x0e11111115120d, ['R'] = 0x1e11111e141211,
    ['S'] = 0x0f10100e01011e, ['T'] = 0x1f040404040404, ['U'] = 0x1111111111110e, ['V'] = 0x111111110a0a04,
    ['W'] = 0x11111115151b11, ['X'] = 0x11110a040a1111, ['Y'] = 0x11110a04040404, ['Z'] = 0x1f01020408101f,
    ['.'] = 0x00000000000c0c, ['_'] = 0x0000000000001f, ['-'] = 0x0000000e000000, ['~'] = 0x00000815020000,
    ['$'] = 0x040f140e051e04, ['&'] = 0x0c12140815120d, ['#'] = 0x0a0a1f0a1f0a0a, ['!'] = 0x04040404040004,
    ['^'] = 0x040a1100000000, ['?'] = 0x0e110102040004,
};

void gr_label_draw(uint8_t *indices, uint32_t width, const char *text, uint8_t ink, uint8_t paper) {
    memset(indices, paper, (size_t)width * GR_LABEL_HEIGHT);
    size_t length = strnlen(text, width / ADVANCE);
    uint8_t *corner = indices + (size_t)TOP * width + (width - length * ADVANCE + 1) / 2;
    for (size_t i = 0; i < length; i++, corner += ADVANCE) {
        uint64_t glyph = glyphs[toupper((unsigned char)text[i])];
        if (!glyph && text[i] != ' ') glyph = glyphs['?'];
        for (size_t y = 0; y < GLYPH_HEIGHT; y++)
            for (size_t x = 0; x < GLYPH_WIDTH; x++)
                if (glyph >> (8 * (GLYPH_HEIGHT - 1 - y) + GLYPH_WIDTH - 1 - x) & 1) corner[y * width + x] = ink;
    }
}
