/* Decoders against the answers of others, which `make check-decoders` gets and compares in full. */
#include "peer_blocks.h"
#include "stores.h"

/* Of astcenc 4.2.0's answers for ASTC, and of Mesa 22.3.6's for the rest. */
static const struct {
    gr_format format;
    uint32_t checksum;
} answers[] = {
    {GR_FORMAT_RGB9E5, 0xcd5a719b},          {GR_FORMAT_BC6H_UFLOAT, 0xbb134402},
    {GR_FORMAT_BC6H_SFLOAT, 0x2deb3adb},     {GR_FORMAT_BC7, 0x4aec56f1},
    {GR_FORMAT_ASTC_4X4, 0x8152ef8e},        {GR_FORMAT_ASTC_5X4, 0x463779c0},
    {GR_FORMAT_ASTC_5X5, 0xe2ff3d28},        {GR_FORMAT_ASTC_6X5, 0x6a8f3db4},
    {GR_FORMAT_ASTC_6X6, 0x819090e9},        {GR_FORMAT_ASTC_8X5, 0x9a1d16e3},
    {GR_FORMAT_ASTC_8X6, 0x1a6f380e},        {GR_FORMAT_ASTC_8X8, 0xfe60f3ca},
    {GR_FORMAT_ASTC_10X5, 0x5f92a3fd},       {GR_FORMAT_ASTC_10X6, 0x1c775384},
    {GR_FORMAT_ASTC_10X8, 0xa8102860},       {GR_FORMAT_ASTC_10X10, 0xe7ad75a7},
    {GR_FORMAT_ASTC_12X10, 0x602eac1d},      {GR_FORMAT_ASTC_12X12, 0x32661ec6},
    {GR_FORMAT_ASTC_4X4_SRGB, 0x748c5194},   {GR_FORMAT_ASTC_5X4_SRGB, 0xf1d7452b},
    {GR_FORMAT_ASTC_5X5_SRGB, 0xf3285704},   {GR_FORMAT_ASTC_6X5_SRGB, 0x85eca26a},
    {GR_FORMAT_ASTC_6X6_SRGB, 0x6e6f3f27},   {GR_FORMAT_ASTC_8X5_SRGB, 0xf3950cf2},
    {GR_FORMAT_ASTC_8X6_SRGB, 0x0c7f6315},   {GR_FORMAT_ASTC_8X8_SRGB, 0x2045074a},
    {GR_FORMAT_ASTC_10X5_SRGB, 0x258a8e21},  {GR_FORMAT_ASTC_10X6_SRGB, 0x78479255},
    {GR_FORMAT_ASTC_10X8_SRGB, 0x13d44b0c},  {GR_FORMAT_ASTC_10X10_SRGB, 0xee5f1151},
    {GR_FORMAT_ASTC_12X10_SRGB, 0xe7d64ea3}, {GR_FORMAT_ASTC_12X12_SRGB, 0xf1688eac},
};

Test(peers, random_blocks_decode_to_the_same_bits) {
    for (size_t i = 0; i < GR_COUNT_OF(answers); i++) {
        gr_format format = answers[i].format;
        uint32_t checksum = 0;
        for (uint32_t number = 0; number < CHECKSUMMED_BLOCKS; number++) {
            uint8_t block[16], texels[GR_DECODED_BLOCK_BYTES];
            peer_block(format, number, block);
            gr_decompress_block(format, block, texels);
            checksum = add_to_checksum(checksum, texels, decoded_bytes(format));
        }
        cr_expect_eq(checksum, answers[i].checksum, "%s", gr_format_name(format));
    }
}

/* The checksum is of what an NVIDIA H200 gave for each of the eight codes between every pair of ends. */
Test(peers, signed_ramps_are_a_gpus) {
    uint32_t checksum = 0;
    for (uint32_t ends = 0; ends < 65536; ends++) {
        const uint8_t block[16] = {ends & 255, ends >> 8, 0x88, 0xc6, 0xfa, [8] = ends >> 8, ends & 255, 0x88};
        int16_t one[16], other[16], two[16][2];
        gr_decompress_block(GR_FORMAT_BC4_SNORM, block, (uint8_t *)one);
        gr_decompress_block(GR_FORMAT_BC4_SNORM, block + 8, (uint8_t *)other);
        gr_decompress_block(GR_FORMAT_BC5_SNORM, block, (uint8_t *)two);
        for (int code = 0; code < 8; code++) {
            checksum = checksum * 31 + (uint32_t)one[code];
            REQUIRE(two[code][0] == one[code] && two[code][1] == other[code], "ends %04x, code %d", ends, code);
        }
    }
    cr_assert_eq(checksum, 0x9331ed97);
}
