#include "analysis/regression_match.h"

#include "base/errors.h"
#include "base/files.h"
#include "referee/referee.h"

#include <math.h>
#include <string.h>

int status_badness(uint8_t status) {
    switch ((gb_outcome)status) {
    case GB_TIME_LIMIT:
    case GB_EXPANSION_LIMIT:
        return 1;
    case GB_MEMORY_LIMIT:
        return 2;
    case GB_CRASHED:
        return 3;
    default:
        return 0;
    }
}

int check_badness(uint8_t verdict) {
    return check_is_finding(verdict) ? 1 : 0;
}

/* Numbers the texts from 0, in the order in which they are first seen. Takes ownership. */
static int32_t number_of(GHashTable *numbers, char *text) {
    void *number = NULL;
    if (!g_hash_table_lookup_extended(numbers, text, NULL, &number)) {
        number = GINT_TO_POINTER(g_hash_table_size(numbers));
    }
    g_hash_table_insert(numbers, text, number);
    return GPOINTER_TO_INT(number);
}

static GHashTable *numbers_create(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* A scene is a map under one variant and one set of rules. */
typedef struct side {
    const results *file;
    const catalog *contents;
    GArray *scenes, *labels; /* int32_t, by problem and by algorithm */
    GHashTable *has_scene, *has_label;
    bool has_holes;
} side;

struct matching {
    side sides[SIDE_COUNT];
    GPtrArray *labels;
};

static GHashTable *set_of(GArray *numbers) {
    GHashTable *set = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < numbers->len; i++) {
        g_hash_table_add(set, &g_array_index(numbers, int32_t, i));
    }
    return set;
}

/* Both sides share the numberings. A label that is new to them is added to `names`. */
static side side_make(const results *file, GHashTable *scenes, GHashTable *labels,
                      GPtrArray *names) {
    const catalog *contents = results_catalog(file);
    side made = {.file = file,
                 .contents = contents,
                 .scenes = g_array_new(FALSE, FALSE, sizeof(int32_t)),
                 .labels = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    for (int32_t i = 0; i < (int32_t)contents->problems->len; i++) {
        const problem_entry *entry = catalog_problem(contents, i);
        int32_t scene = number_of(scenes, g_strdup_printf("%" G_GUINT64_FORMAT " %s",
                                                          problem_identity(entry), entry->variant));
        g_array_append_val(made.scenes, scene);
    }
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        const char *label = catalog_algorithm(contents, i)->label;
        int32_t place = number_of(labels, g_strdup(label));
        g_array_append_val(made.labels, place);
        if (place == (int32_t)names->len) {
            g_ptr_array_add(names, (void *)label);
        }
    }
    made.has_scene = set_of(made.scenes);
    made.has_label = set_of(made.labels);
    return made;
}

static int32_t scene_of(const side *self, int32_t problem_index) {
    return g_array_index(self->scenes, int32_t, problem_index);
}

static char *place_of(const problem_entry *entry) {
    return g_strdup_printf("%" G_GUINT64_FORMAT " %s", entry->map_hash, entry->variant);
}

/* A map may have been dropped under some rules, or added under others. Both at once is a change
 * of its rules. */
static gb_status check_rules(const side *old, const side *new, gb_error *error) {
    g_autoptr(GHashTable) only_old = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int32_t i = 0; i < (int32_t)old->contents->problems->len; i++) {
        const problem_entry *entry = catalog_problem(old->contents, i);
        if (!g_hash_table_contains(new->has_scene, &(int32_t){scene_of(old, i)})) {
            g_hash_table_insert(only_old, place_of(entry), (void *)entry);
        }
    }
    for (int32_t i = 0; i < (int32_t) new->contents->problems->len; i++) {
        const problem_entry *now = catalog_problem(new->contents, i);
        g_autofree char *place = place_of(now);
        const problem_entry *before = g_hash_table_lookup(only_old, place);
        if (before && !g_hash_table_contains(old->has_scene, &(int32_t){scene_of(new, i)})) {
            bool same_journey = strcmp(before->journey, now->journey) == 0;
            return fail_at(error, (location){.file = results_path(new->file)},
                           "cannot compare: problem '%s' has different %s: '%s' here, and '%s' in "
                           "%s; if that is meant, 'gridbench accept' makes a new baseline",
                           now->name, same_journey ? "movement rules or costs" : "journeys",
                           same_journey ? now->rules : now->journey,
                           same_journey ? before->rules : before->journey, results_path(old->file));
        }
    }
    return GB_OK;
}

gb_status matching_create(const results *old, const results *new, matching **created,
                          gb_error *error) {
    g_autoptr(GHashTable) scenes = numbers_create();
    g_autoptr(GHashTable) labels = numbers_create();
    matching *self = g_new(matching, 1);
    self->labels = g_ptr_array_new();
    self->sides[SIDE_OLD] = side_make(old, scenes, labels, self->labels);
    self->sides[SIDE_NEW] = side_make(new, scenes, labels, self->labels);
    gb_status status = check_rules(&self->sides[SIDE_OLD], &self->sides[SIDE_NEW], error);
    if (status != GB_OK) {
        matching_destroy(self);
        return status;
    }
    *created = self;
    return GB_OK;
}

