#include <criterion/criterion.h>
#include <goldrast/goldens.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define HEAD "# goldrast goldens 1, rules 1\n"
#define HASH "0123456789abcdef0123456789abcdef"

static char folder[] = "/tmp/goldrast-goldens-XXXXXX";
static gr_error error;

static void enter(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    unsetenv("GOLDRAST_BLESS");
}

static void leave(void) {
    char line[64];
    snprintf(line, sizeof line, "rm -rf %s", folder);
    cr_expect_eq(system(line), 0);
}

TestSuite(goldens, .init = enter, .fini = leave);

static void write_list(const char *text) {
    FILE *file = fopen("hashes.txt", "wb");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char *read_list(void) {
    static char text[4096];
    FILE *file = fopen("hashes.txt", "rb");
    cr_assert_not_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

static bool check_pixel(const char *name, uint32_t pixel) {
    return gr_golden_check(".", name, &(gr_image){1, 1, GR_FORMAT_RGBA8, 0, &pixel}, &error);
}

static bool bless_pixel(const char *name, uint32_t pixel) {
    setenv("GOLDRAST_BLESS", "1", 1);
    bool blessed = check_pixel(name, pixel);
    unsetenv("GOLDRAST_BLESS");
    return blessed;
}

static ino_t inode(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 ? about.st_ino : 0;
}

Test(goldens, a_list_from_windows_is_saved_sorted_with_its_comments) {
    write_list("\xef\xbb\xbf# goldrast goldens 1, rules 1\r\n\r\n# about z\r\n" HASH "\tz \r\n"
               "0123456789ABCDEF0123456789ABCDEF  caf\xc3\xa9 au  lait\r\n# the end");
    uint32_t pixel = 7;
    gr_hash hash;
    cr_assert_eq(gr_image_hash(&(gr_image){1, 1, GR_FORMAT_RGBA8, 0, &pixel}, &hash, NULL), GR_OK);
    cr_assert(bless_pixel("m/n", pixel), "%s", error.message);
    char expected[512];
    snprintf(expected, sizeof expected,
             HEAD HASH "  caf\xc3\xa9 au  lait\n%s  m/n\n# about z\n" HASH "  z\n# the end\n", hash.text);
    cr_expect_str_eq(read_list(), expected);
}

Test(goldens, a_list_reads_the_same_with_any_line_ends_and_blanks) {
    static const char *const lists[] = {
        "# goldrast goldens 1, rules 1\r# note\r" HASH "  z\r",
        HEAD "# note\r" HASH "  z\r\r\n",
        "\n \t\n#\tgoldrast  goldens\t1,\trules 1\t\n\t# note\n\n\t" HASH "\t\tz",
    };
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        write_list(lists[i]);
        cr_assert(bless_pixel("a", 1), "%s", error.message);
        cr_expect_not_null(strstr(read_list(), "  a\n# note\n" HASH "  z\n"), "%s", read_list());
    }
}

Test(goldens, a_bad_list_gives_the_line_and_cause) {
    static const char *const cases[][2] = {
        {"", "hashes.txt:1: the list is empty"},
        {HASH "  a\n", "hashes.txt:1: expected a first line"},
        {"# goldrast goldens 2, rules 1\n", "hashes.txt:1: the list has format 2"},
        {HEAD "\n0123  a\n", "hashes.txt:3: expected a hash"},
        {HEAD "\r\n\r0123  a\n", "hashes.txt:4: expected a hash"},
        {HEAD HASH "0  a\n", "hashes.txt:2: expected a hash"},
        {HEAD HASH, "hashes.txt:2: the name is empty"},
        {HEAD HASH "  ../a\n", "hashes.txt:2: the name has an empty"},
        {HEAD HASH "  /a\n", "hashes.txt:2: the name has an empty"},
        {HEAD "<<<<<<< HEAD\n", "hashes.txt:2: a merge conflict"},
        {HEAD HASH "  a\n" HASH "  b\n" HASH "  a\n", "hashes.txt:4: \"a\" is already listed on line 2"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_list(cases[i][0]);
        cr_expect(!bless_pixel("a", 1) && error.status != GR_OK);
        cr_expect_not_null(strstr(error.message, cases[i][1]), "%s", error.message);
        cr_expect_str_eq(read_list(), cases[i][0]);
    }
}

Test(goldens, a_check_passes_only_with_the_hash_and_the_picture) {
    cr_expect(!check_pixel("a", 1) && error.status == GR_OK && strstr(error.message, "has no golden"));
    cr_expect(inode("a.actual.png") && !inode("hashes.txt"));
    cr_assert(bless_pixel("a", 1));
    cr_expect(!inode("a.actual.png") && check_pixel("a", 1));
    cr_expect(!check_pixel("a", 2) && strstr(error.message, "differs"));
    ino_t picture = inode("a.png"), list = inode("hashes.txt");
    cr_expect(bless_pixel("a", 1) && inode("a.png") == picture && inode("hashes.txt") == list);
    cr_assert_eq(remove("a.png"), 0);
    cr_expect(!check_pixel("a", 1) && strstr(error.message, "no golden PNG"));
    cr_expect(bless_pixel("a", 1) && check_pixel("a", 1));
    cr_expect(!bless_pixel("../a", 1) && error.status == GR_ERR_INVALID);
    setenv("GOLDRAST_BLESS", "yes", 1);
    cr_expect(!check_pixel("a", 1) && strstr(error.message, "GOLDRAST_BLESS is \"yes\""));
}

/* The size limit lets the picture through, and stops the list. */
Test(goldens, a_list_that_cannot_be_written_leaves_the_picture_too) {
    char name[201] = {0};
    cr_assert(bless_pixel("a", 1) && bless_pixel(memset(name, 'n', sizeof name - 1), 1));
    ino_t picture = inode("a.png");
    struct rlimit old;
    signal(SIGXFSZ, SIG_IGN);
    cr_assert(getrlimit(RLIMIT_FSIZE, &old) == 0 && setrlimit(RLIMIT_FSIZE, &(struct rlimit){260, old.rlim_max}) == 0);
    bool blessed = bless_pixel("a", 2);
    setrlimit(RLIMIT_FSIZE, &old);
    cr_expect(!blessed && error.status == GR_ERR_IO && strstr(error.message, "hashes"), "%s", error.message);
    cr_expect(inode("a.png") == picture && check_pixel("a", 1));
    cr_expect_eq(system("test $(ls | wc -l) = 3"), 0);
}

Test(goldens, processes_that_bless_at_once_lose_nothing) {
    enum { PROCESSES = 6, EACH = 20 };
    char name[32];
    for (uint32_t p = 0; p < PROCESSES; p++) {
        if (fork() != 0) continue;
        for (uint32_t i = p * EACH; i < (p + 1) * EACH; i++) {
            snprintf(name, sizeof name, "%u", i);
            if (!bless_pixel(name, i)) _exit(1);
        }
        _exit(0);
    }
    for (int p = 0, status = 0; p < PROCESSES; p++) cr_expect(wait(&status) > 0 && status == 0);
    for (uint32_t i = 0; i < PROCESSES * EACH; i++) {
        snprintf(name, sizeof name, "%u", i);
        cr_expect(check_pixel(name, i), "%s", error.message);
    }
}
