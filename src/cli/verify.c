/* goldrast verify: could a correct GPU have drawn this? */
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/sh_options.h"
#include "cli/sh_source.h"
#include "cli/verify_print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    gr_verify_options options;
    gr_scene_options scene;
    const char *image, *map; /* files, or folders if the input is one */
    bool skip_refused;
    gr_batch batch;
    gr_suite suite;
    gr_verified *verified; /* for each case */
    gr_records out;
} job;

enum { REFERENCE, ACTUAL, MAP, PICTURES };

static const char *picture_path(const job *j, int picture, const char *name, char path[GR_VERIFY_PATH_BYTES]) {
    static const char *const folders[PICTURES] = {"reference", "actual", "map"};
    snprintf(path, GR_VERIFY_PATH_BYTES, "%s/%s/%s.png", j->batch.report_folder, folders[picture], name);
    return path;
}

static gr_status write_png(const gr_image *image, const char *path, gr_error *error) {
    gr_files_make_parent(path); /* a failure shows in the write */
    return gr_image_write_png(image, path, error);
}

static gr_status write_pictures(const job *j, const char *name, const gr_verification *result, gr_error *error) {
    const gr_image *images[PICTURES] = {&result->reference, &result->actual, &result->map};
    char path[GR_VERIFY_PATH_BYTES];
    gr_status status = GR_OK;
    if (j->map) {
        snprintf(path, sizeof path, "%s/%s.png", j->map, name);
        status = write_png(&result->map, path, error);
    }
    for (int i = 0; status == GR_OK && j->batch.report_folder && !result->passed && i < PICTURES; i++)
        status = write_png(images[i], picture_path(j, i, name, path), error);
    return status;
}

static gr_status examine(void *user, gr_case *item, const char *path, gr_worker *worker, gr_error *error) {
    const job *j = user;
    gr_verified *v = &j->verified[item - j->suite.cases];
    char stem[GR_VERIFY_PATH_BYTES], image[GR_VERIFY_PATH_BYTES];
    gr_status status = GR_OK;
    if (j->image) {
        snprintf(stem, sizeof stem, "%s/%s", j->image, item->name);
        status = gr_verify_find_image(stem, image, error);
    }
    if (status == GR_OK) status = gr_verify_input(worker, &j->options, path, j->image ? image : NULL, v, error);
    if (status == GR_OK) status = write_pictures(j, item->name, &v->result, error);
    gr_verified_close(v);
    if (status != GR_OK && !v->result.refused) return status;
    item->status = v->result.refused ? GR_RESULT_REFUSED : v->result.passed ? GR_RESULT_PASSED : GR_RESULT_WRONG;
    item->message = v->result.refused ? strdup(error->message) : gr_verify_summary(&v->result);
    return GR_OK;
}

static void finish(void *user, const gr_case *item) {
    job *j = user;
    const char *status = gr_result_status_name(item->status);
    const char *message = item->message ? item->message : "out of memory for the message";
    if (item->status == GR_RESULT_ERROR) gr_command_fail("%s: %s", item->name, message);
    if (j->out.json) {
        gr_record_open(&j->out);
        gr_record_text(&j->out, "name", item->name);
        gr_record_word(&j->out, "status", status);
        gr_record_text(&j->out, "message", message);
        if (item->status == GR_RESULT_PASSED || item->status == GR_RESULT_WRONG)
            gr_verify_print_result(&j->out, &j->verified[item - j->suite.cases].result);
        gr_record_close(&j->out);
    } else if (item->status != GR_RESULT_ERROR) {
        printf("%-7s  %s: %s\n", status, item->name, message);
    }
    char paths[PICTURES][GR_VERIFY_PATH_BYTES];
    gr_result result = {.name = item->name, .status = item->status, .message = message, .seconds = item->seconds};
    if (j->batch.report_folder && item->status == GR_RESULT_WRONG) {
        result.expected_path = picture_path(j, REFERENCE, item->name, paths[REFERENCE]);
        result.actual_path = picture_path(j, ACTUAL, item->name, paths[ACTUAL]);
        result.map_path = picture_path(j, MAP, item->name, paths[MAP]);
    }
    gr_batch_add(&j->batch, &result);
}

