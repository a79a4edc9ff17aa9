/* A YAML document as a tree whose nodes know their place in the file. Anchors and `<<` are already
 * resolved, keys are unique, and the size and depth are within the limits. */
#ifndef HARNESS_BASE_YAML_H
#define HARNESS_BASE_YAML_H

#include "base/arena.h"
#include "base/errors.h"

#include <glib.h>

enum { YAML_MAX_BYTES = 16 << 20, YAML_MAX_DEPTH = 32, YAML_MAX_NODES = 2000000 };

typedef enum yaml_kind { YAML_SCALAR, YAML_LIST, YAML_MAPPING } yaml_kind;

typedef struct yaml_node {
    yaml_kind kind;
    bool quoted; /* a scalar that was not written plainly */
    location where;
    const char *text;               /* of a scalar: UTF-8, "" when left out; else NULL */
    size_t count;                   /* of a list's items or a mapping's pairs */
    const struct yaml_node **items; /* a list's items, or a mapping's values */
    const struct yaml_node **keys;  /* a mapping's keys, which are scalars */
} yaml_node;

/* `name` stands for the file in messages. An empty document is an error. */
gb_status yaml_parse(memory_arena *arena, const char *text, size_t size, const char *name,
                     const yaml_node **root, gb_error *error);

/* Like file_read, but refuses a file above YAML_MAX_BYTES before reading it all. */
gb_status yaml_read_text(const char *path, char **text, size_t *size, gb_error *error);

/* Both of the above. */
gb_status yaml_parse_file(memory_arena *arena, const char *path, const yaml_node **root,
                          gb_error *error);

/* The value of a key. NULL if it is absent, or if `mapping` is NULL or not a mapping. */
const yaml_node *yaml_get(const yaml_node *mapping, const char *key);

/* The same for a key that must be there. */
gb_status yaml_require(const yaml_node *mapping, const char *key, const yaml_node **value,
                       gb_error *error);

/* Each of the following accepts a NULL `node`, and then leaves its output alone: set the default
 * first. `what` names the value in messages, and is usually its key. Lists of names end with NULL.
 */

/* That `node` is a mapping, and has no key but these. */
gb_status yaml_check_keys(const yaml_node *node, const char *what, const char *const *known,
                          gb_error *error);
gb_status yaml_check_kind(const yaml_node *node, const char *what, yaml_kind kind, gb_error *error);

/* That `node` has none of these keys. `reason` follows the key in the message. */
gb_status yaml_refuse_keys(const yaml_node *node, const char *const *keys, const char *reason,
                           gb_error *error);

/* Not empty, and on one line. */
gb_status yaml_text(const yaml_node *node, const char *what, const char **value, gb_error *error);
gb_status yaml_flag(const yaml_node *node, const char *what, bool *value, gb_error *error);
gb_status yaml_integer(const yaml_node *node, const char *what, int64_t minimum, int64_t maximum,
                       int64_t *value, gb_error *error);

/* Finite; a bound may be infinite. */
gb_status yaml_number(const yaml_node *node, const char *what, double minimum, double maximum,
                      double *value, gb_error *error);

/* The place of the value among `names`, whatever its letter case. */
gb_status yaml_choice(const yaml_node *node, const char *what, const char *const *names, int *value,
                      gb_error *error);

/* [x, y] in cells. Whether it lies on a map is the caller's question. */
gb_status yaml_point(const yaml_node *node, const char *what, gb_point *value, gb_error *error);

/* Positive, with a unit: 250ms, 10s, 2min. */
gb_status yaml_duration(const yaml_node *node, const char *what, int64_t *ns, gb_error *error);

/* Positive, with a unit: 512MiB, 4GB. */
gb_status yaml_bytes(const yaml_node *node, const char *what, int64_t *bytes, gb_error *error);

/* Where one item may stand for a list of one: 0 items for NULL, 1 for anything but a list. */
size_t yaml_count(const yaml_node *node);
const yaml_node *yaml_item(const yaml_node *node, size_t index);

/* New nodes. `text` and `key` are copied. yaml_with() gives a mapping like `mapping`, which may be
 * NULL, with one key replaced, added, or removed if `value` is NULL. */
const yaml_node *yaml_new_scalar(memory_arena *arena, const char *text, location where);
const yaml_node *yaml_new_list(memory_arena *arena, const yaml_node *const *items, size_t count,
                               location where);
const yaml_node *yaml_new_mapping(memory_arena *arena, const yaml_node *const *keys,
                                  const yaml_node *const *values, size_t count, location where);
const yaml_node *yaml_with(memory_arena *arena, const yaml_node *mapping, const char *key,
                           const yaml_node *value);

/* The node as one line of YAML. The caller frees it with g_free. */
char *yaml_to_line(const yaml_node *node);

#endif
