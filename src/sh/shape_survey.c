/* Follows every link of a shape, whatever the state, to find its records and sum them up. Code and data are mixed, so
 * reading CODE from end to end cannot. A bad record only ends its path: it is an error when a run reaches it. */
#include "base/error.h"
#include "sh/shape.h"
#include "sh/x86.h"

#include <stdlib.h>

/* Records that overlap could take time by the square of CODE's size. Sound ones cover each byte about once. */
enum { WORK_PER_BYTE = 16, LEAST_WORK = 1 << 20, MOST_WORK = 1 << 25, WORK_PER_BLOCK = 64 };

typedef struct survey {
    gr_sh_shape *shape;
    uint32_t *found; /* the offsets of the records, each once */
    uint32_t found_count;
    int64_t work_left;
} survey;

static void reach(survey *s, int64_t offset) {
    if (offset < 0 || offset > s->shape->module.size || s->shape->marks[offset] & GR_SH_MARK_RECORD) return;
    s->shape->marks[offset] |= GR_SH_MARK_RECORD;
    s->found[s->found_count++] = (uint32_t)offset;
}

static void reach_exit(void *user, uint32_t resume) { reach(user, resume); }

static void charge_instruction(void *user, uint32_t offset, uint32_t size, const char *text) {
    (void)offset, (void)text;
    ((survey *)user)->work_left -= size;
}

static gr_status follow(survey *s, uint32_t offset, gr_error *error) {
    const gr_sh_module *module = &s->shape->module;
    const uint8_t *record = module->code + offset;
    gr_sh_kind kind = gr_sh_opcodes[record[0] / 2].kind;
    if (record[0] & 1 || offset == module->size) return GR_OK;
    uint32_t size = gr_sh_record_size(record, kind);
    bool whole = !gr_sh_record_fault(module->code, module->size, offset);
    s->work_left -= gr_min_u32(size, module->size - offset);
    if (s->work_left < 0)
        return gr_fail(error, GR_ERR_LIMIT, "%s: offset 0x%04" PRIX32 ": too many overlapping records or x86 blocks",
                       module->name, offset);
    if (!whole) return GR_OK;
    for (uint32_t i = 0; i < gr_sh_link_count(record, kind); i++) {
        int64_t target = offset + gr_sh_link(record, kind, i);
        if (target < module->size) reach(s, target);
    }
    if (kind == GR_SH_KIND_x86) {
        s->shape->marks[offset + size] |= GR_SH_MARK_X86;
        s->work_left -= WORK_PER_BLOCK + module->size / 1024; /* exploring clears a mark for each byte of CODE */
        if (gr_x86_explore(module, offset + size, &(gr_x86_visitor){charge_instruction, reach_exit, s}) != GR_OK)
            return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", module->name);
    } else if (kind != GR_SH_KIND_leave && kind != GR_SH_KIND_jump && kind != GR_SH_KIND_frame) {
        reach(s, offset + size);
    }
    return GR_OK;
}

