/* The samples against samples/model, which is our own reading of the format, and samples/peer, which is not. */
#include "machine_support.h"

typedef struct sample_case {
    const char *name;
    gr_sh_shape *shape;
    gr_sh_input inputs[8];
    gr_sh_state state;
    bool peer_agrees;
} sample_case;

static const gr_sh_vector model_eye = {431, 307, 523};

static void each_case(void (*check)(const sample_case *, gr_sh_machine *)) {
    char *table = read_sample(".", "cases", ".tsv", NULL), *rest = table;
    int count = 0, agreed = 0;
    strsep(&rest, "\n");
    for (char *line; (line = strsep(&rest, "\n")) && *line; count++) {
        char *fields[7];
        for (int i = 0; i < 7; i++) fields[i] = strsep(&line, "\t");
        sample_case c = {.name = fields[0], .shape = load_sample(fields[1])};
        c.state = parse_state(fields[2], c.inputs);
        c.peer_agrees = !strcmp(fields[5], "0") && !strcmp(fields[6], "0");
        agreed += c.peer_agrees;
        EACH_DISPATCH(dispatch) {
            gr_sh_machine *machine = gr_sh_machine_create(dispatch);
            check(&c, machine);
            gr_sh_machine_destroy(machine);
        }
        gr_sh_shape_destroy(c.shape);
    }
    cr_expect(count == 24 && agreed == 17);
    free(table);
}

static char *list(const sample_case *c, gr_sh_machine *machine, gr_sh_vector eye, gr_sh_face_visit *print) {
    char *text;
    size_t size;
    gr_error error;
    FILE *out = open_memstream(&text, &size);
    cr_assert_eq(gr_sh_machine_list(machine, c->shape, &c->state, eye, print, out, &error), GR_OK, "%s", error.message);
    fclose(out);
    return text;
}

static void print_slots(FILE *out, const gr_sh_face *face) {
    fprintf(out, "%d\t%s", face->color, face->texture ? face->texture : "-");
    for (uint32_t i = 0; i < face->corner_count; i++) fprintf(out, "%c%d", i ? ',' : '\t', face->slots[i]);
}

static void print_uv(FILE *out, const gr_sh_face *face) {
    if (!face->uv) fputs("\t-", out);
    for (uint32_t i = 0; face->uv && i < face->corner_count; i++)
        fprintf(out, "%c%d,%d", i ? ' ' : '\t', face->uv[i][0], face->uv[i][1]);
}

static void print_as_model(void *out, const gr_sh_face *face) {
    fprintf(out, "%04X\t%02X\t%02X\t", face->offset, face->content, face->layout);
    print_slots(out, face);
    for (uint32_t i = 0; i < face->corner_count; i++)
        fprintf(out, "%c%d,%d,%d", i ? ' ' : '\t', face->corners[i].right, face->corners[i].forward,
                face->corners[i].up);
    print_uv(out, face);
    for (uint32_t i = 0; i < face->part_count; i++) {
        gr_sh_part p = face->parts[i];
        fprintf(out, "%c%d,%d,%d,%d,%d,%d", i ? ' ' : '\t', p.offset.right, p.offset.up, p.offset.forward,
                (int16_t)p.angles.heading, (int16_t)p.angles.pitch, (int16_t)p.angles.roll);
    }
    fputs(face->part_count ? "\n" : "\t-\n", out);
}

static void print_as_peer(void *out, const gr_sh_face *face) {
    fputs("f\t", out);
    print_slots(out, face);
    print_uv(out, face);
    fputs("\n", out);
}

static void print_offset(void *out, const gr_sh_face *face) {
    fprintf(out, "%s%X", ftell(out) ? " " : "", face->offset);
}

static void check_model(const sample_case *c, gr_sh_machine *machine) {
    char *want = read_sample("model", c->name, ".tsv", NULL), *got = list(c, machine, model_eye, print_as_model);
    cr_expect(!strcmp(got, strchr(want, '\n') + 1), "%s", c->name);
    free(want);
    free(got);
}

