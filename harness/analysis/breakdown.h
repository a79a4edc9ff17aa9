/* Where a figure changed: its sums before and after, by problem and by the length of the query. */
#ifndef HARNESS_ANALYSIS_BREAKDOWN_H
#define HARNESS_ANALYSIS_BREAKDOWN_H

#include <glib.h>

typedef struct breakdown_part {
    double before, after;
    size_t count;
} breakdown_part;

enum { LENGTH_BINS = 24 };

/* It starts as zeros. */
typedef struct breakdown {
    GArray *problems;                    /* breakdown_part, by the problem's number */
    breakdown_part lengths[LENGTH_BINS]; /* bin i holds the lengths below 2^(i + 1) */
} breakdown;

/* `length` is that of the path, in cells, or NaN without a path. */
void breakdown_add(breakdown *self, guint problem, double length, double before, double after);
void breakdown_clear(breakdown *self);

/* Both give text such as "maze +80%, rooms +2%", or NULL where there are not two parts to tell
 * apart. The caller frees it with g_free. `names` are by the problem's number. */
char *breakdown_by_problem(const breakdown *self, const GPtrArray *names);
char *breakdown_by_length(const breakdown *self);

/* "+0.4%", "-37%" or "+1200%". The caller frees it with g_free. */
char *change_text(double before, double after);

#endif
