/* A search that answers nothing, and says on stdout when it was called. */
#include <gridbench/gridbench.h>

#include <stdio.h>
#include <threads.h>

static const gb_option options[] = {
    {"number", GB_OPTION_INTEGER, "tells it from the others", "0", 0, 0, NULL, false},
    {"slow", GB_OPTION_INTEGER, "sleeps 100 ms in create and 1 ms in a query", "0", 0, 0, NULL,
     false},
    {0}};

static const gb_config *config;
static long long prepared_at;

static long long now_ns(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void linger(long milliseconds) {
    struct timespec left = {.tv_nsec = milliseconds * 1000000};
    while (gb_config_integer(config, "slow") && thrd_sleep(&left, &left) == -1) {
    }
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    (void)state, (void)error;
    config = setup->config;
    linger(100);
    prepared_at = now_ns();
    return GB_OK;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    (void)state, (void)query, (void)result;
    linger(1);
    printf("asked %d\n", (int)gb_config_integer(config, "number"));
    return GB_EXPANSION_LIMIT;
}

static void destroy(void *state) {
    (void)state;
    printf("lived %lld\n", now_ns() - prepared_at);
}

static const gb_search search = {.info = GB_SEARCH_INFO("witness", "reports its calls", options),
                                 .find = find,
                                 .create = create,
                                 .destroy = destroy};

GB_PLUGIN(&search.info);
