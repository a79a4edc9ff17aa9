#include "report/summary.h"

#include "report/claims.h"
#include "report/published.h"
#include "report/solve_command.h"
#include "report/summary_rows.h"
#include "report/summary_view.h"

#include <stdio.h>

const char *const summary_part_names[PART_COUNT] = {"summary", "journeys", "smoothing", "published",
                                                    "claims"};

enum { VIEW_COUNT = PART_SMOOTHING + 1 };

/* All that is summed up in the one pass over the file. */
typedef struct summary_pass {
    summary_view views[VIEW_COUNT];
    claim_set *claims;
    GPtrArray *reproductions;

    GPtrArray *claim_summaries;
} summary_pass;

static void summary_pass_clear(summary_pass *pass) {
    for (size_t part = 0; part < VIEW_COUNT; part++) {
        summary_view_clear(&pass->views[part]);
    }
    g_ptr_array_unref(pass->reproductions);

    claim_set_destroy(pass->claims);
    g_ptr_array_unref(pass->claim_summaries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(summary_pass, summary_pass_clear)

/* Adds their summaries to `all`. */
static gb_status start_reproductions(const catalog *contents, const summary_options *options,
                                     summary_pass *pass, GPtrArray *all, gb_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t part = 0; part < PART_COUNT; part++) {
        g_ptr_array_add(names, (void *)summary_part_names[part]);
    }
    const char *wanted = options->published_name;
    for (guint i = 0; i < pass->claims->published->len; i++) {
        const published_table *each = &g_array_index(pass->claims->published, published_table, i);
        if (each->name) {
            g_ptr_array_add(names, (void *)each->name);
        }
        if (wanted && g_strcmp0(wanted, each->name) != 0) {
            continue;
        }
        reproduction *added = NULL;
        TRY(reproduction_create(contents, each, &added, error));
        g_ptr_array_add(pass->reproductions, added);
        g_ptr_array_extend(all, added->summaries, NULL, NULL);
    }
    return wanted && pass->reproductions->len == 0
               ? gb_fail_unknown(error, "table", wanted, (const char **)names->pdata, names->len)
               : GB_OK;
}

/* Programs get one table. */
static gb_status add_published_tables(const GPtrArray *all, const summary_options *options,
                                      summary_tables *tables, gb_error *error) {
    for (guint i = 0; i < all->len; i++) {
        TRY(reproduction_finish(all->pdata[i], error));
        count_verdicts(all->pdata[i], tables->verdicts);
        if (format_is_for_people(options->format)) {
            g_ptr_array_add(tables->parts[PART_PUBLISHED], published_grid(all->pdata[i], options));
        }
    }
    if (all->len > 0 && !format_is_for_people(options->format)) {
        g_ptr_array_add(tables->parts[PART_PUBLISHED], published_list(all));
    }
    return GB_OK;
}

static gb_status run_pass(const results *file, const summary_options *options, summary_pass *pass,
                          gb_error *error) {
    static const row_kind sources[VIEW_COUNT] = {ROWS_RUNS, ROWS_JOURNEYS, ROWS_SMOOTHINGS};
    const catalog *contents = results_catalog(file);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    TRY(claim_set_load(contents, options->claims_path, &pass->claims, error));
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

    TRY(start_reproductions(contents, options, pass, all, error));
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
    for (size_t part = 0; part < PART_COUNT; part++) {
        tables->parts[part] = g_ptr_array_new_with_free_func((GDestroyNotify)table_destroy);
    }
    g_auto(summary_pass) pass = {
        .reproductions = g_ptr_array_new_with_free_func((GDestroyNotify)reproduction_destroy),

        .claim_summaries = g_ptr_array_new_with_free_func((GDestroyNotify)summary_destroy)};
    TRY(run_pass(file, options, &pass, error));
    if (options->where && pass.views[PART_SUMMARY].source->row_count == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "nothing matches --where; --by KEY shows a key's values");
    }
    for (size_t part = 0; part < VIEW_COUNT; part++) {
        if (pass.views[part].source) {
            g_ptr_array_add(tables->parts[part], summary_view_table(&pass.views[part]));
        }
    }
    TRY(options->sort ? table_sort(tables->parts[PART_SUMMARY]->pdata[0], options->sort, error)
                      : GB_OK);
    if (pass.claims->claims->len > 0) {
        g_ptr_array_add(tables->parts[PART_CLAIMS],
                        verdict_table(pass.claims->claims, (summary **)pass.claim_summaries->pdata,
                                      options->format, tables->verdicts));
    }
    return add_published_tables(pass.reproductions, options, tables, error);
}

void summary_tables_clear(summary_tables *tables) {
    for (size_t part = 0; part < PART_COUNT; part++) {
        g_clear_pointer(&tables->parts[part], g_ptr_array_unref);
    }
}

void summary_tables_print(const summary_tables *tables, summary_part only, table_format format) {
    const char *separator = "";
    for (summary_part part = 0; part < PART_COUNT; part++) {
        for (guint i = 0; (only == PART_COUNT || only == part) && i < tables->parts[part]->len;
             i++) {
            fputs(separator, stdout);
            table_print(tables->parts[part]->pdata[i], format);
            separator = "\n";
        }
    }
}

gb_status summary_tables_enforce(const summary_tables *tables, gb_error *error) {
    size_t failing = tables->verdicts[CLAIM_FAILS];
    if (failing > 0) {
        return gb_fail(error, GB_FINDING, "%zu %s", failing,
                       failing == 1 ? "claim or published figure fails"
                                    : "claims or published figures fail");
    }
    if (tables->verdicts[CLAIM_HOLDS] + tables->verdicts[CLAIM_UNDECIDED] == 0) {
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
    bool has_more =
        !strict && tables.parts[PART_PUBLISHED]->len + tables.parts[PART_CLAIMS]->len > 0;
    if (has_more) {
        g_ptr_array_set_size(tables.parts[PART_PUBLISHED], 0);
        g_ptr_array_set_size(tables.parts[PART_CLAIMS], 0);
    }
    summary_tables_print(&tables, PART_COUNT, TABLE_TEXT);
    if (has_more) {
        g_autofree char *tally = verdict_counts_text(tables.verdicts);
        g_autoptr(GString) command = g_string_new("gridbench table");
        append_shell_word(command, path);
        printf("\nPublished figures and claims: %s. To see them:\n  %s\n", tally, command->str);
    }
    return strict ? summary_tables_enforce(&tables, error) : GB_OK;
}
