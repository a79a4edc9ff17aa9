/* The measured rows of a results file. A number that is missing is NaN, or -1 in an integer.
 * The structs have no padding, so that they are stored and read without conversion.
 * A new field goes after the others, and gets its column in store/columns.c. */
#ifndef HARNESS_STORE_ROWS_H
#define HARNESS_STORE_ROWS_H

#include <glib.h>
#include <gridbench/search.h>

typedef enum row_kind {
    ROWS_RUNS,
    ROWS_PREPARATIONS,
    ROWS_REPLANS,
    ROWS_JOURNEYS,
    ROWS_SMOOTHINGS,
    ROWS_FAILURES,
    ROWS_SOLUTIONS,
    ROWS_FUNCTIONS,
    ROW_KIND_COUNT
} row_kind;

/* Every row but a preparation begins with it, and tables are sorted by its fields in this order. */
typedef struct row_key {
    int32_t problem;   /* a place in catalog.problems, which also gives the variant and the map */
    int32_t query;     /* the index in its source */
    int32_t algorithm; /* a place in catalog.algorithms */
    int32_t repetition;
} row_key;

enum { ROW_KEY_PARTS = 4 };

/* The repetitions of a run fall into blocks, each with a process and a moment of its own. */
enum { MOST_REPETITION_BLOCKS = 20 };

static inline int32_t repetition_block(int32_t repetition, int32_t repetitions) {
    return (int32_t)((int64_t)repetition * MIN(repetitions, MOST_REPETITION_BLOCKS) / repetitions);
}

enum { MOST_COUNTERS = 32 };

typedef struct run_row {
    row_key key;
    int32_t bucket;
    gb_point start, goal;
    uint8_t status;             /* a gb_outcome */
    uint8_t check;              /* the referee's verdict */
    int16_t published_decimals; /* see run_row_set_published */
    double cost, optimal_cost, published_cost, length;
    int64_t steps;
    gb_counters counters;
    int64_t time_ns;
    int64_t instructions;
    int64_t total_time_ns; /* with the heuristic's work for the goal */
    int32_t disturbed;     /* 1 if other work took the core meanwhile */
    int32_t turns;
    double turning;                  /* in degrees */
    double start_estimate;           /* the heuristic's value at the start, in steps */
    int64_t negative_estimates;      /* distances below 0, which were taken as 0 */
    int64_t declared[MOST_COUNTERS]; /* by catalog.counters; it stays the last field */
} run_row;

/* One per problem and algorithm. Each worker or shard may add its own: the writer combines them,
 * with the shortest set-up and the sum of the work for goals. Other columns say how they fold. */
typedef struct preparation_row {
    int32_t problem, algorithm;
    int64_t prepare_ns;        /* the set-up, plus goal_prepare_ns */
    int64_t goal_prepare_ns;   /* the heuristic's work for single goals, summed over the queries */
    int64_t prepare_bytes;     /* live after the set-up */
    int64_t allocated_bytes;   /* the allocator's peak */
    double bound;              /* gb_search_bound on this problem: 1, a factor or INFINITY */
    int64_t process_bytes;     /* what its processes grew by, however they got it */
    int64_t heuristic_bytes;   /* the part of prepare_bytes */
    int64_t prepare_disturbed; /* 1 if other work took the core during a set-up */
    int64_t prepare_cpu_ns;    /* of the set-up, over all threads */
    int64_t prepare_threads;
    int64_t cache_load_ns;      /* what loading its tables took, which is in no other column */
    int64_t depends_on_earlier; /* 1 if it was seen to answer one query in two ways */
} preparation_row;

/* One plan of a journey. */
typedef struct replan_row {
    row_key key;
    int32_t replan; /* 0 is the first plan */
    int32_t step;   /* the moves made before it */
    gb_point position;
    int32_t changed_cells; /* since the last plan */
    uint16_t status, check;
    double cost, optimal_cost;
    int64_t expanded, generated;
    int64_t time_ns;   /* with update_ns */
    int64_t update_ns; /* the part spent on the search's own tables */
} replan_row;

typedef struct journey_row {
    row_key key;
    int32_t arrived;      /* 0 or 1 */
    int32_t replans;      /* plans after the first */
    int64_t steps, waits; /* moves made; turns spent standing, cut off */
    int64_t changed_cells;
    double distance, cost;                   /* walked */
    int64_t expanded, time_ns;               /* of all plans */
    int64_t replan_expanded, replan_time_ns; /* of all but the first */
    int64_t slowest_replan_ns;
} journey_row;

/* A path before and after smoothing. Lengths are in cells, and turning is in degrees. */
typedef struct smoothing_row {
    row_key key;
    int32_t waypoints;
    int32_t check;
    double length_before, length_after;
    double turning_before, turning_after;
    double clearance_before, clearance_after;
    int64_t time_ns; /* of the smoothing alone */
} smoothing_row;

/* Why a run crashed or failed its check. A run need not have one. */
typedef struct failure_row {
    row_key key;
    char reason[240]; /* UTF-8, padded with NULs */
} failure_row;

/* A path that an anytime search reported on its way. */
typedef struct solution_row {
    row_key key;
    int32_t solution; /* 0 is the first */
    int32_t check;
    double cost, optimal_cost;
    double bound;              /* the factor that the search promised of this path, or INFINITY */
    int64_t expanded, time_ns; /* so far */
} solution_row;

enum { FUNCTION_NAME_SIZE = 100 };

/* The part of a run's instructions that one function took itself. */
typedef struct function_row {
    row_key key;
    int32_t function;              /* its place among those of the run */
    char name[FUNCTION_NAME_SIZE]; /* padded with NULs */
    int64_t instructions;
} function_row;

/* A row in which every number is missing. Start from one, so that no column is 0 by accident. */
const void *row_blank(row_kind kind);

/* The same with a key, solved and ok, from (0,0) to (0,0). */
run_row run_row_blank(row_key key);

/* Keeps a scenario's length so that it can be printed as it stood there. `text` may be NULL. */
void run_row_set_published(run_row *row, const char *text);

/* Negative, zero or positive, in the order of the tables. */
int row_key_compare(const row_key *first, const row_key *second);

/* The names of the `status` and `check` columns. */
enum { STATUS_NAME_COUNT = 7, CHECK_NAME_COUNT = 6 };
extern const char *const status_names[STATUS_NAME_COUNT];
extern const char *const check_names[CHECK_NAME_COUNT];

/* Whether the search crashed or gave a wrong answer. */
bool run_row_is_finding(const run_row *row);

/* Whether it holds a legal path, which counts in cost, excess and optimality whatever the search
 * promised. It may have been kept at a limit. */
bool run_row_has_legal_path(const run_row *row);

size_t row_size(row_kind kind);

/* Rows of every kind that are kept or lost together, in any order. */
typedef struct row_batch {
    GArray *rows[ROW_KIND_COUNT];
    GByteArray *note; /* the caller's own; it stays out of the results file */
} row_batch;

row_batch *row_batch_create(void);
void row_batch_destroy(row_batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(row_batch, row_batch_destroy)

void row_batch_add(row_batch *batch, row_kind kind, const void *row);
void row_batch_clear(row_batch *batch);

/* Appends the batch to `bytes`, for a pipe or a journal that this same build reads. */
void row_batch_pack(const row_batch *batch, GByteArray *bytes);

/* Adds what row_batch_pack wrote to `batch`. False if the bytes are not a whole batch. */
bool row_batch_unpack(row_batch *batch, const void *bytes, size_t size);

#endif
