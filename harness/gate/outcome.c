#include "gate/outcome.h"

#include "base/files.h"
#include "base/git.h"
#include "report/table_escape.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

const char *const gate_format_names[GATE_FORMAT_COUNT] = {"text", "markdown", "json", "junit"};
const char *const gate_verdict_names[GATE_VERDICT_COUNT] = {"improvement", "pass", "undecided",
                                                            "regression"};
static const char *const headings[GATE_VERDICT_COUNT] = {
    [GATE_IMPROVEMENT] = "Improvements",
    [GATE_UNDECIDED] = "Undecided",
    [GATE_REGRESSION] = "Regressions",
};

gate_outcome *gate_outcome_create(const char *command, bool strict) {
    gate_outcome *self = g_new0(gate_outcome, 1);
    self->command = command;
    self->strict = strict;
    self->rows = table_create(NULL);
    self->rows_key = "algorithms";
    self->cases = g_array_new(FALSE, FALSE, sizeof(gate_case));
    self->findings = g_array_new(FALSE, FALSE, sizeof(gate_finding));
    self->notes = g_ptr_array_new();
    self->strings = g_string_chunk_new(4096);
    return self;
}

void gate_outcome_destroy(gate_outcome *self) {
    if (!self) {
        return;
    }
    table_destroy(self->rows);
    g_clear_pointer(&self->figures, table_destroy);
    g_array_unref(self->cases);
    g_array_unref(self->findings);
    g_ptr_array_unref(self->notes);
    g_string_chunk_free(self->strings);
    g_free(self);
}

const char *gate_keep(gate_outcome *self, char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_free(text);
    return g_string_chunk_insert(self->strings, valid);
}

const char *gate_text(gate_outcome *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = gate_keep(self, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return text;
}

void gate_note(gate_outcome *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(self->notes, (void *)gate_keep(self, g_strdup_vprintf(format, arguments)));
    va_end(arguments);
}

void gate_add_breakdown(gate_outcome *self, const char *algorithm, const char *figure,
                        const breakdown *parts, const GPtrArray *problem_names) {
    static const char *const keys[] = {"map", "length of path"};
    char *lists[] = {breakdown_by_problem(parts, problem_names), breakdown_by_length(parts)};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        if (lists[i]) {
            gate_finding found = {.verdict = GATE_REGRESSION,
                                  .algorithm = algorithm,
                                  .reason =
                                      gate_text(self, "%s by %s: %s", figure, keys[i], lists[i])};
            g_array_append_val(self->findings, found);
        }
        g_free(lists[i]);
    }
}

static int compare_findings(const void *first, const void *second) {
    return (int)((const gate_finding *)second)->verdict -
           (int)((const gate_finding *)first)->verdict;
}

void gate_sort_findings(gate_outcome *self) {
    g_array_sort(self->findings, compare_findings);
}

const char *gate_problem_text(gate_outcome *self, const char *name, const char *variant) {
    return variant[0] ? gate_text(self, "%s (%s)", name, variant) : gate_text(self, "%s", name);
}

void gate_set_incomplete(gate_outcome *self, const char *reason) {
    self->incomplete = gate_text(self, "%s", reason);
    gate_note(self, "%s", reason);
}

void gate_outcome_set_commits(gate_outcome *self, const char *old, const char *new) {
    self->old_commit = old && old[0] ? gate_text(self, "%s", old) : NULL;
    self->new_commit = new &&new[0] ? gate_text(self, "%s", new) : NULL;
}

gate_verdict gate_outcome_verdict(const gate_outcome *self) {
    gate_verdict worst = self->incomplete ? GATE_UNDECIDED : GATE_PASS;
    for (guint i = 0; i < self->cases->len; i++) {
        worst = MAX(worst, g_array_index(self->cases, gate_case, i).verdict);
    }
    return worst;
}

static bool fails(const gate_outcome *self, gate_verdict verdict) {
    return verdict == GATE_REGRESSION || (verdict == GATE_UNDECIDED && self->strict);
}

static char *finding_line(const gate_finding *found) {
    if (!found->algorithm) {
        return g_strdup(found->reason);
    }
    if (!found->problem) {
        return g_strdup_printf("%s: %s", found->algorithm, found->reason);
    }
    bool varied = found->variant[0] != '\0';
    g_autofree char *query =
        found->query >= 0 ? g_strdup_printf(", query %" PRId64, found->query) : g_strdup("");
    return g_strdup_printf("%s on %s%s%s%s%s: %s", found->algorithm, found->problem,
                           varied ? " (" : "", found->variant, varied ? ")" : "", query,
                           found->reason);
}

