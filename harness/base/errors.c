#include "base/errors.h"

#include <errno.h>
#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

gb_status fail_at(gb_error *error, location where, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    gb_fail(error, GB_BAD_INPUT, "%s", message);
    return error ? locate(error, where) : GB_BAD_INPUT;
}

gb_status locate(gb_error *error, location where) {
    char *text = error->location;
    size_t size = sizeof error->location;
    if (text[0] || !where.file) {
        return error->status;
    }
    if (where.line && where.column) {
        snprintf(text, size, "%s:%d:%d", where.file, where.line, where.column);
    } else if (where.line) {
        snprintf(text, size, "%s:%d", where.file, where.line);
    } else {
        snprintf(text, size, "%s", where.file);
    }
    return error->status;
}

gb_status fail_errno(gb_error *error, const char *path, const char *action) {
    int code = errno;
    bool wrong_path = code == ENOENT || code == ENOTDIR || code == EISDIR || code == EACCES ||
                      code == ENAMETOOLONG || code == ELOOP;
    gb_status status = wrong_path ? GB_BAD_INPUT : GB_ENVIRONMENT;
    gb_fail(error, status, "cannot %s: %s", action, g_strerror(code));
    return error ? locate(error, (location){.file = path}) : status;
}

static void (*take_warning)(void *user, const char *text);
static void *warning_user;

void warnings_divert(void (*take)(void *user, const char *text), void *user) {
    take_warning = take;
    warning_user = user;
}

void warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (take_warning) {
        take_warning(warning_user, text);
    } else {
        fprintf(stderr, "warning: %s\n", text);
    }
}
