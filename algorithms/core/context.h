#ifndef GRIDBENCH_CORE_CONTEXT_H
#define GRIDBENCH_CORE_CONTEXT_H

#include <gridbench/context.h>

#include <string.h>

/* A context of today's size from one of any size, or from NULL. */
static inline gb_context gb_context_padded(const gb_context *given) {
    gb_context padded = {0};
    if (given) {
        memcpy(&padded, given, given->size < sizeof padded ? given->size : sizeof padded);
    }
    padded.size = sizeof padded;
    return padded;
}

#endif
