/* Emptying the processor's caches, by reading a block that is twice as large as they are. */
#ifndef HARNESS_PROCESS_CHILL_H
#define HARNESS_PROCESS_CHILL_H

#include <stddef.h>

typedef struct chiller {
    char *block; /* NULL for one that does nothing */
    size_t size;
} chiller;

/* The block is shared with child processes, and so counts against no search's memory. */
chiller chiller_create(void);
void chiller_destroy(chiller *self);

void chill(const chiller *self);

#endif
