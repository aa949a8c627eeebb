#include "cases.h"

#include <limits.h>
#include <stdlib.h>

enum { NAME, KIND, A, B, C, INTERP_MAX, COLUMNS, MOST_CELLS = 64, USUAL_TOLERANCE = 2 };

static const char *const titles[COLUMNS] = {"name", "kind", "a", "b", "c", "interp_max"};

/* As strsep, which Windows lacks. `*text` is NULL after its last piece. */
static char *cut_at(char **text, char separator) {
    char *piece = *text;
    *text = strchr(piece, separator);
    if (*text) *(*text)++ = 0;
    return piece;
}

/* Cuts the next line into cells. Those past its end, and the last, are empty. */
static void cut_line(char **text, const char *cells[MOST_CELLS]) {
    char *line = cut_at(text, '\n');
    line[strcspn(line, "\r")] = 0;
    for (size_t i = 0; i < MOST_CELLS; i++) cells[i] = line && i + 1 < MOST_CELLS ? cut_at(&line, '\t') : "";
}

static bool read_number(const char *cell, int *number) {
    char *end = NULL;
    long value = strtol(cell, &end, 10);
    *number = (int)value;
    return *cell && !*end && value >= 0 && value <= INT_MAX;
}

/* Gives the column at fault, or COLUMNS. Where even an exact interpreter is far from the GPU, that distance is added to
 * the tolerance. */
static int read_case(const char *const *cells, const size_t places[COLUMNS], shader_case *found) {
    const char *kind = cells[places[KIND]];
    *found = (shader_case){.name = cells[places[NAME]], .compute = strcmp(kind, "compute") == 0};
    if (!*found->name || strchr(found->name, '/')) return NAME;
    if (!found->compute && strcmp(kind, "draw") != 0) return KIND;
    for (int column = A; column <= C; column++)
        if (!read_number(cells[places[column]], &found->counts[column - A])) return column;
    int distance = 0;
    bool far = read_number(cells[places[INTERP_MAX]], &distance) && distance > USUAL_TOLERANCE;
    found->tolerance = gr_min_u32((far ? (uint32_t)distance : 0) + USUAL_TOLERANCE, UINT8_MAX);
    return COLUMNS;
}

gr_status case_list_read(const char *folder, case_list *list, gr_error *error) {
    char path[PATH_SIZE];
    *list = (case_list){0};
    GR_TRY(read_file(make_path(path, "%s/cases.tsv", folder), &list->text, error));
    char *text = (char *)list->text.bytes;
    const char *cells[MOST_CELLS];
    size_t places[COLUMNS] = {0};
    cut_line(&text, cells);
    for (int column = 0; column < COLUMNS; column++) {
        while (places[column] + 1 < MOST_CELLS && strcmp(cells[places[column]], titles[column]) != 0) places[column]++;
        if (!*cells[places[column]] && column != INTERP_MAX)
            return gr_fail(error, GR_ERR_CORRUPT, "%s has no column \"%s\"", path, titles[column]);
    }
    list->cases = calloc(list->text.size / 2 + 1, sizeof *list->cases);
    if (!list->cases) return gr_fail(error, GR_ERR_MEMORY, "out of memory for %s", path);
    for (size_t line = 2; text; line++) {
        cut_line(&text, cells);
        if (!*cells[0] && !*cells[1]) continue;
        int column = read_case(cells, places, &list->cases[list->count++]);
        if (column != COLUMNS)
            return gr_fail(error, GR_ERR_CORRUPT, "%s:%zu: \"%s\" will not do as %s", path, line, cells[places[column]],
                           titles[column]);
    }
    return GR_OK;
}

void case_list_free(case_list *list) {
    free(list->text.bytes);
    free(list->cases);
}
