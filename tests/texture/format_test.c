#include "stores.h"
#include "texture/convert.h"
#include "texture/srgb.h"

#include <math.h>

Test(format, rows_of_the_table_are_consistent) {
    for (gr_format f = 0; f < GR_FORMAT_COUNT; f++) {
        const gr_format_info *info = &gr_formats[f];
        cr_assert(info->name && info->bytes, "format %d has no row", f);
        for (gr_format g = 0; g < f; g++) REQUIRE(strcmp(info->name, gr_formats[g].name), "%s twice", info->name);
        uint32_t used[4] = {0};
        for (int c = 0; c < 4; c++) {
            uint32_t bits = info->bits[c], shift = info->shift[c];
            cr_assert_eq(bits == 0, info->type[c] == GR_TYPE_NONE, "%s", info->name);
            if (!bits) continue;
            cr_assert(shift % 32 + bits <= 32 && shift + bits <= 8u * info->bytes, "%s", info->name);
            cr_assert_eq(used[shift / 32] & gr_channel_max(bits) << shift % 32, 0, "%s", info->name);
            used[shift / 32] |= gr_channel_max(bits) << shift % 32;
        }
        if (info->renderable) cr_assert(!info->block && 16 % info->bytes == 0, "%s", info->name);
        if (info->block) cr_assert_eq(gr_formats[info->decoded].block, 0, "%s", info->name);
    }
}

Test(format, public_queries) {
    cr_assert_str_eq(gr_format_name(GR_FORMAT_BGRA8), "bgra8");
    cr_assert_str_eq(gr_format_name(GR_FORMAT_COUNT), "invalid");
    cr_assert_str_eq(gr_format_name((gr_format)-1), "invalid");
    cr_assert_eq(gr_format_row_bytes(GR_FORMAT_BGR8, 5), 15);
    cr_assert_eq(gr_format_row_bytes(GR_FORMAT_BC1, 5), 16);
    cr_assert_eq(gr_format_row_bytes(GR_FORMAT_COUNT, 5), 0);
    cr_assert_eq(gr_format_row_count(GR_FORMAT_BC3, UINT32_MAX), 1u << 30);
    cr_assert(gr_format_is_renderable(GR_FORMAT_D24S8));
    cr_assert_not(gr_format_is_renderable(GR_FORMAT_BC1) || gr_format_is_renderable(GR_FORMAT_COUNT));
}

Test(format, channels_lie_where_the_names_say) {
    static const struct {
        gr_format format;
        uint64_t texel;
        gr_color color;
    } cases[] = {
        {GR_FORMAT_BGRA8, 0x00ff3300, {{1, 0.2f, 0, 0}}},
        {GR_FORMAT_RGBX8, 0xff0033ff, {{1, 0.2f, 0, 1}}},
        {GR_FORMAT_A8, 0x33, {{0, 0, 0, 0.2f}}},
        {GR_FORMAT_B2G3R3, 0xe1, {{1, 0, 1 / 3.0f, 1}}},
        {GR_FORMAT_B5G6R5, 0xfaa0, {{1, 1 / 3.0f, 0, 1}}},
        {GR_FORMAT_BGR5A1, 0x801f, {{0, 0, 1, 1}}},
        {GR_FORMAT_BGRA4, 0x3f50, {{1, 1 / 3.0f, 0, 0.2f}}},
        {GR_FORMAT_RGB10A2, 0x400003ff, {{1, 0, 0, 1 / 3.0f}}},
        {GR_FORMAT_RG5_SNORM_B6, 0xfdf1, {{-1, 1, 1, 1}}},
        {GR_FORMAT_RGBA16F, 0x38004000bc003c00, {{1, -1, 2, 0.5f}}},
        {GR_FORMAT_RG11B10F, 0x3c0 | 0x400 << 11 | 0x1c0 << 22, {{1, 2, 0.5f, 1}}},
        {GR_FORMAT_RG8_SINT, 0x7f80, {.i = {-128, 127, 0, 1}}},
        {GR_FORMAT_D24S8, 0x12ffffff, {.u = {0x3f800000, 0x12, 0, 0x3f800000}}},
        {GR_FORMAT_D32F_S8X24, 0xffffff123f000000, {.u = {0x3f000000, 0x12, 0, 0x3f800000}}},
    };
    for (size_t i = 0; i < GR_COUNT_OF(cases); i++) {
        const gr_format_info *info = &gr_formats[cases[i].format];
        gr_color color = gr_texel_unpack(info, &cases[i].texel, false);
        cr_assert_arr_eq(color.u, cases[i].color.u, sizeof color, "%s", info->name);
        uint64_t texel = 0;
        gr_texel_pack(info, cases[i].color, false, &texel);
        cr_assert_eq(texel, cases[i].texel, "%s", info->name);
    }
}

