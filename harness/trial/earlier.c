#include "trial/earlier.h"

static gb_status ask_range(service *asked, const problem *task, const char *range,
                           gb_error *error) {
    g_auto(GStrv) ends = g_strsplit(range, "-", 2);
    gint64 first = 0;
    gint64 last = 0;
    if (!ends[0] ||
        !g_ascii_string_to_signed(g_strstrip(ends[0]), 10, 0, INT64_MAX, &first, NULL) ||
        !g_ascii_string_to_signed(ends[1] ? g_strstrip(ends[1]) : ends[0], 10, first, INT64_MAX,
                                  &last, NULL)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--after takes indices of queries, such as 3 or 0-5,8, and not '%s'", range);
    }
    bool found = false;
    for (size_t i = 0; i < task->query_count; i++) {
        if (task->queries[i].index >= first && task->queries[i].index <= last) {
            g_auto(service_reply) reply = {0};
            TRY(service_ask(asked, &task->queries[i], (ask_options){.is_unjudged = true}, &reply,
                            error));
            found = true;
        }
    }
    return found ? GB_OK
                 : gb_fail(error, GB_BAD_INPUT, "the problem '%s' has no query %s", task->name,
                           range);
}

gb_status ask_earlier(service *asked, const problem *task, const char *list, gb_error *error) {
    g_auto(GStrv) ranges = g_strsplit(list ? list : "", ",", -1);
    for (char **range = ranges; *range; range++) {
        TRY(ask_range(asked, task, *range, error));
    }
    return GB_OK;
}
