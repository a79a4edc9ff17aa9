/* People publish results, so these hold nothing that names the machine or its folders, unless the
 * user typed it. The caller frees each result with g_free. */
#ifndef HARNESS_STORE_PRIVACY_H
#define HARNESS_STORE_PRIVACY_H

#include "store/catalog.h"

/* Stands for this machine in a shard's `host`: "machine-" and 12 hexadecimal digits. */
char *machine_id(void);

/* False for the host names in files of the first releases. */
bool is_machine_id(const char *host);

/* Text from elsewhere, such as the reason of a crash, without the host's name and with only the
 * last part of each absolute path. What the experiment or its command holds stays. */
char *private_text(const catalog *contents, const char *text);

/* An input's path as it is stored: relative to the experiment's folder, or absolute if it was typed
 * so, or else ELSEWHERE and its name. */
char *private_input_path(const catalog *contents, const char *path, bool is_typed);
#define ELSEWHERE ".../"

#endif
