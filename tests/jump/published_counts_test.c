/* Mean expansions over whole scenarios, against warthog's `jps` and `jps2`. It breaks ties toward
 * high g, which moves a mean by a few nodes in a thousand. */
#include "support/exported.h"

#include <math.h>

SCRATCH_SUITE(jump_counts);

static double mean_expanded(void) {
    write_text("expanded.txt", exported("e.h5", "expanded"));
    return g_ascii_strtod(shell_ok("awk '{ sum += $1 } END { print sum / NR }' expanded.txt"),
                          NULL);
}

static void assert_mean_expanded(const char *map, const char *prune, double published) {
    shell_ok("gridbench run %s/%s.map.scen -a '{name: jps, prune: %s}' --force -o e.h5",
             data_path("movingai"), map, prune);
    double mean = mean_expanded();
    cr_assert(fabs(mean / published - 1) < 0.01, "%s: %g, not %g", map, mean, published);
}

Test(jump_counts, without_pruning_they_are_the_original_ones) {
    assert_mean_expanded("dao/brc202d", "false", 550);
    assert_mean_expanded("street/Paris_1_512", "false", 369);
}

Test(jump_counts, with_pruning_they_are_those_of_diagonal_pruning) {
    assert_mean_expanded("dao/brc202d", "true", 314);
    assert_mean_expanded("street/Paris_1_512", "true", 168);
}

/* The query files hold the optima that the authors' program printed, to six digits. */
Test(jump_counts, jpsw_gives_the_costs_and_about_the_expansions_of_its_authors) {
    static const struct {
        const char *map;
        double expanded;
    } published[] = {{"battleground", 1059}, {"brc202d-patches", 6940}, {"depot-costmap", 1634}};
    for (size_t i = 0; i < G_N_ELEMENTS(published); i++) {
        shell_ok(
            "map='%s/%s'; echo \"{problems: [{map: '$map.map', queries: '$map.csv'}], "
            "terrain: '$map.costs', cost_model: mean, verify: path, algorithms: [jpsw]}\" >e.yaml "
            "&& gridbench run e.yaml --force -o e.h5 && tail -n +2 \"$map.csv\" | cut -d, -f5 "
            ">optima",
            data_path("weighted"), published[i].map);
        write_text("costs", exported("e.h5", "cost"));
        cr_expect_str_eq(shell_ok("paste costs optima | awk '$1 <= 1.00001 * $2 && "
                                  "$1 >= 0.99999 * $2 { right++ } END { print right }'"),
                         "300\n");
        cr_expect_lt(fabs(mean_expanded() / published[i].expanded - 1), 0.03);
    }
}
