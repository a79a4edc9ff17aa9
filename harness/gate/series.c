#include "gate/series.h"

#include "analysis/statistics.h"
#include "base/clock.h"
#include "gate/protocol.h"

#include <string.h>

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

static bool read_pass(racer_pair *self, block *times) {
    g_auto(GStrv) old = g_strsplit_set(self->sides[SIDE_OLD].reply->str, " :", -1);
    g_auto(GStrv) new = g_strsplit_set(self->sides[SIDE_NEW].reply->str, " :", -1);
    char **words[SIDE_COUNT] = {old, new};
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (g_strv_length(words[side]) != 2 * times->count) {
            return fail_protocol(self, side);
        }
        for (size_t i = 0; i < times->count; i++) {
            int64_t time_ns = MAX(g_ascii_strtoll(words[side][2 * i], NULL, 10), 1);
            int64_t *least = &times->least_ns[side][i];
            *least = *least ? MIN(*least, time_ns) : time_ns;
            times->all_ns[side][i] += time_ns;
            times->answered[side][i] |= is_answer(words[side][2 * i + 1]);
            times->late[side][i] |= g_str_equal(words[side][2 * i + 1], "time_limit");
        }
    }
    times->passes++;
    for (size_t i = 1; i < 2 * times->count; i += 2) {
        if (is_worse(old[i], new[i])) {
            gb_fail(&self->error, GB_FINDING, "a query went from %s to %s", old[i], new[i]);
            self->state = RACERS_NEW_FAILED;
            return false;
        }
    }
    return true;
}

/* The first pass also warms the caches. A block that is long anyway gets no third. */
static bool run_block(racer_pair *self, const char *queries, block *times) {
    bool has_totals =
        MIN(self->sides[SIDE_OLD].version, self->sides[SIDE_NEW].version) >= RACE_PROTOCOL_TOTALS;
    const char *verb = has_totals ? "total" : "time";
    int64_t start = clock_ns();
    for (int pass = 0; pass < PASSES; pass++) {
        if (!racers_ask(self, "%s%s", verb, queries) || !read_pass(self, times)) {
            return false;
        }
        if (pass > 0 && clock_ns() - start > 200 * block_ns) {
            break;
        }
    }
    return true;
}

static void add_query(series_times *sums, const block *times, size_t i) {
    bool by_old = times->answered[SIDE_OLD][i];
    bool by_new = times->answered[SIDE_NEW][i];
    sums->queries++;
    sums->calls += times->passes;
    if (!(by_old && (by_new || times->late[SIDE_NEW][i])) &&
        !(by_new && times->late[SIDE_OLD][i])) {
        sums->left_out++;
        return;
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

series_times series_run(racer_pair *self, size_t query_count, series_length length) {
    int64_t start = clock_ns();
    series_times sums = {0};
    int64_t spent_ns = 0;
    size_t count = 1;
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    do {
        g_autoptr(GString) queries = g_string_new(NULL);
        block times = {.count = count};
        for (size_t i = 0; i < count; i++) {
            g_string_append_printf(queries, " %zu",
                                   (size_t)gb_random_below(&self->random, query_count));
        }
        if (!run_block(self, queries->str, &times)) {
            break;
        }
        const series_times before = sums;
        for (size_t i = 0; i < count; i++) {
            spent_ns += MAX(times.least_ns[SIDE_OLD][i], times.least_ns[SIDE_NEW][i]);
            add_query(&sums, &times, i);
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