void matching_destroy(matching *self) {
    if (!self) {
        return;
    }
    for (side *each = self->sides; each < self->sides + SIDE_COUNT; each++) {
        g_hash_table_unref(each->has_scene);
        g_hash_table_unref(each->has_label);
        g_array_unref(each->scenes);
        g_array_unref(each->labels);
    }
    g_ptr_array_unref(self->labels);
    g_free(self);
}

const GPtrArray *matching_labels(const matching *self) {
    return self->labels;
}

bool matching_has_holes(const matching *self, int side_index) {
    return self->sides[side_index].has_holes;
}

typedef struct match_key {
    int32_t scene, label;
    gb_point start, goal;
} match_key;

/* A row that waits for its partner. Those with one key form a queue, whose first is in a set. */
typedef struct waiting_row {
    match_key key;
    struct waiting_row *next, *last;
    size_t size;
    matched_row row;
    double values[];
} waiting_row;

static guint key_hash(const void *key) {
    return (guint)hash_bytes(key, sizeof(match_key));
}

static gboolean keys_equal(const void *one, const void *other) {
    return memcmp(one, other, sizeof(match_key)) == 0;
}

/* One side, in one reading of its file. */
typedef struct side_reader {
    side *source;
    row_cursor *cursor;
    const void *ahead; /* the next stored row; NULL at the end */
    metric_reader *metrics;
    GArray *values;
    match_key key;
    matched_row row;
    size_t ordinal;    /* of `row` among the folded rows */
    guint algorithms;  /* of the current query, so far */
    guint8 *is_taken;  /* a bit for each ordinal; it outlasts the reading */
    bool skips_values; /* of a row that an earlier reading took */
    GHashTable *queues;
    size_t waiting_bytes;
} side_reader;

static void add_call(side_reader *self, const match_request *request, bool is_disturbed) {
    if (self->skips_values) {
        return;
    }
    guint first = self->values->len;
    g_array_set_size(self->values, first + request->metrics->len + 1);
    double *values = &g_array_index(self->values, double, first);
    for (guint i = 0; i < request->metrics->len; i++) {
        values[i] = metric_read(&self->metrics[i], self->ahead);
    }
    values[request->metrics->len] = is_disturbed;
    self->row.calls++;
    self->row.values = (const double *)(void *)self->values->data;
}

static match_key key_of(const side *source, int32_t problem, int32_t algorithm) {
    return (match_key){.scene = scene_of(source, problem),
                       .label = g_array_index(source->labels, int32_t, algorithm)};
}

static void read_preparation(side_reader *self, const match_request *request) {
    const preparation_row *stored = self->ahead;
    self->key = key_of(self->source, stored->problem, stored->algorithm);
    self->row = (matched_row){.problem = stored->problem, .query = -1, .length = NAN};
    add_call(self, request, stored->prepare_disturbed > 0);
    self->ahead = row_cursor_next(self->cursor);
}

static bool same_query(const row_key *one, const row_key *other) {
    return one->problem == other->problem && one->query == other->query;
}

static matched_row answer_of(const run_row *stored) {
    return (matched_row){.problem = stored->key.problem,
                         .query = stored->key.query,
                         .status = stored->status,
                         .check = stored->check,
                         .has_path = run_row_has_legal_path(stored),
                         .length = stored->length};
}

static void read_repetitions(side_reader *self, const match_request *request) {
    const run_row *stored = self->ahead;
    const row_key first = stored->key;
    matched_row *row = &self->row;
    self->key = key_of(self->source, first.problem, first.algorithm);
    self->key.start = stored->start;
    self->key.goal = stored->goal;
    *row = answer_of(stored);
    int32_t repetitions = 0;
    for (; stored && same_query(&stored->key, &first) && stored->key.algorithm == first.algorithm;
         stored = self->ahead = row_cursor_next(self->cursor), repetitions++) {
        int worse = check_badness(stored->check) - check_badness(row->check);
        worse = worse ? worse : status_badness(stored->status) - status_badness(row->status);
        if (worse > 0) {
            *row = answer_of(stored);
            g_array_set_size(self->values, 0);
        }
        if (stored->status == row->status && stored->check == row->check) {
            add_call(self, request, stored->disturbed > 0);
        }
    }
    const catalog *contents = self->source->contents;
    bool ends_query = !stored || !same_query(&stored->key, &first);
    self->algorithms++;
    self->source->has_holes |=
        (ends_query && self->algorithms < contents->algorithms->len) ||
        (repetitions < contents->repetitions && !status_badness(row->status));
    self->algorithms = ends_query ? 0 : self->algorithms;
}

typedef struct pairing {
    const match_request *request;
    side_reader readers[SIDE_COUNT];

    /* Once a row has been passed over, no later one may wait: its partner may be that row. */
    bool is_full;
} pairing;

