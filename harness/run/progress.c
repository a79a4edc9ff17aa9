#include "run/progress.h"

#include "base/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_NS = 100000000, BAR_WIDTH = 30, USUAL_COLUMNS = 80 };

void workload_add_query(workload *sum, const problem_query *query) {
    double length = isfinite(query->published) ? query->published
                                               : MAX(abs(query->start.x - query->goal.x),
                                                     abs(query->start.y - query->goal.y));
    sum->queries++;
    sum->effort += 16 + length * sqrt(length); /* between following a line and flooding a disc */
}

void workload_add(workload *sum, workload more) {
    sum->queries += more.queries;
    sum->effort += more.effort;
}

static void append_duration(GString *line, double exact_seconds) {
    int64_t seconds = (int64_t)ceil(MIN(exact_seconds, 1e9));
    if (seconds < 60) {
        g_string_append_printf(line, "%" PRId64 " s", seconds);
    } else if (seconds < 3600) {
        g_string_append_printf(line, "%" PRId64 " min %" PRId64 " s", seconds / 60, seconds % 60);
    } else {
        g_string_append_printf(line, "%" PRId64 " h %" PRId64 " min", seconds / 3600,
                               seconds / 60 % 60);
    }
}

char *progress_line(const progress *self, workload done, int64_t elapsed_ns, int columns) {
    double share = done.queries < self->total.queries ? done.effort / self->total.effort : 1;
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%3d%%  %" PRId64 "/%" PRId64 " queries", (int)(share * 100),
                    done.queries, self->total.queries);
    double measured = done.effort - self->resumed.effort;
    g_autofree char *stage = notice_read(self->preparing);
    if (stage) {
        g_string_append_printf(line, "  %s", stage);
    } else if (measured > 0) {
        double left = MAX(self->total.effort - done.effort, 0);
        g_string_append(line, "  ");
        append_duration(line, (double)elapsed_ns / 1e9 * left / measured);
        g_string_append(line, " left");
    }
    /* A line that wraps cannot be drawn over. */
    if ((int)line->len + BAR_WIDTH + 3 < columns) {
        g_autofree char *filled = g_strnfill((size_t)(share * BAR_WIDTH), '#');
        g_autofree char *bar = g_strdup_printf("[%-*s] ", BAR_WIDTH, filled);
        g_string_prepend(line, bar);
    }
    g_string_truncate(line, (size_t)columns - 1);
    return g_string_free(line, FALSE);
}

progress progress_begin(workload total, workload resumed) {
    return (progress){
        .total = total, .resumed = resumed, .began = clock_ns(), .visible = isatty(STDERR_FILENO)};
}

void progress_draw(progress *self, workload done) {
    int64_t now = clock_ns();
    bool finished = done.queries == self->total.queries;
    if (!self->visible || (now - self->drawn < REDRAW_NS && !finished)) {
        return;
    }
    self->drawn = now;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    g_autofree char *line =
        progress_line(self, done, now - self->began, window.ws_col ? window.ws_col : USUAL_COLUMNS);
    fprintf(stderr, "\r%s\033[K", line);
}

void progress_erase(const progress *self) {
    if (self->visible) {
        fputs("\r\033[K", stderr);
    }
}