static int compare_numbers(const void *a, const void *b) {
    int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Returns how many distinct items there are, and leaves them first. */
static uint32_t sort_distinct(void *items, uint32_t count, size_t size, int (*compare)(const void *, const void *)) {
    uint8_t *bytes = items;
    uint32_t kept = 0;
    qsort(items, count, size, compare);
    for (uint32_t i = 0; i < count; i++)
        if (kept == 0 || compare(bytes + (kept - 1) * size, bytes + i * size) != 0)
            memmove(bytes + kept++ * size, bytes + i * size, size);
    return kept;
}

/* The distinct words at `field` of the records of one kind. NULL if out of memory. */
static int32_t *gather_words(survey *s, gr_sh_kind kind, uint32_t field, uint32_t room, uint32_t *count) {
    int32_t *words = gr_arena_alloc(&s->shape->arena, (room + (size_t)1) * sizeof *words);
    if (!words) return NULL;
    uint32_t n = 0;
    for (uint32_t i = 0; i < s->found_count; i++) {
        const uint8_t *record = s->shape->module.code + s->found[i];
        if (gr_sh_opcodes[record[0] / 2].kind == kind) words[n++] = gr_sh_word(record + field);
    }
    *count = sort_distinct(words, n, sizeof *words, compare_numbers);
    return words;
}

static const char **gather_textures(survey *s, uint32_t room, uint32_t *count) {
    const char **names = gr_arena_alloc(&s->shape->arena, (room + (size_t)1) * sizeof *names);
    if (!names) return NULL;
    uint32_t n = 0;
    for (uint32_t i = 0; i < s->found_count; i++) {
        const uint8_t *record = s->shape->module.code + s->found[i];
        if (gr_sh_opcodes[record[0] / 2].kind != GR_SH_KIND_texture || record[2] == 0) continue;
        char *name = gr_arena_alloc(&s->shape->arena, GR_SH_TEXTURE_NAME_SIZE + 1);
        if (!name) return NULL;
        gr_sh_texture_name(record, name);
        names[n++] = name;
    }
    *count = sort_distinct((void *)names, n, sizeof *names, compare_names);
    return names;
}

static const char **gather_imports(gr_sh_shape *shape, uint32_t *count) {
    const gr_sh_module *module = &shape->module;
    const char **names = gr_arena_alloc(&shape->arena, (module->import_count + (size_t)1) * sizeof *names);
    if (!names) return NULL;
    uint32_t n = 0;
    for (uint32_t i = 0; i < module->import_count; i++)
        if (gr_x86_is_input(module->imports[i].name)) names[n++] = module->imports[i].name;
    *count = sort_distinct((void *)names, n, sizeof *names, compare_names);
    return names;
}

/* Returns false if out of memory. */
static bool sum_up(survey *s) {
    const gr_sh_module *module = &s->shape->module;
    gr_sh_shape_info *info = &s->shape->info;
    uint32_t of_kind[GR_SH_KIND_unknown + 1] = {0}, whole = 0;
    for (uint32_t i = 0; i < s->found_count; i++) {
        if (gr_sh_record_fault(module->code, module->size, s->found[i])) continue;
        const uint8_t *record = module->code + s->found[i];
        gr_sh_kind kind = gr_sh_opcodes[record[0] / 2].kind;
        s->found[whole++] = s->found[i];
        of_kind[kind]++;
        info->unknown[record[0] / 2] += kind == GR_SH_KIND_unknown || kind == GR_SH_KIND_decal ||
                                        (kind == GR_SH_KIND_axis && !gr_sh_is_eye_field(gr_sh_word(record + 2)));
    }
    s->found_count = whole;
    info->has_wreck = of_kind[GR_SH_KIND_wreck] > 0;
    info->face_count = of_kind[GR_SH_KIND_face];
    info->x86_block_count = of_kind[GR_SH_KIND_x86];
    info->imports = gather_imports(s->shape, &info->import_count);
    info->textures = gather_textures(s, of_kind[GR_SH_KIND_texture], &info->texture_count);
    info->frame_counts =
        (const uint32_t *)gather_words(s, GR_SH_KIND_frame, 2, of_kind[GR_SH_KIND_frame], &info->frame_count_count);
    info->pixel_levels = gather_words(s, GR_SH_KIND_level, 4, of_kind[GR_SH_KIND_level], &info->pixel_level_count);
    info->detail_levels = gather_words(s, GR_SH_KIND_detail, 4, of_kind[GR_SH_KIND_detail], &info->detail_level_count);
    return info->imports && info->textures && info->frame_counts && info->pixel_levels && info->detail_levels;
}

gr_status gr_sh_survey(gr_sh_shape *shape, gr_error *error) {
    survey s = {.shape = shape,
                .work_left = gr_clamp_i64((int64_t)shape->module.size * WORK_PER_BYTE, LEAST_WORK, MOST_WORK)};
    s.found = calloc((size_t)shape->module.size + 1, sizeof *s.found);
    if (!s.found) return gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", shape->module.name);
    gr_status status = GR_OK;
    reach(&s, GR_SH_HEADER_SIZE);
    for (uint32_t i = 0; status == GR_OK && i < s.found_count; i++) status = follow(&s, s.found[i], error);
    if (status == GR_OK && !sum_up(&s)) status = gr_fail(error, GR_ERR_MEMORY, "%s: out of memory", shape->module.name);
    free(s.found);
    return status;
}
