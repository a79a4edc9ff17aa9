#include "store/input_files.h"

#include "base/files.h"
#include "base/inputs.h"
#include "store/privacy.h"

#include <string.h>

enum { MOST_TRIED = 8, FOUND = 1, CONFIRMED = 2 };

static const input_entry *input_at(const catalog *contents, guint index) {
    return &g_array_index(contents->inputs, input_entry, index);
}

static char *path_in(const char *folder, const input_entry *input) {
    bool stands_alone = g_path_is_absolute(input->path) || g_str_equal(folder, ".");
    return stands_alone ? g_strdup(input->path) : g_build_filename(folder, input->path, NULL);
}

static char *experiment_in(const char *folder, const catalog *contents) {
    g_autofree char *name = g_path_get_basename(contents->experiment_path);
    return g_build_filename(folder, name, NULL);
}

/* 0, FOUND or CONFIRMED. A stranger's file may name a device or a pipe, which is never read. */
static int look_at(const char *path, const input_entry *input) {
    uint64_t hash = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        file_hash(path, &hash, &(gb_error){0}) != GB_OK) {
        return 0;
    }
    return hash == input->hash ? CONFIRMED : FOUND;
}

typedef struct search {
    const catalog *contents;
    char *best;
    int score;
} search;

/* A guess needs a hash in its favour, and none against it. The experiment's file breaks ties. */
static void try_folder(search *self, const char *base, const char *folder, bool is_guess) {
    g_autofree char *whole = g_canonicalize_filename(folder, base);
    int score = g_file_test(whole, G_FILE_TEST_IS_DIR) ? 0 : -1;
    int tried = 0;
    for (guint i = 0; score >= 0 && i < self->contents->inputs->len && tried < MOST_TRIED; i++) {
        const input_entry *input = input_at(self->contents, i);
        if (!g_path_is_absolute(input->path) && !g_str_has_prefix(input->path, ELSEWHERE)) {
            g_autofree char *path = path_in(whole, input);
            score += look_at(path, input);
            tried++;
        }
    }
    if (score < 0 || (is_guess && (tried == 0 || score < tried * CONFIRMED))) {
        return;
    }
    g_autofree char *experiment = experiment_in(whole, self->contents);
    score = 2 * score + g_file_test(experiment, G_FILE_TEST_IS_REGULAR);
    if (score > self->score) {
        g_free(self->best);
        self->best = g_steal_pointer(&whole);
        self->score = score;
    }
}

/* The two may have moved together, or the run began above the folder of its results. */
static void try_above(search *self, const char *beside, const char *folder) {
    g_autoptr(GString) base = g_string_new(beside);
    while (base->len > 1) {
        for (const char *end = folder; end; end = strchr(end, '/')) {
            end += strspn(end, "/");
            try_folder(self, base->str, end, true);
        }
        try_folder(self, base->str, ".", true);
        g_string_truncate(base, (size_t)(strrchr(base->str, '/') - base->str));
    }
}

char *inputs_find(const catalog *contents, const char *results_path) {
    g_autofree char *current = g_get_current_dir();
    g_autofree char *itself = g_canonicalize_filename(results_path, current);
    g_autofree char *beside = g_path_get_dirname(itself);
    const char *folder = contents->experiment_folder;
    search self = {.contents = contents, .score = -1};
    /* The gate keeps the checkout that gave new.h5 in new/. */
    g_autofree char *checkout =
        g_strndup(itself, strlen(itself) - (g_str_has_suffix(itself, ".h5") ? strlen(".h5") : 0));
    try_folder(&self, checkout, folder, true);
    try_folder(&self, current, folder, false);
    try_folder(&self, beside, folder, false);
    try_folder(&self, beside, ".", false);
    try_folder(&self, current, ".", false);
    try_above(&self, beside, folder);
    g_autofree char *best = self.best;
    size_t length = strlen(current);
    if (!best || g_str_equal(best, current)) {
        return g_strdup(".");
    }
    return g_strdup(g_str_has_prefix(best, current) && best[length] == '/' ? best + length + 1
                                                                           : best);
}

char **inputs_changed(const catalog *contents, const char *folder) {
    GPtrArray *sentences = g_ptr_array_new();
    for (guint i = 0; i < contents->inputs->len; i++) {
        const input_entry *input = input_at(contents, i);
        g_autofree char *path = path_in(folder, input);
        int state = g_str_has_prefix(input->path, ELSEWHERE) ? CONFIRMED : look_at(path, input);
        if (state != CONFIRMED) {
            g_ptr_array_add(sentences,
                            g_strdup_printf("the %s %s %s", input->kind, input->path,
                                            state == FOUND
                                                ? "has changed since these results were measured"
                                                : "is not found; --inputs names its folder"));
        }
    }
    g_ptr_array_add(sentences, NULL);
    return (char **)g_ptr_array_free(sentences, FALSE);
}

void inputs_protect(const catalog *contents, const char *results_path) {
    g_autofree char *folder = inputs_find(contents, results_path);
    for (guint i = 0; i < contents->inputs->len; i++) {
        g_autofree char *path = path_in(folder, input_at(contents, i));
        input_protect(path);
    }
    g_autofree char *experiment = experiment_in(folder, contents);
    input_protect(experiment);
}
