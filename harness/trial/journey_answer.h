/* A whole journey as one answer. */
#ifndef HARNESS_TRIAL_JOURNEY_ANSWER_H
#define HARNESS_TRIAL_JOURNEY_ANSWER_H

#include "journey/journey.h"
#include "trial/answer.h"

/* Sums up a judged journey. `details` gets its journey_row and a replan_row for each plan. */
trial_answer journey_answer(const journey_log *log, const gb_config *search, row_batch *details);

#endif
