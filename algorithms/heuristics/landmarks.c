/* The differential heuristic. For any landmark L, the triangle inequality gives
 * d(a, b) >= d(L, b) - d(L, a) and d(a, b) >= d(a, L) - d(b, L); the estimate is the largest of
 * these. It is consistent. Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets
 * Graph Theory", 2005; Sturtevant et al., "Memory-Based Heuristics for Explicit State Spaces",
 * 2009.
 *
 * A landmark has a column for d(L, cell). Where costs differ by direction it has a second one for
 * -d(cell, L); elsewhere that would be the first one negated. */
#include "landmarks.h"

#include "pivots.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { PLACE_FARTHEST, PLACE_RANDOM };

static const gb_option options[] = {
    {"count", GB_OPTION_INTEGER, "landmarks in each connected region", "8", .minimum = 1,
     .maximum = 1024},
    GB_PLACEMENT_OPTION,
    GB_GEOMETRIC_OPTION,
    GB_BYTES_PER_CELL_OPTION,
    {0},
};

static gb_cost estimate_packed(gb_embedding *table, gb_point from, gb_point to) {
    gb_packed_reader here = gb_packed_row(&table->packed, from);
    gb_packed_reader there = gb_embedding_goal_row(table, to);
    gb_cost highest = 0;
    for (size_t column = 0; column < table->columns; column++) {
        gb_cost difference = gb_packed_next(&there) - gb_packed_next(&here);
        difference = table->grid->symmetric ? llabs(difference) : difference;
        highest = difference > highest ? difference : highest;
    }
    return gb_embedding_estimate(table, highest * table->quantum, from, to);
}

/* Out of line, so that choosing the vector code saves no registers. */
static __attribute__((noinline)) gb_cost estimate_plainly(gb_embedding *table, gb_point from,
                                                          gb_point to) {
    if (table->is_packed) {
        return estimate_packed(table, from, to);
    }
    const gb_cost *here = gb_embedding_visit(table, from);
    const gb_cost *there = gb_embedding_row(table, gb_grid_cell(table->grid, to));
    gb_cost highest = gb_formula_at(table->geometric, from, to);
    gb_cost lowest = 0;
    for (size_t column = 0; column < table->columns; column++) {
        gb_cost difference = there[column] - here[column];
        highest = difference > highest ? difference : highest;
        lowest = difference < lowest ? difference : lowest;
    }
    return table->grid->symmetric && -lowest > highest ? -lowest : highest;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

static inline AVX2 __m256i larger(__m256i a, __m256i b) {
    return _mm256_blendv_epi8(a, b, _mm256_cmpgt_epi64(b, a));
}

/* The same on a symmetric grid, four columns at a time. */
static AVX2 gb_cost estimate_with_avx2(const gb_embedding *table, gb_point from, gb_point to) {
    const __m256i *here = (const __m256i *)gb_embedding_visit(table, from);
    const __m256i *there = (const __m256i *)gb_embedding_row(table, gb_grid_cell(table->grid, to));
    __m256i highest = _mm256_setzero_si256();
    for (size_t i = 0; i < table->columns / 4; i++) {
        __m256i rise = _mm256_sub_epi64(there[i], here[i]);
        __m256i falls = _mm256_cmpgt_epi64(here[i], there[i]);
        highest = larger(highest, _mm256_sub_epi64(_mm256_xor_si256(rise, falls), falls));
    }
    highest = larger(highest, _mm256_permute2x128_si256(highest, highest, 1));
    highest = larger(highest, _mm256_unpackhi_epi64(highest, highest));
    gb_cost own = _mm_cvtsi128_si64(_mm256_castsi256_si128(highest));
    gb_cost geometric = gb_formula_at(table->geometric, from, to);
    return own > geometric ? own : geometric;
}
#endif

static gb_cost estimate(void *state, gb_point from, gb_point to) {
    gb_embedding *table = state;
#ifdef __x86_64__
    if (table->uses_avx2) {
        return estimate_with_avx2(table, from, to);
    }
#endif
    return estimate_plainly(table, from, to);
}

static bool measure(gb_embedding *table, gb_pivots *pivots, size_t landmark) {
    const gb_grid *grid = table->grid;
    if (!grid->symmetric) {
        if (!gb_pivots_flood(pivots, gb_embedding_inward, table)) {
            return false;
        }
        gb_embedding_set_column(table, table->columns / 2 + landmark, pivots->flood.distances, -1);
    }
    if (!gb_pivots_flood(pivots, gb_embedding_outward, table)) {
        return false;
    }
    gb_embedding_set_column(table, landmark, pivots->flood.distances, 1);
    return true;
}

static bool place_randomly(gb_embedding *table, gb_pivots *pivots, size_t count) {
    for (size_t landmark = 0; landmark < count; landmark++) {
        gb_pivots_choose_randomly(pivots);
        if (!measure(table, pivots, landmark)) {
            return false;
        }
    }
    return true;
}

/* The first landmark is the cell farthest from a random one. */
static bool place_farthest(gb_embedding *table, gb_pivots *pivots, size_t count) {
    if (!gb_pivots_flood(pivots, gb_embedding_outward, table)) {
        return false;
    }
    const gb_cost *distances = pivots->flood.distances;
    gb_cost *to_nearest = pivots->scores;
    for (size_t landmark = 0; landmark < count; landmark++) {
        gb_pivots_choose(pivots, landmark == 0 ? distances : to_nearest);
        if (!measure(table, pivots, landmark)) {
            return false;
        }
        for (gb_cell cell = 0; cell < table->grid->cell_count; cell++) {
            if (landmark == 0 || distances[cell] < to_nearest[cell]) {
                to_nearest[cell] = distances[cell];
            }
        }
    }
    return true;
}

static bool place(gb_embedding *table, const gb_setup *setup) {
    size_t count = setup->grid->symmetric ? table->columns : table->columns / 2;
    bool randomly = gb_config_choice(setup->config, "placement") == PLACE_RANDOM;
    gb_pivots pivots;
    bool done =
        gb_pivots_open(&pivots, setup) &&
        (randomly ? place_randomly(table, &pivots, count) : place_farthest(table, &pivots, count));
    gb_pivots_close(&pivots);
    return done;
}

gb_embedding_recipe gb_landmarks_recipe(const gb_grid *grid) {
    return (gb_embedding_recipe){"count", grid->symmetric ? 1 : 2, .fill = place};
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    return gb_embedding_accepts(gb_landmarks_recipe(grid), grid, config, error);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    gb_status status = gb_embedding_create(gb_landmarks_recipe(setup->grid), setup, state, error);
#ifdef __x86_64__
    if (status == GB_OK) {
        gb_embedding *table = *state;
        table->uses_avx2 = __builtin_cpu_supports("avx2") && setup->grid->symmetric &&
                           !table->is_packed && table->columns % 4 == 0;
    }
#endif
    return status;
}

static bool survives(void *state, const gb_cell *cells, size_t count) {
    return gb_embedding_survives(state, estimate, cells, count);
}

const gb_heuristic gb_landmarks = {
    .info = GB_HEURISTIC_INFO("landmarks",
                              "the differential heuristic, from distances to landmarks", options),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .exact = estimate,
    .create = create,
    .destroy = gb_embedding_destroy,
    .survives = survives,
    .accepts = accepts,
};
