#include "host.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

/* Offsets in the PE header, in a section's header, and in an import descriptor. */
enum { PE_MACHINE = 4, PE_OPTIONAL_SIZE = 20, PE_OPTIONAL = 24, PE_ENTRY = 40, PE_BASE = 52, PE_IMPORTS = 128 };
enum { SECTION_ADDRESS = 12, SECTION_FILE_SIZE = 16, SECTION_FILE_OFFSET = 20, SECTION_SIZE = 40 };
enum { IMPORT_DLL = 12, IMPORT_SLOTS = 16, IMPORT_SIZE = 20 };
enum { DOS_PE_OFFSET = 0x3c, I386 = 0x14c };

static void read_at(FILE *file, const char *path, uint32_t offset, void *to, uint32_t size) {
    if (fseek(file, offset, SEEK_SET) != 0 || fread(to, 1, size, file) != size)
        fail("%s is not a whole PE program: it lacks %u bytes at offset %u", path, size, offset);
}

static uint32_t word_at(FILE *file, const char *path, uint32_t offset) {
    uint32_t value;
    read_at(file, path, offset, &value, sizeof value);
    return value;
}

/* Until it is bound, a slot holds the place of a two-byte hint and a name. */
static void bind_imports(machine *m, uint32_t base, uint32_t import) {
    const char *dll = machine_string(m, base + machine_word(m, import + IMPORT_DLL));
    for (uint32_t slot = base + machine_word(m, import + IMPORT_SLOTS); machine_word(m, slot); slot += 4) {
        if (machine_word(m, slot) >> 31) fail("imports by ordinal, as from %s, are not supported", dll);
        char name[256];
        snprintf(name, sizeof name, "%s::%s", dll, machine_string(m, base + machine_word(m, slot) + 2));
        for (char *c = name; *c && *c != ':'; c++) *c = (char)tolower((unsigned char)*c);
        uint32_t address = machine_find(m, name);
        if (!address) fail("the program imports %s, which this host lacks", name);
        machine_set_word(m, slot, address);
    }
}

uint32_t load_program(machine *m, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail("%s: %s", path, strerror(errno));
    if ((word_at(file, path, 0) & 0xffff) != ('M' | 'Z' << 8)) fail("%s is not a PE program", path);
    uint32_t pe = word_at(file, path, DOS_PE_OFFSET), machine_and_sections = word_at(file, path, pe + PE_MACHINE);
    if (word_at(file, path, pe) != ('P' | 'E' << 8) || (machine_and_sections & 0xffff) != I386)
        fail("%s is not a PE program for 32-bit x86", path);

    uint32_t base = word_at(file, path, pe + PE_BASE);
    uint32_t section = pe + PE_OPTIONAL + (word_at(file, path, pe + PE_OPTIONAL_SIZE) & 0xffff);
    for (uint32_t i = 0; i < machine_and_sections >> 16; i++, section += SECTION_SIZE) {
        uint32_t address = base + word_at(file, path, section + SECTION_ADDRESS);
        uint32_t size = word_at(file, path, section + SECTION_FILE_SIZE);
        if (address < IMAGE_START || (uint64_t)address + size > IMAGE_END)
            fail("%s has a section at 0x%08x; this host has room from 0x%x to 0x%x", path, address, IMAGE_START,
                 IMAGE_END);
        read_at(file, path, word_at(file, path, section + SECTION_FILE_OFFSET), machine_bytes(m, address, size), size);
    }

    uint32_t imports = word_at(file, path, pe + PE_IMPORTS), entry = base + word_at(file, path, pe + PE_ENTRY);
    fclose(file);
    for (; imports && machine_word(m, base + imports + IMPORT_DLL); imports += IMPORT_SIZE)
        bind_imports(m, base, base + imports);
    return entry;
}
