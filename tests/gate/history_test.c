/* A commit's search is a built-in that its experiment names, so that nothing is compiled. */
#include "support/exported.h"

#include <unistd.h>

SCRATCH_SUITE(history);

#define GIT "git -c user.name=test -c user.email=test@example.org "
#define BUILD "--build 'git log -1 --format=%%s >>../../built; test ! -e broken'"

/* One commit for each letter, with its place as its subject and its tag: a is A*, d is Dijkstra,
 * which expands more, and x does not build. */
static void make_commits(const char *letters) {
    shell_ok("git init -q && mkdir bench");
    for (size_t i = 0; letters[i]; i++) {
        write_text("bench/e.yaml",
                   kept(g_strdup_printf("problems: [{map: {rows: ['.........']}, queries: [{from: "
                                        "[4, 0], to: [8, 0]}]}]\n"
                                        "algorithms: [{name: %s, label: mine}]\n"
                                        "thresholds: {memory_bytes: off}\n",
                                        letters[i] == 'd' ? "dijkstra" : "astar")));
        shell_ok("git rm -qf --ignore-unmatch broken; %s git add bench && " GIT
                 "commit -q --allow-empty -m c%zu && git tag c%zu",
                 letters[i] == 'x' ? "touch broken; git add broken;" : "", i, i);
    }
}

static const char *name_of(const char *tag) {
    return kept(g_strndup(shell_ok("git rev-parse %s", tag), 10));
}

static const char *expect(const char *arguments, int exit_code) {
    output run = shell("gridbench history bench/e.yaml -o out " BUILD " %s 2>&1", arguments);
    cr_assert_eq(run.exit_code, exit_code, "exit %d:\n%s", run.exit_code, run.out);
    return run.out;
}

#define assert_says(text, ...) assert_contains(text, kept(g_strdup_printf(__VA_ARGS__)))

Test(history, it_names_each_step_skips_what_does_not_build_and_resumes) {
    make_commits("aaddxa");
    expect("--range c0..c1 --strict", 0);
    const char *said = expect("--range c0..", 1);
    assert_says(said, "Regression at %s (c2)\n  mine on", name_of("c2"));
    assert_says(said, "Improvement at %s (c5), or at %s, which was not judged", name_of("c5"),
                name_of("c4"));
    assert_says(said, "Skipped %s, since it does not build", name_of("c4"));
    assert_says(said, "REGRESSION: 1 worse (%s), 0 undecided, 1 better; 5 of 6 commits",
                name_of("c2"));
    cr_assert(exists("out/trend.png"));
    assert_text(shell_ok("sort built | tr -d '\\n'"), "c0c1c2c3c4c5");

    write_text("said", said);
    assert_contains(shell_ok("grep -m1 'gridbench solve' said | bash -e"), "mine");
    assert_says(shell_ok("h5dump -a code_commit out/00003-*.h5"), "\"%s", name_of("c2"));
    assert_contains(expect("--range c0..c1 --instructions", 2), "--instructions has changed");
}

Test(history, bisection_builds_few_commits_and_goes_round_a_broken_one) {
    make_commits("aaaaaaaaxaaddddd");
    assert_says(expect("--range c0..c15 --bisect", 1), "Regression at %s (c11)\n", name_of("c11"));
    cr_assert_leq(g_ascii_strtoll(shell_ok("wc -l <built"), NULL, 10), 2 + 4 + 1);
    expect("--range c0..c7 --bisect --strict", 0);
}

Test(history, a_range_whose_end_does_not_build_is_undecided) {
    make_commits("aax");
    assert_contains(expect("--range c0..c2 --strict", 1), "UNDECIDED");
    assert_contains(expect("--range c1..c2", 2), "fewer than two commits can be measured");
}

Test(history, mistakes_are_refused_before_anything_is_built) {
    make_commits("aa");
    assert_contains(expect("--range c1..c0", 2), "c1 is not an earlier commit of c0");
    assert_contains(expect("--range c0..gone", 2), "no revision 'gone'");
    assert_contains(expect("--range c0", 2), "--range OLD..NEW");
    assert_contains(expect("--range c0..c1 -o bench", 2), "bench holds other files");
    cr_assert_not(exists("built"));
    assert_contains(expect("--range c0..c1 --threshold expandd=1%", 2), "'expanded'");
}

Test(history, results_record_the_commit_and_whether_files_have_changed) {
    make_commits("a");
    const char *command = "gridbench run bench/e.yaml --force >&2 && h5dump -a code_commit e.h5";
    const char *commit = kept(g_strndup(shell_ok("git rev-parse HEAD"), 40));
    assert_says(shell_ok("%s", command), "\"%s", commit);
    cr_assert_null(strstr(shell_ok("%s", command), "dirty"));
    assert_says(shell_ok("echo >>bench/e.yaml; %s", command), "\"%s-dirty", commit);
}

/* It counts nothing, so only a race can tell. No noise is as large as the pause, which makes an
 * answer some fifty times slower. */
Test(history, a_program_that_becomes_slower_is_caught_by_the_race_and_named) {
    shell_ok("git init -q && mkdir bench");
    write_text("bench/e.yaml", "programs: [{name: mine, command: [bash, mine.sh]}]\n"
                               "problems: [{map: {rows: ['..']}, queries: corners}]\n"
                               "algorithms: [mine]\nthresholds: {race: 100%}\n");
    for (int i = 0; i < 2; i++) {
        write_text("bench/mine.sh",
                   kept(g_strdup_printf("while read -r; do %s\n"
                                        "echo '{\"path\": [[0, 0], [1, 0]]}'; done\n",
                                        i ? "sleep 0.001" : "")));
        shell_ok("git add bench; " GIT "commit -q -m c%d && git tag c%d", i, i);
    }
    shell_ok("git checkout -q c0");
    const char *said = expect("--range c0..c1", 1);
    assert_says(said, "Regression at %s (c1)\n  mine: ", name_of("c1"));
    assert_contains(said, "mine: all changes: time +");
}

