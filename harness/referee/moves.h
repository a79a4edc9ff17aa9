/* The referee's own reading of the movement rules. Private to referee/. */
#ifndef HARNESS_REFEREE_MOVES_H
#define HARNESS_REFEREE_MOVES_H

#include "referee/referee.h"

typedef struct rules {
    const gb_terrain *terrain;
    gb_movement movement;
    gb_tariff *tariff;
} rules;

static inline bool rules_passable(const rules *game, int32_t x, int32_t y) {
    return gb_terrain_cost(game->terrain, x, y) > 0;
}

/* For a diagonal move between two passable cells. */
static inline bool rules_corner_allows(const rules *game, gb_point from, gb_point to) {
    int blocked = !rules_passable(game, from.x, to.y) + !rules_passable(game, to.x, from.y);
    switch (game->movement.corner_cutting) {
    case GB_CUT_NEVER:
        return blocked == 0;
    case GB_CUT_ONE_BLOCKED:
        return blocked <= 1;
    default:
        return true;
    }
}

static inline bool is_diagonal(gb_point from, gb_point to) {
    return from.x != to.x && from.y != to.y;
}

/* For a legal move. */
static inline double rules_move_cost(const rules *game, gb_point from, gb_point to) {
    gb_price price = gb_tariff_price(game->tariff, from, to);
    return price.rate * (is_diagonal(from, to) ? game->movement.diagonal_cost : 1) + price.charge;
}

#endif
