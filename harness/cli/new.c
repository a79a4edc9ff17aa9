/* Copies scenarios/templates/my_KIND.c, .py or .js, and .yaml, under the user's name. */
#include "base/files.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "experiment/experiment.h"

#include <glib/gstdio.h>
#include <gridbench/registry.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

static gb_status check_new_name(const char *name, gb_error *error) {
    if (!g_ascii_islower(name[0]) || name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")]) {
        return gb_fail(error, GB_BAD_INPUT,
                       "'%s' cannot be a name; start with a lower-case letter, and go on with "
                       "those, digits and underscores",
                       name);
    }
    gb_registry *registry = built_in_registry();
    gb_status status = GB_OK;
    for (gb_kind kind = GB_SEARCH; registry && kind <= GB_COST_MODEL; kind++) {
        if (gb_registry_find(registry, kind, name, NULL)) {
            status = gb_fail(error, GB_BAD_INPUT, "the name '%s' is taken by a %s; choose another",
                             name, gb_kind_name(kind));
        }
    }
    gb_registry_destroy(registry);
    return status;
}

/* Keywords, and the modules that a starter imports. */
static gb_status check_python_name(const char *name, gb_error *error) {
    if (g_regex_match_simple("^(and|as|assert|async|await|break|class|continue|def|del|elif|else|"
                             "except|finally|for|from|global|if|import|in|is|lambda|nonlocal|not|"
                             "or|pass|raise|return|try|while|with|yield|gridbench|heapq|numpy)$",
                             name, 0, 0)) {
        return gb_fail(error, GB_BAD_INPUT, "the name '%s' is taken in Python; choose another",
                       name);
    }
    return GB_OK;
}

static gb_status check_absent(const char *path, gb_error *error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        return fail_at(error, (location){.file = path}, "it exists already; choose another name");
    }
    return GB_OK;
}

/* In a package of ES modules, only a .cjs file can call require. */
static const char *javascript_ending(void) {
    json_t *package = json_load_file("package.json", 0, NULL);
    bool has_modules =
        g_strcmp0(json_string_value(json_object_get(package, "type")), "module") == 0;
    json_decref(package);
    return has_modules ? ".cjs" : ".js";
}

/* `declaration` takes the place of an experiment's line that names the plugin. */
static gb_status copy_template(const char *kind, const char *ending, const char *name,
                               const char *declaration, const char *target, gb_error *error) {
    g_autofree char *placeholder = g_strconcat("my_", kind, NULL);
    g_autofree char *relative = g_strconcat("scenarios/templates/", placeholder, ending, NULL);
    g_autofree char *template = shipped_path(SHIPPED_DATA, relative);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (file_read(template, &bytes, &size, error) != GB_OK) {
        return error->status = GB_ENVIRONMENT;
    }
    g_autoptr(GString) text = g_string_new(bytes);
    g_autofree char *as_plugin = g_strdup_printf("plugins: [%s.c]", name);
    g_string_replace(text, placeholder, name, 0);
    g_string_replace(text, as_plugin, declaration, 0);
    return file_replace(target, text->str, text->len, error);
}

static bool take_ending(char *name, const char *ending) {
    bool has_it = g_str_has_suffix(name, ending);
    if (has_it) {
        *strrchr(name, '.') = '\0';
    }
    return has_it;
}

gb_status command_new(int argc, const char **argv, gb_error *error) {
    enum { HEURISTIC, SEARCH, COST };
    static const char *const kinds[] = {"heuristic", "search", "cost"};
    int python = 0;
    int javascript = 0;
    struct poptOption options[] = {
        {"python", 0, POPT_ARG_NONE, &python, 0,
         "write the heuristic or the search in Python; so does a NAME that ends in .py", NULL},
        {"javascript", 0, POPT_ARG_NONE, &javascript, 0,
         "write the search in JavaScript, for Node.js; so does a NAME that ends in .js", NULL},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"heuristic|search|cost NAME", 2, 2, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    int kind = 0;
    TRY(arguments_choose("kind of plugin", operands[0], kinds, G_N_ELEMENTS(kinds), &kind, error));
    char *name = operands[1];
    python |= take_ending(name, ".py");
    javascript |= take_ending(name, ".js");
    if (python && javascript) {
        return gb_fail(error, GB_BAD_INPUT, "choose either Python or JavaScript");
    }
    if (python && kind == COST) {
        return gb_fail(error, GB_BAD_INPUT, "a cost model is written in C or C++, not in Python");
    }
    if (javascript && kind != SEARCH) {
        return gb_fail(error, GB_BAD_INPUT, "only a search has a starter in JavaScript");
    }
    TRY(check_new_name(name, error));
    TRY(python ? check_python_name(name, error) : GB_OK);

    const char *ending = python ? ".py" : javascript ? ".js" : ".c";
    g_autofree char *source = g_strconcat(name, javascript ? javascript_ending() : ending, NULL);
    g_autofree char *yaml = g_strconcat(name, ".yaml", NULL);
    g_autofree char *declaration =
        javascript ? g_strdup_printf("programs:\n"
                                     "  - name: %s\n"
                                     "    command: [node, %s]\n"
                                     "    bound: 1 # promises the shortest path",
                                     name, source)
                   : g_strdup_printf("plugins: [%s]", source);
    TRY(check_absent(source, error));
    TRY(check_absent(yaml, error));
    TRY(copy_template(kinds[kind], ending, name, declaration, source, error));
    gb_status status = copy_template(kinds[kind], ".yaml", name, declaration, yaml, error);
    if (status != GB_OK) {
        g_unlink(source);
        return status;
    }
    printf("Wrote %s and %s. Edit %s, then:\n", source, yaml, source);
    if (kind == HEURISTIC) {
        printf("  gridbench audit %s\n", yaml);
    }
    printf("  gridbench run %s -o %s.h5\n", yaml, name);
    return GB_OK;
}
