#include "run/run.h"

#include "base/clock.h"
#include "base/inputs.h"
#include "process/cache_flush.h"
#include "run/pool.h"
#include "run/provenance.h"
#include "store/results.h"

#include <inttypes.h>
#include <stdio.h>

static gb_status check_absent(const run_options *options, gb_error *error) {
    if (options->force || options->resume || !g_file_test(options->output, G_FILE_TEST_EXISTS)) {
        return GB_OK;
    }
    g_autoptr(results) file = NULL;
    gb_error unreadable = {0};
    bool partial = results_open_quietly(options->output, &file, &unreadable) == GB_OK &&
                   results_catalog(file)->partial;
    return fail_at(error, (location){.file = options->output},
                   partial ? "holds partial results; complete them with --resume, or start again "
                             "with --force"
                           : "exists already; replace it with --force, or give -o another name");
}

/* For --resume with nothing in the journal: whether the results file is this very run, finished. */
static gb_status check_finished(const catalog *contents, const run_options *options, bool *finished,
                                gb_error *error) {
    if (!g_file_test(options->output, G_FILE_TEST_EXISTS)) {
        return GB_OK;
    }
    g_autoptr(results) file = NULL;
    gb_error unreadable = {0};
    if (results_open_quietly(options->output, &file, &unreadable) == GB_OK) {
        const catalog *old = results_catalog(file);
        if (old->fingerprint == contents->fingerprint && old->shards->len == 1 &&
            catalog_shard(old, 0)->index == options->part.index &&
            catalog_shard(old, 0)->count == options->part.count) {
            *finished = !old->partial;
            if (old->partial) {
                warning("the journal of %s is gone, so its queries are run again", options->output);
            }
            return GB_OK;
        }
    }
    return options->force ? GB_OK
                          : fail_at(error, (location){.file = options->output},
                                    "cannot resume: the experiment, an input, a plugin, the shard "
                                    "or the program has changed; start again with --force");
}

typedef struct run {
    const run_options *options;
    worker_orders orders;
    journal *log;
    tally count;
    int64_t began;
} run;

static void skip_saved(void *user, const row_batch *batch) {
    run *self = user;
    receipt note = tally_add(&self->count, batch);
    schedule_skip(self->orders.work, &note.queries);
    provenance_add_conditions(self->orders.surveyed->contents,
                              (const char *)batch->note->data + sizeof note);
}

static gb_status write_results(run *self, gb_error *error) {
    survey *surveyed = self->orders.surveyed;
    int64_t done = self->count.done.queries;
    surveyed->contents->partial = done < surveyed->total.queries;
    if (!surveyed->contents->partial || done > 0) {
        TRY(journal_write_results(self->log, surveyed->contents, error));
    }
    if (surveyed->contents->partial) {
        warning("stopped after %" PRId64 " of %" PRId64 " queries; the same command with --resume "
                "completes %s",
                done, surveyed->total.queries, self->options->output);
    } else {
        journal_remove(self->log);
        tally_warn(&self->count, surveyed, (clock_ns() - self->began) * self->options->workers);
    }
    return GB_OK;
}

static gb_status measure_all(run *self, run_end *end, gb_error *error) {
    const survey *surveyed = self->orders.surveyed;
    /* Again, now that the journal's lock is held: another run may have just finished. */
    TRY(check_absent(self->options, error));
    TRY(journal_replay(self->log, skip_saved, self, error));
    if (self->count.done.queries > 0) {
        fprintf(stderr, "resuming: %" PRId64 " of %" PRId64 " queries were saved\n",
                self->count.done.queries, surveyed->total.queries);
    } else if (self->options->resume) {
        bool finished = false;
        TRY(check_finished(surveyed->contents, self->options, &finished, error));
        if (finished) {
            fprintf(stderr, "%s is complete already\n", self->options->output);
            return GB_OK;
        }
    }
    TRY(pool_run(&self->orders, self->log, &self->count, &end->stopped_by, error));
    end->faultless = !self->count.has_faults;
    return write_results(self, error);
}

static void print_plan(const survey *surveyed, const run_options *options) {
    const experiment *source = surveyed->source;
    printf("problems:    %zu\nqueries:     %" PRId64 "\nalgorithms:  %zu\n", source->problem_count,
           surveyed->total.queries, source->algorithm_count);
    for (size_t i = 0; i < source->algorithm_count; i++) {
        printf("  %s\n", source->algorithms[i].label);
    }
    printf("repetitions: %d\nrows:        %" PRId64 "\noutput:      %s\n", source->repetitions,
           surveyed->total.queries * (int64_t)source->algorithm_count * source->repetitions,
           options->output);
    printf("fingerprint: %016" PRIx64 "\n", surveyed->contents->fingerprint);
}

gb_status run_experiment(const experiment *source, const run_options *options, run_end *end,
                         gb_error *error) {
    *end = (run_end){0};
    g_autoptr(survey) surveyed = NULL;
    TRY(survey_create(source, options->part, &surveyed, error));
    catalog *contents = surveyed->contents;
    TRY(output_check(options->output, error));
    contents->command = catalog_keep(contents, options->command);
    catalog_describe_run(contents, options->part.index, options->part.count, options->workers);
    g_autofree char *identity = NULL;
    TRY(provenance_seal(contents, options->instructions, &identity, error));
    if (options->dry_run) {
        survey_warn(surveyed);
        print_plan(surveyed, options);
        return GB_OK;
    }
    TRY(check_absent(options, error));
    if (source->cold && !options->instructions) {
        cache_flush_prepare();
    }

    journal_mode mode = options->resume  ? JOURNAL_RESUME
                        : options->force ? JOURNAL_REPLACE
                                         : JOURNAL_NEW;
    g_autoptr(journal) log = NULL;
    TRY(journal_open(options->output, identity, mode, &log, error));
    survey_warn(surveyed);
    g_autofree char *conditions = provenance_conditions(contents);
    run self = {.options = options,
                .orders = {.source = source,
                           .surveyed = surveyed,
                           .work = schedule_create(surveyed->spans, source->problem_count,
                                                   options->workers),
                           .workers = options->workers,
                           .conditions = conditions},
                .log = log,
                .began = clock_ns(),
                .count = tally_begin(surveyed)};
    gb_status status = measure_all(&self, end, error);
    tally_end(&self.count);
    schedule_destroy(self.orders.work);
    return status;
}
