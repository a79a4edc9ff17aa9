/* Emptying the processor's caches, by reading a block that is twice as large as they are. */
#ifndef HARNESS_PROCESS_CHILL_H
#define HARNESS_PROCESS_CHILL_H

/* Makes the block, unless this process has it. Processes that are forked later inherit it, so that
 * it counts against no search's memory. */
void chill_prepare(void);

/* Does nothing before chill_prepare. */
void chill(void);

#endif
