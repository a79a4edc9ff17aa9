#include "report/summary.h"

#include "report/claims.h"
#include "report/summary_view.h"

#include <stdio.h>

const char *const summary_part_names[PART_COUNT] = {"summary", "journeys", "smoothing", "published",
                                                    "claims"};

enum { VIEW_COUNT = PART_SMOOTHING + 1 };

/* All that is summed up in the one pass over the file. */
typedef struct summary_pass {
    summary_view views[VIEW_COUNT];
    claim_set *claims;
    summary *published;
    GPtrArray *claim_summaries;
} summary_pass;

static void summary_pass_clear(summary_pass *pass) {
    for (size_t part = 0; part < VIEW_COUNT; part++) {
        summary_view_clear(&pass->views[part]);
    }
    claim_set_destroy(pass->claims);
    summary_destroy(pass->published);
    g_ptr_array_unref(pass->claim_summaries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(summary_pass, summary_pass_clear)

static void destroy_summary(void *destroyed) {
    summary_destroy(destroyed);
}

static gb_status run_pass(const results *file, const summary_options *options, summary_pass *pass,
                          gb_error *error) {
    static const row_kind sources[VIEW_COUNT] = {ROWS_RUNS, ROWS_JOURNEYS, ROWS_SMOOTHINGS};
    const catalog *contents = results_catalog(file);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < options->where_count; i++) {
        TRY(condition_check(contents, options->where[i], error));
    }
    for (summary_part part = PART_SUMMARY; part <= PART_SMOOTHING; part++) {
        if (part == PART_SUMMARY ||
            (!options->columns && results_row_count(file, sources[part]) > 0)) {
            TRY(summary_view_create(file, part, options, &pass->views[part], error));
            g_ptr_array_add(all, pass->views[part].source);
        }
    }
    TRY(claim_set_load(contents, options->claims_path, &pass->claims, error));
    if (pass->claims->published.row_count > 0) {
        TRY(published_summary_create(contents, &pass->claims->published, options, &pass->published,
                                     error));
        g_ptr_array_add(all, pass->published);
    }
    for (size_t i = 0; i < pass->claims->claims->len; i++) {
        summary *added = NULL;
        TRY(claim_summary_create(contents, &g_array_index(pass->claims->claims, claim, i), &added,
                                 error));
        g_ptr_array_add(pass->claim_summaries, added);
        g_ptr_array_add(all, added);
    }
    return summaries_fill(file, (summary **)all->pdata, all->len, error);
}

gb_status summary_tables_create(const results *file, const summary_options *options,
                                summary_tables *tables, gb_error *error) {
    *tables = (summary_tables){0};
    g_auto(summary_pass)
        pass = {.claim_summaries = g_ptr_array_new_with_free_func(destroy_summary)};
    TRY(run_pass(file, options, &pass, error));
    if (options->where && pass.views[PART_SUMMARY].source->row_count == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "nothing matches --where; --by KEY shows a key's values");
    }
    for (size_t part = 0; part < VIEW_COUNT; part++) {
        if (pass.views[part].source) {
            tables->parts[part] = summary_view_table(&pass.views[part]);
        }
    }
    if (pass.published) {
        tables->parts[PART_PUBLISHED] =
            published_comparison(&pass.claims->published, pass.published, options);
    }
    if (pass.claims->claims->len > 0) {
        tables->parts[PART_CLAIMS] =
            verdict_table(pass.claims->claims, (summary **)pass.claim_summaries->pdata,
                          options->format, tables->verdicts);
    }
    return GB_OK;
}

void summary_tables_clear(summary_tables *tables) {
    for (size_t part = 0; part < PART_COUNT; part++) {
        g_clear_pointer(&tables->parts[part], table_destroy);
    }
}

void summary_tables_print(const summary_tables *tables, table_format format) {
    const char *separator = "";
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (tables->parts[part]) {
            fputs(separator, stdout);
            table_print(tables->parts[part], format);
            separator = "\n";
        }
    }
}

gb_status summary_tables_enforce(const summary_tables *tables, gb_error *error) {
    size_t failing = tables->verdicts[CLAIM_FAILS];
    if (failing > 0) {
        return gb_fail(error, GB_FINDING, "%zu %s", failing,
                       failing == 1 ? "claim fails" : "claims fail");
    }
    if (!tables->parts[PART_CLAIMS]) {
        warning("--strict has no claims to judge");
    } else if (tables->verdicts[CLAIM_UNDECIDED] > 0) {
        warning("no claim fails, but %zu could not be decided", tables->verdicts[CLAIM_UNDECIDED]);
    }
    return GB_OK;
}

gb_status summary_print(const char *path, bool strict, gb_error *error) {
    g_autoptr(results) file = NULL;
    g_auto(summary_tables) tables = {0};
    TRY(results_open_quietly(path, &file, error));
    TRY(summary_tables_create(file, &(summary_options){.format = TABLE_TEXT}, &tables, error));
    summary_tables_print(&tables, TABLE_TEXT);
    return strict ? summary_tables_enforce(&tables, error) : GB_OK;
}
