/* goldrast pixel: all that touched one pixel in one frame. */
#include "cli/command.h"
#include "cli/options.h"
#include "cli/pixel_history.h"
#include "cli/walk.h"

static gr_exit run(int count, char **arguments) {
    gr_pixel_query pixel = {0};
    gr_records out = {0};
    gr_input_request request = {0};
    const gr_option options[] = {
        {.name = "frame", .number = &request.frame, .given = &request.has_frame},
        {.name = "target", .number = &pixel.target, .min = 1},
        {.name = "json", .flag = &out.json},
        {0},
    };
    count = gr_options_parse("pixel", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (count != 3) return gr_command_fail("pixel takes INPUT X Y; see 'goldrast pixel --help'");
    if (!gr_options_number(arguments[1], &pixel.x) || !gr_options_number(arguments[2], &pixel.y))
        return gr_command_fail("pixel: X and Y are \"%s\" and \"%s\"; use whole numbers from 0", arguments[1],
                               arguments[2]);

    gr_error error;
    gr_context *context = NULL;
    bool unfinished = false;
    gr_status status = gr_context_create(&(gr_context_desc){.sink = GR_SINK_CPU}, &context, &error);
    if (status == GR_OK) status = gr_walk_find(context, arguments[0], &request, &pixel.frame, &unfinished, &error);
    if (status == GR_OK) status = gr_pixel_print_history(&out, context, arguments[0], &pixel, &error);
    gr_context_destroy(context);
    return status == GR_OK ? GR_EXIT_OK : gr_command_fail("%s", error.message);
}

const gr_subcommand gr_subcommand_pixel = {
    .name = "pixel",
    .summary = "list every clear and fragment that touched a pixel",
    .help = "Usage: goldrast pixel INPUT X Y [OPTION]...\n\n"
            "Lists what touched a pixel of the presented texture in the last frame, in order. For a\n"
            "fragment it gives the draw, facing, depth and shader output, the test that rejected it,\n"
            "and the colour, depth and stencil before and after. (0, 0) is the top left.\n"
            "If the texture begins as a copy of another, such as a back buffer, the list starts there.\n\n"
            "  --frame N   this frame, counted from 0\n"
            "  --target N  another texture, by its number in 'goldrast info --resources'\n"
            "  --json      print JSON\n\n"
            "Example:\n"
            "  goldrast pixel game.grc 120 45 --frame 3\n",
    .run = run,
};
