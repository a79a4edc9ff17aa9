/* What a search did, step by step, as a trace for Posthoc. */
#ifndef HARNESS_REPORT_TRACE_H
#define HARNESS_REPORT_TRACE_H

#include "trial/recording.h"

/* No viewer opens a longer trace. */
enum { TRACE_MAX_EVENTS = 1000000 };

/* Writes version 1.4.0, with the obstacles of the problem's terrain and the path. */
gb_status trace_save(const recording *shown, const problem *task, const problem_query *query,
                     const char *file, gb_error *error);

#endif
