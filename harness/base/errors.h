/* Errors that point at a place in the user's input, and warnings. */
#ifndef HARNESS_BASE_ERRORS_H
#define HARNESS_BASE_ERRORS_H

#include <gridbench/base.h>

/* Lines and columns count from 1; 0 leaves them out. `file` is borrowed and may be NULL. */
typedef struct location {
    const char *file;
    int line, column;
} location;

/* Fills `error` and returns GB_BAD_INPUT. */
gb_status fail_at(gb_error *error, location where, const char *format, ...) GB_PRINTF(3, 4);

/* Gives a filled error a location unless it has one. Returns its status. `error` is not NULL. */
gb_status locate(gb_error *error, location where);

/* "cannot ACTION: " and the text of errno, located at `path`. A path that is missing, forbidden or
 * of the wrong type is GB_BAD_INPUT; anything else, such as a full disk, is GB_ENVIRONMENT. */
gb_status fail_errno(gb_error *error, const char *path, const char *action);

/* One line on stderr. */
void warning(const char *format, ...) GB_PRINTF(1, 2);

/* Hands later warnings to `take` instead, until it is called with NULL. */
void warnings_divert(void (*take)(void *user, const char *text), void *user);

/* Returns from the caller unless `call` gives GB_OK. */
#define TRY(call)                 \
    do {                          \
        gb_status tried = (call); \
        if (tried != GB_OK) {     \
            return tried;         \
        }                         \
    } while (0)

/* The same, and gives the error a location, which is evaluated only then. */
#define TRY_AT(call, error, where) TRY((call) == GB_OK ? GB_OK : locate(error, where))

#endif
