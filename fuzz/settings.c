/* Fuzzes the syntax of the library's environment variables, and of the control groups' files that give the default
 * number of threads. Each input is given as each of them. Variables that name a file to write are left out. */
#include "base/settings.h"
#include "base/pool.h"
#include "base/util.h"
#include "d3d9/log.h"
#include "harness.h"

#include <goldrast/goldrast.h>
#include <stdlib.h>
#include <sys/stat.h>

static gr_status read_capture(gr_error *error) {
    gr_capture_desc desc;
    return gr_capture_read_environment(&desc, error);
}

/* The sink is judged after the variables. Asking for none that exists keeps threads from being started. */
static gr_status read_context(gr_error *error) {
    gr_context *context = NULL;
    gr_status status = gr_context_create(&(gr_context_desc){.sink = GR_SINK_COUNT}, &context, error);
    require(status != GR_OK, "there is no such sink");
    return strstr(error->message, "context: sink is") == error->message ? GR_OK : status;
}

static gr_status read_trace(gr_error *error) {
    gr_d3d9_log *log = NULL;
    gr_status status = gr_d3d9_log_from_environment(&log, error);
    gr_d3d9_log_close(log);
    return status;
}

static const struct variable {
    const char *name, *usual;
    gr_status (*read)(gr_error *error);
} variables[] = {
    {"GOLDRAST_CAPTURE_FRAMES", "", read_capture}, {"GOLDRAST_CAPTURE_DRAWS", "", read_capture},
    {"GOLDRAST_CAPTURE_SHADER", "", read_capture}, {"GOLDRAST_CAPTURE_BYTES", "", read_capture},
    {"GOLDRAST_THREADS", "1", read_context},       {"GOLDRAST_ISA", "", read_context},
    {"GOLDRAST_FRAMES_EVERY", "", read_context},   {"GOLDRAST_FRAME_LIMIT", "", read_context},
    {"GOLDRAST_D3D9_TRACE", "all", read_trace},    {"GOLDRAST_D3D9_TRACE_FRAMES", "", read_trace},
};

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    static const char *const folders[] = {"proc", "proc/self", "sys", "sys/fs", "sys/fs/cgroup"};
    (void)argc, (void)argv;
    for (size_t i = 0; i < GR_COUNT_OF(folders); i++) mkdir(scratch(folders[i]).text, 0700);
    for (size_t i = 0; i < GR_COUNT_OF(variables); i++) setenv(variables[i].name, variables[i].usual, 1);
    return setenv("GOLDRAST_D3D9_TRACE_FILE", "-", 1);
}

/* setenv would keep every value for ever. */
static void try_variable(const struct variable *variable, const char *text) {
    char *assignment = NULL;
    require(asprintf(&assignment, "%s=%s", variable->name, text) > 0 && putenv(assignment) == 0, "it can be set");
    gr_error error = {0};
    require(variable->read(&error) == GR_OK || strstr(error.message, variable->name), "a message names the variable");
    setenv(variable->name, variable->usual, 1);
    free(assignment);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of(data, size);
    for (size_t i = 0; i < GR_COUNT_OF(variables); i++) try_variable(&variables[i], text);
    uint32_t first = 0, count = 0;
    if (gr_parse_range(text, &first, &count)) require((uint64_t)first + count <= 1u << 31, "a range does not wrap");
    if (!strstr(text, "..")) {
        write_file(scratch("proc/self/cgroup").text, text, strlen(text));
        write_file(scratch("sys/fs/cgroup/cpu.max").text, data, size);
        require(gr_quota_cores(scratch("").text) > 0, "a quota leaves a core");
    }
    free(text);
    return 0;
}
