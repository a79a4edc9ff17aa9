#include "plugins/declaration.h"

#include "base/paths.h"
#include "plugins/gppc_classic.h"
#include "plugins/program.h"
#include "process/process.h"

#include <math.h>
#include <string.h>

const char *const program_keys[] = {"name",  "kind",       "command",    "gppc",    "summary",
                                    "bound", "admissible", "consistent", "options", "counters",
                                    "files", "batch",      "sees_start", NULL};

static program *newest_program;

static const char *keep(program *self, const char *text) {
    return arena_format(self->arena, "%s", text);
}

static gb_status add_option(program *self, const yaml_node *key, const yaml_node *preset,
                            gb_error *error) {
    gb_option *option = self->options;
    for (; option->name; option++) {
        if (strcmp(option->name, key->text) == 0) {
            return GB_OK;
        }
    }
    if (option == self->options + PROGRAM_MOST_OPTIONS) {
        return fail_at(error, key->where, "a program can have at most %d options",
                       PROGRAM_MOST_OPTIONS);
    }
    TRY(yaml_check_kind(preset, key->text, YAML_SCALAR, error));
    *option =
        (gb_option){keep(self, key->text), GB_OPTION_TEXT, .summary = "passed to the program"};
    if (!preset || (!preset->quoted && (!*preset->text || strcmp(preset->text, "null") == 0))) {
        return GB_OK;
    }
    gb_error other_type;
    bool flag = false;
    double number = 0;
    option->default_value = keep(self, preset->text);
    if (preset->quoted) {
        return GB_OK;
    }
    if (yaml_number(preset, "", -INFINITY, INFINITY, &number, &other_type) == GB_OK) {
        option->type = GB_OPTION_NUMBER;
    } else if (yaml_flag(preset, "", &flag, &other_type) == GB_OK) {
        option->type = GB_OPTION_FLAG;
        option->default_value = flag ? "true" : "false";
    }
    return GB_OK;
}

static bool names_program(const yaml_node *node, const program *self) {
    const yaml_node *names = yaml_get(node, "name");
    for (size_t i = 0; i < yaml_count(names); i++) {
        if (g_strcmp0(yaml_item(names, i)->text, self->name) == 0) {
            return true;
        }
    }
    return false;
}

/* A program that declares no options takes whichever the algorithms give it. */
static gb_status adopt_options(program *self, const yaml_node *node, gb_error *error) {
    bool its_own = names_program(node, self);
    for (size_t i = 0; node && i < node->count; i++) {
        if (!its_own) {
            TRY(adopt_options(self, node->items[i], error));
        } else if (strcmp(node->keys[i]->text, "name") != 0 &&
                   strcmp(node->keys[i]->text, "label") != 0) {
            TRY(add_option(self, node->keys[i], NULL, error));
        }
    }
    return GB_OK;
}

static gb_status read_options(program *self, const plugin_loader *loader, const yaml_node *options,
                              gb_error *error) {
    if (!options) {
        return self->is_gppc ? GB_OK : adopt_options(self, loader->algorithms, error);
    }
    TRY(yaml_check_kind(options, "options", YAML_MAPPING, error));
    for (size_t i = 0; i < options->count; i++) {
        TRY(add_option(self, options->keys[i], options->items[i], error));
    }
    return GB_OK;
}

static gb_status read_counter(program *self, const yaml_node *node, gb_counter *counter,
                              gb_error *error) {
    static const char *const keys[] = {"name", "summary", "fold", "better", NULL};
    static const char *const folds[] = {[GB_FOLD_SUM] = "sum", [GB_FOLD_MAX] = "max", NULL};
    static const char *const betters[] = {[GB_LOWER_IS_BETTER] = "lower",
                                          [GB_HIGHER_IS_BETTER] = "higher",
                                          [GB_NEITHER_IS_BETTER] = "neither",
                                          NULL};
    const yaml_node *name = node;
    if (node->kind == YAML_MAPPING) {
        TRY(yaml_check_keys(node, "counter", keys, error));
        TRY(yaml_require(node, "name", &name, error));
    }
    const char *text = NULL;
    const char *summary = PROGRAM_COUNTER_SUMMARY;
    int fold = GB_FOLD_SUM;
    int better = GB_LOWER_IS_BETTER;
    TRY(yaml_text(name, "counter", &text, error));
    TRY(yaml_text(yaml_get(node, "summary"), "summary", &summary, error));
    TRY(yaml_choice(yaml_get(node, "fold"), "fold", folds, &fold, error));
    TRY(yaml_choice(yaml_get(node, "better"), "better", betters, &better, error));
    *counter = (gb_counter){keep(self, text), keep(self, summary), .fold = (gb_fold)fold,
                            .better = (gb_better)better};
    return GB_OK;
}

