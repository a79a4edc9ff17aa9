#include "store/journal.h"
#include "store/results.h"
#include "support/program.h"
#include "support/worked_results.h"

#include <sys/wait.h>
#include <unistd.h>

SCRATCH_SUITE(journal);

static const char identity[] = "the experiment\t1\nthe map a.map\t2\n";

static journal *open_journal(journal_mode mode) {
    journal *log = NULL;
    gb_error error = {0};
    cr_assert_eq(journal_open("r.h5", identity, mode, &log, &error), GB_OK, "%s", error.message);
    return log;
}

static void append(journal *log, const row_batch *batch) {
    g_autoptr(GByteArray) packed = g_byte_array_new();
    row_batch_pack(batch, packed);
    const row_batch *lent = NULL;
    cr_assert_eq(journal_append(log, packed->data, packed->len - 1, &lent, NULL), GB_ENVIRONMENT);
    cr_assert_eq(journal_append(log, packed->data, packed->len, &lent, NULL), GB_OK);
    cr_assert_eq(lent->rows[ROWS_RUNS]->len, batch->rows[ROWS_RUNS]->len);
}

static void append_query(journal *log, int32_t query, int64_t expanded) {
    g_autoptr(row_batch) batch = row_batch_create();
    run_row row = run_row_blank((row_key){.query = query});
    row.counters.expanded = expanded;
    row_batch_add(batch, ROWS_RUNS, &row);
    g_byte_array_append(batch->note, (const guint8 *)"note", 4);
    append(log, batch);
}

static results *write_and_open(journal *log) {
    worked_results worked = worked_begin((const char *[]){"a", "b", NULL});
    worked_problem(&worked, "p", "m", "");
    gb_error error = {0};
    results *file = NULL;
    cr_assert_eq(journal_write_results(log, worked.contents, &error), GB_OK, "%s", error.message);
    cr_assert_eq(results_open("r.h5", &file, &error), GB_OK, "%s", error.message);
    catalog_destroy(worked.contents);
    row_batch_destroy(worked.batch);
    return file;
}

static void note_query(void *seen, const row_batch *batch) {
    cr_assert_eq(batch->note->len, 4);
    g_string_append_printf(seen, "%d ",
                           g_array_index(batch->rows[ROWS_RUNS], run_row, 0).key.query);
}

static const char *replayed(journal *log) {
    GString *seen = g_string_new(NULL);
    cr_assert_eq(journal_replay(log, note_query, seen, NULL), GB_OK);
    return kept(g_string_free(seen, FALSE));
}

Test(journal, shuffled_rows_come_out_in_order_across_many_chunks) {
    enum { COUNT = 70001 };
    g_autofree int32_t *order = g_new0(int32_t, COUNT);
    gb_random random = {1};
    for (int32_t i = 0; i < COUNT; i++) {
        size_t other = gb_random_below(&random, (uint64_t)i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    g_autoptr(journal) log = open_journal(JOURNAL_NEW);
    g_autoptr(row_batch) batch = row_batch_create();
    for (int32_t i = 0; i < COUNT; i++) {
        run_row row = run_row_blank((row_key){0, order[i] / 6, order[i] / 3 % 2, order[i] % 3});
        row.steps = order[i];
        row_batch_add(batch, ROWS_RUNS, &row);
        if (gb_random_below(&random, 500) == 0 || i == COUNT - 1) {
            append(log, batch);
            row_batch_clear(batch);
        }
    }
    g_autoptr(results) file = write_and_open(log);
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_RUNS);
    int64_t next = 0;
    for (const run_row *row; (row = row_cursor_next(cursor)) && row->steps == next;) {
        next++;
    }
    cr_assert_eq(next, COUNT);
    cr_assert_eq(results_row_count(file, ROWS_RUNS), COUNT);
}

Test(journal, a_row_that_was_measured_again_replaces_the_first) {
    g_autoptr(journal) log = open_journal(JOURNAL_NEW);
    append_query(log, 0, 10);
    append_query(log, 0, 20);
    g_autoptr(results) file = write_and_open(log);
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_RUNS);
    cr_assert_eq(((const run_row *)row_cursor_next(cursor))->counters.expanded, 20);
    cr_assert_null(row_cursor_next(cursor));
}

