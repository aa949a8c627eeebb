/* goldrast run: runs a native or Windows program, and records what it draws. */
#include "cli/command.h"
#include "cli/files.h"
#include "cli/options.h"
#include "cli/wine.h"

#include <goldrast/capture.h>

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
extern char **environ;
#endif

/* Paths are made absolute, since the program may change its folder. Wine has the Unix root on drive Z. */
static bool export_path(const char *variable, const char *path, bool windows) {
    char *here = path[0] == '/' ? strdup("") : getcwd(NULL, 0), *value = NULL;
    if (!here || asprintf(&value, "%s%s%s%s", windows ? "Z:" : "", here, *here ? "/" : "", path) < 0) value = NULL;
    bool set = value && setenv(variable, value, 1) == 0;
    if (!set) gr_command_fail("cannot set %s: %s", variable, strerror(errno));
    free(value);
    free(here);
    return set;
}

static void outlive(int signal_number) { (void)signal_number; }

/* An interrupt from the terminal reaches the program too. We wait for it to end, so that we can tidy up. */
static gr_exit spawn(char **command, const char *name) {
    (void)sigaction(SIGINT, &(struct sigaction){.sa_handler = outlive, .sa_flags = SA_RESTART}, NULL);
    pid_t child = 0;
    int status = 0, code = posix_spawnp(&child, command[0], NULL, NULL, command, environ);
    if (code) return gr_command_fail("cannot run %s: %s", command[0], strerror(code));
    if (waitpid(child, &status, 0) < 0) return gr_command_fail("cannot wait for %s: %s", name, strerror(errno));
    if (WIFSIGNALED(status)) return gr_command_fail("%s was killed: %s", name, strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) ? gr_command_fail("%s exited with status %d", name, WEXITSTATUS(status)) : GR_EXIT_OK;
}

/* `command` has a free entry before the program's name. */
static gr_exit spawn_under_wine(char **command, int bits, const char *dll) {
    static char default_wine[] = "wine";
    char *wine = getenv("WINE");
    gr_wine_link link;
    if (!gr_wine_link_dll(command[1], bits, dll, &link)) return GR_EXIT_ERROR;
    command[0] = wine && *wine ? wine : default_wine;
    gr_exit result = spawn(command, command[1]);
    gr_wine_unlink_dll(&link);
    return result;
}

static gr_exit start(int count, char **arguments, int bits, const char *dll) {
    char **command = calloc((size_t)count + 2, sizeof *command);
    if (!command) return gr_command_fail("out of memory");
    memcpy(command + 1, arguments, (size_t)count * sizeof *command);
    gr_exit result = bits ? spawn_under_wine(command, bits, dll) : spawn(command + 1, command[1]);
    free(command);
    return result;
}

/* When a file or folder last changed; zero if there is none. */
static struct timespec changed_at(const char *path) {
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_ctim : (struct timespec){0};
}

/* What an earlier run left must not pass for this one's output. */
static bool was_written(const char *path, struct timespec before, const char *program, const char *question) {
    struct timespec after = changed_at(path);
    if (!path || after.tv_sec != before.tv_sec || after.tv_nsec != before.tv_nsec) return true;
    gr_command_fail("%s wrote nothing to %s. Does it draw through goldrast%s?", program, path, question);
    return false;
}

/* Options that pass their value on in a variable. */
static const struct {
    const char *option, *variable;
    const char *needs; /* another option; NULL: none */
    bool is_count;
} limits[] = {
    {"frames-every", "GOLDRAST_FRAMES_EVERY", "frames", true},
    {"frame-limit", "GOLDRAST_FRAME_LIMIT", NULL, true},
    {"capture-frames", "GOLDRAST_CAPTURE_FRAMES", "capture", false},
    {"capture-draws", "GOLDRAST_CAPTURE_DRAWS", "capture", false},
    {"capture-shader", "GOLDRAST_CAPTURE_SHADER", "capture", false},
    {"capture-scope", "GOLDRAST_CAPTURE_SCOPE", "capture", false},
    {"capture-bytes", "GOLDRAST_CAPTURE_BYTES", "capture", false},
};

enum { LIMIT_COUNT = sizeof limits / sizeof *limits };

/* Values are checked here, since a program may not show why its device could not be made. */
static gr_exit export_limit(size_t row, const char *value, bool frames, bool capture) {
    const char *option = limits[row].option, *needs = limits[row].needs;
    uint32_t number = 0;
    if (needs && !(strcmp(needs, "frames") == 0 ? frames : capture))
        return gr_command_fail("--%s needs --%s", option, needs);
    if (!*value) return gr_command_fail("--%s needs a value", option);
    if (limits[row].is_count && !(gr_options_number(value, &number) && number && number <= INT32_MAX))
        return gr_command_fail("--%s is \"%s\"; use 1 to %d", option, value, INT32_MAX);
    return setenv(limits[row].variable, value, 1) == 0 ? GR_EXIT_OK : gr_command_fail("out of memory");
}