static void print_counts(job *j) {
    static const gr_result_status shown[] = {GR_RESULT_PASSED, GR_RESULT_WRONG, GR_RESULT_REFUSED, GR_RESULT_ERROR};
    const size_t *counts = j->batch.counts;
    if (!j->out.json) {
        printf("%zu passed, %zu wrong, %zu refused, %zu in error\n", counts[GR_RESULT_PASSED], counts[GR_RESULT_WRONG],
               counts[GR_RESULT_REFUSED], counts[GR_RESULT_ERROR]);
        return;
    }
    gr_record_close_list(&j->out);
    gr_record_open_object(&j->out, "counts");
    for (size_t i = 0; i < sizeof shown / sizeof *shown; i++)
        gr_record_integer(&j->out, gr_result_status_name(shown[i]), (int64_t)counts[shown[i]]);
    gr_record_close(&j->out);
    gr_record_close(&j->out);
}

/* A sink that cannot start is one error, not one for each input. */
static gr_exit print_heading(job *j) {
    gr_context *context = NULL;
    gr_error error;
    if (!j->image && gr_context_create(&(gr_context_desc){.sink = j->options.sink}, &context, &error) != GR_OK)
        return gr_command_fail("%s", error.message);
    if (j->out.json) {
        gr_record_open(&j->out);
        if (context) gr_record_text(&j->out, "device", gr_context_device(context));
        gr_record_open_list(&j->out, "results");
    } else if (context) {
        printf("Device: %s\n", gr_context_device(context));
    }
    gr_context_destroy(context);
    return GR_EXIT_OK;
}

static gr_exit verify_suite(job *j) {
    if (!gr_batch_begin(&j->batch, &j->suite, "verify")) return GR_EXIT_ERROR;
    j->verified = calloc(j->suite.count, sizeof *j->verified);
    if (!j->verified) return gr_command_fail("out of memory");
    if (print_heading(j) != GR_EXIT_OK) return GR_EXIT_ERROR;
    bool ran = gr_suite_run(&j->suite, &(gr_suite_task){.examine = examine, .finish = finish, .user = j});
    print_counts(j);
    const size_t *counts = j->batch.counts;
    if (!ran || !gr_batch_write_reports(&j->batch) || counts[GR_RESULT_ERROR]) return GR_EXIT_ERROR;
    if (counts[GR_RESULT_WRONG]) return GR_EXIT_MISMATCH;
    if (!counts[GR_RESULT_REFUSED] || (j->skip_refused && counts[GR_RESULT_PASSED])) return GR_EXIT_OK;
    return gr_command_fail("the sink refused %zu of the inputs%s", counts[GR_RESULT_REFUSED],
                           j->skip_refused ? ", and so verified none" : "; --skip-refused accepts that");
}

static gr_exit verify_folder(job *j, const char *folder) {
    if (j->image && !gr_files_is_folder(j->image))
        return gr_command_fail("verify: the input is a folder, so --image must be one too; \"%s\" is not", j->image);
    gr_exit status = gr_suite_open_inputs(&j->suite, folder) ? verify_suite(j) : GR_EXIT_ERROR;
    free(j->verified);
    gr_report_destroy(j->batch.report);
    gr_suite_close(&j->suite);
    return status;
}

static gr_status print_one(job *j, const char *path, gr_worker *worker, const gr_verified *v, gr_error *error) {
    gr_records *out = &j->out;
    gr_record_open(out);
    gr_record_word(out, "status", v->result.passed ? "passed" : "wrong");
    gr_record_text(out, "input", path);
    gr_record_integer(out, "frame", v->recording ? j->options.request.frame : v->frame);
    if (j->image) gr_record_text(out, "image", j->image);
    if (!j->image) gr_record_text(out, "device", gr_context_device(worker->contexts[j->options.sink]));
    if (v->unfinished) gr_record_flag(out, "unfinished", true);
    gr_verify_print_result(out, &v->result);
    gr_status status = gr_verify_print_cause(out, worker->contexts[GR_SINK_CPU], v, error);
    gr_record_close(out);
    return status;
}

static gr_exit verify_file(job *j, const char *path) {
    const gr_batch *b = &j->batch;
    if (b->filters.count || b->shard_text || b->junit_path || b->report_folder || j->skip_refused)
        return gr_command_fail("verify: \"%s\" is not a folder, so it takes no --filter, --shard, --junit, --report "
                               "or --skip-refused",
                               path);
    gr_worker worker = {0};
    gr_verified v;
    gr_error error;
    gr_status status = gr_verify_input(&worker, &j->options, path, j->image, &v, &error);
    if (status == GR_OK) status = print_one(j, path, &worker, &v, &error);
    if (status == GR_OK && j->map) status = gr_image_write_png(&v.result.map, j->map, &error);
    gr_verified_close(&v);
    gr_worker_reset(&worker);
    if (status != GR_OK) return gr_command_fail("%s%s", v.result.refused ? "refused: " : "", error.message);
    return v.result.passed ? GR_EXIT_OK : GR_EXIT_MISMATCH;
}

