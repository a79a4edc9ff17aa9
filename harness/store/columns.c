#include "store/columns.h"

#define NAMED(title, row, field, kind)                                      \
    .name = (title), .type = STORED_##kind, .offset = offsetof(row, field), \
    .size = sizeof(((row *)NULL)->field)
#define COLUMN(row, field, kind) NAMED(#field, row, field, kind)
#define COUNTER(field) NAMED(#field, run_row, counters.field, INTEGER)
#define KEY_PART(row, field) \
    { NAMED(#field, row, key.field, INTEGER) }
#define KEY(row)                                                            \
    KEY_PART(row, problem), KEY_PART(row, query), KEY_PART(row, algorithm), \
        KEY_PART(row, repetition)
#define TABLE(name, columns, row, key_count, first_release_end) \
    { name, columns, G_N_ELEMENTS(columns), sizeof(row), key_count, first_release_end }

/* Columns stand in the order of their fields, and a new one comes last. */
/* clang-format off */
static const stored_column run_columns[] = {
    KEY(run_row),
    {COLUMN(run_row, bucket, INTEGER)},
    {NAMED("start_x", run_row, start.x, INTEGER)},
    {NAMED("start_y", run_row, start.y, INTEGER)},
    {NAMED("goal_x", run_row, goal.x, INTEGER)},
    {NAMED("goal_y", run_row, goal.y, INTEGER)},
    {COLUMN(run_row, status, STATUS)},
    {COLUMN(run_row, check, CHECK)},
    {COLUMN(run_row, published_decimals, INTEGER)},
    {COLUMN(run_row, cost, REAL),
     .metric = {METRIC(RUNS, "cost", "Cost", LENGTH, LOWER), .unit = "steps", .threshold = "0%"}},
    {COLUMN(run_row, optimal_cost, REAL),
     .metric = {METRIC(RUNS, "optimal_cost", "Optimal cost", LENGTH, NEITHER), .unit = "steps"}},
    {COLUMN(run_row, published_cost, REAL)},
    {COLUMN(run_row, length, REAL),
     .metric = {METRIC(RUNS, "length", "Length", LENGTH, NEITHER), .unit = "cells"}},
    {COLUMN(run_row, steps, INTEGER),
     .metric = {METRIC(RUNS, "steps", "Steps", LENGTH, NEITHER)}},
    {COUNTER(expanded), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "expanded", "Expanded", NUMBER, LOWER), .unit = "nodes", .threshold = "0%"}},
    {COUNTER(generated), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "generated", "Generated", NUMBER, LOWER), .unit = "nodes"}},
    {COUNTER(reopened), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "reopened", "Reopened", NUMBER, NEITHER), .unit = "nodes"}},
    {COUNTER(scanned), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "scanned", "Scanned", NUMBER, NEITHER), .unit = "cells"}},
    {COUNTER(peak_open), .fold = FOLD_MAX,
     .metric = {METRIC(RUNS, "peak_open", "Peak open", NUMBER, LOWER), .unit = "nodes"}},
    {COUNTER(memory_bytes), .fold = FOLD_MAX,
     .metric = {METRIC(RUNS, "memory_bytes", "Memory", BYTES, LOWER), .threshold = "0%"}},
    {COLUMN(run_row, time_ns, INTEGER), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "time_ns", "Time", TIME, LOWER), .varies = true}},
    {COLUMN(run_row, instructions, INTEGER), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "instructions", "Instructions", NUMBER, LOWER), .varies = true, .threshold = "1%"}},
    {COLUMN(run_row, total_time_ns, INTEGER), .fold = FOLD_SUM,
     .metric = {METRIC(RUNS, "total_time_ns", "Total time", TIME, LOWER), .varies = true}},
    {COLUMN(run_row, disturbed, INTEGER), .fold = FOLD_MAX,
     .metric = {METRIC(RUNS, "disturbed", "Disturbed", FRACTION, NEITHER), .is_share = true, .varies = true, .without_path = true}},
    {COLUMN(run_row, turns, INTEGER),
     .metric = {METRIC(RUNS, "turns", "Turns", LENGTH, LOWER)}},
    {COLUMN(run_row, turning, REAL),
     .metric = {METRIC(RUNS, "turning", "Turning", NUMBER, LOWER), .unit = "degrees"}},
    {COLUMN(run_row, start_estimate, REAL),
     .metric = {METRIC(RUNS, "start_estimate", "Start estimate", LENGTH, NEITHER), .unit = "steps", .without_path = true}},
    {COLUMN(run_row, negative_estimates, INTEGER),
     .metric = {METRIC(RUNS, "negative_estimates", "Negative estimates", NUMBER, NEITHER), .without_path = true}},
};

