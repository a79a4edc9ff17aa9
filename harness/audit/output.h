/* An audit for people, for programs, and as a picture. */
#ifndef HARNESS_AUDIT_OUTPUT_H
#define HARNESS_AUDIT_OUTPUT_H

#include "audit/audit.h"
#include "report/gnuplot.h"

#include <jansson.h>

void audit_append_text(const audit *result, GString *out);

/* `task` is NULL for an audit that pools several. */
json_t *audit_to_json(const audit *result, const problem *task, const char *variant);

/* The audit was made `with_errors`. */
figure *audit_picture(const audit *result, const problem *task);

#endif
