/* The list of built-ins: one line each. */
#include "builtins.h"

#define BUILTINS(X)                          \
    X(gb_search, gb_dijkstra)                \
    X(gb_search, gb_astar)                   \
    X(gb_search, gb_wastar)                  \
    X(gb_search, gb_focal)                   \
    X(gb_search, gb_greedy)                  \
    X(gb_search, gb_arastar)                 \
    X(gb_search, gb_mm)                      \
    X(gb_search, gb_nbs)                     \
    X(gb_search, gb_bae)                     \
    X(gb_search, gb_idastar)                 \
    X(gb_search, gb_jps)                     \
    X(gb_search, gb_jps_plus)                \
    X(gb_search, gb_jpsw)                    \
    X(gb_search, gb_subgoal)                 \
    X(gb_search, gb_subgoal_ch)              \
    X(gb_search, gb_hub_labels)              \
    X(gb_search, gb_hpa)                     \
    X(gb_search, gb_dstar_lite)              \
    X(gb_search, gb_smoothed_astar)          \
    X(gb_search, gb_theta)                   \
    X(gb_search, gb_lazy_theta)              \
    X(gb_search, gb_anya)                    \
    X(gb_search, gb_visibility)              \
    X(gb_search, gb_null)                    \
    X(gb_heuristic, gb_zero)                 \
    X(gb_heuristic, gb_manhattan)            \
    X(gb_heuristic, gb_chebyshev)            \
    X(gb_heuristic, gb_euclidean)            \
    X(gb_heuristic, gb_octile)               \
    X(gb_heuristic, gb_landmarks)            \
    X(gb_heuristic, gb_compressed_landmarks) \
    X(gb_heuristic, gb_fastmap)              \
    X(gb_heuristic, gb_max)                  \
    X(gb_heuristic, gb_sum)                  \
    X(gb_heuristic, gb_scaled)               \
    X(gb_heuristic, gb_perfect)              \
    X(gb_cost_model, gb_enter)               \
    X(gb_cost_model, gb_mean)                \
    X(gb_cost_model, gb_ends)                \
    X(gb_cost_model, gb_freight)

#define DECLARE(type, name) extern const type name;
#define ADDRESS(type, name) &(name).info,

BUILTINS(DECLARE)

const gb_descriptor *const gb_builtins[] = {BUILTINS(ADDRESS) NULL};
