#include "problems/journey_spec.h"

#include "problems/doors.h"
#include "problems/problem.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 100000000, MOST_CHANGES = 100000 };
enum { DEFAULT_SENSOR_RANGE = 5, DEFAULT_RADIUS = 10, DEFAULT_COUNT = 10, DEFAULT_PATIENCE = 100 };

const char *const journey_list_keys[] = {"script", NULL};

#define CHANGE_KEYS "rate", "place", "radius", "count", "size", "letters", "until", "patience"

typedef struct reader {
    const yaml_node *node;
    problem *task;
    journey_spec *spec;
    size_t cells_with[256]; /* by letter */
} reader;

static bool is_word(const yaml_node *node, const char *word) {
    return node && node->kind == YAML_SCALAR && g_ascii_strcasecmp(node->text, word) == 0;
}

/* In the problem's units; metres are rounded to the nearest whole cell, and to at least one. */
static gb_status read_length(const reader *self, const char *key, int32_t *cells, gb_error *error) {
    const yaml_node *node = yaml_get(self->node, key);
    int64_t value = *cells;
    if (node && self->task->in_metres) {
        double resolution = self->task->frame.resolution;
        double metres = 0;
        TRY(yaml_number(node, key, 0, GB_MAX_SIDE * resolution, &metres, error));
        if (metres == 0) {
            return fail_at(error, node->where, "`%s` must be above 0", key);
        }
        value = MAX(1, llround(metres / resolution));
    } else {
        TRY(yaml_integer(node, key, 1, GB_MAX_SIDE, &value, error));
    }
    *cells = (int32_t)value;
    return GB_OK;
}

/* A cost of 0 stands both for a blocked letter and for one that nobody has defined. */
static gb_status check_letter(const reader *self, const yaml_node *node, uint8_t letter,
                              gb_error *error) {
    if (letter <= ' ' || letter > '~') {
        return fail_at(error, node->where, "'%s' is not made of map letters", node->text);
    }
    if (self->task->terrain.costs[letter] > 0 || self->cells_with[letter] ||
        strchr("@OTW", letter)) {
        return GB_OK;
    }
    return fail_at(error, node->where,
                   "the letter '%c' has no cost; give it one under `terrain`, or write \"@\" to "
                   "block a cell",
                   letter);
}

static gb_status read_letter(const reader *self, const yaml_node *node, const char *key,
                             uint8_t *letter, gb_error *error) {
    const char *text = NULL;
    TRY(yaml_text(node, key, &text, error));
    if (!text) {
        return GB_OK;
    }
    if (strlen(text) != 1) {
        return fail_at(error, node->where, "`%s` takes one map letter, such as \"@\" or \".\"",
                       key);
    }
    *letter = (uint8_t)text[0];
    return check_letter(self, node, *letter, error);
}

/* The commonest of the map's cheapest letters: the agent hopes for the best. */
static uint8_t cheapest_letter(const reader *self) {
    const double *costs = self->task->terrain.costs;
    int best = -1;
    for (int letter = 0; letter < 256; letter++) {
        if (!self->cells_with[letter] || costs[letter] == 0) {
            continue;
        }
        if (best < 0 || costs[letter] < costs[best] ||
            (costs[letter] == costs[best] && self->cells_with[letter] > self->cells_with[best])) {
            best = letter;
        }
    }
    return best < 0 ? self->task->terrain.letters[0] : (uint8_t)best;
}

static gb_status read_knowledge(const reader *self, gb_error *error) {
    journey_spec *spec = self->spec;
    const yaml_node *known = yaml_get(self->node, "known");
    spec->known = is_word(known, "none") ? 0 : 1;
    if (!is_word(known, "none") && !is_word(known, "all") &&
        yaml_number(known, "known", 0, 1, &spec->known, error) != GB_OK) {
        return fail_at(error, known->where,
                       "`known` takes all, none, or a share of the map from 0 to 1");
    }

    const yaml_node *range = yaml_get(self->node, "sensor_range");
    if (!is_word(range, "all")) {
        spec->sensor_range = spec->known < 1 ? DEFAULT_SENSOR_RANGE : 0;
        TRY(read_length(self, "sensor_range", &spec->sensor_range, error));
    }

    const yaml_node *assume = yaml_get(self->node, "assume");
    spec->assumed = cheapest_letter(self);
    TRY(read_letter(self, assume, "assume", &spec->assumed, error));
    if (assume && self->task->terrain.costs[spec->assumed] == 0) {
        return fail_at(error, assume->where,
                       "an agent that takes unknown cells for blocked never explores them; "
                       "give `assume` a passable letter");
    }
    return GB_OK;
}

