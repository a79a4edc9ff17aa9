#include "run/progress.h"
#include "run/schedule.h"
#include "support/program.h"

Test(schedule, every_query_is_in_one_shard_and_shards_differ_by_at_most_one) {
    static const size_t sizes[] = {1, 7, 2, 12, 1};
    for (int32_t count = 1; count < 30; count++) {
        int seen[23] = {0};
        for (int32_t index = 0; index < count; index++) {
            size_t before = 0;
            size_t share = 0;
            for (size_t i = 0; i < G_N_ELEMENTS(sizes); before += sizes[i++]) {
                span mine = shard_span((shard){index, count}, i, before, sizes[i]);
                for (size_t position = 0; position < mine.count; position++) {
                    cr_assert_lt(span_place(&mine, position), sizes[i]);
                    seen[before + span_place(&mine, position)]++;
                }
                share += mine.count;
            }
            cr_assert(share == 23 / (size_t)count || share == 23 / (size_t)count + 1);
        }
        for (size_t i = 0; i < G_N_ELEMENTS(seen); i++) {
            cr_assert_eq(seen[i], 1);
        }
    }
}

Test(schedule, portions_go_around_saved_work) {
    span all = {.first = 1, .stride = 3, .count = 10};
    schedule *work = schedule_create(&all, 1, 1);
    schedule_skip(work, &(span){.first = 10, .stride = 3, .count = 2});
    schedule_skip(work, &(span){.first = 1, .stride = 3, .count = 1});
    schedule_skip(work, &(span){.first = 28, .stride = 3, .count = 1});
    g_autoptr(GString) portions = g_string_new(NULL);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(span));
    cr_assert(schedule_choose(work, 1, chosen));
    for (span taken; schedule_take(work, 0, 3, &taken);) {
        g_string_append_printf(portions, "%zu+%zu ", taken.first, taken.count);
    }
    cr_assert_str_eq(portions->str, "4+2 16+3 25+1 ");
    cr_assert_not(schedule_choose(work, 1, g_array_set_size(chosen, 0)));
    schedule_destroy(work);
}

Test(schedule, a_second_worker_joins_the_only_problem) {
    span all = {.stride = 1, .count = 100};
    schedule *work = schedule_create(&all, 1, 2);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(span));
    span taken;
    cr_assert(schedule_choose(work, 1, chosen) && schedule_take(work, 0, 100, &taken));
    cr_assert_lt(taken.count, 50);
    cr_assert(schedule_choose(work, 1, g_array_set_size(chosen, 0)));
    schedule_destroy(work);
}

Test(progress, the_time_left_follows_from_the_work_done_since_the_start) {
    progress bar = {.total = {100, 1000}, .resumed = {10, 100}};
    const int64_t minute = 60000000000;
    cr_assert_str_eq(kept(progress_line(&bar, (workload){70, 400}, minute, 80)),
                     "[############                  ]  40%  70/100 queries  2 min 0 s left");
    cr_assert_str_eq(kept(progress_line(&bar, bar.resumed, minute, 40)), " 10%  10/100 queries");
}
