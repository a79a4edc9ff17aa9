/* Audits as the command sees them: named, pooled over problems, and compared. */
#include "audit/audit.h"

#include "report/solve_command.h"

#include <string.h>

typedef enum notation { AS_SPEC, AS_LABEL } notation;

static void append_config(GString *out, const gb_config *config, notation style);

static void append_values(GString *out, const gb_config *config, const gb_option *option,
                          notation style) {
    g_string_append(out, option->is_list ? "[" : "");
    for (size_t i = 0; i < gb_config_count(config, option->name); i++) {
        g_string_append(out, i > 0 ? ", " : "");
        if (option->type == GB_OPTION_HEURISTIC) {
            append_config(out, gb_config_heuristic_at(config, option->name, i), style);
        } else {
            yaml_node value = {YAML_SCALAR, .text = gb_config_text_at(config, option->name, i)};
            g_autofree char *quoted = yaml_to_line(&value);
            g_string_append(out, quoted);
        }
    }
    g_string_append(out, option->is_list ? "]" : "");
}

static void append_config(GString *out, const gb_config *config, notation style) {
    const gb_descriptor *descriptor = gb_config_descriptor(config);
    g_autoptr(GString) options = g_string_new(NULL);
    for (const gb_option *option = descriptor->options; option && option->name; option++) {
        if (gb_config_is_set(config, option->name)) {
            g_string_append_printf(options, "%s%s%s", options->len > 0 ? ", " : "", option->name,
                                   style == AS_SPEC ? ": " : "=");
            append_values(options, config, option, style);
        }
    }
    if (options->len == 0) {
        g_string_append(out, descriptor->name);
    } else {
        g_string_append_printf(out, style == AS_SPEC ? "{name: %s, %s}" : "%s(%s)",
                               descriptor->name, options->str);
    }
}

static const char *config_text(const audited *heuristic, notation style) {
    g_autoptr(GString) text = g_string_new(heuristic->config ? "" : heuristic->descriptor->name);
    if (heuristic->config) {
        append_config(text, heuristic->config, style);
    }
    g_string_append(text, style == AS_LABEL && heuristic->is_ranking ? " as a ranking" : "");
    return g_intern_string(text->str);
}

void audited_name(audited *self) {
    self->label = config_text(self, AS_LABEL);
    self->spec = config_text(self, AS_SPEC);
}

static const char *title_of(const problem *task) {
    g_autoptr(GString) title = g_string_new(task->name);
    /* A scenario that names several maps gives several problems of one name. */
    g_autofree char *map = g_path_get_basename(task->map_name);
    if (!strstr(task->name, map)) {
        g_string_append_printf(title, " on %s", task->map_name);
    }
    if (*task->variant) {
        g_string_append_printf(title, " (%s)", task->variant);
    }
    return g_intern_string(title->str);
}

static const char *command_of(const audited *heuristic, const experiment *source,
                              const problem *task) {
    g_autofree char *spec = g_strdup_printf("{name: astar, heuristic: %s}", heuristic->spec);
    g_autofree char *command = solve_command(&(solve_reference){.file = source->path,
                                                                .problem = task->name,
                                                                .variant = task->variant,
                                                                .from = &heuristic->longer.start,
                                                                .to = &heuristic->longer.goal,
                                                                .spec = spec});
    return g_intern_string(command);
}

void audit_name(audit *self, const experiment *source, const problem *task) {
    self->title = title_of(task);
    for (audited *each = self->heuristics; each < self->heuristics + self->count; each++) {
        audited_name(each);
        each->longer.command = each->longer.found ? command_of(each, source, task) : NULL;
        each->weakest = tally_result(each->measures, audited_quality(each));
        each->weakest_problem = self->title;
        for (finding *found = each->findings; found < each->findings + PROPERTY_COUNT; found++) {
            found->worst_problem = self->title;
            found->failed_problems = found->violations > 0;
        }
    }
}

bool audit_can_pool(const audit *self, const audit *other) {
    bool same = self->count == other->count;
    for (size_t i = 0; same && i < self->count; i++) {
        same = self->heuristics[i].label == other->heuristics[i].label;
        for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
            same = same && self->heuristics[i].findings[promise].promised ==
                               other->heuristics[i].findings[promise].promised;
        }
    }
    return same;
}

static void pool_finding(finding *own, const finding *more) {
    if (more->violations > 0 &&
        (own->violations == 0 ||
         more->worst.estimate - more->worst.limit > own->worst.estimate - own->worst.limit)) {
        own->worst = more->worst;
        own->worst_problem = more->worst_problem;
    }
    own->checks += more->checks;
    own->violations += more->violations;
    own->failed_problems += more->failed_problems;
}

static void pool_heuristic(audited *own, const audited *more) {
    for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
        pool_finding(&own->findings[promise], &more->findings[promise]);
    }
    for (measure which = 0; which < MEASURE_COUNT; which++) {
        tally_add(own->measures, which, more->measures[which]);
    }
    uint64_t tried = own->longer.tried + more->longer.tried;
    if (more->longer.found && (!own->longer.found || more->longer.cost / more->longer.optimum >
                                                         own->longer.cost / own->longer.optimum)) {
        own->longer = more->longer;
    }
    own->longer.tried = tried;
    if (isnan(own->weakest) || more->weakest < own->weakest) {
        own->weakest = more->weakest;
        own->weakest_problem = more->weakest_problem;
    }
}

void audit_pool(audit *self, const audit *other) {
    self->problem_count += other->problem_count;
    self->passable_cells += other->passable_cells;
    self->goal_count += other->goal_count;
    self->query_count += other->query_count;
    for (size_t i = 0; i < self->count; i++) {
        pool_heuristic(&self->heuristics[i], &other->heuristics[i]);
        for (size_t j = 0; j < self->count; j++) {
            *audit_exceeds(self, i, j) |= *audit_exceeds(other, i, j);
        }
    }
}

size_t audit_broken_promises(const audit *self) {
    size_t broken = 0;
    for (size_t i = 0; i < self->count; i++) {
        for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
            broken += finding_is_broken(&self->heuristics[i].findings[promise]);
        }
    }
    return broken;
}

bool audit_compares(const audit *self, size_t one, size_t other) {
    return self->goal_count > 0 && !self->heuristics[one].is_ranking &&
           !self->heuristics[other].is_ranking;
}

bool audit_dominates(const audit *self, size_t one, size_t other) {
    return *audit_exceeds(self, one, other) && !*audit_exceeds(self, other, one);
}
