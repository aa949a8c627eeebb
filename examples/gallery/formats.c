/* One picture stored in sixteen formats. Where the adapter lacks one, its panel stays empty. */
#include "scenes.h"

#include <stdint.h>
#include <stdlib.h>

enum { SIDE = 32, BLOCKS = SIDE / 4 };

/* Red, green, blue and alpha. Luminance is taken from green. */
static const struct format {
    const char *name;
    D3DFORMAT format;
    int bytes; /* of a texel, or of a block where there are no bits */
    int bits[4], shift[4];
} formats[] = {
    {"A8R8G8B8", D3DFMT_A8R8G8B8, 4, {8, 8, 8, 8}, {16, 8, 0, 24}},
    {"R5G6B5", D3DFMT_R5G6B5, 2, {5, 6, 5, 0}, {11, 5, 0, 0}},
    {"A1R5G5B5", D3DFMT_A1R5G5B5, 2, {5, 5, 5, 1}, {10, 5, 0, 15}},
    {"A4R4G4B4", D3DFMT_A4R4G4B4, 2, {4, 4, 4, 4}, {8, 4, 0, 12}},
    {"R3G3B2", D3DFMT_R3G3B2, 1, {3, 3, 2, 0}, {5, 2, 0, 0}},
    {"A2B10G10R10", D3DFMT_A2B10G10R10, 4, {10, 10, 10, 2}, {0, 10, 20, 30}},
    {"G16R16", D3DFMT_G16R16, 4, {16, 16, 0, 0}, {0, 16, 0, 0}},
    {"A16B16G16R16", D3DFMT_A16B16G16R16, 8, {16, 16, 16, 16}, {0, 16, 32, 48}},
    {"L8", D3DFMT_L8, 1, {0, 8, 0, 0}, {0, 0, 0, 0}},
    {"A8L8", D3DFMT_A8L8, 2, {0, 8, 0, 8}, {0, 0, 0, 8}},
    {"A4L4", D3DFMT_A4L4, 1, {0, 4, 0, 4}, {0, 0, 0, 4}},
    {"A8", D3DFMT_A8, 1, {0, 0, 0, 8}, {0, 0, 0, 0}},
    {"Q8W8V8U8", D3DFMT_Q8W8V8U8, 4, {7, 7, 7, 7}, {0, 8, 16, 24}},
    {"DXT1", D3DFMT_DXT1, 8, {0}, {0}},
    {"DXT3", D3DFMT_DXT3, 16, {0}, {0}},
    {"DXT5", D3DFMT_DXT5, 16, {0}, {0}},
};

static const struct format *const rgb565 = &formats[1];

static int channel(D3DCOLOR color, int index) { return (int)(color >> formats[0].shift[index] & 255); }

static D3DCOLOR texel_at(int x, int y) { return emblem_at((x + 0.5) / SIDE, (y + 0.5) / SIDE); }

static uint64_t pack(const struct format *f, D3DCOLOR color) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits |= (uint64_t)((channel(color, i) * ((1 << f->bits[i]) - 1) + 127) / 255) << f->shift[i];
    return bits;
}

static BYTE *put(BYTE *out, uint64_t bits, int bytes) {
    for (int i = 0; i < bytes; i++) *out++ = (BYTE)(bits >> 8 * i);
    return out;
}

static int distance(D3DCOLOR a, D3DCOLOR b) {
    return abs(channel(a, 0) - channel(b, 0)) + abs(channel(a, 1) - channel(b, 1)) + abs(channel(a, 2) - channel(b, 2));
}

/* The ends are the two texels furthest apart. Their order chooses between four colours, and three with a hole. */
static uint64_t color_block(const D3DCOLOR texels[16], bool with_holes) {
    static const uint64_t codes[2][4] = {{0, 2, 3, 1}, {0, 2, 1}};
    D3DCOLOR ends[2] = {texels[0], texels[0]};
    bool holes = false;
    for (int i = 0; i < 256; i++) {
        holes |= with_holes && channel(texels[i % 16], 3) < 128;
        if (distance(texels[i / 16], texels[i % 16]) <= distance(ends[0], ends[1])) continue;
        ends[0] = texels[i / 16];
        ends[1] = texels[i % 16];
    }
    int first = (pack(rgb565, ends[0]) > pack(rgb565, ends[1])) == holes;
    uint64_t start = pack(rgb565, ends[first]), end = pack(rgb565, ends[!first]), block = start | end << 16;
    for (int i = 0; i < 16; i++) {
        int from = distance(texels[i], ends[first]), span = from + distance(texels[i], ends[!first]);
        uint64_t code = start == end ? 0 : codes[holes][(from * (holes ? 2 : 3) + span / 2) / span];
        block |= (holes && channel(texels[i], 3) < 128 ? 3 : code) << (32 + 2 * i);
    }
    return block;
}

/* DXT3 has four bits a texel. DXT5 has two ends, and three bits a texel that pick one of eight steps. */
static uint64_t alpha_block(const D3DCOLOR texels[16], D3DFORMAT format) {
    static const uint64_t codes[8] = {1, 7, 6, 5, 4, 3, 2, 0};
    int low = 255, high = 0;
    uint64_t direct = 0, steps = 0;
    for (int i = 0; i < 16; i++) {
        int alpha = channel(texels[i], 3);
        low = alpha < low ? alpha : low;
        high = alpha > high ? alpha : high;
        direct |= (uint64_t)(alpha >> 4) << 4 * i;
    }
    for (int i = 0; i < 16 && high > low; i++)
        steps |= codes[7 * (channel(texels[i], 3) - low) / (high - low)] << 3 * i;
    return format == D3DFMT_DXT3 ? direct : (uint64_t)high | (uint64_t)low << 8 | steps << 16;
}

static IDirect3DTexture9 *encode(const struct format *f) {
    bool compressed = f->bits[1] + f->bits[3] == 0;
    int side = compressed ? BLOCKS : SIDE;
    BYTE *data = scratch((size_t)side * side * f->bytes), *out = data;
    for (int i = 0; i < side * side; i++) {
        if (!compressed) {
            out = put(out, pack(f, texel_at(i % side, i / side)), f->bytes);
            continue;
        }
        D3DCOLOR texels[16];
        for (int k = 0; k < 16; k++) texels[k] = texel_at(i % side * 4 + k % 4, i / side * 4 + k / 4);
        if (f->format != D3DFMT_DXT1) out = put(out, alpha_block(texels, f->format), 8);
        out = put(out, color_block(texels, f->format == D3DFMT_DXT1), 8);
    }
    return load_texture(SIDE, f->format, data, (size_t)side * f->bytes, side);
}

void texture_formats_scene(void) {
    set_texture(0, make_texture(2, chequer_at));
    set_filter(0, D3DTEXF_POINT);
    draw_rect((RECT){0, 0, EXTENT, EXTENT}, WHITE, 0, 16);
    set_blend(D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA);
    for (int i = 0; i < COUNT(formats); i++) {
        RECT panel = set_panel(i, 4, 4);
        if (has_format(formats[i].format)) {
            set_texture(0, encode(&formats[i]));
            draw_rect(panel, WHITE, 0, 1);
        }
        draw_label(formats[i].name);
    }
}