/* Sets padding to one, and turns the lowest SNORM code into the next, which also means -1. */
static void make_canonical(const gr_format_info *info, uint32_t words[4]) {
    uint32_t used[4] = {0};
    for (int c = 0; c < 4; c++) {
        if (!info->bits[c]) continue;
        uint32_t word = info->shift[c] / 32, shift = info->shift[c] % 32, max = gr_channel_max(info->bits[c]);
        used[word] |= max << shift;
        if (info->type[c] == GR_TYPE_SNORM && (words[word] >> shift & max) == max / 2 + 1) words[word] += 1u << shift;
    }
    for (int word = 0; word < 4; word++) words[word] |= ~used[word];
}

Test(format, packing_undoes_unpacking) {
    rng r = {1};
    for (const gr_format_info *info = gr_formats; info < gr_formats + GR_FORMAT_COUNT; info++) {
        if (info->block) continue;
        for (uint32_t i = 0; i < (info->bytes == 1 ? 256 : info->bytes == 2 ? 65536 : 4096); i++) {
            uint32_t words[4], again[4];
            for (int word = 0; word < 4; word++) words[word] = info->bytes <= 2 ? i : rng_bits(&r);
            gr_color plain = gr_texel_unpack(info, words, false), linear = gr_texel_unpack(info, words, true);
            make_canonical(info, words);
            gr_texel_pack(info, plain, false, again);
            REQUIRE(!memcmp(words, again, info->bytes), "%s: %08x became %08x", info->name, words[0], again[0]);
            gr_texel_pack(info, linear, true, again);
            REQUIRE(!memcmp(words, again, info->bytes), "%s sRGB: %08x became %08x", info->name, words[0], again[0]);
        }
    }
}

Test(format, unorm_follows_the_rule_at_every_step) {
    static const uint32_t widths[] = {1, 2, 3, 4, 5, 6, 8, 10, 16};
    for (size_t i = 0; i < GR_COUNT_OF(widths); i++) {
        uint32_t bits = widths[i], max = (1u << bits) - 1, steps = 16u << bits, previous = 0;
        for (uint32_t t = 0; t <= steps; t++) {
            float x = (float)t / (float)steps;
            uint32_t expected = (uint32_t)(((uint64_t)t * max + steps / 2 - 1) / steps);
            REQUIRE(gr_float_to_unorm(x, bits) == expected, "%u bits: %a", bits, x);
            REQUIRE(gr_float_to_unorm(nextafterf(x, -1), bits) == previous, "%u bits: below %a", bits, x);
            previous = expected;
        }
        cr_assert_eq(gr_float_to_unorm(NAN, bits) | gr_float_to_unorm(-INFINITY, bits), 0);
        cr_assert_eq(gr_float_to_unorm(INFINITY, bits), max);
    }
}

Test(format, snorm_and_integers_saturate) {
    cr_assert_eq(gr_float_to_snorm(NAN, 8), 0);
    cr_assert_eq(gr_float_to_snorm(-INFINITY, 8), -127);
    cr_assert_eq(gr_float_to_snorm(2, 16), 32767);
    cr_assert_eq(gr_float_to_snorm(0.25f, 8), 32);
    cr_assert_eq(gr_float_to_snorm(-0.5f, 8), -63);
    cr_assert_eq(gr_snorm_to_float(-128, 8), -1);
    uint32_t texel = 0;
    gr_texel_pack(&gr_formats[GR_FORMAT_RGBA8_SINT], (gr_color){.i = {INT32_MIN, 128, -1, 5}}, false, &texel);
    cr_assert_eq(texel, 0x05ff7f80);
    gr_texel_pack(&gr_formats[GR_FORMAT_RG16_UINT], (gr_color){.u = {65536, 7}}, false, &texel);
    cr_assert_eq(texel, 0x0007ffff);
}

/* In integers, for 2^-40 <= z <= 1. */
static uint32_t exact_depth(float z, uint32_t bits) {
    uint64_t mantissa = (gr_float_bits(z) & 0x7fffff) | 0x800000;
    uint32_t shift = 150 - (gr_float_bits(z) >> 23);
    return (uint32_t)((mantissa * ((1u << bits) - 1) + (UINT64_C(1) << (shift - 1))) >> shift);
}

