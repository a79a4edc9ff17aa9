/* What results are grouped and filtered by: problem, variant, map, family, bucket, a swept setting
 * of the problems or an option of the algorithms. */
#ifndef HARNESS_EXPERIMENT_KEYS_H
#define HARNESS_EXPERIMENT_KEYS_H

#include "store/catalog.h"

typedef enum key_kind {
    KEY_PROBLEM,
    KEY_VARIANT,
    KEY_MAP,
    KEY_FAMILY,
    KEY_BUCKET,
    KEY_PROBLEM_SETTING,
    KEY_ALGORITHM_SETTING
} key_kind;

extern const char *const fixed_key_names[KEY_PROBLEM_SETTING];

typedef struct group_key {
    key_kind kind;
    const char *name; /* in full; it lasts as long as the catalog */
} group_key;

/* A setting such as movement.connectivity may be named by its last part. */
bool setting_has_name(const char *full_name, const char *name);

gb_status group_key_find(const catalog *contents, const char *name, group_key *key,
                         gb_error *error);

/* "" where a problem or an algorithm has no such setting. Not for KEY_BUCKET. */
const char *group_key_value(const catalog *contents, group_key key, int32_t problem,
                            int32_t algorithm);

/* Whether `value` is `wanted`: as text, as a number, or as a pattern with * and ?. A generator's
 * name also stands for all its problems. */
bool group_key_matches(key_kind kind, const char *wanted, const char *value);

/* Keeps what has this value under this key. Conditions with the same key are alternatives. */
typedef struct condition {
    const char *key, *value;
} condition;

/* An unknown key, or a value that nothing has, gets a suggestion. */
gb_status condition_check(const catalog *contents, condition wanted, gb_error *error);

bool text_is_number(const char *text, double *number);

#endif
