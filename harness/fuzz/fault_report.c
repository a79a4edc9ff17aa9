#include "fuzz/fault_report.h"

#include "base/paths.h"
#include "fuzz/fault_files.h"
#include "report/table_escape.h"

#include <inttypes.h>
#include <math.h>

typedef struct page {
    GString *out;
    bool markdown;
} page;

static G_GNUC_PRINTF(3, 4) void add_text(const page *self, const char *heading_mark,
                                         const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append(self->out, self->markdown ? heading_mark : "");
    (self->markdown ? append_markdown_text : append_terminal_text)(self->out, text);
    g_string_append(self->out, self->markdown ? "\n\n" : "\n");
}

/* It is indented and not fenced, so that nothing in it can end it. */
static void add_block(const page *self, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_string_append(self->out, self->markdown ? "" : "\n");
    for (char **line = lines; *line && **line; line++) {
        g_string_append(self->out, "    ");
        append_terminal_text(self->out, g_strchomp(*line));
        g_string_append_c(self->out, '\n');
    }
    g_string_append_c(self->out, '\n');
}

/* A cell of a path shows the last digit of its place in it. */
static char cell_sign(const fuzz_case *map, const shown_path *path, int32_t x, int32_t y) {
    for (size_t i = 0; path && i < path->count; i++) {
        if (floor(path->points[i].x) == x && floor(path->points[i].y) == y) {
            return (char)('0' + i % 10);
        }
    }
    uint8_t letter = map->letters[y][x];
    return (char)(path && letter != GROUND_OBSTACLE ? '.' : letter);
}

static char *draw(const fuzz_case *map, const shown_path *answer, const shown_path *best) {
    const shown_path *paths[] = {NULL, answer, best};
    static const char *const titles[] = {"map", "its path", "a best path"};
    int width = MAX(2 * map->width + 3, 14);
    GString *picture = g_string_new(NULL);
    for (int32_t y = -1; y < map->height; y++) {
        for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
            g_autoptr(GString) row = g_string_new(y < 0 ? titles[i] : NULL);
            for (int32_t x = 0; y >= 0 && x < map->width; x++) {
                g_string_append_printf(row, "%c ", cell_sign(map, paths[i], x, y));
            }
            if (!paths[i] || paths[i]->count > 0) {
                g_string_append_printf(picture, "%-*s", width, row->str);
            }
        }
        g_string_append_c(picture, '\n');
    }
    return g_string_free(picture, FALSE);
}

/* What came before the query, in the order of time. */
static void add_history(const page *self, const fuzz_case *asked, const sighting *seen) {
    bool walks = asked->made_of->changes == GROUND_JOURNEYS;
    const case_change *next = asked->changes;
    for (int32_t i = 0; i <= seen->query; i++) {
        for (; next < asked->changes + asked->change_count &&
               (walks ? i == seen->query : next->moment <= i);
             next++) {
            g_autofree char *when =
                walks ? g_strdup_printf("After step %d of a journey", next->moment)
                      : g_strdup("Before that");
            add_text(self, "", "%s, the cell %d,%d changed from '%c' to '%c'.", when, next->at.x,
                     next->at.y, asked->letters[next->at.y][next->at.x], next->letter);
        }
        const case_query *query = &asked->queries[i];
        if (i < seen->query || walks) {
            add_text(self, "", "%s from %d,%d to %d,%d.",
                     i == seen->query ? "This journey goes" : "Before that, it was asked",
                     query->start.x, query->start.y, query->goal.x, query->goal.y);
        }
    }
}

static void add_rules(const page *self, const fuzz_case *map) {
    const ground *made_of = map->made_of;
    g_autofree char *movement = rule_value(&made_of->rules, "movement");
    g_autoptr(GString) costs = g_string_new(NULL);
    for (size_t i = 0; made_of->letter_count > 1 && i < made_of->letter_count; i++) {
        g_string_append_printf(costs, ", '%c' costs %g", made_of->letters[i].letter,
                               made_of->letters[i].cost);
        for (size_t layer = 0; layer < ground_layer_count(made_of); layer++) {
            g_string_append_printf(costs, " with %s %g",
                                   made_of->sample->terrain.layers[layer].name,
                                   ground_layer_value(made_of, layer, made_of->letters[i].letter));
        }
    }
    add_text(self, "", "The movement is %s%s.", movement, costs->str);
}

