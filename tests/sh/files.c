/* The container of a shape, pictures, palettes, archives and the library. */
#include "base/util.h"
#include "sh/dcl.h"
#include "sh/module.h"
#include "support/folder.h"
#include "support/rig.h"

#include <goldrast/compare.h>
#include <goldrast/sh_files.h>
#include <goldrast/sh_shape.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAMPLES "tests/sh/samples/"

static char folder[] = "/tmp/goldrast-files-XXXXXX";
static gr_error error;

#define OK(call) cr_assert_eq(call, GR_OK, "%s", error.message)

typedef struct blob {
    size_t size;
    uint8_t data[1 << 18];
} blob;

static void make_folder(void) { cr_assert(mkdtemp(folder)); }
static void remove_folder(void) { remove_tree(folder); }

TestSuite(files, .init = make_folder, .fini = remove_folder);

/* These three return storage that their next call reuses. */
static blob *sample(const char *within, const char *name) {
    static blob b;
    char path[256];
    snprintf(path, sizeof path, SAMPLES "%s%s", within, name);
    FILE *file = fopen(path, "rb");
    cr_assert(file, "%s", path);
    b.size = fread(b.data, 1, sizeof b.data, file);
    cr_assert(feof(file));
    fclose(file);
    return &b;
}

static const char *in_folder(const char *name) {
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static const char *save(const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(in_folder(name), "wb");
    RIG_ASSERT(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "%s", name);
    return in_folder(name);
}

static gr_sh_library *library_of(const char *path) {
    gr_sh_library *library = NULL;
    OK(gr_sh_library_create(&library, &error));
    OK(gr_sh_library_add(library, path, &error));
    return library;
}

static void expect_bytes(const gr_sh_library *library, const char *name, const void *expected, size_t expected_size) {
    void *bytes = NULL;
    size_t size = 0;
    OK(gr_sh_library_read(library, name, &bytes, &size, &error));
    cr_assert(size == expected_size && memcmp(bytes, expected, size) == 0, "%s", name);
    free(bytes);
}

static void expect_failure(gr_status status, gr_status expected, const char *name, const char *cause) {
    RIG_ASSERT(status == expected && error.status == expected && strstr(error.message, name) &&
                   strstr(error.message, cause),
               "%s: wanted \"%s\", got %s: %s", name, cause, gr_status_name(status), error.message);
    error = (gr_error){0};
}

static gr_status read_archive(const char *path) {
    gr_sh_library *library = NULL;
    gr_status status = gr_sh_library_create(&library, &error);
    if (status == GR_OK) status = gr_sh_library_add(library, path, &error);
    for (uint32_t i = 0; status == GR_OK && i < gr_sh_library_count(library); i++) {
        void *bytes = NULL;
        size_t size = 0;
        status = gr_sh_library_read(library, gr_sh_library_name(library, i), &bytes, &size, &error);
        free(bytes);
    }
    gr_sh_library_destroy(library);
    return status;
}

/* Reads by the name's ending, from a block of exactly that size, so that a sanitizer sees any overrun. */
static gr_status load(const char *name, const uint8_t *data, size_t size) {
    if (strstr(name, ".LIB")) return read_archive(save(name, data, size));
    void *copy = memcpy(malloc(size ? size : 1), data, size);
    gr_sh_module module = {0};
    gr_sh_picture picture = {0};
    gr_status status = strstr(name, ".SH")    ? gr_sh_module_load(name, copy, size, &module, &error)
                       : strstr(name, ".PIC") ? gr_sh_picture_load(name, copy, size, &picture, &error)
                                              : gr_sh_palette_load(name, copy, size, &picture.palette, &error);
    gr_sh_module_free(&module);
    free(picture.indices);
    free(copy);
    return status;
}

static blob *sample_named(const char *name) { return sample(strstr(name, ".LIB") ? "" : "files/", name); }

static void put(blob *b, size_t offset, size_t size, uint32_t value) {
    for (size_t i = 0; i < size; i++) b->data[offset + i] = (uint8_t)(value >> 8 * i);
}

/* The expected values were read from a hexadecimal dump. */
Test(files, a_module_has_its_code_thunks_and_relocations) {
    static const uint32_t relocations[] = {0x1d6, 0x1e3, 0x1e8, 0x202, 0x207, 0x4e2, 0x4e8};
    blob *b = sample_named("RADAR.SH");
    cr_assert(gr_sh_is_shape(b->data, 1024));
    cr_assert(!gr_sh_is_shape("#!/bin/sh\n", 10) && !gr_sh_is_shape(NULL, 0));
    for (int bare = 0; bare < 2; bare++) {
        /* The second time, the last thunk has neither the image's base nor a relocation. */
        if (bare) put(b, 0x8e8, 4, 0x2038), put(b, 0xc14, 2, 0);
        gr_sh_module m;
        OK(gr_sh_module_load("RADAR.SH", b->data, b->size, &m, &error));
        cr_assert(m.size == 0x4ec && m.base == 0x11000 && memcmp(m.code, b->data + 0x400, m.size) == 0);
        cr_assert(memcmp(m.code + m.size, (uint8_t[GR_SH_CODE_SLACK]){0}, GR_SH_CODE_SLACK) == 0);
        cr_assert(m.import_count == 2 && m.imports[0].thunk == 0x4e0 && m.imports[1].thunk == 0x4e6);
        cr_assert_str_eq(m.imports[0].name, "_currentTicks");
        cr_assert_str_eq(m.imports[1].name, "do_start_interp");
        cr_assert_eq(m.relocation_count, bare ? 6 : 7);
        cr_assert(memcmp(m.relocations, relocations, m.relocation_count * sizeof *relocations) == 0);
        gr_sh_module_free(&m);
    }
}

static void expect_picture(const char *stem, uint32_t color_count, gr_sh_palette palette) {
    char name[128];
    snprintf(name, sizeof name, "%s.PIC", stem);
    const blob *b = sample_named(name);
    gr_sh_picture picture;
    OK(gr_sh_picture_load(name, b->data, b->size, &picture, &error));
    cr_assert_eq(picture.color_count, color_count, "%s", name);
    memcpy(palette.colors, picture.palette.colors, color_count * sizeof palette.colors[0]);
    gr_image peer;
    snprintf(name, sizeof name, SAMPLES "peer/%s.png", stem);
    OK(gr_image_read(name, &peer, &error));
    cr_assert(peer.width == picture.width && peer.height == picture.height && peer.format == GR_FORMAT_RGBA8);
    for (size_t i = 0; i < (size_t)peer.width * peer.height; i++) {
        const uint8_t *pixel = (const uint8_t *)peer.pixels + 4 * i, index = picture.indices[i];
        RIG_ASSERT(index == 255 ? pixel[3] == 0 : pixel[3] == 255 && memcmp(pixel, palette.colors[index], 3) == 0,
                   "%s: pixel %zu", name, i);
    }
    free(peer.pixels);
    free(picture.indices);
}

Test(files, pictures_equal_the_peers) {
    gr_sh_palette palette;
    const blob *b = sample_named("PALETTE.PAL");
    OK(gr_sh_palette_load("PALETTE.PAL", b->data, b->size, &palette, &error));
    const char *stems[] = {"_CRATE", "_JET", "_TOWER", "SPARSE"};
    for (size_t i = 0; i < GR_COUNT_OF(stems); i++) expect_picture(stems[i], 0, palette);
    expect_picture("OWNPAL", 64, palette);

    gr_sh_palette_fallback(&palette);
    cr_assert(memcmp(palette.colors[0], "\0\0\0", 3) == 0 && memcmp(palette.colors[15], "\xff\xff\xff", 3) == 0);
    for (int i = 0; i < 256; i++) {
        for (int c = 0; c < 3 && i % 16; c++) RIG_ASSERT(palette.colors[i][c] > palette.colors[i - 1][c], "%d", i);
        for (int j = 0; j < i; j++) RIG_ASSERT(memcmp(palette.colors[i], palette.colors[j], 3) != 0, "%d, %d", i, j);
    }
}

Test(files, archives_equal_the_folder) {
    const char *paths[] = {SAMPLES "files", SAMPLES "RAW.LIB", SAMPLES "DCL.LIB"};
    for (size_t p = 0; p < GR_COUNT_OF(paths); p++) {
        gr_sh_library *library = library_of(paths[p]);
        cr_assert_eq(gr_sh_library_count(library), 14);
        for (uint32_t i = 0; i < 14; i++) {
            const char *name = gr_sh_library_name(library, i);
            cr_assert(i == 0 || strcmp(gr_sh_library_name(library, i - 1), name) < 0);
            const blob *b = sample_named(name);
            expect_bytes(library, name, b->data, b->size);
        }
        cr_assert_null(gr_sh_library_name(library, 14));
        cr_assert(gr_sh_library_has(library, "_jet.Pic") && !gr_sh_library_has(library, "JET.S"));
        gr_sh_library_destroy(library);
    }
}

/* modes.lib holds these bytes as StormLib 9.22 packs them, with both kinds of literal and each window: every value
 * once, runs of every class of length, then pieces from far back. */
Test(files, every_mode_of_dcl_expands) {
    static uint8_t plain[8192], out[sizeof plain];
    size_t size = 0;
    for (int i = 0; i < 256; i++) plain[size++] = (uint8_t)(i * 167);
    for (size_t length = 2; length < 700; length += 1 + length / 4) {
        memset(plain + size, (int)length, length);
        size += length;
    }
    for (size_t from = 0; from < 250; from += 5, size += 4) memcpy(plain + size, plain + from, 4);
    gr_sh_library *library = library_of("tests/sh/modes.lib");
    cr_assert_eq(gr_sh_library_count(library), 6);
    for (uint32_t i = 0; i < 6; i++) expect_bytes(library, gr_sh_library_name(library, i), plain, size);
    gr_sh_library_destroy(library);

    /* The example in the format's public description. */
    static const uint8_t stream[] = {0x00, 0x04, 0x82, 0x24, 0x25, 0x8f, 0x80, 0x7f};
    OK(gr_sh_dcl_expand(stream, sizeof stream, out, 13, &error));
    cr_assert_str_eq((char *)out, "AIAIAIAIAIAIA");
    expect_failure(gr_sh_dcl_expand(stream, sizeof stream, out, 12, &error), GR_ERR_CORRUPT, "",
                   "more than the stated");
    expect_failure(gr_sh_dcl_expand(stream, sizeof stream, out, 14, &error), GR_ERR_CORRUPT, "", "ends after 13 of 14");
    for (size_t cut = 0; cut < sizeof stream; cut++)
        expect_failure(gr_sh_dcl_expand(stream, cut, out, 13, &error), GR_ERR_CORRUPT, "", "cut short");
    expect_failure(gr_sh_dcl_expand((const uint8_t *)"\0\4\xff\xff", 4, out, 13, &error), GR_ERR_CORRUPT, "",
                   "reaches back");
}

/* An archive of one entry that holds one letter. */
static void save_archive(const char *name, const char *entry, char letter, bool closed) {
    uint8_t bytes[44] = {'E', 'A', 'L', 'I', 'B', 1}, start = closed ? 43 : 25;
    memcpy(bytes + 7, entry, strlen(entry) + 1);
    bytes[21] = start;
    bytes[39] = 44;
    bytes[start] = (uint8_t)letter;
    save(name, bytes, start + 1u);
}

Test(files, a_library_searches_in_order_and_outlives_damage) {
    save("one.sh", "1", 1);
    save("empty", "", 0);
    save(".hidden", "h", 1);
    cr_assert(mkdir(in_folder("inner.lib"), 0700) == 0 && mkfifo(in_folder("pipe"), 0600) == 0);
    save_archive("a.lib", "ONE.SH", 'a', true);
    save_archive("b.lib", "TWO.SH", 'b', false);
    save("BROKEN.LIB", "EALIB\x09\0", 7);
    save_archive("C.LIB", "two.sh", 'c', true);
    save_archive("d.Lib", "THREE.SH", 'd', true);
    save_archive("inner.lib/e.lib", "Three.sh", 'e', true);
    gr_sh_library *library = NULL;
    OK(gr_sh_library_create(&library, &error));
    expect_failure(gr_sh_library_add(library, folder, &error), GR_ERR_CORRUPT, "BROKEN.LIB", "directory of 9 entries");
    OK(gr_sh_library_add(library, in_folder("inner.lib"), &error));
    expect_failure(gr_sh_library_add(library, in_folder("none"), &error), GR_ERR_IO, "none", "No such file");
    expect_failure(gr_sh_library_add(library, in_folder("pipe"), &error), GR_ERR_IO, "pipe", "not a regular file");
    cr_assert_eq(gr_sh_library_count(library), 4);
    expect_bytes(library, "ONE.SH", "1", 1);
    expect_bytes(library, "Two.Sh", "b", 1);
    expect_bytes(library, "three.sh", "d", 1);
    expect_bytes(library, "EMPTY", "", 0);

    void *bytes = NULL;
    size_t size = 0;
    expect_failure(gr_sh_library_read(library, "X.SH", &bytes, &size, &error), GR_ERR_IO, "X.SH: not found in", folder);
    cr_assert(truncate(in_folder("d.Lib"), 43) == 0 && remove(in_folder("one.sh")) == 0);
    expect_failure(gr_sh_library_read(library, "three.sh", &bytes, &size, &error), GR_ERR_IO, "d.Lib: THREE", "shrunk");
    expect_failure(gr_sh_library_read(library, "one.sh", &bytes, &size, &error), GR_ERR_IO, "one.sh", "No such file");
    gr_sh_library_destroy(library);
}

Test(files, damage_gives_the_file_and_the_cause) {
    /* A shape's last needed byte is the end of .reloc. Zero: all are needed. */
    static const struct {
        const char *name;
        size_t needed, step;
    } cuts[] = {{"RADAR.SH", 0xc20, 1}, {"PALETTE.PAL", 0, 1}, {"SPARSE.PIC", 0, 1},
                {"OWNPAL.PIC", 0, 1},   {"_CRATE.PIC", 0, 7},  {"DCL.LIB", 0, 97}};
    for (size_t i = 0; i < GR_COUNT_OF(cuts); i++) {
        const blob *b = sample_named(cuts[i].name);
        size_t needed = cuts[i].needed ? cuts[i].needed : b->size;
        OK(load(cuts[i].name, b->data, needed));
        for (size_t size = (needed - 1) % cuts[i].step; size < needed; size += cuts[i].step)
            expect_failure(load(cuts[i].name, b->data, size), GR_ERR_CORRUPT, cuts[i].name, "");
    }

    static const struct {
        const char *name;
        uint32_t offset, size, value;
        gr_status status;
        const char *cause;
    } edits[] = {
        {"RADAR.SH", 0, 2, '#' | '!' << 8, GR_ERR_CORRUPT, "it is a script"},
        {"RADAR.SH", 0x81, 1, 'E', GR_ERR_CORRUPT, "signature is not PL"},
        {"RADAR.SH", 0x86, 2, 999, GR_ERR_CORRUPT, "table of 999 sections"},
        {"RADAR.SH", 0x178, 1, 'M', GR_ERR_CORRUPT, "sections is CODE"},
        {"RADAR.SH", 0x18c, 4, 0xffffffff, GR_ERR_CORRUPT, "section CODE has 1260 bytes"},
        {"RADAR.SH", 0xa00, 4, 0x206a, GR_ERR_CORRUPT, "runs outside .idata"},
        {"RADAR.SH", 0xa28, 4, 0x80000007, GR_ERR_UNSUPPORTED, "by ordinal (7)"},
        {"RADAR.SH", 0xa28, 4, 0x1000, GR_ERR_CORRUPT, "is outside .idata"},
        {"RADAR.SH", 0xa6b, 1, 'x', GR_ERR_CORRUPT, "is not a word"},
        {"RADAR.SH", 0xc04, 4, 4, GR_ERR_CORRUPT, "claims 4 bytes"},
        {"RADAR.SH", 0xc08, 2, 0xa1d6, GR_ERR_UNSUPPORTED, "of type 10"},
        {"PALETTE.PAL", 16, 1, 64, GR_ERR_CORRUPT, "colour 5 has a channel of 64"},
        {"_CRATE.PIC", 0, 2, 0xd8ff, GR_ERR_UNSUPPORTED, "JPEG"},
        {"_CRATE.PIC", 0, 2, 2, GR_ERR_CORRUPT, "format is 2"},
        {"_CRATE.PIC", 2, 4, 0, GR_ERR_CORRUPT, "size is 0x"},
        {"_CRATE.PIC", 6, 4, 0x80000000, GR_ERR_LIMIT, "the limits are"},
        {"_CRATE.PIC", 14, 4, 5, GR_ERR_CORRUPT, "5 pixels, too few"},
        {"OWNPAL.PIC", 22, 4, 100, GR_ERR_CORRUPT, "not a multiple of 3"},
        {"SPARSE.PIC", 0x7c0, 2, 32, GR_ERR_CORRUPT, "span 0, in row 32"},
        {"SPARSE.PIC", 0x7c2, 2, 64, GR_ERR_CORRUPT, "from column 64"},
        {"SPARSE.PIC", 0x7c4, 2, 64, GR_ERR_CORRUPT, "to 64, does not fit"},
        {"SPARSE.PIC", 0x7c6, 4, 0xffffffff, GR_ERR_CORRUPT, "span 0 takes"},
        {"RAW.LIB", 0, 1, 'e', GR_ERR_CORRUPT, "does not start with EALIB"},
        {"RAW.LIB", 8, 1, '/', GR_ERR_CORRUPT, "name of entry 0"},
        {"RAW.LIB", 20, 1, 1, GR_ERR_UNSUPPORTED, "CRATE.SH: it is packed with LZSS"},
        {"RAW.LIB", 20, 1, 3, GR_ERR_UNSUPPORTED, "PXPK"},
        {"RAW.LIB", 20, 1, 9, GR_ERR_UNSUPPORTED, "unknown method (flag 9)"},
        {"RAW.LIB", 21, 4, 7, GR_ERR_CORRUPT, "within the directory"},
        {"RAW.LIB", 39, 4, 0, GR_ERR_CORRUPT, "after its end"},
        {"RAW.LIB", 39, 4, 0xffffffff, GR_ERR_CORRUPT, "but the file ends"},
        {"DCL.LIB", 277, 4, 0xffffffff, GR_ERR_CORRUPT, "cannot give the stated"},
        {"DCL.LIB", 281, 1, 2, GR_ERR_CORRUPT, "literal mode 2"},
        {"DCL.LIB", 282, 1, 7, GR_ERR_CORRUPT, "window code 7"},
    };
    for (size_t i = 0; i < GR_COUNT_OF(edits); i++) {
        blob *b = sample_named(edits[i].name);
        put(b, edits[i].offset, edits[i].size, edits[i].value);
        expect_failure(load(edits[i].name, b->data, b->size), edits[i].status, edits[i].name, edits[i].cause);
    }
}
