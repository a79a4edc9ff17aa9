/* Loading experiments and problems from text, in a scratch folder. The text stands for the file
 * e.yaml. Strings last until the test ends; the caller destroys experiments and problems. */
#ifndef TESTS_SUPPORT_INPUTS_H
#define TESTS_SUPPORT_INPUTS_H

#include "experiment/experiment.h"
#include "program.h"

experiment *parse_experiment(const char *text);
problem *load_problem(const experiment *source, size_t index);

/* An experiment whose one entry of `problems` is on line 1 and has these keys, in flow style. */
const char *with_entry(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "LOCATION: MESSAGE" of the bad input that parsing it or loading its problems must meet. */
const char *refusal(const char *text);

/* Rows joined by /, with . for a passable cell and @ for a blocked one. */
const char *drawn(const gb_terrain *terrain);

/* The same for the first problem of an experiment. */
const char *drawn_map(const char *text);

#define assert_refused(text, start)                                                     \
    do {                                                                                \
        const char *said = refusal(text);                                               \
        cr_assert(g_str_has_prefix(said, start), "expected '%s' in:\n%s", start, said); \
    } while (0)

#define assert_point(point, x_is, y_is) \
    cr_assert((point).x == (x_is) && (point).y == (y_is), "it is %d,%d", (point).x, (point).y)

#endif
