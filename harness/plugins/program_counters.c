/* A program's counters: the standard ones, those that it declares, and those that it just gives. */
#include "plugins/program.h"

#include <string.h>

int64_t *standard_counter(gb_counters *counters, const char *name) {
    const struct {
        const char *name;
        int64_t *place;
    } all[] = {{"expanded", &counters->expanded},   {"generated", &counters->generated},
               {"reopened", &counters->reopened},   {"scanned", &counters->scanned},
               {"peak_open", &counters->peak_open}, {"memory_bytes", &counters->memory_bytes}};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        if (strcmp(all[i].name, name) == 0) {
            return all[i].place;
        }
    }
    return NULL;
}

static bool is_counter_name(const char *name) {
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")];
}

static void note_name(undeclared_counters *seen, const char *name) {
    if (!is_counter_name(name) || strlen(name) >= sizeof seen->names[0]) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(seen->names); i++) {
        if (!seen->names[i][0] || strcmp(seen->names[i], name) == 0) {
            g_strlcpy(seen->names[i], name, sizeof seen->names[i]);
            return;
        }
    }
}

void program_report_counter(const program *source, const gb_query *query, const char *name,
                            int64_t value) {
    for (size_t place = PROGRAM_ROUND_TRIP + 1; source->counters[place].name; place++) {
        if (strcmp(source->counters[place].name, name) == 0) {
            gb_report_counter(query, place, value);
            return;
        }
    }
    if (source->awaits_counters) {
        note_name(source->undeclared, name);
    } else if (!atomic_flag_test_and_set(&source->undeclared->warned)) {
        warning("%s gives the counter '%.60s', which is not recorded; %s", source->name, name,
                is_counter_name(name)
                    ? "name it in its `counters`"
                    : "a name has only lower-case letters, digits and underscores");
    }
}

bool program_awaits_counters(const gb_config *config) {
    return is_program_search(config) && program_of(config)->awaits_counters;
}

void program_adopt_counters(const gb_config *config, bool (*is_taken)(const char *name)) {
    program *self = program_of(config);
    self->awaits_counters = false;
    gb_counter *next = &self->counters[PROGRAM_ROUND_TRIP + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(self->undeclared->names) && self->undeclared->names[i][0];
         i++) {
        const char *name = arena_format(self->arena, "%s", self->undeclared->names[i]);
        if (!is_taken(name) && strcmp(name, self->counters[PROGRAM_ROUND_TRIP].name) != 0) {
            *next++ = (gb_counter){name, .summary = PROGRAM_COUNTER_SUMMARY};
        }
    }
}