static gb_status read_counters(program *self, const yaml_node *list, gb_error *error) {
    self->counters[PROGRAM_ROUND_TRIP] =
        (gb_counter){"round_trip_ns", .summary = "from a request to a program until its reply"};
    self->awaits_counters = !list && !self->is_gppc;
    size_t count = PROGRAM_ROUND_TRIP + 1;
    for (const gb_counter *figure = gppc_counters; self->is_gppc && figure->name; figure++) {
        self->counters[count++] = *figure;
    }
    for (size_t i = 0; i < yaml_count(list); i++) {
        gb_counter counter;
        TRY(read_counter(self, yaml_item(list, i), &counter, error));
        if (standard_counter(&(gb_counters){0}, counter.name)) {
            continue;
        }
        if (count == GB_MAX_COUNTERS) {
            return fail_at(error, list->where, "a program can have at most %d counters of its own",
                           GB_MAX_COUNTERS - 1);
        }
        self->counters[count++] = counter;
    }
    return GB_OK;
}

static gb_status read_bound(program *self, const yaml_node *node, gb_error *error) {
    for (const gb_option *option = self->options; node && option->name; option++) {
        if (option->type == GB_OPTION_NUMBER && g_strcmp0(node->text, option->name) == 0) {
            self->bound_option = option->name;
            return GB_OK;
        }
    }
    return yaml_number(node, "bound", 1, INFINITY, &self->bound, error);
}

static gb_status read_promises(program *self, const yaml_node *entry, gb_error *error) {
    bool admissible = false;
    bool consistent = false;
    const yaml_node *said = yaml_get(entry, "admissible");
    TRY(yaml_flag(said, "admissible", &admissible, error));
    TRY(yaml_flag(yaml_get(entry, "consistent"), "consistent", &consistent, error));
    if (consistent && said && !admissible) {
        return fail_at(error, said->where, "a consistent heuristic is admissible too");
    }
    self->promises = (admissible ? GB_ADMISSIBLE : 0) | (consistent ? GB_CONSISTENT : 0);
    return GB_OK;
}

static gb_status add_search(program *self, plugin_loader *loader, const yaml_node *entry,
                            gb_error *error) {
    TRY(yaml_refuse_keys(entry,
                         (const char *[]){"admissible", "consistent", "batch", "sees_start", NULL},
                         "is for a heuristic; add `kind: heuristic`, or promise a `bound`", error));
    TRY(read_bound(self, yaml_get(entry, "bound"), error));
    TRY(read_counters(self, yaml_get(entry, "counters"), error));
    const yaml_node *folder = yaml_get(entry, "gppc");
    self->angles = folder ? gppc_track(loader, folder->text) : GB_ANY_ANGLE_TOO;
    gb_search search = program_search(self);
    return gb_registry_add(loader->registry, &search.info, error);
}

static gb_status add_heuristic(program *self, plugin_loader *loader, const yaml_node *entry,
                               gb_error *error) {
    TRY(yaml_refuse_keys(entry, (const char *[]){"bound", "counters", "gppc", NULL},
                         "is for a search, and this is a heuristic", error));
    TRY(read_promises(self, entry, error));
    int64_t batch = 0;
    TRY(yaml_integer(yaml_get(entry, "batch"), "batch", 1, PROGRAM_LARGEST_BATCH, &batch, error));
    TRY(yaml_flag(yaml_get(entry, "sees_start"), "sees_start", &self->sees_start, error));
    self->batch = (size_t)batch;
    gb_heuristic heuristic = program_heuristic(self);
    return gb_registry_add(loader->registry, &heuristic.info, error);
}

static program *program_create(const char *const *command) {
    program *self = g_new0(program, 1);
    self->older = newest_program;
    newest_program = self;
    self->arena = arena_create();
    self->bound = INFINITY;
    self->undeclared = shared_create(sizeof *self->undeclared);
    size_t count = g_strv_length((char **)command);
    const char **words = arena_allocate(self->arena, count + 1, sizeof *words);
    for (size_t i = 0; i < count; i++) {
        words[i] = keep(self, command[i]);
    }
    self->command = words;
    return self;
}

