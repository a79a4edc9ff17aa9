/* What results are grouped and filtered by: problem, variant, map, family, bucket, a swept setting
 * or a tag of the problems, an option of the algorithms, or a metric of the query. */
#ifndef HARNESS_EXPERIMENT_KEYS_H
#define HARNESS_EXPERIMENT_KEYS_H

#include "base/ranges.h"
#include "store/metrics.h"

typedef enum key_kind {
    KEY_PROBLEM,
    KEY_VARIANT,
    KEY_MAP,
    KEY_FAMILY,
    KEY_BUCKET,
    KEY_PROBLEM_SETTING,
    KEY_ALGORITHM_SETTING,
    KEY_METRIC
} key_kind;

extern const char *const fixed_key_names[KEY_PROBLEM_SETTING];

typedef struct group_key {
    key_kind kind;
    const char *name;          /* in full; it lasts as long as the catalog */
    double bin_width;          /* 0 unless its numbers are grouped into bins */
    bool is_whole;             /* of a binned key: its numbers and the width are */
    const metric_info *metric; /* of KEY_METRIC */
} group_key;

gb_status group_key_find(const catalog *contents, const char *name, group_key *key,
                         gb_error *error);

/* These names add no key to a grouping. */
static inline bool group_key_is_none(const char *name) {
    return g_ascii_strcasecmp(name, "none") == 0 || g_ascii_strcasecmp(name, "algorithm") == 0;
}

/* Like group_key_find, for a key to group by, which may be KEY:WIDTH. */
gb_status group_key_find_binned(const catalog *contents, const char *name, group_key *key,
                                gb_error *error);

/* The range of a value's bin, such as 100..199 or 0.1..<0.2. The caller frees it with g_free. */
char *group_key_bin(group_key key, const char *value);

/* What a value is sorted by: its number, the start of its bin, or else infinity. */
double group_key_order(const char *value);

/* "" where a problem or an algorithm has no such setting. Not for KEY_BUCKET or KEY_METRIC. */
const char *group_key_value(const catalog *contents, group_key key, int32_t problem,
                            int32_t algorithm);

/* Keeps what has this value under this key: as text, as a number, as a pattern with * and ?, or as
 * a range such as 10..20, 10.. or ..<20. A generator's name also stands for all its problems. */
typedef struct condition {
    const char *key, *value;
    bool excludes;       /* it drops that instead */
    GHashTable *queries; /* NULL, or the query_identity of further queries that it drops */
} condition;

typedef struct filter {
    condition wanted;
    group_key key;
    const char *value; /* of what is being judged; NULL if the key does not apply to it */
} filter;

/* Conditions with the same key are alternatives. */
bool filters_pass(const filter *filters, size_t count);

/* By those of these checked conditions that are about problems. */
bool problem_passes(const catalog *contents, const condition *where, size_t count, int32_t problem);

/* An unknown key, or a value that nothing has, gets a suggestion. */
gb_status condition_check(const catalog *contents, condition wanted, gb_error *error);

/* Their names, which last as long as the catalog; the caller unrefs the array. The seed is none of
 * them, since its values are samples of one thing, to be pooled. */
GPtrArray *swept_problem_settings(const catalog *contents);

/* Whether the experiment has a list of seeds. */
bool has_seeds(const catalog *contents);

/* An unknown label gets a suggestion. */
gb_status algorithm_find(const catalog *contents, const char *label, int32_t *index,
                         gb_error *error);

#endif
