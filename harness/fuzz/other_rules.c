#include "fuzz/other_rules.h"

#include "experiment/rules.h"

#include <math.h>
#include <string.h>

/* In both, the first stands for the experiment's own. */
static const double diagonal_costs[] = {0, GB_SQRT2, 1, 1.4, 1.5, 2};
static const char *const cost_models[] = {NULL, "enter", "mean", "ends"};

enum {
    CORNER_RULES = GB_CUT_ALWAYS + 1,
    MOVEMENTS = 1 + G_N_ELEMENTS(diagonal_costs) * CORNER_RULES
};
G_STATIC_ASSERT(MOVEMENTS *G_N_ELEMENTS(cost_models) == OTHER_RULE_COUNT);

typedef struct candidate_rule {
    gb_movement movement;
    const char *cost_model; /* NULL for the experiment's own */
    int moves_differ;       /* in how many keys of `movement` */
    bool is_repeated;       /* the experiment's own value, under its other name */
} candidate_rule;

static candidate_rule rule_at(const entry_variant *own, size_t index) {
    candidate_rule rule = {gb_movement_default(), cost_models[index / MOVEMENTS], 0, false};
    gb_movement *movement = &rule.movement;
    if (index % MOVEMENTS == 0) {
        movement->connectivity = 4;
    } else {
        double listed = diagonal_costs[(index % MOVEMENTS - 1) / CORNER_RULES];
        movement->diagonal_cost = listed > 0 ? listed : own->movement.diagonal_cost;
        movement->corner_cutting = (gb_corner_cutting)((index % MOVEMENTS - 1) % CORNER_RULES);
        rule.is_repeated = listed == own->movement.diagonal_cost;
        rule.moves_differ = (movement->diagonal_cost != own->movement.diagonal_cost) +
                            (movement->corner_cutting != own->movement.corner_cutting);
    }
    rule.moves_differ += movement->connectivity != own->movement.connectivity;
    rule.is_repeated |=
        g_strcmp0(rule.cost_model, gb_config_descriptor(own->cost_model)->name) == 0;
    return rule;
}

static int differences(candidate_rule rule) {
    return rule.moves_differ + (rule.cost_model != NULL);
}

rule_set other_rules_of(const ground *made_of) {
    rule_set all = {0};
    bool applies = made_of->changes != GROUND_JOURNEYS && !gb_is_any_angle(made_of->rules.movement);
    for (size_t i = 0; applies && i < OTHER_RULE_COUNT; i++) {
        candidate_rule rule = rule_at(&made_of->rules, i);
        all.fits[i] = differences(rule) > 0 && !rule.is_repeated &&
                      (!rule.cost_model || made_of->letter_count > 1);
    }
    return all;
}

bool rule_set_is_empty(const rule_set *self) {
    return !memchr(self->fits, true, sizeof self->fits);
}

static gb_status judge(const instance *map, const gb_terrain *terrain, candidate_rule rule,
                       const question *asked, const gb_result *result, double bound, bool *fits,
                       gb_error *error) {
    gb_config *model = NULL;
    if (rule.cost_model) {
        model = gb_config_create(
            gb_registry_find(map->source->registry, GB_COST_MODEL, rule.cost_model, error));
    }
    referee *other = NULL;
    judgement judged = {0};
    gb_status status = referee_create(terrain, rule.movement, model ? model : map->task->cost_model,
                                      &other, error);
    if (status == GB_OK) {
        status = referee_judge(other, asked, result, map->grid->unit, bound, &judged, error);
    }
    *fits = !check_is_finding(judged.verdict);
    referee_destroy(other);
    gb_config_destroy(model);
    return status;
}

gb_status rule_set_narrow(rule_set *self, const instance *map, const problem_query *query,
                          const walk *answer, gb_waypoints path, double bound, gb_error *error) {
    g_autofree gb_point *cells = g_new(gb_point, path.count);
    for (size_t i = 0; i < path.count; i++) {
        cells[i] = (gb_point){(int32_t)floor(path.points[i].x), (int32_t)floor(path.points[i].y)};
    }
    double claimed = answer->claimed_cost * (double)map->grid->unit;
    gb_result result = {.outcome = answer->outcome,
                        .cost = isnan(claimed) ? -1 : llround(claimed),
                        .path = {.points = cells, .count = path.count},
                        .bad_estimates = answer->bad_estimates};
    question asked = {.start = query->start, .goal = query->goal, .verify = VERIFY_EXACT};
    g_autofree uint8_t *letters = problem_letters_at(map->task, query);
    gb_terrain terrain = map->task->terrain;
    terrain.letters = letters;
    for (size_t i = 0; i < OTHER_RULE_COUNT; i++) {
        if (self->fits[i]) {
            instance_watch(map);
            TRY(judge(map, &terrain, rule_at(map->task->made_under, i), &asked, &result, bound,
                      &self->fits[i], error));
        }
    }
    return GB_OK;
}

char *rule_value(const entry_variant *rules, const char *key) {
    g_autoptr(memory_arena) arena = arena_create();
    g_autofree char *text = rules_describe(rules);
    const yaml_node *all = NULL;
    yaml_parse(arena, text, strlen(text), "", &all, &(gb_error){0});
    return yaml_to_line(yaml_get(all, key));
}

char *rule_set_nearest(const rule_set *self, const ground *made_of) {
    candidate_rule best = {.moves_differ = OTHER_RULE_COUNT};
    for (size_t i = 0; i < OTHER_RULE_COUNT; i++) {
        candidate_rule rule = rule_at(&made_of->rules, i);
        best = self->fits[i] && differences(rule) < differences(best) ? rule : best;
    }
    entry_variant changed = made_of->rules;
    changed.movement = best.movement;
    GString *lines = g_string_new(NULL);
    if (best.moves_differ) {
        g_autofree char *movement = rule_value(&changed, "movement");
        g_string_append_printf(lines, "movement: %s\n", movement);
    }
    if (best.cost_model) {
        g_string_append_printf(lines, "cost_model: %s\n", best.cost_model);
    }
    return g_string_free(lines, FALSE);
}