static gr_exit run(int count, char **arguments) {
    job j = {0};
    const char *sink = NULL;
    bool for_shapes = false;
    gr_option options[] = {
        [GR_SCENE_OPTION_COUNT] = {.name = "sink", .text = &sink},
        {.name = "image", .text = &j.image},
        {.name = "frame", .number = &j.options.request.frame, .given = &j.options.request.has_frame},
        {.name = "flip", .flag = &j.options.flip},
        {.name = "ignore-alpha", .flag = &j.options.ignore_alpha},
        {.name = "picture-only", .flag = &j.options.picture_only},
        {.name = "map", .letter = 'o', .text = &j.map},
        {.name = "skip-refused", .flag = &j.skip_refused},
        GR_BATCH_OPTIONS(&j.batch),
        {0},
    };
    gr_scene_option_rows(options, &j.scene, &for_shapes);
    count = gr_options_parse("verify", options, count, arguments);
    if (count < 0 || !gr_batch_check_options(&j.batch)) return GR_EXIT_ERROR;
    if (count != 1) return gr_command_fail("verify takes one INPUT, but got %d; see 'goldrast verify --help'", count);
    if (!sink == !j.image) return gr_command_fail("verify needs either --sink NAME or --image FILE");
    if (j.options.flip && !j.image) return gr_command_fail("verify: --flip is for --image");
    if (j.map && !*j.map) return gr_command_fail("--map is empty; give a path");
    if (sink && !gr_options_sink(sink, &j.options.sink)) return GR_EXIT_ERROR;
    j.out.json = j.batch.json;
    j.options.wants_images = j.map || j.batch.report_folder;
    j.options.scene = &j.scene;
    if (for_shapes && !gr_scene_accepts(arguments[0], &j.scene)) return gr_scene_refuse_options("verify", arguments[0]);
    return gr_files_is_folder(arguments[0]) ? verify_folder(&j, arguments[0]) : verify_file(&j, arguments[0]);
}

const gr_subcommand gr_subcommand_verify = {
    .name = "verify",
    .summary = "judge whether a correct GPU could have drawn a frame",
    .help =
        "Usage: goldrast verify INPUT --sink NAME | --image FILE [OPTION]...\n\n"
        "Works out the range that the specifications allow for each pixel, and finds each pixel\n"
        "exact, allowed or wrong. It prints how wide the ranges were, in 255ths. INPUT is a capture,\n"
        "whose last frame is taken; a .SH shape, or its name in --game; a .shscene file; or a folder\n"
        "of these. A LIB archive gives its contact sheet.\n\n"
        "  --sink NAME       draw with vulkan, metal or cpu. Other targets, depth and storage are judged\n"
        "                    too. The first wrong command is printed, with a wrong pixel's history\n"
        "  --picture-only    judge only the frame that the sink presents\n"
        "  --image FILE      judge this PNG, BMP, TGA or raw BGRA (.raw, .bgra) image\n"
        "  --flip            the image has its bottom row first\n"
        "  --ignore-alpha    compare red, green and blue only\n"
        "  --frame N         this frame, counted from 0\n"
        "  -o, --map FILE    write a PNG file: exact is grey, allowed blue, unbounded yellow, wrong red\n"
        "  --json            print JSON\n\n"
        "Shapes and scenes take the options that 'goldrast render --help' lists for them, such as:\n\n" GR_SOURCE_HELP
        "  --set NAME=VALUE   frame, detail, destroyed, pixels or an import\n\n"
        "For a folder, --image and --map are folders too, with an image named as each input.\n\n"
        "  --filter PATTERN  only names that match, such as 'menus/*'; may be repeated\n"
        "  --shard I/N       only part I of N, counting from 1\n"
        "  --junit FILE      write JUnit XML\n"
        "  --report DIR      write DIR/index.html, and the pictures of each wrong input\n"
        "  --skip-refused    an input that the sink cannot express is named, but is no error\n\n"
        "Exit status: 0 nothing is wrong, 1 something is, 2 error or refusal.\n\n"
        "Examples:\n"
        "  goldrast verify game.grc --sink vulkan --map map.png\n"
        "  goldrast verify f16 --game ~/FA --set _PLgearDown=1 --sink vulkan\n"
        "  goldrast verify captures --image screenshots --flip --report report\n",
    .run = run,
};
