#include "run/tally.h"

#include "problems/letters.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

tally tally_begin(const survey *surveyed) {
    return (tally){.wrong_lengths = g_new0(int64_t, surveyed->source->problem_count),
                   .dependent_on = g_new0(int32_t, surveyed->source->algorithm_count)};
}

void tally_end(tally *self) {
    g_clear_pointer(&self->wrong_lengths, g_free);
    g_clear_pointer(&self->dependent_on, g_free);
}

receipt tally_add(tally *self, const row_batch *batch) {
    receipt note;
    memcpy(&note, batch->note->data, sizeof note);
    workload_add(&self->done, note.work);
    self->wrong_lengths[note.queries.problem] += note.wrong_lengths;
    self->startup_ns += note.startup_ns;
    const GArray *preparations = batch->rows[ROWS_PREPARATIONS];
    for (guint i = 0; i < preparations->len; i++) {
        const preparation_row *row = &g_array_index(preparations, preparation_row, i);
        if (row->depends_on_earlier > 0 && !self->dependent_on[row->algorithm]) {
            self->dependent_on[row->algorithm] = row->problem + 1;
        }
    }
    const GArray *runs = batch->rows[ROWS_RUNS];
    self->has_faults |= batch->rows[ROWS_FAILURES]->len > 0;
    for (guint i = 0; i < runs->len && !self->has_faults; i++) {
        self->has_faults = run_row_is_finding(&g_array_index(runs, run_row, i));
    }
    return note;
}

/* A file with several maps is several problems. Other entries and variants that use the same file
 * repeat its queries, and are not counted again. */
static void warn_of_file(const tally *self, const survey *surveyed, size_t first) {
    const problem_entry *named = catalog_problem(surveyed->contents, (int32_t)first);
    const char *path = surveyed->problems[first].scenario;
    int64_t wrong = 0;
    size_t queries = 0;
    int64_t on_water = 0;
    for (size_t i = 0; i < surveyed->source->problem_count; i++) {
        const problem_entry *other = catalog_problem(surveyed->contents, (int32_t)i);
        if (g_strcmp0(surveyed->problems[i].scenario, path) == 0 &&
            strcmp(other->name, named->name) == 0 && strcmp(other->variant, named->variant) == 0) {
            wrong += self->wrong_lengths[i];
            on_water += MIN((int64_t)surveyed->problems[i].ends_on_water, self->wrong_lengths[i]);
            queries += surveyed->spans[i].count;
        }
    }
    if (on_water == wrong) {
        warning("%s: %" PRId64 " of %zu queries have a published length, but an end %s", path,
                wrong, queries, blocked_letter_text(LETTER_WATER));
        return;
    }
    warning("%s: %" PRId64 " of %zu published lengths do not fit the map, so the file is wrong or "
            "was made for another version of it; the referee's own optimum was used instead",
            path, wrong, queries);
}

static void warn_of_algorithms(const tally *self, const survey *surveyed, int64_t worked_ns) {
    const int64_t noticed_ns = 1000000000;
    const experiment *source = surveyed->source;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        if (self->dependent_on[i]) {
            warning("the answers of '%s' depend on earlier queries or on chance: on %s it answered "
                    "one query in two ways. Each row counts the work that its query first took",
                    source->algorithms[i].label,
                    catalog_problem(surveyed->contents, self->dependent_on[i] - 1)->name);
        }
    }
    if (source->problem_count > 1 && self->startup_ns > MAX(worked_ns / 2, noticed_ns)) {
        fputs(
            "Most of this run went to starting a program for each map. If it keeps nothing of one "
            "map for the next, let it declare `reuse`: reuse=True in Python, or \"reuse\": true "
            "in its reply to `prepare`.\n",
            stderr);
    }
}

void tally_warn(const tally *self, const survey *surveyed, int64_t worked_ns) {
    warn_of_algorithms(self, surveyed, worked_ns);
    g_autoptr(GHashTable) blamed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < surveyed->source->problem_count; i++) {
        const char *path = surveyed->problems[i].scenario;
        if (self->wrong_lengths[i] > 0 && path && g_hash_table_add(blamed, (void *)path)) {
            warn_of_file(self, surveyed, i);
        }
    }
}
