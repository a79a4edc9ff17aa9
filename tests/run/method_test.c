/* The rules of measurement. No test here depends on how fast the machine is. */
#include "base/clock.h"
#include "process/memory.h"
#include "support/exported.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

SCRATCH_SUITE(method);

static void run_witnesses(const char *options) {
    shell_ok("cp %s .", source_path("tests/run/plugins/witness.c"));
    write_text("e.yaml", kept(g_strdup_printf("plugins: [witness.c]\n"
                                              "problems:\n"
                                              "  - map: {rows: ['..']}\n"
                                              "    queries: [{from: [0, 0], to: [1, 0]}]\n"
                                              "algorithms: [{name: witness, %s}]\n"
                                              "repetitions: 3\n",
                                              options)));
    shell_ok("gridbench run e.yaml 2>calls");
}

Test(method, repetitions_are_interleaved_in_rotating_order_each_after_a_warm_up) {
    run_witnesses("number: [1, 2, 3]");
    assert_text(shell_ok("sed -n 's/^asked //p' calls | xargs"),
                "1 1 2 2 3 3 2 2 3 3 1 1 3 3 1 1 2 2\n");
}

Test(method, a_time_covers_its_query_and_not_the_preparation) {
    run_witnesses("slow: 1");
    long long lived = strtoll(
        shell_ok("awk '/^lived/ { sum += $2 } END { printf \"%%.0f\", sum }' calls"), NULL, 10);
    char *rest = (char *)exported("e.h5", "time_ns");
    for (int repetition = 0; repetition < 3; repetition++) {
        long long time_ns = strtoll(rest, &rest, 10);
        cr_assert_geq(time_ns, 1000000);
        lived -= time_ns;
    }
    cr_assert_geq(lived, 1000000, "the warm-up's sleep is in no row");
    cr_assert_geq(strtoll(exported("e.h5 --table preparations", "prepare_ns"), NULL, 10),
                  100000000);
}

/* The lines of one query, as it is answered after the others in `queries`. */
static const char *rows_of_last(const char *queries) {
    write_text("e.yaml",
               kept(g_strdup_printf(
                   "problems:\n"
                   "  - map: {generate: open, width: 90, height: 90}\n"
                   "    queries: [%s {from: [40, 40], to: [44, 47]}]\n"
                   "algorithms: [dijkstra, astar, greedy, idastar, jps, jps_plus, dstar_lite,\n"
                   "  {name: astar, open_list: [binary_heap, lazy_heap, array]}]\n",
                   queries)));
    shell_ok("gridbench run e.yaml --force");
    write_text("rows", exported("e.h5", "algorithm,expanded,generated,peak_open,memory_bytes"));
    return shell_ok("tail -n 10 rows");
}

Test(method, a_querys_memory_does_not_depend_on_what_ran_before) {
    assert_text(rows_of_last("{from: [0, 0], to: [89, 50]}, {from: [45, 45], to: [0, 80]},"),
                rows_of_last(""));
}

Test(method, a_search_gets_memory_that_is_mapped_already) {
    enum { SIZE = 8 << 20 };
    search_memory memory;
    search_memory_init(&memory, 0);
    char *block = gb_allocate(&memory.allocator, 1, SIZE);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    g_autofree unsigned char *resident = g_malloc0(SIZE / page);
    cr_assert_eq(mincore(block - (uintptr_t)block % page, SIZE, resident), 0);
    cr_assert_null(memchr(resident, 0, SIZE / page));
    gb_release(&memory.allocator, block);
}

Test(method, a_searchs_clock_stands_still_only_while_its_memory_grows) {
    search_memory memory;
    search_memory_init(&memory, 0);
    int64_t before = clock_ns();
    int64_t start = search_clock_ns(&memory);
    gb_release(&memory.allocator, gb_allocate(&memory.allocator, 1, 8 << 20));
    int64_t counted = search_clock_ns(&memory) - start;
    int64_t growth = memory.growth_ns;
    cr_assert_gt(growth, 0);
    cr_assert_leq(counted + growth, clock_ns() - before);

    gb_release(&memory.allocator, gb_allocate(&memory.allocator, 1, 8 << 20));
    cr_assert_eq(memory.growth_ns, growth, "a search that allocates again and again pays for it");
}

Test(method, the_memory_of_a_batch_job_is_the_lowest_limit_above_it) {
    shell_ok("mkdir -p job/step memory/job; echo max >job/step/memory.max; "
             "echo 4000 >job/memory.max; echo 3000 >memory/memory.limit_in_bytes");
    cr_assert_eq(machine_group_limit("0::/job/step\n", "."), 4000);
    cr_assert_eq(machine_group_limit("5:cpu:/\n4:memory:/job\n0::/\n", "."), 3000);
    cr_assert_eq(machine_group_limit("0::/other\n", "."), INT64_MAX);
    cr_assert_eq(machine_group_limit("", "."), INT64_MAX);
}
