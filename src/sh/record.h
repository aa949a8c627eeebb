/* The records of a shape program: one table of opcodes, and the layout that running, surveying and listing share. */
#ifndef GR_SH_RECORD_H
#define GR_SH_RECORD_H

#include "base/bytes.h"
#include "sh/machine.h"

enum { GR_SH_HEADER_SIZE = 14, GR_SH_TEXTURE_NAME_SIZE = 14 };

/* clang-format off */

/* Opcodes of one kind share a handler. */
#define GR_SH_KINDS(X) \
    X(leave) X(call) X(jump) X(frame) X(wreck) X(detail) X(level) X(plane) X(axis) X(part) X(box) X(x86) \
    X(vertices) X(vertex) X(vertex_color) X(face) X(color) X(point) X(line) X(texture) X(decal) X(no_overlap) \
    X(source) X(inert) X(unknown)

/* Opcode, kind, the size of its fixed part, and name. Every even opcode has a row. */
#define GR_SH_OPCODES(X) \
    X(0x00, leave, 1, "end")            X(0x1E, leave, 1, "return") \
    X(0x12, call, 4, "call")            X(0x6E, call, 6, "call32") \
    X(0x38, jump, 3, "jump")            X(0x48, jump, 4, "jump")            X(0x50, jump, 6, "jump32") \
    X(0x40, frame, 4, "frames")         X(0xAC, wreck, 4, "if_destroyed") \
    X(0xA6, detail, 6, "if_detail")     X(0xC8, level, 8, "if_pixels") \
    X(0x06, plane, 18, "order_ruf")     X(0x0C, plane, 14, "order_uf")      X(0x0E, plane, 14, "order_rf") \
    X(0x10, plane, 14, "order_ru")      X(0x6C, axis, 10, "order_axis") \
    X(0xC4, part, 16, "part")           X(0xC6, part, 18, "part32") \
    X(0x78, box, 12, "box")             X(0xF0, x86, 2, "x86") \
    X(0x82, vertices, 6, "vertices")    X(0x7A, vertex, 10, "vertex")       X(0xF6, vertex_color, 7, "vertex_color") \
    X(0xFC, face, 6, "face")            X(0xBC, color, 2, "color")          X(0x2E, color, 4, "color") \
    X(0x08, point, 4, "point")          X(0x96, line, 6, "line") \
    X(0xE2, texture, 16, "texture")     X(0xE0, decal, 4, "decal")          X(0xB8, no_overlap, 4, "no_overlap") \
    X(0x42, source, 3, "source")        X(0x34, inert, 2, "nop")            X(0xCA, inert, 4, "fog") \
    X(0xCE, inert, 40, "streamers")     X(0xF2, inert, 4, "collision") \
    /* The size is known, but not enough of the meaning to act on. */ \
    X(0x3A, unknown, 6, "circle")       X(0x44, unknown, 4, "coarse")       X(0x46, unknown, 2, "no_perspective") \
    X(0x4E, unknown, 2, "op_4E")        X(0x66, unknown, 10, "op_66")       X(0x68, unknown, 8, "op_68") \
    X(0x72, unknown, 4, "op_72")        X(0x76, unknown, 10, "op_76")       X(0xB2, unknown, 2, "terrain_detail") \
    X(0xD0, unknown, 4, "draw_streamer") X(0xD2, unknown, 8, "screen_coords") X(0xDA, unknown, 4, "light") \
    X(0xDC, unknown, 12, "op_DC")       X(0xE4, unknown, 20, "brush_area")  X(0xE6, unknown, 10, "brush_full") \
    X(0xE8, unknown, 6, "smap")         X(0xEA, unknown, 8, "rmap")         X(0xEE, unknown, 2, "brush_clear") \
    /* The game has no handler for these. */ \
    GR_SH_BARE(X, "unassigned", 0x70, 0x98, 0x9A, 0x9E, 0xB4) GR_SH_BARE(X, "unassigned", 0xB6, 0xC2, 0xCC, 0xD4, 0xD8) \
    /* It has one for these, but no retail shape uses them and no source gives their operands. */ \
    GR_SH_BARE(X, "undocumented", 0x02, 0x04, 0x0A, 0x14, 0x16) GR_SH_BARE(X, "undocumented", 0x18, 0x1A, 0x1C, 0x20, 0x22) \
    GR_SH_BARE(X, "undocumented", 0x24, 0x26, 0x28, 0x2A, 0x2C) GR_SH_BARE(X, "undocumented", 0x30, 0x32, 0x36, 0x3C, 0x3E) \
    GR_SH_BARE(X, "undocumented", 0x4A, 0x4C, 0x52, 0x54, 0x56) GR_SH_BARE(X, "undocumented", 0x58, 0x5A, 0x5C, 0x5E, 0x60) \
    GR_SH_BARE(X, "undocumented", 0x62, 0x64, 0x6A, 0x74, 0x7C) GR_SH_BARE(X, "undocumented", 0x7E, 0x84, 0x86, 0x88, 0x8A) \
    GR_SH_BARE(X, "undocumented", 0x8C, 0x8E, 0x90, 0x92, 0x94) GR_SH_BARE(X, "undocumented", 0x9C, 0xA0, 0xA2, 0xA4, 0xA8) \
    GR_SH_BARE(X, "undocumented", 0xAA, 0xAE, 0xB0, 0xBA, 0xBE) GR_SH_BARE(X, "undocumented", 0xC0, 0xD6, 0xDE, 0xF8, 0xFA) \
    X(0x80, unknown, 2, "shading")      X(0xEC, unknown, 2, "brush_solid")  X(0xF4, unknown, 2, "gouraud") \
    X(0xFE, unknown, 2, "terrain")

