/* The priorities XDP and XUP, with which a best-first search stays within a factor w of the optimum
 * without reopening. XDP allows less error near the start and more near the goal, and XUP the
 * reverse. Chen and Sturtevant, "Conditions for Avoiding Node Re-expansions in Bounded Suboptimal
 * Search", 2019:
 *
 *   XDP = (g + (2w - 1) h + sqrt((g - h)^2 + 4 w g h)) / 2w
 *   XUP = (g + h + sqrt((g + h)^2 + 4 w (w - 1) h^2)) / 2w
 *
 * Their piecewise linear forms are from the same authors' "Necessary and Sufficient Conditions for
 * Avoiding Reopenings in Best First Suboptimal Search with General Bounding Functions", 2021:
 *
 *   pwXD = g + h             while g < h,           and then (g + (2w - 1) h) / w
 *   pwXU = g / (2w - 1) + h  while g < (2w - 1) h,  and then (g + h) / w
 *
 * For w = n / d, a key is 2n times the priority, rounded down exactly. So equal priorities tie, and
 * the order is the same on every machine. A key rises by at least d when g rises by 1, so the
 * rounding costs nothing of the guarantee. */
#ifndef GRIDBENCH_SEARCH_CONVEX_PRIORITY_H
#define GRIDBENCH_SEARCH_CONVEX_PRIORITY_H

#include "../../core/fraction.h"
#include "best_first.h"

#include <gridbench/base.h>

#include <stdlib.h>

/* Bits 32 to 95 of a product. */
static inline uint64_t gb_middle_of_product(uint64_t a, uint64_t b) {
    uint64_t low = a & UINT32_MAX;
    return (a >> 32U) * b + low * (b >> 32U) + (low * (b & UINT32_MAX) >> 32U);
}

/* The square root of a^2 + b c, rounded down; it is below 2^62. A guess that is within 1 of it has
 * a square so close that the difference survives when the products wrap around. */
static inline gb_cost gb_root_of_sum(gb_cost a, gb_cost b, gb_cost c) {
    double guess = sqrt((double)a * (double)a + (double)b * (double)c) + 0.5;
    uint64_t root = (uint64_t)(gb_cost)guess;
    if (guess > 0x1p49) {
        /* A double is too short for that, but a step of Newton's method mends it. */
        int64_t excess = (int64_t)(gb_middle_of_product((uint64_t)a, (uint64_t)a) +
                                   gb_middle_of_product((uint64_t)b, (uint64_t)c) -
                                   gb_middle_of_product(root, root));
        root += (uint64_t)llround((double)excess * 0x1p31 / guess);
    }
    uint64_t sum = (uint64_t)a * (uint64_t)a + (uint64_t)b * (uint64_t)c;
    return (gb_cost)root - ((int64_t)(sum - root * root) < 0);
}

static inline gb_cost gb_xdp_key(gb_fraction weight, gb_cost g, gb_cost h) {
    gb_cost n = weight.numerator;
    gb_cost d = weight.denominator;
    return d * g + (2 * n - d) * h + gb_root_of_sum(d * llabs(g - h), 2 * n * g, 2 * d * h);
}

static inline gb_cost gb_xup_key(gb_fraction weight, gb_cost g, gb_cost h) {
    gb_cost n = weight.numerator;
    gb_cost d = weight.denominator;
    return d * (g + h) + gb_root_of_sum(d * (g + h), 2 * n * h, 2 * (n - d) * h);
}

static inline gb_cost gb_pwxd_key(gb_fraction weight, gb_cost g, gb_cost h) {
    gb_cost n = weight.numerator;
    gb_cost d = weight.denominator;
    return g < h ? 2 * n * (g + h) : 2 * (d * g + (2 * n - d) * h);
}

static inline gb_cost gb_pwxu_key(gb_fraction weight, gb_cost g, gb_cost h) {
    gb_cost n = weight.numerator;
    gb_cost d = weight.denominator;
    gb_cost m = 2 * n - d;
    if (d * g >= m * h) {
        return 2 * d * (g + h);
    }
    /* 2n d g / m is d g + d d g / m, which is taken in parts that cannot overflow. */
    return d * g + d * g / m * d + d * g % m * d / m + 2 * n * h;
}

static inline gb_cost gb_convex_key(gb_key_shape shape, gb_fraction weight, gb_cost g, gb_cost h) {
    switch (shape) {
    case GB_XDP:
        return gb_xdp_key(weight, g, h);
    case GB_XUP:
        return gb_xup_key(weight, g, h);
    case GB_PWXD:
        return gb_pwxd_key(weight, g, h);
    default:
        return gb_pwxu_key(weight, g, h);
    }
}

#endif
