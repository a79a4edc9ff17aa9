/* A checked experiment, with its sweeps expanded. It owns everything that it points to. Maps are
 * not read until problem_load() asks for one. */
#ifndef HARNESS_EXPERIMENT_EXPERIMENT_H
#define HARNESS_EXPERIMENT_EXPERIMENT_H

#include "problems/problem.h"
#include "process/notice.h"
#include "referee/referee.h"
#include "store/catalog.h"
#include "store/rows.h"

#include <gridbench/registry.h>

enum { EXPERIMENT_MAX_ALGORITHMS = 10000 };

typedef struct counter_place {
    const char *name;
    uint8_t own;    /* in its search's table */
    uint8_t shared; /* in experiment.counters and run_row.declared */
} counter_place;

typedef struct algorithm {
    const char *label;
    const gb_config *config;
    const char *spec; /* for `-a`: one line, without sweeps or label, and not quoted for a shell */
    const setting *swept;
    size_t swept_count;
    counter_place counters[GB_MAX_COUNTERS]; /* the declared ones that it counts */
    size_t counter_count;
    bool time_is_unknown; /* it has the heuristic `stored`, whose work was done elsewhere */
    location where;
} algorithm;

/* A command sets these. They change what a preparation costs, and never what it makes. */
typedef struct preparation_options {
    int threads;       /* 0 is as 1 */
    const char *cache; /* a folder that exists; NULL for none */
    notice *shown;     /* for its progress; NULL for none */
} preparation_options;

/* What problem_load() makes one problem from; see experiment/recipe.h. */
typedef struct recipe recipe;

typedef struct experiment {
    const char *name;   /* the `name` key, else the file's name without its ending */
    const char *path;   /* as given; NULL if it was made from a command line */
    const char *folder; /* that its paths are relative to */
    const char *text;   /* UTF-8; with `folder`, experiment_parse makes this experiment from it */

    uint64_t seed; /* the first, where it is swept; a problem has its own */
    int32_t repetitions;
    query_limits limits; /* the loosest, where they are swept; each problem has its own */
    verify_mode verify;
    bool cold; /* the processor's caches are emptied before each query */
    preparation_options preparing;

    gb_registry *registry;     /* the built-ins and the plugins */
    const input_file *plugins; /* the code and the data of plugins and programs */
    size_t plugin_count;

    const algorithm *algorithms;
    size_t algorithm_count;
    const gb_counter *counters[MOST_COUNTERS]; /* that they declare, each name once */
    size_t counter_count;

    /* One for each problem, variant and map, in the order of the file. A scenario that names
     * several maps gives several, which share a name and have no query index in common. */
    const recipe **recipes;
    size_t problem_count;

    /* Only without `problems`: the variants of its top-level keys. */
    const struct entry_variant *rules;
    size_t rule_count;

    const yaml_node *root;
    const yaml_node *published, *claims, *thresholds; /* NULL when absent */

    memory_arena *arena;
    struct experiment_storage *storage;
} experiment;

/* The library's built-ins and the harness's own. NULL when memory is short. */
gb_registry *built_in_registry(void);

/* The path "-" stands for the standard input, and the current folder. */
gb_status experiment_load(const char *path, experiment **result, gb_error *error);

/* The same, with `plugins` in place of the file's key of that name. It outlives the experiment. */
gb_status experiment_load_with_plugins(const char *path, const yaml_node *plugins,
                                       experiment **result, gb_error *error);

/* The same, but the file need not have `problems`. */
gb_status experiment_load_algorithms(const char *path, experiment **result, gb_error *error);

/* `name` stands for the file in messages. */
gb_status experiment_parse(const char *text, const char *name, const char *folder,
                           experiment **result, gb_error *error);

/* An experiment given on a command line. Every list ends with NULL, or is NULL. */
typedef struct experiment_arguments {
    /* Either the operands of `run`, */
    const char *const *scenarios;
    /* or those of `solve`: a file or a `map:` value on one line, and two points as "X,Y". Without
     * the points, its one query goes from corner to corner. */
    const char *map, *from, *to;

    const char *const *specs;   /* -a; astar when there is none */
    const char *const *plugins; /* --plugin */

    /* Keys of the experiment or of its problem, such as "movement: {connectivity: 4}",
     * "{every: 10, seed: 2}" or "units: metres". A key may be given once. */
    const char *const *settings;
} experiment_arguments;

gb_status experiment_from_arguments(const experiment_arguments *arguments, experiment **result,
                                    gb_error *error);

/* Reads SPECs against the experiment's registry. The algorithms last as long as the experiment,
 * but do not join its own. */
gb_status experiment_read_specs(experiment *self, const char *const *specs,
                                const algorithm **algorithms, size_t *count, gb_error *error);

/* After a search's table of counters has grown. */
gb_status experiment_place_counters_anew(experiment *self, gb_error *error);

/* Adds its counters to a catalog that has none. */
void experiment_list_counters(const experiment *self, catalog *contents);

/* The index, for problem_load, of the problem with this name and variant that has this query.
 * `name` and `variant` may be NULL where there is no choice, and `query` is -1 for any. */
gb_status experiment_find_problem(const experiment *self, const char *name, const char *variant,
                                  int64_t query, size_t *index, gb_error *error);

/* Reads or generates the map, and makes and checks the queries. `index` is below the experiment's
 * problem_count, and the experiment outlives the problem. Prints nothing, and gives the same
 * problem every time. */
gb_status problem_load(const experiment *source, size_t index, problem **result, gb_error *error);

/* The same without making queries, so that its query_count may be 0. */
gb_status problem_load_map(const experiment *source, size_t index, problem **result,
                           gb_error *error);

/* Refuses a program, a Python plugin or a data file that has changed since the experiment was read.
 * It is cheap. Call it before rows are recorded, so that none stems from the new version. */
gb_status experiment_check_code(const experiment *self, gb_error *error);

void experiment_destroy(experiment *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(experiment, experiment_destroy)

#endif
