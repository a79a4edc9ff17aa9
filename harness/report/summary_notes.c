#include "report/summary_notes.h"

#include <string.h>

const char *const answer_names[ANSWER_KIND_COUNT] = {
    "not run",         "solved",       "no path", "blocked endpoint", "time limit",
    "expansion limit", "memory limit", "crashed", "wrong answer"};

static void note_unanswered(table *out, const char *label, const summary_row *total) {
    g_autoptr(GString) list = g_string_new(NULL);
    size_t left_out = total->unanswered - total->broken;
    size_t unexplained = left_out;
    for (answer_kind kind = 0; kind < ANSWER_KIND_COUNT; kind++) {
        size_t count = total->answers[kind] - (kind == ANSWER_WRONG ? total->broken : 0);
        if (kind != ANSWER_SOLVED && !answer_denies_path(kind) && count > 0) {
            g_string_append_printf(list, ", %s: %zu", answer_names[kind], count);
            unexplained -= count;
        }
    }
    if (unexplained > 0) {
        g_string_append_printf(list, ", no path where another found one: %zu", unexplained);
    }
    g_autofree char *kept = g_strdup_printf(
        ", except that %zu with a legal path count in length, cost and optimality", total->kept);
    table_add_caveat(out, INCOMPLETE_MARK,
                     "%s %s %zu of %zu queries (%s). Its figures leave them out%s.", label,
                     total->answers[ANSWER_WRONG] > total->broken ? "failed on" : "did not answer",
                     left_out, total->queries, list->str + strlen(", "), total->kept ? kept : "");
}

typedef enum row_fact { DISTURBED, OWN_CLOCK, ROUND_TRIP, PREPARE_DISTURBED, DEPENDENT } row_fact;

/* The algorithms that it is true of; empty if there is none. */
static GString *list_algorithms(const summary *source, const GPtrArray *rows, row_fact fact) {
    guint algorithm_count = source->contents->algorithms->len;
    g_autofree size_t *counts = g_new0(size_t, 2 * (size_t)algorithm_count);
    size_t *queries = counts + algorithm_count;
    for (guint i = 0; i < rows->len; i++) {
        const summary_row *row = rows->pdata[i];
        const size_t by_fact[] = {row->timing.disturbed, row->timing.own_clock,
                                  row->timing.round_trip, row->timing.prepare_disturbed,
                                  row->depends_on_earlier};
        counts[row->algorithm] += by_fact[fact];
        queries[row->algorithm] += row->answers[ANSWER_SOLVED] + row->broken;
    }
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < algorithm_count; i++) {
        if (counts[i] > 0) {
            g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "",
                                   catalog_algorithm(source->contents, (int32_t)i)->label);
        }
        if (fact < PREPARE_DISTURBED && counts[i] > 0 &&
            (fact == DISTURBED || counts[i] < queries[i])) {
            g_string_append_printf(list, " (%zu of %zu queries)", counts[i], queries[i]);
        }
    }
    return list;
}

void add_coverage_notes(table *out, const summary *source, const GPtrArray *rows) {
    int32_t algorithm_count = (int32_t)source->contents->algorithms->len;
    g_autofree summary_row *totals = g_new0(summary_row, algorithm_count);
    bool pools_variants = false;
    size_t seeds = 0;
    bool hides_baseline = false;
    for (size_t i = 0; i < rows->len; i++) {
        const summary_row *row = rows->pdata[i];
        summary_row *total = &totals[row->algorithm];
        total->queries += row->queries;
        total->unanswered += row->unanswered;
        total->kept += row->kept;
        total->broken += row->broken;
        for (answer_kind kind = 0; kind < ANSWER_KIND_COUNT; kind++) {
            total->answers[kind] += row->answers[kind];
        }
        pools_variants |= row->variants > MAX(row->seeds, 1);
        seeds = MAX(seeds, row->seeds);
        hides_baseline |= row->baseline_is_incomplete;
    }
    size_t without_path = 0;
    size_t blocked = 0;
    for (int32_t algorithm = 0; algorithm < algorithm_count; algorithm++) {
        const summary_row *total = &totals[algorithm];
        without_path =
            MAX(without_path, total->queries - total->unanswered - total->answers[ANSWER_SOLVED]);
        blocked = MAX(blocked, total->answers[ANSWER_BLOCKED_ENDPOINT]);
        const char *label = catalog_algorithm(source->contents, algorithm)->label;
        if (total->broken > 0) {
            table_add_caveat(out, INCOMPLETE_MARK,
                             "%s broke its promise on %zu of %zu queries. Those paths are legal, "
                             "so its figures include them.",
                             label, total->broken, total->queries);
        }
        if (total->unanswered > total->broken) {
            note_unanswered(out, label, total);
        }
    }
    g_autoptr(GString) dependent = list_algorithms(source, rows, DEPENDENT);
    if (dependent->len > 0) {
        table_add_caveat(out, "",
                         "Answers depend on earlier queries, so the work holds for this order "
                         "only, and is not ranked: %s.",
                         dependent->str);
    }
    if (hides_baseline && totals[source->baseline].queries == 0) {
        table_add_caveat(out, "",
                         "The baseline failed on some queries. Ratios leave out those that it did "
                         "not finish with a legal path.");
    }
    if (without_path > 0) {
        table_add_note(out, "%zu %s no path, and %s left out.", without_path,
                       without_path == 1 ? "query has" : "queries have",
                       without_path == 1 ? "is" : "are");
    }
    if (blocked > 0) {
        table_add_note(
            out,
            "In %zu %s, the start or the goal is on an obstacle or within a robot's radius of one.",
            blocked, blocked == 1 ? "query" : "queries");
    }
    if (seeds > 1 && source->average != AVERAGE_SEEDS) {
        table_add_note(out, "Rows pool %zu seeds; --average seeds shows the spread over them.",
                       seeds);
    }
    if (pools_variants) {
        table_add_note(out, "Rows pool several variants; group by variant to part them.");
    }
}

