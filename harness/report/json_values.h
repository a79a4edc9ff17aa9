/* Values as the JSON outputs write them. */
#ifndef HARNESS_REPORT_JSON_VALUES_H
#define HARNESS_REPORT_JSON_VALUES_H

#include <glib.h>
#include <gridbench/gridbench.h>
#include <jansson.h>
#include <math.h>

static inline json_t *number_json(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

/* A whole number is written as one. */
static inline json_t *coordinate_json(double value) {
    bool whole = value == floor(value) && fabs(value) <= INT32_MAX + 1.0;
    return whole ? json_integer((json_int_t)value) : number_json(value);
}

static inline json_t *text_json(const char *value) {
    g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

static inline json_t *cell_json(gb_point cell) {
    return json_pack("[ii]", cell.x, cell.y);
}

#endif
