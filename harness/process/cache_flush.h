/* Emptying the processor's caches, by reading a block that is twice as large as they are. */
#ifndef HARNESS_PROCESS_CACHE_FLUSH_H
#define HARNESS_PROCESS_CACHE_FLUSH_H

/* Makes the block, unless this process has it. Processes that are forked later inherit it, so that
 * it counts against no search's memory. */
void cache_flush_prepare(void);

/* Does nothing before cache_flush_prepare. */
void cache_flush(void);

#endif
