#include "report/reference.h"

#include "report/table_escape.h"

#include <math.h>

static const char *const kind_titles[] = {"Searches", "Heuristics", "Cost models"};

/* In the order of every list. Other families follow. */
static const struct {
    const char *name, *use;
} families[] = {
    {GB_FAMILY_BEST_FIRST, "the baselines, for any grid and any heuristic"},
    {GB_FAMILY_ANYTIME, "under a deadline: a path at once, and better ones while time remains"},
    {GB_FAMILY_BIDIRECTIONAL, "where the heuristic is weak, or either end may lie in a dead end"},
    {GB_FAMILY_DEPTH_FIRST, "when memory is scarce and the map is small"},
    {GB_FAMILY_JUMP, "on uniform ground, for speed with little or no preparation"},
    {GB_FAMILY_PREPARED, "for many queries on a fixed map, where preparation pays off"},
    {GB_FAMILY_INCREMENTAL, "when the map changes on the way to one goal"},
    {GB_FAMILY_ANY_ANGLE, "when a path may run in any direction"},
};

static const char *family_of(const gb_descriptor *entry) {
    return entry->kind == GB_SEARCH ? ((const gb_search *)entry)->family : NULL;
}

static size_t family_place(const gb_descriptor *entry) {
    size_t place = 0;
    while (place < G_N_ELEMENTS(families) &&
           g_strcmp0(families[place].name, family_of(entry)) != 0) {
        place++;
    }
    return place;
}

static int compare_groups(const void *first, const void *second) {
    const gb_descriptor *a = *(const gb_descriptor *const *)first;
    const gb_descriptor *b = *(const gb_descriptor *const *)second;
    if (a->kind != b->kind) {
        return (int)a->kind - (int)b->kind;
    }
    int places = (int)family_place(a) - (int)family_place(b);
    return places ? places : g_strcmp0(family_of(a), family_of(b));
}

/* The descriptors by kind and family, and then as they were registered. */
static GPtrArray *grouped_entries(const gb_registry *registry) {
    GPtrArray *entries = g_ptr_array_new();
    for (size_t i = 0; i < gb_registry_count(registry); i++) {
        g_ptr_array_add(entries, (void *)gb_registry_at(registry, i));
    }
    g_ptr_array_sort(entries, compare_groups);
    return entries;
}

typedef struct page {
    table_format format;
    GString *out;
} page;

static void append_plain(page *self, const char *text) {
    (self->format == TABLE_MARKDOWN ? append_markdown_text : append_terminal_text)(self->out, text);
}

static void append_fact(page *self, const char *name, const char *text) {
    g_string_append_printf(self->out, "%s%s: ", self->format == TABLE_MARKDOWN ? "- " : "", name);
    append_plain(self, text);
    g_string_append_c(self->out, '\n');
}

/* The names of the bits that are set, from the lowest. */
static char *join_flags(unsigned flags, const char *const *names, const char *none) {
    GString *text = g_string_new(NULL);
    for (unsigned bit = 0; names[bit]; bit++) {
        if (flags & (1U << bit)) {
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", names[bit]);
        }
    }
    return g_string_free(text->len ? text : g_string_append(text, none), FALSE);
}

static char *promises_text(unsigned promises) {
    static const char *const names[] = {"admissible", "consistent", "triangle inequality", NULL};
    return join_flags(promises, names, "none");
}

static char *guarantee_text(const gb_search *search, const gb_config *defaults) {
    double bound = search->guarantee == GB_OPTIMAL ? 1 : INFINITY;
    if (search->bound) {
        bound = search->bound(defaults, GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE);
    }
    gb_heuristic_use use;
    bool is_guided = gb_config_heuristics(defaults, 0, &use) && use.role == GB_ROLE_MAIN;
    const char *condition = is_guided ? ", given an admissible heuristic" : "";
    if (!isfinite(bound)) {
        return g_strdup("none");
    }
    return bound == 1 ? g_strconcat("optimal", condition, NULL)
                      : g_strdup_printf("at most %g times the optimum with the default options%s",
                                        bound, condition);
}