/* How the two formats for people set each part. */
typedef struct prose_style {
    table_format table;
    void (*append)(GString *out, const char *text);
    const char *heading_start, *heading_end, *item, *command_start, *command_end;
} prose_style;

/* A command is indented and not fenced, so that no label can end its block. */
static const prose_style prose_styles[] = {
    [GATE_TEXT] = {TABLE_TEXT, append_terminal_text, "\n", "\n", "  ", "    ", "\n"},
    [GATE_MARKDOWN] = {TABLE_MARKDOWN, append_markdown_text, "\n#### ", "\n\n", "- ", "\n      ",
                       "\n\n"},
};

static void render_commits(const gate_outcome *self, const prose_style *style, GString *out) {
    if (!self->old_commit && !self->new_commit) {
        return;
    }
    g_autofree char *old = commit_shorten(self->old_commit ? self->old_commit : "unknown");
    g_autofree char *new = commit_shorten(self->new_commit ? self->new_commit : "unknown");
    g_autofree char *line = g_strdup_printf("Old commit: %s. New commit: %s.", old, new);
    style->append(out, line);
    g_string_append(out, "\n\n");
}

static void render_details(const gate_outcome *self, const prose_style *style, GString *out) {
    render_commits(self, style, out);
    table_render(self->rows, style->table, out);
    if (self->figures) {
        g_string_append_c(out, '\n');
        table_render(self->figures, style->table, out);
    }
    const char *section = NULL;
    for (guint i = 0; i < self->findings->len; i++) {
        const gate_finding *found = &g_array_index(self->findings, gate_finding, i);
        const char *heading = found->heading ? found->heading : headings[found->verdict];
        if (heading != section) {
            section = heading;
            g_string_append(out, style->heading_start);
            style->append(out, heading);
            g_string_append(out, style->heading_end);
        }
        g_autofree char *line = finding_line(found);
        g_string_append(out, style->item);
        style->append(out, line);
        g_string_append_c(out, '\n');
        if (found->command) {
            g_string_append(out, style->command_start);
            append_terminal_text(out, found->command);
            g_string_append(out, style->command_end);
        }
    }
    for (guint i = 0; i < self->notes->len; i++) {
        g_string_append_c(out, '\n');
        style->append(out, self->notes->pdata[i]);
        g_string_append_c(out, '\n');
    }
}

/* The verdict stands where it is seen first: last in a log, and on top in a pull request. */
static void render_prose(const gate_outcome *self, gate_format format, GString *out) {
    g_autofree char *verdict = g_ascii_strup(gate_verdict_names[gate_outcome_verdict(self)], -1);
    if (format == GATE_MARKDOWN) {
        g_string_append_printf(out, "### gridbench %s: %s\n\n", self->command, verdict);
        append_markdown_text(out, self->summary);
        g_string_append(out, "\n\n");
    }
    render_details(self, &prose_styles[format], out);
    if (format == GATE_TEXT) {
        g_string_append_printf(out, "\n%s: ", verdict);
        append_terminal_text(out, self->summary);
        g_string_append_c(out, '\n');
    }
}

static json_t *finding_json(const gate_finding *found) {
    bool has_query = found->problem && found->query >= 0;
    return json_pack("{s:s, s:s?, s:s?, s:s?, s:o, s:s, s:s?, s:s*}", "verdict",
                     gate_verdict_names[found->verdict], "algorithm", found->algorithm, "problem",
                     found->problem, "variant", found->variant, "query",
                     has_query ? json_integer(found->query) : json_null(), "reason", found->reason,
                     "command", found->command, "commit", found->commit);
}

/* NULL for no table. */
static json_t *table_json(const table *source) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (source) {
        table_render(source, TABLE_JSON, text);
    }
    return json_loads(text->str, 0, NULL);
}

