#include "fuzz/examiner.h"

#include "measure/limits.h"
#include "plugins/plugins.h"

#include <math.h>
#include <string.h>

/* Shrinking a hang meets it dozens of times, so a query first gets only a moment. An algorithm that
 * turns out to be slow, or a machine that is busy, earns longer ones. */
enum { FIRST_PATIENCE_NS = 25000000, PATIENCE_GROWTH = 4, PREPARATION_PATIENCES = 20 };

/* An experiment's limit may be a deadline that right searches miss, or there may be none. */
static int64_t whole_limit(int64_t limit_ns) {
    static const int64_t second_ns = 1000000000;
    return limit_ns ? MAX(limit_ns, second_ns) : 60 * second_ns;
}

struct examiner {
    experiment source; /* a shallow copy, with the limits of the case at hand */
    int64_t preparation_ns;
    const algorithm *search;
    service *children;
    size_t cases;
    int64_t patience_ns;
    bool has_hung; /* under its whole limit */
};

typedef struct posed_case {
    int64_t patience_ns; /* 0 for the whole limits */
    fuzz_case asked;
} posed_case;

static int64_t limit_under(int64_t limit_ns, int64_t patience_ns) {
    return patience_ns ? MIN(whole_limit(limit_ns), patience_ns) : whole_limit(limit_ns);
}

static gb_status make_problem(void *user, size_t number, const void *bytes, size_t size,
                              problem **made, gb_error *error) {
    (void)number;
    examiner *self = user;
    posed_case posed;
    memcpy(&posed, bytes, size);
    TRY(case_problem(&posed.asked, made, error));
    (*made)->limits.time_ns = limit_under((*made)->limits.time_ns, posed.patience_ns);
    self->source.limits.preparation_ns =
        limit_under(self->preparation_ns, PREPARATION_PATIENCES * posed.patience_ns);
    return GB_OK;
}

examiner *examiner_create(const experiment *source, const algorithm *search) {
    examiner *self = g_new(examiner, 1);
    *self = (examiner){.source = *source,
                       .preparation_ns = source->limits.preparation_ns,
                       .search = search,
                       .patience_ns = FIRST_PATIENCE_NS};
    self->source.verify = VERIFY_EXACT;
    self->source.cold = false;
    self->source.preparing = (preparation_options){0};
    self->children = service_create(&(service_definition){.source = &self->source,
                                                          .search = search,
                                                          .make_problem = make_problem,
                                                          .is_silent = true,
                                                          .user = self});
    return self;
}

void examiner_destroy(examiner *self) {
    service_destroy(self->children);
    g_free(self);
}

/* `data` goes to the work, and comes back unless the child dies. */
static gb_status call(examiner *self, const service_problem *loaded, service_work *work, void *data,
                      size_t size, fault *died, gb_error *error) {
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), data, (guint)size);
    service_load(self->children, loaded);
    gb_status status = service_call(self->children, work, bytes, died, error);
    service_unload(self->children);
    TRY(status);
    if (died->from_outside) {
        return gb_fail(error, GB_ENVIRONMENT, "%s %s", self->search->label, died->reason);
    }
    memcpy(data, bytes->data, size);
    return GB_OK;
}

static gb_status call_on_case(examiner *self, const posed_case *posed, service_work *work,
                              void *data, size_t size, fault *died, gb_error *error) {
    g_autoptr(problem) task = NULL;
    TRY(make_problem(self, 0, posed, sizeof *posed, &task, error));
    service_problem loaded = {.task = task,
                              .takes_any_child = !config_needs_own_process(self->search->config),
                              .number = self->cases++,
                              .bytes = posed,
                              .size = sizeof *posed};
    return call(self, &loaded, work, data, size, died, error);
}

static gb_status examine_in_haste(const service_definition *definition, const instance *map,
                                  GByteArray *bytes, gb_error *error) {
    limit_forgo_grace();
    return examination_work(definition, map, bytes, error);
}

/* Once the case is shrunk, the query of a death is its last. */
static gb_status examine_once(examiner *self, const fuzz_case *asked, int64_t patience_ns,
                              examination *result, gb_error *error) {
    fault died = {0};
    TRY(call_on_case(self, &(posed_case){patience_ns, *asked}, examine_in_haste, result,
                     sizeof *result, &died, error));
    fault_kind kind = died.outcome == GB_TIME_LIMIT ? FAULT_HANG : FAULT_CRASH;
    sighting *seen = died.outcome == GB_SOLVED ? NULL : examination_note(result, kind);
    if (seen) {
        seen->query = asked->query_count - 1;
        seen->moment = asked->made_of->changes == GROUND_JOURNEYS ? -1 : seen->query;
        seen->ends = asked->queries[seen->query];
        g_snprintf(seen->reason, sizeof seen->reason, "it %s", died.reason);
    }
    return GB_OK;
}

gb_status examine(examiner *self, const fuzz_case *asked, examiner_care care, examination *result,
                  gb_error *error) {
    examination blank = *result;
    if (care != EXAMINE_QUICKLY) {
        service_restart(self->children);
    }
    if (care != EXAMINE_AS_RUN) {
        TRY(examine_once(self, asked, self->patience_ns, result, error));
        if (self->has_hung || !(result->faults & FAULT_BIT(FAULT_HANG))) {
            return GB_OK;
        }
    }
    *result = blank;
    TRY(examine_once(self, asked, 0, result, error));
    bool hangs = result->faults & FAULT_BIT(FAULT_HANG);
    if (!hangs && (care != EXAMINE_AS_RUN || blank.wanted == FAULT_BIT(FAULT_HANG))) {
        self->has_hung = false; /* it was only slow */
        self->patience_ns =
            MIN(self->patience_ns * PATIENCE_GROWTH, whole_limit(self->preparation_ns));
    }
    self->has_hung |= hangs;
    return GB_OK;
}

gb_status examine_problem(examiner *self, const problem *task, examination *result,
                          gb_error *error) {
    fault died = {0};
    service_restart(self->children);
    self->source.limits.preparation_ns = self->preparation_ns;
    TRY(call(self, &(service_problem){.task = task}, examination_work, result, sizeof *result,
             &died, error));
    service_restart(self->children);
    result->faults |= died.outcome == GB_SOLVED ? 0 : FAULT_BIT(FAULT_CRASH);
    return GB_OK;
}

gb_status examiner_best_path(examiner *self, const fuzz_case *asked, shown_path *best,
                             gb_error *error) {
    fault died = {0};
    *best = (shown_path){.cost = NAN};
    return call_on_case(self, &(posed_case){0, *asked}, best_path_work, best, sizeof *best, &died,
                        error);
}
