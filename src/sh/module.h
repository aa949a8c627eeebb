/* The Phar Lap container of a shape: its CODE section, and the names that the code imports. */
#ifndef GR_SH_MODULE_H
#define GR_SH_MODULE_H

#include <goldrast/base.h>

typedef struct gr_sh_import {
    char *name;
    uint32_t thunk; /* the offset in `code` of its FF 25 jump, which stands for the import itself */
} gr_sh_import;

typedef struct gr_sh_module {
    char *name;    /* of the file, for messages */
    uint8_t *code; /* cut at its virtual size, and followed by GR_SH_CODE_SLACK zeros */
    uint32_t size;
    uint32_t base;         /* the address of `code[0]`, as absolute operands have it */
    gr_sh_import *imports; /* one for each thunk, in ascending order */
    uint32_t *relocations; /* ascending offsets in `code` of the 32-bit words that hold addresses */
    uint32_t import_count, relocation_count;
} gr_sh_module;

/* So the fixed part of any record can be read before its size is checked. */
enum { GR_SH_CODE_SLACK = 64 };

enum { GR_SH_MAX_CODE = 16 << 20 };

/* On failure there is nothing to free. */
gr_status gr_sh_module_load(const char *name, const void *bytes, size_t size, gr_sh_module *module, gr_error *error);
void gr_sh_module_free(gr_sh_module *module);

#endif