static const stored_column preparation_columns[] = {
    {COLUMN(preparation_row, problem, INTEGER)},
    {COLUMN(preparation_row, algorithm, INTEGER)},
    {COLUMN(preparation_row, prepare_ns, INTEGER),
     .metric = {METRIC(PREPARATIONS, "prepare_ns", "Prepare", TIME, LOWER), .varies = true}},
    {COLUMN(preparation_row, goal_prepare_ns, INTEGER),
     .metric = {METRIC(PREPARATIONS, "goal_prepare_ns", "Prepare for goals", TIME, LOWER), .varies = true}},
    {COLUMN(preparation_row, prepare_bytes, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "prepare_bytes", "Prepared", BYTES, LOWER)}},
    {COLUMN(preparation_row, allocated_bytes, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "allocated_bytes", "Allocated", BYTES, LOWER)}},
    {COLUMN(preparation_row, bound, REAL), .fold = FOLD_MAX_KNOWN},
    {COLUMN(preparation_row, process_bytes, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "process_bytes", "Process", BYTES, LOWER), .varies = true}},
    {COLUMN(preparation_row, heuristic_bytes, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "heuristic_bytes", "Heuristic", BYTES, LOWER)}},
    {COLUMN(preparation_row, prepare_disturbed, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "prepare_disturbed", "Prepare disturbed", FRACTION, NEITHER), .is_share = true, .varies = true}},
    {COLUMN(preparation_row, prepare_cpu_ns, INTEGER),
     .metric = {METRIC(PREPARATIONS, "prepare_cpu_ns", "Prepare CPU", TIME, LOWER), .varies = true}},
    {COLUMN(preparation_row, prepare_threads, INTEGER)},
    {COLUMN(preparation_row, cache_load_ns, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "cache_load_ns", "Load", TIME, LOWER), .varies = true}},
    {COLUMN(preparation_row, depends_on_earlier, INTEGER), .fold = FOLD_MAX_KNOWN,
     .metric = {METRIC(PREPARATIONS, "depends_on_earlier", "Depends on earlier", FRACTION, NEITHER), .is_share = true, .varies = true}},
};

static const stored_column replan_columns[] = {
    KEY(replan_row),
    {COLUMN(replan_row, replan, INTEGER)},
    {COLUMN(replan_row, step, INTEGER)},
    {NAMED("x", replan_row, position.x, INTEGER)},
    {NAMED("y", replan_row, position.y, INTEGER)},
    {COLUMN(replan_row, changed_cells, INTEGER)},
    {COLUMN(replan_row, status, STATUS)},
    {COLUMN(replan_row, check, CHECK)},
    {COLUMN(replan_row, cost, REAL)},
    {COLUMN(replan_row, optimal_cost, REAL)},
    {COLUMN(replan_row, expanded, INTEGER)},
    {COLUMN(replan_row, generated, INTEGER)},
    {COLUMN(replan_row, time_ns, INTEGER)},
    {COLUMN(replan_row, update_ns, INTEGER)},
};

