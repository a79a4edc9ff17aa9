/* The `limits` of an experiment, which are swept like the rules of a problem. */
#include "experiment/reader.h"

#include <string.h>

#define SECOND_NS INT64_C(1000000000)
#define DEFAULT_TIME_NS (10 * SECOND_NS)

/* The value of a limit that is set. `none` sets `*limit` to 0 instead. */
static const yaml_node *limit_value(const yaml_node *limits, const char *key, int64_t *limit) {
    const yaml_node *node = yaml_get(limits, key);
    if (node && node->text && g_ascii_strcasecmp(node->text, "none") == 0) {
        *limit = 0;
        return NULL;
    }
    return node;
}

static bool is_per_query(const char *key) {
    return strcmp(key, "preparation") != 0;
}

gb_status read_query_limits(const yaml_node *node, sweep *swept, query_limits *limits,
                            gb_error *error) {
    TRY(sweep_pick_all(swept, "limits.", is_per_query, &node, error));
    *limits = (query_limits){.time_ns = DEFAULT_TIME_NS};
    TRY(yaml_duration(limit_value(node, "time", &limits->time_ns), "time", &limits->time_ns,
                      error));
    TRY(yaml_integer(limit_value(node, "expansions", &limits->expansions), "expansions", 1,
                     INT64_MAX, &limits->expansions, error));
    return yaml_bytes(limit_value(node, "memory", &limits->memory_bytes), "memory",
                      &limits->memory_bytes, error);
}

static int64_t looser(int64_t first, int64_t second) {
    return first && second ? MAX(first, second) : 0;
}

gb_status read_limits(experiment *self, const yaml_node *node, gb_error *error) {
    static const char *const keys[] = {"time", "expansions", "memory", "preparation", NULL};
    TRY(yaml_check_keys(node, "limits", keys, error));
    query_limits *loosest = &self->limits;
    g_autoptr(sweep) swept = sweep_create(self->arena);
    TRY(read_query_limits(node, swept, loosest, error));
    /* Too many are refused with the problem's other sweeps. */
    while (sweep_least_size(swept) <= MOST_VARIANTS && sweep_next(swept)) {
        query_limits other;
        TRY(read_query_limits(node, swept, &other, error));
        loosest->time_ns = looser(loosest->time_ns, other.time_ns);
        loosest->expansions = looser(loosest->expansions, other.expansions);
        loosest->memory_bytes = looser(loosest->memory_bytes, other.memory_bytes);
    }
    if (loosest->time_ns > 0) {
        loosest->preparation_ns = 10 * CLAMP(loosest->time_ns, SECOND_NS, INT64_MAX / 20);
    }
    return yaml_duration(limit_value(node, "preparation", &loosest->preparation_ns), "preparation",
                         &loosest->preparation_ns, error);
}
