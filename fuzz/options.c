/* Fuzzes the command line, and the UTF-8 decoder behind JSON, XML and shell text. An input's lines are arguments. */
#include "cli/options.h"
#include "cli/sh_options.h"
#include "cli/text.h"
#include "harness.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 300 };

static void try_scene_options(int count, char **words) {
    gr_scene_options scene = {0};
    bool given = false, flag = false;
    gr_option rows[GR_SCENE_OPTION_COUNT + 2] = {[GR_SCENE_OPTION_COUNT] = {"json", 'j', .flag = &flag}};
    gr_scene_option_rows(rows, &scene, &given);
    int kept = gr_options_parse("render", rows, count, words);
    require(kept >= -1 && kept <= count, "no argument is made up");
    gr_settings settings = gr_settings_default;
    for (size_t i = 0; i < GR_SETTING_COUNT; i++)
        if (scene.settings[i]) (void)gr_settings_table[i].read(&settings, scene.settings[i]);
    gr_inputs inputs = {0};
    (void)gr_inputs_add_options(&inputs, &scene.assignments, NULL);
    gr_inputs_free(&inputs);
}

/* The images do not exist, so nothing is written. */
static void try_diff_values(char *value) {
    static char options[][16] = {"--size", "--ignore", "--max-percent"};
    scratch_path missing = scratch("missing.png");
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        char *words[] = {missing.text, missing.text, options[i], value};
        require(gr_subcommand_diff.run(4, words) == GR_EXIT_ERROR, "missing images are an error");
    }
}

static void try_escape(void (*escape)(FILE *stream, const char *text), const char *text, const char *forbidden) {
    char *escaped = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&escaped, &size);
    if (!stream) abort();
    escape(stream, text);
    require(fclose(stream) == 0 && strcspn(escaped, forbidden) == size, "nothing is left unescaped");
    free(escaped);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = text_of(data, size), *words[MOST_WORDS];
    try_escape(gr_text_json, text, "\n\t\x1b\xc0\xff");
    try_escape(gr_text_xml, text, "<>\"'\n\x1b\xc0\xff");
    try_escape(gr_text_shell, text, "\r\x1b\xc0\xff");
    int count = 0;
    for (char *rest = text; rest && count < MOST_WORDS;) words[count++] = strsep(&rest, "\n");
    try_diff_values(text);
    try_scene_options(count, words);
    free(text);
    return 0;
}
