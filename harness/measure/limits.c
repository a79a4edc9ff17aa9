#include "measure/limits.h"

#include "base/clock.h"
#include "process/instructions.h"

static int64_t grace_ns = 500000000;

void limit_forgo_grace(void) {
    grace_ns = 0;
}

/* It stays small enough to be added to the time. */
int64_t limit_applied_ns(int64_t limit_ns) {
    int64_t slowdown = instructions_slowdown();
    return MIN(limit_ns, INT64_MAX / 4 / slowdown) * slowdown;
}

/* A search that obeys the interrupt needs a moment to stop. */
static int64_t kill_time(int64_t now, int64_t applied_ns) {
    return applied_ns ? now + applied_ns + applied_ns / 10 + grace_ns : 0;
}

const volatile int *limit_begin_query(int64_t limit_ns) {
    int64_t applied_ns = limit_applied_ns(limit_ns);
    int64_t now = clock_ns();
    return deadline_set(applied_ns ? now + applied_ns : 0, kill_time(now, applied_ns));
}

void limit_begin_work(int64_t limit_ns) {
    deadline_set(0, kill_time(clock_ns(), limit_applied_ns(limit_ns)));
}

void limit_begin_preparation(const experiment *source) {
    limit_begin_work(source->limits.preparation_ns);
}
