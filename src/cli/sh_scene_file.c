/* Reads a scene file: a statement on each line. docs/sh.md gives the format. */
#include "cli/files.h"
#include "cli/input.h"
#include "cli/sh_scene.h"
#include "cli/sh_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t"

enum { PATH_BYTES = 8192, MAX_OBJECTS = 1 << 16, MAX_INPUTS = 2048, MAX_PLACES = 256 };

typedef struct reader {
    gr_scene *scene;
    gr_error *error;
    uint32_t line, places;
    bool has_header;
    const char *palette; /* loaded last, since it may be in any archive that the file names */
    uint32_t palette_line;
} reader;

static char *trim(char *text) {
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1])) text[--length] = '\0';
    return text;
}

/* Ends the word that `*text` starts with, and moves on to the next. */
static char *take_word(char **text) {
    char *word = *text, *end = word + strcspn(word, BLANKS);
    *text = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

/* The first of `marks` outside quotes, or the end. */
static char *find_unquoted(char *text, const char *marks) {
    for (bool quoted = false; *text && (quoted || !strchr(marks, *text)); text++) quoted ^= *text == '"';
    return text;
}

static void cut_comment(char *line) {
    char *mark = find_unquoted(line, "#");
    while (*mark && mark != line && !strchr(BLANKS, mark[-1])) mark = find_unquoted(mark + 1, "#");
    *mark = '\0';
}

/* Takes off the quotes, and reads Windows' separator as ours. */
static char *clean_path(char *text) {
    text = trim(text);
    size_t length = strlen(text);
    if (length >= 2 && text[0] == '"' && text[length - 1] == '"') text[length - 1] = '\0', text++;
    for (char *slash = strchr(text, '\\'); slash; slash = strchr(slash, '\\')) *slash = '/';
    return text;
}

/* Paths start at the scene's folder. */
static const char *resolve(const gr_scene *scene, const char *name, char path[PATH_BYTES]) {
    const char *slash = strrchr(scene->path, '/');
    if (name[0] == '/') return name;
    snprintf(path, PATH_BYTES, "%.*s/%s", slash ? (int)(slash - scene->path) : 1, slash ? scene->path : ".", name);
    return path;
}

static gr_status refuse(const reader *r, const char *name, const char *value, const char *form) {
    return gr_input_fail(r->error, GR_ERR_CORRUPT, name, "\"%.100s\" does not fit; use %s", value, form);
}

static gr_status too_many(const reader *r, const char *name, const char *what, int most) {
    return gr_input_fail(r->error, GR_ERR_LIMIT, name, "too many %s; the most is %d", what, most);
}

static gr_status read_header(reader *r, char *line) {
    const char *program = take_word(&line), *kind = take_word(&line);
    if (strcasecmp(program, "goldrast") != 0 || strcasecmp(kind, "scene") != 0)
        return gr_input_fail(r->error, GR_ERR_CORRUPT, "not a scene", "the first line must be \"goldrast scene 1\"");
    if (strcmp(line, "1") != 0)
        return gr_input_fail(r->error, GR_ERR_UNSUPPORTED, "version", "it is \"%s\"; this goldrast reads 1", line);
    r->has_header = true;
    return GR_OK;
}

static gr_status read_property(const reader *r, gr_scene_object *object, const char *name, const char *value) {
    double n[3];
    int32_t number = 0;
    if (strcasecmp(name, "at") == 0) {
        if (!gr_values_numbers(value, n, 3, GR_SETTINGS_MAX_FEET))
            return refuse(r, name, value, "RIGHT,UP,FORWARD in feet, each within 4000000");
        object->position =
            (gr_sh_vector){gr_values_round(n[0] * 256), gr_values_round(n[1] * 256), gr_values_round(n[2] * 256)};
        return GR_OK;
    }
    if (strcasecmp(name, "angles") == 0) {
        if (!gr_values_numbers(value, n, 3, INT32_MAX)) return refuse(r, name, value, "HEADING,PITCH,ROLL in degrees");
        object->angles = (gr_sh_angles){gr_values_angle(n[0]), gr_values_angle(n[1]), gr_values_angle(n[2])};
        return GR_OK;
    }
    if (strcasecmp(name, "bias") == 0) {
        if (!gr_values_numbers(value, n, 1, GR_SETTINGS_MAX_FEET)) return refuse(r, name, value, "a number of feet");
        object->bias = gr_values_round(n[0] * 256);
        return GR_OK;
    }
    if (!gr_values_integer(value, &number)) return refuse(r, name, value, "a whole number");
    if (object->inputs.count == MAX_INPUTS) return too_many(r, name, "inputs", MAX_INPUTS);
    return gr_inputs_add(&object->inputs, name, number, r->error);
}

/* Cuts `text` before the word that comes before its first "=", and gives that word and all after it, or NULL. So a
 * shape's name and a value may hold spaces. */
static char *cut_property(char *text) {
    char *start = find_unquoted(text, "=");
    if (!*start) return NULL;
    while (start > text && strchr(BLANKS, start[-1])) start--;
    while (start > text && !strchr(BLANKS, start[-1])) start--;
    if (start > text) start[-1] = '\0';
    return start;
}

static gr_status read_object(const reader *r, char *text) {
    char *next = cut_property(text);
    if (next == text || !*text) return refuse(r, "object", text, "SHAPE [NAME=VALUE]...");
    if (r->scene->count == MAX_OBJECTS) return too_many(r, "object", "objects", MAX_OBJECTS);
    gr_scene_object *object = gr_scene_add(r->scene, clean_path(text), r->error);
    if (!object) return GR_ERR_MEMORY;
    object->line = r->line;
    gr_status status = GR_OK;
    while (status == GR_OK && next) {
        char *name = next, *value = find_unquoted(next, "=");
        if (!*value) return refuse(r, "object", name, "NAME=VALUE");
        *value++ = '\0';
        next = cut_property(value);
        if (next == value) return refuse(r, name, value, "one value, then a space");
        status = read_property(r, object, trim(name), trim(value));
    }
    return status;
}

static gr_status read_statement(reader *r, char *line) {
    const char *name = take_word(&line);
    char path[PATH_BYTES], names[256] = "";
    if (strcasecmp(name, "object") == 0) return read_object(r, line);
    if (strcasecmp(name, "game") == 0 || strcasecmp(name, "lib") == 0) {
        if (!*line) return refuse(r, name, line, "a path");
        if (r->places++ == MAX_PLACES) return too_many(r, name, "folders and archives", MAX_PLACES);
        return gr_source_add(r->scene->library, resolve(r->scene, clean_path(line), path), r->error);
    }
    if (strcasecmp(name, "palette") == 0) {
        r->palette = clean_path(line);
        r->palette_line = r->line;
        return *r->palette ? GR_OK : refuse(r, name, line, "a path");
    }
    for (const gr_setting *setting = gr_settings_table; setting < gr_settings_table + GR_SETTING_COUNT; setting++) {
        if (strcasecmp(name, setting->name) == 0)
            return setting->read(&r->scene->settings, line) ? GR_OK : refuse(r, name, line, setting->form);
        snprintf(names + strlen(names), sizeof names - strlen(names), ", %s", setting->name);
    }
    return gr_input_fail(r->error, GR_ERR_CORRUPT, name, "no such statement; use object, game, lib, palette%s", names);
}

static gr_status read_line(reader *r, char *line, bool has_zero) {
    if (has_zero) return gr_input_fail(r->error, GR_ERR_CORRUPT, "not text", "there is a zero byte; save it as UTF-8");
    cut_comment(line);
    line = trim(line);
    if (!*line) return GR_OK;
    return r->has_header ? read_statement(r, line) : read_header(r, line);
}

static gr_status read_lines(reader *r, char *text, const char *text_end) {
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    while (text < text_end) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        bool has_zero = !*end && end < text_end;
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        r->line++;
        gr_status status = read_line(r, line, has_zero);
        if (status != GR_OK) return gr_scene_locate(r->scene, r->line, status, r->error);
    }
    return GR_OK;
}

