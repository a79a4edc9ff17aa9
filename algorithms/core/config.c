/* Values for a descriptor's options: parsing, range checks and look-up. */
#include <gridbench/option.h>

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 64 };

typedef struct value {
    char *text;
    double number; /* also of an integer, a flag and a choice */
    gb_config *heuristic;
} value;

typedef struct setting {
    value *values;
    size_t count;
    bool is_set;
} setting;

struct gb_config {
    const gb_descriptor *descriptor;
    size_t option_count;
    double *numbers; /* of each setting's first value; it lies after the settings */
    setting settings[];
};

static size_t count_options(const gb_descriptor *descriptor) {
    size_t count = 0;
    while (descriptor->options && descriptor->options[count].name) {
        count++;
    }
    return count;
}

static char *copy_text(const char *text, size_t length) {
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

static bool same_word(const char *text, const char *word, size_t length) {
    size_t i = 0;
    while (i < length && tolower((unsigned char)text[i]) == tolower((unsigned char)word[i])) {
        i++;
    }
    return i == length && !text[i];
}

static gb_status parse_choice(const gb_option *option, const char *choices, const char *text,
                              value *parsed, gb_error *error) {
    char *words = copy_text(choices, strlen(choices));
    if (!words) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    const char *names[MOST_NAMES];
    size_t count = 0;
    for (char *word = words; *word && count < MOST_NAMES; count++) {
        size_t length = strcspn(word, "|");
        if (same_word(text, word, length)) {
            *parsed = (value){.text = copy_text(word, length), .number = (double)count};
            free(words);
            return GB_OK;
        }
        names[count] = word;
        word += length;
        if (*word) {
            *word++ = '\0';
        }
    }
    gb_fail_unknown(error, option->name, text, names, count);
    free(words);
    return GB_BAD_INPUT;
}

static gb_status parse_number(const gb_option *option, const char *text, value *parsed,
                              gb_error *error) {
    bool whole = option->type == GB_OPTION_INTEGER;
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end || text[strspn(text, "0123456789+-.eE")] || !isfinite(number) ||
        (whole && (number != floor(number) || fabs(number) >= 0x1p53))) {
        return gb_fail(error, GB_BAD_INPUT, "%s must be a %s, not '%.200s'", option->name,
                       whole ? "whole number" : "number such as 1.5", text);
    }
    bool bounded = option->minimum != 0 || option->maximum != 0;
    if (bounded && (number < option->minimum || number > option->maximum)) {
        return gb_fail(error, GB_BAD_INPUT, "%s must be from %.15g to %.15g, not %.200s",
                       option->name, option->minimum, option->maximum, text);
    }
    *parsed = (value){.text = copy_text(text, strlen(text)), .number = number};
    return GB_OK;
}

static gb_status parse(const gb_option *option, const char *text, value *parsed, gb_error *error) {
    switch (option->type) {
    case GB_OPTION_INTEGER:
    case GB_OPTION_NUMBER:
        return parse_number(option, text, parsed, error);
    case GB_OPTION_FLAG:
        return parse_choice(option, "false|true", text, parsed, error);
    case GB_OPTION_CHOICE:
        return parse_choice(option, option->choices ? option->choices : "", text, parsed, error);
    case GB_OPTION_TEXT:
        *parsed = (value){.text = copy_text(text, strlen(text))};
        return GB_OK;
    default:
        return gb_fail(error, GB_BAD_INPUT, "%s takes a heuristic, not text", option->name);
    }
}

static void clear(setting *target) {
    for (size_t i = 0; i < target->count; i++) {
        free(target->values[i].text);
        gb_config_destroy(target->values[i].heuristic);
    }
    free(target->values);
    *target = (setting){0};
}

/* Takes ownership of `added`. A value with neither text nor heuristic is a failed copy. */
static bool append(setting *target, value added) {
    value *values = added.text || added.heuristic
                        ? realloc(target->values, (target->count + 1) * sizeof *values)
                        : NULL;
    if (!values) {
        free(added.text);
        gb_config_destroy(added.heuristic);
        return false;
    }
    target->values = values;
    target->values[target->count++] = added;
    return true;
}

static gb_status store(gb_config *config, const gb_option *option, value added, gb_error *error) {
    setting *target = &config->settings[option - config->descriptor->options];
    if (!option->is_list || !target->is_set) {
        clear(target);
    }
    target->is_set = true;
    if (target->count == 0) {
        config->numbers[target - config->settings] = added.number;
    }
    return append(target, added) ? GB_OK : gb_fail(error, GB_NO_MEMORY, "out of memory");
}

static gb_config *create_empty(const gb_descriptor *descriptor) {
    size_t count = count_options(descriptor);
    gb_config *config = calloc(1, sizeof *config + count * (sizeof(setting) + sizeof(double)));
    if (config) {
        config->descriptor = descriptor;
        config->option_count = count;
        config->numbers = (double *)(config->settings + count);
    }
    return config;
}

gb_config *gb_config_create(const gb_descriptor *descriptor) {
    gb_config *config = create_empty(descriptor);
    for (size_t i = 0; config && i < config->option_count; i++) {
        const gb_option *option = &descriptor->options[i];
        value parsed = {0};
        if (option->default_value && parse(option, option->default_value, &parsed, NULL) == GB_OK &&
            !append(&config->settings[i], parsed)) {
            gb_config_destroy(config);
            return NULL;
        }
        config->numbers[i] = parsed.number;
    }
    return config;
}

