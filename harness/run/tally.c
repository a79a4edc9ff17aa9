#include "run/tally.h"

#include "problems/letters.h"

#include <inttypes.h>
#include <string.h>

tally tally_begin(const survey *surveyed) {
    return (tally){.wrong_lengths = g_new0(int64_t, surveyed->source->problem_count)};
}

void tally_end(tally *self) {
    g_clear_pointer(&self->wrong_lengths, g_free);
}

receipt tally_add(tally *self, const row_batch *batch) {
    receipt note;
    memcpy(&note, batch->note->data, sizeof note);
    workload_add(&self->done, note.work);
    self->wrong_lengths[note.queries.problem] += note.wrong_lengths;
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

void tally_warn(const tally *self, const survey *surveyed) {
    g_autoptr(GHashTable) blamed = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < surveyed->source->problem_count; i++) {
        const char *path = surveyed->problems[i].scenario;
        if (self->wrong_lengths[i] > 0 && path && g_hash_table_add(blamed, (void *)path)) {
            warn_of_file(self, surveyed, i);
        }
    }
}
