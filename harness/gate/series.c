#include "gate/series.h"

#include "analysis/statistics.h"
#include "base/clock.h"
#include "gate/protocol.h"

#include <inttypes.h>
#include <math.h>

enum { PASSES = 3, LONGEST_BLOCK = 64 };
static const int64_t block_ns = 1000000;
static const int64_t grace_ns = 2000000000;

/* Silence is a failure only if the old racer needed under a tenth of that time. */
static racers_state judge_replies(racer_pair *self) {
    const racer *old = &self->sides[SIDE_OLD];
    const racer *new = &self->sides[SIDE_NEW];
    if (old->kind == REPLY_ERROR || old->kind == REPLY_DIED) {
        self->error = old->error;
        return RACERS_BROKEN;
    }
    if (old->kind == REPLY_SILENT ||
        (new->kind == REPLY_SILENT && old->waited_ns >= new->waited_ns / 10)) {
        return RACERS_LATE;
    }
    self->error = new->error;
    return new->kind == REPLY_OK ? RACERS_OPEN : RACERS_NEW_FAILED;
}

bool racers_ask(racer_pair *self, const char *format, ...) {
    if (self->state == RACERS_OPEN && clock_ns() > self->deadline) {
        self->state = RACERS_LATE;
    }
    if (self->state != RACERS_OPEN) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *request = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    uint64_t first = gb_random_below(&self->random, SIDE_COUNT);
    for (uint64_t turn = 0; turn < SIDE_COUNT; turn++) {
        racer_ask(&self->sides[first ^ turn], request, MAX(self->deadline - clock_ns(), grace_ns));
    }
    self->state = judge_replies(self);
    return self->state == RACERS_OPEN;
}

typedef struct block {
    size_t count;
    size_t passes;
    size_t places[LONGEST_BLOCK]; /* of its queries */
    int64_t indices[LONGEST_BLOCK];
    double lengths[LONGEST_BLOCK];
    int64_t least_ns[SIDE_COUNT][LONGEST_BLOCK];
    int64_t all_ns[SIDE_COUNT][LONGEST_BLOCK];
    bool answered[SIDE_COUNT][LONGEST_BLOCK]; /* in any pass */
    bool late[SIDE_COUNT][LONGEST_BLOCK];     /* likewise: it met the time limit */
} block;

static bool is_answer(const char *status) {
    return g_str_equal(status, "solved") || g_str_equal(status, "no_path") ||
           g_str_equal(status, "blocked_endpoint");
}

static bool is_limit(const char *status) {
    return g_str_has_suffix(status, "_limit");
}

/* Being fast by giving up, or by being wrong, is no gain. A time limit counts with its time. */
static bool is_worse(const char *old, const char *new) {
    if (g_str_equal(new, old) || g_str_equal(new, "solved") || g_str_equal(new, "time_limit")) {
        return false;
    }
    return is_answer(old) || (is_limit(old) && !is_limit(new) && !is_answer(new));
}

static bool fail_protocol(racer_pair *self, int side) {
    fail_at(&self->error, (location){.file = self->sides[side].path},
            "it broke the race protocol: %s", self->sides[side].reply->str);
    self->state = RACERS_BROKEN;
    return false;
}

/* The parts of a reply to `total`, for each query. Version 2 has only the first two. */
enum { FIELD_TIME, FIELD_ANSWER, FIELD_INDEX, FIELD_LENGTH, FIELD_COUNT };

static void read_query(block *times, int side, size_t i, char **fields, size_t field_count) {
    int64_t time_ns = MAX(g_ascii_strtoll(fields[FIELD_TIME], NULL, 10), 1);
    int64_t *least = &times->least_ns[side][i];
    *least = *least ? MIN(*least, time_ns) : time_ns;
    times->all_ns[side][i] += time_ns;
    times->answered[side][i] |= is_answer(fields[FIELD_ANSWER]);
    times->late[side][i] |= g_str_equal(fields[FIELD_ANSWER], "time_limit");
    if (field_count == FIELD_COUNT && isnan(times->lengths[i])) {
        times->indices[i] = g_ascii_strtoll(fields[FIELD_INDEX], NULL, 10);
        times->lengths[i] = g_ascii_strtod(fields[FIELD_LENGTH], NULL);
    }
}

