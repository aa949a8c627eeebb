/* What each kind of record does. Both dispatchers of machine.c are made of these. A handler finds its record at `at`,
 * with its fixed part in CODE and `next` just after that. It leaves in `next` where to go on, and returns false to end
 * the run. */
#ifndef GR_SH_MACHINE_HANDLERS_H
#define GR_SH_MACHINE_HANDLERS_H

#include "base/error.h"
#include "fixedpoint/matrix.h"
#include "sh/shape.h"
#include "sh/x86.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MAX_RETURNS = 1024,
    /* A run's work is the bytes of the records that it goes through, since time and memory grow with those. */
    MAX_WORK = 1 << 22,
    X86_WORK = 512,
    FRAME_MASK = 0x7FFF,
    SLOT_SIZE = 8,
};

typedef struct return_place {
    uint32_t offset;
    bool leaves_part;
} return_place;

struct gr_sh_machine {
    gr_sh_dispatch dispatch;
    return_place returns[MAX_RETURNS];
    gr_sh_vector outer_eyes[GR_SH_MAX_PARTS];
    bool loaded[GR_SH_SLOTS];
    gr_sh_face_record face;
};

typedef struct run {
    const uint8_t *code, *record; /* `record` is `code + at` */
    uint32_t size, at, next;
    int32_t work_left;
    uint32_t return_count, part_count, records;
    uint8_t color; /* of points and lines */
    gr_sh_machine *machine;
    const gr_sh_shape *shape;
    const gr_sh_settings *settings;
    gr_sh_stage *stage;
    gr_sh_counts *counts;
    gr_x86_job job; /* its `code` is NULL until the first block */
    gr_status status;
    gr_error *error;
} run;

