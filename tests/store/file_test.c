#include "store/columns.h"
#include "store/merge.h"
#include "store/writer.h"
#include "support/program.h"
#include "support/worked_results.h"

#include <glib/gstdio.h>
#include <unistd.h>

SCRATCH_SUITE(file);

static void write_small_file(const char *path) {
    worked_results worked = worked_begin((const char *[]){"first", "second", NULL});
    worked_problem(&worked, "problem", "map", "density=0.2");
    for (int32_t i = 0; i < 20; i++) {
        worked_solved(&worked, (row_key){0, i / 2, i % 2, 0}, i);
    }
    worked_finish(&worked, path, "name: small\n");
}

/* The hash of what a reader is given, or 0 if it is refused with a message. */
static guint contents_hash(const char *path) {
    g_autoptr(results) file = NULL;
    gb_error error = {0};
    if (results_open(path, &file, &error) != GB_OK) {
        cr_assert(error.status == GB_BAD_INPUT && g_str_equal(error.location, path));
        return 0;
    }
    const catalog *contents = results_catalog(file);
    g_autoptr(GString) all = g_string_new(NULL);
    g_string_printf(all, "%s %s %s %s %d", contents->name, contents->experiment_text,
                    catalog_algorithm(contents, 1)->label, catalog_problem(contents, 0)->variant,
                    contents->partial);
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_RUNS);
    for (const char *row; (row = row_cursor_next(cursor));) {
        g_string_append_len(all, row, sizeof(run_row));
    }
    return row_cursor_status(cursor, NULL) == GB_OK ? g_string_hash(all) : 0;
}

Test(file, rows_have_no_padding_and_no_field_without_a_column) {
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        size_t offset = 0;
        for (size_t i = 0; i < row_tables[kind].column_count; i++) {
            cr_assert_eq(row_tables[kind].columns[i].offset, offset, "%s", row_tables[kind].name);
            offset += row_tables[kind].columns[i].size;
        }
        cr_assert_eq(offset, kind == ROWS_RUNS ? offsetof(run_row, declared) : row_size(kind), "%s",
                     row_tables[kind].name);
    }
}

Test(file, a_flipped_bit_is_refused_or_changes_nothing) {
    write_small_file("r.h5");
    guint intact = contents_hash("r.h5");
    cr_assert_neq(intact, 0);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    cr_assert(g_file_get_contents("r.h5", &bytes, &size, NULL));
    size_t refused = 0;
    for (size_t at = 0; at < size; at += 67) {
        bytes[at] = (char)(bytes[at] ^ (1 << at % 8));
        unlink("flipped.h5");
        cr_assert(g_file_set_contents_full("flipped.h5", bytes, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0666, NULL));
        bytes[at] = (char)(bytes[at] ^ (1 << at % 8));
        guint hash = contents_hash("flipped.h5");
        cr_assert(hash == 0 || hash == intact, "byte %zu changed the contents", at);
        refused += hash == 0;
    }
    cr_assert_gt(refused, 50);
}

Test(file, what_is_no_results_file_gets_one_line_that_says_why) {
    write_small_file("r.h5");
    shell_ok("head -c 5000 r.h5 >cut.h5; : >empty.h5; echo a,b >text.h5; mkdir folder.h5; : "
             ">run.h5.journal");
    static const char *const cases[][2] = {
        {"cut.h5", "damaged or truncated"},
        {"empty.h5", "it is empty"},
        {"text.h5", "not HDF5"},
        {"folder.h5", "not a regular file"},
        {"missing.h5", "No such file"},
        {"run.h5", "--resume"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output run = shell("gridbench export %s", cases[i][0]);
        cr_assert_eq(run.exit_code, 2);
        cr_assert(g_str_has_prefix(run.err, cases[i][0]), "%s", run.err);
        assert_contains(run.err, cases[i][1]);
        cr_assert_eq(strchr(run.err, '\n')[1], '\0', "%s", run.err);
        cr_assert_str_empty(run.out);
    }
}

Test(file, a_write_that_fails_at_any_size_exits_3_and_leaves_the_older_file) {
    write_small_file("r.h5");
    GStatBuf whole;
    cr_assert_eq(g_stat("r.h5", &whole), 0);
    for (int kibibytes = 1; kibibytes * 1024L < whole.st_size; kibibytes += 2) {
        write_text("older.h5", "older");
        output run = shell("trap '' XFSZ; ulimit -f %d; gridbench merge r.h5 -o older.h5 --force",
                           kibibytes);
        cr_assert_eq(run.exit_code, 3, "%d: %s", run.exit_code, run.err);
        cr_assert_str_eq(run.err, "older.h5: cannot write it: File too large\n");
        cr_assert_str_eq(read_text("older.h5"), "older");
        cr_assert_not(exists("older.h5.draft"));
    }
}

Test(file, every_command_says_that_a_file_is_partial) {
    write_text("e.yaml", "problems: [{name: p, map: {rows: ['...']}, queries: corners}]\n"
                         "algorithms: [astar]\n");
    shell_ok("gridbench run e.yaml -o whole.h5");
    g_autoptr(results) whole = NULL;
    cr_assert_eq(results_open("whole.h5", &whole, NULL), GB_OK);
    catalog stopped = *results_catalog(whole);
    stopped.partial = 1;
    cr_assert_eq(merge_rows(&whole, 1, &stopped, "r.h5", NULL), GB_OK);
    static const char *const commands[] = {
        "table r.h5",
        "export r.h5",
        "export r.h5 --experiment",
        "export r.h5 --format github-action-benchmark",
        "plot r.h5 -o p.svg",
        "report r.h5 -o r.html",
        "solve r.h5 --query 0",
        "compare r.h5 whole.h5",
        "compare whole.h5 r.h5",
        "accept r.h5 -o b.h5",
        "merge r.h5 -o m.h5",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        output run = shell("gridbench %s", commands[i]);
        cr_assert_not_null(strstr(run.err, " is partial"), "%s: %s", commands[i], run.err);
    }
}

/* The file is never made again. tests/python/test_results.py holds its values to h5py's. */
Test(file, format_1_is_read_whole) {
    g_autoptr(results) file = NULL;
    gb_error error = {0};
    cr_assert_eq(results_open(source_path("tests/store/format-1/results.h5"), &file, &error), GB_OK,
                 "%s", error.message);
    static const size_t counts[ROW_KIND_COUNT] = {24, 12, 18, 12, 6, 2};
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_autoptr(row_cursor) cursor = results_rows(file, kind);
        size_t count = 0;
        while (row_cursor_next(cursor)) {
            count++;
        }
        cr_assert_eq(row_cursor_status(cursor, &error), GB_OK, "%s", error.message);
        cr_assert_eq(count, counts[kind], "%zu rows in %s", count, row_tables[kind].name);
    }
    cr_assert_str_eq(results_catalog(file)->experiment_text,
                     read_text(source_path("tests/store/format-1/experiment.yaml")));
}

Test(file, two_writers_cannot_share_a_name) {
    write_small_file("r.h5");
    g_autoptr(catalog) contents = catalog_create();
    g_autoptr(results_writer) writer = NULL;
    cr_assert_eq(results_writer_create("out.h5", contents, &writer, NULL), GB_OK);
    output second = shell("gridbench merge r.h5 -o out.h5");
    cr_assert_eq(second.exit_code, 2);
    assert_contains(second.err, "another gridbench is writing");
    cr_assert(exists("out.h5.draft") && !exists("out.h5"));
}