static void hand_over(const pairing *self, int own, const match_key *key, const matched_row *row,
                      const matched_row *partner, bool has_counterpart) {
    matched_pair pair = {.label = key->label, .has_counterpart = has_counterpart};
    pair.rows[own] = row;
    pair.rows[!own] = partner;
    self->request->take(self->request->user, &pair);
}

static void begin_waiting(side_reader *self) {
    size_t bytes = self->values->len * sizeof(double);
    waiting_row *added = g_malloc(sizeof *added + bytes);
    *added = (waiting_row){
        .key = self->key, .last = added, .size = sizeof *added + bytes, .row = self->row};
    added->row.values = memcpy(added->values, self->row.values, bytes);
    self->waiting_bytes += added->size;
    waiting_row *first = g_hash_table_lookup(self->queues, &self->key);
    if (first) {
        first->last = first->last->next = added;
    } else {
        g_hash_table_add(self->queues, added);
    }
}

static void end_waiting(side_reader *self, waiting_row *first) {
    g_hash_table_remove(self->queues, first);
    if (first->next) {
        first->next->last = first->last;
        g_hash_table_add(self->queues, first->next);
    }
    self->waiting_bytes -= first->size;
    g_free(first);
}

/* False if the row is left to a later reading. */
static bool place_row(pairing *self, int own) {
    side_reader *from = &self->readers[own];
    side_reader *other = &self->readers[!own];
    waiting_row *partner = g_hash_table_lookup(other->queues, &from->key);
    if (partner) {
        hand_over(self, own, &from->key, &from->row, &partner->row, true);
        end_waiting(other, partner);
    } else if (!g_hash_table_contains(other->source->has_scene, &from->key.scene) ||
               !g_hash_table_contains(other->source->has_label, &from->key.label)) {
        hand_over(self, own, &from->key, &from->row, NULL, false);
    } else if (self->is_full ||
               from->waiting_bytes + other->waiting_bytes > self->request->most_bytes) {
        self->is_full = true;
        return false;
    } else {
        begin_waiting(from);
    }
    return true;
}

static void take_row(pairing *self, int own) {
    side_reader *from = &self->readers[own];
    guint8 *byte = &from->is_taken[from->ordinal / 8];
    guint8 bit = (guint8)(1U << (from->ordinal++ % 8));
    from->skips_values = *byte & bit;
    g_array_set_size(from->values, 0);
    if (self->request->kind == ROWS_RUNS) {
        read_repetitions(from, self->request);
    } else {
        read_preparation(from, self->request);
    }
    if (!from->skips_values && place_row(self, own)) {
        *byte |= bit;
    }
}

static void release_unpaired(const pairing *self, int own) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->readers[own].queues);
    for (void *first; g_hash_table_iter_next(&each, &first, NULL);) {
        for (waiting_row *row = first, *next; row; row = next) {
            next = row->next;
            hand_over(self, own, &row->key, &row->row, NULL, true);
            g_free(row);
        }
    }
}

/* The side with fewer waiting rows is the one that lags. */
static gb_status read_once(pairing *self, gb_error *error) {
    side_reader *old = &self->readers[SIDE_OLD];
    side_reader *new = &self->readers[SIDE_NEW];
    self->is_full = false;
    for (side_reader *each = old; each <= new; each++) {
        each->cursor = results_rows(each->source->file, self->request->kind);
        each->ahead = row_cursor_next(each->cursor);
        each->queues = g_hash_table_new(key_hash, keys_equal);
        each->ordinal = each->waiting_bytes = 0;
    }
    while (old->ahead || new->ahead) {
        bool old_lags = old->ahead && (!new->ahead || old->waiting_bytes <= new->waiting_bytes);
        take_row(self, old_lags ? SIDE_OLD : SIDE_NEW);
    }
    gb_status status = GB_OK;
    for (int own = 0; own < SIDE_COUNT; own++) {
        side_reader *each = &self->readers[own];
        release_unpaired(self, own);
        status = status == GB_OK ? row_cursor_status(each->cursor, error) : status;
        g_hash_table_unref(each->queues);
        row_cursor_destroy(each->cursor);
    }
    return status;
}

gb_status matching_walk(matching *self, const match_request *request, gb_error *error) {
    pairing walking = {.request = request};
    for (int own = 0; own < SIDE_COUNT; own++) {
        side *source = &self->sides[own];
        side_reader *each = &walking.readers[own];
        *each = (side_reader){
            .source = source,
            .metrics = g_new(metric_reader, request->metrics->len),
            .values = g_array_new(FALSE, FALSE, sizeof(double)),
            .is_taken = g_malloc0(results_row_count(source->file, request->kind) / 8 + 1)};
        for (guint i = 0; i < request->metrics->len; i++) {
            each->metrics[i] = metric_reader_for(source->contents, request->metrics->pdata[i]);
        }
    }
    gb_status status = GB_OK;
    do {
        status = read_once(&walking, error);
    } while (status == GB_OK && walking.is_full);
    for (side_reader *each = walking.readers; each < walking.readers + SIDE_COUNT; each++) {
        g_free(each->metrics);
        g_array_unref(each->values);
        g_free(each->is_taken);
    }
    return status;
}