/* A bare name is looked up, so that the working folder has no say. A path brings its folder's textures. */
static gr_status load_shape(gr_scene *scene, gr_scene_object *object, gr_error *error) {
    for (const gr_scene_object *other = object; other > scene->objects;) {
        if (strcmp((--other)->name, object->name) != 0) continue;
        object->shape = other->shape;
        object->shares_shape = true;
        return GR_OK;
    }
    if (!strchr(object->name, '/')) return gr_source_find(scene->library, object->name, &object->shape, error);
    char buffer[PATH_BYTES];
    const char *path = resolve(scene, object->name, buffer);
    gr_source_add_beside(scene->library, path);
    return gr_source_load(scene->library, path, &object->shape, error);
}

static gr_status load_files(const reader *r) {
    gr_scene *scene = r->scene;
    if (!scene->count)
        return gr_input_fail(r->error, GR_ERR_CORRUPT, scene->path, "%s",
                             r->has_header ? "the scene has no object"
                                           : "it is empty; start with \"goldrast scene 1\"");
    for (gr_scene_object *object = scene->objects; object < scene->objects + scene->count; object++) {
        gr_status status = load_shape(scene, object, r->error);
        if (status == GR_OK) status = gr_inputs_check(&object->inputs, object->shape, r->error);
        if (status != GR_OK) return gr_scene_locate(scene, object->line, status, r->error);
    }
    if (!r->palette) return GR_OK;
    char path[PATH_BYTES];
    gr_status status = gr_sh_library_has(scene->library, r->palette)
                           ? gr_scene_find_palette(scene, r->palette, r->error)
                           : gr_scene_load_palette(scene, resolve(scene, r->palette, path), r->error);
    return gr_scene_locate(scene, r->palette_line, status, r->error);
}

gr_status gr_scene_read_file(gr_scene *scene, gr_error *error) {
    reader r = {.scene = scene, .error = error};
    char *text = NULL;
    size_t size = 0;
    gr_status status = gr_source_read(scene->path, &text, &size, error);
    if (!text) return status;
    status = read_lines(&r, text, text + size);
    if (status == GR_OK) status = load_files(&r);
    free(text);
    return status;
}