#define GR_SH_BARE(X, name, a, b, c, d, e) \
    X(a, unknown, 2, name) X(b, unknown, 2, name) X(c, unknown, 2, name) X(d, unknown, 2, name) X(e, unknown, 2, name)

#define GR_SH_KIND(kind) GR_SH_KIND_##kind,
typedef enum gr_sh_kind { GR_SH_KINDS(GR_SH_KIND) } gr_sh_kind;
#undef GR_SH_KIND

/* clang-format on */

typedef struct gr_sh_opcode {
    uint8_t kind, size;
    const char *name;
} gr_sh_opcode;

/* By the opcode, halved. */
extern const gr_sh_opcode gr_sh_opcodes[128];

GR_INLINE uint16_t gr_sh_word(const uint8_t *at) { return (uint16_t)gr_le16(at); }
GR_INLINE int32_t gr_sh_signed(const uint8_t *at) { return (int16_t)gr_sh_word(at); }

GR_INLINE gr_sh_vector gr_sh_word_vector(const uint8_t *at) {
    return (gr_sh_vector){gr_sh_signed(at), gr_sh_signed(at + 2), gr_sh_signed(at + 4)};
}

GR_INLINE gr_sh_vector gr_sh_byte_vector(const uint8_t *at) {
    return (gr_sh_vector){(int8_t)at[0], (int8_t)at[1], (int8_t)at[2]};
}

GR_INLINE gr_sh_part gr_sh_part_of(const uint8_t *record) {
    return (gr_sh_part){gr_sh_word_vector(record + 2),
                        {gr_sh_word(record + 8), gr_sh_word(record + 10), gr_sh_word(record + 12)}};
}

/* Bits of a face's layout byte. */
enum { GR_SH_BYTE_UV = 0x01, GR_SH_BYTE_CENTER = 0x02, GR_SH_WORD_SLOTS = 0x04 };

GR_INLINE bool gr_sh_face_has_plane(const uint8_t *record) { return record[1] & (GR_SH_LIT | GR_SH_CULLED); }

/* Where in a face its first slot is. The count of corners is the byte before. */
GR_INLINE uint32_t gr_sh_face_slots_at(const uint8_t *record) {
    return !gr_sh_face_has_plane(record) ? 6 : record[2] & GR_SH_BYTE_CENTER ? 15 : 18;
}

