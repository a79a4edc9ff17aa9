#include "problems/matrix_map.h"

#include "base/files.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_BITS = 10, MOST_SHOWN = 12 };

/* It stands for all the numbers to which `other` gives one cost. */
static const double any_other = -DBL_MAX;

typedef struct found_value {
    double value;
    double cost; /* NaN if `terrain` does not say */
    uint8_t letter;
} found_value;

/* Gives out letters in the order in which numbers come. */
typedef struct lettering {
    const letter_costs *letters;
    const value_costs *values;
    const matrix *read;
    uint8_t spare[256]; /* letters that mean nothing else */
    size_t spare_count, spare_used;
    found_value found[256];
    size_t found_count;
    struct {
        uint64_t bits;
        uint8_t letter; /* 0 in an empty place */
    } cache[1U << CACHE_BITS];
    bool overflows;

    letter_grid *grid;
    size_t count, room;
} lettering;

/* The nearest float of the precision that a file's numbers may have had. */
static double narrowed(const lettering *self, double value) {
    enum { HALF_DIGITS = 11, HALF_LEAST_EXPONENT = -24, HALF_OVERFLOW = 65520 };
    if (!self->read->has_half_floats || !(fabs(value) < HALF_OVERFLOW)) {
        return isinf((float)value) ? value : (float)value;
    }
    int exponent = 0;
    (void)frexp(value, &exponent);
    exponent = MAX(exponent - HALF_DIGITS, HALF_LEAST_EXPONENT);
    return ldexp(rint(ldexp(value, -exponent)), exponent);
}

/* A float32's 0.1 is the 0.1 of a CSV file, and not 0.100000001490116. */
static double as_written(const lettering *self, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (value != narrowed(self, value) || value == floor(value)) {
        return isnan(value) ? NAN : value + 0.0;
    }
    g_ascii_formatd(text, sizeof text, self->read->has_half_floats ? "%.3g" : "%.6g", value);
    double shorter = g_ascii_strtod(text, NULL);
    return narrowed(self, shorter) == value ? shorter : value;
}

static const value_cost *find_named(const lettering *self, double value) {
    const value_costs *values = self->values;
    for (const value_cost *each = values->named; each < values->named + values->count; each++) {
        if (value_compare(each->value, value) == 0 ||
            (value != 0 && narrowed(self, each->value) == value)) {
            return each;
        }
    }
    return NULL;
}

/* NaN if `terrain` does not say. */
static double cost_of(const lettering *self, double value) {
    uint8_t digit = value_digit(value);
    const value_cost *named = find_named(self, value);
    if (named || (digit && self->letters->known[digit])) {
        return named ? named->cost : self->letters->costs[digit];
    }
    if (self->values->other == OTHER_OWN_COST && value > 0) {
        return isinf(value) ? 0 : value;
    }
    return self->values->other == OTHER_FIXED ? self->values->other_cost : NAN;
}

static void list_spare_letters(lettering *self) {
    for (int i = 0; i < LETTER_NEAR_WALL; i++) {
        int letter = (LETTER_OCCUPANCY + i) % LETTER_NEAR_WALL;
        if (letter != 0 && letter != LETTER_UNKNOWN && !g_ascii_isdigit(letter) &&
            !self->letters->known[letter]) {
            self->spare[self->spare_count++] = (uint8_t)letter;
        }
    }
}

/* Tiled's CSV writes a flipped tile as a huge number, of either sign, that is a small id with some
 * of the top bits. Rasters write -2147483648 for no data, so `other` takes that one. */
static double without_flips(const lettering *self, double value) {
    enum { MOST_TILES = 1 << 16 };
    if (!self->read->is_text || self->values->other == OTHER_OWN_COST || find_named(self, value) ||
        !(value >= INT32_MIN && value <= UINT32_MAX) || value != floor(value)) {
        return value;
    }
    uint32_t id = (uint32_t)(int64_t)value & ((1U << TILE_ID_BITS) - 1);
    return id < MOST_TILES && (value != INT32_MIN || self->values->other == OTHER_REFUSED) ? id
                                                                                           : value;
}

/* 0 when the letters have run out. */
static uint8_t letter_of(lettering *self, double value) {
    value = without_flips(self, value);
    uint8_t letter = value_digit(value);
    const value_cost *named = letter ? NULL : find_named(self, value);
    bool is_other = !letter && !named && self->values->other == OTHER_FIXED;
    value = named ? named->value : is_other ? any_other : as_written(self, value);
    for (size_t i = 0; i < self->found_count; i++) {
        if (value_compare(self->found[i].value, value) == 0) {
            return self->found[i].letter;
        }
    }
    if (!letter && self->spare_used == self->spare_count) {
        return 0;
    }
    letter = letter ? letter : self->spare[self->spare_used++];
    self->found[self->found_count++] = (found_value){value, cost_of(self, value), letter};
    return letter;
}

static gb_status take_letters(void *user, const double *numbers, size_t count, gb_error *error) {
    lettering *self = user;
    TRY(matrix_make_room((void **)&self->grid->letters, &self->room, self->count + count, error));
    uint8_t *next = self->grid->letters + self->count;
    self->count += count;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        size_t place = (bits ^ bits >> 32U) * 0x9e3779b97f4a7c15U >> (64U - CACHE_BITS);
        if (self->cache[place].bits != bits || !self->cache[place].letter) {
            self->cache[place].bits = bits;
            self->cache[place].letter = letter_of(self, numbers[i]);
            if (!self->cache[place].letter) {
                self->overflows = true;
                return gb_fail(error, GB_BAD_INPUT, "it has too many different numbers");
            }
        }
        next[i] = self->cache[place].letter;
    }
    return GB_OK;
}

