#include "base/yaml.h"
#include "support/program.h"

SCRATCH_SUITE(yaml);

/* The tree on one line, or the error. */
static const char *parsed(const char *text) {
    g_autoptr(memory_arena) arena = arena_create();
    const yaml_node *root = NULL;
    gb_error error = {0};
    if (yaml_parse(arena, text, strlen(text), "f", &root, &error) != GB_OK) {
        return kept(g_strdup_printf("%s: %s", error.location, error.message));
    }
    return kept(yaml_to_line(root));
}

Test(yaml, own_keys_win_over_merged_ones_and_earlier_merges_over_later) {
    cr_assert_str_eq(parsed("- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}"),
                     "[{x: 1, y: 1}, {y: 2, z: 2}, {x: 3, y: 1, z: 2}]");
}

Test(yaml, a_byte_order_mark_crlf_and_document_markers_change_nothing) {
    cr_assert_str_eq(parsed("\xef\xbb\xbf---\r\na:\r\n\r\n  - 1 # one\r\n---\r\n"), "{a: [1]}");
}

Test(yaml, faults_are_located_and_named) {
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\na: 3", "f:3:1: duplicate key 'a', first given on line 1"},
        {"a: &x [*x]", "f:1:8: the alias *x has no anchor"},
        {"a: {<<: 1}", "f:1:9: '<<' must be a mapping"},
        {"a: 1\n---\nb: 2", "f:2:1: a second YAML document"},
        {"# nothing\n", "f:1:1: it is empty"},
        {"a: \"x\\0\"", "f:1:4: text cannot hold a NUL"},
        {"a:\n  b: \xff", "f:2:6: invalid leading UTF-8"},
        {"a:\n\tb: 1", "spaces, not tabs"},
        {"a: *.scen", "put quotes around"},
        {"a: !include b", "f:1:4: tags are not supported"},
        {"{[a]: 1}", "f:1:2: a key must be a word"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_contains(parsed(cases[i][0]), cases[i][1]);
    }
}

static const char *nested(size_t levels, const char *inside) {
    g_autofree char *open = g_strnfill(levels, '[');
    g_autofree char *close = g_strnfill(levels, ']');
    return kept(g_strconcat(open, inside, close, NULL));
}

Test(yaml, allows_32_levels_also_through_an_alias) {
    cr_assert_str_eq(parsed(nested(32, "1")), nested(32, "1"));
    assert_contains(parsed(nested(33, "1")), "f:1:33: nested more than 32");
    const char *anchor = kept(g_strconcat("- &a ", nested(16, "1"), "\n- ", NULL));
    cr_assert_eq(*parsed(kept(g_strconcat(anchor, nested(15, "*a"), NULL))), '[');
    assert_contains(parsed(kept(g_strconcat(anchor, nested(16, "*a"), NULL))), "nested more than");
}

Test(yaml, any_text_survives_being_written_on_one_line) {
    static const char *const texts[] = {"",       "-",      "a: b",   "<<",      "\"\\",
                                        "a\nb\t", "...",    "*.x",    "[a]",     " a ",
                                        "迷路 #", "\u2028", "\ufeff", "\xc2\x85"};
    g_autoptr(memory_arena) arena = arena_create();
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const yaml_node *node = yaml_new_scalar(arena, texts[i], (location){0});
        g_autofree char *line = yaml_to_line(yaml_with(arena, NULL, texts[i], node));
        gb_error error = {0};
        cr_assert_eq(yaml_parse(arena, line, strlen(line), "f", &node, &error), GB_OK, "%s", line);
        cr_assert_str_eq(yaml_get(node, texts[i])->text, texts[i]);
    }
}

#define SCALAR(value) (&(yaml_node){.kind = YAML_SCALAR, .text = (value)})

Test(yaml, a_value_must_be_wholly_of_its_type) {
    gb_error error = {0};
    int64_t integer = 0;
    double number = 0;
    bool flag = false;
    static const char *const not_numbers[] = {"12abc", "1,5",  "0x10",  "",
                                              "nan",   ".inf", "1e999", "1 2"};
    for (size_t i = 0; i < G_N_ELEMENTS(not_numbers); i++) {
        cr_assert_neq(yaml_number(SCALAR(not_numbers[i]), "n", -1e300, 1e300, &number, &error),
                      GB_OK);
        cr_assert_neq(yaml_integer(SCALAR(not_numbers[i]), "n", 0, INT64_MAX, &integer, &error),
                      GB_OK);
    }
    cr_assert_neq(yaml_integer(SCALAR("1.5"), "n", 0, 9, &integer, &error), GB_OK);
    cr_assert_neq(yaml_integer(SCALAR("9223372036854775808"), "n", 0, INT64_MAX, &integer, &error),
                  GB_OK);
    cr_assert_neq(yaml_flag(SCALAR("flase"), "f", &flag, &error), GB_OK);
    cr_assert_neq(yaml_duration(SCALAR("10m"), "t", &integer, &error), GB_OK);
    cr_assert_neq(yaml_duration(SCALAR("2"), "t", &integer, &error), GB_OK);
    cr_assert_neq(yaml_bytes(SCALAR("500"), "m", &integer, &error), GB_OK);
    cr_assert_neq(yaml_duration(SCALAR("0s"), "t", &integer, &error), GB_OK);
}

Test(yaml, reads_numbers_and_units_as_people_write_them) {
    gb_error error = {0};
    int64_t value = 0;
    cr_assert(yaml_integer(SCALAR("50_000"), "n", 0, INT64_MAX, &value, &error) == GB_OK &&
              value == 50000);
    cr_assert(yaml_integer(SCALAR("5e7"), "n", 0, INT64_MAX, &value, &error) == GB_OK &&
              value == 50000000);
    cr_assert(yaml_integer(SCALAR("010"), "n", 0, INT64_MAX, &value, &error) == GB_OK &&
              value == 10);
    cr_assert(yaml_duration(SCALAR("1.5 ms"), "t", &value, &error) == GB_OK && value == 1500000);
    cr_assert(yaml_bytes(SCALAR("4gib"), "m", &value, &error) == GB_OK && value == 4294967296);
    cr_assert(yaml_bytes(SCALAR("4GB"), "m", &value, &error) == GB_OK && value == 4000000000);
}
