#include "problems/scenario.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(memory_arena) arena = arena_create();
    scenario file;
    gb_error error = {0};
    if (!accepted(scenario_read(arena, as_file(data, size), &file, &error), &error)) {
        return 0;
    }
    scenario_group_by_map(file.queries, file.query_count);
    for (const scenario_query *each = file.queries; each < file.queries + file.query_count;
         each++) {
        gb_terrain terrain = {.width = each->width, .height = each->height};
        if (accepted(scenario_check_map(&file, each, &terrain, "map", &error), &error)) {
            assert_on_map(each->query.start, each->width, each->height);
            assert_on_map(each->query.goal, each->width, each->height);
        }
        g_assert_true(file.dynamic || *file.maps[each->map]);
        g_assert_true(each->query.patches_before <= file.placement_count);
        g_assert_false(each->query.published < 0);
    }
    return 0;
}