static int compare_found(const void *one, const void *other) {
    return value_compare(((const found_value *)one)->value, ((const found_value *)other)->value);
}

/* People disagree on whether 0 or 1 is free, so nothing is guessed. */
static gb_status fail_unnamed(const double *unnamed, size_t count, const value_costs *values,
                              location where, gb_error *error) {
    g_autoptr(GString) list = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, MOST_SHOWN); i++) {
        bool is_free = unnamed[i] == 0 && values->other != OTHER_OWN_COST;
        g_string_append_printf(list, "%s%g", i ? ", " : "", unnamed[i]);
        g_string_append_printf(line, "%s%.15g: %s", i ? ", " : "", unnamed[i],
                               is_free ? "free" : "blocked");
    }
    g_string_append(list,
                    count <= MOST_SHOWN && isnan(unnamed[count - 1]) ? " (or an empty cell)" : "");
    if (values->other == OTHER_OWN_COST) {
        return fail_at(error, where,
                       "the map has numbers that cannot be costs: %s; say what they are, as in "
                       "`terrain: {%s, other: cost}`",
                       list->str, line->str);
    }
    if (count == 2 && unnamed[0] == 0 && !isnan(unnamed[1])) {
        return fail_at(error, where,
                       "which of the map's numbers is free, 0 or %.15g? Add `terrain: {%s}` or "
                       "`terrain: {0: blocked, %.15g: free}`; solve takes it as --terrain",
                       unnamed[1], line->str, unnamed[1]);
    }
    return fail_at(error, where,
                   "which of the map's numbers are free: %s%s? Say so for each, as in `terrain: "
                   "{%s}`; or if they are costs, add `terrain: {0: blocked, other: cost}`",
                   list->str, count > MOST_SHOWN ? " and more" : "",
                   count > MOST_SHOWN ? "0: free, other: blocked" : line->str);
}

static gb_status check_all_named(lettering *self, location where, gb_error *error) {
    qsort(self->found, self->found_count, sizeof *self->found, compare_found);
    double unnamed[G_N_ELEMENTS(self->found)];
    size_t count = 0;
    for (size_t i = 0; i < self->found_count; i++) {
        if (isnan(self->found[i].cost)) {
            unnamed[count++] = self->found[i].value;
        }
    }
    return count > 0 ? fail_unnamed(unnamed, count, self->values, where, error) : GB_OK;
}

/* Gives the letters out anew by rising number, so that they do not depend on the file's format. */
static void settle_letters(const lettering *self, matrix_map *map) {
    uint8_t settled[256] = {0};
    size_t used = 0;
    for (const found_value *each = self->found; each < self->found + self->found_count; each++) {
        bool is_digit = g_ascii_isdigit(each->letter);
        settled[each->letter] = is_digit ? each->letter : self->spare[used++];
        map->costs[settled[each->letter]] = each->cost;
        if (!is_digit) {
            map->values_hash = gb_seed_derive(map->values_hash, "value",
                                              hash_bytes(&each->value, sizeof each->value));
        }
    }
    for (size_t i = 0; used > 1 && i < self->count; i++) {
        map->grid.letters[i] = settled[map->grid.letters[i]];
    }
}

static gb_status load_cell_costs(const matrix_source *source, const lettering *rules,
                                 matrix_map *map, input_file *input, gb_error *error) {
    g_clear_pointer(&map->grid.letters, g_free);
    matrix read = {0};
    TRY(matrix_read_all(source, &read, &map->cell_costs, input, error));
    TRY(letter_grid_create(read.width, read.height, LETTER_FREE, &map->grid, error));
    size_t count = letter_grid_size(&map->grid);
    double cheapest = DBL_MAX;
    for (size_t i = 0; i < count; i++) {
        double cost = cost_of(rules, map->cell_costs[i]);
        if (isnan(cost)) {
            double value = as_written(rules, map->cell_costs[i]);
            return fail_unnamed(&value, 1, rules->values, (location){.file = source->path}, error);
        }
        map->cell_costs[i] = cost;
        cheapest = cost > 0 ? MIN(cost, cheapest) : cheapest;
    }
    map->cell_cost_letter = rules->spare[0];
    double dearest = cheapest;
    for (size_t i = 0; i < count; i++) {
        double cost = map->cell_costs[i];
        map->grid.letters[i] = cost == 0          ? LETTER_BLOCKED
                               : cost == cheapest ? LETTER_FREE
                                                  : map->cell_cost_letter;
        map->cell_costs[i] = MAX(cost, cheapest);
        dearest = MAX(dearest, cost);
    }
    map->costs[map->cell_cost_letter] = dearest;
    map->costs[LETTER_FREE] = cheapest;
    map->costs[LETTER_BLOCKED] = 0;
    return GB_OK;
}

gb_status matrix_map_load(const matrix_source *source, const letter_costs *letters,
                          const value_costs *values, matrix_map *map, input_file *input,
                          gb_error *error) {
    *map = (matrix_map){0};
    memcpy(map->costs, letters->costs, sizeof map->costs);
    g_autofree lettering *self = g_new0(lettering, 1);
    self->letters = letters;
    self->values = values;
    self->grid = &map->grid;
    list_spare_letters(self);
    matrix read = {.take = take_letters, .user = self};
    self->read = &read;
    gb_status status = matrix_read(source, &read, input, error);
    if (!self->overflows) {
        TRY(status);
    }
    TRY(check_all_named(self, (location){.file = source->path}, error));
    if (self->overflows) {
        return load_cell_costs(source, self, map, input, error);
    }
    map->grid.width = read.width;
    map->grid.height = read.height;
    settle_letters(self, map);
    return matrix_order_by_rows(&read, (void **)&map->grid.letters, 1, error);
}