/* The peer's order means nothing, so each of our lines strikes out one of its own. */
static void check_peer(const sample_case *c, gr_sh_machine *machine) {
    if (!c->peer_agrees) return;
    char *want = read_sample("peer", c->name, ".tsv", NULL), *got = list(c, machine, model_eye, print_as_peer);
    for (char *rest = got, *line; (line = strsep(&rest, "\n")) && *line;) {
        char whole[400];
        snprintf(whole, sizeof whole, "\n%s\n", line);
        char *found = strstr(want, whole);
        if (found)
            found[1] = '#';
        else
            cr_assert_fail("%s: the peer lacks %s", c->name, line);
    }
    cr_expect_null(strstr(want, "\nf\t"), "%s: the peer has more", c->name);
    free(want);
    free(got);
}

static void check_orders(const sample_case *c, gr_sh_machine *machine) {
    char *table = read_sample("model", "order", ".tsv", NULL);
    int eyes = 0;
    for (char *rest = table, *line; (line = strsep(&rest, "\n"));) {
        if (strcmp(strsep(&line, "\t"), c->name) != 0) continue;
        int32_t eye[3];
        for (int i = 0; i < 3; i++) eye[i] = (int32_t)strtol(strsep(&line, ",\t"), NULL, 10);
        char *got = list(c, machine, (gr_sh_vector){eye[0], eye[1], eye[2]}, print_offset);
        cr_expect_str_eq(got, line, "%s from %d,%d,%d", c->name, eye[0], eye[1], eye[2]);
        free(got);
        eyes++;
    }
    cr_expect_eq(eyes, 6, "%s", c->name);
    free(table);
}

Test(machine, faces_match_the_model) { each_case(check_model); }
Test(machine, faces_match_the_peer) { each_case(check_peer); }
Test(machine, orders_match_the_model) { each_case(check_orders); }

Test(machine, info_covers_every_state) {
    gr_sh_shape *house = load_sample("HOUSE.SH"), *mill = load_sample("MILL.SH"), *jet = load_sample("JET.SH");
    const gr_sh_shape_info *info = gr_sh_shape_get_info(house);
    cr_expect(info->scale == 9 && info->has_wreck && info->x86_block_count == 0);
    cr_expect(info->pixel_level_count == 2 && info->pixel_levels[0] == 12 && info->pixel_levels[1] == 40);
    cr_expect(info->detail_level_count == 1 && info->detail_levels[0] == 2);
    info = gr_sh_shape_get_info(mill);
    cr_expect(info->frame_count_count == 2 && info->frame_counts[0] == 3 && info->frame_counts[1] == 4);
    info = gr_sh_shape_get_info(jet);
    cr_expect(!info->has_wreck && info->extents.right == 68 && info->extents.up == 44 && info->extents.forward == 100);
    cr_expect(info->texture_count == 1 && !strcmp(info->textures[0], "_jet.PIC"));
    cr_expect(info->import_count == 5 && !strcmp(info->imports[0], "_PLafterBurner"));
    static const char *const present[] = {"_PLgearPos", "plgearpos", "Frame", "pixels"};
    static const char *const absent[] = {"", "_PLgear", "_PLgearPosition", "_PLhook", "do_start_interp"};
    for (size_t i = 0; i < GR_COUNT_OF(present); i++)
        cr_expect(gr_sh_shape_has_input(jet, present[i]), "%s", present[i]);
    for (size_t i = 0; i < GR_COUNT_OF(absent); i++) cr_expect(!gr_sh_shape_has_input(jet, absent[i]), "%s", absent[i]);
    gr_sh_shape_destroy(house);
    gr_sh_shape_destroy(mill);
    gr_sh_shape_destroy(jet);
}

static void expect_listed(void *text, const gr_sh_face *face) {
    char line[60];
    snprintf(line, sizeof line, "\n%04X  FC  face content=%02X layout=%02X ", face->offset, face->content,
             face->layout);
    if (!strstr(text, line)) cr_expect_fail("no line starts as%s", line);
}

static void check_listing(const sample_case *c, gr_sh_machine *machine) {
    char *text;
    cr_assert_eq(gr_sh_disassemble(c->shape, &text, NULL), GR_OK);
    cr_expect(!strstr(text, "  bad ;") && !strstr(text, "out of range") && !strstr(text, "stepped over"), "%s",
              c->name);
    cr_expect_eq(gr_sh_machine_list(machine, c->shape, &c->state, model_eye, expect_listed, text, NULL), GR_OK);
    free(text);
}

Test(machine, the_disassembly_has_every_face_that_runs) { each_case(check_listing); }
