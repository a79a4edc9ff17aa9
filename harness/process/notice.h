/* One line by which a child process tells the progress bar what it is busy with. Of several, the
 * last one to write is shown. Each function takes NULL for a notice that nobody looks at. */
#ifndef HARNESS_PROCESS_NOTICE_H
#define HARNESS_PROCESS_NOTICE_H

#include <glib.h>

typedef struct notice notice;

/* Processes that are forked later share it. */
notice *notice_create(void);
void notice_destroy(notice *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(notice, notice_destroy)

/* `percent` is -1 if unknown. */
void notice_post(notice *self, const char *who, const char *what, int percent);
void notice_withdraw(notice *self);

/* NULL if there is none, or its process has gone. The caller frees it with g_free. */
char *notice_read(const notice *self);

#endif
