/* Holds a walked answer to the truth, and puts a finding into words. */
#include "referee/referee.h"

#include <glib.h>
#include <math.h>

const char *check_name(check verdict) {
    static const char *const names[CHECK_COUNT] = {
        "ok", "unchecked", "invalid_path", "bound_exceeded", "missed_path", "bad_estimate"};
    return (unsigned)verdict < CHECK_COUNT ? names[verdict] : "unknown";
}

check referee_check(const walk *answer, double bound, const truth *settled) {
    if (answer->fault != PATH_SOUND) {
        return CHECK_INVALID_PATH;
    }
    /* Before the bound, since a bad estimate is the likely cause of a longer path. */
    if (answer->bad_estimates.count > 0) {
        return CHECK_BAD_ESTIMATE;
    }
    switch (answer->outcome) {
    case GB_SOLVED: {
        bool held = isfinite(bound) && !isnan(settled->optimum);
        return held && cost_exceeds(answer->cost, bound * settled->optimum) ? CHECK_BOUND_EXCEEDED
                                                                            : CHECK_OK;
    }
    case GB_NO_PATH:
        if (isnan(settled->optimum)) {
            return CHECK_UNCHECKED;
        }
        return isinf(settled->optimum) ? CHECK_OK : CHECK_MISSED_PATH;
    case GB_BLOCKED_ENDPOINT:
        return settled->blocked ? CHECK_OK : CHECK_MISSED_PATH;
    default: /* a path that was kept at a limit is not held to the search's guarantee */
        return isnan(answer->cost) ? CHECK_UNCHECKED : CHECK_OK;
    }
}

static char *explain_fault(const walk *answer) {
    static const char *const phrases[] = {
        [PATH_WRONG_START] = "the path does not start at",
        [PATH_WRONG_GOAL] = "the path does not end at",
        [PATH_BLOCKED_CELL] = "the path enters the blocked cell",
        [PATH_NOT_A_MOVE] = "the path takes a step that is not one move, to",
        [PATH_CUT_CORNER] = "the path cuts a corner on the way to",
        [PATH_SQUEEZED] = "the path passes where two obstacles touch, into the cell",
        [PATH_OFF_THE_MAP] = "the path has a waypoint that is not on the map, after the cell",
    };
    if (answer->fault == PATH_FALSE_COST) {
        return g_strdup_printf("the search claims a cost of %.10g for a path that costs %.10g",
                               answer->claimed_cost, answer->cost);
    }
    return g_strdup_printf("%s %d,%d", phrases[answer->fault], answer->fault_at.x,
                           answer->fault_at.y);
}

char *referee_explain(const walk *answer, double bound, const truth *settled) {
    const gb_bad_estimates *bad = &answer->bad_estimates;
    check verdict = referee_check(answer, bound, settled);
    switch (verdict) {
    case CHECK_INVALID_PATH:
        return explain_fault(answer);
    case CHECK_BAD_ESTIMATE:
        if (bad->value == 0) {
            return g_strdup_printf("the search asked for an estimate toward %d,%d, but the "
                                   "heuristic knows only the goal that it has prepared",
                                   bad->to.x, bad->to.y);
        }
        return g_strdup_printf("the heuristic gave %g from %d,%d to %d,%d", bad->value, bad->from.x,
                               bad->from.y, bad->to.x, bad->to.y);
    case CHECK_BOUND_EXCEEDED:
        return g_strdup_printf("the path costs %.10g, but the search promises at most %.10g",
                               answer->cost, bound * settled->optimum);
    case CHECK_MISSED_PATH:
        if (answer->outcome == GB_BLOCKED_ENDPOINT) {
            return g_strdup("the search says that an end is blocked, but both are passable");
        }
        return g_strdup_printf("the search says that there is no path, but one costs %.10g",
                               settled->optimum);
    default:
        return g_strdup(check_name(verdict));
    }
}
