#include "analysis/signed_rank.h"

#include <float.h>
#include <math.h>

/* Above this many differences the normal approximation takes over, as in SciPy. */
enum { MOST_EXACT = 50 };

static int compare_sizes(const void *first, const void *second) {
    double a = fabs(*(const double *)first);
    double b = fabs(*(const double *)second);
    return (a > b) - (a < b);
}

/* The chance that the ranks which get a positive sign sum to `sum` or less. Shared ranks end in .5,
 * so the sums are counted in halves. */
static double exact_tail(const double *ranks, size_t count, double sum) {
    size_t limit = (size_t)(2 * sum);
    g_autofree double *ways = g_new0(double, limit + 1);
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        size_t rank = (size_t)(2 * ranks[i]);
        for (size_t total = limit; total >= rank; total--) {
            ways[total] += ways[total - rank];
        }
    }
    double all = 0;
    for (size_t total = 0; total <= limit; total++) {
        all += ways[total];
    }
    return ldexp(all, -(int)count);
}

double signed_rank_p_value(GArray *differences) {
    g_array_sort(differences, compare_sizes);
    double *values = (double *)(void *)differences->data;
    size_t count = differences->len;
    for (; count > 0 && values[0] == 0; count--) {
        values++;
    }
    double sums[2] = {0}; /* of the negative ranks, and of the positive */
    double variance = 0;
    for (size_t first = 0, end = 0; first < count;) {
        while (end < count && fabs(values[end]) == fabs(values[first])) {
            end++;
        }
        for (double rank = (double)(first + 1 + end) / 2; first < end; first++) {
            sums[values[first] > 0] += rank;
            variance += rank * rank / 4;
            values[first] = rank;
        }
    }
    double p = count <= MOST_EXACT ? 2 * exact_tail(values, count, fmin(sums[0], sums[1]))
                                   : erfc(fabs(sums[1] - sums[0]) / 2 / sqrt(2 * variance));
    return CLAMP(p, DBL_MIN, 1);
}

void holm_correct(double *p_values, size_t count) {
    g_autofree double *raw = g_memdup2(p_values, count * sizeof *raw);
    for (size_t i = 0; i < count; i++) {
        size_t no_smaller = 0;
        for (size_t j = 0; j < count; j++) {
            no_smaller += raw[j] >= raw[i];
        }
        for (size_t j = 0; j < count; j++) {
            if (raw[j] >= raw[i]) {
                p_values[j] = fmax(p_values[j], fmin(raw[i] * (double)no_smaller, 1));
            }
        }
    }
}
