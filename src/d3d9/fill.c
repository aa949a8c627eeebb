/* Filling the formats that the core cannot write. */
#include "d3d9/image.h"

typedef struct channels {
    uint8_t a, r, g, b, y, u, v;
} channels;

/* YUV is BT.601 with luma from 16 to 235, and coefficients of 8 fraction bits. */
static channels channels_of(D3DCOLOR color) {
    channels c = {
        .a = (uint8_t)(color >> 24), .r = (uint8_t)(color >> 16), .g = (uint8_t)(color >> 8), .b = (uint8_t)color};
    c.y = (uint8_t)((16 * 256 + 66 * c.r + 129 * c.g + 25 * c.b + 128) / 256);
    c.u = (uint8_t)((128 * 256 - 38 * c.r - 74 * c.g + 112 * c.b + 128) / 256);
    c.v = (uint8_t)((128 * 256 + 112 * c.r - 94 * c.g - 18 * c.b + 128) / 256);
    return c;
}

typedef struct block {
    uint8_t bytes[16];
} block;

/* To nearest, from 8 bits to a channel whose largest value is `largest`. */
static uint32_t narrow(uint32_t byte, uint32_t largest) { return (byte * largest + 127) / 255; }

/* Every index is 0, which picks the first end point. */
static block compressed_block(const gr_d3d9_format *format, channels c) {
    block solid = {0};
    uint16_t end_point = (uint16_t)(narrow(c.r, 31) << 11 | narrow(c.g, 63) << 5 | narrow(c.b, 31));
    memcpy(solid.bytes + format->block_bytes - 8, &end_point, sizeof end_point);
    if (format->stored == GR_FORMAT_BC2) memset(solid.bytes, (int)narrow(c.a, 15) * 0x11, 8);
    if (format->stored == GR_FORMAT_BC3) solid.bytes[0] = c.a;
    return solid;
}

/* For a planar format, its luma. */
static block solid_block(const gr_d3d9_format *format, channels c) {
    if (format->block_height > 1) return compressed_block(format, c);
    if (format->flags & GR_D3D9_FORMAT_PALETTE) return (block){{c.b, c.a}}; /* hardware takes blue as the index */
    if (format->id == D3DFMT_L6V5U5) {
        uint32_t bits = narrow(c.b, 63) << 10 | narrow(c.g, 15) << 5 | narrow(c.r, 15);
        return (block){{(uint8_t)bits, (uint8_t)(bits >> 8)}};
    }
    if (format->id == D3DFMT_R8G8_B8G8) return (block){{c.g, c.r, c.g, c.b}};
    if (format->id == D3DFMT_G8R8_G8B8) return (block){{c.r, c.g, c.b, c.g}};
    if (format->id == D3DFMT_UYVY) return (block){{c.u, c.y, c.v, c.y}};
    return (block){{c.y, c.u, c.y, c.v}};
}

/* Each sample serves 2x2 pixels, and is written if the box has any of them. */
static void fill_chroma(gr_d3d9_level level, gr_box box, channels c) {
    size_t height = gr_d3d9_level_extent(level).height, pitch = gr_d3d9_level_pitch(level).row;
    uint8_t *planes = gr_d3d9_level_address(level, (gr_box){0}) + height * pitch;
    for (size_t y = box.y / 2; y * 2 < box.y + box.height; y++) {
        for (size_t x = box.x / 2; x * 2 < box.x + box.width; x++) {
            if (level.image->format->id == GR_D3D9_NV12) {
                planes[y * pitch + x * 2] = c.u;
                planes[y * pitch + x * 2 + 1] = c.v;
            } else {
                planes[y * (pitch / 2) + x] = c.v;
                planes[((height + 1) / 2 + y) * (pitch / 2) + x] = c.u;
            }
        }
    }
}

HRESULT gr_d3d9_level_fill(gr_d3d9_level level, gr_box box, D3DCOLOR color) {
    const gr_d3d9_format *format = level.image->format;
    channels c = channels_of(color);
    block solid = solid_block(format, c);
    for (uint32_t y = box.y; y < box.y + box.height; y += format->block_height)
        for (uint32_t x = box.x; x < box.x + box.width; x += format->block_width)
            memcpy(gr_d3d9_level_address(level, (gr_box){.x = x, .y = y}), solid.bytes, format->block_bytes);
    if (format->flags & GR_D3D9_FORMAT_PLANAR) fill_chroma(level, box, c);
    return gr_d3d9_level_touch(level, box, true);
}
