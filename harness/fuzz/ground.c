#include "fuzz/ground.h"

#include <math.h>

enum { SAMPLES_AN_ENTRY = 4, SCATTERING_PRIME = 1000003 };

static double distance(const ground *self, const ground_letter *one, const ground_letter *other) {
    double sum = fabs(one->cost - other->cost) + (one->original == other->original ? 0 : 1e-9);
    for (size_t i = 0; i < ground_layer_count(self); i++) {
        const double *values = self->sample->terrain.layers[i].values;
        sum += fabs(values[one->cell] - values[other->cell]);
    }
    return sum;
}

static const ground_letter *nearest(const ground *self, const ground_letter *wanted) {
    const ground_letter *best = self->letters;
    for (const ground_letter *each = best; each < self->letters + self->letter_count; each++) {
        best = distance(self, each, wanted) < distance(self, best, wanted) ? each : best;
    }
    return best;
}

static void add_letter(ground *self, ground_letter added) {
    bool is_known = self->letter_count > 0 && distance(self, nearest(self, &added), &added) == 0;
    if (added.cost <= 0 || is_known || self->letter_count == GROUND_MOST_LETTERS) {
        return;
    }
    double *costs = self->model.terrain.costs;
    added.letter = added.original;
    for (uint8_t spare = 'a'; !g_ascii_isgraph(added.letter) || added.letter == GROUND_OBSTACLE ||
                              costs[added.letter] > 0;
         spare++) {
        added.letter = spare;
    }
    costs[added.letter] = added.cost;
    self->letters[self->letter_count++] = added;
    if (added.cost < self->letters[0].cost) {
        self->letters[self->letter_count - 1] = self->letters[0];
        self->letters[0] = added;
    }
}

static ground *ground_create(const entry_variant *rules) {
    ground *self = g_new0(ground, 1);
    self->rules = *rules;
    self->rules.smoothing = NULL;
    self->rules.journey = NULL;
    self->model.made_under = &self->rules;
    return self;
}

static ground *finish(ground *self) {
    if (self->letter_count == 0) {
        add_letter(self, (ground_letter){.original = '.', .cost = 1});
    }
    return self;
}

static ground_letter letter_of_cell(const gb_terrain *terrain, size_t cell) {
    return (ground_letter){.original = terrain->letters[cell],
                           .cost = gb_terrain_cell_cost(terrain, cell),
                           .cell = cell};
}

ground *ground_of_problem(problem *sample) {
    ground *self = ground_create(sample->made_under);
    const gb_terrain *terrain = &sample->terrain;
    self->sample = sample;
    self->model.where = sample->where;
    self->changes = sample->journey   ? GROUND_JOURNEYS
                    : sample->dynamic ? GROUND_PATCHED
                                      : GROUND_FIXED;
    problem_apply_patches(sample, 0, sample->patch_count, terrain->letters, NULL);
    size_t cells = (size_t)terrain->width * (size_t)terrain->height;
    for (size_t i = 0; i < cells; i++) {
        add_letter(self, letter_of_cell(terrain, i * SCATTERING_PRIME % cells));
    }
    for (int letter = 0; letter <= UINT8_MAX; letter++) {
        if (terrain->may_appear[letter]) {
            add_letter(self, (ground_letter){.original = (uint8_t)letter, terrain->costs[letter]});
        }
    }
    return finish(self);
}

static ground *ground_of_rules(const experiment *source, const entry_variant *rules) {
    ground *self = ground_create(rules);
    self->model.where = source->root->where;
    letter_costs standard = letter_costs_default();
    for (int letter = 0; letter <= UINT8_MAX; letter++) {
        double cost = rules->terrain->costs[letter];
        if (letter == '.' || cost != standard.costs[letter]) {
            add_letter(self, (ground_letter){.original = (uint8_t)letter, cost});
        }
    }
    return finish(self);
}

void ground_destroy(void *item) {
    ground *self = item;
    problem_destroy(self->sample);
    g_free(self);
}

gb_status grounds_of_experiment(const experiment *source, GPtrArray *grounds, gb_error *error) {
    for (size_t i = 0; i < source->rule_count; i++) {
        g_ptr_array_add(grounds, ground_of_rules(source, &source->rules[i]));
    }
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < source->problem_count; i++) {
        const recipe *made = source->recipes[i];
        char *key = g_strdup_printf("%p %s", (const void *)made->entry, made->variant->rules);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(taken, key));
        g_hash_table_insert(taken, key, GSIZE_TO_POINTER(count + 1));
        if (count < SAMPLES_AN_ENTRY) {
            problem *sample = NULL;
            TRY(problem_load(source, i, &sample, error));
            g_ptr_array_add(grounds, ground_of_problem(sample));
        }
    }
    return GB_OK;
}

uint8_t ground_letter_at(const ground *self, size_t cell) {
    ground_letter wanted = letter_of_cell(&self->sample->terrain, cell);
    return wanted.cost > 0 ? nearest(self, &wanted)->letter : GROUND_OBSTACLE;
}

double ground_layer_value(const ground *self, size_t layer, uint8_t letter) {
    const ground_letter *found = &self->letters[self->letter_count - 1];
    while (found > self->letters && found->letter != letter) {
        found--;
    }
    return self->sample->terrain.layers[layer].values[found->cell];
}
