/* Cases with all that a benchmark's queries avoid. */
#include "fuzz/case.h"

typedef struct generation {
    gb_random random;
    fuzz_case *made;
} generation;

static int32_t below(generation *self, int32_t bound) {
    return (int32_t)gb_random_below(&self->random, (uint64_t)bound);
}

static bool one_in(generation *self, int32_t count) {
    return below(self, count) == 0;
}

/* Mostly tiny. Some are a line, some cross the 32 or 64 cells of a machine word, and a few have
 * room for several clusters of a hierarchy. */
static void choose_size(generation *self) {
    int32_t most = one_in(self, 48)   ? CASE_MOST_SIDE
                   : one_in(self, 12) ? 24
                   : one_in(self, 3)  ? 5
                                      : 10;
    int32_t along = one_in(self, 24) ? CASE_MOST_SIDE - below(self, 44) : 1 + below(self, most);
    int32_t across = one_in(self, 16) ? 1 : 2 + below(self, most - 1);
    bool is_wide = one_in(self, 2);
    self->made->width = is_wide ? along : across;
    self->made->height = is_wide ? across : along;
}

static uint8_t any_passable(generation *self) {
    const ground *made_of = self->made->made_of;
    return made_of->letters[below(self, (int32_t)made_of->letter_count)].letter;
}

static gb_point any_cell(generation *self) {
    int32_t x = below(self, self->made->width);
    return (gb_point){x, below(self, self->made->height)};
}

static void scatter(generation *self) {
    static const int32_t percents[] = {0, 5, 10, 20, 30, 45};
    fuzz_case *made = self->made;
    int32_t blocked = percents[below(self, G_N_ELEMENTS(percents))];
    int32_t weighted = 2 * percents[below(self, G_N_ELEMENTS(percents))];
    for (int32_t y = 0; y < made->height; y++) {
        for (int32_t x = 0; x < made->width; x++) {
            made->letters[y][x] = below(self, 100) < blocked    ? GROUND_OBSTACLE
                                  : below(self, 100) < weighted ? any_passable(self)
                                                                : made->made_of->letters[0].letter;
        }
    }
}

/* Straight or diagonal. Some reach the border, and the others leave a way round each end. */
static void draw_wall(generation *self) {
    fuzz_case *made = self->made;
    int32_t dx = below(self, 3) - 1;
    int32_t dy = dx ? below(self, 3) - 1 : 2 * below(self, 2) - 1;
    int32_t left = 1 + below(self, MAX(made->width, made->height));
    for (gb_point at = any_cell(self);
         left-- > 0 && at.x >= 0 && at.y >= 0 && at.x < made->width && at.y < made->height;
         at.x += dx, at.y += dy) {
        made->letters[at.y][at.x] = GROUND_OBSTACLE;
    }
}

/* Around the start of one of the sample's queries, so that it is not all obstacle. */
static void cut_piece(generation *self, const problem *sample) {
    fuzz_case *made = self->made;
    const gb_terrain *whole = &sample->terrain;
    made->width = MIN(made->width, whole->width);
    made->height = MIN(made->height, whole->height);
    gb_point start = sample->queries[gb_random_below(&self->random, sample->query_count)].start;
    gb_point offset = any_cell(self);
    int32_t left = CLAMP(start.x - offset.x, 0, whole->width - made->width);
    int32_t top = CLAMP(start.y - offset.y, 0, whole->height - made->height);
    for (int32_t y = 0; y < made->height; y++) {
        for (int32_t x = 0; x < made->width; x++) {
            size_t cell = (size_t)(top + y) * (size_t)whole->width + (size_t)(left + x);
            made->letters[y][x] = ground_letter_at(made->made_of, cell);
        }
    }
}

/* It is made passable if no passable one turns up. */
static gb_point choose_end(generation *self) {
    fuzz_case *made = self->made;
    for (int tries = 8;; tries--) {
        gb_point at = any_cell(self);
        at.x = one_in(self, 8) ? below(self, 2) * (made->width - 1) : at.x;
        at.y = one_in(self, 8) ? below(self, 2) * (made->height - 1) : at.y;
        uint8_t *letter = &made->letters[at.y][at.x];
        *letter = tries == 0 ? made->made_of->letters[0].letter : *letter;
        if (*letter != GROUND_OBSTACLE) {
            return at;
        }
    }
}

/* Some share an end with the one before, or go back. Most cases have none that stays in its cell,
 * since a crash on that would hide all other faults. */
static void choose_queries(generation *self) {
    fuzz_case *made = self->made;
    bool may_stay = one_in(self, 4);
    int32_t wanted = MIN(2 * made->width * made->height, CASE_MOST_QUERIES);
    case_query query = {0};
    for (int32_t i = 0; i < wanted; i++) {
        case_query last = query;
        query.start = i > 0 && one_in(self, 8) ? last.start : choose_end(self);
        query.goal = i > 0 && one_in(self, 4) ? last.goal : choose_end(self);
        query = i > 0 && one_in(self, 8) ? (case_query){last.goal, last.start} : query;
        query.goal = may_stay && one_in(self, 8) ? query.start : query.goal;
        bool stays = query.start.x == query.goal.x && query.start.y == query.goal.y;
        if (!stays || may_stay || (i + 1 == wanted && made->query_count == 0)) {
            made->queries[made->query_count++] = query;
        }
    }
}

static void choose_changes(generation *self) {
    fuzz_case *made = self->made;
    bool walks = made->made_of->changes == GROUND_JOURNEYS;
    int32_t end = walks ? MAX(made->width, made->height) : made->query_count;
    for (int32_t moment = 1; moment < end && made->change_count < CASE_MOST_CHANGES;) {
        if (one_in(self, 2)) {
            moment++;
            continue;
        }
        gb_point at = any_cell(self);
        bool blocks = made->letters[at.y][at.x] != GROUND_OBSTACLE && !one_in(self, 3);
        made->changes[made->change_count++] =
            (case_change){moment, at, blocks ? GROUND_OBSTACLE : any_passable(self)};
    }
}

void case_generate(const ground *made_of, uint64_t seed, uint64_t number, fuzz_case *made) {
    generation self = {{gb_seed_derive(seed, "fuzz", number)}, made};
    *made = (fuzz_case){.made_of = made_of};
    choose_size(&self);
    if (made_of->sample && one_in(&self, 3)) {
        cut_piece(&self, made_of->sample);
    } else {
        scatter(&self);
    }
    int32_t most_walls = 2 + MIN(made->width, made->height) / 3;
    for (int32_t walls = one_in(&self, 2) ? below(&self, most_walls) : 0; walls > 0; walls--) {
        draw_wall(&self);
    }
    choose_queries(&self);
    if (made_of->changes != GROUND_FIXED) {
        choose_changes(&self);
    }
}
