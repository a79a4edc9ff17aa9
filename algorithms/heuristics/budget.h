/* How a table spends `bytes_per_cell`: on how many numbers a cell, and how fine.
 *
 * Rounding exact distances would make the estimates inconsistent. So the cost of each move is
 * rounded down instead, to a multiple of a quantum, and the table holds exact distances under those
 * costs. */
#ifndef GRIDBENCH_HEURISTICS_BUDGET_H
#define GRIDBENCH_HEURISTICS_BUDGET_H

#include <gridbench/heuristic.h>

typedef struct gb_budget {
    size_t length, bits; /* the numbers for a cell, and the bits of each */
    gb_cost quantum;
} gb_budget;

/* Refuses a budget that leaves too little for `least` numbers a cell. */
gb_status gb_budget_accepts(const gb_grid *grid, const gb_config *config, size_t least,
                            gb_error *error);

/* `length` is a multiple of `least`, and at most `most`. False when memory is short. */
bool gb_budget_plan(gb_budget *budget, const gb_setup *setup, size_t least, size_t most);

#endif
