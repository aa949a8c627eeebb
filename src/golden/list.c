#include "golden/list.h"

#include "base/error.h"
#include "golden/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define HEADER "# goldrast goldens "
#define RULES ", rules "
#define BLANKS " \t"
enum { FORMAT_VERSION = 1, HASH_DIGITS = 32, HEADER_BYTES = 64 };

typedef struct text_buffer {
    char *bytes;
    size_t size, capacity;
} text_buffer;

typedef struct list_reader {
    const char *path;
    gr_list *list;
    uint32_t line;
    bool has_header;
    text_buffer comments; /* since the last entry */
    gr_error *error;
} list_reader;

static gr_status no_memory(gr_error *error) {
    return gr_fail(error, GR_ERR_MEMORY, "out of memory for the list of goldens");
}

/* Keeps the text terminated. NULL adds nothing. */
static bool append(text_buffer *text, const char *more) {
    if (!more) return true;
    size_t length = strlen(more);
    if (!gr_reserve((void *)&text->bytes, &text->capacity, text->size + length + 1, 1)) return false;
    memcpy(text->bytes + text->size, more, length + 1);
    text->size += length;
    return true;
}

const char *gr_list_name_fault(const char *name) {
    size_t length = name ? strlen(name) : 0;
    if (length == 0) return "the name is empty";
    if (length > GR_MAX_GOLDEN_NAME) return "the name is longer than 1024 bytes";
    if (name[0] == ' ' || name[length - 1] == ' ') return "the name starts or ends with a space";
    for (const char *at = name; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == 0x7f) return "the name has a control character";
        if (*at == '\\') return "the name has a backslash; put \"/\" between folders";
    }
    for (size_t at = 0; at <= length;) {
        size_t part = strcspn(name + at, "/");
        if (part <= 2 && strspn(name + at, ".") == part) return "the name has an empty, \".\" or \"..\" part";
        at += part + 1;
    }
    return NULL;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const gr_list_entry *)a)->name, ((const gr_list_entry *)b)->name);
}

void gr_list_sort(gr_list *list) {
    if (list->count) qsort(list->entries, list->count, sizeof *list->entries, by_name);
    list->sorted = list->count;
}

static gr_status add_entry(gr_list *list, const gr_list_entry *entry, gr_error *error) {
    if (!gr_reserve((void *)&list->entries, &list->capacity, list->count + 1, sizeof *entry)) return no_memory(error);
    list->entries[list->count++] = *entry;
    return GR_OK;
}

static gr_status malformed(const list_reader *reader, const char *cause) {
    return gr_fail(reader->error, GR_ERR_CORRUPT, "%s:%" PRIu32 ": %s", reader->path, reader->line, cause);
}

