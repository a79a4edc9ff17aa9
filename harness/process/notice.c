#include "process/notice.h"

#include "process/process.h"

#include <signal.h>
#include <unistd.h>

enum { TEXT_BYTES = 40 };

/* It has no lock: a torn line is drawn over a moment later. */
struct notice {
    _Atomic pid_t author;
    char who[TEXT_BYTES], what[TEXT_BYTES];
    int percent;
};

notice *notice_create(void) {
    return shared_create(sizeof(notice));
}

void notice_destroy(notice *self) {
    if (self) {
        shared_destroy(self, sizeof *self);
    }
}

void notice_post(notice *self, const char *who, const char *what, int percent) {
    if (self) {
        g_strlcpy(self->who, who, sizeof self->who);
        g_strlcpy(self->what, what, sizeof self->what);
        self->percent = percent;
        self->author = getpid();
    }
}

void notice_withdraw(notice *self) {
    if (self && self->author && self->author == getpid()) {
        self->author = 0;
    }
}

char *notice_read(const notice *self) {
    pid_t author = self ? self->author : 0;
    if (author <= 0 || kill(author, 0) != 0) {
        return NULL;
    }
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%.*s: %.*s", TEXT_BYTES, self->who, TEXT_BYTES, self->what);
    if (self->percent >= 0) {
        g_string_append_printf(line, " %d%%", self->percent);
    }
    for (char *letter = line->str; *letter; letter++) {
        *letter = g_ascii_isprint(*letter) ? *letter : '?';
    }
    return g_string_free(line, FALSE);
}
