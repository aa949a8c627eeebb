/* A shape is a PE32 library whose signature is PL. It is never moved, so its relocations are only listed. */
#include "sh/module.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"

#include <goldrast/sh_shape.h>
#include <stdlib.h>

enum { STUB_SIZE = 64, STUB_SIGNATURE = 0x3c };

/* From the signature. */
enum { SECTION_COUNT = 6, OPTIONAL_SIZE = 20, OPTIONAL = 24, IMAGE_BASE = 52, LEAST_OPTIONAL_SIZE = 96 };

enum { SECTION_HEADER_SIZE = 40, DESCRIPTOR_SIZE = 20, THUNK_SIZE = 6, BLOCK_HEADER_SIZE = 8 };
enum { RELOCATION_PADDING = 0, RELOCATION_WORD = 3 };
enum { MOST_IMPORTS = 1024, LONGEST_NAME = 255 };

typedef struct section {
    const uint8_t *bytes; /* NULL: the file has no such section */
    uint32_t address;     /* relative to the image's base */
    uint32_t size;
} section;

typedef struct loader {
    const char *name;
    const uint8_t *file;
    size_t size;
    uint32_t image_base;
    section code, imports, relocations;
    gr_sh_module *module;
    gr_error *error;
} loader;

#define DAMAGED(l, format, ...) gr_fail((l)->error, GR_ERR_CORRUPT, "%s: " format, (l)->name, __VA_ARGS__)

static gr_status no_memory(const loader *l) { return gr_fail(l->error, GR_ERR_MEMORY, "%s: out of memory", l->name); }

bool gr_sh_is_shape(const void *bytes, size_t size) {
    const uint8_t *file = bytes;
    if (size < STUB_SIZE || memcmp(file, "MZ", 2) != 0) return false;
    uint32_t signature = gr_le32(file + STUB_SIGNATURE);
    return gr_fits(signature, 4, size) && memcmp(file + signature, "PL\0\0", 4) == 0;
}

static const char *why_not_a_shape(const uint8_t *file, size_t size) {
    if (!size) return "it is empty";
    if (size >= 2 && memcmp(file, "#!", 2) == 0) return "it is a script";
    if (size < 2 || memcmp(file, "MZ", 2) != 0) return "it does not start with MZ";
    if (size < STUB_SIZE || !gr_fits(gr_le32(file + STUB_SIGNATURE), 4, size)) return "it ends before its signature";
    return "its signature is not PL";
}

/* A section is cut at its virtual size, since the size in the file includes padding. */
static gr_status read_section(loader *l, const uint8_t *header) {
    char title[9] = {0};
    memcpy(title, header, 8);
    section *s = NULL;
    if (strcmp(title, "CODE") == 0) s = &l->code;
    if (strcmp(title, ".idata") == 0) s = &l->imports;
    if (strcmp(title, ".reloc") == 0) s = &l->relocations;
    if (!s || s->bytes) return GR_OK;
    uint32_t size = gr_le32(header + 8), stored = gr_le32(header + 16), offset = gr_le32(header + 20);
    if (!size) size = stored;
    if (!gr_fits(offset, size, l->size))
        return DAMAGED(l, "section %s has %" PRIu32 " bytes at offset %" PRIu32 ", but the file ends at %zu", title,
                       size, offset, l->size);
    *s = (section){.bytes = l->file + offset, .address = gr_le32(header + 12), .size = size};
    return GR_OK;
}

