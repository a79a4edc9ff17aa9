#include "audit/output.h"

#include "report/json_values.h"

#include <math.h>

/* JSON has no NaN or infinity, and an invalid estimate must still be shown. */
static json_t *any_number(double value) {
    if (isfinite(value)) {
        return json_real(value);
    }
    return json_string(isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
}

static json_t *finding_to_json(property promise, const finding *found) {
    const violation *worst = &found->worst;
    bool has_via = promise == PROPERTY_CONSISTENT || promise == PROPERTY_TRIANGLE;
    json_t *example =
        found->violations == 0
            ? json_null()
            : json_pack("{sososososo}", "cell", cell_json(worst->cell), "via",
                        has_via ? cell_json(worst->via) : json_null(), "goal",
                        cell_json(worst->goal), "estimate", any_number(worst->estimate), "limit",
                        number_json(worst->limit));
    json_t *holds = found->checks > 0 ? json_boolean(found->violations == 0) : json_null();
    return json_pack("{sosbsIsIso}", "holds", holds, "promised", found->promised, "checks",
                     (json_int_t)found->checks, "violations", (json_int_t)found->violations,
                     "worst", example);
}

static json_t *longer_path_to_json(const audit_request *request, const audited *heuristic) {
    const longer_path *longer = &heuristic->longer;
    if (!longer->found) {
        return json_null();
    }
    g_autofree char *command = audit_solve_command(request, heuristic);
    return json_pack("{sososfsfso}", "start", cell_json(longer->start), "goal",
                     cell_json(longer->goal), "cost", longer->cost, "optimal_cost", longer->optimum,
                     "command", text_json(command));
}

static json_t *ratios_to_json(const audited *heuristic) {
    static const char *const keys[AUDIT_QUANTILES] = {"min", "p5",  "p25", "median",
                                                      "p75", "p95", "max"};
    json_t *ratios = json_pack("{so}", "mean", number_json(heuristic->mean_ratio));
    for (int i = 0; i < AUDIT_QUANTILES; i++) {
        json_object_set_new(ratios, keys[i], number_json(heuristic->ratio_quantiles[i]));
    }
    return ratios;
}

static json_t *heuristic_to_json(const audit_request *request, const audit *result, size_t index) {
    static const char *const keys[PROPERTY_COUNT] = {"valid", "admissible", "consistent",
                                                     "zero_at_goal", "triangle"};
    const audited *heuristic = &result->heuristics[index];
    json_t *entry = json_pack("{soso}", "heuristic", text_json(heuristic->label), "spec",
                              text_json(heuristic->spec));
    for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
        json_object_set_new(entry, keys[promise],
                            finding_to_json(promise, &heuristic->findings[promise]));
    }
    json_t *dominated = json_array();
    for (size_t other = 0; other < result->count; other++) {
        if (audit_dominates(result, index, other)) {
            json_array_append_new(dominated, text_json(result->heuristics[other].label));
        }
    }
    json_object_set_new(entry, "longer_path", longer_path_to_json(request, heuristic));
    json_object_set_new(entry, "ratio", ratios_to_json(heuristic));
    json_object_set_new(entry, "must_expand", number_json(heuristic->must_expand));
    json_object_set_new(entry, "expanded", number_json(heuristic->expanded));
    json_object_set_new(entry, "branching_factor", number_json(heuristic->branching_factor));
    json_object_set_new(entry, "dominates", dominated);
    json_object_set_new(entry, "call_ns", number_json(heuristic->call_ns));
    json_object_set_new(entry, "goal_ns", number_json(heuristic->goal_ns));
    json_object_set_new(entry, "prepare_ns", json_integer(heuristic->prepare_ns));
    json_object_set_new(entry, "prepare_bytes",
                        heuristic->prepare_bytes < 0 ? json_null()
                                                     : json_integer(heuristic->prepare_bytes));
    return entry;
}

json_t *audit_to_json(const audit_request *request, const audit *result) {
    json_t *heuristics = json_array();
    for (size_t i = 0; i < result->count; i++) {
        json_array_append_new(heuristics, heuristic_to_json(request, result, i));
    }
    const problem *task = request->task;
    return json_pack("{sososo sIsIsI so}", "problem", text_json(task->name), "variant",
                     text_json(task->variant), "map", text_json(task->map_name), "passable_cells",
                     (json_int_t)result->passable_cells, "goals", (json_int_t)result->goal_count,
                     "queries", (json_int_t)result->query_count, "heuristics", heuristics);
}
