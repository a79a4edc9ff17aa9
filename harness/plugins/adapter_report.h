/* What the adapters of programs and GPPC entries know about a call, and a gb_result has no room
 * for. Whoever creates a planner or an estimator and wants to hear it owns one report, and points
 * `user` in the gb_context at it. That owner clears what it has read. */
#ifndef HARNESS_PLUGINS_ADAPTER_REPORT_H
#define HARNESS_PLUGINS_ADAPTER_REPORT_H

#include <gridbench/heuristic.h>

typedef struct adapter_report {
    bool timed; /* `time_ns` leaves out the adapter's own work, and stands for the call's time */
    int64_t time_ns;
    bool waited;       /* for another process, to prepare a goal */
    bool hides_memory; /* what was prepared is not in the allocator's figures */
    char failure[200]; /* why the call failed, as a phrase that follows its subject; or empty */

    /* To be added to the clock that times the work for goals. It takes a batch's time from the
     * query that waited for it, and gives each of the batch's queries its share. */
    int64_t clock_shift_ns;

    struct gppc_adapter *gppc_entry; /* for gppc_show_patch; NULL for any other search */
} adapter_report;

/* Never NULL. Without an owner, nobody reads what it is told. */
adapter_report *adapter_report_of(const gb_setup *setup);

/* `cause` follows `name`, as in "exited with status 1". */
void adapter_report_failure(adapter_report *self, const char *name, const char *cause);

#endif
