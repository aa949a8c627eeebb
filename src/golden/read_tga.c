/* Truevision TGA files: true colour, grey or colour-mapped, plain or run-length encoded, from any corner. */
#include "base/util.h"
#include "golden/read.h"

/* Places in the header. */
enum {
    ID_BYTES_AT,
    HAS_MAP_AT,
    TYPE_AT,
    MAP_FIRST_AT,
    MAP_COUNT_AT = 5,
    MAP_BITS_AT = 7,
    WIDTH_AT = 12,
    HEIGHT_AT = 14,
    BITS_AT = 16,
    FLAGS_AT,
    HEADER_BYTES
};
enum { TYPE_MAPPED = 1, TYPE_COLOR = 2, TYPE_GREY = 3, TYPE_RLE = 8 };
enum { FLAG_ALPHA_BITS = 0x0f, FLAG_FROM_RIGHT = 0x10, FLAG_FROM_TOP = 0x20, FLAG_INTERLEAVED = 0xc0 };
enum { PACKET_PIXELS = 128, PACKET_REPEATS = 0x80 };

typedef struct tga_layout {
    uint32_t width, height, type, flags;
    uint32_t bits, color_bits; /* of a pixel, and of the colour that it is or points to */
    uint32_t map_first, map_count;
    bool rle;
    uint8_t map[256 * 4];
} tga_layout;