gb_config *gb_config_copy(const gb_config *config) {
    gb_config *copy = create_empty(config->descriptor);
    for (size_t i = 0; copy && i < copy->option_count; i++) {
        const setting *source = &config->settings[i];
        copy->settings[i].is_set = source->is_set;
        copy->numbers[i] = config->numbers[i];
        for (size_t j = 0; j < source->count; j++) {
            value item = source->values[j];
            item.text = item.text ? copy_text(item.text, strlen(item.text)) : NULL;
            item.heuristic = item.heuristic ? gb_config_copy(item.heuristic) : NULL;
            if (!append(&copy->settings[i], item)) {
                gb_config_destroy(copy);
                return NULL;
            }
        }
    }
    return copy;
}

void gb_config_destroy(gb_config *config) {
    for (size_t i = 0; config && i < config->option_count; i++) {
        clear(&config->settings[i]);
    }
    free(config);
}

const gb_descriptor *gb_config_descriptor(const gb_config *config) {
    return config->descriptor;
}

const gb_option *gb_option_find(const gb_descriptor *descriptor, const char *name,
                                gb_error *error) {
    const char *names[MOST_NAMES];
    size_t count = 0;
    for (const gb_option *option = descriptor->options; option && option->name; option++) {
        if (strcmp(option->name, name) == 0) {
            return option;
        }
        if (count < MOST_NAMES) {
            names[count++] = option->name;
        }
    }
    if (error) {
        gb_fail_unknown(error, "option", name, names, count);
        gb_fail(error, GB_BAD_INPUT, "%s: %s", descriptor->name, error->message);
    }
    return NULL;
}

gb_status gb_config_set(gb_config *config, const char *name, const char *text, gb_error *error) {
    const gb_option *option = gb_option_find(config->descriptor, name, error);
    value parsed = {0};
    gb_status status = option ? parse(option, text, &parsed, error) : GB_BAD_INPUT;
    return status == GB_OK ? store(config, option, parsed, error) : status;
}

gb_status gb_config_set_heuristic(gb_config *config, const char *name, gb_config *heuristic,
                                  gb_error *error) {
    const gb_option *option = gb_option_find(config->descriptor, name, error);
    if (option && option->type == GB_OPTION_HEURISTIC &&
        (!heuristic || heuristic->descriptor->kind == GB_HEURISTIC)) {
        return store(config, option, (value){.heuristic = heuristic}, error);
    }
    if (option) {
        gb_fail(error, GB_BAD_INPUT, "%s cannot hold '%s'", name,
                heuristic ? heuristic->descriptor->name : "nothing");
    }
    gb_config_destroy(heuristic);
    return GB_BAD_INPUT;
}

static setting look_up(const gb_config *config, const char *name) {
    const gb_option *option = gb_option_find(config->descriptor, name, NULL);
    return option ? config->settings[option - config->descriptor->options] : (setting){0};
}

static value value_at(const gb_config *config, const char *name, size_t index) {
    setting found = look_up(config, name);
    return index < found.count ? found.values[index] : (value){0};
}

bool gb_config_is_set(const gb_config *config, const char *name) {
    return look_up(config, name).is_set;
}

size_t gb_config_count(const gb_config *config, const char *name) {
    return look_up(config, name).count;
}

int64_t gb_config_integer(const gb_config *config, const char *name) {
    return (int64_t)value_at(config, name, 0).number;
}

double gb_config_number(const gb_config *config, const char *name) {
    return value_at(config, name, 0).number;
}

bool gb_config_flag(const gb_config *config, const char *name) {
    return value_at(config, name, 0).number != 0;
}

int gb_config_choice(const gb_config *config, const char *name) {
    return (int)value_at(config, name, 0).number;
}

const char *gb_config_text(const gb_config *config, const char *name) {
    return value_at(config, name, 0).text;
}

const double *gb_config_option_values(const gb_config *config) {
    return config ? config->numbers : NULL;
}

double gb_config_number_at(const gb_config *config, const char *name, size_t index) {
    return value_at(config, name, index).number;
}

const char *gb_config_text_at(const gb_config *config, const char *name, size_t index) {
    return value_at(config, name, index).text;
}

const gb_config *gb_config_heuristic_at(const gb_config *config, const char *name, size_t index) {
    return value_at(config, name, index).heuristic;
}

/* NULL for anything but a search with a heuristic that is a distance. */
static const gb_option *main_option(const gb_config *config) {
    const gb_option *first = NULL;
    for (size_t i = 0; config->descriptor->kind == GB_SEARCH && i < config->option_count; i++) {
        const gb_option *option = &config->descriptor->options[i];
        if (option->type == GB_OPTION_HEURISTIC && option->role == GB_ROLE_MAIN) {
            return option;
        }
        if (option->type == GB_OPTION_HEURISTIC && option->role == GB_ROLE_DISTANCE && !first) {
            first = option;
        }
    }
    return first;
}

bool gb_config_heuristics(const gb_config *config, size_t index, gb_heuristic_use *use) {
    const gb_option *leading = config ? main_option(config) : NULL;
    if (leading && index-- == 0) {
        *use = (gb_heuristic_use){leading, gb_config_heuristic_at(config, leading->name, 0),
                                  GB_ROLE_MAIN};
        return true;
    }
    for (size_t i = 0; config && i < config->option_count; i++) {
        const gb_option *option = &config->descriptor->options[i];
        const setting *given = &config->settings[i];
        for (size_t place = leading && option == leading; place < given->count; place++) {
            if (given->values[place].heuristic && index-- == 0) {
                *use = (gb_heuristic_use){option, given->values[place].heuristic,
                                          option->role == GB_ROLE_RANKING ? GB_ROLE_RANKING
                                                                          : GB_ROLE_DISTANCE};
                return true;
            }
        }
    }
    return false;
}