static gr_exit export_limits(const char *const values[], bool frames, bool capture) {
    for (size_t row = 0; row < LIMIT_COUNT; row++)
        if (values[row] && export_limit(row, values[row], frames, capture) != GR_EXIT_OK) return GR_EXIT_ERROR;
    gr_capture_desc desc;
    gr_error error;
    if (!capture || gr_capture_read_environment(&desc, &error) == GR_OK) return GR_EXIT_OK;
    for (size_t row = 0; row < LIMIT_COUNT; row++) {
        size_t length = strlen(limits[row].variable);
        if (values[row] && strncmp(error.message, limits[row].variable, length) == 0)
            return gr_command_fail("--%s%s", limits[row].option, error.message + length);
    }
    return gr_command_fail("%s", error.message);
}

static gr_exit export_sink(const char *name, bool windows) {
    gr_sink_kind sink = GR_SINK_DEFAULT;
    if (!gr_options_sink(name, &sink)) return GR_EXIT_ERROR;
    if (windows && sink != GR_SINK_CPU)
        return gr_command_fail("d3d9.dll has no %s sink; record with --capture, and render that with --sink", name);
    return setenv("GOLDRAST_SINK", name, 1) == 0 ? GR_EXIT_OK : gr_command_fail("out of memory");
}

static gr_exit run(int count, char **arguments) {
    const char *frames = NULL, *capture = NULL, *dll = NULL, *sink = NULL, *values[LIMIT_COUNT] = {0};
    gr_option options[LIMIT_COUNT + 5] = {[LIMIT_COUNT] = {.name = "frames", .text = &frames},
                                          {.name = "capture", .text = &capture},
                                          {.name = "sink", .text = &sink},
                                          {.name = "dll", .text = &dll}};
    for (size_t i = 0; i < LIMIT_COUNT; i++) options[i] = (gr_option){.name = limits[i].option, .text = &values[i]};
    count = gr_options_parse("run", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (!count) return gr_command_fail("run needs a program; see 'goldrast run --help'");
    int bits = gr_wine_program_bits(arguments[0]);
    if (dll && !bits) return gr_command_fail("--dll is for Windows programs, and %s is not one", arguments[0]);
    if (export_limits(values, frames, capture) != GR_EXIT_OK) return GR_EXIT_ERROR;
    if (sink && export_sink(sink, bits) != GR_EXIT_OK) return GR_EXIT_ERROR;
    if (frames && !(gr_files_make_parent(frames) && export_path("GOLDRAST_FRAMES", frames, bits))) return GR_EXIT_ERROR;
    if (capture && !(gr_files_make_parent(capture) && export_path("GOLDRAST_CAPTURE", capture, bits)))
        return GR_EXIT_ERROR;
    struct timespec frames_before = changed_at(frames), capture_before = changed_at(capture);
    bool done = start(count, arguments, bits, dll) == GR_EXIT_OK &&
                was_written(capture, capture_before, arguments[0], "") &&
                was_written(frames, frames_before, arguments[0], ", and call Present");
    return done ? GR_EXIT_OK : GR_EXIT_ERROR;
}

const gr_subcommand gr_subcommand_run = {
    .name = "run",
    .summary = "run a native or Windows program, and record what it draws",
    .help = "Usage: goldrast run [OPTION]... -- PROGRAM [ARGUMENT]...\n\n"
            "Runs a program that is linked with goldrast, or a Windows .exe under Wine ($WINE, or\n"
            "'wine') with a link to goldrast's d3d9.dll beside it for as long as it runs.\n"
            "It is an error if the program fails, or writes nothing that was asked for.\n\n"
            "  --frames DIR          write each presented frame there as PNG\n"
            "  --frames-every N      write only frames 0, N, 2N and so on\n"
            "  --frame-limit N       end the program after N frames\n"
            "  --capture FILE        record a .grc capture\n"
            "  --capture-frames A-B  record only those frames, counted from 0\n"
            "  --capture-draws A-B   record only those draws of each frame, counted from 0\n"
            "  --capture-shader HASH record only draws with this shader; 'goldrast info' shows hashes\n"
            "  --capture-scope NAME  record only draws in this scope\n"
            "  --capture-bytes SIZE  cut the capture before it passes this size, such as 500M\n"
            "  --sink NAME           draw with cpu (the default), vulkan or metal\n"
            "  --dll FILE            the d3d9.dll to use, in place of the one beside this command\n\n"
            "Example:\n"
            "  goldrast run --capture goldens/title.grc -- game.exe --level 1\n",
    .run = run,
};
