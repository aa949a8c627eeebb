#include <goldrast/image.h>

#include <criterion/criterion.h>
#include <string.h>

static gr_hash hash_of(gr_image image) {
    gr_hash hash;
    gr_error error;
    cr_assert_eq(gr_image_hash(&image, &hash, &error), GR_OK, "%s", error.message);
    return hash;
}

static bool same_hash(gr_image a, gr_image b) { return strcmp(hash_of(a).text, hash_of(b).text) == 0; }

/* Users commit hashes, so these must never change. They are libxxhash's, of the stream that image.h describes. */
Test(hash, known_answers) {
    static uint8_t pixels[701 * 3 * 4];
    for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (uint8_t)(i * 7 + i / 251);
    static const struct {
        gr_format format;
        uint32_t width, height;
        const char *text;
    } cases[] = {
        {GR_FORMAT_BGRA8, 1, 1, "2005c1d610854355a688f626a5b36ac2"},
        {GR_FORMAT_RGBA8, 701, 3, "371ebd975eec41f3cc3c46bf3a17bf89"},
        {GR_FORMAT_BGRX8, 701, 3, "6a65bdff1e76cafa98396322f1c2b51a"},
        {GR_FORMAT_BGR5X1, 5, 3, "ed7ec81866d132e7c62e8403818fed88"},
        {GR_FORMAT_D24S8, 7, 9, "9fd7563cb62a81f7526e9340ae6d74f1"},
        {GR_FORMAT_BC5, 5, 5, "0afb8b8df24e320456005047d6ba7e38"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gr_hash hash = hash_of((gr_image){cases[i].width, cases[i].height, cases[i].format, 0, pixels});
        cr_assert_str_eq(hash.text, cases[i].text, "case %zu gave %s", i, hash.text);
    }
}

Test(hash, size_and_format_count_but_pitch_does_not) {
    uint8_t tight[] = {1, 2, 3, 4}, loose[] = {1, 2, 9, 3, 4};
    gr_image image = {2, 2, GR_FORMAT_R8, 0, tight};
    cr_assert(same_hash(image, (gr_image){2, 2, GR_FORMAT_R8, 3, loose}));
    cr_assert_not(same_hash(image, (gr_image){4, 1, GR_FORMAT_R8, 0, tight}));
    cr_assert_not(same_hash(image, (gr_image){2, 2, GR_FORMAT_A8, 0, tight}));
}

Test(hash, every_bit_counts_except_padding) {
    static const uint64_t padding[GR_FORMAT_COUNT] = {
        [GR_FORMAT_BGRX8] = 0xff000000, [GR_FORMAT_RGBX8] = 0xff000000,
        [GR_FORMAT_BGR5X1] = 0x8000,    [GR_FORMAT_RGB5X1] = 0x8000,
        [GR_FORMAT_BGRX4] = 0xf000,     [GR_FORMAT_RG8_SNORM_B8X8] = 0xff000000,
        [GR_FORMAT_D24X8] = 0xff000000, [GR_FORMAT_D32F_S8X24] = 0xffffff0000000000,
    };
    for (gr_format format = 0; format < GR_FORMAT_COUNT; format++) {
        size_t texel_bits = 8 * gr_format_row_bytes(format, 1), wrong = 0;
        uint8_t pixels[3 * 16] = {0};
        gr_image image = {3, 1, format, 0, pixels};
        gr_hash zeros = hash_of(image), changed;
        for (size_t bit = 0; bit < 8 * gr_format_row_bytes(format, 3); bit++) {
            pixels[bit / 8] = (uint8_t)(1 << bit % 8);
            wrong += gr_image_hash(&image, &changed, NULL) != GR_OK;
            wrong += (strcmp(zeros.text, changed.text) == 0) != (padding[format] >> bit % texel_bits % 64 & 1);
            pixels[bit / 8] = 0;
        }
        cr_assert_eq(wrong, 0, "%s", gr_format_name(format));
    }
}

Test(hash, bad_images_are_refused) {
    uint8_t pixels[16] = {0};
    const struct {
        gr_image image;
        gr_status status;
        const char *says;
    } cases[] = {
        {{2, 2, GR_FORMAT_R8, 0, NULL}, GR_ERR_INVALID, "pixels is NULL"},
        {{0, 2, GR_FORMAT_R8, 0, pixels}, GR_ERR_INVALID, "size is 0x2"},
        {{2, 16385, GR_FORMAT_R8, 0, pixels}, GR_ERR_LIMIT, "16384"},
        {{2, 2, GR_FORMAT_COUNT, 0, pixels}, GR_ERR_INVALID, "format is"},
        {{2, 2, GR_FORMAT_BGRA8, 7, pixels}, GR_ERR_INVALID, "pitch is 7"},
        {{2, 2, GR_FORMAT_BGRA8, (size_t)-8, pixels}, GR_ERR_INVALID, "pitch is"},
    };
    gr_hash hash;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        gr_error error;
        cr_assert_eq(gr_image_hash(&cases[i].image, &hash, &error), cases[i].status);
        cr_assert(strstr(error.message, cases[i].says) && !hash.text[0], "%s", error.message);
    }
    cr_assert_eq(gr_image_hash(NULL, &hash, NULL), GR_ERR_INVALID);
    cr_assert_eq(gr_image_hash(&(gr_image){1, 1, .pixels = pixels}, NULL, NULL), GR_ERR_INVALID);
}
