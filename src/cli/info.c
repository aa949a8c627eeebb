/* goldrast info: what a capture holds. Each list is one pass over the file, so memory does not grow with it. */
#include "cli/command.h"
#include "cli/files.h"
#include "cli/info_sh.h"
#include "cli/info_state.h"
#include "cli/info_vertices.h"
#include "cli/maxwell.h"
#include "cli/options.h"
#include "cli/sh_scene.h"
#include "cli/sh_source.h"

#include <stdio.h>
#include <string.h>

typedef struct listing {
    gr_records out;
    gr_input_request request;
    uint32_t frame; /* whose commands are listed */
    bool frames, draws, resources, shaders, scopes, vertices;
    char scope[GR_MAX_SCOPE_PATH + 1]; /* of the open record in the list of scopes, or "" */
    uint32_t scope_start;              /* its first draw */
    int64_t counts[GR_STEP_DISPATCH + 1];
} listing;

static gr_step_kind counted_as(const gr_step *step) {
    if (gr_step_is_draw(step)) return GR_STEP_DRAW;
    return step->kind == GR_STEP_APPLY_PALETTE ? GR_STEP_BLIT : step->kind;
}

static bool is_command(gr_step_kind kind) { return kind >= GR_STEP_WRITE_BUFFER && kind <= GR_STEP_DISPATCH; }

static gr_status count_step(gr_walk *walk, const gr_step *step) {
    listing *l = walk->user;
    if (counted_as(step) <= GR_STEP_DISPATCH) l->counts[counted_as(step)]++;
    return GR_OK;
}

static void print_counts(listing *l, gr_step_kind first, gr_step_kind last) {
    for (gr_step_kind kind = first; kind <= last; kind++) {
        gr_record_integer(&l->out, gr_step_names[kind].many, l->counts[kind]);
        l->counts[kind] = 0;
    }
}

static gr_status list_frame(gr_walk *walk, const gr_step *step) {
    listing *l = walk->user;
    if (step->kind != GR_STEP_PRESENT) return count_step(walk, step);
    gr_record_open(&l->out);
    gr_record_integer(&l->out, "frame", step->frame);
    gr_record_integer(&l->out, "texture", gr_walk_number(walk, step->presented.id));
    gr_info_texture(&l->out, &step->texture);
    print_counts(l, GR_STEP_BLIT, GR_STEP_DISPATCH);
    if (step->left_out) gr_record_integer(&l->out, "draws_left_out", step->left_out);
    gr_record_close(&l->out);
    return GR_OK;
}

static gr_status list_command(gr_walk *walk, const gr_step *step) {
    listing *l = walk->user;
    if (step->frame != l->frame) return GR_OK;
    walk->stop = step->kind == GR_STEP_PRESENT;
    if (!is_command(counted_as(step))) return GR_OK;
    if (l->request.has_draw && (!gr_step_is_draw(step) || step->draw_index != l->request.draw)) return GR_OK;
    if (l->request.scope && !gr_scope_matches(step->scope, l->request.scope)) return GR_OK;
    gr_record_open(&l->out);
    gr_info_command(&l->out, walk, step);
    gr_status status = l->vertices && gr_step_is_draw(step) ? gr_info_vertices(&l->out, walk, step) : GR_OK;
    gr_record_close(&l->out);
    return status;
}

/* One record for each unbroken run of a whole frame's draws that have the same path. */
static gr_status list_scope(gr_walk *walk, const gr_step *step) {
    listing *l = walk->user;
    if ((!gr_step_is_draw(step) && step->kind != GR_STEP_PRESENT) || !strcmp(l->scope, step->scope)) return GR_OK;
    if (*l->scope) {
        gr_record_open(&l->out);
        gr_record_text(&l->out, "scope", l->scope);
        gr_record_integer(&l->out, "frame", step->frame);
        gr_record_integer(&l->out, "first_draw", l->scope_start);
        gr_record_integer(&l->out, "draws", step->draw_index - l->scope_start);
        gr_record_close(&l->out);
    }
    snprintf(l->scope, sizeof l->scope, "%s", step->scope);
    l->scope_start = step->draw_index;
    return GR_OK;
}

