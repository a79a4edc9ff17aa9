/* Writes a problem's queries as a Moving AI scenario, with lengths from the referee. */
#include "base/files.h"
#include "problems/letters.h"
#include "problems/queries.h"
#include "problems/scenario.h"
#include "referee/referee.h"

#include <math.h>

static gb_status append_query(GString *text, const problem *source, const problem_query *query,
                              const char *map_name, referee *judge, gb_error *error) {
    double length = 0;
    TRY(referee_optimum(judge, query->start, query->goal, &length, error));
    /* The published files write 0 where there is no path. */
    length = isfinite(length) ? length : 0;
    g_string_append_printf(text, "%d\t%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.8f\n",
                           (int)(length / BUCKET_WIDTH), map_name, source->terrain.width,
                           source->terrain.height, query->start.x, query->start.y, query->goal.x,
                           query->goal.y, length);
    return GB_OK;
}

gb_status scenario_write(const char *path, const problem *source, const char *map_name,
                         gb_error *error) {
    gb_terrain plain = terrain_without_weights(&source->terrain);
    g_autoptr(referee) judge = NULL;
    TRY(referee_create(&plain, gb_movement_default(), NULL, &judge, error));
    g_autoptr(GString) text = g_string_new("version 1\n");
    for (size_t i = 0; i < source->query_count; i++) {
        TRY(append_query(text, source, &source->queries[i], map_name, judge, error));
    }
    return file_replace(path, text->str, text->len, error);
}
