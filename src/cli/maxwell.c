/* `goldrast maxwell`, and `goldrast info` on a DKSH file. */
#include "cli/maxwell.h"

#include "cli/options.h"
#include "cli/sh_source.h"

#include <goldrast/maxwell.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_info(gr_records *out, const gr_maxwell_info *info) {
    static const char *const stages[] = {"vertex", "fragment", "compute"};
    gr_record_open(out);
    gr_record_word(out, "stage", stages[info->stage]);
    gr_record_integer(out, "instructions", info->instructions);
    gr_record_integer(out, "registers", info->registers);
    gr_record_integer(out, "constant_bytes", info->constant_bytes);
    gr_record_integer(out, "local_bytes", info->local_bytes);
    if (info->stage == GR_STAGE_COMPUTE) {
        gr_record_array(out, "group_size", GR_NUMBER_UNSIGNED, info->group_size, 3);
        gr_record_integer(out, "shared_bytes", info->shared_bytes);
    }
    if (info->refusal.status != GR_OK) {
        gr_record_text(out, "refused", info->refusal.message);
    } else {
        uint32_t banks[32], count = 0;
        for (uint32_t bank = 0; bank < 32; bank++)
            if (info->bank_mask >> bank & 1) banks[count++] = bank;
        gr_record_array(out, "banks", GR_NUMBER_UNSIGNED, banks, count);
        gr_record_integer(out, "textures", info->textures);
        gr_record_integer(out, "images", info->images);
        gr_record_flag(out, "reads_global", info->reads_global);
        gr_record_flag(out, "writes_global", info->writes_global);
    }
    gr_record_close(out);
}

/* Describes the shader to `out` or, if that is NULL, lists it. */
static gr_status print(const gr_maxwell_blobs *blobs, gr_records *out, gr_error *error) {
    gr_maxwell_info info;
    char *text = NULL;
    gr_status status = out ? gr_maxwell_describe(blobs, &info, error) : gr_maxwell_disassemble(blobs, &text, error);
    if (status == GR_OK && out) print_info(out, &info);
    if (text) fputs(text, stdout);
    free(text);
    return status;
}

/* `code_path` is NULL for a DKSH file. */
static gr_exit print_files(const char *control_path, const char *code_path, gr_records *out) {
    gr_maxwell_blobs blobs = {0};
    char *control = NULL, *code = NULL;
    gr_error error;
    gr_exit result = GR_EXIT_OK;
    gr_status status = gr_source_read(control_path, &control, &blobs.control_size, &error);
    if (status == GR_OK && code_path) status = gr_source_read(code_path, &code, &blobs.code_size, &error);
    blobs.control = control;
    blobs.code = code;
    if (status != GR_OK)
        result = gr_command_fail("%s", error.message);
    else if (print(&blobs, out, &error) != GR_OK)
        result = gr_command_fail("%s%s%s: %s", code ? code_path : "", code ? " and " : "", control_path, error.message);
    free(control);
    free(code);
    return result;
}

gr_exit gr_info_maxwell(gr_records *out, const char *path) { return print_files(path, NULL, out); }

static gr_exit run(int count, char **arguments) {
    count = gr_options_parse("maxwell", (const gr_option[]){{0}}, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (count < 2 || count > 3 || strcmp(arguments[0], "disasm") != 0)
        return gr_command_fail("maxwell takes disasm, and a FILE or CODE and CONTROL; see 'goldrast maxwell --help'");
    return print_files(arguments[count - 1], count == 3 ? arguments[1] : NULL, NULL);
}

const gr_subcommand gr_subcommand_maxwell = {
    .name = "maxwell",
    .summary = "disassemble a compiled Maxwell shader",
    .help = "Usage: goldrast maxwell disasm FILE\n"
            "       goldrast maxwell disasm CODE CONTROL\n\n"
            "Prints each instruction of a vertex, fragment or compute shader: its offset, its bits, and its\n"
            "text in NVIDIA's syntax. FILE is a DKSH file; CODE and CONTROL are NVN's two blobs.\n"
            "'goldrast info FILE' says what a .dksh file needs, or why it cannot run.\n\n"
            "Examples:\n"
            "  goldrast maxwell disasm blur.frag.dksh\n"
            "  goldrast maxwell disasm blur.code blur.control\n",
    .run = run,
};
