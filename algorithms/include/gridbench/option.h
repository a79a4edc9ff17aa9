/* What searches, heuristics and cost models have in common: a name and a table of options. */
#ifndef GRIDBENCH_OPTION_H
#define GRIDBENCH_OPTION_H

#include <gridbench/base.h>

GB_BEGIN_C

/* Is raised with every release that changes a public struct or function. A compiled plugin of
 * another version is refused, and has to be rebuilt. */
#define GB_ABI_VERSION 2

typedef enum gb_option_type {
    GB_OPTION_INTEGER,
    GB_OPTION_NUMBER,
    GB_OPTION_FLAG,
    GB_OPTION_CHOICE,
    GB_OPTION_TEXT,
    GB_OPTION_HEURISTIC
} gb_option_type;

/* What a search does with the heuristic in one of its options. */
typedef enum gb_role {
    GB_ROLE_DISTANCE, /* the search's guarantee rests on its promises */
    GB_ROLE_MAIN,     /* a distance that has a default, and is the search's gb_setup.heuristic */
    GB_ROLE_RANKING   /* it only orders nodes: it needs no promise, and may be negative */
} gb_role;

/* A table of options ends with an entry whose name is NULL. */
typedef struct gb_option {
    const char *name;
    gb_option_type type;
    const char *summary;
    const char *default_value; /* as a user would write it; NULL for none */
    double minimum, maximum;   /* of integers and numbers, inclusive; both 0 for any */
    const char *choices;       /* of a choice, as "first|second|third" */
    bool is_list;
    gb_role role; /* of a search's heuristic. Without a main one, the first distance is that. */
} gb_option;

typedef enum gb_kind { GB_SEARCH, GB_HEURISTIC, GB_COST_MODEL } gb_kind;

/* The first member of gb_search, gb_heuristic and gb_cost_model. */
typedef struct gb_descriptor {
    uint32_t abi_version;
    gb_kind kind;
    const char *name; /* lower-case letters, digits and underscores */
    const char *summary;
    const gb_option *options; /* NULL for none */
} gb_descriptor;

/* A descriptor with values for its options. */
typedef struct gb_config gb_config;

/* All options start at their defaults. NULL when memory is short. */
gb_config *gb_config_create(const gb_descriptor *descriptor);
gb_config *gb_config_copy(const gb_config *config);
void gb_config_destroy(gb_config *config);

/* The pointer that it was created with. */
const gb_descriptor *gb_config_descriptor(const gb_config *config);

/* NULL, with a suggestion in `error`, when there is no such option. */
const gb_option *gb_option_find(const gb_descriptor *descriptor, const char *name, gb_error *error);

/* Parses and checks `text`. It replaces a scalar's value and is appended to a list. */
gb_status gb_config_set(gb_config *config, const char *name, const char *text, gb_error *error);

/* The same for an option that holds a heuristic. Takes ownership of `heuristic`, even on failure.
 */
gb_status gb_config_set_heuristic(gb_config *config, const char *name, gb_config *heuristic,
                                  gb_error *error);

/* Whether the option was set, and how many values it has. Both are 0 for an unknown name. */
bool gb_config_is_set(const gb_config *config, const char *name);
size_t gb_config_count(const gb_config *config, const char *name);

/* An option's value. They give 0 or NULL where it has none. */
int64_t gb_config_integer(const gb_config *config, const char *name);
double gb_config_number(const gb_config *config, const char *name);
bool gb_config_flag(const gb_config *config, const char *name);
int gb_config_choice(const gb_config *config, const char *name);       /* its place in `choices` */
const char *gb_config_text(const gb_config *config, const char *name); /* of any scalar */

/* Every option's value by its place in the table, for code that cannot afford a look-up by name:
 * a number, 0 or 1 for a flag, the place of a choice, and else 0. It lasts as long as `config`. */
const double *gb_config_option_values(const gb_config *config);

double gb_config_number_at(const gb_config *config, const char *name, size_t index);
const char *gb_config_text_at(const gb_config *config, const char *name, size_t index);
const gb_config *gb_config_heuristic_at(const gb_config *config, const char *name, size_t index);

/* One of the heuristics of a search, or one of the parts of a heuristic. */
typedef struct gb_heuristic_use {
    const gb_option *option;
    const gb_config *config; /* NULL for a main heuristic that is left to its default */
    gb_role role;
} gb_heuristic_use;

/* Walks the heuristics in the options of `config`, which may be NULL. A search's main one is at
 * index 0, and the others follow if they are set. False past the last:
 *
 *     for (size_t i = 0; gb_config_heuristics(config, i, &use); i++) */
bool gb_config_heuristics(const gb_config *config, size_t index, gb_heuristic_use *use);

GB_END_C

#endif
