#include "analysis/breakdown.h"

#include <math.h>

enum { NAMED_PROBLEMS = 4, LENGTH_RANGES = 5 };

static void add_part(breakdown_part *sum, breakdown_part part) {
    sum->before += part.before;
    sum->after += part.after;
    sum->count += part.count;
}

static breakdown_part *problem_part(const breakdown *self, guint problem) {
    return &g_array_index(self->problems, breakdown_part, problem);
}

void breakdown_add(breakdown *self, guint problem, double length, double before, double after) {
    if (!self->problems) {
        self->problems = g_array_new(FALSE, TRUE, sizeof(breakdown_part));
    }
    g_array_set_size(self->problems, MAX(self->problems->len, problem + 1));
    breakdown_part part = {before, after, 1};
    add_part(problem_part(self, problem), part);
    if (isfinite(length)) {
        add_part(&self->lengths[MIN(ilogb(fmax(length, 1)), LENGTH_BINS - 1)], part);
    }
}

void breakdown_clear(breakdown *self) {
    g_clear_pointer(&self->problems, g_array_unref);
}

char *change_text(double before, double after) {
    if (before == 0) {
        return g_strdup(after == 0 ? "+0.0%" : "up from 0");
    }
    double percent = 100 * (after / before - 1);
    return g_strdup_printf("%+.*f%%", fabs(percent) < 10 ? 1 : 0, percent);
}

static void append_part(GString *out, const char *name, breakdown_part part) {
    g_autofree char *change = change_text(part.before, part.after);
    g_string_append_printf(out, "%s%s %s", out->len ? ", " : "", name, change);
}

static int compare_rises(const void *first, const void *second, void *owner) {
    const breakdown_part *one = problem_part(owner, *(const guint *)first);
    const breakdown_part *other = problem_part(owner, *(const guint *)second);
    double lead = one->after * other->before - other->after * one->before;
    return (lead < 0) - (lead > 0);
}

char *breakdown_by_problem(const breakdown *self, const GPtrArray *names) {
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; self->problems && i < self->problems->len; i++) {
        if (problem_part(self, i)->count > 0) {
            g_array_append_val(order, i);
        }
    }
    g_array_sort_with_data(order, compare_rises, (void *)self);
    GString *out = g_string_new(NULL);
    breakdown_part others = {0};
    for (guint i = 0; i < order->len; i++) {
        guint problem = g_array_index(order, guint, i);
        if (i < NAMED_PROBLEMS || order->len == NAMED_PROBLEMS + 1) {
            append_part(out, names->pdata[problem], *problem_part(self, problem));
        } else {
            add_part(&others, *problem_part(self, problem));
        }
    }
    if (others.count > 0) {
        g_autofree char *name = g_strdup_printf("the other %u", order->len - NAMED_PROBLEMS);
        append_part(out, name, others);
    }
    return g_string_free(out, order->len < 2);
}

/* The longest ranges stand alone, and the shorter ones are taken together. */
char *breakdown_by_length(const breakdown *self) {
    int left = 0;
    for (int bin = 0; bin < LENGTH_BINS; bin++) {
        left += self->lengths[bin].count > 0;
    }
    if (left < 2) {
        return NULL;
    }
    GString *out = g_string_new(NULL);
    breakdown_part range = {0};
    for (int bin = 0; bin < LENGTH_BINS; bin++) {
        add_part(&range, self->lengths[bin]);
        if (self->lengths[bin].count > 0 && left-- <= LENGTH_RANGES) {
            g_autofree char *name = out->len ? g_strdup_printf("%d to %d", 1 << bin, (2 << bin) - 1)
                                             : g_strdup_printf("under %d", 2 << bin);
            append_part(out, name, range);
            range = (breakdown_part){0};
        }
    }
    return g_string_free(out, FALSE);
}
