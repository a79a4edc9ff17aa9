/* An audit for people, for programs, and as a picture. */
#ifndef HARNESS_AUDIT_OUTPUT_H
#define HARNESS_AUDIT_OUTPUT_H

#include "audit/audit.h"
#include "report/gnuplot.h"

#include <jansson.h>

void audit_append_text(const audit_request *request, const audit *result, GString *out);

json_t *audit_to_json(const audit_request *request, const audit *result);

/* The audit was made `with_errors`. */
figure *audit_picture(const audit_request *request, const audit *result);

/* The command that shows the longer path, or NULL. The caller frees it with g_free. */
char *audit_solve_command(const audit_request *request, const audited *heuristic);

#endif