/* The size of a whole record whose fixed part lies in CODE. It may end beyond CODE, whose slack is read. */
GR_INLINE uint32_t gr_sh_record_size(const uint8_t *record, gr_sh_kind kind) {
    switch (kind) {
    case GR_SH_KIND_frame: return 4 + 2u * gr_sh_word(record + 2);
    case GR_SH_KIND_vertices: return 6 + 6u * gr_sh_word(record + 2);
    case GR_SH_KIND_source: return 3 + (uint32_t)strlen((const char *)record + 2);
    case GR_SH_KIND_face: {
        uint32_t slots_at = gr_sh_face_slots_at(record), corner = record[2] & GR_SH_WORD_SLOTS ? 2 : 1;
        if (record[1] & GR_SH_TEXTURED) corner += record[2] & GR_SH_BYTE_UV ? 2 : 4;
        return slots_at + corner * record[slots_at - 1];
    }
    default: return gr_sh_opcodes[record[0] / 2].size;
    }
}

/* All of a face but its offset and UVs. The slots are not checked. */
GR_INLINE void gr_sh_decode_face(const uint8_t *record, gr_sh_face_record *face) {
    const uint8_t *slots = record + gr_sh_face_slots_at(record);
    uint32_t count = slots[-1];
    face->content = record[1];
    face->layout = record[2];
    face->color = gr_sh_word(record + 3);
    face->corner_count = count;
    if (gr_sh_face_has_plane(record)) {
        face->normal = gr_sh_word_vector(record + 5);
        face->center = record[2] & GR_SH_BYTE_CENTER ? gr_sh_byte_vector(record + 11) : gr_sh_word_vector(record + 11);
    }
    if (record[2] & GR_SH_WORD_SLOTS)
        for (uint32_t i = 0; i < count; i++) face->slots[i] = gr_sh_word(slots + 2 * i);
    else
        for (uint32_t i = 0; i < count; i++) face->slots[i] = slots[i];
}

/* The UVs of a decoded, textured face, whose record ends at `end`. */
GR_INLINE void gr_sh_decode_uv(const uint8_t *end, gr_sh_face_record *face) {
    uint32_t count = 2 * face->corner_count;
    bool bytes = face->layout & GR_SH_BYTE_UV;
    const uint8_t *uv = end - (bytes ? count : 2 * count);
    for (uint32_t i = 0; i < count; i++) face->uv[i / 2][i % 2] = bytes ? uv[i] : gr_sh_word(uv + 2 * i);
}

/* How many places a record links to, besides the next record and the exits of x86. */
GR_INLINE uint32_t gr_sh_link_count(const uint8_t *record, gr_sh_kind kind) {
    switch (kind) {
    case GR_SH_KIND_frame: return gr_sh_word(record + 2);
    case GR_SH_KIND_plane:
    case GR_SH_KIND_axis: return 2;
    case GR_SH_KIND_call:
    case GR_SH_KIND_jump:
    case GR_SH_KIND_wreck:
    case GR_SH_KIND_detail:
    case GR_SH_KIND_level:
    case GR_SH_KIND_part:
    case GR_SH_KIND_box: return 1;
    default: return 0;
    }
}

/* One of those places, counted from the record's start. A link counts from the end of its own field, except that a
 * frame's counts from its start and that of A6 from the end of the record. */
GR_INLINE int64_t gr_sh_link(const uint8_t *record, gr_sh_kind kind, uint32_t index) {
    if (kind == GR_SH_KIND_frame) return 4 + 2 * (int64_t)index + gr_sh_signed(record + 4 + 2 * index);
    if (kind == GR_SH_KIND_detail) return 6 + gr_sh_signed(record + 2);
    uint32_t end = gr_sh_opcodes[record[0] / 2].size - 2 * (gr_sh_link_count(record, kind) - 1 - index);
    if (record[0] == 0x50 || record[0] == 0x6E || record[0] == 0xC6)
        return end + (int64_t)(int32_t)gr_le32(record + end - 4);
    return (int64_t)end + gr_sh_signed(record + end - 2);
}

/* Whether 6C's field is one of the eye's coordinates. */
GR_INLINE bool gr_sh_is_eye_field(uint32_t field) { return field == 6 || field == 8 || field == 10; }

GR_INLINE void gr_sh_texture_name(const uint8_t *record, char name[GR_SH_TEXTURE_NAME_SIZE + 1]) {
    memcpy(name, record + 2, GR_SH_TEXTURE_NAME_SIZE);
    name[GR_SH_TEXTURE_NAME_SIZE] = 0;
}

/* Why there is no whole record at `offset`, which is at most `size`; NULL if there is one. */
const char *gr_sh_record_fault(const uint8_t *code, uint32_t size, uint32_t offset);

#endif
