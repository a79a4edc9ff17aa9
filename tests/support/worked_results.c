#include "worked_results.h"

#include "program.h"
#include "store/writer.h"

worked_results worked_begin(const char *const *labels) {
    worked_results self = {catalog_create(), row_batch_create()};
    self.contents->name = "worked";
    self.contents->repetitions = 1;
    catalog_describe_run(self.contents, 0, 1, 1);
    for (; *labels; labels++) {
        algorithm_entry entry = {catalog_keep(self.contents, *labels), "astar", "astar"};
        g_array_append_val(self.contents->algorithms, entry);
    }
    return self;
}

int32_t worked_problem(worked_results *self, const char *name, const char *map,
                       const char *variant) {
    catalog *contents = self->contents;
    int32_t index = (int32_t)contents->problems->len;
    problem_entry entry = {.name = catalog_keep(contents, name),
                           .variant = catalog_keep(contents, variant),
                           .map = catalog_keep(contents, map),
                           .family = "worked",
                           .map_hash = g_str_hash(map)};
    g_array_append_val(contents->problems, entry);
    g_auto(GStrv) parts = g_strsplit(variant, "=", 2);
    if (parts[0]) {
        setting_entry swept = {index, catalog_keep(contents, parts[0]),
                               catalog_keep(contents, parts[1]), 1};
        g_array_append_val(contents->problem_settings, swept);
    }
    return index;
}

run_row *worked_solved(worked_results *self, row_key key, int64_t expanded) {
    run_row row = run_row_blank(key);
    row.status = GB_SOLVED;
    row.check = 0;
    row.bucket = 2;
    row.cost = row.optimal_cost = row.length = 10;
    row.counters.expanded = expanded;
    row.time_ns = 1000 * expanded;
    row_batch_add(self->batch, ROWS_RUNS, &row);
    GArray *runs = self->batch->rows[ROWS_RUNS];
    return &g_array_index(runs, run_row, runs->len - 1);
}

void worked_finish(worked_results *self, const char *path, const char *experiment) {
    gb_error error = {0};
    g_autoptr(results_writer) writer = NULL;
    self->contents->experiment_text = experiment;
    cr_assert_eq(results_writer_create(path, self->contents, &writer, &error), GB_OK, "%s",
                 error.message);
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        const GArray *rows = self->batch->rows[kind];
        for (size_t i = 0; i < rows->len; i++) {
            cr_assert_eq(results_writer_add(writer, kind, rows->data + i * row_size(kind), &error),
                         GB_OK, "%s", error.message);
        }
    }
    cr_assert_eq(results_writer_finish(writer, &error), GB_OK, "%s", error.message);
    catalog_destroy(self->contents);
    row_batch_destroy(self->batch);
}

const char *csv_cell(const char *csv, const char *column, size_t row) {
    g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
    cr_assert_lt(row + 2, g_strv_length(lines), "no row %zu in:\n%s", row, csv);
    g_auto(GStrv) names = g_strsplit(lines[0], ",", -1);
    g_auto(GStrv) cells = g_strsplit(lines[row + 1], ",", -1);
    cr_assert_eq(g_strv_length(names), g_strv_length(cells), "%s", csv);
    for (size_t i = 0; names[i]; i++) {
        if (strcmp(names[i], column) == 0) {
            return kept(g_strdup(cells[i]));
        }
    }
    cr_assert_fail("no column %s in:\n%s", column, csv);
    return NULL;
}
