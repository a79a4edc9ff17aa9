#include "fuzz/case.h"

#include "experiment/problem_make.h"
#include "plugins/program_messages.h"

#include <string.h>

static json_t *letter_json(uint8_t letter) {
    return json_stringn((const char *)&letter, 1);
}

static json_t *journey_json(const fuzz_case *self) {
    json_t *script = json_array();
    for (const case_change *each = self->changes; each < self->changes + self->change_count;
         each++) {
        json_array_append_new(script,
                              json_pack("{si so so}", "step", each->moment, "at",
                                        point_json(each->at), "set", letter_json(each->letter)));
    }
    return json_pack("{so}", "script", script);
}

static gb_status add_journey(const fuzz_case *self, problem *task, gb_error *error) {
    json_auto_t *journey = journey_json(self);
    g_autofree char *text = json_dumps(journey, 0);
    TRY(yaml_parse(task->arena, text, strlen(text), task->name, &task->journey_node, error));
    return journey_spec_load(task->journey_node, task, error);
}

static size_t patches_before(const fuzz_case *self, int32_t query) {
    int32_t count = 0;
    while (self->made_of->changes == GROUND_PATCHED && count < self->change_count &&
           self->changes[count].moment <= query) {
        count++;
    }
    return (size_t)count;
}

gb_status case_problem(const fuzz_case *self, problem **made, gb_error *error) {
    const ground *made_of = self->made_of;
    uint8_t letters[sizeof self->letters];
    size_t cells = 0;
    for (int32_t y = 0; y < self->height; y++, cells += (size_t)self->width) {
        memcpy(letters + cells, self->letters[y], (size_t)self->width);
    }
    size_t layer_count = ground_layer_count(made_of);
    g_autofree gb_layer *layers = g_new(gb_layer, layer_count);
    g_autofree double *values = g_new(double, layer_count *cells);
    for (size_t i = 0; i < layer_count; i++) {
        layers[i] = (gb_layer){made_of->sample->terrain.layers[i].name, values + i * cells};
        for (size_t cell = 0; cell < cells; cell++) {
            values[i * cells + cell] = ground_layer_value(made_of, i, letters[cell]);
        }
    }
    problem_query queries[CASE_MOST_QUERIES];
    for (int32_t i = 0; i < self->query_count; i++) {
        queries[i] = (problem_query){.start = self->queries[i].start,
                                     .goal = self->queries[i].goal,
                                     .patches_before = patches_before(self, i)};
    }
    problem_patch patches[CASE_MOST_CHANGES];
    for (int32_t i = 0; i < self->change_count; i++) {
        patches[i] = (problem_patch){self->changes[i].at, 1, 1, &self->changes[i].letter};
    }
    problem_content content = {.name = "inline",
                               .width = self->width,
                               .height = self->height,
                               .letters = letters,
                               .layers = layers,
                               .layer_count = layer_count,
                               .queries = queries,
                               .query_count = (size_t)self->query_count,
                               .patches = patches,
                               .patch_count = patches_before(self, self->query_count - 1)};
    TRY(problem_make_like(&made_of->model, &content, made, error));
    return made_of->changes == GROUND_JOURNEYS ? add_journey(self, *made, error) : GB_OK;
}

fuzz_case case_still(const fuzz_case *self, int32_t moment, case_query query) {
    fuzz_case still = *self;
    for (const case_change *each = self->changes; each < self->changes + self->change_count;
         each++) {
        if (each->moment <= moment) {
            still.letters[each->at.y][each->at.x] = each->letter;
        }
    }
    still.change_count = 0;
    still.query_count = 1;
    still.queries[0] = query;
    return still;
}

static json_t *query_json(const fuzz_case *self, int32_t place) {
    const case_query *query = &self->queries[place];
    json_auto_t *changes = json_array();
    for (size_t i = patches_before(self, place - 1); i < patches_before(self, place); i++) {
        json_array_append_new(changes, json_pack("{so s[o]}", "at", point_json(self->changes[i].at),
                                                 "rows", letter_json(self->changes[i].letter)));
    }
    return json_pack("{sO* so so}", "changes", json_array_size(changes) ? changes : NULL, "from",
                     point_json(query->start), "to", point_json(query->goal));
}

json_t *case_json(const fuzz_case *self) {
    const ground *made_of = self->made_of;
    json_t *rows = json_array();
    for (int32_t y = 0; y < self->height; y++) {
        json_array_append_new(rows,
                              json_stringn((const char *)self->letters[y], (size_t)self->width));
    }
    json_t *queries = json_array();
    for (int32_t i = 0; i < self->query_count; i++) {
        json_array_append_new(queries, query_json(self, i));
    }
    json_t *terrain = json_object();
    json_t *layers = ground_layer_count(made_of) ? json_object() : NULL;
    for (size_t layer = 0; layer < ground_layer_count(made_of); layer++) {
        json_object_set_new(layers, made_of->sample->terrain.layers[layer].name,
                            json_pack("{s{} sf}", "values", "default",
                                      ground_layer_value(made_of, layer, GROUND_OBSTACLE)));
    }
    for (size_t i = 0; i < made_of->letter_count; i++) {
        uint8_t letter = made_of->letters[i].letter;
        const char key[] = {(char)letter, '\0'};
        json_object_set_new(terrain, key, number_json(made_of->letters[i].cost));
        for (size_t layer = 0; layer < ground_layer_count(made_of); layer++) {
            json_t *named = json_object_get(layers, made_of->sample->terrain.layers[layer].name);
            json_object_set_new(json_object_get(named, "values"), key,
                                json_real(ground_layer_value(made_of, layer, letter)));
        }
    }
    return json_pack("{s{so} so so* so* so}", "map", "rows", rows, "terrain", terrain, "layers",
                     layers, "journey",
                     made_of->changes == GROUND_JOURNEYS ? journey_json(self) : NULL, "queries",
                     queries);
}