static gb_status read_letters(const reader *self, gb_error *error) {
    journey_spec *spec = self->spec;
    const yaml_node *node = yaml_get(self->node, "letters");
    const char *text = "";
    TRY(yaml_text(node, "letters", &text, error));
    for (; *text; text++) {
        TRY(check_letter(self, node, (uint8_t)*text, error));
        if (!memchr(spec->letters, *text, spec->letter_count)) {
            spec->letters[spec->letter_count++] = (uint8_t)*text;
        }
    }
    return GB_OK;
}

/* Without `letters`, patches are of the passable ground that the map has. */
static gb_status choose_cost_letters(const reader *self, gb_error *error) {
    journey_spec *spec = self->spec;
    if (spec->letter_count) {
        return GB_OK;
    }
    for (int letter = 0; letter < 256; letter++) {
        if (self->cells_with[letter] && self->task->terrain.costs[letter] > 0) {
            spec->letters[spec->letter_count++] = (uint8_t)letter;
        }
    }
    if (spec->letter_count < 2) {
        return fail_at(error, yaml_get(self->node, "changes")->where,
                       "this map has one kind of ground, so its costs cannot change; add another, "
                       "as in `terrain: {m: 5}` and `letters: m`");
    }
    return GB_OK;
}

static gb_status choose_blocking_letter(const reader *self, gb_error *error) {
    const double *costs = self->task->terrain.costs;
    self->spec->letter_count = 1;
    self->spec->letters[0] = '@';
    for (int letter = 0; letter < 256 && costs[self->spec->letters[0]] > 0; letter++) {
        self->spec->letters[0] = (uint8_t)letter;
    }
    if (costs[self->spec->letters[0]] > 0) {
        return fail_at(error, self->node->where, "no letter of this map is blocked");
    }
    return GB_OK;
}

static gb_status find_doors(const reader *self, gb_error *error) {
    journey_spec *spec = self->spec;
    const gb_terrain *terrain = &self->task->terrain;
    GArray *doors = spec->letter_count ? doors_marked(terrain, spec->letters, spec->letter_count)
                                       : doors_in_gaps(terrain, spec->size);
    spec->door_count = doors->len;
    spec->doors = arena_keep(self->task->arena, g_array_free(doors, FALSE));
    if (spec->door_count) {
        return GB_OK;
    }
    if (spec->letter_count) {
        const yaml_node *letters = yaml_get(self->node, "letters");
        return fail_at(error, letters->where, "the map %s has no door marked '%s'",
                       self->task->map_name, letters->text);
    }
    return fail_at(error, yaml_get(self->node, "changes")->where,
                   "the map %s has no gap of width %d or less; raise `size`, or mark its doors "
                   "with `letters`",
                   self->task->map_name, spec->size);
}

static gb_status read_change_numbers(const reader *self, gb_error *error) {
    journey_spec *spec = self->spec;
    const yaml_node *node = self->node;
    int64_t count = DEFAULT_COUNT;
    TRY(yaml_integer(yaml_get(node, "count"), "count", 1, MOST_CHANGES, &count, error));
    spec->count = (int32_t)count;
    spec->rate = spec->changes == CHANGES_OBSTACLES ? spec->count : 1;
    TRY(yaml_number(yaml_get(node, "rate"), "rate", 0, MOST_CHANGES, &spec->rate, error));

    spec->radius = DEFAULT_RADIUS;
    spec->size = 1;
    TRY(read_length(self, "radius", &spec->radius, error));
    TRY(read_length(self, "size", &spec->size, error));

    const gb_terrain *terrain = &self->task->terrain;
    spec->until = CLAMP((int64_t)terrain->width * terrain->height, 1000, MOST_STEPS);
    spec->patience = DEFAULT_PATIENCE;
    TRY(yaml_integer(yaml_get(node, "until"), "until", 0, MOST_STEPS, &spec->until, error));
    return yaml_integer(yaml_get(node, "patience"), "patience", 0, MOST_STEPS, &spec->patience,
                        error);
}

static gb_status read_changes(const reader *self, gb_error *error) {
    static const char *const kinds[] = {"none", "obstacles", "doors", "costs", NULL};
    static const char *const places[] = {"anywhere", "near_agent", "near_goal", NULL};
    journey_spec *spec = self->spec;
    if (!yaml_get(self->node, "changes")) {
        return yaml_refuse_keys(
            self->node, (const char *[]){CHANGE_KEYS, NULL},
            "has no effect without `changes`; add `changes: obstacles`, doors or costs", error);
    }
    int kind = CHANGES_NONE;
    int place = PLACE_ANYWHERE;
    TRY(yaml_choice(yaml_get(self->node, "changes"), "changes", kinds, &kind, error));
    TRY(yaml_choice(yaml_get(self->node, "place"), "place", places, &place, error));
    spec->changes = (world_change)kind;
    spec->place = (change_place)place;
    TRY(read_change_numbers(self, error));
    TRY(read_letters(self, error));

    if (kind == CHANGES_NONE) {
        spec->letter_count = 0;
        return GB_OK;
    }
    if (kind == CHANGES_COSTS) {
        return choose_cost_letters(self, error);
    }
    if (kind == CHANGES_DOORS) {
        TRY(find_doors(self, error));
    }
    return choose_blocking_letter(self, error);
}