Test(format, depth_rounds_exactly) {
    cr_assert_eq(gr_float_to_depth(0.5f, 16), 32768);
    cr_assert_eq(gr_float_to_depth(0.5f, 24), 8388608);
    cr_assert_eq(gr_float_to_depth(NAN, 24) | gr_float_to_depth(-1, 24), 0);
    cr_assert_eq(gr_float_to_depth(2, 24), 0xffffff);
    for (uint32_t bits = 16; bits <= 24; bits += 8) {
        uint32_t max = (1u << bits) - 1;
        for (uint32_t n = 0; n < max; n += bits == 16 ? 1 : 61) {
            REQUIRE(gr_float_to_depth(gr_unorm_to_float(n, bits), bits) == n, "D%u: %u", bits, n);
            uint32_t boundary = gr_float_bits((float)((n + 0.5) / max));
            for (uint32_t near = boundary - 1; near <= boundary + 1; near++) {
                float z = fminf(gr_bits_float(near), 1);
                REQUIRE(gr_float_to_depth(z, bits) == exact_depth(z, bits), "D%u: %a", bits, z);
            }
        }
    }
}

static float small_value(uint32_t n, int mantissa_bits) {
    int exponent = (int)(n >> mantissa_bits), mantissa = (int)n - (exponent << mantissa_bits);
    if (!exponent) return ldexpf((float)mantissa, -14 - mantissa_bits);
    return ldexpf((float)(mantissa + (1 << mantissa_bits)), exponent - 15 - mantissa_bits);
}

Test(format, small_floats_are_packed_towards_zero) {
    static const uint32_t widths[][2] = {{16, 10}, {11, 6}, {10, 5}};
    for (size_t i = 0; i < GR_COUNT_OF(widths); i++) {
        uint32_t bits = widths[i][0], kept = widths[i][1], infinity = 31u << kept;
        for (uint32_t n = 0; n < infinity; n++) {
            float value = small_value(n, (int)kept), last = nextafterf(small_value(n + 1, (int)kept), 0);
            REQUIRE(gr_small_to_float(n, bits) == value, "%u bits: %x", bits, n);
            REQUIRE(gr_float_to_small(value, bits) == n && gr_float_to_small(last, bits) == n, "%u bits: %x", bits, n);
            REQUIRE(gr_float_to_small(-last, bits) == (bits == 16 ? n | 0x8000 : 0), "%u bits: %a", bits, -last);
        }
        cr_assert_eq(gr_float_to_small(INFINITY, bits), infinity);
        cr_assert_eq(gr_float_to_small(3e38f, bits), infinity - 1);
        cr_assert_eq(gr_float_to_small(gr_bits_float(0xff800001), bits) & 0x7fff, infinity + 1);
    }
}

Test(format, halves_for_arithmetic_round_to_nearest_even) {
    for (uint32_t n = 0; n < 0x7c00; n++) {
        float tie = (small_value(n, 10) + small_value(n + 1, 10)) / 2;
        REQUIRE(gr_float_to_half(nextafterf(tie, 0)) == n, "below %a", tie);
        REQUIRE(gr_float_to_half(-tie) == 0x8000 + n + n % 2, "%a", -tie);
        REQUIRE(gr_float_to_half(nextafterf(tie, INFINITY)) == n + 1, "above %a", tie);
    }
    cr_assert_eq(gr_float_to_half(3e38f), 0x7c00);
    cr_assert_eq(gr_float_to_half(gr_bits_float(GR_NAN_BITS)), 0x7fff);
    cr_assert_eq(gr_half_to_float(0xfc00), -INFINITY);
}

static double exact_linear(double s) { return s <= 0.04045 ? s / 12.92 : pow((s + 0.055) / 1.055, 2.4); }
static double exact_srgb(double x) { return x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1 / 2.4) - 0.055; }

Test(format, srgb_is_close_to_the_formula) {
    for (uint32_t code = 0; code < 256; code++)
        cr_assert_float_eq(255 * exact_srgb(gr_srgb8_to_float(code)), code, 0.5, "decoding %u", code);
    for (uint32_t n = 0; n < 65536; n++) {
        float x = gr_unorm_to_float(n, 16);
        REQUIRE(fabs(gr_float_to_srgb8(x) - 255 * exact_srgb(x)) < 0.61, "encoding %a", x);
        REQUIRE(fabs(gr_srgb_to_linear(x) - exact_linear(x)) < 0.004, "decoding %a to any width", x);
        REQUIRE(fabs(gr_linear_to_srgb(x) - exact_srgb(x)) < 0.5 / 255, "encoding %a to any width", x);
    }
}

