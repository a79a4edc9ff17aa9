#include "plugins/adapter_report.h"

#include <glib.h>

adapter_report *adapter_report_of(const gb_setup *setup) {
    static adapter_report unread;
    return setup->context->user ? setup->context->user : &unread;
}

void adapter_report_failure(adapter_report *self, const char *name, const char *cause) {
    g_snprintf(self->failure, sizeof self->failure, "failed: %s %s", name, cause);
}