/* The weaker the heuristic, the more of the open map A* expands. */
static void commit_search(const char *tag, const char *heuristic) {
    write_text("bench/e.yaml",
               kept(g_strdup_printf("problems: [{map: {generate: open, width: 21, height: 21}, "
                                    "queries: [{from: [10, 10], to: [20, 10]}]}]\n"
                                    "algorithms: [{name: astar, label: mine, heuristic: %s}]\n"
                                    "thresholds: {memory_bytes: off}\n",
                                    heuristic)));
    shell_ok("git add bench && " GIT "commit -q --allow-empty -m %s && git tag %s", tag, tag);
}

#define START "git init -qb main && mkdir bench"

Test(history, bisection_finds_every_step_and_puts_the_largest_first) {
    shell_ok(START);
    commit_search("c0", "octile");
    commit_search("c1", "{name: scaled, of: octile, by: 0.9}");
    commit_search("c2", "{name: scaled, of: octile, by: 0.9}");
    commit_search("c3", "zero");
    assert_says(expect("--range c0..c3 --bisect", 1), "2 worse (%s, %s)", name_of("c3"),
                name_of("c1"));
}

/* The branch makes the search worse at b2. The main line does nothing to it. */
static void make_merge(void) {
    shell_ok(START);
    commit_search("c0", "octile");
    shell_ok("git checkout -qb side");
    commit_search("b1", "octile");
    commit_search("b2", "zero");
    commit_search("b3", "zero");
    shell_ok("git checkout -q main");
    commit_search("c1", "octile");
    shell_ok(GIT "merge -q --no-ff -m merge side && git tag merge");
}

Test(history, it_goes_on_into_a_merge) {
    make_merge();
    const char *said = expect("--range c0..merge", 1);
    assert_says(said, "Regression at %s (b2), merged by %s", name_of("b2"), name_of("merge"));
    assert_says(said, "1 worse (%s)", name_of("b2"));
}

Test(history, a_range_from_a_merged_branch_blames_no_commit_of_the_other) {
    make_merge();
    assert_contains(expect("--range b2..merge --strict", 0), "0 worse, 0 undecided, 0 better");
}

/* A program that says that it expanded as many nodes as the file `work` holds. */
static void write_adapter(const char *command) {
    write_text("bench/mine.sh",
               "read -r n <\"${0%/*}/../work\"\nwhile read -r; do\n"
               "echo '{\"path\": [[0, 0], [1, 0]], \"counters\": {\"expanded\": '$n'}}'; done\n");
    write_text("bench/e.yaml",
               kept(g_strdup_printf("programs: [{name: mine, command: '%s', counters: []}]\n"
                                    "problems: [{map: {rows: ['..']}, queries: corners}]\n"
                                    "algorithms: [mine]\nthresholds: {race: off}\n",
                                    command)));
}

static void commit_work(const char *tag, int work) {
    shell_ok("echo %d >work && git add . && " GIT "commit -qm %s && git tag %s", work, tag, tag);
}

Test(history, an_absolute_path_into_the_repository_means_each_commits_own_file) {
    shell_ok(START);
    write_adapter(kept(g_strdup_printf("bash %s/bench/mine.sh", kept(g_get_current_dir()))));
    commit_work("c0", 1);
    commit_work("c1", 100);
    assert_contains(expect("--range c0..c1", 1), "mine: all changes: expanded +9900%");
}

Test(history, an_old_commit_borrows_the_adapter_and_is_measured_again_when_that_changes) {
    shell_ok(START " && touch bench/other");
    commit_work("c0", 1);
    commit_work("c1", 100);
    write_adapter("bash ./mine.sh");
    assert_contains(expect("--range c0..c1", 1), "expanded rose from 1 to 100");
    shell_ok("sed -i 's/^while/n=7; while/' bench/mine.sh");
    expect("--range c0..c1 --strict", 0);
}

Test(history, a_partial_clone_gets_the_files_of_each_commit) {
    shell_ok("git init -qb main origin && cd origin && git config uploadpack.allowFilter true");
    cr_assert_eq(chdir("origin"), 0);
    shell_ok("mkdir bench");
    commit_search("c0", "octile");
    commit_search("c1", "zero");
    cr_assert_eq(chdir(".."), 0);
    shell_ok("git clone -q --filter=blob:none \"file://$PWD/origin\" partial");
    output run = shell("cd partial && gridbench history bench/e.yaml --range c0..c1 -o out");
    cr_assert_eq(run.exit_code, 1, "%s", run.err);
    assert_contains(run.out, "expanded rose");
}

Test(history, a_submodule_with_a_relative_address_is_found) {
    shell_ok("mkdir far && git init -q far/part && " GIT "-C far/part commit -q --allow-empty -m "
             "part && " START " && git remote add origin \"$PWD/far/whole\" && "
             "git -c protocol.file.allow=always submodule -q add ../part part && "
             "git submodule -q deinit -f part");
    commit_search("c0", "octile");
    commit_search("c1", "octile");
    expect("--range c0..c1 --strict --build 'git -c protocol.file.allow=always submodule update "
           "--init'",
           0);
}

Test(history, a_repository_that_git_distrusts_is_reported_as_that) {
    make_commits("aa");
    output run = shell("GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 "
                       "GIT_TEST_ASSUME_DIFFERENT_OWNER=1 gridbench history bench/e.yaml --range "
                       "c0..c1 -o out");
    cr_assert_eq(run.exit_code, 2);
    assert_contains(run.err, "safe.directory");
}
