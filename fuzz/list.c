/* Fuzzes the reader of golden lists. A list that is read must read the same once saved, and with Windows' line ends. */
#include "golden/list.h"
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static void require_same(const gr_list *list, const char *path) {
    gr_list again;
    require(gr_list_read(path, &again, NULL) == GR_OK && again.count == list->count, "no entry is lost");
    require(same_text(again.last_comments, list->last_comments), "the last comments are kept");
    for (size_t i = 0; i < list->count; i++) {
        const gr_list_entry *a = &list->entries[i], *b = &again.entries[i];
        require(same_text(a->name, b->name) && same_text(a->hash.text, b->hash.text), "an entry is kept");
        require(same_text(a->comments, b->comments), "an entry's comments are kept");
    }
    gr_list_free(&again);
}

static void write_with_crlf(const char *path, const uint8_t *data, size_t size) {
    uint8_t *text = malloc(2 * size), *end = text;
    if (!text) abort();
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n') *end++ = '\r';
        *end++ = data[i];
    }
    write_file(path, text, (size_t)(end - text));
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scratch_path path = scratch("hashes.txt");
    write_file(path.text, data, size);
    gr_list list;
    gr_error error;
    if (gr_list_read(path.text, &list, &error) == GR_OK && size) {
        require(gr_list_write(&list, path.text, NULL) == GR_OK, "the list is saved");
        require_same(&list, path.text);
        write_with_crlf(path.text, data, size);
        require_same(&list, path.text);
    } else {
        const char *place = strstr(error.message, "hashes.txt:");
        require(place && strtol(place + strlen("hashes.txt:"), NULL, 10) > 0, "the message gives the line");
    }
    gr_list_free(&list);
    return 0;
}
