/* Running gridbench as a user would, in a scratch folder. Strings and outputs that these functions
 * return last until the test ends. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include <criterion/criterion.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Makes an empty folder the current one, and removes it afterwards. */
void scratch_enter(void);
void scratch_leave(void);
#define SCRATCH_SUITE(name) \
    TestSuite(name, .init = scratch_enter, .fini = scratch_leave, .timeout = 240)

typedef struct output {
    int exit_code; /* 128 + the signal, if one ended it */
    const char *out, *err;
} output;

/* Runs a bash command, with the gridbench under test first on the PATH. */
output shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same, for a command that must exit 0. Returns its stdout. */
const char *shell_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);

void write_text(const char *path, const char *text);
const char *read_text(const char *path);
bool exists(const char *path);

/* A path in the source tree. */
const char *source_path(const char *relative);

/* A path in the public data that GRIDBENCH_DATA names. Skips the test without it. */
const char *data_path(const char *relative);

/* Skips the test where there is no Python, which gridbench itself does not need. */
void need_python(void);

/* Takes a string from GLib's allocator, and frees it when the test ends. */
const char *kept(char *text);

#define assert_contains(text, part)                                                    \
    do {                                                                               \
        const char *searched_text = (text);                                            \
        const char *wanted_part = (part);                                              \
        cr_assert(strstr(searched_text, wanted_part) != NULL, "expected '%s' in:\n%s", \
                  wanted_part, searched_text);                                         \
    } while (0)

#endif
