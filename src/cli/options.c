#include "cli/options.h"

#include "cli/command.h"

#include <inttypes.h>
#include <string.h>

bool gr_options_number(const char *text, uint32_t *number) {
    uint64_t value = 0;
    if (!*text) return false;
    for (; *text; text++) {
        if (*text < '0' || *text > '9') return false;
        value = value * 10 + (uint64_t)(*text - '0');
        if (value > UINT32_MAX) return false;
    }
    *number = (uint32_t)value;
    return true;
}

/* `word` is "--name" or "-n", and `length` bytes long. */
static const gr_option *find(const gr_option *option, const char *word, size_t length) {
    for (; option->name; option++) {
        if (length == 2 && word[1] == option->letter) return option;
        if (word[1] == '-' && strlen(option->name) + 2 == length && memcmp(word + 2, option->name, length - 2) == 0)
            return option;
    }
    return NULL;
}

static gr_exit store_number(const char *command, const gr_option *option, const char *value) {
    uint32_t number = 0, max = option->max ? option->max : UINT32_MAX;
    if (!gr_options_number(value, &number) || number < option->min || number > max)
        return gr_command_fail("%s: --%s is \"%s\"; use a whole number from %" PRIu32 " to %" PRIu32, command,
                               option->name, value, option->min, max);
    *option->number = number;
    return GR_EXIT_OK;
}

static gr_exit store(const char *command, const gr_option *option, const char *value) {
    if (option->given) *option->given = true;
    if (option->flag) {
        *option->flag = true;
        return value ? gr_command_fail("%s: --%s takes no value", command, option->name) : GR_EXIT_OK;
    }
    if (!value || !*value) return gr_command_fail("%s: --%s needs a value", command, option->name);
    if (option->number) return store_number(command, option, value);
    if (option->text) *option->text = value;
    if (option->list) {
        if (option->list->count == GR_OPTION_LIST_MAX)
            return gr_command_fail("%s: --%s is given more than %d times", command, option->name, GR_OPTION_LIST_MAX);
        option->list->items[option->list->count++] = value;
    }
    return GR_EXIT_OK;
}

int gr_options_parse(const char *command, const gr_option *options, int count, char **arguments) {
    int kept = 0;
    bool ended = false;
    for (int i = 0; i < count; i++) {
        char *word = arguments[i];
        if (ended || word[0] != '-' || word[1] == '\0') {
            arguments[kept++] = word;
            continue;
        }
        ended = strcmp(word, "--") == 0;
        if (ended) continue;

        size_t length = strcspn(word, "=");
        const gr_option *option = find(options, word, length);
        if (!option) {
            gr_command_fail("%s: unknown option \"%.*s\"; see 'goldrast %s --help'", command, (int)length, word,
                            command);
            return -1;
        }
        const char *value = word[length] ? word + length + 1 : NULL;
        if (!value && !option->flag && i + 1 < count) value = arguments[++i];
        if (store(command, option, value) != GR_EXIT_OK) return -1;
    }
    return kept;
}

bool gr_options_sink(const char *name, gr_sink_kind *sink) {
    for (*sink = GR_SINK_CPU; *sink <= GR_SINK_METAL; ++*sink)
        if (strcmp(name, gr_sink_name(*sink)) == 0) return true;
    gr_command_fail("--sink is \"%s\"; use cpu, vulkan or metal", name);
    return false;
}