static void open_object(gr_walk *walk, const gr_step *step) {
    static const char *const stages[] = {"vertex", "fragment", "compute"};
    gr_records *out = &((listing *)walk->user)->out;
    gr_record_open(out);
    gr_record_integer(out, "object", gr_walk_number(walk, step->object));
    gr_record_word(out, "type", gr_step_names[step->kind].one);
    gr_record_text(out, "label", step->label);
    gr_record_integer(out, "frame", step->frame);
    if (step->kind == GR_STEP_CREATE_BUFFER) gr_record_integer(out, "size", step->buffer.size);
    if (step->kind == GR_STEP_CREATE_TEXTURE) gr_info_texture(out, &step->texture);
    if (step->kind != GR_STEP_CREATE_SHADER) return;
    gr_record_word(out, "stage", stages[step->stage]);
    gr_info_shader_hash(out, walk, (gr_shader){step->object});
}

static gr_status list_resource(gr_walk *walk, const gr_step *step) {
    if (step->kind < GR_STEP_CREATE_BUFFER || step->kind > GR_STEP_CREATE_QUERY) return GR_OK;
    open_object(walk, step);
    gr_record_close(&((listing *)walk->user)->out);
    return GR_OK;
}

static gr_status list_shader(gr_walk *walk, const gr_step *step) {
    listing *l = walk->user;
    if (step->kind != GR_STEP_CREATE_SHADER) return GR_OK;
    const char *code = NULL;
    gr_status status = gr_walk_check(walk, gr_replay_disassemble(walk->replay, &code));
    if (status != GR_OK) return status;
    open_object(walk, step);
    gr_record_lines(&l->out, "code", code);
    gr_record_close(&l->out);
    return GR_OK;
}

static void print_summary(listing *l, const gr_walk *whole) {
    gr_records *out = &l->out;
    gr_record_text(out, "input", whole->path);
    gr_record_integer(out, "format_version", whole->info.format_version);
    gr_record_integer(out, "rules_version", whole->info.rules_version);
    gr_record_integer(out, "first_frame", whole->info.first_frame);
    gr_record_integer(out, "frame_count", whole->frames);
    gr_record_flag(out, "unfinished", whole->unfinished);
    if (whole->cut) gr_record_flag(out, "cut_by_byte_budget", true);
    gr_record_open_object(out, "object_counts");
    print_counts(l, GR_STEP_CREATE_BUFFER, GR_STEP_CREATE_QUERY);
    gr_record_close(out);
    gr_record_open_object(out, "command_counts");
    print_counts(l, GR_STEP_WRITE_BUFFER, GR_STEP_DISPATCH);
    gr_record_close(out);
}

/* The whole file is read before anything is printed, so a damaged one gives only its error. */
static gr_status describe(listing *l, const gr_walk *start) {
    gr_walk walk = *start;
    walk.visit = count_step;
    gr_status status = gr_walk_run(&walk);
    bool unfinished = false;
    if (status == GR_OK && l->draws)
        status = gr_walk_find(walk.context, walk.path, &l->request, &l->frame, &unfinished, walk.error);
    if (status != GR_OK) return status;
    const struct {
        const char *name;
        bool wanted;
        gr_status (*visit)(gr_walk *walk, const gr_step *step);
    } lists[] = {
        {"frames", l->frames, list_frame},    {"resources", l->resources, list_resource},
        {"scopes", l->scopes, list_scope},    {"commands", l->draws, list_command},
        {"shaders", l->shaders, list_shader},
    };
    gr_record_open(&l->out);
    print_summary(l, &walk);
    for (size_t i = 0; status == GR_OK && i < sizeof lists / sizeof *lists; i++) {
        if (!lists[i].wanted) continue;
        walk = *start;
        walk.visit = lists[i].visit;
        walk.numbered = true;
        walk.skims = !(l->vertices && walk.visit == list_command); /* vertices depend on what objects hold */
        gr_record_open_list(&l->out, lists[i].name);
        status = gr_walk_run(&walk);
        gr_record_close_list(&l->out);
    }
    gr_record_close(&l->out);
    return status;
}

