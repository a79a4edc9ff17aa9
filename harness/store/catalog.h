/* All of a results file but its measured rows: what the indices stand for, and the provenance.
 * Strings belong to the catalog (see catalog_keep). A NULL one is stored, and read back, as "". */
#ifndef HARNESS_STORE_CATALOG_H
#define HARNESS_STORE_CATALOG_H

#include <glib.h>
#include <gridbench/base.h>

#define RESULTS_FORMAT_VERSION 1

/* Raise it when the same code would get other counts, as through other seeds. `compare` then asks
 * for a new baseline, and does not blame the code. */
enum { RESULTS_METHOD = 2 };

/* One map under one variant. A scenario file that names several maps gives several. */
typedef struct problem_entry {
    const char *name, *variant, *map, *family;
    int32_t width, height;
    uint64_t map_hash; /* of the map's cells, whatever file or generator they came from */

    int32_t connectivity;
    double diagonal_cost;
    const char *corner_cutting; /* never, one_blocked or always */
    const char *rules;          /* movement, terrain costs and cost model, on one line */
    const char *journey;        /* its description on one line; empty for none */

    int64_t straight_step, diagonal_step, quanta; /* gb_grid's length[] and quanta */
    double resolution;                            /* metres per cell; 0 without a metric frame */
    int64_t passable;                             /* cells */
    int64_t time_limit_ns, expansion_limit, memory_limit_bytes; /* 0 for none */
    int64_t queries; /* in the whole experiment, whatever this file holds */
} problem_entry;

typedef struct algorithm_entry {
    const char *label;
    const char *search; /* its name in the registry */
    const char *spec;   /* on one line, as -a takes it, and not quoted for a shell */
} algorithm_entry;

/* An option of an algorithm, defaults included, or a swept setting or a tag of a problem. */
typedef struct setting_entry {
    int32_t owner;            /* a place in `algorithms` or `problems` */
    const char *name, *value; /* a nested name has dots: heuristic.count, movement.connectivity */
    int32_t swept;            /* 0 or 1 */
} setting_entry;

/* A counter that a search declares; see store/counters.h. */
typedef struct counter_entry {
    const char *name, *summary;
    const char *fold;   /* sum or max */
    const char *better; /* lower, higher or neither */
} counter_entry;

typedef struct input_entry {
    const char *kind; /* map, scenario, plugin... */
    const char *path; /* see private_input_path */
    uint64_t hash;    /* file_hash */
} input_entry;

/* Where rows were measured. A whole run has shard 0 of 1; a merged file has one entry a shard. */
typedef struct shard_entry {
    int32_t index, count;
    const char *host; /* machine_id; a name, or empty, in files of the first releases */
    const char *cpu, *system;
    const char *code_path; /* the C library's CPU-specific routines, such as avx2 */
    const char *c_library;
    const char *date; /* ISO 8601, UTC */
    int32_t workers;  /* -j */
} shard_entry;

typedef struct catalog {
    const char *name;
    const char *experiment_text;   /* YAML, also for a run that was given on the command line */
    const char *experiment_path;   /* as typed; empty for a run without a file */
    const char *experiment_folder; /* as typed; inputs_find says where it is now */
    const char *command;
    uint64_t seed;
    int32_t repetitions;
    int32_t separate_processes; /* 1 if each repetition had a process and a moment of its own */
    int32_t method;             /* RESULTS_METHOD; -1 in a file of the first */
    const char *verify;
    int32_t cold; /* 1 if each query met empty caches */
    int64_t time_limit_ns, expansion_limit, memory_limit_bytes; /* 0 for none */

    const char *version, *commit, *compiler, *flags;

    /* Of the experiment, its inputs, its plugins and the program: equal in all its shards. */
    uint64_t fingerprint;
    int32_t partial; /* 1 if the run stopped before all its rows were measured */

    const char *code_commit; /* of the code under test, as git_commit_at gives it; or empty */

    GArray *problems;           /* problem_entry; every shard lists all, in the same order */
    GArray *algorithms;         /* algorithm_entry */
    GArray *problem_settings;   /* setting_entry */
    GArray *algorithm_settings; /* setting_entry */
    GArray *inputs;             /* input_entry */
    GArray *shards;             /* shard_entry */
    GArray *counters;           /* counter_entry */
    GPtrArray *counter_columns; /* stored_column, made from them */
    GPtrArray *defined_metrics; /* not stored; see experiment/formula.h. NULL until there is one */
    GStringChunk *strings;
} catalog;

catalog *catalog_create(void);
void catalog_destroy(catalog *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(catalog, catalog_destroy)

/* A copy of `text` that lasts as long as the catalog; "" for NULL. */
const char *catalog_keep(catalog *contents, const char *text);

/* Fills in this build's version, commit, compiler and flags, and adds this machine as a shard. */
void catalog_describe_run(catalog *contents, int32_t shard_index, int32_t shard_count,
                          int32_t workers);

static inline const problem_entry *catalog_problem(const catalog *contents, int32_t index) {
    return &g_array_index(contents->problems, problem_entry, index);
}

static inline const algorithm_entry *catalog_algorithm(const catalog *contents, int32_t index) {
    return &g_array_index(contents->algorithms, algorithm_entry, index);
}

static inline const shard_entry *catalog_shard(const catalog *contents, int32_t index) {
    return &g_array_index(contents->shards, shard_entry, index);
}

/* Whether it holds one shard of several, and so only some of its experiment's rows. */
static inline bool catalog_is_one_shard(const catalog *contents) {
    return contents->shards->len == 1 && catalog_shard(contents, 0)->count > 1;
}

static inline bool catalog_lacks_rows(const catalog *contents) {
    return contents->partial || catalog_is_one_shard(contents);
}

/* The place of the algorithm with this label, or -1. */
int32_t catalog_find_algorithm(const catalog *contents, const char *label);

/* What makes two problems the same: their cells and rules, whatever they are called. */
uint64_t problem_identity(const problem_entry *entry);

/* One owner's part of problem_settings or algorithm_settings, which are sorted by owner. */
const setting_entry *catalog_settings_of(const GArray *settings, int32_t owner, size_t *count);

/* The value of one of them, or NULL. */
const char *catalog_setting(const GArray *settings, int32_t owner, const char *name);

/* Of a problem's queries; 0 for none. An older file has only one for all. */
static inline int64_t catalog_time_limit_ns(const catalog *contents, int32_t index) {
    int64_t own = catalog_problem(contents, index)->time_limit_ns;
    return own > 0 ? own : contents->time_limit_ns;
}

#endif
