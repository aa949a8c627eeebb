#include "headers.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char text[1 << 20];
static const char *tokens[1 << 17];
static size_t token_count;
static header_function functions[1024];

static bool is(size_t at, const char *word) { return at < token_count && strcmp(tokens[at], word) == 0; }
static bool is_letter(int c) { return isalnum(c) || c == '_'; }
static bool starts(const char *word, const char *start) { return strncmp(word, start, strlen(start)) == 0; }

/* Words and single marks, without those that change no layout. */
static void read_tokens(void) {
    FILE *file = fopen(GUEST_HEADERS, "r");
    cr_assert(file, "%s is missing: run `make test-guest`", GUEST_HEADERS);
    char *end = text;
    for (int c = getc(file); c != EOF;) {
        char *start = end;
        bool word = is_letter(c);
        do {
            *end++ = (char)c;
            c = getc(file);
        } while (word && is_letter(c));
        *end++ = 0;
        if (isspace(*start) || !strcmp(start, "const") || !strcmp(start, "__extension__"))
            end = start;
        else
            tokens[token_count++] = start;
        if (end > text + sizeof text - 256 || token_count == sizeof tokens / sizeof *tokens) abort();
    }
    (void)fclose(file);
}

/* The brace that pairs with the one at `at`, searching in this direction. */
static size_t partner(size_t at, int step) {
    for (int depth = 0;; at += (size_t)step) {
        depth += is(at, "{") - is(at, "}");
        if (depth == 0) return at;
    }
}

/* The opening brace of a struct or union, or 0. */
static size_t body_of(const char *type) {
    if (!token_count) read_tokens();
    for (size_t at = 2; at < token_count; at++) {
        if (tokens[at][0] != type[0] || !is(at, type)) continue;
        if (is(at - 2, "typedef") && is(at + 1, ";")) return body_of(tokens[at - 1]);
        if (!is(at - 1, "}")) continue;
        size_t open = partner(at - 1, -1);
        return is(open - 1, "enum") || is(open - 2, "enum") ? 0 : open;
    }
    return 0;
}

bool header_is_struct(const char *type) { return type[0] != 'I' && body_of(type); }

/* Gives the size of the body at `open`, and sets the field's offset if it is there. Nothing is aligned to more than
 * four bytes, since d3d9types.h packs its structures so on x86. */
static uint32_t measure(size_t open, const char *field, uint32_t *offset) {
    bool is_union = is(open - 1, "union") || is(open - 2, "union");
    uint32_t size = 0;
    for (size_t at = open + 1; !is(at, "}"); at++) {
        uint32_t unit, inner = UINT32_MAX;
        if (is(at + 1, "{")) {
            unit = measure(at + 1, field, &inner);
            at = partner(at + 1, 1);
        } else {
            unit = header_size(tokens[at]);
        }
        do {
            uint32_t bytes = is(++at, "*") ? 4 : unit, align = bytes < 4 ? bytes : 4;
            uint32_t start = is_union ? 0 : (size + align - 1) / align * align;
            if (inner != UINT32_MAX) *offset = start + inner;
            for (; !is(at, ",") && !is(at, ";"); at++) {
                if (is(at, field)) *offset = start;
                if (!isdigit(*tokens[at])) continue;
                uint32_t number = (uint32_t)strtoul(tokens[at], NULL, 0);
                bytes = is(at - 1, "/") ? bytes / number : bytes * number;
            }
            if (start + bytes > size) size = start + bytes;
        } while (is(at, ","));
    }
    return size;
}

uint32_t header_size(const char *type) {
    static const struct {
        const char *type;
        uint32_t size;
    } others[] = {{"char", 1},   {"BYTE", 1},   {"WORD", 2},     {"SHORT", 2},    {"USHORT", 2},
                  {"double", 8}, {"UINT64", 8}, {"LONGLONG", 8}, {"ULONGLONG", 8}};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (!strcmp(type, others[i].type)) return others[i].size;
    size_t open = body_of(type);
    return open ? measure(open, "", &(uint32_t){0}) : 4;
}

uint32_t header_offset(const char *type, const char *field) {
    uint32_t offset = UINT32_MAX;
    measure(body_of(type), field, &offset);
    if (offset == UINT32_MAX) cr_assert_fail("%s has no %s", type, field);
    return offset;
}

/* From the opening bracket. Gives the place of the closing one. */
static size_t read_parameters(size_t at, header_function *function) {
    if (is(at + 1, "void") && is(at + 2, ")")) return at + 2;
    do {
        at += 1 + is(at + 1, "struct");
        header_parameter parameter = {.type = tokens[at], .name = ""};
        if (starts(parameter.type, "LP")) parameter.type += 2, parameter.stars++;
        for (at++; !is(at, ",") && !is(at, ")"); at++)
            if (is(at, "*"))
                parameter.stars++;
            else
                parameter.name = tokens[at];
        function->parameters[function->count++] = parameter;
    } while (is(at, ","));
    return at;
}

const header_function *header_functions(void) {
    if (functions[0].name) return functions;
    if (!token_count) read_tokens();
    header_function *next = functions;
    const char *owner = NULL;
    uint32_t slot = 0;
    for (size_t at = 1; at < token_count; at++) {
        const char *word = tokens[at];
        if (is(at + 1, "{") && strstr(word, "Vtbl")) owner = word, slot = 0;
        if (is(at, "}")) owner = NULL;
        if (owner && is(at, "(") && is(at + 1, "*")) {
            *next = (header_function){.name = tokens[at + 2], .returns = tokens[at - 1], .slot = slot++};
            at = read_parameters(at + 4, next);
            next->owner = next->parameters[0].type;
            next++;
        } else if (is(at + 1, "(") && (starts(word, "Direct") || starts(word, "D3DPERF_"))) {
            *next = (header_function){.name = word, .returns = tokens[at - 1]};
            at = read_parameters(at + 1, next++);
        }
    }
    for (header_function *function = functions; function < next; function++)
        for (uint32_t i = 0; i < function->count; i++) {
            const header_parameter *parameter = &function->parameters[i];
            function->argument_bytes += parameter->stars ? 4 : (header_size(parameter->type) + 3) / 4 * 4;
        }
    return functions;
}

const header_function *header_find(const char *shim) {
    const char *name = strstr(shim, "::") + 2;
    for (const header_function *function = header_functions(); function->name; function++) {
        const char *owner = function->owner;
        if (!owner) owner = starts(function->name, "DirectDraw") ? "ddraw.dll" : "d3d9.dll";
        if (!strcmp(function->name, name) && starts(shim, owner) && shim + strlen(owner) + 2 == name) return function;
    }
    return NULL;
}