gb_status program_declare_as(plugin_loader *loader, const yaml_node *entry,
                             const char *const *command, gb_error *error) {
    static const char *const kinds[] = {[GB_SEARCH] = "search", [GB_HEURISTIC] = "heuristic", NULL};
    program *self = program_create(command);
    self->is_gppc = yaml_get(entry, "gppc") != NULL;
    const yaml_node *name = NULL;
    const char *summary = self->is_gppc ? "an entry of the GPPC" : "a program";
    int kind = GB_SEARCH;
    TRY(yaml_require(entry, "name", &name, error));
    TRY(yaml_text(name, "name", &self->name, error));
    TRY(yaml_text(yaml_get(entry, "summary"), "summary", &summary, error));
    TRY(yaml_choice(yaml_get(entry, "kind"), "kind", kinds, &kind, error));
    self->name = keep(self, self->name);
    self->summary = keep(self, summary);
    TRY(read_options(self, loader, yaml_get(entry, "options"), error));
    size_t place = gb_registry_count(loader->registry);
    if ((kind == GB_SEARCH ? add_search : add_heuristic)(self, loader, entry, error) != GB_OK) {
        return locate(error, name->where);
    }
    return loader_add_data(loader, place, yaml_get(entry, "files"), error);
}

static gb_status read_words(memory_arena *arena, const yaml_node *node, GPtrArray *words,
                            gb_error *error) {
    if (node->kind == YAML_SCALAR) {
        g_auto(GStrv) split = NULL;
        if (!g_shell_parse_argv(node->text, NULL, &split, NULL)) {
            return fail_at(error, node->where, "'command' is empty, or has an unclosed quote");
        }
        for (char **word = split; *word; word++) {
            g_ptr_array_add(words, arena_keep(arena, g_strdup(*word)));
        }
        return GB_OK;
    }
    TRY(yaml_check_kind(node, "command", YAML_LIST, error));
    for (size_t i = 0; i < node->count; i++) {
        TRY(yaml_check_kind(node->items[i], "a word of the command", YAML_SCALAR, error));
        g_ptr_array_add(words, (void *)node->items[i]->text);
    }
    return node->count > 0 ? GB_OK : fail_at(error, node->where, "'command' is empty");
}

static gb_status check_runnable(const plugin_loader *loader, const char *word, location where,
                                gb_error *error) {
    const char *beside = path_from(loader->arena, loader->folder, word);
    if (!strchr(word, '/')) {
        g_autofree char *found = g_find_program_in_path(word);
        return found ? GB_OK
                     : fail_at(error, where, "there is no command '%s' on the PATH; %s", word,
                               g_file_test(beside, G_FILE_TEST_EXISTS)
                                   ? "put ./ before the name of a file beside the experiment"
                                   : "install it, or give its path");
    }
    TRY(path_check(beside, "program", where, error));
    return g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE)
               ? GB_OK
               : fail_at(error, where,
                         "'%s' is not executable; use chmod +x, or name its interpreter", beside);
}

/* The words of a command that name files are taken for its code. */
static gb_status read_command(plugin_loader *loader, const yaml_node *node, GPtrArray *words,
                              gb_error *error) {
    TRY(read_words(loader->arena, node, words, error));
    TRY(check_runnable(loader, words->pdata[0], node->where, error));
    for (guint i = 0; i < words->len; i++) {
        const char *path = path_from(loader->arena, loader->folder, words->pdata[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            loader_add_code(loader, path, "program");
        }
    }
    return GB_OK;
}

gb_status program_declare(plugin_loader *loader, const yaml_node *entry, gb_error *error) {
    TRY(yaml_check_keys(entry, "an entry of programs", program_keys, error));
    const yaml_node *command = yaml_get(entry, "command");
    const yaml_node *folder = yaml_get(entry, "gppc");
    if (!command == !folder) {
        return fail_at(error, entry->where,
                       "a program needs either a 'command', or a 'gppc' entry's folder");
    }
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (command) {
        TRY(read_command(loader, command, words, error));
    } else {
        const char *executable = NULL;
        TRY(gppc_build(loader, folder, &executable, error));
        g_ptr_array_add(words, (void *)executable);
    }
    g_ptr_array_add(words, NULL);
    return program_declare_as(loader, entry, (const char *const *)words->pdata, error);
}