static const stored_column journey_columns[] = {
    KEY(journey_row),
    {COLUMN(journey_row, arrived, INTEGER),
     .metric = {METRIC(JOURNEYS, "arrived", "Arrived", FRACTION, HIGHER), .is_share = true, .without_path = true}},
    {COLUMN(journey_row, replans, INTEGER),
     .metric = {METRIC(JOURNEYS, "replans", "Replans", NUMBER, NEITHER)}},
    {COLUMN(journey_row, steps, INTEGER)},
    {COLUMN(journey_row, waits, INTEGER)},
    {COLUMN(journey_row, changed_cells, INTEGER)},
    {COLUMN(journey_row, distance, REAL),
     .metric = {METRIC(JOURNEYS, "distance", "Distance", LENGTH, NEITHER), .unit = "cells"}},
    {COLUMN(journey_row, cost, REAL),
     .metric = {METRIC(JOURNEYS, "journey_cost", "Journey cost", LENGTH, LOWER), .unit = "steps"}},
    {COLUMN(journey_row, expanded, INTEGER),
     .metric = {METRIC(JOURNEYS, "journey_expanded", "Journey expanded", NUMBER, LOWER), .unit = "nodes"}},
    {COLUMN(journey_row, time_ns, INTEGER),
     .metric = {METRIC(JOURNEYS, "journey_time_ns", "Journey time", TIME, LOWER), .varies = true}},
    {COLUMN(journey_row, replan_expanded, INTEGER),
     .metric = {METRIC(JOURNEYS, "replan_expanded", "Expanded in replans", NUMBER, LOWER), .unit = "nodes"}},
    {COLUMN(journey_row, replan_time_ns, INTEGER),
     .metric = {METRIC(JOURNEYS, "replan_time_ns", "Time in replans", TIME, LOWER), .varies = true}},
    {COLUMN(journey_row, slowest_replan_ns, INTEGER),
     .metric = {METRIC(JOURNEYS, "slowest_replan_ns", "Slowest replan", TIME, LOWER), .varies = true}},
};

static const stored_column smoothing_columns[] = {
    KEY(smoothing_row),
    {COLUMN(smoothing_row, waypoints, INTEGER),
     .metric = {METRIC(SMOOTHINGS, "waypoints", "Waypoints", NUMBER, NEITHER)}},
    {COLUMN(smoothing_row, check, CHECK)},
    {COLUMN(smoothing_row, length_before, REAL),
     .metric = {METRIC(SMOOTHINGS, "length_before", "Length before", LENGTH, NEITHER), .unit = "cells"}},
    {COLUMN(smoothing_row, length_after, REAL),
     .metric = {METRIC(SMOOTHINGS, "length_after", "Length after", LENGTH, LOWER), .unit = "cells"}},
    {COLUMN(smoothing_row, turning_before, REAL),
     .metric = {METRIC(SMOOTHINGS, "turning_before", "Turning before", NUMBER, NEITHER), .unit = "degrees"}},
    {COLUMN(smoothing_row, turning_after, REAL),
     .metric = {METRIC(SMOOTHINGS, "turning_after", "Turning after", NUMBER, LOWER), .unit = "degrees"}},
    {COLUMN(smoothing_row, clearance_before, REAL),
     .metric = {METRIC(SMOOTHINGS, "clearance_before", "Clearance before", NUMBER, NEITHER), .unit = "cells"}},
    {COLUMN(smoothing_row, clearance_after, REAL),
     .metric = {METRIC(SMOOTHINGS, "clearance_after", "Clearance after", NUMBER, HIGHER), .unit = "cells"}},
    {COLUMN(smoothing_row, time_ns, INTEGER),
     .metric = {METRIC(SMOOTHINGS, "smoothing_time_ns", "Smoothing time", TIME, LOWER), .varies = true}},
};

static const stored_column failure_columns[] = {
    KEY(failure_row),
    {COLUMN(failure_row, reason, CHARACTERS)},
};