static void append_angles(page *self, gb_angles angles) {
    static const char *const uses[] = {[GB_CELLS_ONLY] = "refused",
                                       [GB_CORNERS_TOO] = "on the grid of corners",
                                       [GB_ANY_ANGLE_TOO] = "supported",
                                       [GB_ANY_ANGLE_ONLY] = "required"};
    append_fact(self, "Any-angle movement", uses[MIN((unsigned)angles, GB_ANY_ANGLE_ONLY)]);
}

static void append_search(page *self, const gb_search *search, const gb_config *defaults) {
    static const char *const features[] = {
        "4 moves",          "a diagonal cost other than sqrt2", "corner cutting",
        "weighted terrain", "costs that differ by direction",   NULL};
    g_autofree char *guarantee = guarantee_text(search, defaults);
    g_autofree char *refused = join_flags(~search->supports, features, "");
    g_autofree char *needs = promises_text(search->needs);
    if (search->family) {
        append_fact(self, "Family", search->family);
    }
    append_fact(self, "Guarantee", guarantee);
    if (*refused && search->angles != GB_ANY_ANGLE_ONLY) {
        append_fact(self, "Refuses", refused);
    }
    append_angles(self, search->angles);
    if (search->needs) {
        append_fact(self, "Needs of its heuristic", needs);
    }
    if (search->incremental) {
        append_fact(self, "When the map changes", "repairs its plan");
    }
    for (const gb_counter *counter = search->counters; counter && counter->name; counter++) {
        g_autofree char *name = g_strdup_printf(
            self->format == TABLE_MARKDOWN ? "Counter `%s`" : "Counter %s", counter->name);
        append_fact(self, name, counter->summary);
    }
}

static unsigned promises_under(const gb_config *config, gb_movement movement) {
    uint8_t letters[] = "....";
    gb_terrain terrain = {.width = 2, .height = 2, .letters = letters, .costs = {['.'] = 1}};
    gb_grid_definition definition = gb_grid_definition_default(&terrain);
    definition.movement = movement;
    gb_grid *grid = NULL;
    bool made = gb_grid_create(&definition, &grid, NULL) == GB_OK;
    unsigned promises = made ? gb_heuristic_promises(config, grid) : 0;
    gb_grid_destroy(grid);
    return promises;
}

static bool is_made_of_others(const gb_descriptor *entry) {
    for (const gb_option *option = entry->options; option && option->name; option++) {
        if (option->type == GB_OPTION_HEURISTIC) {
            return true;
        }
    }
    return false;
}

static void append_heuristic(page *self, const gb_heuristic *heuristic, const gb_config *defaults) {
    static const struct {
        const char *name;
        gb_movement movement;
    } rules[] = {
        {"Promises with 8 moves", {8, GB_SQRT2, GB_CUT_NEVER}},
        {"Promises with 8 moves and diagonals of cost 1", {8, 1, GB_CUT_NEVER}},
        {"Promises with 4 moves", {4, GB_SQRT2, GB_CUT_NEVER}},
    };
    append_angles(self, heuristic->angles);
    if (heuristic->promises_on && is_made_of_others(&heuristic->info)) {
        append_fact(self, "Promises", "depend on its parts");
        return;
    }
    for (size_t i = 0; i < (heuristic->promises_on ? G_N_ELEMENTS(rules) : 1); i++) {
        g_autofree char *promises = promises_text(promises_under(defaults, rules[i].movement));
        append_fact(self, heuristic->promises_on ? rules[i].name : "Promises", promises);
    }
}

static char *values_text(const gb_option *option) {
    static const char *const types[] = {"integer", "number", "true or false",
                                        "",        "text",   "heuristic"};
    GString *text = g_string_new(option->is_list ? "list: " : "");
    g_string_append(text, types[option->type]);
    if (option->type == GB_OPTION_CHOICE) {
        g_string_append(text, option->choices);
        g_string_replace(text, "|", ", ", 0);
    } else if (option->type <= GB_OPTION_NUMBER && (option->minimum != 0 || option->maximum != 0)) {
        g_string_append_printf(text, " from %.12g", option->minimum);
        if (isfinite(option->maximum)) {
            g_string_append_printf(text, " to %.12g", option->maximum);
        }
    }
    return g_string_free(text, FALSE);
}

