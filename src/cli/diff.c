/* `goldrast diff`: compares two images, or two folders of them. */
#include "cli/diff.h"

#include "cli/command.h"
#include "cli/files.h"
#include "cli/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct diff_job {
    gr_diff_desc desc;
    gr_rect ignored[GR_OPTION_LIST_MAX];
    uint32_t raw_size[2]; /* zeros if not given */
    const char *heat_map;
    bool json;
    size_t pairs, counts[GR_PAIR_RESULT_COUNT];
} diff_job;

/* Exactly `count` decimal numbers, none above INT32_MAX. */
static bool parse_numbers(const char *text, char separator, uint32_t *numbers, int count) {
    for (int i = 0; i < count; i++) {
        if (*text < '0' || *text > '9') return false;
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        if (number > INT32_MAX || *end != (i + 1 < count ? separator : '\0')) return false;
        numbers[i] = (uint32_t)number;
        text = end + 1;
    }
    return true;
}

static gr_exit parse_values(const char *percent, const char *size, const gr_option_list *ignored, diff_job *job) {
    if (percent) {
        char *end;
        job->desc.max_share = strtod(percent, &end) / 100.0;
        if (end == percent || *end || percent[strspn(percent, "0123456789.")] || job->desc.max_share > 1.0)
            return gr_command_fail("--max-percent is \"%s\"; use 0 to 100, such as 0.5", percent);
    }
    uint32_t *raw = job->raw_size;
    if (size &&
        (!parse_numbers(size, 'x', raw, 2) || !raw[0] || !raw[1] || raw[0] > GR_MAX_SIZE || raw[1] > GR_MAX_SIZE))
        return gr_command_fail("--size is \"%s\"; use WxH, each 1 to %d, such as 640x480", size, GR_MAX_SIZE);
    for (size_t i = 0; i < ignored->count; i++) {
        uint32_t n[4];
        if (!parse_numbers(ignored->items[i], ',', n, 4) || !n[2] || !n[3])
            return gr_command_fail("--ignore is \"%s\"; use X,Y,W,H with W and H above 0, such as 0,0,100,20",
                                   ignored->items[i]);
        job->ignored[i] = (gr_rect){(int32_t)n[0], (int32_t)n[1], n[2], n[3]};
    }
    job->desc.ignored = job->ignored;
    job->desc.ignored_count = ignored->count;
    return job->heat_map && !job->heat_map[0] ? gr_command_fail("--heat-map is empty; give a path") : GR_EXIT_OK;
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static bool is_raw(const char *path) { return has_extension(path, "raw") || has_extension(path, "bgra"); }

static bool has_header(const char *path) {
    return has_extension(path, "png") || has_extension(path, "bmp") || has_extension(path, "tga");
}

static bool load(const diff_job *job, gr_pair *pair, int side, gr_image *image) {
    const char *path = pair->paths[side];
    gr_status status = GR_ERR_INVALID;
    if (job->raw_size[0] && !has_header(path))
        status = gr_image_read_raw(path, job->raw_size[0], job->raw_size[1], image, &pair->error);
    else if (is_raw(path))
        snprintf(pair->error.message, sizeof pair->error.message, "cannot read \"%.400s\": a raw dump needs --size WxH",
                 path);
    else
        status = gr_image_read(path, image, &pair->error);
    pair->widths[side] = image->width;
    pair->heights[side] = image->height;
    if (status != GR_OK) gr_command_fail("%s", pair->error.message);
    return status == GR_OK;
}

static bool same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool write_heat_map(const diff_job *job, gr_pair *pair, const gr_image *images, const char *path) {
    const char *cause = NULL;
    if (same_file(path, pair->paths[0]) || same_file(path, pair->paths[1]))
        cause = "it is one of the images";
    else if (!gr_files_make_parent(path))
        cause = "its folder cannot be made";
    if (cause) {
        snprintf(pair->error.message, sizeof pair->error.message, "cannot write \"%.400s\": %s", path, cause);
        return false;
    }
    gr_image map;
    if (gr_image_heat_map(&images[0], &images[1], &job->desc, &map, &pair->error) != GR_OK) return false;
    if (gr_image_write_png(&map, path, &pair->error) == GR_OK) pair->heat_map = path;
    gr_image_free(&map);
    return pair->heat_map != NULL;
}

static gr_pair_result judge(const diff_job *job, gr_pair *pair, const gr_image *images, const char *heat_map) {
    const gr_diff *diff = &pair->diff;
    if (gr_image_diff(&images[0], &images[1], &job->desc, &pair->diff, &pair->error) != GR_OK) return GR_PAIR_ERROR;
    bool equal = diff->passed && !diff->over[0].pixels;
    if (heat_map && !(equal && pair->name) && !write_heat_map(job, pair, images, heat_map)) return GR_PAIR_ERROR;
    if (diff->passed) return equal ? GR_PAIR_EQUAL : GR_PAIR_TOLERATED;
    return diff->sizes_differ ? GR_PAIR_SIZES_DIFFER : GR_PAIR_DIFFERENT;
}

static gr_pair_result compare(const diff_job *job, gr_pair *pair, const char *heat_map) {
    if (!pair->paths[0] || !pair->paths[1]) return pair->paths[0] ? GR_PAIR_ONLY_A : GR_PAIR_ONLY_B;
    gr_image images[2] = {{0}, {0}};
    bool have_a = load(job, pair, 0, &images[0]), have_b = load(job, pair, 1, &images[1]);
    gr_pair_result result = GR_PAIR_ERROR;
    if (have_a && have_b) {
        result = judge(job, pair, images, heat_map);
        if (result == GR_PAIR_ERROR) gr_command_fail("%s", pair->error.message);
    }
    gr_image_free(&images[0]);
    gr_image_free(&images[1]);
    return result;
}

static void run_pair(diff_job *job, gr_pair *pair, const char *heat_map) {
    pair->result = compare(job, pair, heat_map);
    if (job->json) {
        printf("%s\n  ", job->pairs ? "," : "{\"pairs\": [");
        gr_pair_print_json(pair);
    } else {
        gr_pair_print_text(pair, job->desc.tolerance);
    }
    job->pairs++;
    job->counts[pair->result]++;
}

/* A folder is NULL if it lacks the file. False if out of memory. */
static bool run_named_pair(diff_job *job, const char *folder_a, const char *folder_b, const char *name) {
    char *a = folder_a ? gr_files_join(folder_a, name) : NULL, *b = folder_b ? gr_files_join(folder_b, name) : NULL;
    char *heat_map = NULL;
    if (job->heat_map && asprintf(&heat_map, "%s/%s.heat.png", job->heat_map, name) < 0) heat_map = NULL;
    bool ready = (a || !folder_a) && (b || !folder_b) && (heat_map || !job->heat_map);
    if (ready)
        run_pair(job, &(gr_pair){.name = name, .paths = {a, b}}, heat_map);
    else
        gr_command_fail("out of memory");
    free(a);
    free(b);
    free(heat_map);
    return ready;
}

/* Walks the two sorted lists together. */
static bool run_folders(diff_job *job, const char *folder_a, const char *folder_b) {
    gr_files a = {0}, b = {0};
    bool ok = gr_files_list(folder_a, &a) && gr_files_list(folder_b, &b);
    for (size_t i = 0, j = 0; ok && (i < a.count || j < b.count);) {
        int order = i == a.count ? 1 : j == b.count ? -1 : strcmp(a.names[i], b.names[j]);
        const char *name = order <= 0 ? a.names[i] : b.names[j];
        if (has_header(name) || is_raw(name))
            ok = run_named_pair(job, order <= 0 ? folder_a : NULL, order >= 0 ? folder_b : NULL, name);
        i += order <= 0;
        j += order >= 0;
    }
    gr_files_free(&a);
    gr_files_free(&b);
    return ok;
}

static gr_exit run_paths(diff_job *job, const char *a, const char *b) {
    bool folders = gr_files_is_folder(a);
    if (folders != gr_files_is_folder(b)) {
        const char *other = folders ? b : a;
        struct stat info;
        if (stat(other, &info) != 0) return gr_command_fail("cannot read \"%s\": %s", other, strerror(errno));
        return gr_command_fail("\"%s\" is a folder and \"%s\" is not; give two of a kind", folders ? a : b, other);
    }
    if (!folders)
        run_pair(job, &(gr_pair){.paths = {a, b}}, job->heat_map);
    else if (!run_folders(job, a, b))
        return GR_EXIT_ERROR;
    if (!job->pairs) return gr_command_fail("neither \"%s\" nor \"%s\" holds an image", a, b);

    bool passed = job->counts[GR_PAIR_EQUAL] + job->counts[GR_PAIR_TOLERATED] == job->pairs;
    if (job->json) printf("\n], \"passed\": %s, \"counts\": {", passed ? "true" : "false");
    if (job->json || folders) {
        gr_pair_print_counts(job->counts, job->json);
        puts(job->json ? "}}" : "");
    }
    return passed ? GR_EXIT_OK : job->counts[GR_PAIR_ERROR] ? GR_EXIT_ERROR : GR_EXIT_MISMATCH;
}

static gr_exit run(int count, char **arguments) {
    diff_job job = {0};
    gr_option_list ignored = {0};
    const char *percent = NULL, *size = NULL;
    uint32_t max_pixels = 0;
    const gr_option options[] = {
        {.name = "tolerance", .number = &job.desc.tolerance, .max = 255},
        {.name = "max-pixels", .number = &max_pixels},
        {.name = "max-percent", .text = &percent},
        {.name = "ignore", .list = &ignored},
        {.name = "size", .text = &size},
        {.name = "heat-map", .text = &job.heat_map},
        {.name = "json", .flag = &job.json},
        {0},
    };
    int paths = gr_options_parse("diff", options, count, arguments);
    if (paths < 0 || parse_values(percent, size, &ignored, &job) != GR_EXIT_OK) return GR_EXIT_ERROR;
    if (paths != 2) return gr_command_fail("diff takes two images or two folders; see 'goldrast diff --help'");
    job.desc.max_pixels = max_pixels;
    return run_paths(&job, arguments[0], arguments[1]);
}

const gr_subcommand gr_subcommand_diff = {
    .name = "diff",
    .summary = "compare two images, or two folders of images",
    .help = "Usage: goldrast diff [OPTION]... A B\n\n"
            "Compares two PNG, BMP, TGA or raw BGRA images, or those of the same name in and below\n"
            "two folders. The comparison is exact, alpha included, unless an option relaxes it.\n\n"
            "  --tolerance N     a pixel passes if no channel differs by more than N (0 to 255)\n"
            "  --max-pixels N    up to N pixels may fail\n"
            "  --max-percent P   up to P percent of the compared pixels may fail\n"
            "  --ignore X,Y,W,H  leave out a rectangle; may be repeated\n"
            "  --size WxH        read files not named .png, .bmp or .tga as raw BGRA of this size\n"
            "  --heat-map PATH   write a PNG of the differences; for folders, write\n"
            "                    PATH/NAME.heat.png for each pair that is not equal\n"
            "  --json            print the results as JSON\n\n"
            "Exit status: 0 match, 1 mismatch or a file in one folder only, 2 error.\n\n"
            "Example:\n"
            "  goldrast diff --tolerance 2 --ignore 0,0,100,20 --heat-map heat.png old.png new.png\n",
    .run = run,
};
