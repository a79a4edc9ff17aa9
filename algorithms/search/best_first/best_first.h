/* The best-first search of which dijkstra, astar, wastar and greedy are presets. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_H
#define GRIDBENCH_SEARCH_BEST_FIRST_H

#include <gridbench/search.h>

/* The choices of the option `priority`. */
typedef enum gb_key_shape { GB_LINEAR, GB_XDP, GB_XUP, GB_PWXD, GB_PWXU } gb_key_shape;

/* Nodes leave the open list in the order of g_weight x g + h_weight x h, or of the option
 * `priority` with the weight h_weight / g_weight. */
gb_status gb_best_first_create(const gb_setup *setup, gb_cost g_weight, gb_cost h_weight,
                               void **state, gb_error *error);
void gb_best_first_destroy(void *state);
gb_outcome gb_best_first_find(void *state, const gb_query *query, gb_result *result);
gb_status gb_best_first_update(void *state, const gb_cell *cells, size_t count);
gb_status gb_best_first_accepts(const gb_grid *grid, const gb_config *config, gb_error *error);

/* The bound of a preset whose heuristic is multiplied by its option `weight`, if it has one. */
double gb_best_first_bound(const gb_config *config, unsigned promises);

/* For the presets that have GB_OPTIMAL_OPTIONS. */
bool gb_best_first_runs_backward(const gb_config *config);
extern const gb_counter gb_best_first_counters[];

#define GB_BEST_FIRST_FUNCTIONS                                                        \
    .supports = GB_SUPPORTS_ALL, .angles = GB_CORNERS_TOO, .find = gb_best_first_find, \
    .destroy = gb_best_first_destroy, .update = gb_best_first_update,                  \
    .family = GB_FAMILY_BEST_FIRST

// clang-format off
#define GB_BEST_FIRST_OPTIONS(default_tie_break) \
    {.name = "open_list", .type = GB_OPTION_CHOICE, .default_value = "auto", \
     .choices = "auto|binary_heap|lazy_heap|array", \
     .summary = "the priority queue; all give the same expansions, and auto is the fastest"}, \
    {.name = "tie_break", .type = GB_OPTION_CHOICE, .default_value = (default_tie_break), \
     .choices = "lifo|fifo|high_g|low_g", \
     .summary = "which of two nodes with equal keys goes first; high_g and low_g fall back on lifo"}, \
    {.name = "reopen", .type = GB_OPTION_CHOICE, .default_value = "auto", \
     .choices = "auto|true|false", \
     .summary = "expand a closed node again when a cheaper way to it turns up; auto does so " \
                "only with a heuristic that is not declared consistent, and never in greedy"}, \
    {.name = "max_nodes", .type = GB_OPTION_INTEGER, .default_value = "0", .maximum = 1U << 30U, \
     .summary = "keep at most this many nodes, hashed in one preallocated block, and report " \
                "memory_limit beyond it; 0 keeps an array with a place for every cell"}

#define GB_PATHMAX_OPTION \
    {.name = "pathmax", .type = GB_OPTION_CHOICE, .default_value = "auto", \
     .choices = "auto|true|false", \
     .summary = "bidirectional pathmax, which passes high estimates on to neighbours; auto uses it " \
                "with a heuristic that is declared admissible but not consistent"}

#define GB_OPTIMAL_OPTIONS \
    {.name = "direction", .type = GB_OPTION_CHOICE, .default_value = "forward", \
     .choices = "forward|backward", .summary = "search from the start, or from the goal"}, \
    {.name = "count_necessary", .type = GB_OPTION_FLAG, .default_value = "false", \
     .summary = "fill the counter `necessary`"}
// clang-format on

#endif
