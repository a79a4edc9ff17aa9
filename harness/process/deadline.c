#include "process/deadline.h"

#include "base/clock.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

/* A signal handler has no argument, and a process has one real-time timer. */
static volatile int raised;
static _Atomic int64_t deadline;
static _Atomic int64_t timer_due; /* 0 when the timer is not running */
static _Atomic int64_t unwatched;
static _Atomic int64_t *shown = &unwatched;

static void start_timer(int64_t due) {
    int64_t left = due - clock_ns();
    int64_t microseconds = left > 0 ? left / 1000 + 1 : 1;
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    timer_due = due;
    setitimer(ITIMER_REAL, &timer, NULL);
}

/* The timer was usually started for an earlier query, and then only moves on to this one's. */
static void on_timer(int signal_number) {
    (void)signal_number;
    int saved = errno;
    int64_t due = deadline;
    timer_due = 0;
    if (due && clock_ns() >= due) {
        raised = 1;
    } else if (due) {
        start_timer(due);
    }
    errno = saved;
}

static void forget_timer(void) {
    timer_due = 0;
}

static void install_handler(void) {
    struct sigaction action = {.sa_handler = on_timer, .sa_flags = SA_RESTART};
    sigaction(SIGALRM, &action, NULL);
    pthread_atfork(NULL, NULL, forget_timer); /* a child inherits no timer */
}

const volatile int *deadline_set(int64_t interrupt_at, int64_t kill_at) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    raised = 0;
    deadline = interrupt_at;
    atomic_store_explicit(shown, kill_at, memory_order_relaxed);
    int64_t due = timer_due;
    if (interrupt_at && (due == 0 || interrupt_at < due)) {
        start_timer(interrupt_at);
    }
    return &raised;
}

void deadline_clear(void) {
    deadline = 0;
    atomic_store_explicit(shown, 0, memory_order_relaxed);
}

void deadline_show(_Atomic int64_t *kill_at) {
    shown = kill_at;
}