static void append_machine(GString *text, const results *part) {
    const shard_entry *shard = catalog_shard(results_catalog(part), 0);
    g_string_append_printf(text, "%s (%s, %.10s)", results_path(part), shard->cpu, shard->date);
}

static bool same_machine(const shard_entry *first, const shard_entry *second) {
    return strcmp(first->host, second->host) == 0 && strcmp(first->cpu, second->cpu) == 0;
}

static char *other_runs_sentence(const results *file) {
    const results *first = results_part(file, 0);
    bool elsewhere = false;
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 1; results_part(file, i); i++) {
        elsewhere |= !same_machine(catalog_shard(results_catalog(first), 0),
                                   catalog_shard(results_catalog(results_part(file, i)), 0));
        g_string_append(list, i > 1 ? ", " : "");
        append_machine(list, results_part(file, i));
    }
    g_string_append(list, ", against ");
    append_machine(list, first);
    return g_strdup_printf("Timed %s: %s.",
                           elsewhere ? "on another machine, and not comparable" : "in another run",
                           list->str);
}

static bool has_several_cpus(const results *file) {
    for (size_t part = 0; results_part(file, part); part++) {
        const catalog *contents = results_catalog(results_part(file, part));
        for (int32_t i = 0; i < (int32_t)contents->shards->len; i++) {
            const char *cpu = catalog_shard(contents, i)->cpu;
            /* A resumed shard lists the CPU of every attempt. */
            if (strstr(cpu, "; ") || strcmp(cpu, catalog_shard(contents, 0)->cpu) != 0) {
                return true;
            }
        }
    }
    return false;
}

static void add_cold_sentence(GPtrArray *sentences, const results *file) {
    size_t parts = 0;
    size_t cold = 0;
    for (; results_part(file, parts); parts++) {
        cold += results_catalog(results_part(file, parts))->cold == 1;
    }
    if (cold > 0) {
        g_ptr_array_add(sentences,
                        g_strdup(cold == parts ? "Queries were timed with cold caches."
                                               : "Only some of the files have cold queries."));
    }
}

GPtrArray *timing_sentences(const summary *source, const GPtrArray *rows, bool other_run) {
    static const char *const openings[] = {
        [DISTURBED] = "Times may be too long, since the core was shared while they were taken",
        [OWN_CLOCK] = "Timed by the program's own clock, and not by gridbench",
        [ROUND_TRIP] = "Timed from the request to the reply, which includes the pipe"};
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    if (other_run) {
        g_ptr_array_add(sentences, other_runs_sentence(source->file));
    }
    add_cold_sentence(sentences, source->file);
    if (has_several_cpus(source->file)) {
        g_ptr_array_add(sentences, g_strdup("The shards were timed on different kinds of CPU."));
    }
    for (row_fact fact = DISTURBED; fact <= ROUND_TRIP; fact++) {
        g_autoptr(GString) list = list_algorithms(source, rows, fact);
        if (list->len > 0) {
            g_ptr_array_add(sentences, g_strdup_printf("%s: %s.", openings[fact], list->str));
        }
    }
    return sentences;
}

void add_timing_notes(table *out, const summary *source, const GPtrArray *rows, bool other_run) {
    g_autoptr(GPtrArray) sentences = timing_sentences(source, rows, other_run);
    for (guint i = 0; i < sentences->len; i++) {
        table_add_caveat(out, other_run && i == 0 ? OTHER_RUN_MARK : "", "%s",
                         (char *)sentences->pdata[i]);
    }
}

void add_preparation_note(table *out, const summary *source, const GPtrArray *rows) {
    g_autoptr(GString) list = list_algorithms(source, rows, PREPARE_DISTURBED);
    if (list->len > 0) {
        table_add_caveat(out, "", "The core was shared during a preparation of: %s.", list->str);
    }
}
