/* What an adapter knows about a call and a gb_result has no room for. A process measures one call
 * at a time, so there is one set of remarks. */
#ifndef HARNESS_PLUGINS_REMARKS_H
#define HARNESS_PLUGINS_REMARKS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct remarks {
    bool timed; /* `time_ns` leaves out the adapter's own work, and stands for the call's time */
    int64_t time_ns;
    bool waited;       /* for another process, to prepare a goal */
    bool hides_memory; /* what was prepared is not in the allocator's figures */
    char failure[200]; /* why the call failed, as a phrase that follows its subject; or empty */
} remarks;

/* For an adapter to fill in at once. */
remarks *remarks_open(void);

/* Returns those since the last call, and forgets them. They last until the next. */
const remarks *remarks_take(void);

#endif