static const stored_column solution_columns[] = {
    KEY(solution_row),
    {COLUMN(solution_row, solution, INTEGER)},
    {COLUMN(solution_row, check, CHECK)},
    {COLUMN(solution_row, cost, REAL)},
    {COLUMN(solution_row, optimal_cost, REAL)},
    {COLUMN(solution_row, bound, REAL)},
    {COLUMN(solution_row, expanded, INTEGER)},
    {COLUMN(solution_row, time_ns, INTEGER)},
};

static const stored_column function_columns[] = {
    KEY(function_row),
    {COLUMN(function_row, function, INTEGER)},
    {COLUMN(function_row, name, CHARACTERS)},
    {COLUMN(function_row, instructions, INTEGER)},
};

static const stored_column problem_columns[] = {
    {COLUMN(problem_entry, name, TEXT)},
    {COLUMN(problem_entry, variant, TEXT)},
    {COLUMN(problem_entry, map, TEXT)},
    {COLUMN(problem_entry, family, TEXT)},
    {COLUMN(problem_entry, width, INTEGER)},
    {COLUMN(problem_entry, height, INTEGER)},
    {COLUMN(problem_entry, map_hash, HASH)},
    {COLUMN(problem_entry, connectivity, INTEGER)},
    {COLUMN(problem_entry, diagonal_cost, REAL)},
    {COLUMN(problem_entry, corner_cutting, TEXT)},
    {COLUMN(problem_entry, rules, TEXT)},
    {COLUMN(problem_entry, journey, TEXT)},
    {COLUMN(problem_entry, straight_step, INTEGER)},
    {COLUMN(problem_entry, diagonal_step, INTEGER)},
    {COLUMN(problem_entry, quanta, INTEGER)},
    {COLUMN(problem_entry, resolution, REAL)},
    {COLUMN(problem_entry, passable, INTEGER)},
    {COLUMN(problem_entry, time_limit_ns, INTEGER)},
    {COLUMN(problem_entry, expansion_limit, INTEGER)},
    {COLUMN(problem_entry, memory_limit_bytes, INTEGER)},
    {COLUMN(problem_entry, queries, INTEGER)},
};

static const stored_column algorithm_columns[] = {
    {COLUMN(algorithm_entry, label, TEXT)},
    {COLUMN(algorithm_entry, search, TEXT)},
    {COLUMN(algorithm_entry, spec, TEXT)},
};

static const stored_column problem_setting_columns[] = {
    {NAMED("problem", setting_entry, owner, INTEGER)},
    {COLUMN(setting_entry, name, TEXT)},
    {COLUMN(setting_entry, value, TEXT)},
    {COLUMN(setting_entry, swept, INTEGER)},
};

static const stored_column algorithm_setting_columns[] = {
    {NAMED("algorithm", setting_entry, owner, INTEGER)},
    {COLUMN(setting_entry, name, TEXT)},
    {COLUMN(setting_entry, value, TEXT)},
    {COLUMN(setting_entry, swept, INTEGER)},
};

static const stored_column input_columns[] = {
    {COLUMN(input_entry, kind, TEXT)},
    {COLUMN(input_entry, path, TEXT)},
    {COLUMN(input_entry, hash, HASH)},
};

static const stored_column shard_columns[] = {
    {COLUMN(shard_entry, index, INTEGER)},
    {COLUMN(shard_entry, count, INTEGER)},
    {COLUMN(shard_entry, host, TEXT)},
    {COLUMN(shard_entry, cpu, TEXT)},
    {COLUMN(shard_entry, system, TEXT)},
    {COLUMN(shard_entry, code_path, TEXT)},
    {COLUMN(shard_entry, c_library, TEXT)},
    {COLUMN(shard_entry, date, TEXT)},
    {COLUMN(shard_entry, workers, INTEGER)},
};

