/* Each algorithm's answer to the one query of `solve`. */
#ifndef HARNESS_SOLVE_ANSWERS_H
#define HARNESS_SOLVE_ANSWERS_H

#include "solve/request.h"
#include "trial/service.h"

typedef struct solve_answer {
    const algorithm *search;
    service_reply reply;
    preparation_row prepared;
} solve_answer;

/* An array of solve_answer, by algorithm. `earlier` is as for ask_earlier. Leaves the problem's
 * terrain as it is at the query. */
gb_status solve_ask_all(solve_request *request, const char *earlier, recording_request shown,
                        GArray **answers, gb_error *error);

/* NaN if it is not known, or if there is no path. */
double solve_optimum(const GArray *answers);

/* The first of the answer's rows of a kind; NULL if it has none. */
static inline const void *answer_first_row(const solve_answer *answer, row_kind kind) {
    const GArray *rows = answer->reply.rows->rows[kind];
    return rows->len > 0 ? rows->data : NULL;
}

#endif