static void add_fault(const page *self, const fuzz_result *result, size_t kind,
                      const char *folder) {
    const found_fault *found = &result->faults[kind];
    const fuzz_case *asked = &found->smallest.asked;
    const sighting *seen = &found->smallest.seen;
    add_text(self, "#### ", "%s: %s on %" PRId64 " of %" PRId64 " maps (%.3g%%)",
             result->search->label, fault_names[kind], found->maps, result->maps,
             100 * (double)found->maps / (double)result->maps);
    add_text(self, "", "From %d,%d to %d,%d, %s.", seen->ends.start.x, seen->ends.start.y,
             seen->ends.goal.x, seen->ends.goal.y, seen->reason);
    add_history(self, asked, seen);
    fuzz_case still = case_still(asked, seen->moment, seen->ends);
    g_autofree char *picture = draw(&still, &seen->path, &found->best);
    add_block(self, picture);
    add_rules(self, asked);
    if (found->known_maps > 0) {
        add_text(self, "",
                 "It is known, but occurred on only %" PRId64 " of %" PRId64 " maps then.",
                 found->known_faulty_maps, found->known_maps);
    }
    g_autofree char *path = fault_path(folder, result->search, kind, "yaml");
    g_autofree char *quoted = shell_word(path);
    g_autofree char *command = g_strdup_printf(
        kind >= FAULT_INADMISSIBLE ? "gridbench audit %s" : "gridbench run %s --force", quoted);
    add_text(self, "",
             found->recurs ? "To repeat it:"
                           : "It did not recur in a new process, so it depends on chance or on an "
                             "earlier map. To try it:");
    add_block(self, command);
}

void fault_report_append(GString *out, const fuzz_result *result, const char *folder,
                         bool markdown) {
    page self = {out, markdown};
    const char *label = result->search->label;
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        const found_fault *found = &result->faults[kind];
        if (fault_is_new(found)) {
            add_fault(&self, result, kind, folder);
        } else if (found->is_known) {
            add_text(&self, "", "%s: the known fault %s occurred on %" PRId64 " maps%s.", label,
                     fault_names[kind], found->maps,
                     found->maps ? "" : "; if it is fixed, delete its files");
        }
    }
    g_autofree char *lines = NULL;
    g_autofree char *hint = rule_hint_text(&result->hint, &lines);
    if (hint) {
        add_text(&self, "", "%s: %s", label, hint);
        add_block(&self, lines);
    }
    if (result->refused_maps > 0) {
        add_text(&self, "", "%s refused %" PRId64 " more maps: %s.", label, result->refused_maps,
                 result->refusal);
    }
    if (result->starts_program) {
        add_text(&self, "",
                 "%s starts a program for each map; with `reuse` it gets through many more.",
                 label);
    }
    add_text(&self, "", "%s: %d new %s in %" PRId64 " answers on %" PRId64 " maps, in %.1f s.",
             label, result->new_faults, result->new_faults == 1 ? "fault" : "faults",
             result->answers, result->maps, (double)result->elapsed_ns / 1e9);
}

void fault_report_add_test(gate_outcome *suite, const fuzz_result *result, const char *folder) {
    g_autoptr(GString) kinds =
        g_string_new(fuzz_checked_nothing(result) ? "no answer was checked" : NULL);
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        if (fault_is_new(&result->faults[kind])) {
            g_string_append_printf(kinds, "%s%s", kinds->len ? ", " : "", fault_names[kind]);
        }
    }
    gate_case test = {result->search->label, kinds->len ? GATE_REGRESSION : GATE_PASS,
                      gate_text(suite, "%s", kinds->str)};
    g_array_append_val(suite->cases, test);
    g_autoptr(GString) text = g_string_new(NULL);
    fault_report_append(text, result, folder, false);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text->str), "\n", -1);
    for (char **line = lines; kinds->len && *line; line++) {
        gate_finding found = {test.verdict, .commit = test.label,
                              .reason = gate_text(suite, "%s", *line)};
        g_array_append_val(suite->findings, found);
    }
    gate_note(suite, "%s", lines[g_strv_length(lines) - 1]);
}
