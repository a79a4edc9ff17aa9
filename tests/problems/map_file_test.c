#include "base/files.h"
#include "support/inputs.h"

SCRATCH_SUITE(map_file);

static const char *with_map(const char *text) {
    write_text("m.map", text);
    return with_entry("map: m.map, queries: corners");
}

Test(map_file, gives_each_letter_its_standard_meaning) {
    cr_assert_str_eq(drawn_map(with_map("type octile\nheight 1\nwidth 7\nmap\n.GS@OTW\n")),
                     "...@@@@");
}

Test(map_file, is_the_same_however_it_was_saved) {
    static const char *const forms[] = {
        "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n",
        "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\n...",
        "type octile\rheight 2\rwidth 3\rmap\r.@.\r...\r",
        "\xef\xbb\xbfheight 2\nwidth 3\nmap\n.@.\n...\n\n\n",
        "\nType Octile \nWIDTH\t3\nHeight  2\n\nMAP\n.@. \n\n ...\t\n",
    };
    uint64_t first = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(experiment) parsed = parse_experiment(with_map(forms[i]));
        g_autoptr(problem) loaded = load_problem(parsed, 0);
        cr_assert_str_eq(drawn(&loaded->terrain), ".@./...");
        first = i ? first : loaded->content_hash;
        cr_assert_eq(loaded->content_hash, first);
        cr_assert_eq(loaded->inputs[0].hash, hash_bytes(forms[i], strlen(forms[i])));
    }
}

Test(map_file, reads_rows_of_the_greatest_width_across_buffers) {
    g_autoptr(GString) text = g_string_new("height 20\r\nwidth 32768\r\nmap\r\n");
    for (size_t y = 0; y < 20; y++) {
        g_autofree char *row = g_strnfill(32768, '.');
        row[32767 - y] = '@';
        g_string_append_printf(text, "%s\r\n", row);
    }
    g_autoptr(experiment) parsed = parse_experiment(with_map(text->str));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    for (int32_t y = 0; y < 20; y++) {
        cr_assert(gb_terrain_cost(&loaded->terrain, 32767 - y, y) == 0 &&
                  gb_terrain_cost(&loaded->terrain, 32766 - y, y) == 1);
    }
    cr_assert_eq(loaded->inputs[0].hash, hash_bytes(text->str, text->len));
}

Test(map_file, faults_are_located_and_named) {
    static const char *const cases[][2] = {
        {"", "m.map:1:1: expected 'height' and a number, but the file ends"},
        {"type octile-corner\n", "m.map:1:6: expected a map of type octile, not 'octile-corner'"},
        {"height 1\nmap\n.\n", "m.map:2:1: expected 'width'"},
        {"height 1\nwidth 2\n..\n", "m.map:3:1: expected the line 'map'"},
        {"height 0\n", "m.map:1:8: expected a height from 1 to 32768"},
        {"height 1\nwidth 32769\n", "m.map:2:7: expected a width from 1 to 32768"},
        {"height 1\r\nwidth 2\r\nmap\r\n...\r\n", "m.map:4:3: the row has 3 cells"},
        {"height 1\nwidth 2\nmap\n..\n..\n", "m.map:5:1: the map has more rows"},
        {"height 1\nwidth 2\nmap\n.x\n",
         "m.map:4:2: the letter 'x' has no value; add it to `terrain`"},
        {"height 1\nwidth 2\nmap\n. .\n", "m.map:4:2: a space is not a map letter"},
        {"version 1\n", "m.map:1:1: this is a scenario"},
        {"PK\3\4", "m.map:1:1: the file is compressed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(with_map(cases[i][0]), cases[i][1]);
    }
}

Test(map_file, inline_rows_may_be_a_list_or_a_block) {
    const char *block = "algorithms: astar\nproblems:\n- queries: corners\n  map:\n    rows: |\n"
                        "      .@.\n      ...\n";
    cr_assert_str_eq(drawn_map(block), ".@./...");
    assert_refused(kept(g_strconcat(block, "      ..\n", NULL)), "e.yaml:8: the row has 2 cells");
    assert_refused(with_entry("map: {rows: ['..', '.x']}, queries: corners"),
                   "e.yaml:1:34: the letter 'x'");
}

Test(map_file, a_warthog_cost_file_prices_letters) {
    const char *text = with_entry("map: {rows: [.TSa]}, terrain: c.txt, queries: corners");
    write_text("c.txt", "T 2.5\r\n\r\nS\t0\r\na 4");
    g_autoptr(experiment) parsed = parse_experiment(text);
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    static const double costs[] = {1, 2.5, 0, 4};
    for (int32_t x = 0; x < 4; x++) {
        cr_assert_eq(gb_terrain_cost(&loaded->terrain, x, 0), costs[x]);
    }
    cr_assert_str_eq(loaded->inputs[0].path, "c.txt");
    write_text("c.txt", "T 2\nS -1\n");
    assert_refused(text, "c.txt:2:3: expected a positive cost");
    write_text("c.txt", "T 2,5\n");
    assert_refused(text, "c.txt:1:3: expected the cost as a number with a decimal point");
    write_text("c.txt", "T 2\nT 3\n");
    assert_refused(text, "c.txt:2:1: 'T' already has another cost");
}
