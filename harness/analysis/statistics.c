#include "analysis/statistics.h"

#include <glib.h>
#include <math.h>

/* Hoare's selection: puts the value of `rank` in its sorted place, with none larger before it. The
 * pivots are scattered, since rows often come sorted or in a pattern. */
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank) {
    gb_random random = {0};
    ptrdiff_t first = 0;
    ptrdiff_t last = count - 1;
    while (first < last) {
        double pivot = values[first + gb_random_below(&random, (uint64_t)(last - first + 1))];
        ptrdiff_t left = first;
        ptrdiff_t right = last;
        while (left <= right) {
            while (values[left] < pivot) {
                left++;
            }
            while (values[right] > pivot) {
                right--;
            }
            if (left <= right) {
                double swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        first = right < rank ? left : first;
        last = rank < left ? right : last;
    }
}

double statistics_quantile(double *values, size_t count, double fraction) {
    if (count == 0) {
        return NAN;
    }
    double position = fraction * (double)(count - 1);
    size_t rank = (size_t)position;
    select_rank(values, (ptrdiff_t)count, (ptrdiff_t)rank);
    double next = INFINITY;
    for (size_t i = rank + 1; i < count; i++) {
        next = values[i] < next ? values[i] : next;
    }
    double weight = position - (double)rank;
    if (weight == 0 || next == values[rank]) {
        return values[rank];
    }
    return values[rank] + weight * (next - values[rank]);
}

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22). */
static double incomplete_beta(double a, double b, double x) {
    if (x <= 0 || x >= 1) {
        return x <= 0 ? 0 : 1;
    }
    if (x > (a + 1) / (a + b + 2)) {
        return 1 - incomplete_beta(b, a, 1 - x);
    }
    double tail = 1;
    for (int step = 200; step >= 0; step--) {
        double m = step;
        double even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2));
        double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
        tail = 1 + odd / (1 + even / tail);
    }
    double logarithm = lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x);
    return exp(logarithm) / (a * tail);
}

double student_probability(double t, double degrees) {
    double tail = incomplete_beta(degrees / 2, 0.5, degrees / (degrees + t * t)) / 2;
    return t > 0 ? 1 - tail : tail;
}

double student_quantile(double probability, double degrees) {
    /* Bisects the angle whose tangent is t, since that has bounds. */
    double low = -M_PI_2;
    double high = M_PI_2;
    for (int step = 0; step < 56; step++) {
        double middle = (low + high) / 2;
        if (student_probability(tan(middle), degrees) < probability) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return tan((low + high) / 2);
}