__attribute__((cold)) GR_PRINTF(3, 4) static void report(run *r, gr_status status, const char *format, ...) {
    char cause[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    r->status = gr_fail(r->error, status, "%s: offset 0x%04" PRIX32 ": %s", r->shape->module.name, r->at, cause);
}

#define FAIL(...) (report(__VA_ARGS__), false)

__attribute__((cold)) static void report_unreadable(run *r) {
    const char *fault = gr_sh_record_fault(r->code, r->size, r->at);
    if (!fault)
        report(r, GR_ERR_LIMIT, "an endless loop, or too many calls: still running after %d bytes of records",
               MAX_WORK);
    else if (r->at == r->size)
        report(r, GR_ERR_CORRUPT, "%s", fault);
    else
        report(r, GR_ERR_CORRUPT, "%s (0x%02X)", fault, r->record[0]);
}

/* Takes `count` more bytes into the record. */
GR_INLINE bool take(run *r, uint32_t count) {
    if (count > r->size - r->next || (int64_t)count > r->work_left) return report_unreadable(r), false;
    r->next += count;
    r->work_left -= (int32_t)count;
    return true;
}

GR_INLINE bool fetch(run *r) {
    r->at = r->next;
    r->record = r->code + r->at;
    r->records++;
    if (r->record[0] & 1) return report_unreadable(r), false;
    return take(r, gr_sh_opcodes[r->record[0] / 2].size);
}

GR_INLINE bool take_rest(run *r, gr_sh_kind kind) {
    return take(r, gr_sh_record_size(r->record, kind) - (r->next - r->at));
}

GR_INLINE bool follow_link(run *r, gr_sh_kind kind, uint32_t index) {
    int64_t target = r->at + gr_sh_link(r->record, kind, index);
    if (target < 0 || target >= r->size)
        return FAIL(r, GR_ERR_CORRUPT, "%s jumps out of range, to %s0x%04" PRIX64 "; CODE ends at 0x%04" PRIX32,
                    gr_sh_opcodes[r->record[0] / 2].name, target < 0 ? "-" : "", gr_magnitude64(target), r->size);
    r->next = (uint32_t)target;
    return true;
}

GR_INLINE bool call_link(run *r, gr_sh_kind kind, uint32_t index) {
    if (r->return_count == MAX_RETURNS)
        return FAIL(r, GR_ERR_LIMIT, "recursion is too deep: more than %d calls are open", MAX_RETURNS);
    r->machine->returns[r->return_count++] = (return_place){r->next, kind == GR_SH_KIND_part};
    return follow_link(r, kind, index);
}

/* Control flow. */

GR_INLINE void close_part(run *r) {
    r->stage->eye = r->machine->outer_eyes[--r->part_count];
    r->stage->calls->leave_part(r->stage);
}

GR_INLINE bool do_leave(run *r) {
    if (r->return_count == 0) return false;
    return_place place = r->machine->returns[--r->return_count];
    if (place.leaves_part) close_part(r);
    r->next = place.offset;
    return true;
}

GR_INLINE bool do_call(run *r) { return call_link(r, GR_SH_KIND_call, 0); }
GR_INLINE bool do_jump(run *r) { return follow_link(r, GR_SH_KIND_jump, 0); }
GR_INLINE bool do_wreck(run *r) { return !r->settings->destroyed || follow_link(r, GR_SH_KIND_wreck, 0); }

GR_INLINE bool do_frame(run *r) {
    uint32_t count = gr_sh_word(r->record + 2);
    if (count == 0) return FAIL(r, GR_ERR_CORRUPT, "the animation has no frames");
    return take_rest(r, GR_SH_KIND_frame) &&
           follow_link(r, GR_SH_KIND_frame, ((uint32_t)r->settings->frame & FRAME_MASK) % count);
}

GR_INLINE bool do_detail(run *r) {
    return r->settings->detail >= gr_sh_word(r->record + 4) || follow_link(r, GR_SH_KIND_detail, 0);
}

GR_INLINE bool do_level(run *r) {
    int32_t pixels =
        r->settings->has_pixels ? r->settings->pixels : r->stage->calls->pixels(r->stage, gr_sh_word(r->record + 2));
    return pixels >= gr_sh_word(r->record + 4) || follow_link(r, GR_SH_KIND_level, 0);
}

/* The first child returns to the start of the second, and the second to the end of the head. */
GR_INLINE bool call_both(run *r, gr_sh_kind kind, bool a_first) {
    return call_link(r, kind, a_first ? 1 : 0) && call_link(r, kind, a_first ? 0 : 1);
}

GR_INLINE int64_t plane_term(const uint8_t *pair, int32_t eye) {
    return gr_sh_signed(pair) * ((int64_t)eye + gr_sh_signed(pair + 2));
}

GR_INLINE bool do_plane(run *r) {
    gr_sh_vector eye = r->stage->eye;
    uint8_t opcode = r->record[0];
    int64_t side = plane_term(r->record + 2, opcode == 0x0C ? eye.up : eye.right) +
                   plane_term(r->record + 6, opcode == 0x06 || opcode == 0x10 ? eye.up : eye.forward);
    if (opcode == 0x06) side += plane_term(r->record + 10, eye.forward);
    return call_both(r, GR_SH_KIND_plane, side >= 0);
}

GR_INLINE bool do_unknown(run *r) {
    r->counts->unknown[r->record[0] / 2]++;
    return true;
}

/* With a field that is not known the order is a guess, but both children are still drawn. */
GR_INLINE bool do_axis(run *r) {
    gr_sh_vector eye = r->stage->eye;
    uint32_t field = gr_sh_word(r->record + 2);
    if (!gr_sh_is_eye_field(field)) return do_unknown(r) && call_both(r, GR_SH_KIND_axis, true);
    int32_t coordinate = field == 6 ? eye.right : field == 8 ? eye.up : eye.forward;
    return call_both(r, GR_SH_KIND_axis, coordinate >= gr_sh_signed(r->record + 4));
}

static gr_sh_vector into_part(gr_sh_vector point, const gr_sh_part *part) {
    gr_vec3 moved = gr_vec3_sub((gr_vec3){point.right, point.up, point.forward},
                                (gr_vec3){part->offset.right, part->offset.up, part->offset.forward});
    if (part->angles.heading || part->angles.pitch || part->angles.roll) {
        gr_mat3 turn = gr_mat3_from_angles(part->angles.heading, part->angles.pitch, part->angles.roll);
        gr_mat3 back = gr_mat3_transpose(&turn);
        moved = gr_mat3_transform(&back, moved);
    }
    return (gr_sh_vector){moved.x, moved.y, moved.z};
}

GR_INLINE bool do_part(run *r) {
    if (r->part_count == GR_SH_MAX_PARTS)
        return FAIL(r, GR_ERR_LIMIT, "recursion is too deep: more than %d parts are open", GR_SH_MAX_PARTS);
    if (!call_link(r, GR_SH_KIND_part, 0)) return false;
    gr_sh_part part = gr_sh_part_of(r->record);
    r->machine->outer_eyes[r->part_count++] = r->stage->eye;
    r->stage->eye = into_part(r->stage->eye, &part);
    r->stage->calls->enter_part(r->stage, &part);
    return true;
}

GR_INLINE bool do_x86(run *r) {
    if (!r->job.code) {
        r->job.code = gr_sh_borrow_code(r->shape);
        if (!r->job.code) return FAIL(r, GR_ERR_MEMORY, "out of memory");
        r->code = r->job.code;
    }
    uint32_t resume = 0;
    r->work_left -= X86_WORK;
    r->status = gr_x86_run(&r->job, r->next, &resume, r->error);
    if (r->status != GR_OK) return false;
    if (resume >= r->size)
        return FAIL(r, GR_ERR_CORRUPT, "x86 jumps out of range, to 0x%04" PRIX32 "; CODE ends at 0x%04" PRIX32, resume,
                    r->size);
    r->next = resume;
    return true;
}

/* Slots. */

GR_INLINE bool check_slot(run *r, uint32_t slot) {
    return slot < GR_SH_SLOTS ||
           FAIL(r, GR_ERR_CORRUPT, "slot %" PRIu32 " is out of range; the last is %d", slot, GR_SH_SLOTS - 1);
}

/* The game would use whatever an earlier shape left there. */
GR_INLINE bool check_loaded(run *r, uint32_t slot) {
    return check_slot(r, slot) &&
           (r->machine->loaded[slot] || FAIL(r, GR_ERR_CORRUPT, "slot %" PRIu32 " is used before it is loaded", slot));
}

/* All but faces and F6 give a slot as its place in the pool, in bytes. */
GR_INLINE bool read_slot(run *r, uint32_t field, uint16_t *slot) {
    uint16_t place = gr_sh_word(r->record + field);
    *slot = place / SLOT_SIZE;
    return place % SLOT_SIZE == 0 ||
           FAIL(r, GR_ERR_CORRUPT, "a slot's place in the pool is %d, which is not a multiple of %d", place, SLOT_SIZE);
}

GR_INLINE bool load_vertices(run *r, uint32_t slot_field, uint32_t count, uint32_t words_field) {
    uint16_t slot;
    if (count == 0) return true;
    if (!read_slot(r, slot_field, &slot) || !check_slot(r, slot + count - 1)) return false;
    memset(r->machine->loaded + slot, true, count);
    r->stage->calls->vertices(r->stage, slot, count, r->record + words_field);
    return true;
}

GR_INLINE bool do_vertex(run *r) { return load_vertices(r, 8, 1, 2); }

GR_INLINE bool do_vertices(run *r) {
    return take_rest(r, GR_SH_KIND_vertices) && load_vertices(r, 4, gr_sh_word(r->record + 2), 6);
}

GR_INLINE bool do_vertex_color(run *r) {
    uint32_t slot = gr_sh_word(r->record + 1);
    if (!check_slot(r, slot)) return false;
    r->stage->calls->vertex_color(r->stage, slot, r->record[3], gr_sh_byte_vector(r->record + 4));
    return true;
}

/* That the last word is the link for a cull is a guess. Going on instead draws the same, so that is done wherever the
 * word cannot be such a link. */
GR_INLINE bool do_box(run *r) {
    uint16_t slot;
    if (!read_slot(r, 2, &slot) || !check_slot(r, slot)) return false;
    int64_t target = r->at + gr_sh_link(r->record, GR_SH_KIND_box, 0);
    if (!r->machine->loaded[slot] || target < r->next || target >= r->size || r->code[target] & 1) return true;
    if (r->stage->calls->box(r->stage, slot, gr_sh_word_vector(r->record + 4)) == GR_SH_BOX_OUTSIDE)
        r->next = (uint32_t)target;
    return true;
}

/* Drawing. */

GR_INLINE bool looks_away(const gr_sh_face_record *face, gr_sh_vector eye) {
    int64_t side = face->normal.right * ((int64_t)eye.right - face->center.right) +
                   face->normal.up * ((int64_t)eye.up - face->center.up) +
                   face->normal.forward * ((int64_t)eye.forward - face->center.forward);
    return side < 0;
}

/* Slots are checked before culling, so that whether a shape is sound does not depend on the eye. */
GR_INLINE bool do_face(run *r) {
    gr_sh_face_record *face = &r->machine->face;
    if (!take_rest(r, GR_SH_KIND_face)) return false;
    gr_sh_decode_face(r->record, face);
    for (uint32_t i = 0; i < face->corner_count; i++)
        if (!check_loaded(r, face->slots[i])) return false;
    r->counts->faces++;
    if (r->stage->cull && face->content & GR_SH_CULLED && looks_away(face, r->stage->eye)) return true;
    if (face->content & GR_SH_TEXTURED) gr_sh_decode_uv(r->code + r->next, face);
    face->offset = r->at;
    r->stage->calls->face(r->stage, face);
    return true;
}

GR_INLINE bool do_color(run *r) {
    r->color = r->record[r->record[0] == 0xBC ? 1 : 2];
    return true;
}

GR_INLINE bool stroke(run *r, uint32_t count) {
    uint16_t slots[2];
    for (uint32_t i = 0; i < count; i++)
        if (!read_slot(r, 2 + 2 * i, &slots[i]) || !check_loaded(r, slots[i])) return false;
    r->stage->calls->stroke(r->stage, slots, count, r->color);
    return true;
}

GR_INLINE bool do_point(run *r) { return stroke(r, 1); }
GR_INLINE bool do_line(run *r) { return stroke(r, 2); }

GR_INLINE bool do_texture(run *r) {
    char name[GR_SH_TEXTURE_NAME_SIZE + 1];
    gr_sh_texture_name(r->record, name);
    r->stage->calls->texture(r->stage, name[0] ? name : NULL);
    return true;
}

/* The game supplies these pictures. Without them, no texture is better than a piece of the skin. */
GR_INLINE bool do_decal(run *r) {
    r->stage->calls->texture(r->stage, NULL);
    return do_unknown(r);
}

GR_INLINE bool do_no_overlap(run *r) {
    r->stage->calls->no_overlap(r->stage, gr_sh_word(r->record + 2) != 0);
    return true;
}

GR_INLINE bool do_source(run *r) { return take_rest(r, GR_SH_KIND_source); }

GR_INLINE bool do_inert(run *r) {
    (void)r;
    return true;
}

#endif