static const stored_column counter_columns[] = {
    {COLUMN(counter_entry, name, TEXT)},
    {COLUMN(counter_entry, summary, TEXT)},
    {COLUMN(counter_entry, fold, TEXT)},
    {COLUMN(counter_entry, better, TEXT)},
};

static const stored_column attribute_columns[] = {
    {COLUMN(catalog, name, TEXT)},
    {COLUMN(catalog, experiment_path, TEXT)},
    {COLUMN(catalog, experiment_folder, TEXT)},
    {COLUMN(catalog, command, TEXT)},
    {COLUMN(catalog, seed, UNSIGNED)},
    {COLUMN(catalog, repetitions, INTEGER)},
    {COLUMN(catalog, verify, TEXT)},
    {COLUMN(catalog, time_limit_ns, INTEGER)},
    {COLUMN(catalog, expansion_limit, INTEGER)},
    {COLUMN(catalog, memory_limit_bytes, INTEGER)},
    {COLUMN(catalog, version, TEXT)},
    {COLUMN(catalog, commit, TEXT)},
    {COLUMN(catalog, compiler, TEXT)},
    {COLUMN(catalog, flags, TEXT)},
    {COLUMN(catalog, fingerprint, HASH)},
    {COLUMN(catalog, partial, INTEGER)},
    {COLUMN(catalog, code_commit, TEXT)},
    {COLUMN(catalog, cold, INTEGER)},
    {COLUMN(catalog, separate_processes, INTEGER)},
    {COLUMN(catalog, method, INTEGER)},
};
/* clang-format on */

const stored_table row_tables[ROW_KIND_COUNT] = {
    [ROWS_RUNS] = TABLE("runs", run_columns, run_row, 4, "instructions"),
    [ROWS_PREPARATIONS] = TABLE("preparations", preparation_columns, preparation_row, 2, "bound"),
    [ROWS_REPLANS] = TABLE("replans", replan_columns, replan_row, 5, "update_ns"),
    [ROWS_JOURNEYS] = TABLE("journeys", journey_columns, journey_row, 4, "slowest_replan_ns"),
    [ROWS_SMOOTHINGS] = TABLE("smoothings", smoothing_columns, smoothing_row, 4, "time_ns"),
    [ROWS_FAILURES] = TABLE("failures", failure_columns, failure_row, 4, "reason"),
    [ROWS_SOLUTIONS] = TABLE("solutions", solution_columns, solution_row, 5, NULL),
    [ROWS_FUNCTIONS] = TABLE("functions", function_columns, function_row, 5, NULL),
};

const stored_table catalog_tables[CATALOG_TABLE_COUNT] = {
    TABLE("problems", problem_columns, problem_entry, 0, "resolution"),
    TABLE("algorithms", algorithm_columns, algorithm_entry, 0, "spec"),
    TABLE("problem_settings", problem_setting_columns, setting_entry, 0, "swept"),
    TABLE("algorithm_settings", algorithm_setting_columns, setting_entry, 0, "swept"),
    TABLE("inputs", input_columns, input_entry, 0, "hash"),
    TABLE("shards", shard_columns, shard_entry, 0, "workers"),
    TABLE("counters", counter_columns, counter_entry, 0, NULL),
};

GArray *catalog_table_rows(const catalog *contents, size_t table) {
    GArray *rows[CATALOG_TABLE_COUNT] = {
        contents->problems,           contents->algorithms, contents->problem_settings,
        contents->algorithm_settings, contents->inputs,     contents->shards,
        contents->counters,
    };
    return rows[table];
}

const stored_table catalog_attributes =
    TABLE("provenance", attribute_columns, catalog, 0, "partial");

const stored_table *stored_table_at(size_t index) {
    if (index < ROW_KIND_COUNT) {
        return &row_tables[index];
    }
    index -= ROW_KIND_COUNT;
    return index < CATALOG_TABLE_COUNT ? &catalog_tables[index] : &catalog_attributes;
}
