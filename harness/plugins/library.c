/* Descriptors point into their library, so the process that reads the experiment has to load it.
 * It does so only after a supervised child has loaded and unloaded the library unharmed. */
#include "plugins/library.h"

#include "base/files.h"
#include "plugins/compile.h"
#include "plugins/gppc_dynamic.h"
#include "plugins/plugins.h"
#include "process/instructions.h"
#include "process/reaper.h"
#include "process/usage.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

/* dlopen dies of a bus error on a library that was only partly copied. */
static gb_status check_complete(const char *library, gb_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    TRY(file_read(library, &bytes, &size, error));
    const ElfW(Ehdr) *header = (const void *)bytes;
    if (size >= sizeof *header && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
        header->e_ehsize == sizeof *header && header->e_shoff > size) {
        return gb_fail(error, GB_BAD_INPUT, "the library is cut short; build or copy it again");
    }
    return GB_OK;
}

typedef struct loading {
    gb_registry *registry;
    const char *path;    /* as the user gave it */
    const char *library; /* absolute: without a slash, dlopen would search the system's folders */
    int printed;         /* a file for what the rehearsal prints */
} loading;

static gb_status open_library(const char *library, void **handle, gb_error *error) {
    *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (*handle) {
        return GB_OK;
    }
    const char *reason = dlerror();
    if (g_str_has_prefix(reason, library)) {
        reason += strlen(library) + strlen(": ");
    }
    const char *fix = strstr(reason, "undefined symbol")
                          ? "define it in the plugin, or link the library that has it"
                          : "a plugin is a shared library, or a .c or .cpp file, or a .py file";
    return gb_fail(error, GB_BAD_INPUT, "cannot load the plugin: %s; %s", reason, fix);
}

static gb_status add_contents(const loading *job, void **handle, gb_error *error) {
    TRY(open_library(job->library, handle, error));
    const gb_descriptor *const *descriptors = dlsym(*handle, "gb_plugin");
    if (descriptors) {
        for (; *descriptors; descriptors++) {
            TRY(gb_registry_add(job->registry, *descriptors, error));
        }
        return GB_OK;
    }
    if (gppc_is_entry(*handle)) {
        return gppc_add_entry(job->registry, *handle, job->path, error);
    }
    return gb_fail(error, GB_BAD_INPUT,
                   "the plugin lacks the symbol 'gb_plugin'; end its source with "
                   "GB_PLUGIN(&NAME.info);");
}

static gb_status rehearse(const void *user, GString *answer, gb_error *error) {
    (void)answer;
    const loading *job = user;
    dup2(job->printed, STDOUT_FILENO);
    dup2(job->printed, STDERR_FILENO);
    void *handle = NULL;
    TRY(add_contents(job, &handle, error));
    dlclose(handle);
    return GB_OK;
}

/* What the library prints is shown once: from here if it fails, else when it is loaded for good. */
static gb_status load_in_child(const plugin_loader *loader, loading *job, gb_error *error) {
    job->printed = memfd_create("printed", MFD_CLOEXEC);
    gb_status status = loader_probe(loader, rehearse, job, NULL, error);
    char start[4096];
    ssize_t size = status == GB_OK ? 0 : pread(job->printed, start, sizeof start, 0);
    fwrite(start, 1, (size_t)MAX(size, 0), stderr);
    close(job->printed);
    return status;
}

/* Set while a library is being loaded for good, in case it behaves worse than in the rehearsal. */
static const char *volatile complaint;

static void complain(int signal_number) {
    (void)signal_number;
    if (complaint) {
        _exit(write(STDERR_FILENO, complaint, strlen(complaint)) < 0 ? GB_ENVIRONMENT
                                                                     : GB_BAD_INPUT);
    }
}

static void complain_of_exit(void) {
    complain(0);
}

static gb_status load_here(const plugin_loader *loader, const loading *job, void **handle,
                           gb_error *error) {
    static const int signals[] = {SIGALRM, SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction before[G_N_ELEMENTS(signals)];
    g_autofree char *text = g_strdup_printf(
        "%s: the plugin loaded once, but exited, crashed or hung when it was loaded again\n",
        job->path);
    complaint = text;
    reaper_stand_in(); /* a constructor may start a process */
    atexit(complain_of_exit);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], &(struct sigaction){.sa_handler = complain}, &before[i]);
    }
    int64_t seconds = (loader->limit_ns / 1000000000 + 1) * instructions_slowdown();
    alarm(loader->limit_ns ? (unsigned)MIN(seconds, INT32_MAX) : 0);

    /* What a library's initialisers print must not end up among our results. */
    fflush(stdout);
    int results = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    gb_status status = add_contents(job, handle, error);
    fflush(stdout);
    dup2(results, STDOUT_FILENO);
    close(results);

    alarm(0);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        sigaction(signals[i], &before[i], NULL);
    }
    complaint = NULL;
    return status;
}

/* The processes below this one before it loaded a library, such as a shell's >(tee log). */
static GHashTable *bystanders;

static void note_bystander(pid_t id, void *user) {
    (void)user;
    g_hash_table_add(bystanders, GINT_TO_POINTER(id));
}

static void kill_unless_bystander(pid_t id, void *user) {
    (void)user;
    if (!g_hash_table_contains(bystanders, GINT_TO_POINTER(id))) {
        kill(id, SIGKILL);
    }
}

static void end_strays(void) {
    usage_each_descendant(getpid(), kill_unless_bystander, NULL);
}

/* What a constructor starts here is below no reaper, so this process ends it as it exits. */
static void adopt_strays(void) {
    if (!bystanders) {
        bystanders = g_hash_table_new(NULL, NULL);
        usage_each_descendant(getpid(), note_bystander, NULL);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        atexit(end_strays);
    }
}

static gb_status add_files(plugin_loader *loader, const char *path, void *handle, size_t first,
                           gb_error *error) {
    g_autoptr(GPtrArray) headers = plugin_headers(path);
    for (guint i = 0; i < headers->len; i++) {
        loader_add_code(loader, headers->pdata[i], "header");
    }
    location where = {.file = arena_format(loader->arena, "%s", path)};
    for (const char *const *data = dlsym(handle, "gb_plugin_files"); data && *data; data++) {
        TRY(loader_add_data(loader, first, yaml_new_scalar(loader->arena, *data, where), error));
    }
    return GB_OK;
}

gb_status library_load(plugin_loader *loader, const char *path, gb_error *error) {
    g_autofree char *compiled = NULL;
    if (plugin_is_source(path)) {
        TRY(plugin_compile(path, &compiled, error));
    }
    g_autofree char *library = g_canonicalize_filename(compiled ? compiled : path, NULL);
    TRY(check_complete(library, error));
    loading job = {.registry = loader->registry, .path = path, .library = library};
    TRY(load_in_child(loader, &job, error));
    size_t first = gb_registry_count(loader->registry);
    void *handle = NULL;
    adopt_strays();
    TRY(load_here(loader, &job, &handle, error));
    return add_files(loader, path, handle, first, error);
}
