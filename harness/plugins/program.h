/* A search or a heuristic that a command supplies over the line protocol of docs/programs.md. */
#ifndef HARNESS_PLUGINS_PROGRAM_H
#define HARNESS_PLUGINS_PROGRAM_H

#include "base/yaml.h"

#include <gridbench/search.h>
#include <stdatomic.h>

enum { PROGRAM_PROTOCOL = 1, PROGRAM_MOST_OPTIONS = 64, PROGRAM_LARGEST_BATCH = 65536 };

/* The place in every program's counters of the one that the adapter measures. */
enum { PROGRAM_ROUND_TRIP };

#define PROGRAM_COUNTER_SUMMARY "counted by the program"

/* Counters that a program gave without declaring them. All processes share this. */
typedef struct undeclared_counters {
    char names[GB_MAX_COUNTERS - 1][64];
    atomic_flag warned;
} undeclared_counters;

/* Like a loaded library, it lasts until the process ends. */
typedef struct program {
    /* First, because the registry copies a descriptor but not its option table: the table's
     * address leads a search back to its program. An option without a default is text here, and
     * is sent as the number or flag that it spells, if it does. */
    gb_option options[PROGRAM_MOST_OPTIONS + 1];
    gb_counter counters[GB_MAX_COUNTERS + 1];

    const char *name, *summary;
    const char *const *command;
    bool is_gppc;     /* held to the competition's rules, and started anew when the map changes */
    gb_angles angles; /* of a search: a GPPC entry has one track, and a program is told the rule */

    unsigned promises;        /* of a heuristic */
    bool sees_start;          /* likewise: its estimates are for one query */
    size_t batch;             /* likewise: the most queries in a request; 0 without batches */
    double bound;             /* of a search; INFINITY for none */
    const char *bound_option; /* gives the bound instead; NULL for none */

    bool awaits_counters; /* it declares none, and none have been adopted */
    undeclared_counters *undeclared;
    memory_arena *arena; /* owns its strings */
    struct program *older;
} program;

static inline program *program_of(const gb_config *config) {
    return (program *)gb_config_descriptor(config)->options;
}

/* Descriptors for the registry. */
gb_search program_search(const program *source);
gb_heuristic program_heuristic(const program *source);

/* `config` is a search's. */
bool is_program_search(const gb_config *config);

/* `config` is a heuristic's. */
bool is_program_heuristic(const gb_config *config);

/* The place in gb_counters of the counter with this name; NULL if it is none of those. */
int64_t *standard_counter(gb_counters *counters, const char *name);

/* Reports any other. */
void program_report_counter(const program *source, const gb_query *query, const char *name,
                            int64_t value);

/* Whether a search is a program whose counters are yet to be learnt from its replies. */
bool program_awaits_counters(const gb_config *config);

/* Declares those that it has given so far, in any process, but for names that are taken. */
void program_adopt_counters(const gb_config *config, bool (*is_taken)(const char *name));

#endif