/* The least value, times 2^14, that an NVIDIA H200 encodes as each code. */
static const uint16_t first_of_code[256] = {
    0,     2,     7,     12,    17,    22,    27,    32,    37,    42,    47,    52,    58,    63,    69,    75,
    82,    88,    96,    103,   110,   118,   127,   136,   145,   154,   164,   174,   184,   196,   208,   218,
    230,   244,   256,   268,   282,   296,   310,   324,   340,   356,   372,   388,   404,   420,   440,   456,
    476,   492,   512,   532,   552,   572,   592,   616,   636,   660,   680,   704,   728,   752,   776,   800,
    828,   852,   880,   904,   936,   960,   992,   1016,  1048,  1076,  1104,  1136,  1168,  1200,  1232,  1264,
    1296,  1328,  1368,  1400,  1432,  1472,  1504,  1544,  1580,  1616,  1656,  1696,  1736,  1776,  1816,  1856,
    1896,  1936,  1984,  2024,  2064,  2112,  2152,  2200,  2248,  2288,  2336,  2384,  2432,  2480,  2528,  2576,
    2632,  2680,  2736,  2784,  2832,  2888,  2944,  2992,  3048,  3104,  3160,  3216,  3272,  3328,  3392,  3448,
    3504,  3568,  3632,  3688,  3744,  3808,  3872,  3936,  4000,  4064,  4128,  4192,  4264,  4336,  4400,  4464,
    4528,  4608,  4672,  4744,  4816,  4888,  4960,  5040,  5104,  5184,  5264,  5328,  5408,  5488,  5568,  5648,
    5712,  5792,  5872,  5952,  6048,  6128,  6208,  6288,  6368,  6464,  6544,  6624,  6720,  6800,  6896,  6976,
    7072,  7152,  7248,  7344,  7424,  7520,  7616,  7712,  7808,  7904,  8000,  8096,  8192,  8284,  8380,  8492,
    8588,  8684,  8796,  8892,  8988,  9100,  9196,  9308,  9404,  9516,  9628,  9724,  9836,  9948,  10060, 10172,
    10268, 10396, 10492, 10620, 10732, 10844, 10956, 11068, 11196, 11308, 11420, 11548, 11676, 11788, 11900, 12028,
    12156, 12284, 12396, 12524, 12636, 12764, 12892, 13020, 13148, 13276, 13404, 13548, 13676, 13820, 13948, 14076,
    14204, 14332, 14492, 14620, 14748, 14892, 15036, 15164, 15308, 15452, 15580, 15740, 15868, 16028, 16156, 16316,
};

Test(format, srgb_encodes_as_hardware_does) {
    for (uint32_t t = 0, code = 0; t <= 16384; t++) {
        if (code < 255 && t == first_of_code[code + 1]) code++;
        float first = (float)t / 16384, last = nextafterf((float)(t + 1) / 16384, 0);
        REQUIRE(gr_float_to_srgb8(first) == code && gr_float_to_srgb8(last) == code, "%u / 16384", t);
    }
    for (uint32_t span = 0; span < 0x3f80; span++) {
        float x = gr_bits_float(span << 16);
        REQUIRE(gr_float_to_srgb8(x) == gr_float_to_srgb8(floorf(x * 16384) / 16384), "%a", x);
    }
    cr_assert_eq(gr_float_to_srgb8(NAN) | gr_float_to_srgb8(-1), 0);
    cr_assert_eq(gr_float_to_srgb8(INFINITY), 255);
}

Test(format, srgb_leaves_alpha_depth_and_floats_alone) {
    uint32_t texel = 0x33333333;
    gr_color color = gr_texel_unpack(&gr_formats[GR_FORMAT_RGBA8], &texel, true);
    cr_assert(color.f[2] == gr_srgb8_to_float(0x33) && color.f[3] == 0.2f);
    cr_assert_eq(gr_texel_unpack(&gr_formats[GR_FORMAT_D16], &texel, true).f[0], 0.2f);
    cr_assert_eq(gr_texel_unpack(&gr_formats[GR_FORMAT_R32F], &texel, true).u[0], texel);
}