static gr_status read_headers(loader *l) {
    if (!gr_sh_is_shape(l->file, l->size)) return DAMAGED(l, "not a shape: %s", why_not_a_shape(l->file, l->size));
    uint32_t start = gr_le32(l->file + STUB_SIGNATURE);
    const uint8_t *header = l->file + start;
    if (!gr_fits(start, OPTIONAL + LEAST_OPTIONAL_SIZE, l->size))
        return DAMAGED(l, "the file ends at %zu, within its headers", l->size);
    uint32_t count = gr_le16(header + SECTION_COUNT), table = OPTIONAL + gr_le16(header + OPTIONAL_SIZE);
    if (!gr_fits(start, table + count * SECTION_HEADER_SIZE, l->size))
        return DAMAGED(l, "the file ends at %zu, within its table of %" PRIu32 " sections", l->size, count);
    l->image_base = gr_le32(header + IMAGE_BASE);
    for (size_t i = 0; i < count; i++) GR_TRY(read_section(l, header + table + i * SECTION_HEADER_SIZE));
    if (!l->code.bytes) return DAMAGED(l, "not a shape: none of its %" PRIu32 " sections is CODE", count);
    if (l->code.size > GR_SH_MAX_CODE)
        return gr_fail(l->error, GR_ERR_LIMIT, "%s: CODE has %" PRIu32 " bytes; the limit is %d", l->name, l->code.size,
                       GR_SH_MAX_CODE);
    return GR_OK;
}

/* NULL unless the section holds `count` bytes at that address. */
static const uint8_t *find(const section *s, uint32_t address, uint32_t count) {
    return address >= s->address && gr_fits(address - s->address, count, s->size) ? s->bytes + (address - s->address)
                                                                                  : NULL;
}

/* The entry is a hint of two bytes, then the name. */
static gr_status read_import_name(const loader *l, uint32_t entry, const char **name) {
    if (entry >> 31)
        return gr_fail(l->error, GR_ERR_UNSUPPORTED, "%s: an import is by ordinal (%" PRIu32 "), not by name", l->name,
                       entry & 0xffff);
    const uint8_t *hint = find(&l->imports, entry, 3);
    if (!hint) return DAMAGED(l, "an import's name, at address 0x%" PRIx32 ", is outside .idata", entry);
    uint32_t room = gr_min_u32(l->imports.size - (entry - l->imports.address) - 2, LONGEST_NAME + 1), length = 0;
    while (length < room && hint[2 + length] > ' ' && hint[2 + length] <= '~') length++;
    if (!length || length == room || hint[2 + length])
        return DAMAGED(l, "an import's name, at address 0x%" PRIx32 ", is not a word of 1 to %d characters", entry,
                       LONGEST_NAME);
    *name = (const char *)hint + 2;
    return GR_OK;
}

/* The words that a loader would fill with the addresses of the imports. */
typedef struct slots {
    struct {
        uint32_t address;
        const char *name;
    } items[MOST_IMPORTS];
    uint32_t count;
} slots;

static gr_status too_many_imports(const loader *l) {
    return gr_fail(l->error, GR_ERR_LIMIT, "%s: more than %d imports", l->name, MOST_IMPORTS);
}

static gr_status read_descriptor(const loader *l, uint32_t names, uint32_t first_slot, slots *all) {
    for (uint32_t at = 0;; at += 4) {
        const uint8_t *entry = find(&l->imports, names + at, 4);
        if (!entry) return DAMAGED(l, "the list of imports at address 0x%" PRIx32 " runs outside .idata", names);
        if (!gr_le32(entry)) return GR_OK;
        if (all->count == MOST_IMPORTS) return too_many_imports(l);
        GR_TRY(read_import_name(l, gr_le32(entry), &all->items[all->count].name));
        all->items[all->count++].address = first_slot + at;
    }
}

static gr_status read_slots(const loader *l, slots *all) {
    for (uint32_t at = 0; gr_fits(at, DESCRIPTOR_SIZE, l->imports.size); at += DESCRIPTOR_SIZE) {
        uint32_t names = gr_le32(l->imports.bytes + at), first_slot = gr_le32(l->imports.bytes + at + 16);
        if (!first_slot) break;
        GR_TRY(read_descriptor(l, names ? names : first_slot, first_slot, all));
    }
    return GR_OK;
}

/* In the game's files some thunks have no relocation, and some leave out the image's base. */
static const char *thunk_name(const loader *l, const slots *all, const uint8_t *at) {
    if (at[0] != 0xff || at[1] != 0x25) return NULL;
    uint32_t address = gr_le32(at + 2);
    if (!find(&l->imports, address, 4)) address -= l->image_base;
    if (!find(&l->imports, address, 4)) return NULL;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i].address == address) return all->items[i].name;
    return NULL;
}

