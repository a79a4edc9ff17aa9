/* A 95% interval must hold the truth in 92% to 98% of simulated experiments whose values are skewed
 * and whose queries resemble the others on their map. */
#include "analysis/sample.h"

#include <criterion/criterion.h>
#include <math.h>

enum { TRIALS = 1000 };

typedef enum population {
    LOG_NORMAL, /* a factor for the map times a factor for the query */
    GAMMA,      /* the same with exponential factors */
    PAIRED,     /* two algorithms that share both factors, and differ by map and by query */
    SHARE       /* 1 or 0, with a chance that depends on the map */
} population;

typedef struct design {
    population population;
    const char *statistic;
    int maps, queries; /* on a map: from 1 to twice this, unless there is one map */
} design;

static const double map_spread = 0.8;
static const double query_spread = 1;
static const double pair_spread = 0.4;

static double uniform(gb_random *random) {
    return ((double)(gb_random_next(random) >> 11U) + 0.5) / 0x1p53;
}

static double normal(gb_random *random) {
    double radius = sqrt(-2 * log(uniform(random)));
    return radius * cos(2 * G_PI * uniform(random));
}

static double factor(population kind, double spread, gb_random *random) {
    return kind == GAMMA ? -log(uniform(random)) : exp(spread * normal(random));
}

static double truth(design of, statistic wanted) {
    double variance = query_spread * query_spread + (of.maps > 1 ? map_spread * map_spread : 0);
    switch (of.population) {
    case GAMMA:
        return 1;
    case SHARE:
        return 2.0 / 3;
    case PAIRED:
        return wanted.kind == STATISTIC_GEOMETRIC_MEAN ? 1 : exp(pair_spread * pair_spread);
    default:
        if (wanted.kind == STATISTIC_MEAN) {
            return exp(variance / 2);
        }
        return wanted.fraction == 0.9 ? exp(1.2815515655446 * sqrt(variance)) : 1;
    }
}

static void add_map(design of, uint16_t map, gb_random *random, sample *values) {
    double scale = of.maps > 1 ? factor(of.population, map_spread, random) : 1;
    double advantage = exp(pair_spread * normal(random));
    double chance = sqrt(uniform(random));
    int count =
        of.maps > 1 ? 1 + (int)gb_random_below(random, 2 * (uint64_t)of.queries) : of.queries;
    for (int query = 0; query < count; query++) {
        sample_origin origin = {map, (uint16_t)query};
        double value = scale * factor(of.population, query_spread, random);
        if (of.population == PAIRED) {
            sample_add(values, origin, value * advantage * exp(pair_spread * normal(random)),
                       value);
        } else if (of.population == SHARE) {
            sample_add(values, origin, uniform(random) < chance, 1);
        } else {
            sample_add(values, origin, value, 1);
        }
    }
}

/* As with --average maps. */
static void add_mean_of_map(design of, uint16_t map, gb_random *random, sample *values) {
    sample own = {0};
    add_map(of, map, random, &own);
    sample_add(values, (sample_origin){.map = map}, own.total.values / (double)own.total.count,
               own.total.divisors / (double)own.total.count);
}

typedef void map_adder(design of, uint16_t map, gb_random *random, sample *values);

static void assert_coverage_with(map_adder *add, design of) {
    statistic wanted;
    cr_assert_eq(statistic_parse(of.statistic, &wanted, NULL), GB_OK);
    gb_random random = {1};
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        sample values = {.wanted = wanted,
                         .with_interval = true,
                         .is_share = of.population == SHARE,
                         .is_paired = of.population == PAIRED};
        for (int map = 0; map < of.maps; map++) {
            add(of, (uint16_t)map, &random, &values);
        }
        estimate found = sample_estimate(&values, (uint64_t)trial);
        covered += found.low <= truth(of, wanted) && truth(of, wanted) <= found.high;
        sample_clear(&values);
    }
    double percent = 100.0 * covered / TRIALS;
    cr_log_info("population %d, %s, %d maps: %.1f%%", of.population, of.statistic, of.maps,
                percent);
    cr_expect(percent >= 92 && percent <= 98, "%s on %d maps: %.1f%%", of.statistic, of.maps,
              percent);
}

static void assert_coverage(design of) {
    assert_coverage_with(add_map, of);
}

Test(coverage, of_a_mean_by_map) {
    assert_coverage_with(add_mean_of_map, (design){LOG_NORMAL, "mean", 12, 20});
}

Test(coverage, of_a_paired_ratio_by_map) {
    assert_coverage_with(add_mean_of_map, (design){PAIRED, "mean", 12, 20});
}

Test(coverage, of_a_mean_of_ratios) {
    assert_coverage((design){PAIRED, "mean_of_ratios", 12, 20});
}

Test(coverage, of_a_mean_of_ratios_by_map) {
    assert_coverage_with(add_mean_of_map, (design){PAIRED, "mean_of_ratios", 12, 20});
}

Test(coverage, of_a_mean_on_the_fewest_maps) {
    assert_coverage((design){LOG_NORMAL, "mean", LEAST_UNITS, 20});
}

Test(coverage, of_a_mean_on_many_maps) {
    assert_coverage((design){LOG_NORMAL, "mean", 30, 20});
}

Test(coverage, of_a_mean_on_one_map) {
    assert_coverage((design){LOG_NORMAL, "mean", 1, 30});
}

Test(coverage, of_a_mean_with_another_skew) {
    assert_coverage((design){GAMMA, "mean", 12, 20});
}

Test(coverage, of_a_paired_ratio) {
    assert_coverage((design){PAIRED, "mean", 12, 20});
}

Test(coverage, of_a_paired_ratio_on_the_fewest_maps) {
    assert_coverage((design){PAIRED, "mean", LEAST_UNITS, 20});
}

static estimate ratio_with_one_heavy_map(int queries) {
    static const double sizes[LEAST_UNITS] = {15000, 3000, 600, 70, 30};
    static const double ratios[LEAST_UNITS] = {1.5, 5, 3, 30, 4};
    sample values = {.with_interval = true, .is_paired = true};
    for (int query = 0; query < queries; query++) {
        uint16_t map = (uint16_t)(query % LEAST_UNITS);
        double ratio = ratios[map] * (query % 2 ? 1.25 : 0.75);
        sample_add(&values, (sample_origin){map, (uint16_t)query}, sizes[map] * ratio, sizes[map]);
    }
    estimate found = sample_estimate(&values, 1);
    sample_clear(&values);
    return found;
}

Test(coverage, a_ratio_of_many_queries_stays_among_their_own_ratios) {
    estimate many = ratio_with_one_heavy_map(200);
    cr_assert_eq(many.low, 1.5 * 0.75);
    cr_assert_eq(many.high, 30 * 1.25);
    cr_assert_lt(ratio_with_one_heavy_map(10).low, 1, "ten queries do not show the range");
}

Test(coverage, of_a_geometric_mean_of_ratios) {
    assert_coverage((design){PAIRED, "geomean", 12, 20});
}

Test(coverage, of_a_share) {
    assert_coverage((design){SHARE, "mean", 12, 20});
}

Test(coverage, of_a_median) {
    assert_coverage((design){LOG_NORMAL, "median", 12, 10});
}

Test(coverage, of_a_high_percentile) {
    assert_coverage((design){LOG_NORMAL, "p90", 40, 4});
}