static uint32_t bytes_of(uint32_t bits) { return (bits + 7) / 8; }
static bool is_color_depth(uint32_t bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

static gr_status read_header(gr_image_file *file, tga_layout *tga) {
    uint8_t header[HEADER_BYTES];
    GR_TRY(gr_image_file_take(file, header, sizeof header, "the header"));
    *tga = (tga_layout){
        .width = gr_little_endian(header + WIDTH_AT, 2),
        .height = gr_little_endian(header + HEIGHT_AT, 2),
        .type = header[TYPE_AT] & ~(uint32_t)TYPE_RLE,
        .flags = header[FLAGS_AT],
        .bits = header[BITS_AT],
        .map_first = gr_little_endian(header + MAP_FIRST_AT, 2),
        .map_count = header[HAS_MAP_AT] ? gr_little_endian(header + MAP_COUNT_AT, 2) : 0,
        .rle = header[TYPE_AT] & TYPE_RLE,
    };
    if (header[HAS_MAP_AT] > 1 || tga->type < TYPE_MAPPED || tga->type > TYPE_GREY)
        return gr_image_file_fail(file, GR_ERR_CORRUPT, HAS_MAP_AT,
                                  "map type %d with image type %d is not a TGA picture", header[HAS_MAP_AT],
                                  header[TYPE_AT]);
    GR_TRY(gr_image_file_check_size(file, WIDTH_AT, tga->width, tga->height));
    if (tga->flags & FLAG_INTERLEAVED)
        return gr_image_file_fail(file, GR_ERR_UNSUPPORTED, FLAGS_AT, "interleaved TGA rows are not supported");
    bool mapped = tga->type == TYPE_MAPPED;
    tga->color_bits = mapped ? header[MAP_BITS_AT] : tga->bits;
    if (tga->type == TYPE_GREY ? tga->bits != 8 && tga->bits != 16 : !is_color_depth(tga->color_bits))
        return gr_image_file_fail(file, GR_ERR_CORRUPT, mapped ? MAP_BITS_AT : BITS_AT,
                                  "image type %d has no colours of %" PRIu32 " bits", header[TYPE_AT], tga->color_bits);
    if (mapped && (tga->bits != 8 || tga->map_count > 256))
        return gr_image_file_fail(file, GR_ERR_UNSUPPORTED, BITS_AT,
                                  "only 8-bit indices into 256 colours or fewer are supported");
    GR_TRY(gr_image_file_skip(file, header[ID_BYTES_AT], "the image ID"));
    size_t map_bytes = (size_t)tga->map_count * bytes_of(header[MAP_BITS_AT]);
    return mapped ? gr_image_file_take(file, tga->map, map_bytes, "the colour map")
                  : gr_image_file_skip(file, map_bytes, "the colour map");
}

/* False if the pixel points outside the colour map. */
static bool unpack(const tga_layout *tga, const uint8_t *in, uint8_t *out) {
    if (tga->type == TYPE_MAPPED) {
        uint32_t index = in[0] - tga->map_first;
        if (index >= tga->map_count) return false;
        in = tga->map + index * bytes_of(tga->color_bits);
    }
    if (tga->type == TYPE_GREY) {
        memset(out, in[0], 3);
        out[3] = tga->bits == 16 ? in[1] : 255;
    } else if (tga->color_bits <= 16) {
        uint32_t pixel = gr_little_endian(in, 2);
        for (int c = 0; c < 3; c++) out[c] = gr_scale_to_byte((pixel >> (10 - 5 * c)) & 31, 31);
        out[3] = tga->color_bits == 16 && (tga->flags & FLAG_ALPHA_BITS) && !(pixel >> 15) ? 0 : 255;
    } else {
        memcpy(out, (uint8_t[4]){in[2], in[1], in[0], tga->color_bits == 32 ? in[3] : 255}, 4);
    }
    return true;
}

static uint8_t *place_of(const tga_layout *tga, const gr_image *image, uint32_t number) {
    uint32_t x = number % tga->width, y = number / tga->width;
    if (tga->flags & FLAG_FROM_RIGHT) x = tga->width - 1 - x;
    if (!(tga->flags & FLAG_FROM_TOP)) y = tga->height - 1 - y;
    return (uint8_t *)image->pixels + y * image->pitch + (size_t)4 * x;
}

/* A packet may cross rows. A plain file is read as packets without a heading. */
static gr_status read_packet(gr_image_file *file, const tga_layout *tga, const gr_image *image, uint32_t *done) {
    uint32_t left = tga->width * tga->height - *done, bytes = bytes_of(tga->bits);
    uint8_t heading = 0, pixels[PACKET_PIXELS * 4];
    if (tga->rle) GR_TRY(gr_image_file_take(file, &heading, 1, "the pixels"));
    uint32_t count = tga->rle ? (uint32_t)(heading % PACKET_PIXELS) + 1 : gr_min_u32(left, PACKET_PIXELS);
    uint32_t step = heading & PACKET_REPEATS ? 0 : bytes;
    uint64_t place = file->offset;
    if (count > left) return gr_image_file_fail(file, GR_ERR_CORRUPT, place - 1, "a packet runs past the last pixel");
    GR_TRY(gr_image_file_take(file, pixels, step ? count * bytes : bytes, "the pixels"));
    for (uint32_t i = 0; i < count; i++)
        if (!unpack(tga, pixels + i * step, place_of(tga, image, *done + i)))
            return gr_image_file_fail(file, GR_ERR_CORRUPT, place + i * step, "an index is outside the colour map");
    *done += count;
    return GR_OK;
}

gr_status gr_image_decode_tga(gr_image_file *file, gr_image *image) {
    tga_layout tga;
    GR_TRY(read_header(file, &tga));
    uint32_t count = tga.width * tga.height;
    uint64_t fewest_stored = tga.rle ? count / PACKET_PIXELS : count;
    GR_TRY(gr_image_file_need(file, fewest_stored * bytes_of(tga.bits), "the pixels"));
    GR_TRY(gr_image_file_allocate(file, tga.width, tga.height, GR_FORMAT_RGBA8, image));
    for (uint32_t done = 0; done < count;) GR_TRY(read_packet(file, &tga, image, &done));
    if (tga.color_bits == 32 && !(tga.flags & FLAG_ALPHA_BITS)) gr_image_settle_undeclared_alpha(image);
    return GR_OK;
}