/* An import with no thunk cannot be reached, and is left out. */
static gr_status read_imports(const loader *l) {
    gr_sh_module *m = l->module;
    slots all = {0};
    GR_TRY(read_slots(l, &all));
    size_t capacity = 0;
    for (uint32_t at = 0; all.count && at + THUNK_SIZE <= m->size; at++) {
        const char *name = thunk_name(l, &all, m->code + at);
        if (!name) continue;
        if (m->import_count == MOST_IMPORTS) return too_many_imports(l);
        if (!gr_reserve(&m->imports, &capacity, m->import_count + 1, sizeof *m->imports)) return no_memory(l);
        m->imports[m->import_count] = (gr_sh_import){.name = strdup(name), .thunk = at};
        if (!m->imports[m->import_count++].name) return no_memory(l);
    }
    return GR_OK;
}

static int by_value(const void *a, const void *b) {
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* Those outside CODE concern nothing that is kept. */
static gr_status add_relocation(const loader *l, uint32_t page, uint32_t entry) {
    uint32_t type = entry >> 12, address = page + (entry & 0xfff);
    if (type != RELOCATION_PADDING && type != RELOCATION_WORD)
        return gr_fail(l->error, GR_ERR_UNSUPPORTED,
                       "%s: the relocation at address 0x%" PRIx32 " is of type %" PRIu32 "; only 3 is known", l->name,
                       address, type);
    if (type == RELOCATION_WORD && find(&l->code, address, 4))
        l->module->relocations[l->module->relocation_count++] = address - l->code.address;
    return GR_OK;
}

static gr_status read_relocations(const loader *l) {
    const section *s = &l->relocations;
    gr_sh_module *m = l->module;
    m->relocations = calloc(s->size / 2 + 1, sizeof *m->relocations);
    if (!m->relocations) return no_memory(l);
    for (uint32_t at = 0; gr_fits(at, BLOCK_HEADER_SIZE, s->size);) {
        uint32_t page = gr_le32(s->bytes + at), size = gr_le32(s->bytes + at + 4);
        if (!size) break;
        if (size < BLOCK_HEADER_SIZE || !gr_fits(at, size, s->size))
            return DAMAGED(l,
                           "the block at offset %" PRIu32 " of .reloc claims %" PRIu32 " bytes; 8 to %" PRIu32 " fit",
                           at, size, s->size - at);
        for (uint32_t i = BLOCK_HEADER_SIZE; i <= size - 2; i += 2)
            GR_TRY(add_relocation(l, page, gr_le16(s->bytes + at + i)));
        at += size;
    }
    qsort(m->relocations, m->relocation_count, sizeof *m->relocations, by_value);
    return GR_OK;
}

static gr_status load(loader *l) {
    GR_TRY(read_headers(l));
    gr_sh_module *m = l->module;
    m->name = strdup(l->name);
    m->code = calloc(l->code.size + GR_SH_CODE_SLACK, 1);
    if (!m->name || !m->code) return no_memory(l);
    memcpy(m->code, l->code.bytes, l->code.size);
    m->size = l->code.size;
    m->base = l->image_base + l->code.address;
    GR_TRY(read_imports(l));
    return read_relocations(l);
}

gr_status gr_sh_module_load(const char *name, const void *bytes, size_t size, gr_sh_module *module, gr_error *error) {
    *module = (gr_sh_module){0};
    loader l = {.name = name ? name : "unnamed", .file = bytes, .size = size, .module = module, .error = error};
    gr_status status = load(&l);
    if (status != GR_OK) gr_sh_module_free(module);
    return status;
}

void gr_sh_module_free(gr_sh_module *module) {
    for (uint32_t i = 0; i < module->import_count; i++) free(module->imports[i].name);
    free(module->imports);
    free(module->relocations);
    free(module->code);
    free(module->name);
    *module = (gr_sh_module){0};
}