static gr_exit run(int count, char **arguments) {
    listing l = {0};
    gr_option_list places = {0};
    const gr_option options[] = {
        {.name = "frames", .flag = &l.frames},
        {.name = "resources", .flag = &l.resources},
        {.name = "draws", .flag = &l.draws},
        {.name = "shaders", .flag = &l.shaders},
        {.name = "frame", .number = &l.request.frame, .given = &l.request.has_frame},
        {.name = "draw", .number = &l.request.draw, .given = &l.request.has_draw},
        {.name = "scopes", .flag = &l.scopes},
        {.name = "scope", .text = &l.request.scope},
        {.name = "vertices", .flag = &l.vertices},
        {.name = "game", .list = &places},
        {.name = "lib", .list = &places},
        {.name = "json", .flag = &l.out.json},
        {0},
    };
    count = gr_options_parse("info", options, count, arguments);
    if (count < 0) return GR_EXIT_ERROR;
    if (count != 1) return gr_command_fail("info takes one INPUT, but got %d; see 'goldrast info --help'", count);
    l.vertices |= l.request.scope != NULL;
    l.draws |= l.request.has_frame || l.request.has_draw || l.vertices;
    bool has_lists = l.frames || l.draws || l.resources || l.shaders || l.scopes;
    if (gr_files_has_extension(arguments[0], GR_SCENE_EXTENSION) || gr_files_has_extension(arguments[0], ".lib"))
        return gr_command_fail("info takes a capture or one shape; for a shape in an archive, use NAME --lib FILE");
    if (gr_files_has_extension(arguments[0], ".dksh")) {
        if (has_lists || places.count)
            return gr_command_fail("info: a DKSH file takes only --json; 'goldrast maxwell disasm' lists its code");
        return gr_info_maxwell(&l.out, arguments[0]);
    }
    if (gr_source_is_shape(arguments[0], &places)) {
        if (has_lists) return gr_command_fail("info: a shape takes only --json, --game and --lib");
        return gr_info_shape(&l.out, arguments[0], &places);
    }
    l.frames |= !has_lists;

    gr_error error;
    gr_walk start = {.path = arguments[0], .error = &error, .skims = true, .user = &l};
    gr_status status = gr_context_create(&(gr_context_desc){.threads = l.vertices ? 0 : 1, .sink = GR_SINK_CPU},
                                         &start.context, &error);
    if (status == GR_OK) status = describe(&l, &start);
    gr_context_destroy(start.context);
    return status == GR_OK ? GR_EXIT_OK : gr_command_fail("%s", error.message);
}

const gr_subcommand gr_subcommand_info = {
    .name = "info",
    .summary = "list the frames, draws and resources of a capture, or the inputs of a shape or shader",
    .help = "Usage: goldrast info INPUT [OPTION]...\n\n"
            "Prints the versions and totals of a capture, and the lists that are asked for.\n\n"
            "  --frames     each frame, with its size and counts (the default)\n"
            "  --resources  each buffer, texture, shader and query, with its number\n"
            "  --draws      the draws, clears and copies of the last frame, with their state;\n"
            "               what is zero or has its default value is left out\n"
            "  --frame N    the same for this frame, counted from 0\n"
            "  --draw N     only this draw of the frame, counted from 0\n"
            "  --vertices   with each draw, its vertices in clip space\n"
            "  --scopes     each run of draws that the program gave in a named scope\n"
            "  --scope NAME only the frame's draws in this scope, with their vertices\n"
            "  --shaders    each shader, with its hash, disassembled\n"
            "  --json       print JSON\n\n"
            "For a .dksh shader it prints the stage, the sizes and what it reads, or why it cannot run.\n\n"
            "For a .SH shape it prints the size, textures and unknown records, and the inputs that --set\n"
            "can change, with their frames and levels.\n\n" GR_SOURCE_HELP "\n"
            "Examples:\n"
            "  goldrast info game.grc --frame 3 --draw 12\n"
            "  goldrast info JET.SH --json\n",
    .run = run,
};