Test(journal, preparations_of_several_workers_are_combined) {
    g_autoptr(journal) log = open_journal(JOURNAL_NEW);
    g_autoptr(row_batch) batch = row_batch_create();
    row_batch_add(
        batch, ROWS_PREPARATIONS,
        &(preparation_row){0, 1, 105, 5, 64, 900, .prepare_cpu_ns = 100, .prepare_threads = 1});
    row_batch_add(batch, ROWS_PREPARATIONS, &(preparation_row){0, 1, -1, -1, -1, -1, .bound = 1});
    row_batch_add(
        batch, ROWS_PREPARATIONS,
        &(preparation_row){0, 1, 87, 7, 64, 800, .prepare_cpu_ns = 150, .prepare_threads = 2});
    append(log, batch);
    g_autoptr(results) file = write_and_open(log);
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_PREPARATIONS);
    const preparation_row *row = row_cursor_next(cursor);
    cr_assert_eq(row->prepare_ns, 80 + 5 + 7);
    cr_assert_eq(row->goal_prepare_ns, 5 + 7);
    cr_assert_eq(row->allocated_bytes, 900);
    cr_assert(row->prepare_cpu_ns == 150 && row->prepare_threads == 2);
    cr_assert_null(row_cursor_next(cursor));
}

Test(journal, a_cut_or_a_flipped_byte_loses_only_the_batches_from_there_on) {
    journal *log = open_journal(JOURNAL_NEW);
    size_t ends[3];
    g_autofree char *bytes = NULL;
    for (int32_t query = 0; query < 3; query++) {
        append_query(log, query, 1);
        g_clear_pointer(&bytes, g_free);
        cr_assert(g_file_get_contents("r.h5.journal", &bytes, &ends[query], NULL));
    }
    journal_close(log);
    for (size_t at = 0; at < ends[2]; at += 5) {
        const char *expected = at < ends[0] ? "9 " : at < ends[1] ? "0 9 " : "0 1 9 ";
        for (int cut = 0; cut < 2; cut++) {
            bytes[at] ^= 0x10;
            unlink("r.h5.journal");
            cr_assert(g_file_set_contents_full("r.h5.journal", bytes, (gssize)(cut ? at : ends[2]),
                                               G_FILE_SET_CONTENTS_NONE, 0666, NULL));
            bytes[at] ^= 0x10;
            g_autoptr(journal) resumed = open_journal(JOURNAL_RESUME);
            append_query(resumed, 9, 1);
            cr_assert_str_eq(replayed(resumed), expected, "at byte %zu", at);
        }
    }
}

Test(journal, saved_work_is_kept_unless_the_caller_says_to_replace_it) {
    journal *log = open_journal(JOURNAL_NEW);
    append_query(log, 4, 1);
    journal_close(log);

    gb_error error = {0};
    cr_assert_eq(journal_open("r.h5", identity, JOURNAL_NEW, &log, &error), GB_BAD_INPUT);
    assert_contains(error.message, "--resume");
    cr_assert_eq(
        journal_open("r.h5", "the experiment\t1\nthe map a.map\t3\n", JOURNAL_RESUME, &log, &error),
        GB_BAD_INPUT);
    assert_contains(error.message, "the map a.map has changed");

    log = open_journal(JOURNAL_RESUME);
    cr_assert_str_eq(replayed(log), "4 ");
    journal_close(log);
    log = open_journal(JOURNAL_REPLACE);
    cr_assert_str_eq(replayed(log), "");
    journal_close(log);
    cr_assert_not(exists("r.h5.journal"));
}

Test(journal, a_second_process_is_refused) {
    g_autoptr(journal) log = open_journal(JOURNAL_NEW);
    append_query(log, 4, 1);
    pid_t child = fork();
    if (child == 0) {
        journal *second = NULL;
        _exit(journal_open("r.h5", identity, JOURNAL_REPLACE, &second, NULL));
    }
    int status = 0;
    waitpid(child, &status, 0);
    cr_assert_eq(WEXITSTATUS(status), GB_BAD_INPUT);
    cr_assert_str_eq(replayed(log), "4 ");
}
