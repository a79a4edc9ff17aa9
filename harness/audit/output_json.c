#include "audit/output.h"

#include "report/json_values.h"

/* JSON has no NaN or infinity, and an invalid estimate must still be shown. */
static json_t *any_number(double value) {
    if (isfinite(value)) {
        return json_real(value);
    }
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

static json_t *finding_to_json(property promise, const finding *found, bool sees_start) {
    const violation *worst = &found->worst;
    bool has_via = promise == PROPERTY_CONSISTENT || promise == PROPERTY_TRIANGLE;
    json_t *example =
        found->violations == 0
            ? json_null()
            : json_pack("{sososososososo}", "problem", text_json(found->worst_problem), "start",
                        sees_start ? cell_json(worst->start) : json_null(), "cell",
                        cell_json(worst->cell), "via",
                        has_via ? cell_json(worst->via) : json_null(), "goal",
                        cell_json(worst->goal), "estimate", any_number(worst->estimate), "limit",
                        number_json(worst->limit));
    json_t *holds = found->checks > 0 ? json_boolean(found->violations == 0) : json_null();
    return json_pack("{sosbsIsIsIso}", "holds", holds, "promised", found->promised, "checks",
                     (json_int_t)found->checks, "violations", (json_int_t)found->violations,
                     "failed_problems", (json_int_t)found->failed_problems, "worst", example);
}

static json_t *longer_path_to_json(const longer_path *longer) {
    if (!longer->found) {
        return json_null();
    }
    return json_pack("{sososfsfso}", "start", cell_json(longer->start), "goal",
                     cell_json(longer->goal), "cost", longer->cost, "optimal_cost", longer->optimum,
                     "command", text_json(longer->command));
}

static void add_measures(json_t *entry, const audited *heuristic) {
    for (measure which = 0; which < MEASURE_COUNT; which++) {
        const char *group = audit_measures[which].group;
        if (group && !json_object_get(entry, group)) {
            json_object_set_new(entry, group, json_object());
        }
        double value = tally_result(heuristic->measures, which);
        bool is_whole = which >= MEASURE_PREPARE_NS && isfinite(value);
        json_object_set_new(group ? json_object_get(entry, group) : entry,
                            audit_measures[which].key,
                            is_whole ? json_integer(llround(value)) : number_json(value));
    }
}

static json_t *heuristic_to_json(const audit *result, size_t index) {
    static const char *const keys[PROPERTY_COUNT] = {"valid", "admissible", "consistent",
                                                     "zero_at_goal", "triangle"};
    const audited *heuristic = &result->heuristics[index];
    json_t *entry = json_pack("{sososb}", "heuristic", text_json(heuristic->label), "spec",
                              text_json(heuristic->spec), "ranking", heuristic->is_ranking);
    for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
        json_object_set_new(
            entry, keys[promise],
            finding_to_json(promise, &heuristic->findings[promise], heuristic->sees_start));
    }
    json_t *dominated = json_array();
    for (size_t other = 0; other < result->count; other++) {
        if (audit_dominates(result, index, other)) {
            json_array_append_new(dominated, text_json(result->heuristics[other].label));
        }
    }
    json_object_set_new(entry, "longer_path", longer_path_to_json(&heuristic->longer));
    json_object_set_new(entry, "dominates", dominated);
    add_measures(entry, heuristic);
    if (result->problem_count > 1) {
        json_object_set_new(
            entry, "weakest_problem",
            text_json(isnan(heuristic->weakest) ? NULL : heuristic->weakest_problem));
    }
    return entry;
}

json_t *audit_to_json(const audit *result, const problem *task, const char *variant) {
    json_t *heuristics = json_array();
    for (size_t i = 0; i < result->count; i++) {
        json_array_append_new(heuristics, heuristic_to_json(result, i));
    }
    return json_pack("{so*so*so*so sIsIsI so}", "problem", task ? text_json(task->name) : NULL,
                     "map", task ? text_json(task->map_name) : NULL, "problems",
                     task ? NULL : json_integer((json_int_t)result->problem_count), "variant",
                     text_json(variant), "passable_cells", (json_int_t)result->passable_cells,
                     "goals", (json_int_t)result->goal_count, "queries",
                     (json_int_t)result->query_count, "heuristics", heuristics);
}