static void render_json(const gate_outcome *self, GString *out) {
    json_t *findings = json_array();
    for (guint i = 0; i < self->findings->len; i++) {
        json_array_append_new(findings,
                              finding_json(&g_array_index(self->findings, gate_finding, i)));
    }
    json_t *notes = json_array();
    for (guint i = 0; i < self->notes->len; i++) {
        json_array_append_new(notes, json_string(self->notes->pdata[i]));
    }
    gate_verdict verdict = gate_outcome_verdict(self);
    json_auto_t *root = json_pack(
        "{s:s, s:b, s:s, s:o, s:o, s:o, s:s?, s:s?, s:o*}", "verdict", gate_verdict_names[verdict],
        "passed", !fails(self, verdict), "summary", self->summary, self->rows_key,
        table_json(self->rows), "findings", findings, "notes", notes, "old_commit",
        self->old_commit, "new_commit", self->new_commit, "figures", table_json(self->figures));
    g_autofree char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_string_append_printf(out, "%s\n", text);
}

static void render_case(const gate_outcome *self, const gate_case *test, GString *out) {
    g_string_append_printf(out, "    <testcase classname=\"gridbench.%s\" name=\"", self->command);
    append_html_text(out, test->label);
    if (test->verdict <= GATE_PASS) {
        g_string_append(out, "\"/>\n");
        return;
    }
    const char *element = fails(self, test->verdict) ? "failure" : "skipped";
    g_string_append_printf(out, "\">\n      <%s message=\"%s: ", element,
                           gate_verdict_names[test->verdict]);
    append_html_text(out, test->message);
    g_string_append(out, "\">");
    for (guint i = 0; i < self->findings->len; i++) {
        const gate_finding *found = &g_array_index(self->findings, gate_finding, i);
        const char *owner = found->commit ? found->commit : found->algorithm;
        if (found->verdict > GATE_PASS && g_strcmp0(owner, test->label) == 0) {
            g_autofree char *line = finding_line(found);
            append_html_text(out, line);
            g_string_append(out, found->command ? "\n  " : "");
            append_html_text(out, found->command ? found->command : "");
            g_string_append_c(out, '\n');
        }
    }
    g_string_append_printf(out, "</%s>\n    </testcase>\n", element);
}

static void render_junit(const gate_outcome *self, GString *out) {
    g_autoptr(GArray) cases = g_array_copy(self->cases);
    if (self->incomplete) {
        gate_case coverage = {"coverage", GATE_UNDECIDED, self->incomplete};
        g_array_append_val(cases, coverage);
    }
    g_autoptr(GString) body = g_string_new(NULL);
    unsigned failures = 0;
    unsigned skipped = 0;
    for (guint i = 0; i < cases->len; i++) {
        const gate_case *test = &g_array_index(cases, gate_case, i);
        failures += fails(self, test->verdict);
        skipped += test->verdict == GATE_UNDECIDED && !self->strict;
        render_case(self, test, body);
    }
    g_string_append(body, "    <system-out>");
    render_commits(self, &(prose_style){.append = append_html_text}, body);
    append_html_text(body, self->summary);
    for (guint i = 0; i < self->notes->len; i++) {
        g_string_append_c(body, '\n');
        append_html_text(body, self->notes->pdata[i]);
    }
    g_string_append_printf(out,
                           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"gridbench %s\" tests=\"%u\" failures=\"%u\" "
                           "errors=\"0\" skipped=\"%u\">\n%s</system-out>\n  </testsuite>\n"
                           "</testsuites>\n",
                           self->command, cases->len, failures, skipped, body->str);
}

static GString *render(const gate_outcome *self, gate_format format) {
    GString *out = g_string_new(NULL);
    if (format == GATE_JSON) {
        render_json(self, out);
    } else if (format == GATE_JUNIT) {
        render_junit(self, out);
    } else {
        render_prose(self, format, out);
    }
    return out;
}

gb_status gate_outcome_save(const gate_outcome *self, gate_format format, const char *path,
                            gb_error *error) {
    g_autoptr(GString) out = render(self, format);
    return file_replace(path, out->str, out->len, error);
}

gb_status gate_outcome_print(const gate_outcome *self, gate_format format) {
    g_autoptr(GString) out = render(self, format);
    fputs(out->str, stdout);
    fflush(stdout);
    gate_verdict verdict = gate_outcome_verdict(self);
    if (verdict == GATE_UNDECIDED && !self->strict) {
        warning("the gate is UNDECIDED: it passes, but has not ruled out a regression; --strict "
                "makes this a failure");
    }
    return fails(self, verdict) ? GB_FINDING : GB_OK;
}