static gb_status read_scripted_change(const reader *self, const yaml_node *node,
                                      scripted_change *change, gb_error *error) {
    static const char *const keys[] = {"step", "at", "to", "set", NULL};
    const yaml_node *step = NULL;
    const yaml_node *at = NULL;
    const yaml_node *set = NULL;
    TRY(yaml_check_keys(node, "a scripted change", keys, error));
    TRY(yaml_require(node, "step", &step, error));
    TRY(yaml_require(node, "at", &at, error));
    TRY(yaml_require(node, "set", &set, error));
    TRY(yaml_integer(step, "step", 0, MOST_STEPS, &change->step, error));
    TRY(read_letter(self, set, "set", &change->letter, error));

    gb_point corner;
    TRY(problem_read_point(self->task, at, "at", &corner, error));
    gb_point opposite = corner;
    if (yaml_get(node, "to")) {
        TRY(problem_read_point(self->task, yaml_get(node, "to"), "to", &opposite, error));
    }
    change->area = (rectangle){{MIN(corner.x, opposite.x), MIN(corner.y, opposite.y)},
                               {MAX(corner.x, opposite.x), MAX(corner.y, opposite.y)}};
    return GB_OK;
}

static int by_step(const void *first, const void *second) {
    int64_t a = ((const scripted_change *)first)->step;
    int64_t b = ((const scripted_change *)second)->step;
    return (a > b) - (a < b);
}

static gb_status read_script(const reader *self, gb_error *error) {
    const yaml_node *node = yaml_get(self->node, "script");
    g_autoptr(GArray) script = g_array_new(FALSE, FALSE, sizeof(scripted_change));
    for (size_t i = 0; i < yaml_count(node); i++) {
        scripted_change change = {0};
        TRY(read_scripted_change(self, yaml_item(node, i), &change, error));
        g_array_append_val(script, change);
    }
    g_array_sort(script, by_step); /* stable: within a step, the later entry wins */
    self->spec->script =
        arena_keep(self->task->arena, g_array_steal(script, &self->spec->script_count));
    return GB_OK;
}

/* The map's own letters are among them, since changes are undone and unknown cells are revealed. */
static void declare_letters(const reader *self) {
    const journey_spec *spec = self->spec;
    bool *may_appear = self->task->terrain.may_appear;
    for (int letter = 0; letter < 256; letter++) {
        may_appear[letter] = self->cells_with[letter] > 0;
    }
    may_appear[spec->assumed] |= spec->known < 1;
    for (size_t i = 0; i < spec->letter_count; i++) {
        may_appear[spec->letters[i]] = true;
    }
    for (size_t i = 0; i < spec->script_count; i++) {
        may_appear[spec->script[i].letter] = true;
    }
}

gb_status journey_spec_load(const yaml_node *node, problem *task, gb_error *error) {
    static const char *const keys[] = {"known",   "sensor_range", "assume", "replan", "replay",
                                       "changes", CHANGE_KEYS,    "script", NULL};
    static const char *const policies[] = {"on_change", "when_affected", NULL};
    TRY(yaml_check_keys(node, "journey", keys, error));
    if (task->dynamic) {
        return fail_at(error, node->where,
                       "these queries bring their own changes of the map; remove `journey`");
    }
    if (task->smoothing) {
        return fail_at(error, node->where,
                       "an agent on a journey walks from cell to cell, and follows no curve; "
                       "give this problem `smoothing: false`");
    }
    reader self = {node, task, arena_keep(task->arena, g_new0(journey_spec, 1)), {0}};
    size_t cells = (size_t)task->terrain.width * (size_t)task->terrain.height;
    for (size_t cell = 0; cell < cells; cell++) {
        self.cells_with[task->terrain.letters[cell]]++;
    }

    int policy = REPLAN_ON_CHANGE;
    TRY(yaml_choice(yaml_get(node, "replan"), "replan", policies, &policy, error));
    self.spec->replan = (replan_policy)policy;
    TRY(yaml_flag(yaml_get(node, "replay"), "replay", &self.spec->replay, error));
    TRY(read_knowledge(&self, error));
    TRY(read_changes(&self, error));
    TRY(read_script(&self, error));
    declare_letters(&self);
    task->journey = self.spec;
    return GB_OK;
}
