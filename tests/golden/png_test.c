#include "support/random.h"

#include <goldrast/image.h>

#include <criterion/criterion.h>
#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_image.h>

static char folder[] = "/tmp/goldrast-png-XXXXXX", path[64];

static void make_folder(void) {
    cr_assert(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/a.png", folder);
}

static void remove_folder(void) {
    (void)remove(path);
    rmdir(folder);
}

TestSuite(png, .init = make_folder, .fini = remove_folder);

static int files_in_folder(void) {
    DIR *listing = opendir(folder);
    cr_assert(listing);
    int count = 0;
    for (struct dirent *entry; (entry = readdir(listing));) count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

static void check_file(int width, int height, const void *rgba) {
    int w, h, channels;
    uint8_t *pixels = stbi_load(path, &w, &h, &channels, 0);
    cr_assert(pixels && w == width && h == height && channels == 4);
    cr_assert_arr_eq(pixels, rgba, (size_t)4 * w * h, "the first pixel is %d %d %d %d", pixels[0], pixels[1], pixels[2],
                     pixels[3]);
    stbi_image_free(pixels);
    cr_assert_eq(files_in_folder(), 1);
}

enum { SIDE = 97 };

static gr_image noise(void) {
    static uint32_t pixels[SIDE * SIDE];
    rng r = {1};
    for (int i = 0; i < SIDE * SIDE; i++) pixels[i] = rng_bits(&r);
    return (gr_image){SIDE, SIDE, GR_FORMAT_RGBA8, 0, pixels};
}

Test(png, pixels_survive_and_pitch_is_honoured) {
    gr_image image = noise();
    cr_assert_eq(gr_image_write_png(&image, path, NULL), GR_OK);
    check_file(SIDE, SIDE, image.pixels);
    uint32_t loose[] = {0x01020304, 9, 0x05060708};
    cr_assert_eq(gr_image_write_png(&(gr_image){1, 2, GR_FORMAT_BGRA8, 8, loose}, path, NULL), GR_OK);
    check_file(1, 2, (uint8_t[]){2, 3, 4, 1, 6, 7, 8, 5});
}

Test(png, formats_convert_in_any_rounding_mode) {
    struct {
        gr_format format;
        uint64_t texel;
        uint8_t rgba[4];
    } cases[] = {
        {GR_FORMAT_BGRX8, 0x00010203, {1, 2, 3, 255}},
        {GR_FORMAT_B5G6R5, 0xfaa0, {255, 85, 0, 255}},
        {GR_FORMAT_RGBA16F, 0x34007e00bc004000, {255, 0, 0, 64}},
        {GR_FORMAT_D24S8, 0x12333333, {51, 51, 51, 255}},
        {GR_FORMAT_RG16_UINT, 0x01000007, {7, 255, 0, 255}},
        {GR_FORMAT_RGBA8_SINT, 0x0403ff01, {1, 0, 3, 4}},
    };
    fesetround(FE_DOWNWARD);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cr_assert_eq(gr_image_write_png(&(gr_image){1, 1, cases[i].format, 0, &cases[i].texel}, path, NULL), GR_OK);
        check_file(1, 1, cases[i].rgba);
    }
    cr_assert_eq(fegetround(), FE_DOWNWARD);
}

static void check_refusal(gr_image image, const char *to, gr_status status, const char *says) {
    gr_error error;
    cr_assert_eq(gr_image_write_png(&image, to, &error), status);
    cr_assert(strstr(error.message, says), "%s", error.message);
}

Test(png, errors_name_the_path_and_the_cause) {
    char deep[700];
    (void)snprintf(deep, sizeof deep, "%s/%0200d/%0200d/%0200d/b.png", folder, 1, 2, 3);
    check_refusal(noise(), deep, GR_ERR_IO, "3/b.png\": No such file");
    check_refusal(noise(), folder, GR_ERR_IO, "is a directory");
    check_refusal(noise(), NULL, GR_ERR_INVALID, "NULL");
    check_refusal((gr_image){4, 4, GR_FORMAT_BC1, 0, deep}, path, GR_ERR_UNSUPPORTED, "bc1 is compressed");
    cr_assert_eq(files_in_folder(), 0);
    cr_assert_eq(mkfifo(path, 0600), 0);
    check_refusal(noise(), path, GR_ERR_IO, "not a regular file");
}

Test(png, a_failed_write_keeps_the_old_file) {
    uint8_t old[] = {1, 2, 3, 4};
    cr_assert_eq(gr_image_write_png(&(gr_image){1, 1, GR_FORMAT_RGBA8, 0, old}, path, NULL), GR_OK);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, before.rlim_max});
    check_refusal(noise(), path, GR_ERR_IO, "a.png\": File too large");
    setrlimit(RLIMIT_FSIZE, &before);
    check_file(1, 1, old);
}

static void *write_often(void *image) {
    for (int i = 0; i < 4; i++) {
        if (gr_image_write_png(image, path, NULL) != GR_OK) return NULL;
    }
    return image;
}

Test(png, threads_may_write_one_path) {
    gr_image image = noise();
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) cr_assert_eq(pthread_create(&threads[i], NULL, write_often, &image), 0);
    for (int i = 0; i < 3; i++) {
        void *result;
        cr_assert(pthread_join(threads[i], &result) == 0 && result);
    }
    check_file(SIDE, SIDE, image.pixels);
}