static bool read_pass(racer_pair *self, block *times) {
    g_auto(GStrv) old = g_strsplit_set(self->sides[SIDE_OLD].reply->str, " :", -1);
    g_auto(GStrv) new = g_strsplit_set(self->sides[SIDE_NEW].reply->str, " :", -1);
    char **words[SIDE_COUNT] = {old, new};
    size_t strides[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        strides[side] =
            self->sides[side].version > RACE_OLDEST_PROTOCOL ? FIELD_COUNT : FIELD_INDEX;
        if (g_strv_length(words[side]) != strides[side] * times->count) {
            return fail_protocol(self, side);
        }
        for (size_t i = 0; i < times->count; i++) {
            read_query(times, side, i, words[side] + strides[side] * i, strides[side]);
        }
    }
    times->passes++;
    for (size_t i = 0; i < times->count; i++) {
        const char *before = old[strides[SIDE_OLD] * i + FIELD_ANSWER];
        const char *after = new[strides[SIDE_NEW] * i + FIELD_ANSWER];
        if (is_worse(before, after)) {
            g_autofree char *query = times->indices[i] < 0
                                         ? g_strdup("a query")
                                         : g_strdup_printf("query %" PRId64, times->indices[i]);
            gb_fail(&self->error, GB_FINDING, "%s went from %s to %s", query, before, after);
            self->state = RACERS_NEW_FAILED;
            return false;
        }
    }
    return true;
}

/* The first pass also warms the caches. A block that is long anyway gets no third. */
static bool run_block(racer_pair *self, const char *queries, block *times) {
    int64_t start = clock_ns();
    for (int pass = 0; pass < PASSES; pass++) {
        if (!racers_ask(self, "total%s", queries) || !read_pass(self, times)) {
            return false;
        }
        if (pass > 0 && clock_ns() - start > 200 * block_ns) {
            break;
        }
    }
    return true;
}

static void record_query(series_subject subject, const block *times, size_t i) {
    int64_t key = (int64_t)subject.problem * INT32_MAX + (int64_t)times->places[i];
    query_times *query = g_hash_table_lookup(subject.queries, &key);
    if (!query) {
        query = g_new(query_times, 1);
        *query = (query_times){key, subject.problem, times->indices[i], times->lengths[i], 0, {0}};
        g_hash_table_add(subject.queries, query);
    }
    query->draws++;
    for (int side = 0; side < SIDE_COUNT; side++) {
        query->least_ns[side] += (double)times->least_ns[side][i];
    }
}

static void add_query(series_times *sums, series_subject subject, const block *times, size_t i) {
    bool by_old = times->answered[SIDE_OLD][i];
    bool by_new = times->answered[SIDE_NEW][i];
    sums->queries++;
    sums->calls += times->passes;
    if (!(by_old && (by_new || times->late[SIDE_NEW][i])) &&
        !(by_new && times->late[SIDE_OLD][i])) {
        sums->left_out++;
        return;
    }
    if (subject.queries) {
        record_query(subject, times, i);
    }
    sums->timed_calls += times->passes;
    sums->cut += !by_new && !times->late[SIDE_OLD][i];
    for (int side = 0; side < SIDE_COUNT; side++) {
        sums->least_ns[side] += times->least_ns[side][i];
        sums->all_ns[side] += times->all_ns[side][i];
    }
}

static bool goes_on(series_length length, const series_times *sums, int64_t elapsed_ns) {
    return elapsed_ns < length.duration_ns ||
           (sums->calls < length.calls && elapsed_ns < length.longest_ns);
}

series_times series_run(racer_pair *self, series_subject subject, series_length length) {
    int64_t start = clock_ns();
    series_times sums = {0};
    int64_t spent_ns = 0;
    size_t count = 1;
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    do {
        g_autoptr(GString) queries = g_string_new(NULL);
        block times = {.count = count};
        for (size_t i = 0; i < count; i++) {
            times.places[i] = (size_t)gb_random_below(&self->random, subject.query_count);
            times.indices[i] = -1;
            times.lengths[i] = NAN;
            g_string_append_printf(queries, " %zu", times.places[i]);
        }
        if (!run_block(self, queries->str, &times)) {
            break;
        }
        const series_times before = sums;
        for (size_t i = 0; i < count; i++) {
            spent_ns += MAX(times.least_ns[SIDE_OLD][i], times.least_ns[SIDE_NEW][i]);
            add_query(&sums, subject, &times, i);
        }
        if (sums.timed_calls > before.timed_calls) {
            double ratio = (double)(sums.least_ns[SIDE_NEW] - before.least_ns[SIDE_NEW]) /
                           (double)(sums.least_ns[SIDE_OLD] - before.least_ns[SIDE_OLD]);
            g_array_append_val(ratios, ratio);
        }
        size_t fitting = (size_t)(block_ns * (int64_t)sums.queries / spent_ns);
        count = CLAMP(fitting, 1, MIN(2 * count, LONGEST_BLOCK));
    } while (goes_on(length, &sums, clock_ns() - start));
    sums.median_ratio = statistics_quantile((double *)(void *)ratios->data, ratios->len, 0.5);
    return sums;
}
