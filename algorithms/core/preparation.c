/* The caller's threads, display and cache, or what stands in for them. */
#include <gridbench/preparation.h>

#include <string.h>

static gb_context context_of(const gb_setup *setup) {
    return setup->context ? *setup->context : (gb_context){0};
}

unsigned gb_worker_count(const gb_setup *setup) {
    gb_context context = context_of(setup);
    return context.run_tasks && context.worker_count > 1 ? context.worker_count : 1;
}

void gb_run_tasks(const gb_setup *setup, size_t count, gb_task *task, void *user) {
    if (count > 1 && gb_worker_count(setup) > 1) {
        setup->context->run_tasks(setup->context->user, count, task, user);
        return;
    }
    for (size_t index = 0; index < count; index++) {
        task(user, index, 0);
    }
}

void gb_report_progress(const gb_setup *setup, const char *stage, uint64_t done, uint64_t total) {
    gb_context context = context_of(setup);
    if (context.report_progress) {
        context.report_progress(context.user, stage, done, total);
    }
}

bool gb_archive_bytes(gb_archive *archive, void *bytes, size_t size) {
    return size == 0 || archive->move(archive->user, bytes, size);
}

bool gb_archive_array(gb_archive *archive, void *pointer, size_t count, size_t size) {
    void *array;
    if (archive->loading) {
        array = gb_allocate(archive->allocator, count, size);
        memcpy(pointer, &array, sizeof array);
        return array && gb_archive_bytes(archive, array, count * size);
    }
    memcpy(&array, pointer, sizeof array);
    return gb_archive_bytes(archive, array, count * size);
}

/* The states of a changing map are too many to keep. */
gb_status gb_prepare_tables(const gb_setup *setup, const gb_tables *tables, void *state,
                            gb_error *error) {
    gb_context context = context_of(setup);
    return context.prepare_tables && !setup->grid->changing
               ? context.prepare_tables(context.user, setup, tables, state, error)
               : tables->build(state, error);
}