static void append_options(page *self, const gb_option *options) {
    g_autoptr(table) sheet = table_create(NULL);
    table_add_column(sheet, (table_column){.key = "Option", .code = true});
    table_add_column(sheet, (table_column){.key = "Values"});
    table_add_column(sheet, (table_column){.key = "Default", .code = true});
    table_add_column(sheet, (table_column){.key = "Meaning"});
    for (const gb_option *option = options; option && option->name; option++) {
        g_autofree char *values = values_text(option);
        table_add_row(sheet);
        table_add_text(sheet, option->name);
        table_add_text(sheet, values);
        table_add_text(sheet, option->default_value);
        table_add_text(sheet, option->summary);
    }
    if (table_row_count(sheet) > 0) {
        g_string_append_c(self->out, '\n');
        table_render(sheet, self->format, self->out);
    }
}

void reference_append_entry(const gb_descriptor *entry, table_format format, GString *out) {
    page self = {format, out};
    if (format == TABLE_MARKDOWN) {
        g_string_append_printf(out, "### `%s`\n\n", entry->name);
    } else {
        g_string_append_printf(out, "%s, a %s\n", entry->name, gb_kind_name(entry->kind));
    }
    append_fact(&self, "Summary", entry->summary);
    gb_config *defaults = gb_config_create(entry);
    if (defaults && entry->kind == GB_SEARCH) {
        append_search(&self, (const gb_search *)entry, defaults);
    } else if (defaults && entry->kind == GB_HEURISTIC) {
        append_heuristic(&self, (const gb_heuristic *)entry, defaults);
    }
    gb_config_destroy(defaults);
    append_options(&self, entry->options);
}

void reference_append_overview(const gb_registry *registry, table_format format, GString *out) {
    g_autoptr(table) sheet = table_create(NULL);
    table_add_column(sheet, (table_column){.key = "Name", .code = true});
    table_add_column(sheet, (table_column){.key = "Kind"});
    table_add_column(sheet, (table_column){.key = "Family"});
    table_add_column(sheet, (table_column){.key = "Summary", .prose = true});
    g_autoptr(GPtrArray) entries = grouped_entries(registry);
    for (guint i = 0; i < entries->len; i++) {
        const gb_descriptor *entry = entries->pdata[i];
        bool opens_group = i == 0 || compare_groups(&entries->pdata[i - 1], &entries->pdata[i]);
        size_t place = family_place(entry);
        if (opens_group && i > 0) {
            table_add_section(sheet);
        }
        if (opens_group && place < G_N_ELEMENTS(families)) {
            table_add_note(sheet, "%s: %s.", families[place].name, families[place].use);
        }
        table_add_row(sheet);
        table_add_text(sheet, entry->name);
        table_add_text(sheet, gb_kind_name(entry->kind));
        table_add_text(sheet, family_of(entry));
        table_add_text(sheet, entry->summary);
    }
    table_add_note(sheet, "'gridbench list NAME' shows an entry's options.");
    table_render(sheet, format, out);
}

void reference_append_all(const gb_registry *registry, table_format format, GString *out) {
    bool markdown = format == TABLE_MARKDOWN;
    g_string_append_printf(out,
                           "%sSearches, heuristics and cost models\n\n"
                           "This page is the output of `gridbench list --all --format %s`.\n",
                           markdown ? "# " : "", table_format_names[format]);
    g_autoptr(GPtrArray) entries = grouped_entries(registry);
    const gb_descriptor *previous = NULL;
    for (guint i = 0; i < entries->len; i++) {
        const gb_descriptor *entry = entries->pdata[i];
        if (markdown && (!previous || previous->kind != entry->kind)) {
            g_string_append_printf(out, "\n## %s\n", kind_titles[entry->kind]);
        }
        g_string_append_c(out, '\n');
        reference_append_entry(entry, format, out);
        previous = entry;
    }
}