/* Reads `prefix`, in which a space stands for any blanks, and a number, and moves past them. */
static bool take_number(const char **text, const char *prefix, uint32_t *number) {
    for (; *prefix; prefix++) {
        if (*prefix != ' ' && **text != *prefix) return false;
        *text += *prefix == ' ' ? strspn(*text, BLANKS) : 1;
    }
    size_t digits = strspn(*text, "0123456789");
    *number = (uint32_t)strtoul(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits < 10;
}

static gr_status read_header(list_reader *reader, const char *line) {
    uint32_t version = 0;
    bool named = take_number(&line, HEADER, &version);
    if (named && version != FORMAT_VERSION)
        return gr_fail(reader->error, GR_ERR_UNSUPPORTED,
                       "%s:%" PRIu32 ": the list has format %" PRIu32 ", but this goldrast reads only format %d",
                       reader->path, reader->line, version, FORMAT_VERSION);
    if (!named || !take_number(&line, RULES, &reader->list->rules) || *line)
        return malformed(reader, "expected a first line like \"" HEADER "1" RULES "1\"");
    reader->has_header = true;
    return GR_OK;
}

static gr_status take_comments(list_reader *reader, const char **comments) {
    if (!reader->comments.size) return GR_OK;
    *comments = gr_arena_copy(&reader->list->strings, reader->comments.bytes, reader->comments.size + 1);
    reader->comments.size = 0;
    return *comments ? GR_OK : no_memory(reader->error);
}

static gr_status read_entry(list_reader *reader, const char *line) {
    if (strncmp(line, "<<<<<<<", 7) == 0) return malformed(reader, "a merge conflict is not resolved");
    if (strspn(line, "0123456789abcdefABCDEF") != HASH_DIGITS || strcspn(line, BLANKS) != HASH_DIGITS)
        return malformed(reader, "expected a hash of 32 hexadecimal digits, two spaces and a name");
    const char *name = line + HASH_DIGITS + strspn(line + HASH_DIGITS, BLANKS);
    const char *fault = gr_list_name_fault(name);
    if (fault) return malformed(reader, fault);

    gr_list_entry entry = {.name = gr_arena_copy(&reader->list->strings, name, strlen(name) + 1), .line = reader->line};
    if (!entry.name) return no_memory(reader->error);
    for (int i = 0; i < HASH_DIGITS; i++) entry.hash.text[i] = (char)(line[i] | 0x20); /* digits have that bit */
    GR_TRY(take_comments(reader, &entry.comments));
    return add_entry(reader->list, &entry, reader->error);
}

static gr_status read_line(list_reader *reader, char *line, size_t length) {
    if (memchr(line, 0, length)) return malformed(reader, "there is a zero byte; save the list as UTF-8 text");
    while (length && strchr(BLANKS, line[length - 1])) length--;
    line[length] = 0;
    line += strspn(line, BLANKS);
    if (!*line) return GR_OK;
    if (!reader->has_header) return read_header(reader, line);
    if (*line != '#') return read_entry(reader, line);
    return append(&reader->comments, line) && append(&reader->comments, "\n") ? GR_OK : no_memory(reader->error);
}

static gr_status refuse_duplicates(const list_reader *reader) {
    for (size_t i = 1; i < reader->list->count; i++) {
        const gr_list_entry *a = &reader->list->entries[i - 1], *b = a + 1;
        if (by_name(a, b) != 0) continue;
        return gr_fail(reader->error, GR_ERR_CORRUPT, "%s:%" PRIu32 ": \"%s\" is already listed on line %" PRIu32,
                       reader->path, a->line > b->line ? a->line : b->line, a->name,
                       a->line > b->line ? b->line : a->line);
    }
    return GR_OK;
}

/* `text` has room for one byte more. */
static gr_status read_lines(list_reader *reader, char *text, size_t size) {
    size_t at = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (reader->line = 1; at < size; reader->line++) {
        size_t end = at;
        while (end < size && text[end] != '\n' && text[end] != '\r') end++;
        bool crlf = end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
        GR_TRY(read_line(reader, text + at, end - at));
        at = end + 1 + crlf;
    }
    if (!reader->has_header) return malformed(reader, "the list is empty; delete it to start afresh");
    GR_TRY(take_comments(reader, &reader->list->last_comments));
    gr_list_sort(reader->list);
    return refuse_duplicates(reader);
}

static gr_status unreadable(const char *path, const char *cause, gr_error *error) {
    return gr_fail(error, GR_ERR_IO, "cannot read \"%s\": %s", path, cause);
}

static gr_status read_file(FILE *file, const char *path, gr_list *list, gr_error *error) {
    struct stat about;
    if (fstat(fileno(file), &about) != 0) return unreadable(path, strerror(errno), error);
    if (about.st_size > GR_MAX_GOLDEN_LIST)
        return gr_fail(error, GR_ERR_LIMIT, "%s: a list may have at most %d MiB", path, GR_MAX_GOLDEN_LIST >> 20);
    char *text = malloc((size_t)about.st_size + 1);
    if (!text) return no_memory(error);
    size_t size = fread(text, 1, (size_t)about.st_size, file);
    list_reader reader = {.path = path, .list = list, .error = error};
    gr_status status = ferror(file) ? unreadable(path, strerror(errno), error) : read_lines(&reader, text, size);
    free(reader.comments.bytes);
    free(text);
    return status;
}

gr_status gr_list_read(const char *path, gr_list *list, gr_error *error) {
    *list = (gr_list){.rules = GR_RULES_VERSION};
    struct stat about;
    if (stat(path, &about) != 0) return errno == ENOENT ? GR_OK : unreadable(path, strerror(errno), error);
    if (!S_ISREG(about.st_mode)) return unreadable(path, "it is not a regular file", error);
    FILE *file = fopen(path, "rb");
    if (!file) return unreadable(path, strerror(errno), error);
    gr_status status = read_file(file, path, list, error);
    (void)fclose(file);
    return status;
}

gr_list_entry *gr_list_find(const gr_list *list, const char *name) {
    gr_list_entry key = {.name = name};
    return list->sorted ? bsearch(&key, list->entries, list->sorted, sizeof key, by_name) : NULL;
}

gr_status gr_list_set(gr_list *list, const char *name, const gr_hash *hash, gr_error *error) {
    gr_list_entry *entry = gr_list_find(list, name);
    if (!entry) return add_entry(list, &(gr_list_entry){.name = name, .hash = *hash}, error);
    entry->hash = *hash;
    return GR_OK;
}

gr_status gr_list_write(gr_list *list, const char *path, gr_error *error) {
    char header[HEADER_BYTES];
    (void)snprintf(header, sizeof header, HEADER "%d" RULES "%d\n", FORMAT_VERSION, GR_RULES_VERSION);
    gr_list_sort(list);
    text_buffer text = {0};
    bool whole = append(&text, header);
    for (size_t i = 0; i < list->count && whole; i++) {
        const gr_list_entry *entry = &list->entries[i];
        whole = append(&text, entry->comments);
        if (whole && entry->hash.text[0])
            whole = append(&text, entry->hash.text) && append(&text, "  ") && append(&text, entry->name) &&
                    append(&text, "\n");
    }
    whole = whole && append(&text, list->last_comments);
    gr_status status = whole ? gr_file_replace(path, text.bytes, text.size, error) : no_memory(error);
    free(text.bytes);
    return status;
}

void gr_list_free(gr_list *list) {
    free(list->entries);
    gr_arena_free(&list->strings);
    *list = (gr_list){0};
}
