/* goldrast sh: a shape's records and faces, as text. */
#include "cli/command.h"
#include "cli/input.h"
#include "cli/sh_source.h"
#include "cli/sh_values.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gr_status disassemble(const gr_sh_shape *shape, gr_error *error) {
    char *text = NULL;
    gr_status status = gr_sh_disassemble(shape, &text, error);
    if (status == GR_OK) fputs(text, stdout);
    free(text);
    return status;
}

/* Starts item `index` of a column. */
static void separate(uint32_t index, char between) { putchar(index ? between : '\t'); }

static void print_face(void *user, const gr_sh_face *face) {
    (void)user;
    printf("%04" PRIX32 "\t%02X\t%02X\t%d\t%s", face->offset, face->content, face->layout, face->color,
           face->texture ? face->texture : "-");
    if (!face->corner_count) fputs("\t-\t-", stdout);
    for (uint32_t i = 0; i < face->corner_count; i++) {
        separate(i, ',');
        printf("%d", face->slots[i]);
    }
    for (uint32_t i = 0; i < face->corner_count; i++) {
        separate(i, ' ');
        printf("%" PRId32 ",%" PRId32 ",%" PRId32, face->corners[i].right, face->corners[i].forward,
               face->corners[i].up);
    }
    if (!face->uv || !face->corner_count) fputs("\t-", stdout);
    for (uint32_t i = 0; face->uv && i < face->corner_count; i++) {
        separate(i, ' ');
        printf("%d,%d", face->uv[i][0], face->uv[i][1]);
    }
    if (!face->part_count) fputs("\t-", stdout);
    for (uint32_t i = 0; i < face->part_count; i++) {
        const gr_sh_part *part = &face->parts[i];
        separate(i, ' ');
        printf("%" PRId32 ",%" PRId32 ",%" PRId32 ",%d,%d,%d", part->offset.right, part->offset.up,
               part->offset.forward, (int16_t)part->angles.heading, (int16_t)part->angles.pitch,
               (int16_t)part->angles.roll);
    }
    putchar('\n');
}

static void warn_of_unknown_records(const gr_sh_shape_info *info) {
    for (unsigned i = 0; i < sizeof info->unknown / sizeof *info->unknown; i++) {
        char text[128];
        snprintf(text, sizeof text, "records with opcode %02X are stepped over, since their meaning is unknown", 2 * i);
        if (info->unknown[i]) gr_input_warn(info->name, text);
    }
}

static gr_status list_faces(const gr_sh_shape *shape, const char *eye, const gr_option_list *assignments,
                            gr_error *error) {
    double n[3];
    if (!gr_values_numbers(eye, n, 3, INT32_MAX))
        return gr_input_fail(error, GR_ERR_INVALID, "sh", "--eye is \"%s\"; use RIGHT,UP,FORWARD in the shape's units",
                             eye);
    gr_inputs inputs = {0};
    gr_status status = gr_inputs_add_options(&inputs, assignments, error);
    if (status == GR_OK) status = gr_inputs_check(&inputs, shape, error);
    if (status == GR_OK) {
        warn_of_unknown_records(gr_sh_shape_get_info(shape));
        puts("offset\tcontent\tlayout\tcolor\ttexture\tslots\tcorners\tuv\ttransforms");
        gr_sh_vector place = {gr_values_round(n[0]), gr_values_round(n[1]), gr_values_round(n[2])};
        status = gr_sh_list_faces(shape, &(gr_sh_state){inputs.items, inputs.count}, place, print_face, NULL, error);
    }
    gr_inputs_free(&inputs);
    return status;
}

static gr_exit run(int count, char **arguments) {
    gr_option_list places = {0}, assignments = {0};
    const char *eye = NULL;
    const gr_option options[] = {
        {.name = "eye", .text = &eye},
        {.name = "set", .list = &assignments},
        {.name = "game", .list = &places},
        {.name = "lib", .list = &places},
        {0},
    };
    count = gr_options_parse("sh", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    bool faces = count && strcmp(arguments[0], "faces") == 0;
    if (count != 2 || (!faces && strcmp(arguments[0], "disasm") != 0))
        return gr_command_fail("sh takes disasm or faces, and one SHAPE; see 'goldrast sh --help'");
    if (!faces && (eye || assignments.count))
        return gr_command_fail("sh: --eye and --set are for faces; disasm lists what every state reaches");

    gr_sh_shape *shape = NULL;
    gr_error error;
    gr_status status = gr_source_open(arguments[1], &places, &shape, &error);
    if (status == GR_OK)
        status =
            faces ? list_faces(shape, eye ? eye : "431,307,523", &assignments, &error) : disassemble(shape, &error);
    gr_sh_shape_destroy(shape);
    return status == GR_OK ? GR_EXIT_OK : gr_command_fail("%s", error.message);
}

const gr_subcommand gr_subcommand_sh = {
    .name = "sh",
    .summary = "disassemble a .SH shape, or list the faces that it draws",
    .help = "Usage: goldrast sh disasm SHAPE [OPTION]...\n"
            "       goldrast sh faces SHAPE [--eye R,U,F] [--set NAME=VALUE]... [OPTION]...\n\n"
            "disasm prints the records of a Fighters Anthology shape. faces runs it, and prints each face\n"
            "that is reached, in order and before culling, as tab-separated columns. Corners are right,\n"
            "forward, up; a transform is a part's right, up, forward, heading, pitch and roll.\n"
            "SHAPE is a file, or a name in any letter case.\n\n"
            "  --eye R,U,F        the eye, right, up and forward in the shape's units (431,307,523)\n"
            "  --set NAME=VALUE   frame, detail, destroyed, pixels or an import; 'goldrast info' lists them\n" //
    GR_SOURCE_HELP "\n"
            "Examples:\n"
            "  goldrast sh disasm f16 --game ~/FA\n"
            "  goldrast sh faces JET.SH --eye 0,100,-500 --set _PLgearDown=1\n",
    .run = run,
};
